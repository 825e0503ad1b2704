//! The prover's picture of a world. Tracked cells have their own values in each state; every
//! other cell has one set of values for the whole story.

use std::sync::Arc;

use chinwag::Value;
use chinwag::view::{Scope, Type};

use super::values::{Known, Possible, Truth};
use super::{Fact, NONE, Prover};
use crate::search::Opening;
use crate::search::cells::Cell;

/// A tracked value with more possibilities is not split into a state for each.
const MAX_SPLIT: usize = 16;
/// How far past its constants a number is followed exactly.
const MARGIN: i64 = 24;
/// How far from 0 a parameter or temp is followed exactly.
const LOCAL_SPAN: i64 = 256;

/// A tracked cell; for a variable that is `per npc` or `per player`, as one of them has it.
#[derive(Clone, PartialEq)]
pub(super) struct Tracked {
    pub cell: Cell,
    pub owner: Option<Arc<str>>,
}

impl Opening {
    pub(in crate::search) fn member(&self, is_npc: bool) -> Arc<str> {
        if is_npc { &*self.npc } else { &*self.player }.into()
    }
}

impl<'s> Prover<'s> {
    pub(super) fn scope_of(&self, cell: Cell) -> Scope {
        match cell {
            Cell::Variable(variable) | Cell::Member(variable, _) => {
                self.story.variable(variable).scope
            }
            Cell::Spent(_) | Cell::Temp(_) | Cell::Parameter(..) | Cell::Speaker(_) => Scope::Talk,
            Cell::Turns(..) => Scope::Playthrough,
            Cell::Query(_) | Cell::Seen(_) | Cell::Ranks(_) | Cell::Visits(_) => Scope::Playthrough,
        }
    }

    pub(super) fn first_value(&mut self, cell: Cell) -> Possible {
        match cell {
            Cell::Variable(variable) => self.unassigned(variable),
            Cell::Visits(_) => Possible::int(0),
            Cell::Seen(_) | Cell::Spent(_) => Truth::of(false).into(),
            Cell::Temp(_) | Cell::Parameter(..) => Possible::NOTHING,
            Cell::Query(_) | Cell::Ranks(_) | Cell::Member(..) => Possible::Anything,
            Cell::Turns(..) | Cell::Speaker(_) => Possible::Anything,
        }
    }

    /// A variable's first value, and all that the game may give it.
    fn unassigned(&mut self, variable: u32) -> Possible {
        let (search, declared) = (self.search, self.story.declaration_of(variable));
        let first = self.values(declared.value()).pop().unwrap_or(Possible::Anything);
        if !search.changed.contains(&variable) {
            return first;
        } else if search.freely_changed.contains(&variable) {
            return self.any_of_type(declared.ty());
        }
        let changes = search.rules.changes.iter().filter(|change| change.0 == variable);
        changes.fold(first, |all, change| all.join(&self.admitted(&change.2, declared.ty())))
    }

    /// What the runtime makes of a value that the game gives.
    pub(super) fn admitted(&mut self, value: &Value, ty: Type) -> Possible {
        match (ty, value.as_list()) {
            (Type::Bool | Type::Int | Type::Float, _) => self.fit(value.clone().into(), ty.base()),
            (Type::Any | Type::Text | Type::Speaker | Type::Enum(_), _) => value.clone().into(),
            (Type::Set(name), Some(items)) if let Some(of) = self.story.find_enum(name) => {
                self.as_set(of, &Vec::from_iter(items.iter().cloned().map(Possible::from)))
            }
            (Type::List(item), Some(items)) => Possible::list(
                items.iter().map(|it| self.admitted(it, Type::named(item))).collect(),
            ),
            // These are held as something other than the text that names them.
            (Type::Section | Type::Tags | Type::Nothing | Type::Unknown, _) => Possible::Anything,
            (Type::Set(_) | Type::List(_), _) => Possible::Anything,
        }
    }

    pub(super) fn is_tracked(&self, cell: Cell) -> bool {
        self.tracked.iter().any(|tracked| tracked.cell == cell)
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
            _ if places.is_empty() => return vec![self.current.clone()],
            Possible::Listed(values) if (1..=MAX_SPLIT).contains(&values.len()) => {
                values.into_iter().map(Possible::just).collect()
            }
            Possible::Set(of, members) => self.split_set(cell, of, &members),
            Possible::Listed(_) | Possible::Ints(..) | Possible::Anything => vec![value],
            Possible::List(_) | Possible::Items(..) => vec![value],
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

    /// As [`Self::write`], with all the ways in one.
    pub(super) fn set(&mut self, cell: Cell, value: Possible) {
        let join = |a: Vec<Possible>, b: Vec<Possible>| {
            a.into_iter().zip(b).map(|(a, b)| if a == b { a } else { a.join(&b) }).collect()
        };
        self.current = self.write(cell, None, value).into_iter().reduce(join).unwrap_or_default();
    }

    /// A set for each way that its tracked members may be, if those are few. The other members are
    /// as they may be in any state.
    fn split_set(&mut self, cell: Cell, of: u32, members: &[Truth]) -> Vec<Possible> {
        let ever = self.facts.cells.get(&cell).cloned().unwrap_or_else(|| self.first_value(cell));
        let is_tracked = |place: usize| {
            let member =
                |variable| self.tracked_parts.contains(&Cell::Member(variable, place as u32));
            self.tracked_parts.contains(&cell) || matches!(cell, Cell::Variable(it) if member(it))
        };
        let ever = if let Possible::Set(_, ever) = &ever { &ever[..] } else { &[] };
        let blurred = |place: usize| match is_tracked(place) {
            true => members[place],
            false => ever.get(place).copied().unwrap_or(Truth::EITHER),
        };
        let mut ways = vec![Vec::from_iter((0..members.len()).map(blurred))];
        for place in (0..members.len()).filter(|&it| is_tracked(it) && members[it] == Truth::EITHER)
        {
            if ways.len() < MAX_SPLIT {
                ways.extend_from_within(..);
                let half = ways.len() / 2;
                (0..).zip(&mut ways).for_each(|(way, set)| set[place] = Truth::of(way < half));
            }
        }
        ways.into_iter().map(|members| Possible::Set(of, members.into())).collect()
    }

    /// Lumps together the numbers that are far from any that the cell is compared with.
    fn bounded(&self, cell: Cell, value: Possible) -> Possible {
        if let Possible::Items(item, (least, _)) = &value {
            return Possible::items((**item).clone(), (1.min(*least), i64::MAX));
        }
        let Some((low, high)) = value.range() else { return value };
        let (usage, (least, most)) =
            (self.search.survey.usage(cell), self.search.survey.span(cell));
        let margin = if usage.is_opaque || usage.rises && usage.falls { MARGIN } else { 0 };
        let (least, most) = (least.saturating_sub(margin), most.saturating_add(margin));
        // What lasts for one call seldom counts far.
        let (least, most) = match cell.is_local() && usage.is_opaque {
            true => (least.min(-LOCAL_SPAN), most.max(LOCAL_SPAN)),
            false => (least, most),
        };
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
