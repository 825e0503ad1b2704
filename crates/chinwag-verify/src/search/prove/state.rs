//! The prover's picture of a world. Tracked cells have their own values in each state; every
//! other cell has one set of values for the whole story.

use std::sync::Arc;

use chinwag::view::{BaseType, Scope};

use super::values::{Known, Possible, Truth};
use super::{Fact, NONE, Prover};
use crate::search::Opening;
use crate::search::reads::Cell;

/// A tracked value with more possibilities is not split into a state for each.
const MAX_SPLIT: usize = 16;
/// How far past its constants a number is followed exactly.
const MARGIN: i64 = 24;

/// A tracked cell; for a variable that is `per npc` or `per player`, as one of them has it.
#[derive(Clone, PartialEq)]
pub(super) struct Tracked {
    pub cell: Cell,
    pub owner: Option<Arc<str>>,
}

impl Opening {
    pub(super) fn member(&self, is_npc: bool) -> Arc<str> {
        if is_npc { &*self.npc } else { &*self.player }.into()
    }
}

impl<'s> Prover<'s> {
    pub(super) fn scope_of(&self, cell: Cell) -> Scope {
        match cell {
            Cell::Variable(variable) => self.story.variable(variable).scope,
            Cell::Spent(_) => Scope::Talk,
            Cell::Query(_) | Cell::Seen(_) | Cell::Ranks(_) | Cell::Visits(_) => Scope::Playthrough,
        }
    }

    pub(super) fn first_value(&mut self, cell: Cell) -> Possible {
        match cell {
            Cell::Variable(variable) => self.unassigned(variable),
            Cell::Visits(_) => Possible::int(0),
            Cell::Seen(_) | Cell::Spent(_) => Truth::of(false).into(),
            Cell::Query(_) | Cell::Ranks(_) => Possible::Anything,
        }
    }

    /// A variable's first value, and all that the game may give it.
    fn unassigned(&mut self, variable: u32) -> Possible {
        use BaseType::*;
        let (search, declared) = (self.search, self.story.declaration_of(variable));
        let first = self.values(declared.value()).pop().unwrap_or(Possible::Anything);
        if !search.changed.contains(&variable) {
            return first;
        } else if search.freely_changed.contains(&variable) {
            return self.any_of_type(declared.ty());
        }
        let changes = search.rules.changes.iter().filter(|change| change.0 == variable);
        let given = Possible::any_of(changes.map(|change| change.2.clone().into()));
        match declared.ty().base() {
            ty @ (Bool | Int | Float) => first.join(&self.fit(given, ty)),
            Any | Text | Speaker | Enum => first.join(&given),
            // The runtime makes something else of the text that the game gives.
            Section | Tags | Nothing | Set | List => Possible::Anything,
        }
    }

    pub(super) fn cast_member(&self, is_npc: bool) -> Possible {
        let opening = self.search.rules.openings.get(self.here.cast as usize);
        opening.map_or(Possible::Anything, |it| Possible::just(Known::Text(it.0.member(is_npc))))
    }

    /// The tracked places that a cell may mean, and whether it is sure to be the one.
    fn places(&self, cell: Cell, whose: Option<Possible>) -> (Vec<usize>, bool) {
        let all: Vec<usize> =
            (0..self.tracked.len()).filter(|&place| self.tracked[place].cell == cell).collect();
        let scope = self.scope_of(cell);
        if all.is_empty() || !matches!(scope, Scope::Npc | Scope::Player) {
            return (all, true);
        }
        if let Possible::Listed(owners) =
            whose.unwrap_or_else(|| self.cast_member(scope == Scope::Npc))
            && let [owner] = &owners[..]
        {
            let is_theirs = |&it: &usize| {
                self.tracked[it].owner.clone().map(Known::Text).as_ref() == Some(owner)
            };
            return (all.into_iter().filter(is_theirs).collect(), true);
        }
        (all, false)
    }

    pub(super) fn read(&mut self, cell: Cell, whose: Option<Possible>) -> Possible {
        if let (places, true) = self.places(cell, whose)
            && let Some(&place) = places.first()
        {
            return self.current[place].clone();
        }
        self.depend_on(Fact::Cell(cell));
        self.facts.cells.get(&cell).cloned().unwrap_or_else(|| self.first_value(cell))
    }

    /// Returns each way that the tracked values may be afterwards.
    pub(super) fn write(
        &mut self,
        cell: Cell,
        whose: Option<Possible>,
        value: Possible,
    ) -> Vec<Vec<Possible>> {
        if self.is_learning {
            let old =
                self.facts.cells.get(&cell).cloned().unwrap_or_else(|| self.first_value(cell));
            let mut new = old.widen(&value);
            // A counter that decides nothing is not worth following number by number.
            if new != old && new.range().is_some() && !self.search.survey.is_relevant(cell) {
                new = Possible::Ints(i64::MIN, i64::MAX);
            }
            if new != old {
                self.facts.to_mut().cells.insert(cell, new);
                self.revisit(Fact::Cell(cell));
            }
        }
        let (places, is_sure) = self.places(cell, whose);
        let values = match value {
            Possible::Listed(values) if values.len() <= MAX_SPLIT && !places.is_empty() => {
                values.into_iter().map(Possible::just).collect()
            }
            Possible::Listed(_) | Possible::Ints(..) | Possible::Anything => vec![value],
        };
        let after = |value: Possible| {
            let mut after = self.current.clone();
            for &place in &places {
                after[place] = self
                    .bounded(cell, if is_sure { value.clone() } else { value.join(&after[place]) });
            }
            after
        };
        values.into_iter().map(after).collect()
    }

    /// Lumps together the numbers that are far from any that the cell is compared with.
    fn bounded(&self, cell: Cell, value: Possible) -> Possible {
        let Some((low, high)) = value.range() else { return value };
        let (usage, (least, most)) =
            (self.search.survey.usage(cell), self.search.survey.span(cell));
        let margin = if usage.is_opaque || usage.rises && usage.falls { MARGIN } else { 0 };
        let (least, most) = (least.saturating_sub(margin), most.saturating_add(margin));
        let is_kept = |number: i64| least < number && number < most;
        // A counter that comes from afar is followed exactly for as long as it comes nearer.
        let is_nearing = low == high
            && !usage.is_opaque
            && usage.rises != usage.falls
            && (low >= most) == usage.falls;
        if is_kept(low) && is_kept(high) || is_nearing && low.unsigned_abs() < 2_000 {
            return value;
        }
        Possible::Ints(
            if low <= least { i64::MIN } else { low.min(most) },
            if high >= most { i64::MAX } else { high.max(least) },
        )
    }

    /// Sets what is kept `per talk` back to its first value.
    pub(super) fn forget_talk(&mut self) {
        for place in 0..self.tracked.len() {
            if self.scope_of(self.tracked[place].cell) == Scope::Talk {
                self.current[place] = self.first_value(self.tracked[place].cell);
            }
        }
        self.here.cast = NONE;
    }
}
