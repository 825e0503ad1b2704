//! Short marks for the states that a text's translation has been in. The project keeps them all,
//! and an exported row carries the one that it started from.

use std::fmt;

use chinwag::view::fingerprint;
use chinwag_compiler::gist;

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

    pub(crate) fn parse(word: &str) -> Option<Self> {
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
    fingerprint(&Vec::from_iter(gist(source).split_whitespace()).join(" "))
}

/// A move respells a translation's names, which is nobody's correction.
pub(crate) fn words_print(translation: &str) -> u32 {
    fingerprint(&gist(translation))
}
