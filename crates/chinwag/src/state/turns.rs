//! What a variety such as `{cycle {…} {…}}` remembers, and which branch comes next.

use super::{Dice, Slot, State};
use crate::value::Val;
use crate::view::{MAX_BRANCHES, PickMode, Pos};

/// A variety, by the statement, `reword` or phrase that holds it and its place there.
pub(crate) type VarietyKey = (Pos, u16);

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Turns {
    /// A bit for each branch that this round has had.
    pub used: u64,
    /// The branch that was shown last.
    pub last: u8,
    /// How often it has been shown. Only translations and loads go by this, and by `chance`.
    pub count: u32,
    pub chance: u16,
}

impl Turns {
    /// In `last`, a branch that has been deleted since it was shown.
    pub const GONE: u8 = u8::MAX;

    /// All but `used`, which is what a delivered text notes.
    pub fn latest(self) -> Val {
        Val::Int(i64::from(self.count) << 24 | i64::from(self.chance) << 8 | i64::from(self.last))
    }

    pub fn from_latest(latest: &Val) -> Self {
        let bits = latest.to_bits();
        Self { used: 0, last: bits as u8, count: (bits >> 24) as u32, chance: (bits >> 8) as u16 }
    }

    /// After one more turn among some branches. `roll` gives a number from 0 to its argument.
    pub fn next(self, mode: PickMode, branches: usize, roll: impl FnOnce(u64) -> u64) -> Self {
        let all = u64::MAX >> (MAX_BRANCHES - branches);
        let (is_over, bit) = (self.used & all == all, |branch: u8| 1u64 << (branch % 64));
        let used = if is_over && mode != PickMode::Sequence { 0 } else { self.used };
        let mut open = all & !used;
        if mode == PickMode::Shuffle && is_over && branches > 1 {
            open &= !bit(self.last);
        }
        if matches!(mode, PickMode::Shuffle | PickMode::Random) {
            (0..roll(u64::from(open.count_ones()) - 1)).for_each(|_| open &= open - 1);
        }
        let last = open.trailing_zeros().min(branches as u32 - 1) as u8;
        let used = if mode == PickMode::Random { 0 } else { used | bit(last) };
        Self { used, last, count: self.count.saturating_add(1), ..self }
    }

    /// Those of a sequence or cycle that has played so many times, and has never been edited.
    pub fn after(count: u32, mode: PickMode, branches: usize) -> Self {
        let last = Self { count, ..Self::default() }.branch_among(mode, branches);
        Self { used: u64::MAX >> (MAX_BRANCHES - 1 - last), last: last as u8, count, chance: 0 }
    }

    /// The branch for the latest turn, in a translation that has another number of them.
    pub fn branch_among(self, mode: PickMode, branches: usize) -> usize {
        let turn = self.count.saturating_sub(1) as usize;
        let dice = |step: usize| Dice(u64::from(self.chance) << 32 | step as u64);
        let order = |round: usize| {
            let (mut order, mut dice) = ([0; MAX_BRANCHES], dice(round));
            for place in 0..branches {
                order[place] = place as u8;
                order.swap(place, dice.roll(place as u64) as usize);
            }
            order
        };
        let (round, place) = (turn / branches, turn % branches);
        if mode == PickMode::Sequence {
            turn.min(branches - 1)
        } else if mode == PickMode::Cycle {
            place
        } else if mode != PickMode::Shuffle {
            dice(turn).roll(branches as u64 - 1) as usize
        } else if branches <= 2 || round == 0 {
            order(0)[place].into()
        } else {
            // A round does not begin with the one just shown.
            let (before, own) = (order(round - 1), order(round));
            let swaps = place < 2 && own[0] == before[branches - 1];
            own[place ^ usize::from(swaps)].into()
        }
    }

    pub fn slots(self, (holder, place): VarietyKey) -> [(Slot, Val); 2] {
        [
            (Slot::LatestTurn(holder, place), self.latest()),
            (Slot::UsedBranches(holder, place), Val::Int(self.used as i64)),
        ]
    }
}

impl State {
    pub fn turns(&self, (holder, place): VarietyKey) -> Turns {
        let used = self.memory.get(&Slot::UsedBranches(holder, place)).map_or(0, Val::to_bits);
        let latest = self.memory.get(&Slot::LatestTurn(holder, place));
        Turns { used, ..latest.map(Turns::from_latest).unwrap_or_default() }
    }
}
