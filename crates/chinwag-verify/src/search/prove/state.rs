//! The prover's picture of a world. Tracked cells have their own values in each state; every
//! other cell has one set of values for the whole story.

use std::sync::Arc;

use chinwag::format::{NONE, Pos, Scope, Type};

use super::values::{Known, Possible};
use super::{Fact, Prover};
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

impl<'s> Prover<'s> {
    pub(super) fn scope_of(&self, cell: Cell) -> Scope {
        match cell {
            Cell::Variable(variable) => {
                Scope::from_byte(self.story.variable_binding(variable).scope)
            }
            Cell::Spent(_) => Scope::Talk,
            _ => Scope::Playthrough,
        }
    }

    pub(super) fn first_value(&mut self, cell: Cell) -> Possible {
        match cell {
            Cell::Variable(variable) => {
                let declared = self.story.links.variables.at(variable);
                let first = self.value(
                    self.story.at(Pos { instance: declared.instance, node: 0 }),
                    self.story.symbol(declared).value,
                );
                if !self.search.changed.contains(&variable) {
                    return first;
                }
                let changes =
                    self.search.rules.changes.iter().filter(|change| change.0 == variable);
                match self.search.freely_changed.contains(&variable)
                    || self.story.symbol(declared).ty() > Type::Nothing
                {
                    true => self.any_of_type(self.story.signature(declared)),
                    false => first.join(&self.fit_all(
                        changes.map(|change| change.2.clone().into()).collect(),
                        declared,
                    )),
                }
            }
            Cell::Visits(_) => Possible::just(Known::Int(0)),
            _ => Possible::just(Known::Bool(false)),
        }
    }

    fn fit_all(&mut self, values: Vec<Known>, declared: chinwag::format::Declared) -> Possible {
        match self.story.symbol(declared).ty() {
            ty if ty.is_scalar() => self.fit(Possible::any_of(values), ty),
            _ => Possible::any_of(values),
        }
    }

    pub(super) fn cast_member(&self, is_npc: bool) -> Possible {
        match self.search.rules.openings.get(self.here.cast as usize) {
            Some((opening, _)) => Possible::just(Known::Text(
                if is_npc { &*opening.npc } else { &*opening.player }.into(),
            )),
            None => Possible::Anything,
        }
    }

    /// The tracked places that a cell may mean, and whether it is sure to be the one.
    fn places(&self, cell: Cell, whose: Option<Possible>) -> (Vec<usize>, bool) {
        let all: Vec<usize> =
            (0..self.tracked.len()).filter(|&place| self.tracked[place].cell == cell).collect();
        let scope = self.scope_of(cell);
        if all.is_empty() || !matches!(scope, Scope::Npc | Scope::Player) {
            return (all, true);
        }
        match whose.unwrap_or_else(|| self.cast_member(scope == Scope::Npc)) {
            Possible::Listed(owners) if owners.len() == 1 => {
                let is_theirs = |&place: &usize| {
                    self.tracked[place].owner.clone().map(Known::Text).as_ref() == owners.first()
                };
                (all.into_iter().filter(is_theirs).collect(), true)
            }
            _ => (all, false),
        }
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
            value => vec![value],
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
        let (traits, (least, most)) =
            (self.search.survey.traits(cell), self.search.survey.span(cell));
        let margin = if traits.is_opaque || traits.rises && traits.falls { MARGIN } else { 0 };
        let (least, most) = (least.saturating_sub(margin), most.saturating_add(margin));
        let is_kept = |number: i64| least < number && number < most;
        // A counter that comes from afar is followed exactly for as long as it comes nearer.
        let is_nearing = low == high
            && !traits.is_opaque
            && traits.rises != traits.falls
            && (low >= most) == traits.falls;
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
