//! Recordings whose keys have shifted within their line, as when a branch is put before theirs.

use std::collections::{BTreeMap, VecDeque};

use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;

use crate::key::part_of;

/// A file that has the words of another key of its line, since branches have been added or moved.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Renaming {
    /// Its path in the audio folder.
    pub from: String,
    /// The path at which the game looks for those words.
    pub to: String,
}

/// A file whose words are known.
pub(crate) struct Known<'a> {
    pub path: &'a str,
    pub key: String,
    pub text: String,
}

/// Gives the files that are `astray` to the keys that are `lacking` their words. `parts` has the
/// line and speaker of each key, and `taken` the path of every file.
pub(crate) fn renamings<'a>(
    astray: impl Iterator<Item = &'a Known<'a>>,
    lacking: impl Iterator<Item = (&'a str, String)>,
    parts: &FxHashMap<String, String>,
    taken: FxHashSet<&str>,
) -> Vec<Renaming> {
    let mut open = FxHashMap::<_, VecDeque<_>>::default();
    for (key, text) in lacking {
        open.entry((&*parts[key], text)).or_default().push_back(key);
    }
    // A key may have a file in each of several formats, and those go together.
    let (mut heirs, mut moves) = (FxHashMap::default(), BTreeMap::new());
    for Known { path, key, text } in astray {
        let heir = *heirs.entry((key, text)).or_insert_with(|| {
            let mut parts = [true, false].map(|has_speaker| part_of(key, has_speaker)).into_iter();
            parts.find_map(|part| open.get_mut(&(part, text.clone()))?.pop_front())
        });
        if let Some((heir, (_, extension))) = heir.zip(path.rsplit_once('.')) {
            moves.insert(path.to_string(), format!("{heir}.{extension}"));
        }
    }
    in_safe_order(moves, taken)
}

/// A file makes way before another takes its name. One that has nowhere to go yet steps aside.
fn in_safe_order(mut moves: BTreeMap<String, String>, taken: FxHashSet<&str>) -> Vec<Renaming> {
    let mut taken = FxHashSet::from_iter(taken.into_iter().map(str::to_owned));
    let mut order = Vec::new();
    while let Some(first) = moves.pop_first() {
        let mut chain = vec![first];
        while let Some(next) = moves.remove_entry(&chain[chain.len() - 1].1) {
            chain.push(next);
        }
        let in_the_way = chain[chain.len() - 1].1.clone();
        if taken.contains(&in_the_way) {
            let (key, extension) = in_the_way.rsplit_once('.').unwrap_or_default();
            let mut names = (1..).map(|number| format!("{key}.old{number}.{extension}"));
            let aside = names.find(|it| !taken.contains(it)).unwrap_or_default();
            if chain[0].0 == in_the_way {
                chain[0].0 = aside.clone();
            }
            chain.push((in_the_way, aside));
        }
        for (from, to) in chain.into_iter().rev() {
            taken.remove(&from);
            taken.insert(to.clone());
            order.push(Renaming { from, to });
        }
    }
    order
}
