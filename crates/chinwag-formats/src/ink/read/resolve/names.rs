//! What a name means where it stands.

use std::collections::HashMap;

use super::Resolver;
use crate::ink::model::{ExternalId, FlowId, FlowKind, ListId, PlaceId, ROOT, VariableId};
use crate::ink::read::faults::Outcome;
use crate::ink::read::tree::Parameter;

type Table<T> = HashMap<String, T>;

#[derive(Default)]
pub struct Names {
    /// One for each flow.
    pub scopes: Vec<Scope>,
    pub constants: Table<VariableId>,
    pub lists: Table<ListId>,
    /// By an item's name, alone and after its list's.
    pub items: Table<Vec<(ListId, usize)>>,
    pub externals: Table<ExternalId>,
    /// The flow in which each `VAR` and `temp` is written.
    pub homes: HashMap<VariableId, FlowId>,
}

#[derive(Default)]
pub struct Scope {
    pub is_lone_stitch: bool,
    pub parameters: Vec<Parameter>,
    /// The root's knots, or a knot's stitches.
    pub flows: Table<FlowId>,
    pub labels: Table<PlaceId>,
    /// The first label of each name in a knot's stitches.
    pub inner_labels: Table<PlaceId>,
    /// The root's hold the globals, so every flow sees its temps too.
    pub variables: Table<VariableId>,
}

impl Resolver<'_> {
    pub fn parent(&self, flow: FlowId) -> Option<FlowId> {
        match self.story.flows[flow].kind {
            FlowKind::Root => None,
            FlowKind::Knot | FlowKind::Function => Some(ROOT),
            FlowKind::Stitch(knot) => Some(knot),
        }
    }

    /// A flow, and those around it.
    pub fn outwards(&self, flow: FlowId) -> impl Iterator<Item = FlowId> {
        std::iter::successors(Some(flow), |&it| self.parent(it))
    }

    /// The flow itself, a label of its own, or a flow straight within it.
    pub fn near_place(&self, flow: FlowId, name: &str) -> Option<PlaceId> {
        let scope = &self.names.scopes[flow];
        let itself = (self.story.places[flow].name.as_deref() == Some(name)).then_some(flow);
        itself.or_else(|| scope.labels.get(name).or_else(|| scope.flows.get(name)).copied())
    }

    pub fn place(&self, from: FlowId, path: &str) -> Option<PlaceId> {
        let mut parts = path.split('.');
        let name = parts.next()?;
        let first = self.outwards(from).find_map(|flow| {
            let inner = || self.names.scopes[flow].inner_labels.get(name).copied();
            self.near_place(flow, name).or_else(inner)
        });
        // Only a flow has a scope, and its place has the flow's number.
        parts.try_fold(first?, |place, name| {
            let Scope { flows, labels, inner_labels, .. } = self.names.scopes.get(place)?;
            [flows, labels, inner_labels].into_iter().find_map(|it| it.get(name).copied())
        })
    }

    pub fn variable(&self, name: &str) -> Option<VariableId> {
        [self.flow, ROOT]
            .into_iter()
            .find_map(|it| self.names.scopes[it].variables.get(name).copied())
    }

    pub fn item(&self, path: &str) -> Outcome<Option<(ListId, usize)>> {
        let list = |id: ListId| &self.story.variables[self.story.lists[id].variable].name;
        match self.names.items.get(path).map(Vec::as_slice) {
            Some([first, second, ..]) => {
                let (first, second) = (list(first.0), list(second.0));
                self.fail(format!("`{path}` could be `{first}.{path}` or `{second}.{path}`"))
            }
            found => Ok(found.and_then(|it| it.first().copied())),
        }
    }

    /// The names to suggest, in an order that does not change between runs.
    pub fn place_names(&self) -> Vec<&str> {
        let scopes = self.outwards(self.flow).map(|it| &self.names.scopes[it]);
        sorted(scopes.flat_map(|it| it.flows.keys().chain(it.labels.keys())))
    }

    pub fn value_names(&self) -> Vec<&str> {
        let variables = [self.flow, ROOT].map(|it| self.names.scopes[it].variables.keys());
        let fixed = self.names.constants.keys().chain(self.names.items.keys());
        sorted(variables.into_iter().flatten().chain(fixed))
    }
}

fn sorted<'a>(names: impl Iterator<Item = &'a String>) -> Vec<&'a str> {
    let mut names: Vec<_> = names.map(String::as_str).collect();
    names.sort_unstable();
    names
}
