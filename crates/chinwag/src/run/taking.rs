//! What a `pick` remembers: the rank of each child that it has taken, and which are cooling down.
//! Both stay small, so play has finitely many states.

use crate::state::{Slot, State};
use crate::value::Val;
use crate::view::{At, PickMode, Pos, Statement};

/// How many turns a child of `pick rarest` can be behind the next, and so has to make up.
const MOST_BEHIND: u64 = 16;

impl State {
    /// Changes each number that is kept for a pick's children. Those of a pool lie together, so
    /// members that have none cost nothing.
    fn update(&mut self, pick: At, slot: fn(Pos) -> Slot, mut change: impl FnMut(u64) -> u64) {
        let mut change = |kept: &mut Val| {
            if let Val::Int(number) = kept {
                *number = change(*number as u64) as i64;
            }
        };
        if let Some(seats) = pick.seats() {
            let [start, end] = [seats.start, seats.end].map(|node| slot(Pos { node, ..pick.pos }));
            return self.memory.range_mut(start..end).for_each(|(_, kept)| change(kept));
        }
        for child in pick.children() {
            self.memory.get_mut(&slot(child.identity().pos)).into_iter().for_each(&mut change);
        }
    }

    /// Records that a `pick` has run, and with it those among its children, before any takes one.
    pub(crate) fn cool_down(&mut self, pick: At) {
        let (mut pick, mut pending) = (pick, Vec::new());
        for _ in 0..pick.story.longest_walk {
            self.update(pick, Slot::Cooling, |left| left.saturating_sub(1));
            if pick.pool().is_none() {
                pending.extend(pick.children().filter(|it| it.is_pick()));
            }
            let Some(inner) = pending.pop() else { break };
            pick = inner;
        }
    }

    /// Records that a `pick` took a child.
    pub(crate) fn take(&mut self, pick: At, child: At, cooldown: Option<u32>) {
        let Statement::Pick { mode } = pick.statement() else { return };
        if let Some(runs @ 1..) = cooldown {
            self.memory.insert(Slot::Cooling(child.identity().pos), Val::Int(runs.into()));
        }
        let own = self.rank(child);
        let ranks = || pick.children().map(|other| self.rank(other));
        // Instead of drawing too far from those behind it, a child draws in those ahead.
        let draws_in = mode == PickMode::Rarest && {
            let behind = ranks().filter(|&rank| rank < own).max();
            ranks().filter(|&rank| rank == own).count() == 1
                && behind.is_none_or(|behind| own - behind >= MOST_BEHIND)
        };
        // In a shuffle, 2 is the latest, which a new round does not begin with.
        let (starts_afresh, closes_up, new_rank) = match mode {
            PickMode::First | PickMode::Random | PickMode::Every => return,
            PickMode::Sequence => (false, false, Some(1)),
            PickMode::Cycle => (own > 0, false, Some(1)),
            PickMode::Shuffle => (own > 0, false, Some(2)),
            PickMode::Rarest => (false, draws_in, Some(own.saturating_add(u64::from(!draws_in)))),
            PickMode::Best | PickMode::Specific => (false, own > 0, None),
        };
        let mut highest = 0;
        self.update(pick, Slot::Taken, |old| {
            highest = old.max(highest);
            let most = if mode == PickMode::Shuffle { 1 } else { u64::MAX };
            if starts_afresh { 0 } else { most.min(old - u64::from(closes_up && old > own)) }
        });
        let new_rank = new_rank.unwrap_or(highest.saturating_add(u64::from(own == 0)));
        let is_in_order = matches!(mode, PickMode::Sequence | PickMode::Cycle);
        // Those still to come get a rank of 0, by which a load tells them from new ones. In a pool,
        // a new one is still to come.
        for other in pick.children().take_while(|it| is_in_order && !it.is_seat()) {
            self.memory.entry(Slot::Taken(other.identity().pos)).or_insert(Val::Int(0));
        }
        let passed = pick.children().take_while(|other| is_in_order && other.pos != child.pos);
        for marked in passed.chain([child]) {
            self.memory.insert(Slot::Taken(marked.identity().pos), Val::Int(new_rank as i64));
        }
    }
}
