//! What a save holds. Everything is known by name or id, never by index.
//!
//! Add a field or a variant only at the end. A save from before that has the field's default.

use std::borrow::Cow;
use std::fmt;
use std::marker::PhantomData;

use serde::de::{MapAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::growable::growable;
use super::played::Played;
pub(super) use super::value::Saved;
use crate::format::ids::Ids;
use crate::state::{Mark, Phase};
use crate::view::RunOn;

/// Text that is borrowed from the story when saving, and from the bytes when loading.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub(super) struct Name<'a>(#[serde(borrow)] pub Cow<'a, str>);

impl<'a, T: Into<Cow<'a, str>>> From<T> for Name<'a> {
    fn from(text: T) -> Self {
        Self(text.into())
    }
}

growable! {
    Contents {
        /// In halves, because JSON numbers hold 53 bits.
        dice: [u32; 2],
        #[serde(borrow)]
        world: Vec<Record<'a>>,
        #[serde(borrow)]
        talks: Vec<SavedTalk<'a>>,
        /// Absent in format 1.
        #[serde(borrow)]
        story: Option<Outline<'a>>,
    }

    /// The story that the save was made in. See [`Census`](crate::view::census::Census).
    Outline {
        #[serde(borrow)]
        modules: Ids<'a>,
        #[serde(borrow)]
        shared: Ids<'a>,
    }

    /// The state of one instance, as one keeper has it.
    Record {
        #[serde(borrow)]
        npc: Option<Name<'a>>,
        #[serde(borrow)]
        player: Option<Name<'a>>,
        /// Absent for the globals.
        #[serde(borrow)]
        module: Option<Name<'a>>,
        #[serde(borrow)]
        variables: Pairs<'a, Saved<'a>>,
        /// Statements that have run, apart from those in `spent`.
        #[serde(borrow)]
        seen: Played<'a>,
        /// Statements with a plain `[once]` that have run.
        #[serde(borrow)]
        spent: Played<'a>,
        /// Once-marks of the other kinds.
        #[serde(borrow)]
        marks: Ids<'a>,
        /// The children that picks have taken, with their ranks.
        #[serde(borrow)]
        taken: Pairs<'a, u32>,
        #[serde(borrow)]
        visits: Pairs<'a, i64>,
        /// Statements that were spent before their `[once]` was given another scope.
        #[serde(borrow)]
        spent_for_all: Ids<'a>,
        /// Whether an earlier load found no place for it. It then comes back only under these very
        /// names, since the save's outline is not of the story that it came from.
        #[serde(skip_serializing_if = "std::ops::Not::not")]
        set_aside: bool,
        /// What the story made of some of the statements that have played.
        /// See [`Census`](crate::view::census::Census).
        #[serde(borrow)]
        remarks: Ids<'a>,
        /// For each statement with `[for]` and `[once]`, the list of items for which it is spent.
        #[serde(borrow)]
        spent_items: Pairs<'a, Saved<'a>>,
        /// For each text that has shown a `{cycle …}` or the like, all of its own.
        #[serde(borrow)]
        varieties: Pairs<'a, Vec<SavedVariety<'a>>>,
        /// The children that picks are to pass over, each with for how many more runs.
        #[serde(borrow)]
        cooling: Pairs<'a, u32>,
    }

    /// See [`Turns`](crate::state::Turns).
    SavedVariety {
        #[serde(borrow)]
        mode: Name<'a>,
        /// A fingerprint of each.
        branches: Vec<u32>,
        used: Vec<u8>,
        last: u8,
        count: u32,
        chance: u16,
    }
}

impl<'a> Record<'a> {
    /// An empty record of the same instance and keeper.
    pub fn emptied(&self) -> Record<'a> {
        let (npc, player, module) = (self.npc.clone(), self.player.clone(), self.module.clone());
        Record { npc, player, module, set_aside: self.set_aside, ..Record::default() }
    }

    /// The path of its instance, which for the globals is empty.
    pub fn path(&self) -> &str {
        self.module.as_ref().map_or("", |module| &module.0)
    }

    pub fn is_empty(&self) -> bool {
        self.variables.0.len() + self.taken.0.len() + self.visits.0.len() + self.spent_items.0.len()
            == 0
            && self.seen.likely_len() + self.spent.likely_len() == 0
            && self.varieties.0.is_empty()
            && self.cooling.0.is_empty()
            && self.marks.is_empty()
            && self.spent_for_all.is_empty()
    }
}

/// As [`SavedTalk::runs_on`] has it.
pub(super) fn joint(how: RunOn) -> String {
    if how == RunOn::Spaced { " " } else { "" }.into()
}

pub(super) fn run_on(joint: &Option<String>) -> Option<RunOn> {
    joint.as_ref().map(|it| if it.is_empty() { RunOn::Tight } else { RunOn::Spaced })
}

growable! {
    SavedTalk {
        name: String,
        npc: String,
        player: String,
        #[serde(borrow)]
        memory: Vec<Record<'a>>,
        /// The callers, then the statement that the talk is at.
        #[serde(borrow)]
        stack: Vec<Level<'a>>,
        #[serde(borrow)]
        shown: Vec<SavedEntry<'a>>,
        /// The rest of the open menu, so that a new choice can be told from a hidden one.
        hidden: Vec<String>,
        /// That of the latest line.
        speaker: Option<String>,
        #[serde(borrow)]
        questions: Vec<SavedCall<'a>>,
        #[serde(borrow)]
        command: Option<SavedCall<'a>>,
        /// The modules whose `on end` is due, each with how many of its blocks have run.
        entered: Vec<(String, u32)>,
        outcome: Option<String>,
        /// What has been worked out for the open menu's own data.
        #[serde(borrow)]
        menu_values: Vec<(u32, Saved<'a>)>,
        /// The keys of that data, by which the menu is told from one that it offers.
        menu_keys: Vec<String>,
        /// What a section has given, while its call waits for a query in order to keep it.
        #[serde(borrow)]
        result: Option<Saved<'a>>,
        /// If the latest line runs on, what goes between it and the next: a blank or nothing.
        runs_on: Option<String>,
        /// Likewise, if the line before ran on into the one on show.
        run_into: Option<String>,
    }

    /// A position, with enough around it to find it again in an edited story.
    ///
    /// Statements are named `instance@id`. Each `^` in front means "the menu, `pick` or `if` that
    /// holds this", for those have no lasting ids of their own.
    Level {
        phase: Phase,
        /// Names for the statement itself.
        at: Vec<String>,
        /// Whether its id was derived, and so may have passed to an identical statement.
        unstamped: bool,
        /// Names for what follows it, nearest first.
        then: Vec<String>,
        /// The lines and choices written just above it, nearest first.
        above: Vec<String>,
        /// For an `offer`, the section that it offered.
        offered: Option<String>,
        /// Which of its module's `on end` blocks the statement is in, counted from 1.
        on_end: Option<u32>,
        #[serde(borrow)]
        parameters: Pairs<'a, Saved<'a>>,
        /// The section that the statement is in.
        section: Option<String>,
        /// While it waits for a query, a fingerprint of each of its expressions.
        terms: Vec<u32>,
        /// See `locals.rs` for their names.
        #[serde(borrow)]
        temps: Pairs<'a, Saved<'a>>,
        /// Each temp of the section, set or not, with a fingerprint of the rows that set it.
        #[serde(borrow)]
        declared: Pairs<'a, u32>,
        /// The outermost first.
        #[serde(borrow)]
        loops: Vec<SavedLoop<'a>>,
        /// The names of `parameters` as declared, if sorting them as JSON does would change that.
        #[serde(borrow)]
        parameter_order: Vec<Name<'a>>,
    }

    /// A `[for]` that play is within.
    SavedLoop {
        row: String,
        /// That of its item.
        #[serde(borrow)]
        name: Name<'a>,
        /// A fingerprint of what gave the items.
        print: u32,
        /// Absent between two turns.
        #[serde(borrow)]
        item: Option<Saved<'a>>,
        /// The items that are still to come, in order.
        #[serde(borrow)]
        rest: Vec<Saved<'a>>,
    }

    /// A delivered line or choice, in the source language.
    SavedEntry {
        statement: String,
        offered_by: Vec<String>,
        /// A fingerprint of the wording that gave `text`.
        wording: u32,
        text: String,
        markup: Vec<Mark>,
        /// What went into `text`, from which it can be shown in another language.
        #[serde(borrow)]
        values: Vec<(u32, Saved<'a>)>,
        enabled: bool,
        spoken: bool,
        /// For a choice with `[for]`.
        #[serde(borrow)]
        item: Option<Saved<'a>>,
        /// What each of `offered_by` passed, unless the choice before came the same way.
        #[serde(borrow)]
        passed: Vec<Arguments<'a>>,
        /// The words of those of `markup` that have one, for the voice key.
        cases: Vec<String>,
        /// A fingerprint of the phrases that may have given some of those.
        phrases: u32,
    }

    SavedCall {
        name: String,
        #[serde(borrow)]
        args: Vec<Saved<'a>>,
        #[serde(borrow)]
        answer: Option<Saved<'a>>,
    }
}

/// Values under the names of their parameters. It is no map, since JSON would lose the order.
pub(super) type Arguments<'a> = Vec<(Name<'a>, Saved<'a>)>;

/// A map that keeps its order, except through JSON, and costs no hashing.
#[derive(Clone, Debug)]
pub(super) struct Pairs<'a, V>(pub Vec<(Name<'a>, V)>);

impl<V> Default for Pairs<'_, V> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<V: Serialize> Serialize for Pairs<'_, V> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        out.collect_map(self.0.iter().map(|(name, value)| (name, value)))
    }
}

impl<'de: 'a, 'a, V: Deserialize<'de>> Deserialize<'de> for Pairs<'a, V> {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        struct Collect<'a, V>(PhantomData<Pairs<'a, V>>);

        impl<'de: 'a, 'a, V: Deserialize<'de>> Visitor<'de> for Collect<'a, V> {
            type Value = Pairs<'a, V>;

            fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
                out.write_str("names with their values")
            }

            fn visit_map<M: MapAccess<'de>>(self, mut map: M) -> Result<Self::Value, M::Error> {
                let mut pairs = Vec::with_capacity(map.size_hint().unwrap_or(0).min(1 << 14));
                while let Some(pair) = map.next_entry()? {
                    pairs.push(pair);
                }
                Ok(Pairs(pairs))
            }
        }

        input.deserialize_map(Collect(PhantomData))
    }
}
