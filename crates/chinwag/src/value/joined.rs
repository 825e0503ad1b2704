//! A text that `+` has made, with what a translation needs to write it again.

use std::sync::Arc;

use super::{Noted, Shared, Val};
use crate::format::Run;

/// To scripts and the game it is only its `text`.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Joined {
    pub text: String,
    /// In order.
    pub insets: Vec<Inset>,
    /// How deep its saved form nests, and how many values that has.
    depth: u32,
    weight: usize,
}

/// A stretch of a [`Joined`] that reads otherwise in another language.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Inset {
    pub at: Run,
    /// A phrase, a float, or the speaker whose shown name it is.
    pub value: Val,
    /// The values that went into the phrase when it was joined.
    pub noted: Arc<[Noted]>,
    depth: u32,
    weight: usize,
}

impl Joined {
    /// What would go past one of these stays as plain text, so that an append and a save each cost
    /// a bounded amount more than those of any other text.
    const MAX_INSETS: usize = 1_000;
    const MAX_WEIGHT: usize = 10_000;
    pub const MAX_DEPTH: u32 = 16;

    pub fn new(text: String) -> Self {
        Self { text, ..Self::default() }
    }

    /// A text that is all one inset.
    pub fn whole(text: String, value: Val, noted: Vec<Noted>) -> Val {
        let mut joined = Self::new(text);
        joined.add(Run::new(0, joined.text.len()), value, noted);
        joined.into()
    }

    /// Notes what a stretch after all the others was made from.
    pub fn add(&mut self, at: Run, value: Val, noted: Vec<Noted>) {
        let mut room = Self::MAX_WEIGHT;
        let mut values = noted.iter().map(|it| &it.value).chain(Some(&value));
        let depth = values.try_fold(0, |most, it| Some(measure(it, &mut room)?.max(most)));
        if let Some(depth) = depth {
            let (depth, weight) = (depth + 2, Self::MAX_WEIGHT - room);
            self.push(Inset { at, value, noted: noted.into(), depth, weight });
        }
    }

    /// Takes over the insets of a text that stands at `start` in this one.
    pub fn add_all(&mut self, start: u32, other: &Self) {
        for inset in &other.insets {
            self.push(Inset {
                at: Run { start: start + inset.at.start, ..inset.at },
                ..inset.clone()
            });
        }
    }

    fn push(&mut self, inset: Inset) {
        let done = self.insets.last().map_or(0, |last| last.at.range().end);
        if self.insets.len() < Self::MAX_INSETS
            && self.weight + inset.weight <= Self::MAX_WEIGHT
            && inset.depth <= Self::MAX_DEPTH
            && done <= inset.at.start as usize
            && self.text.get(inset.at.range()).is_some()
        {
            (self.depth, self.weight) = (self.depth.max(inset.depth), self.weight + inset.weight);
            self.insets.push(inset);
        }
    }
}

/// How deep a value's saved form nests, unless it has more values than there is `room` for.
fn measure(value: &Val, room: &mut usize) -> Option<u32> {
    const BYTES_IN_A_VALUE: usize = 64;
    let (weight, depth, inner) = match value.shared() {
        Some(Shared::Joined(it)) => {
            (it.weight + it.text.len() / BYTES_IN_A_VALUE, it.depth, &[][..])
        }
        Some(Shared::Text(text)) => (text.len() / BYTES_IN_A_VALUE, 0, &[][..]),
        Some(Shared::List(items)) => (0, 1, &items[..]),
        Some(Shared::Phrase(applied)) => (0, 1, &applied.args[..]),
        Some(Shared::Set { .. }) | None => (0, value.is_collection().into(), &[][..]),
    };
    *room = room.checked_sub(weight + 1)?;
    inner.iter().try_fold(depth, |most, it| Some(most.max(measure(it, room)? + 1)))
}

impl From<Joined> for Val {
    fn from(joined: Joined) -> Self {
        if joined.insets.is_empty() {
            return Self::text(joined.text);
        }
        Self::Shared(Arc::new(Shared::Joined(joined)))
    }
}

impl Val {
    pub fn has_fraction(&self) -> bool {
        matches!(self, Self::Float(value) if value.fract() != 0.0)
    }

    #[inline]
    pub fn as_joined(&self) -> Option<&Joined> {
        if let Shared::Joined(joined) = self.shared()? { Some(joined) } else { None }
    }
}
