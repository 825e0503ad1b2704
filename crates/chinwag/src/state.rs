//! What a playthrough remembers. It is plain data, indexed by the story's link tables.

use std::collections::BTreeMap;

use crate::format::{Binding, BindingKind, Pos, Scope};
use crate::linked::At;
use crate::people::People;
use crate::value::Val;

/// The key of something that is remembered sparsely.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) enum Slot {
    Variable(u32),
    /// A once-mark that is not simply "has been seen".
    Spent(Pos),
    /// A child that its `pick` has taken, with its rank.
    Taken(Pos),
    /// How many times a section's 16-bit visit count has wrapped.
    Laps(u32),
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
    pub visits: Vec<u16>,
    pub memory: Memory,
    pub npcs: People,
    pub players: People,
    pub dice: Dice,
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
        match keeper {
            Keeper::World => drop(self.memory.insert(slot, value)),
            Keeper::Npc(name) => self.npcs.remember(name, slot, value),
            Keeper::Player(name) => self.players.remember(name, slot, value),
        }
    }

    pub fn assign(&mut self, variable: Binding, keeper: Keeper, value: Val) {
        match variable.kind() {
            BindingKind::Cell => self.set_cell(variable.a, &value),
            _ => self.remember(keeper, Slot::Variable(variable.a), value),
        }
    }

    #[inline(always)]
    pub fn cell(&self, variable: u32) -> u64 {
        self.cells.get(variable as usize).copied().unwrap_or(0)
    }

    #[inline(always)]
    pub fn set_cell(&mut self, variable: u32, value: &Val) {
        if let Some(cell) = self.cells.get_mut(variable as usize) {
            *cell = value.to_bits();
        }
    }

    #[inline(always)]
    pub fn is_seen(&self, statement: At) -> bool {
        let (word, bit) = seen_bit(statement);
        self.seen.get(word).is_some_and(|word| word & bit != 0)
    }

    #[inline(always)]
    pub fn see(&mut self, statement: At) {
        let (word, bit) = seen_bit(statement);
        if let Some(word) = self.seen.get_mut(word) {
            *word |= bit;
        }
    }

    #[inline]
    pub fn visits(&self, section: u32) -> i64 {
        let laps = self.memory.get(&Slot::Laps(section)).map_or(0, Val::to_bits);
        (laps << 16 | u64::from(self.visits.get(section as usize).copied().unwrap_or(0))) as i64
    }

    #[inline]
    pub fn set_visits(&mut self, section: u32, visits: i64) {
        if let Some(count) = self.visits.get_mut(section as usize) {
            *count = visits as u16;
        }
        if visits >> 16 > 0 {
            self.memory.insert(Slot::Laps(section), Val::Int(visits >> 16));
        }
    }

    #[inline(always)]
    pub fn visit(&mut self, section: u32) {
        match self.visits.get_mut(section as usize) {
            Some(&mut u16::MAX) => self.set_visits(section, self.visits(section).saturating_add(1)),
            Some(count) => *count += 1,
            None => {}
        }
    }

    /// The rank with which a `pick` took this child, or 0.
    pub fn rank(&self, child: At) -> u64 {
        self.memory.get(&Slot::Taken(child.identity().pos)).map_or(0, Val::to_bits)
    }
}

#[inline(always)]
pub(crate) fn seen_bit(statement: At) -> (usize, u64) {
    let At { instance, pos, .. } = statement.identity();
    (instance.first_mark_word as usize + pos.node as usize / 64, 1 << (pos.node % 64))
}

/// The index of a section's visit count.
#[inline(always)]
pub(crate) fn section_index(section: At) -> u32 {
    section.instance.first_section.wrapping_add(section.node.a)
}

/// Where a once-mark of this scope is kept.
pub(crate) fn spent_slot(statement: At, scope: Scope) -> Slot {
    let At { instance, pos, .. } = statement.identity();
    // A module's shared instance has the module's own number.
    Slot::Spent(if scope == Scope::Game { Pos { instance: instance.module, ..pos } } else { pos })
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
