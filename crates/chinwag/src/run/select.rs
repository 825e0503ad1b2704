//! Decides what may run: conditions, once-marks, and the child that a `pick` takes.

use super::eval::{Eval, Flow, STATEMENT_FUEL};
use crate::state::{Slot, State};
use crate::value::Val;
use crate::view::{At, Once, PickMode, Scope, Statement};

/// How many turns a child of `pick rarest` can be behind the next, and so has to make up.
const MOST_BEHIND: u64 = 16;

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
    fn candidate(&mut self, child: At<'r>, of_menu: Option<Once>) -> Flow<Option<At<'r>>> {
        self.spend(STATEMENT_FUEL)?;
        let Some(selected) = self.select(child, of_menu)? else { return Ok(None) };
        let Some(target) = self.target_of(child)? else { return Ok(Some(selected)) };
        Ok(self.is_available(target)?.then_some(selected))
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

    fn pick(
        &mut self,
        pick: At<'r>,
        mode: PickMode,
        of_menu: Option<Once>,
    ) -> Flow<Option<At<'r>>> {
        if matches!(mode, PickMode::Random | PickMode::Shuffle | PickMode::Best | PickMode::Rarest)
        {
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
            if let Some(taken) = self.candidate(child, of_menu)? {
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
        // The candidates with the best score so far wait on the stack, for chance to choose one.
        let (mut best, base) = (None, self.questions.stack.len());
        for (index, child) in (0..).zip(pick.children().filter(contends)) {
            let Some(taken) = self.candidate(child, of_menu)? else { continue };
            let rarity = !(world.rank(child) as i64);
            let score = match mode {
                PickMode::Sequence => (index, 0),
                PickMode::Best => (self.priority(child)?.into(), rarity),
                PickMode::Rarest => (rarity, self.priority(child)?.into()),
                PickMode::Shuffle => (0, rarity),
                PickMode::First | PickMode::Cycle | PickMode::Random => (0, 0),
            };
            if Some(score) > best {
                best = Some(score);
                self.questions.stack.truncate(base);
            } else if Some(score) < best || mode == PickMode::Best {
                continue;
            }
            self.questions.stack.push(Val::Section(taken.pos));
        }
        let equals = self.questions.stack.len() - base;
        let chosen = self.allowance.roll(equals.saturating_sub(1) as u64) as usize;
        Ok(match self.questions.stack.drain(base..).nth(chosen) {
            Some(Val::Section(taken)) => Some(pick.go(taken)),
            _ => None,
        })
    }
}

impl State {
    /// Records that a `pick` took a child. Ranks stay small, so play has finitely many states.
    pub(crate) fn take(&mut self, pick: At, child: At) {
        let Statement::Pick { mode } = pick.statement() else { return };
        let own = self.rank(child);
        let ranks = || pick.children().map(|other| self.rank(other));
        // Instead of drawing too far from those behind it, a child draws in those ahead.
        let draws_in = mode == PickMode::Rarest && {
            let behind = ranks().filter(|&rank| rank < own).max();
            ranks().filter(|&rank| rank == own).count() == 1
                && behind.is_none_or(|behind| own - behind >= MOST_BEHIND)
        };
        // In a shuffle, 2 is the latest, which a new round does not begin with.
        let (starts_afresh, new_rank) = match mode {
            PickMode::First | PickMode::Random => return,
            PickMode::Sequence => (false, 1),
            PickMode::Cycle => (own > 0, 1),
            PickMode::Shuffle => (own > 0, 2),
            PickMode::Rarest => (false, own.saturating_add(u64::from(!draws_in))),
            PickMode::Best => {
                (false, ranks().max().unwrap_or(0).saturating_add(u64::from(own == 0)))
            }
        };
        for other in pick.children() {
            let Some(rank) = self.memory.get_mut(&Slot::Taken(other.identity().pos)) else {
                continue;
            };
            let old = rank.to_bits();
            *rank = Val::Int(match mode {
                _ if starts_afresh => 0,
                PickMode::Shuffle => old.min(1),
                PickMode::Best if own > 0 && old > own => old - 1,
                PickMode::Rarest if draws_in && old > own => old - 1,
                PickMode::First
                | PickMode::Random
                | PickMode::Sequence
                | PickMode::Cycle
                | PickMode::Best
                | PickMode::Rarest => old,
            } as i64);
        }
        let is_in_order = matches!(mode, PickMode::Sequence | PickMode::Cycle);
        // Those still to come get a rank of 0, by which a load tells them from new ones.
        for other in pick.children().filter(|_| is_in_order) {
            self.memory.entry(Slot::Taken(other.identity().pos)).or_insert(Val::Int(0));
        }
        let passed = pick.children().take_while(|other| is_in_order && other.pos != child.pos);
        for marked in passed.chain([child]) {
            self.memory.insert(Slot::Taken(marked.identity().pos), Val::Int(new_rank as i64));
        }
    }
}
