//! What a playthrough remembers. It is plain data, indexed by the story's link tables.

mod cursor;
mod entered;
mod journal;
mod locals;
mod marks;
mod people;
mod questions;
mod shown;
mod turns;

use std::collections::BTreeMap;

pub(crate) use cursor::*;
pub(crate) use journal::Journal;
pub(crate) use locals::{Given, Local};
pub(crate) use marks::{Mark, Marks};
pub(crate) use people::People;
pub(crate) use questions::{Question, Questions, Scan};
pub(crate) use shown::*;
pub(crate) use turns::{Turns, VarietyKey};

use crate::value::Val;
use crate::view::{At, Pos, Variable};

/// The key of something that is remembered sparsely.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) enum Slot {
    Variable(u32),
    /// A once-mark that is not simply "has been seen".
    Spent(Pos),
    /// A statement that was spent before its `[once]` was given another scope. It is not known for
    /// whom, so it stays spent for all.
    SpentForAll(Pos),
    /// A child that its `pick` has taken or passed over, with its rank.
    Taken(Pos),
    /// The items for which a statement with `[for]` and `[once]` is spent, as a sorted list.
    SpentItems(Pos),
    /// The two halves of a variety's [`Turns`].
    LatestTurn(Pos, u16),
    UsedBranches(Pos, u16),
    /// A child with a `[cooldown]`, and for how many more runs its `pick` passes it over.
    Cooling(Pos),
}

pub(crate) type Memory = BTreeMap<Slot, Val>;

/// Whose memory is meant.
#[derive(Clone, Copy)]
pub(crate) enum Keeper<'a> {
    World,
    Npc(&'a str),
    Player(&'a str),
}

#[derive(Clone, Debug)]
pub(crate) struct State {
    /// The bits of each scalar variable of the playthrough.
    pub cells: Vec<u64>,
    /// A bit for each node of each instance.
    pub seen: Vec<u64>,
    /// For each section of each instance. They are a third of a world's size, so they are narrow.
    pub visits: Vec<u16>,
    /// The counts that have reached `u16::MAX`.
    pub many_visits: BTreeMap<u32, i64>,
    pub memory: Memory,
    pub npcs: People,
    pub players: People,
    pub dice: Dice,
    /// Whether `memory` has any [`Slot::SpentForAll`], which spares most worlds a look-up.
    pub has_marks_for_all: bool,
    /// Counts the host's requests that may have changed it.
    pub turn: u64,
    pub journal: Journal,
}

impl State {
    #[inline]
    pub fn memory(&self, keeper: Keeper) -> Option<&Memory> {
        match keeper {
            Keeper::World => Some(&self.memory),
            Keeper::Npc(name) => self.npcs.get(name),
            Keeper::Player(name) => self.players.get(name),
        }
    }

    pub fn remember(&mut self, keeper: Keeper, slot: Slot, value: Val) {
        self.journal.note(keeper, slot);
        match keeper {
            Keeper::World => drop(self.memory.insert(slot, value)),
            Keeper::Npc(name) => self.npcs.remember(name, slot, value),
            Keeper::Player(name) => self.players.remember(name, slot, value),
        }
    }

    pub fn assign(&mut self, variable: Variable, keeper: Keeper, value: Val) {
        if variable.is_cell() {
            self.set_cell(variable.index, &value);
        } else {
            self.remember(keeper, Slot::Variable(variable.index), value);
        }
    }

    #[inline]
    pub fn cell(&self, variable: u32) -> u64 {
        self.cells.get(variable as usize).copied().unwrap_or(0)
    }

    #[inline]
    pub fn set_cell(&mut self, variable: u32, value: &Val) {
        if let Some(cell) = self.cells.get_mut(variable as usize) {
            *cell = value.to_bits();
            self.journal.note(Keeper::World, Slot::Variable(variable));
        }
    }

    #[cfg_attr(not(any(debug_assertions, target_family = "wasm")), inline(always))]
    pub fn is_seen(&self, statement: At) -> bool {
        let (word, bit) = statement.seen_bit();
        self.seen.get(word).is_some_and(|word| word & bit != 0)
    }

    #[cfg_attr(not(any(debug_assertions, target_family = "wasm")), inline(always))]
    pub fn see(&mut self, statement: At) {
        let (word, bit) = statement.seen_bit();
        if let Some(word) = self.seen.get_mut(word) {
            *word |= bit;
        }
    }

    #[inline]
    pub fn visits(&self, section: u32) -> i64 {
        match self.visits.get(section as usize).copied().unwrap_or(0) {
            u16::MAX => self.many_visits.get(&section).copied().unwrap_or(0),
            count => count.into(),
        }
    }

    pub fn set_visits(&mut self, section: u32, visits: i64) {
        let Some(count) = self.visits.get_mut(section as usize) else { return };
        *count = visits.clamp(0, u16::MAX.into()) as u16;
        if *count == u16::MAX {
            self.many_visits.insert(section, visits);
        }
    }

    #[inline]
    pub fn visit(&mut self, section: u32) {
        match self.visits.get_mut(section as usize) {
            Some(count @ ..0xFFFE) => *count += 1,
            _ => self.set_visits(section, self.visits(section).saturating_add(1)),
        }
    }

    /// The rank with which a `pick` took this child, or 0.
    pub fn rank(&self, child: At) -> u64 {
        self.memory.get(&Slot::Taken(child.identity().pos)).map_or(0, Val::to_bits)
    }

    /// For how many more runs its `pick` passes this child over.
    pub fn cooling(&self, child: At) -> u64 {
        self.memory.get(&Slot::Cooling(child.identity().pos)).map_or(0, Val::to_bits)
    }
}

/// SplitMix64: the same rolls on every platform.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Dice(pub u64);

impl Dice {
    /// A number from 0 to `most`, both included.
    pub fn roll(&mut self, most: u64) -> u64 {
        self.0 = self.0.wrapping_add(0x9E37_79B9_7F4A_7C15);
        let mut bits = (self.0 ^ self.0 >> 30).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        bits = (bits ^ bits >> 27).wrapping_mul(0x94D0_49BB_1331_11EB);
        ((u128::from(bits ^ bits >> 31) * (u128::from(most) + 1)) >> 64) as u64
    }
}
