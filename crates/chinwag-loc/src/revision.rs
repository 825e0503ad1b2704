//! Short marks for the states that a text's translation has been in. The project keeps them all,
//! and an exported row carries the one that it started from.

use std::fmt;

use chinwag::view::fingerprint;

use crate::Entry;

/// What comes before the marks, where they are written as a note.
pub(crate) const LABEL: &str = "Revision:";

/// Spelled `r2-1a2b3c4d-5e6f7a8b`, with `-s` after it if stale: one word, which no tool wraps and
/// no spreadsheet takes for a number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Revision {
    /// Tells two states apart when a translation goes back to what it was.
    pub(crate) number: u32,
    pub(crate) source: u32,
    pub(crate) words: u32,
    pub(crate) is_stale: bool,
}

impl Revision {
    pub(crate) fn of(entry: &Entry) -> Self {
        Self {
            number: entry.revisions.last().map_or(1, |last| last.number.saturating_add(1)),
            source: source_print(&entry.source),
            words: fingerprint(&entry.translation),
            is_stale: entry.is_stale && !entry.translation.is_empty(),
        }
    }

    pub(crate) fn is_like(&self, other: &Self) -> bool {
        Self { number: other.number, ..*self } == *other
    }

    /// The marks among any other words.
    pub(crate) fn all_in(text: &str) -> impl Iterator<Item = Self> {
        text.split_whitespace().filter_map(Self::parse)
    }

    pub(crate) fn spell(revisions: &[Self]) -> String {
        Vec::from_iter(revisions.iter().map(Self::to_string)).join(" ")
    }

    fn parse(word: &str) -> Option<Self> {
        let fresh = word.strip_suffix("-s");
        let (number, prints) = fresh.unwrap_or(word).strip_prefix('r')?.split_once('-')?;
        let (source, words) = prints.split_once('-')?;
        let print = |hex: &str| u32::from_str_radix(hex, 16).ok().filter(|_| hex.len() == 8);
        let (number, is_stale) = (number.parse().ok()?, fresh.is_some());
        Some(Self { number, source: print(source)?, words: print(words)?, is_stale })
    }
}

impl fmt::Display for Revision {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let Self { number, source, words, is_stale } = *self;
        write!(out, "r{number}-{source:08x}-{words:08x}{}", if is_stale { "-s" } else { "" })
    }
}

/// An editor may change one kind of blank for another, so all count alike.
pub(crate) fn source_print(source: &str) -> u32 {
    fingerprint(&Vec::from_iter(source.split_whitespace()).join(" "))
}

impl Entry {
    /// Adds its present state to its revisions, unless that is the last already.
    pub(crate) fn note_revision(&mut self) {
        let present = Revision::of(self);
        let is_noted = self.revisions.last().is_some_and(|last| last.is_like(&present));
        if !is_noted && !self.source.is_empty() {
            self.revisions.push(present);
        }
    }

    /// Whether a row's translation is known not to be the one that was exported.
    pub(crate) fn is_edited(&self) -> bool {
        self.revisions.last().is_some_and(|base| base.words != fingerprint(&self.translation))
    }

    /// Whether the project has known the text with another source.
    pub(crate) fn was_reworded(&self) -> bool {
        let source = source_print(&self.source);
        self.old_source.is_some() || self.revisions.iter().any(|it| it.source != source)
    }

    /// Notes an earlier source that only another language's entry has met.
    pub(crate) fn note_rewording_of(&mut self, other: &Entry) {
        let sources = other.revisions.iter().map(|it| it.source);
        let mut sources = sources.chain(other.old_source.as_deref().map(source_print));
        let present = source_print(&self.source);
        if let Some(source) = sources.find(|&it| it != present && !self.was_reworded()) {
            let earlier = Revision { number: 0, source, words: fingerprint(""), is_stale: false };
            self.revisions.insert(0, earlier);
        }
    }

    /// Whether its translation has taken the place of another.
    pub(crate) fn was_corrected(&self) -> bool {
        let plain = [fingerprint(""), fingerprint(&self.translation)];
        self.revisions.iter().any(|it| !plain.contains(&it.words))
    }
}
