//! What must be known of the whole story before any of it is written.

use chinwag_syntax::Diagnostic;

use crate::ink::model::{Expr, FlowId, Jump, Kind, Node, Part, PlaceId, Story, Target};
use crate::ink::values::Values;

mod functions;
mod graph;
mod inline;
mod menus;
mod routes;
mod spacing;
mod storage;

pub use functions::{Form, Functions};
pub use graph::Graph;
pub use inline::{ends_in_blank, is_idle};
pub use menus::{Entry, Group};
pub use routes::{Routes, Threading};
pub use storage::{Home, Storage};

pub struct Plan<'a> {
    pub functions: Functions<'a>,
    pub graph: Graph<'a>,
    pub routes: Routes,
    pub storage: Storage,
    /// Whether any string is one blank, which makes no line.
    pub has_blank_strings: bool,
}

impl<'a> Plan<'a> {
    pub fn of(story: &'a Story, values: &'a Values<'a>) -> Result<Self, Box<Diagnostic>> {
        check_size(story, values)?;
        let graph = Graph::of(story, values);
        let functions = Functions::of(story, values, &graph);
        let routes = Routes::of(story, &graph, &functions);
        let storage = Storage::of(story, values, &graph, &functions, &routes);
        let mut has_blank_strings = false;
        story.walk(&mut |part| {
            has_blank_strings |= matches!(part, Part::Expr(Expr::Text(nodes)) if matches!(&nodes[..], [Node { kind: Kind::Text(it), .. }] if it == " "));
        });
        Ok(Self { functions, graph, routes, storage, has_blank_strings })
    }
}

/// Diverts and calls through variables, each counted once for every place that it may lead to.
const MAX_VARIABLE_WAYS: usize = 1_000_000;

fn check_size(story: &Story, values: &Values) -> Result<(), Box<Diagnostic>> {
    let (mut count, mut at) = (0, Default::default());
    story.walk(&mut |part| {
        let jump = match part {
            _ if count > MAX_VARIABLE_WAYS => None,
            Part::Node(node) => {
                at = node.at;
                node.kind.jump()
            }
            Part::Expr(Expr::Call(jump)) => Some(jump),
            Part::Expr(_) => None,
        };
        if let Some(Jump { target: Target::Variable(variable), .. }) = jump {
            count += values.targets(*variable).len();
        }
    });
    if count <= MAX_VARIABLE_WAYS {
        return Ok(());
    }
    let cause = "diverts through variables, times the places that each may lead to, are past the limit of 1,000,000";
    Err(Diagnostic::error(story.locate(at), cause)
        .with_help("lead them through one knot, which diverts to the variable")
        .into())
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
