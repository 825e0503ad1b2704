//! The names that ink does not let things of different kinds share.

use super::Resolver;
use super::builtins::is_reserved;
use crate::ink::model::{At, FlowKind, PlaceId, ROOT, VariableId, VariableKind};
use crate::ink::read::faults::{Outcome, fail};
use crate::ink::read::tree::is_keyword;

/// Each must differ from those before it.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Rank {
    Knot,
    List,
    Item,
    Global,
    Local,
}

impl Resolver<'_> {
    pub fn check_names(&mut self) {
        let places = (0..self.story.places.len()).map(|it| self.check_place(it));
        let variables = (0..self.story.variables.len()).map(|it| self.check_variable(it));
        let items = self.story.lists.iter().flat_map(|list| {
            let at = self.story.variables[list.variable].at;
            list.items.iter().map(move |it| (&it.0, at))
        });
        let items = items.map(|(name, at)| self.check(name, Rank::Item, at));
        let faults: Vec<_> = places.chain(variables).chain(items).filter(Result::is_err).collect();
        faults.into_iter().for_each(|it| _ = self.faults.note(it));
    }

    fn check_place(&self, id: PlaceId) -> Outcome<()> {
        let place = &self.story.places[id];
        let Some(name) = &place.name else { return Ok(()) };
        if id == place.flow {
            let is_knot = self.parent(id) == Some(ROOT) && !self.names.scopes[id].is_lone_stitch;
            return self.check(name, if is_knot { Rank::Knot } else { Rank::Local }, place.at);
        }
        self.check(name, Rank::Local, place.at)?;
        // A second label of the name in its own flow has been told of.
        let is_other =
            |&other: &PlaceId| other == place.flow || self.story.places[other].flow != place.flow;
        let other =
            self.outwards(place.flow).filter_map(|it| self.near_place(it, name)).find(is_other);
        other.map_or(Ok(()), |other| self.taken_by_place(name, other, place.at))
    }

    fn check_variable(&self, id: VariableId) -> Outcome<()> {
        let variable = &self.story.variables[id];
        let (name, at) = (&variable.name, variable.at);
        let list = self.names.lists.get(name).filter(|&&it| self.story.lists[it].variable == id);
        match variable.kind {
            _ if list.is_some() => self.check(name, Rank::List, at),
            VariableKind::Global(_) | VariableKind::Constant(_) => {
                self.check(name, Rank::Global, at)
            }
            VariableKind::Temp(flow)
            | VariableKind::Parameter(flow)
            | VariableKind::Reference(flow) => {
                self.check(name, Rank::Local, at)?;
                let is_temp = matches!(variable.kind, VariableKind::Temp(_));
                let other = self.place(flow, name).filter(|&it| is_temp || it != flow);
                other.map_or(Ok(()), |other| self.taken_by_place(name, other, at))
            }
        }
    }

    fn check(&self, name: &str, rank: Rank, at: At) -> Outcome<()> {
        let root = &self.names.scopes[ROOT];
        let list_line = |list: usize| self.story.variables[self.story.lists[list].variable].at;
        if is_keyword(name) {
            fail(at, format!("`{name}` is a keyword of ink, and cannot be a name"))
        } else if is_reserved(name) {
            fail(at, format!("`{name}` is a built-in function of ink, and cannot be a name"))
        } else if let Some(&knot) = root.flows.get(name)
            && rank > Rank::Knot
            && !self.names.scopes[knot].is_lone_stitch
        {
            self.taken_by_place(name, knot, at)
        } else if let Some(&list) = self.names.lists.get(name).filter(|_| rank > Rank::List) {
            self.taken(name, "list", list_line(list), at)
        } else if let Some(items) = self.names.items.get(name).filter(|_| rank > Rank::Item) {
            self.taken(name, "list item", list_line(items[0].0), at)
        } else if let Some(other) = root.variables.get(name).map(|&it| &self.story.variables[it])
            && rank > Rank::Global
            && matches!(other.kind, VariableKind::Global(_))
        {
            self.taken(name, "variable", other.at, at)
        } else {
            Ok(())
        }
    }

    fn taken_by_place(&self, name: &str, other: PlaceId, at: At) -> Outcome<()> {
        let what = match self.story.flows.get(other).map(|it| it.kind) {
            Some(FlowKind::Root | FlowKind::Knot) => "knot",
            Some(FlowKind::Stitch(_)) => "stitch",
            Some(FlowKind::Function) => "function",
            None => "label",
        };
        self.taken(name, what, self.story.places[other].at, at)
    }

    fn taken(&self, name: &str, what: &str, other: At, at: At) -> Outcome<()> {
        fail(at, format!("`{name}` is already the name of the {what} on {}", self.line(other, at)))
    }
}
