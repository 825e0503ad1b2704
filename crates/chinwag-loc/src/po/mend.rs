//! Puts together the entries that a merge of branches has torn.
//!
//! Git keeps both branches' rows, and knows nothing of entries. But each entry's note of revisions
//! names its key, and ends with fingerprints of its source and translation. So each version of an
//! entry can be found again, wherever its rows have gone.

use chinwag_syntax::{Diagnostic, Place};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::revision::{source_print, words_print};
use crate::{Entry, Revision};

const HELP: &str = "if a merge did this, take one branch's file whole, and import the other's";

/// The rows that were read as one entry.
pub(super) struct Block {
    pub entry: Entry,
    pub is_retired: bool,
    pub histories: Vec<History>,
    /// What is wrong with it, if it lacks a part or has one twice.
    pub tear: Option<Diagnostic>,
}

/// One note of revisions.
pub(super) struct History {
    pub key: String,
    pub revisions: Vec<Revision>,
    pub place: Place,
}

/// A state that an entry was in on one branch.
struct Version<'b> {
    history: &'b History,
    last: Revision,
    block: &'b Block,
}

impl Block {
    fn is_plain(&self) -> bool {
        self.tear.is_none() && self.histories.len() < 2
    }

    fn words(&self) -> Option<u32> {
        Some(&self.entry.translation).filter(|it| !it.is_empty()).map(|it| words_print(it))
    }
}

impl Version<'_> {
    fn is_in(&self, entry: &Entry) -> bool {
        (self.last.source, self.last.words)
            == (source_print(&entry.source), words_print(&entry.translation))
    }

    /// With its own texts, from among `sources`. If its source is gone, it cannot be ready to play.
    fn entry(&self, rest: &Entry, translation: &str, sources: &FxHashMap<u32, &str>) -> Entry {
        let History { key, revisions, place } = self.history;
        let source = |print| match source_print(&rest.source) == print {
            true => Some(rest.source.clone()),
            false => sources.get(&print).map(|&it| it.to_owned()),
        };
        let made = revisions.iter().rfind(|it| !it.is_stale && it.words == self.last.words);
        let made_for = made.map(|it| it.source).filter(|&it| it != self.last.source);
        let is_stale = self.last.is_stale || source(self.last.source).is_none();
        Entry {
            key: key.clone(),
            source: source(self.last.source).unwrap_or_default(),
            translation: translation.into(),
            old_source: made_for.and_then(source),
            is_stale,
            needs_approval: is_stale,
            revisions: revisions.clone(),
            place: rest.place.clone().or(Some(place.clone())),
            ..rest.clone()
        }
    }
}

/// Each entry, with whether it is retired. A key may have several. It fails rather than drop a
/// translation, or leave one where it may not belong.
pub(super) fn mended(blocks: Vec<Block>) -> Result<Vec<(Entry, bool)>, Diagnostic> {
    if blocks.iter().all(Block::is_plain) {
        return Ok(blocks.into_iter().map(|it| (it.entry, it.is_retired)).collect());
    }
    let (mut versions, mut by_key) = (Vec::new(), FxHashMap::<_, Vec<_>>::default());
    for block in blocks.iter().filter(|it| !it.is_plain()) {
        for (history, &last) in
            block.histories.iter().filter_map(|it| Some((it, it.revisions.last()?)))
        {
            by_key.entry(&*history.key).or_default().push(versions.len());
            versions.push(Version { history, last, block });
        }
    }
    if let Some(tear) = blocks.iter().find_map(|it| it.tear.clone()).filter(|_| versions.is_empty())
    {
        return Err(tear);
    }
    let sources = blocks.iter().flat_map(|it| it.entry.old_source.iter().chain([&it.entry.source]));
    let sources = FxHashMap::from_iter(sources.map(|it| (source_print(it), it.as_str())));
    let noted = versions.iter().flat_map(|it| &it.history.revisions);
    let noted = FxHashSet::from_iter(noted.map(|it| it.words));

    let (mut entries, mut loose, mut is_found) =
        (Vec::new(), Vec::new(), vec![false; versions.len()]);
    for block in &blocks {
        let Block { entry, is_retired, histories, tear } = block;
        let own = by_key.get(&*entry.key).into_iter().flatten().copied();
        let fits = Vec::from_iter(own.filter(|&at| versions[at].is_in(entry)));
        fits.iter().for_each(|&at| is_found[at] = true);
        let is_own = || histories.iter().all(|it| it.key == entry.key);
        let is_typed = block.words().is_some_and(|words| !noted.contains(&words));
        match fits.last().filter(|_| !block.is_plain() || histories.is_empty()) {
            Some(&at) => {
                entries.push((versions[at].entry(entry, &entry.translation, &sources), *is_retired))
            }
            None if block.is_plain() || is_typed && tear.is_none() && is_own() => {
                entries.push((entry.clone(), *is_retired));
            }
            None if is_typed => {
                let cause = "nothing tells which entry this translation belongs to";
                return Err(tear
                    .clone()
                    .unwrap_or(Diagnostic::error(entry.place.clone(), cause))
                    .with_help(HELP));
            }
            None => loose.push(block),
        }
    }

    let astray = Vec::from_iter(versions.iter().zip(is_found).filter(|it| !it.1).map(|it| it.0));
    refuse_strays(&blocks, &astray)?;
    let (loose_words, all_words) =
        (translations(loose.iter().copied()), translations(blocks.iter()));
    let mut kept = FxHashMap::<_, Vec<_>>::default();
    entries
        .iter()
        .for_each(|(it, _)| kept.entry(it.key.clone()).or_default().push(it.revisions.clone()));
    let mut kin = FxHashMap::<_, Vec<&[Revision]>>::default();
    for History { key, revisions, .. } in blocks.iter().flat_map(|it| &it.histories) {
        kin.entry(id_in(key)).or_default().push(revisions);
    }
    for version in astray.into_iter().filter(|it| it.last.words != words_print("")) {
        let History { key, revisions, place } = version.history;
        // Somebody who settles a clash deletes the loser's translation, and may leave its note.
        let has_lost =
            kept.get(key).is_some_and(|all| all.iter().any(|it| !continues(revisions, it)));
        let words = if has_lost { &loose_words } else { &all_words };
        if let Some(translation) = words.get(&version.last.words) {
            let rest = Entry { was_in: version.block.entry.was_in.clone(), ..Entry::default() };
            let rest =
                if id_in(&version.block.entry.key) == id_in(key) { rest } else { Entry::default() };
            entries.push((version.entry(&rest, translation, &sources), version.block.is_retired));
        } else if !has_lost && !kin[id_in(key)].iter().any(|it| continues(it, revisions)) {
            let cause = format!("the translation of `{key}` that this notes is not in the file");
            return Err(Diagnostic::error(place.clone(), cause).with_help(HELP));
        }
    }
    // For their remarks, and for where their texts have moved from.
    for Block { entry, is_retired, .. } in loose.into_iter().filter(|it| !it.entry.key.is_empty()) {
        let (translation, revisions) = Default::default();
        entries.push((Entry { translation, revisions, ..entry.clone() }, *is_retired));
    }
    Ok(entries)
}

fn continues(later: &[Revision], earlier: &[Revision]) -> bool {
    later.len() > earlier.len() && later.starts_with(earlier)
}

/// What a key keeps when its text moves.
fn id_in(key: &str) -> &str {
    key.rsplit('@').next().unwrap_or(key)
}

fn translations<'b>(blocks: impl Iterator<Item = &'b Block>) -> FxHashMap<u32, &'b str> {
    blocks.filter_map(|it| Some((it.words()?, &*it.entry.translation))).collect()
}

/// Git can take one entry's rows for those of another with the same words, and so put a correction
/// into an entry that looks whole.
fn refuse_strays(blocks: &[Block], astray: &[&Version]) -> Result<(), Diagnostic> {
    let owners = FxHashMap::from_iter(astray.iter().map(|it| (it.last.words, &it.history.key)));
    let own = FxHashSet::from_iter(
        astray.iter().map(|it| (id_in(&it.history.key), it.last.source, it.last.words)),
    );
    for block in blocks.iter().filter(|it| it.is_plain() && !it.histories.is_empty()) {
        let Entry { key, source, place, .. } = &block.entry;
        let is_stray = |&words: &u32| {
            !block.entry.is_as_noted() && !own.contains(&(id_in(key), source_print(source), words))
        };
        if let Some(owner) = block.words().filter(is_stray).and_then(|words| owners.get(&words)) {
            let cause = format!("this translation was made for `{owner}`, not for `{key}`");
            return Err(Diagnostic::error(place.clone(), cause).with_help(HELP));
        }
    }
    Ok(())
}
