//! What must be known of the whole story before any of it is written.

use crate::ink::model::{FlowId, Jump, PlaceId, Story, Target};
use crate::ink::values::Values;

mod functions;
mod graph;
mod menus;
mod routes;
mod storage;

pub use functions::{Form, Functions, ends_in_blank, is_idle};
pub use graph::Graph;
pub use menus::{Entry, Group};
pub use routes::{Routes, Threading};
pub use storage::{Home, Storage};

pub struct Plan<'a> {
    pub functions: Functions<'a>,
    pub graph: Graph<'a>,
    pub routes: Routes,
    pub storage: Storage,
}

impl<'a> Plan<'a> {
    pub fn of(story: &'a Story, values: &'a Values<'a>) -> Self {
        let graph = Graph::of(story, values);
        let functions = Functions::of(story, values, &graph);
        let routes = Routes::of(story, &graph, &functions);
        let storage = Storage::of(story, values, &graph, &functions, &routes);
        Self { functions, graph, routes, storage }
    }
}

/// The flow that a place is the top of, if it is no label.
pub fn flow_at(story: &Story, place: PlaceId) -> Option<FlowId> {
    Some(story.places[place].flow).filter(|&flow| story.flows[flow].place == place)
}

/// Where a jump or call can lead. One through a variable leads only where its arguments fit.
pub fn destinations(story: &Story, values: &Values, jump: &Jump) -> Vec<PlaceId> {
    match jump.target {
        Target::Place(place) => vec![place],
        Target::Variable(variable) => {
            let wanted =
                |place| flow_at(story, place).map_or(0, |it| story.flows[it].parameters.len());
            let mut places = values.targets(variable);
            places.retain(|&place| wanted(place) == jump.arguments.len());
            places
        }
    }
}
