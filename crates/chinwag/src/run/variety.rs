//! Writes the branch of a variety whose turn it is.

use super::Runner;
use super::eval::{Eval, Flow, Stake};
use super::text::{Keys, Page};
use crate::state::Turns;
use crate::value::Val;
use crate::view::{PickMode, Variety};

/// What becomes of a variety when its text is worked out.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Turning {
    /// It gives its next branch and stays where it is, since expressions have no effects.
    Looks,
    /// It gives its next branch, which is remembered if the text is delivered.
    MovesOn,
    /// Likewise for data or a command, unless the statement has shown it: then it gives that branch.
    Sends,
    /// It gives the branch that it gave, for a saved text that has been reworded.
    Repeats,
}

impl<'r> Eval<'r, '_> {
    #[inline]
    pub(crate) fn with_turning<T>(
        &mut self,
        turning: Turning,
        work: impl FnOnce(&mut Self) -> Flow<T>,
    ) -> Flow<T> {
        let (outer, taken) =
            (std::mem::replace(&mut self.turning, turning), self.questions.turns.len());
        let result = work(self);
        self.turning = outer;
        result.inspect_err(|_| self.questions.turns.truncate(taken))
    }

    #[inline(never)]
    pub(super) fn write_variety(
        &mut self,
        variety: Variety<'r>,
        keys: Keys,
        number: Option<&Val>,
        page: &mut Page,
    ) -> Flow<()> {
        let branches = variety.branches().count();
        let branch = if page.is_retold() {
            retold_branch(variety, branches, keys, page)
        } else {
            let turns = self.take_turn(variety, branches, keys, page);
            variety.sources().for_each(|(part, _)| page.note(keys.of(part), turns.latest()));
            turns.last.into()
        };
        let Some(branch) = variety.branches().nth(branch) else { return Ok(()) };
        page.mark_case(&branch, true);
        self.write_pieces(branch.pieces, keys, number, page)
    }

    fn take_turn(
        &mut self,
        variety: Variety<'r>,
        branches: usize,
        keys: Keys,
        page: &Page,
    ) -> Turns {
        let holder = variety.text().holder();
        let key = (holder.pos, variety.place());
        // Only these can come up twice before they are delivered.
        let may_recur = holder.is_phrase() || self.questions.given.item.is_some();
        let mut pending = self.questions.turns.iter().rev().take_while(|_| may_recur);
        let earlier = pending.find(|it| it.0 == key).map(|it| it.1);
        if let Some(shown) = earlier.filter(|_| self.turning == Turning::Sends) {
            return shown;
        }
        let mut turns = earlier.unwrap_or_else(|| self.world.turns(key));
        if self.turning == Turning::Repeats
            && let Some(shown) = self.repeated_in_step(variety, turns, keys, page)
        {
            return Turns { last: shown.last.min(branches as u8 - 1), ..shown };
        }
        let stake = Stake::Branch(key.0, key.1);
        turns = turns.next(variety.mode, branches, |most| self.allowance.roll_for(most, stake));
        if turns.count == 1 {
            // Those that roll no dice would otherwise share it.
            let rolls = matches!(variety.mode, PickMode::Shuffle | PickMode::Random);
            let own = variety
                .branches()
                .filter(|_| !rolls)
                .fold(0, |sum: u32, it| sum.rotate_left(3) ^ it.fingerprint());
            // It is rolled on a copy, which leaves the story's dice alone.
            turns.chance = { self.allowance.dice }.roll(u16::MAX.into()) as u16 ^ own as u16;
        }
        if self.turning != Turning::Looks {
            self.questions.turns.push((key, turns));
        }
        turns
    }

    /// Those that move in step show the turn that the first of them shows.
    #[cold]
    fn repeated_in_step(
        &mut self,
        variety: Variety,
        latest: Turns,
        keys: Keys,
        page: &Page,
    ) -> Option<Turns> {
        let (branches, mut fellows) = (variety.branches().count(), variety.fellows());
        let Some(first) = fellows.next().filter(|_| fellows.next().is_some()) else {
            return self.repeated(latest);
        };
        let count = match first.place() == variety.place() {
            true => self.repeated(latest)?.count,
            false => Turns::from_latest(page.last_noted(keys.of(first.sources().next()?.0))?).count,
        };
        let turns = Turns { chance: latest.chance, ..Turns::after(count, variety.mode, branches) };
        (count <= latest.count).then_some(turns)
    }

    /// The turn that a saved text had of a variety. In a menu or a phrase, it may have had several.
    fn repeated(&mut self, latest: Turns) -> Option<Turns> {
        let is_its =
            |it: &Turns| it.chance == latest.chance && (1..=latest.count).contains(&it.count);
        let repeats = &mut self.questions.repeats;
        let shown = repeats.iter().position(is_its).map(|it| repeats.remove(it));
        let shown = shown.unwrap_or(latest);
        (shown.count > 0 && shown.last != Turns::GONE).then_some(shown)
    }
}

/// A translation with as many branches as its source takes the same one.
fn retold_branch(variety: Variety, branches: usize, keys: Keys, page: &Page) -> usize {
    let noted = |(part, source)| {
        let noted = page.noted().iter().find(|it| it.key == keys.of(part))?;
        Some((Turns::from_latest(&noted.value), source))
    };
    match variety.sources().find_map(noted) {
        Some((turns, source)) if Variety::branches(source).count() == branches => turns.last.into(),
        Some((turns, _)) => turns.branch_among(variety.mode, branches),
        None => 0,
    }
}

impl Runner<'_, '_> {
    /// Records the turns that were taken for what is being delivered.
    #[inline]
    pub(crate) fn remember_turns(&mut self) {
        if !self.talk.questions.turns.is_empty() {
            for (key, turns) in self.talk.questions.turns.drain(..) {
                turns.slots(key).into_iter().for_each(|(slot, value)| {
                    self.world.memory.insert(slot, value);
                });
            }
        }
    }
}
