//! What each voice key becomes. A key is `folder/id`, and then a word for the speaker and each case.

use chinwag::view::Type;
use chinwag_compiler::Symbol;
use chinwag_syntax::composed;
use chinwag_voice::{Stem, Take, split_key, takes_of, uncast_takes};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::heirs::Heirs;
use crate::variants::{Cases, Translated, translated_takes};

pub(crate) struct Keys {
    /// By `folder/id`.
    lines: FxHashMap<String, Line>,
    /// The [`opening`] of each old key.
    openings: FxHashSet<String>,
    /// The old `folder/id` of each line that anyone may speak.
    uncast: FxHashSet<String>,
    word: Option<(String, String)>,
    cases: Cases,
    /// Those that are still asked for, such as one that a script gives whole.
    fixed: FxHashSet<String>,
    /// By the old `folder/id`, each value that the texts of its takes now spell otherwise.
    values: FxHashMap<String, FxHashMap<String, String>>,
}

struct Line {
    /// Its new `folder/id`.
    stem: String,
    /// Whether the renamed word means anything in those of its keys that `cases` lacks.
    has_word: bool,
}

/// A key as far as its first word, which is the speaker if the line has one.
fn opening(key: &str) -> &str {
    let (stem, words) = split_key(key);
    words.match_indices('.').nth(1).map_or(key, |(dot, _)| &key[..stem.len() + dot])
}

/// Each spoken line's `folder/id`, by its module and id.
fn stems(takes: &[Take]) -> FxHashMap<(String, String), String> {
    let stems = takes.iter().filter_map(|take| {
        let stem = Stem::of(&take.key)?;
        Some(((take.location.module.clone(), stem.id.clone()), stem.to_string()))
    });
    stems.collect()
}

/// A text in pieces, each with whether a brace opens just before it.
fn pieces(text: &str) -> impl Iterator<Item = (&str, bool)> {
    let pieces = text.split_inclusive(['{', '}']);
    pieces.scan(false, |is_value, it| Some((it, std::mem::replace(is_value, it.ends_with('{')))))
}

impl Keys {
    pub fn of(heirs: &Heirs, translations: &[Translated]) -> Self {
        let [before, after] = [heirs.before, heirs.after].map(takes_of);
        let is_variant = matches!(heirs.renaming.names[..], [(Symbol::Variant { .. }, _)]);
        let is_respelled = |module: &str, id: &str| {
            let key = format!("{}@{id}", module.rsplit(':').next().unwrap_or(module));
            let [old, new] = heirs.sources();
            old.get(&key) != new.get(&key)
        };
        let mend = |word: &str| word.replace(|it: char| !it.is_alphanumeric(), "_");
        let word = heirs.word().map(|(old, new)| (mend(old), mend(new)));
        let (mut cases, mut translated) = (Cases::default(), Vec::new());
        if let Some((old, new)) = word.as_ref().filter(|_| is_variant) {
            translated = translated_takes(heirs, translations);
            cases.compare(&before, &after, (old, new));
            translated.iter().for_each(|[before, after]| cases.compare(before, after, (old, new)));
        }
        // A translation that is stale for now may choose by one of a `[#grammar]` global.
        let is_grammar = matches!(&heirs.renaming.names[..], [(Symbol::Variant { of, .. }, _)]
            if heirs.grammar().values().any(|ty| *ty == Type::Enum(of)));
        let new_stems = stems(&after);
        let lines = stems(&before).into_iter().map(|((module, id), old)| {
            let stem = new_stems.get(&heirs.statement(&module, &id)).unwrap_or(&old).clone();
            let has_word = !is_variant
                || cases.gains.contains(&*stem)
                || is_grammar && !cases.keeps.contains(&*stem)
                || is_respelled(&module, &id);
            (old, Line { stem, has_word })
        });
        let uncast = uncast_takes(heirs.before);
        let mut keys = Self {
            lines: lines.collect(),
            openings: before
                .iter()
                .chain(translated.iter().flat_map(|it| &it[0]))
                .map(|it| composed(opening(&it.key)).into_owned())
                .collect(),
            uncast: uncast.iter().map(|it| composed(split_key(&it.key).0).into_owned()).collect(),
            word,
            cases,
            fixed: after.iter().map(|it| it.key.clone()).collect(),
            values: FxHashMap::default(),
        };
        let texts: FxHashMap<_, _> = after.iter().map(|it| (composed(&it.key), &it.text)).collect();
        for take in &before {
            let heir = keys.heir(&take.key).unwrap_or_else(|| take.key.clone());
            let Some(new) = texts.get(&composed(&heir)).filter(|it| ***it != take.text) else {
                continue;
            };
            let pairs =
                pieces(&take.text).zip(pieces(new)).filter(|(old, new)| old.1 && old != new);
            let values = keys.values.entry(composed(split_key(&take.key).0).into()).or_default();
            values.extend(pairs.map(|(old, new)| (old.0.into(), new.0.into())));
        }
        keys
    }

    /// Whether the old story may ask for it. Other sounds may be named like a line's id.
    pub fn is_spoken(&self, key: &str) -> bool {
        self.openings.contains(opening(key)) || self.uncast.contains(split_key(key).0)
    }

    /// Whether its word is the renamed variant in one language, and another enum's in another.
    pub fn is_disputed(&self, key: &str) -> bool {
        self.cases.heir(key) == Some(None)
    }

    /// `None` if its folder and id are those of no text.
    pub fn heir(&self, key: &str) -> Option<String> {
        let (stem, words) = split_key(key);
        let line = self.lines.get(&*composed(stem))?;
        if let Some(Some(heir)) = self.cases.heir(key) {
            return Some(if heir == composed(key) { key.into() } else { heir });
        }
        let renamed = self.word.as_ref().filter(|_| line.has_word);
        let word = |it| renamed.filter(|(old, _)| *old == it).map_or(it, |(_, new)| new.as_str());
        let heir = line.stem.clone() + &Vec::from_iter(words.split('.').map(word)).join(".");
        Some(if self.fixed.contains(key) || heir == composed(key) { key.into() } else { heir })
    }

    /// A text that was recorded under a key, with the new names in its braces. Nobody speaks those.
    pub fn respelled(&self, key: &str, text: &str) -> String {
        let Some(values) = self.values.get(split_key(key).0) else { return text.into() };
        let heir = |(piece, is_value)| {
            values.get(piece).filter(|_| is_value).map_or(piece, String::as_str)
        };
        pieces(text).map(heir).collect()
    }
}
