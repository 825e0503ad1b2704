//! What each function becomes.

use super::graph::circles;
use super::inline::{ends_in_blank, holds, is_idle};
use super::spacing::tight_calls;
use super::{Graph, destinations};
use crate::ink::model::*;
use crate::ink::values::{Ty, Values};

const MAX_FORMULA_BRANCHES: usize = 40;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    /// A `let`: it only works out a value.
    Formula,
    /// A `phrase`: it only prints, and no more than one line.
    Phrase,
    /// It only sets what its `ref`s name, so its rows can stand where it is called.
    Shorthand,
    Section,
}

pub struct Functions<'a> {
    pub(super) story: &'a Story,
    values: &'a Values<'a>,
    pub forms: Vec<Form>,
    /// Whether a flow, or a function that it calls, may add to the line.
    pub prints: Vec<bool>,
    /// The same for setting a global, or counting a visit that is read.
    pub sets_variables: Vec<bool>,
    /// Whether a function may be called for a string or a choice's text.
    pub is_quoted: Vec<bool>,
    /// Whether a function may be called with words straight before it, and no blank between.
    pub may_follow_words: Vec<bool>,
    /// Whether a phrase always has words.
    pub(super) is_wordy: Vec<bool>,
    callees: Vec<Vec<FlowId>>,
    circles: Vec<usize>,
}

/// Marks each flow that `ways` lead to from a marked one.
fn spread(marks: &mut [bool], ways: &[Vec<FlowId>]) {
    let mut left = Vec::from_iter((0..marks.len()).filter(|&it| marks[it]));
    while let Some(flow) = left.pop() {
        left.extend(ways[flow].iter().filter(|&&it| !std::mem::replace(&mut marks[it], true)));
    }
}

impl<'a> Functions<'a> {
    pub fn of(story: &'a Story, values: &'a Values<'a>, graph: &Graph) -> Self {
        let count = story.flows.len();
        let sets = |part: Part| match part {
            Part::Node(Node { kind: Kind::Assign { variable, .. }, .. }) => {
                matches!(
                    story.variables[*variable].kind,
                    VariableKind::Global(_) | VariableKind::Reference(_)
                )
            }
            _ => false,
        };
        let mut all = Self {
            story,
            values,
            forms: vec![Form::Section; count],
            prints: story.flows.iter().map(|flow| Self::has_output(&flow.body)).collect(),
            sets_variables: story
                .flows
                .iter()
                .map(|flow| graph.uses[flow.place].is_counted || holds(&flow.body, sets))
                .collect(),
            is_quoted: vec![false; count],
            may_follow_words: vec![false; count],
            is_wordy: vec![false; count],
            callees: Vec::new(),
            circles: Vec::new(),
        };
        all.callees = story.flows.iter().map(|flow| all.called_in(&flow.body)).collect();
        let calls =
            all.callees.iter().enumerate().flat_map(|(id, it)| it.iter().map(move |&it| (id, it)));
        all.circles = circles(count, calls);
        let mut callers = vec![Vec::new(); count];
        for (id, flow) in story.flows.iter().enumerate() {
            all.callees[id].iter().for_each(|&callee| callers[callee].push(id));
            walk(&flow.body, &mut |part| {
                let quoted = match part {
                    Part::Expr(Expr::Text(nodes)) => [nodes, &[][..]],
                    Part::Node(Node { kind: Kind::Tag(nodes), .. }) => [nodes, &[][..]],
                    Part::Node(Node { kind: Kind::Choice(it), .. }) => {
                        [&it.start[..], &it.bracketed]
                    }
                    _ => return,
                };
                for callee in quoted.map(|nodes| all.called_in(nodes)).concat() {
                    all.is_quoted[callee] = true;
                }
            });
        }
        spread(&mut all.prints, &callers);
        spread(&mut all.sets_variables, &callers);
        spread(&mut all.is_quoted, &all.callees);

        let functions = (0..count).filter(|&id| story.flows[id].kind == FlowKind::Function);
        let mut left = Vec::from_iter(functions);
        for &id in &left {
            let uses = &graph.uses[story.flows[id].place];
            all.is_wordy[id] = all.has_words(&story.flows[id].body);
            if !uses.is_counted && !uses.is_address {
                all.forms[id] = all.likely_form(id);
            }
        }
        while let Some(id) = left.pop() {
            if all.forms[id] != Form::Section && !all.fits(id) {
                all.forms[id] = Form::Section;
                left.extend(&callers[id]);
            }
        }
        all.may_follow_words = tight_calls(story, &all);
        all
    }

    pub fn called_in(&self, nodes: &[Node]) -> Vec<FlowId> {
        let mut found = Vec::new();
        walk(nodes, &mut |part| found.extend(self.called_by(part)));
        found
    }

    pub fn called_by(&self, part: Part) -> Vec<FlowId> {
        let mut found = match part {
            Part::Expr(Expr::Call(jump)) => Vec::from_iter(
                destinations(self.story, self.values, jump)
                    .into_iter()
                    .map(|it| self.story.places[it].flow),
            ),
            Part::Expr(Expr::External(id, _)) => Vec::from_iter(self.story.externals[*id].fallback),
            _ => Vec::new(),
        };
        found.retain(|&flow| self.story.flows[flow].kind == FlowKind::Function);
        found
    }

    /// Whether a call from one flow to the other can lead back to it.
    pub fn calls_back(&self, caller: FlowId, callee: FlowId) -> bool {
        self.circles[caller] == self.circles[callee]
    }

    fn has_output(nodes: &[Node]) -> bool {
        nodes.iter().any(|node| match &node.kind {
            Kind::Text(_) => !is_idle(node),
            Kind::Print(_) | Kind::Glue | Kind::Tag(_) => true,
            other => other.blocks().into_iter().any(Self::has_output),
        })
    }

    fn likely_form(&self, id: FlowId) -> Form {
        let is_reference =
            |&it: &usize| matches!(self.story.variables[it].kind, VariableKind::Reference(_));
        if self.story.externals.iter().any(|it| it.fallback == Some(id)) {
            Form::Section
        } else if self.story.flows[id].parameters.iter().any(is_reference) {
            Form::Shorthand
        } else if self.prints[id] {
            Form::Phrase
        } else {
            Form::Formula
        }
    }

    fn fits(&self, id: FlowId) -> bool {
        let body = &self.story.flows[id].body[..];
        let inner = match body {
            [inner @ .., Node { kind: Kind::Return(None), .. }] => inner,
            _ => body,
        };
        match self.forms[id] {
            Form::Formula => {
                let mut branches = 0;
                self.values.result(id) != Ty::Void
                    && self.is_formula(body, &mut branches)
                    && branches <= MAX_FORMULA_BRANCHES
            }
            Form::Phrase => {
                // A phrase that is only tested or joined takes no turn, and may be worked out twice.
                let varies = holds(body, |part| match part {
                    Part::Node(node) => matches!(node.kind, Kind::Sequence { .. }),
                    Part::Expr(_) => false,
                });
                let may_roll = holds(body, |part| matches!(part, Part::Expr(it) if self.rolls(it)));
                !(varies && self.is_quoted[id])
                    && (self.is_wordy[id] || !varies && !may_roll)
                    && !(ends_in_blank(inner, true) && ends_in_blank(inner, false))
                    && Self::lines(inner, 0) < 3
                    && self.is_text(inner, 0, true)
            }
            Form::Shorthand => inner.iter().all(|node| match &node.kind {
                Kind::Assign { variable, value, .. } => {
                    let kind = &self.story.variables[*variable].kind;
                    matches!(kind, VariableKind::Reference(_) | VariableKind::Global(_))
                        && self.is_pure(value)
                }
                _ => is_idle(node),
            }),
            Form::Section => true,
        }
    }

    /// Whether each way through the nodes comes to a `return`, by conditions alone.
    fn is_formula(&self, nodes: &[Node], count: &mut usize) -> bool {
        for node in nodes.iter().filter(|it| !is_idle(it)) {
            if !node.kind.expressions().into_iter().all(|it| self.is_pure(it)) {
                return false;
            }
            match &node.kind {
                Kind::Return(value) => return value.is_some(),
                Kind::If { subject, branches } => {
                    *count += branches.len();
                    if subject.iter().any(|it| self.may_vary(it))
                        || !branches.iter().all(|it| self.is_formula(&it.body, count))
                    {
                        return false;
                    }
                    if branches.iter().any(|it| it.test.is_none()) {
                        return true;
                    }
                }
                _ => return false,
            }
        }
        false
    }

    /// How far the output may have got: 0 nothing, 1 words, 2 a line's end, 3 a second line.
    fn lines(nodes: &[Node], mut stage: u8) -> u8 {
        for node in nodes {
            stage = match &node.kind {
                Kind::Newline if stage == 1 => 2,
                Kind::Text(_) | Kind::Print(_) | Kind::Run(_) if !is_idle(node) => stage | 1,
                other => {
                    other.blocks().into_iter().map(|it| Self::lines(it, stage)).fold(stage, u8::max)
                }
            };
        }
        stage
    }
}
