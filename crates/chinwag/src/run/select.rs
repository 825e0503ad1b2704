//! Decides what may run: conditions, once-marks, and the child that a `pick` takes.

use super::eval::{Allowance, Eval, Flow, STATEMENT_FUEL, Stake};
use crate::state::Slot;
use crate::value::Val;
use crate::view::{At, Once, PickMode, Pos, Scope, Statement};

/// What would run if a `pick` took a child, and the section or statement that the child leads to.
#[derive(Clone, Copy)]
struct Candidate<'r> {
    taken: At<'r>,
    target: Option<At<'r>>,
}

/// A `pick` takes one of the children with the highest score. `standing` is for the modes that go by
/// priority.
pub(super) fn score(mode: PickMode, index: i64, standing: i64, rank: u64) -> (i64, i64) {
    let rarity = !(rank as i64);
    match mode {
        PickMode::Sequence => (index, 0),
        PickMode::Best | PickMode::Specific => (standing, rarity),
        PickMode::Rarest => (rarity, standing),
        PickMode::Shuffle => (0, rarity),
        PickMode::First | PickMode::Cycle | PickMode::Random | PickMode::Every => (0, 0),
    }
}

/// A child's share of the chance among equals.
pub(super) fn weight(mode: PickMode, stated: impl FnOnce() -> Option<u32>) -> u32 {
    (mode == PickMode::Random).then(stated).flatten().unwrap_or(1)
}

impl<'r> Eval<'r, '_> {
    /// Whether a statement is there, unspent and allowed by its conditions.
    #[cfg_attr(not(any(debug_assertions, target_family = "wasm")), inline(always))]
    pub fn passes(&mut self, statement: At<'r>, of_menu: Option<Once>) -> Flow<bool> {
        if statement.once_under(of_menu).is_some_and(|once| self.is_spent(statement, once)) {
            return Ok(false);
        }
        if !statement.is_conditional() {
            return Ok(true);
        }
        self.blamed = statement.pos;
        if statement.is_removed() || !self.holds(statement.condition())? {
            return Ok(false);
        }
        if statement.is_overridden() { self.passes_guards(statement) } else { Ok(true) }
    }

    #[inline(never)]
    fn passes_guards(&mut self, statement: At<'r>) -> Flow<bool> {
        for guard in statement.guards() {
            self.blamed = guard.pos;
            if !self.holds(guard.condition())? {
                return Ok(false);
            }
        }
        self.blamed = statement.pos;
        Ok(true)
    }

    #[cfg_attr(not(any(debug_assertions, target_family = "wasm")), inline(always))]
    pub fn is_spent(&self, statement: At, once: Once) -> bool {
        let mark = || self.recall(once.scope, None, Slot::Spent(statement.mark_key(once.scope)));
        let for_all =
            || self.world.memory.contains_key(&Slot::SpentForAll(statement.identity().pos));
        let is_marked = if statement.is_each() {
            self.is_spent_for_item(statement.pos, once)
        } else {
            once.is_lasting() && self.is_seen(statement) || once.needs_mark() && mark().is_some()
        };
        is_marked || self.world.has_marks_for_all && once.scope != Scope::Talk && for_all()
    }

    /// Whether the conditions on a target pass.
    pub fn is_available(&mut self, target: At<'r>) -> Flow<bool> {
        let (blamed, landing) = (self.blamed, target.landing());
        // The conditions beside a `[for]` are about items that it has yet to take.
        if landing.is_each() {
            return Ok(!landing.is_removed());
        }
        let passes = self.nested(|eval| eval.passes(landing, None))?;
        self.blamed = blamed;
        Ok(passes)
    }

    /// What would run if this statement were taken: the statement itself, a branch of an `if`, or
    /// a child of a `pick`.
    #[inline]
    pub fn select(&mut self, statement: At<'r>, of_menu: Option<Once>) -> Flow<Option<At<'r>>> {
        if statement.is_if() || statement.is_pick() {
            return self.select_within(statement, of_menu);
        }
        Ok(self.passes(statement, of_menu)?.then_some(statement))
    }

    fn select_within(&mut self, statement: At<'r>, of_menu: Option<Once>) -> Flow<Option<At<'r>>> {
        if let Statement::Pick { mode } = statement.statement() {
            if !self.passes(statement, None)? {
                return Ok(None);
            }
            self.has_picked = true;
            return self.nested(|eval| eval.pick(statement, mode, of_menu));
        }
        for branch in statement.branches().filter(|_| !statement.is_removed()) {
            self.spend(1)?;
            if self.passes(branch, None)? {
                return Ok(Some(branch));
            }
        }
        Ok(None)
    }

    /// As [`Self::select`], and a jump or call must also find its section available.
    fn candidate(&mut self, child: At<'r>, of_menu: Option<Once>) -> Flow<Option<Candidate<'r>>> {
        self.spend(STATEMENT_FUEL)?;
        if self.is_cooling(child) {
            return Ok(None);
        }
        let Some(taken) = self.select(child, of_menu)? else { return Ok(None) };
        let target = self.target_of(child)?;
        let is_available = target.map_or(Ok(true), |target| self.is_available(target))?;
        Ok(is_available.then_some(Candidate { taken, target }))
    }

    #[inline]
    pub(super) fn is_cooling(&self, child: At) -> bool {
        self.story.has_cooldowns && self.world.cooling(child) > 0
    }

    /// A child's own cooldown, or else that of the section that it leads to.
    pub(super) fn cooldown(&mut self, child: At<'r>) -> Flow<Option<u32>> {
        if !self.story.has_cooldowns || child.cooldown().is_some() {
            return Ok(child.cooldown());
        }
        // The child is about to work out its target, and must roll the same.
        let (dice, target) = (self.allowance.dice, self.target_of(child)?);
        self.allowance.dice = dice;
        Ok(target.and_then(At::cooldown))
    }

    fn target_of(&mut self, leap: At<'r>) -> Flow<Option<At<'r>>> {
        leap.pick_target().map(|target| self.target(target)).transpose()
    }

    /// A child's own priority, or else that of the section that it leads to.
    fn priority(&mut self, child: At<'r>) -> Flow<i32> {
        match child.priority() {
            0 => Ok(self.target_of(child)?.map_or(0, At::priority)),
            own => Ok(own),
        }
    }

    /// What a child has in its favour, apart from when it was taken.
    fn standing(&mut self, child: At<'r>, found: Candidate, mode: PickMode) -> Flow<i64> {
        let mut terms = 0;
        if mode == PickMode::Specific {
            // Of an `if`, it is the branch that would run.
            let tested = if child.is_if() { found.taken } else { child };
            terms = tested.terms() + found.target.map_or(0, |it| it.landing().terms());
            self.spend(terms.into())?;
        } else if !matches!(mode, PickMode::Best | PickMode::Rarest) {
            return Ok(0);
        }
        Ok(At::standing(self.priority(child)?, terms))
    }

    /// The index of one of some candidates, each with its share of the chance, which is never 0.
    pub(super) fn roll_among(
        allowance: &mut Allowance,
        mut candidates: impl Iterator<Item = (Pos, u64)> + Clone,
    ) -> usize {
        let weights = candidates.clone().map(|(_, weight)| weight);
        let most = weights.clone().sum::<u64>().saturating_sub(1);
        let mut left = allowance.roll_for(most, Stake::Child(&mut candidates));
        weights.take_while(|&weight| left.checked_sub(weight).map(|it| left = it).is_some()).count()
    }

    fn pick(
        &mut self,
        pick: At<'r>,
        mode: PickMode,
        of_menu: Option<Once>,
    ) -> Flow<Option<At<'r>>> {
        if mode == PickMode::Every {
            return Ok(Some(pick));
        } else if let Some(pool) = pick.pool() {
            return self.pick_member(pick, pool, mode);
        } else if !matches!(mode, PickMode::First | PickMode::Sequence | PickMode::Cycle) {
            return self.pick_by_score(pick, mode, of_menu);
        }
        // Each child is marked as it is taken or passed over, so the order may change under a save.
        let world = self.world;
        let children = |passed| {
            pick.children()
                .filter(move |&child| (mode != PickMode::First && world.rank(child) > 0) == passed)
        };
        let again = children(true).take(if mode == PickMode::Sequence { 0 } else { usize::MAX });
        for child in children(false).chain(again) {
            if let Some(Candidate { taken, .. }) = self.candidate(child, of_menu)? {
                return Ok(Some(taken));
            }
        }
        // A sequence that has run out stays with the last child that passes.
        if mode == PickMode::Sequence { self.pick_by_score(pick, mode, of_menu) } else { Ok(None) }
    }

    fn pick_by_score(
        &mut self,
        pick: At<'r>,
        mode: PickMode,
        of_menu: Option<Once>,
    ) -> Flow<Option<At<'r>>> {
        let world = self.world;
        let contends = |&child: &At| mode != PickMode::Sequence || world.rank(child) > 0;
        // The candidates with the best score so far wait on the stack, each with its weight, for
        // chance to choose one.
        let (mut best, base) = (None, self.questions.stack.len());
        for (index, child) in (0..).zip(pick.children().filter(contends)) {
            let Some(found) = self.candidate(child, of_menu)? else { continue };
            let weight = weight(mode, || child.weight().or_else(|| found.target?.weight()));
            let score = score(mode, index, self.standing(child, found, mode)?, world.rank(child));
            if weight == 0 {
                continue;
            } else if Some(score) > best {
                best = Some(score);
                self.questions.stack.truncate(base);
            } else if Some(score) < best || mode.goes_by_standing() {
                continue;
            }
            self.questions.stack.extend([Val::Section(found.taken.pos), Val::Int(weight.into())]);
        }
        let candidates =
            self.questions.stack[base..].as_chunks().0.iter().map(|[taken, weight]| {
                (if let Val::Section(pos) = *taken { pos } else { Pos::NONE }, weight.to_bits())
            });
        let chosen = Self::roll_among(self.allowance, candidates);
        Ok(match self.questions.stack.drain(base..).nth(2 * chosen) {
            Some(Val::Section(taken)) => Some(pick.go(taken)),
            _ => None,
        })
    }
}
