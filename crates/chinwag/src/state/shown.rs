//! The line or menu that a talk has delivered, or is still putting together.

use super::{Dice, Given, Marks};
use crate::format::Run;
use crate::value::{Noted, Val};
use crate::view::{At, Pos, RunOn};

/// How a delivered text reads in the story's language.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Told {
    Source,
    /// In the pool of a language file.
    Plain {
        book: u32,
        text: Run,
    },
    /// In [`Shown::told_buffer`]. It was made from a translation, or else from the script's own
    /// text, for the sake of a phrase or name in it.
    Written {
        is_translated: bool,
        text: Run,
        marks: Run,
    },
}

/// A delivered line or choice, in the source language.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Entry {
    pub pos: Pos,
    /// In the pool of this module, or with none in [`Shown::buffer`].
    pub module: u32,
    pub text: Run,
    pub marks: Run,
    pub values: Run,
    /// The offers through which a choice came, outermost first, in [`Shown::routes`].
    pub route: Run,
    /// For a choice with `[for]`, its item in [`Shown::items`].
    pub item: u32,
    pub enabled: bool,
    pub spoken: bool,
    pub fallback: bool,
    pub spent_by_showing: bool,
}

/// The waiting line or menu, as it was delivered. Its buffers are reused.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Shown {
    pub entries: Vec<Entry>,
    /// That of the latest line, which outlasts a menu for the sake of `+` rows.
    pub speaker: Option<Val>,
    /// How the latest line runs on, until the next line or a menu is delivered.
    pub runs_on: Option<RunOn>,
    /// How the line before ran on into the one on show.
    pub run_into: Option<RunOn>,
    /// The text on show with the blank that this has put before it, or else empty.
    pub spaced: String,
    pub buffer: String,
    pub marks: Marks,
    pub values: Vec<Noted>,
    pub routes: Vec<Pos>,
    /// Beside each of `routes`, the list that the offer passed, if any.
    pub passed: Vec<Option<Val>>,
    pub items: Vec<Val>,
    /// The values of the menu's own data.
    pub menu_values: Run,
    pub progress: Option<Progress>,
    /// What the menu's picks took, to be remembered on delivery.
    pub taken: Vec<Pos>,
    /// Those of its picks that have run, if the story has cooldowns to count down.
    pub ran: Vec<Pos>,
    /// For each entry, if the story has a translation.
    pub told: Vec<Told>,
    pub told_buffer: String,
    pub told_marks: Marks,
}

impl Shown {
    #[cfg_attr(not(any(debug_assertions, target_family = "wasm")), inline(always))]
    pub fn clear(&mut self) {
        self.entries.clear();
        self.buffer.clear();
        self.marks.clear();
        self.values.clear();
        self.taken.clear();
        self.ran.clear();
        if self.run_into.is_some() {
            self.run_into = None;
            self.spaced.clear();
        }
        if !(self.routes.is_empty() && self.items.is_empty()) {
            self.routes.clear();
            self.passed.clear();
            self.items.clear();
        }
    }

    /// Notes that a line, or what a choice says, is being delivered.
    #[inline]
    pub fn begin_line(&mut self, line: At) {
        self.run_into = std::mem::replace(&mut self.runs_on, line.runs_on());
    }

    pub fn extend_route(&mut self, route: Run, offer: Pos, passed: Option<Val>) -> Run {
        let start = self.routes.len();
        self.routes.extend_from_within(route.range());
        self.routes.push(offer);
        self.passed.extend_from_within(route.range());
        self.passed.push(passed);
        Run::new(start, self.routes.len())
    }

    /// What the choices at the end of a route can see.
    pub fn given_along(&self, route: Run) -> Given {
        let last = self.passed.get(route.range()).and_then(<[_]>::last);
        Given { is_offered: last.is_some(), passed: last.cloned().flatten(), item: None }
    }

    /// What one choice can see.
    pub fn given_to(&self, choice: At, entry: &Entry) -> Given {
        let item = choice.each().zip(self.item_of(entry));
        let item = item.map(|(each, item)| (each.item.key(), item.clone()));
        Given { item, ..self.given_along(entry.route) }
    }

    #[inline]
    pub fn item_of(&self, entry: &Entry) -> Option<&Val> {
        self.items.get(entry.item as usize)
    }

    /// Gives an entry an item.
    pub fn with_item(&mut self, entry: Entry, item: Val) -> Entry {
        self.items.push(item);
        Entry { item: self.items.len() as u32 - 1, ..entry }
    }
}

/// How far a menu had got when it had to wait for an answer. It goes on from there, unless the world
/// has changed meanwhile; starting again for each answer would take quadratic time.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Progress {
    pub menu: Pos,
    /// The world's, then.
    pub turn: u64,
    pub dice: Dice,
    pub offered: u32,
    pub stage: Stage,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Stage {
    /// At a choice, `pick` or offer. With `[for]`, at the item with this index.
    Gathering { next: Pos, route: Run, each: Option<(Val, usize)> },
    /// At the text of the entry with this index.
    Writing(usize),
}
