//! Keeps the cycles and sequences that stand side by side in a text in step, whatever has been
//! edited. Only the branches that play together have a recording.

use crate::state::Turns;
use crate::view::{PickMode, Variety};

/// Takes all the varieties of some texts, each with what a save had of it.
pub(super) fn put_in_step(all: &mut [(Variety, Option<Turns>)]) {
    let clocks =
        Vec::from_iter(all.iter().map(|it| Some((it.0.text().holder().pos, it.0.clock()?))));
    for (first, clock) in clocks.iter().enumerate() {
        let fellows = || (0..clocks.len()).filter(|&it| clocks[it] == *clock);
        if clock.is_none() || fellows().next() != Some(first) || fellows().count() < 2 {
            continue;
        }
        let shown = fellows().filter_map(|it| Some(Standing::of(all[it].0, all[it].1?)));
        let Some(leader) = shown.min_by_key(Standing::rank) else { continue };
        let count = leader.count();
        for at in fellows() {
            let (variety, chance) = (all[at].0, all[at].1.unwrap_or(leader.turns).chance);
            let turns = Turns::after(count, variety.mode, variety.branches().count());
            all[at].1 = (count > 0).then_some(Turns { chance, ..turns });
        }
    }
}

/// How far one has got.
struct Standing {
    turns: Turns,
    mode: PickMode,
    branches: u32,
    next: u32,
}

impl Standing {
    fn of(variety: Variety, turns: Turns) -> Self {
        let (mode, branches) = (variety.mode, variety.branches().count());
        let next = turns.next(mode, branches, |_| 0).last.into();
        Self { turns, mode, branches: branches as u32, next }
    }

    fn is_spent(&self) -> bool {
        self.mode == PickMode::Sequence
            && self.turns.used >> (self.branches - 1) & 1 != 0
            && self.next + 1 == self.branches
    }

    /// A sequence that is under way leads, since it has the most to lose.
    fn rank(&self) -> (bool, bool) {
        (self.is_spent(), self.mode == PickMode::Cycle)
    }

    /// How often it would have had to play, were it always as it is now.
    fn count(&self) -> u32 {
        let Self { turns: Turns { count, .. }, branches, next, .. } = *self;
        match self.mode == PickMode::Cycle {
            true => count.saturating_add((branches + next - count % branches) % branches),
            false if self.is_spent() => count.max(branches),
            false => next,
        }
    }
}
