//! Turns the flattened tree into the model, by finding what each name means.

use std::collections::HashSet;

use super::faults::{Faults, Outcome, fail};
use super::tree::{Flow, Heading};
use crate::ink::model::{self, At, FlowId, FlowKind, ROOT, Story, VariableId};
use crate::report::hint;

mod builtins;
mod clashes;
mod declare;
mod jumps;
mod names;
mod nodes;
mod values;

use names::Names;

struct Resolver<'a> {
    story: &'a mut Story,
    faults: &'a mut Faults,
    names: Names,
    flow: FlowId,
    at: At,
    /// The variables whose declarations have been passed.
    passed: HashSet<VariableId>,
    in_string: bool,
    in_tag: bool,
}

pub fn resolve(mut flows: Vec<Flow>, story: &mut Story, faults: &mut Faults) {
    let mut knot = ROOT;
    for (id, flow) in flows.iter_mut().enumerate() {
        let kind = match flow.heading {
            Heading::Root => FlowKind::Root,
            Heading::Knot | Heading::LoneStitch => FlowKind::Knot,
            Heading::Function => FlowKind::Function,
            Heading::Stitch => FlowKind::Stitch(knot),
        };
        knot = if flow.heading == Heading::Stitch { knot } else { id };
        let (comments, parameters, body) = (std::mem::take(&mut flow.comments), vec![], vec![]);
        story.flows.push(model::Flow { kind, place: id, parameters, comments, body });
    }
    let (names, passed, at) = Default::default();
    let (in_string, in_tag) = (false, false);
    let mut resolver = Resolver { story, faults, names, flow: ROOT, at, passed, in_string, in_tag };
    resolver.declare(&mut flows);
    resolver.check_names();
    for (id, flow) in flows.into_iter().enumerate() {
        resolver.flow = id;
        resolver.story.flows[id].body = resolver.block(flow.body);
    }
}

impl Resolver<'_> {
    fn fail<T>(&self, cause: impl Into<String>) -> Outcome<T> {
        fail(self.at, cause)
    }

    fn unknown<T>(&self, what: &str, name: &str, known: fn(&Self) -> Vec<&str>) -> Outcome<T> {
        let hint = if self.faults.wants_hints() { hint(name, known(self)) } else { String::new() };
        self.fail(format!("there is no {what} `{name}` here{hint}"))
    }

    /// A line, as a message about another names it.
    fn line(&self, at: At, from: At) -> String {
        match at.file == from.file {
            true => format!("line {}", at.line),
            false => format!("line {} of {}", at.line, self.story.files[at.file].source.path),
        }
    }

    fn in_function(&self) -> bool {
        self.story.flows[self.flow].kind == FlowKind::Function
    }
}
