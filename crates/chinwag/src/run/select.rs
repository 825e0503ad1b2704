//! Decides what may run: conditions, once-marks, and the child that a `pick` takes.

use super::eval::{Eval, Flow, STATEMENT_FUEL};
use crate::format::*;
use crate::linked::At;
use crate::state::{Slot, State, spent_slot};
use crate::value::Val;

impl At<'_> {
    /// Whether there is anything to test before it runs.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub(crate) fn is_conditional(self) -> bool {
        self.node.has(Node::GUARDED) || self.splice.is_some()
    }

    pub(crate) fn pick_mode(self) -> PickMode {
        PickMode::from_byte(self.node.a as u8)
    }
}

/// A statement's own `once`, or for a choice its menu's.
#[cfg_attr(not(target_family = "wasm"), inline(always))]
pub(super) fn once_of(statement: At, of_menu: Option<Once>) -> Option<Once> {
    match statement.kind() {
        NodeKind::Menu => None,
        NodeKind::Choice => statement.once().or(of_menu),
        _ => statement.once(),
    }
}

impl<'r> Eval<'r, '_> {
    /// Whether a statement is there, unspent and allowed by its conditions.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub fn passes(&mut self, statement: At<'r>, of_menu: Option<Once>) -> Flow<bool> {
        if once_of(statement, of_menu).is_some_and(|once| self.is_spent(statement, once)) {
            return Ok(false);
        }
        if !statement.is_conditional() {
            return Ok(true);
        }
        self.blamed = statement.pos;
        if statement.is_removed() || !self.holds(&statement, statement.detail().condition)? {
            return Ok(false);
        }
        if statement.splice.is_none() { Ok(true) } else { self.passes_guards(statement) }
    }

    #[inline(never)]
    fn passes_guards(&mut self, statement: At<'r>) -> Flow<bool> {
        for guard in statement.guards() {
            self.blamed = guard.pos;
            if !self.holds(&guard, guard.detail().condition)? {
                return Ok(false);
            }
        }
        self.blamed = statement.pos;
        Ok(true)
    }

    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub fn is_spent(&self, statement: At, once: Once) -> bool {
        let is_lasting = matches!(once.scope, Scope::Playthrough | Scope::Game);
        let is_seen = || match statement.kind() {
            NodeKind::Section => self.visits(statement) > 0,
            _ => self.world.is_seen(statement),
        };
        is_lasting && is_seen()
            || once.needs_mark()
                && self.recall(once.scope, None, spent_slot(statement, once.scope)).is_some()
    }

    /// Whether the conditions on a target pass.
    pub fn is_available(&mut self, target: At<'r>) -> Flow<bool> {
        let blamed = self.blamed;
        let passes = self.nested(|eval| eval.passes(target.landing(), None))?;
        self.blamed = blamed;
        Ok(passes)
    }

    /// What would run if this statement were taken: the statement itself, a branch of an `if`, or
    /// a child of a `pick`.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub fn select(&mut self, statement: At<'r>, of_menu: Option<Once>) -> Flow<Option<At<'r>>> {
        match statement.kind() {
            NodeKind::If | NodeKind::Pick => self.select_within(statement, of_menu),
            _ => Ok(self.passes(statement, of_menu)?.then_some(statement)),
        }
    }

    fn select_within(&mut self, statement: At<'r>, of_menu: Option<Once>) -> Flow<Option<At<'r>>> {
        if statement.kind() == NodeKind::Pick {
            if !self.passes(statement, None)? {
                return Ok(None);
            }
            return self.nested(|eval| eval.pick(statement, of_menu));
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
        let selected = self.select(child, of_menu)?;
        let is_barred =
            selected.is_some() && matches!(child.kind(), NodeKind::Jump | NodeKind::Call);
        if !is_barred {
            return Ok(selected);
        }
        let target = self.target_of(child)?;
        Ok(if self.is_available(target)? { selected } else { None })
    }

    fn target_of(&mut self, leap: At<'r>) -> Flow<At<'r>> {
        match leap.computed_way() {
            Some(way) => Ok(way.go(self.computed_target(way)?)),
            None => Ok(leap.target()),
        }
    }

    /// A child's own priority, or else that of the section that it leads to.
    fn priority(&mut self, child: At<'r>) -> Flow<i32> {
        Ok(match child.detail().priority {
            0 if matches!(child.kind(), NodeKind::Jump | NodeKind::Call) => {
                self.target_of(child)?.detail().priority
            }
            priority => priority,
        })
    }

    fn pick(&mut self, pick: At<'r>, of_menu: Option<Once>) -> Flow<Option<At<'r>>> {
        let passed = match pick.pick_mode() {
            PickMode::First => 0,
            PickMode::Sequence | PickMode::Cycle => self.world.passed(pick),
            _ => return self.pick_by_score(pick, usize::MAX, of_menu),
        };
        match self.pick_in_order(pick, passed, of_menu)? {
            None if pick.pick_mode() == PickMode::Sequence => {
                self.pick_by_score(pick, passed, of_menu)
            }
            taken => Ok(taken),
        }
    }

    fn pick_in_order(
        &mut self,
        pick: At<'r>,
        passed: usize,
        of_menu: Option<Once>,
    ) -> Flow<Option<At<'r>>> {
        let wrapped = if pick.pick_mode() == PickMode::Cycle { passed } else { 0 };
        for child in pick.children().skip(passed).chain(pick.children().take(wrapped)) {
            if let Some(taken) = self.candidate(child, of_menu)? {
                return Ok(Some(taken));
            }
        }
        Ok(None)
    }

    fn pick_by_score(
        &mut self,
        pick: At<'r>,
        contenders: usize,
        of_menu: Option<Once>,
    ) -> Flow<Option<At<'r>>> {
        let (mode, world) = (pick.pick_mode(), self.world);
        // The candidates with the best score so far wait on the stack, for chance to choose one.
        let (mut best, base) = (None, self.dialogue.stack.len());
        for (index, child) in (0..).zip(pick.children().take(contenders)) {
            let Some(taken) = self.candidate(child, of_menu)? else { continue };
            let score = match mode {
                PickMode::Sequence => (index, 0),
                PickMode::Best => (self.priority(child)?, !world.rank(child)),
                PickMode::Shuffle => (0, !world.rank(child)),
                _ => (0, 0),
            };
            if Some(score) > best {
                best = Some(score);
                self.dialogue.stack.truncate(base);
            } else if Some(score) < best || mode == PickMode::Best {
                continue;
            }
            self.dialogue.stack.push(Val::Section(taken.pos));
        }
        let equals = self.dialogue.stack.len() - base;
        let chosen = self.allowance.roll(equals.saturating_sub(1) as u64) as usize;
        Ok(match self.dialogue.stack.drain(base..).nth(chosen) {
            Some(Val::Section(taken)) => Some(pick.go(taken)),
            _ => None,
        })
    }
}

impl State {
    /// How many children of a `pick` lie up to and including the last one taken.
    fn passed(&self, pick: At) -> usize {
        let taken = (1..).zip(pick.children()).filter(|&(_, child)| self.rank(child) > 0);
        taken.last().map_or(0, |last| last.0)
    }

    /// Records that a `pick` took a child. Ranks stay small, so play has finitely many states.
    pub(super) fn take(&mut self, pick: At, child: At) {
        let own = self.rank(child);
        let ranks = || pick.children().map(|other| self.rank(other));
        // In a shuffle, 2 is the latest, which a new round does not begin with.
        let (starts_afresh, new_rank) = match pick.pick_mode() {
            PickMode::First | PickMode::Random => return,
            PickMode::Sequence => (false, 1),
            PickMode::Cycle => {
                let mut onwards = pick.children().skip_while(|other| other.pos != child.pos);
                (onwards.any(|other| self.rank(other) > 0), 1)
            }
            PickMode::Shuffle => (own > 0, 2),
            PickMode::Best => {
                (false, ranks().max().unwrap_or(0).saturating_add(u64::from(own == 0)))
            }
        };
        for other in pick.children() {
            let Some(rank) = self.memory.get_mut(&Slot::Taken(other.identity().pos)) else {
                continue;
            };
            let old = rank.to_bits();
            *rank = Val::Int(match pick.pick_mode() {
                _ if starts_afresh => 0,
                PickMode::Shuffle => old.min(1),
                PickMode::Best if own > 0 && old > own => old - 1,
                _ => old,
            } as i64);
        }
        self.memory.insert(Slot::Taken(child.identity().pos), Val::Int(new_rank as i64));
    }
}
