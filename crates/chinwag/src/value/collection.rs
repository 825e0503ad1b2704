//! How sets, lists and phrases with arguments are held.

use std::sync::Arc;

use super::{Shared, Val};
use crate::format::Pos;

/// The most items that a list can hold.
pub const MAX_ITEMS: usize = 100_000;

/// A phrase, with the values that it was given.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Applied {
    pub phrase: Pos,
    pub args: Vec<Val>,
    depth: u32,
    /// How many values a save has to write for it.
    weight: usize,
}

impl Applied {
    /// How deep phrases may be given to each other.
    pub const MAX_DEPTH: u32 = 20;

    /// `None` if it holds too much to be saved.
    pub fn new(phrase: Pos, args: Vec<Val>) -> Option<Self> {
        let (mut depth, mut weight) = (1, 1);
        for value in args.iter().flat_map(|arg| arg.as_list().unwrap_or(std::slice::from_ref(arg)))
        {
            let (below, more) = value.as_applied().map_or((0, 1), |it| (it.depth, it.weight));
            (depth, weight) = (depth.max(below + 1), more.saturating_add(weight));
        }
        let fits = depth <= Self::MAX_DEPTH && weight <= 2 * MAX_ITEMS;
        fits.then_some(Self { phrase, args, depth, weight })
    }
}

/// The variants in a set, as a bit for each place in their enum.
#[derive(Clone, Copy)]
pub(crate) struct Variants<'v> {
    /// The enum's number among the globals.
    pub of: u32,
    pub words: &'v [u64],
}

impl Variants<'_> {
    #[inline]
    pub fn has(self, place: u32) -> bool {
        self.word(place as usize / 64) >> (place % 64) & 1 != 0
    }

    #[inline]
    pub fn word(self, index: usize) -> u64 {
        self.words.get(index).copied().unwrap_or(0)
    }

    pub fn count(self) -> usize {
        self.words.iter().map(|word| word.count_ones() as usize).sum()
    }

    pub fn places(self) -> impl Iterator<Item = u32> {
        (0..).zip(self.words).flat_map(|(index, &word)| {
            let rest = std::iter::successors(Some(word), |bits| Some(bits & bits.wrapping_sub(1)));
            rest.take_while(|&bits| bits != 0).map(move |bits| index * 64 + bits.trailing_zeros())
        })
    }
}

impl Val {
    pub fn list(items: Vec<Val>) -> Self {
        Self::Shared(Arc::new(Shared::List(items)))
    }

    /// A set of `len` words, each of which `word` gives.
    pub fn set(of: u32, len: usize, word: &dyn Fn(usize) -> u64) -> Self {
        if len <= 1 {
            return Self::Set { of, bits: word(0) };
        }
        Self::Shared(Arc::new(Shared::Set { of, words: (0..len).map(word).collect() }))
    }

    #[inline]
    pub fn shared(&self) -> Option<&Shared> {
        if let Self::Shared(shared) = self { Some(shared) } else { None }
    }

    #[inline]
    pub fn as_list(&self) -> Option<&[Val]> {
        if let Shared::List(items) = self.shared()? { Some(items) } else { None }
    }

    #[inline]
    pub fn as_set(&self) -> Option<Variants<'_>> {
        if let Self::Set { of, bits } = self {
            return Some(Variants { of: *of, words: std::slice::from_ref(bits) });
        }
        let Shared::Set { of, words } = self.shared()? else { return None };
        Some(Variants { of: *of, words })
    }

    #[inline]
    pub fn is_collection(&self) -> bool {
        self.as_set().is_some() || self.as_list().is_some()
    }

    #[inline]
    fn as_applied(&self) -> Option<&Applied> {
        if let Shared::Phrase(applied) = self.shared()? { Some(applied) } else { None }
    }

    /// A phrase, and the values that it was given.
    #[inline]
    pub fn as_phrase(&self) -> Option<(Pos, &[Val])> {
        if let Self::Phrase(phrase) = *self {
            return Some((phrase, &[]));
        }
        self.as_applied().map(|applied| (applied.phrase, &applied.args[..]))
    }

    /// The items of a list, which are copied first if another value shares them.
    pub fn list_mut(&mut self) -> Option<&mut Vec<Val>> {
        let Self::Shared(shared) = self else { return None };
        if let Shared::List(items) = Arc::make_mut(shared) { Some(items) } else { None }
    }

    pub fn has_other_holders(&self) -> bool {
        matches!(self, Self::Shared(shared) if Arc::strong_count(shared) > 1)
    }

    /// Puts a variant into a set, or takes it out.
    pub fn put_variant(&mut self, place: u32, is_in: bool) {
        let word = if let Self::Set { bits, .. } = self {
            Some(bits)
        } else if let Self::Shared(shared) = self
            && let Shared::Set { words, .. } = Arc::make_mut(shared)
        {
            words.get_mut(place as usize / 64)
        } else {
            None
        };
        if let Some(word) = word {
            *word = *word & !(1 << (place % 64)) | u64::from(is_in) << (place % 64);
        }
    }
}

impl From<Applied> for Val {
    fn from(applied: Applied) -> Self {
        Self::Shared(Arc::new(Shared::Phrase(applied)))
    }
}
