//! Knots, stitches and functions, as sections, `let`s and phrases.

use std::collections::BTreeSet;

use super::Lowering;
use super::plan::{Form, Home, ends_in_blank, is_idle};
use super::rows::{Label, Row, Section, Step};
use super::tags::data;
use super::words::Side;
use crate::ink::model::{FlowId, FlowKind, Kind, Node, Part, ROOT, walk};
use crate::ink::values::Ty;
use crate::writer::{Expr, Writer};

impl Lowering<'_> {
    pub fn flows(&mut self) {
        self.name_stored_locals();
        self.name_choices();
        self.join_tunnels();
        let story = self.story;
        let body = self.take_heading(&story.flows[ROOT].body);
        self.flow_as_section(ROOT, body, false);
        for (id, flow) in story.flows.iter().enumerate().skip(1) {
            match self.plan.functions.forms[id] {
                Form::Formula | Form::Phrase => self.function_as_declaration(id),
                _ if self.may_go_unused(id) => {}
                Form::Shorthand | Form::Section => self.flow_as_section(id, &flow.body, false),
            }
        }
        let mut written = BTreeSet::new();
        while let Some(&(id, is_quoted)) = self.wanted.difference(&written).next() {
            written.insert((id, is_quoted));
            self.flow_as_section(id, &story.flows[id].body, is_quoted);
        }
        for id in 1..story.flows.len() {
            if self.may_go_unused(id) && !written.contains(&(id, false)) {
                let mut out = self.asides(id);
                let name = story.places[story.flows[id].place].name.as_deref().unwrap_or_default();
                let how = if self.plan.functions.forms[id] == Form::Shorthand {
                    "is written out wherever it was called"
                } else {
                    "is its command's stand-in answer"
                };
                if !out.is_empty() {
                    out.comment(&format!("(The function `{name}` {how}.)"));
                }
                self.add_asides(id, out);
            }
        }
        let rows =
            self.resumed.iter().map(|&it| Row { at: self.at, step: Step::Fork(it) }).collect();
        self.add_section(None, self.resumptions, rows);
    }

    pub fn add_section(&mut self, heading: Option<String>, label: Label, rows: Vec<Row>) {
        self.sections.push(Section {
            file: self.file(),
            at: self.at,
            heading,
            comments: Vec::new(),
            label,
            rows,
        });
    }

    fn enter(&mut self, id: FlowId) {
        (self.flow, self.temps) = (id, Default::default());
        self.at = self.story.places[self.story.flows[id].place].at;
    }

    fn parameters(&self, id: FlowId, name: impl Fn(usize) -> String) -> String {
        let spelled = self.story.flows[id]
            .parameters
            .iter()
            .map(|&it| format!("{}: {}", name(it), self.stored_type(it)));
        Some(Vec::from_iter(spelled).join(", "))
            .filter(|it| !it.is_empty())
            .map(|it| format!("({it})"))
            .unwrap_or_default()
    }

    fn flow_as_section(&mut self, id: FlowId, body: &[Node], is_quoted: bool) {
        self.enter(id);
        (self.is_quoting, self.is_quoted_form) = (is_quoted, is_quoted);
        let (flow, at, first) = (&self.story.flows[id], self.at, self.sections.len());
        let label = self.label_of(flow.place);
        let is_function = flow.kind == FlowKind::Function;
        let result = match self.values.result(id) {
            ty if is_function && ty != Ty::Void => format!(" -> {}", self.values.spell(ty)),
            _ => String::new(),
        };
        let name = self.naming.wanted_name(label).to_owned();
        let is_stored =
            flow.parameters.iter().any(|&it| self.plan.storage.homes[it] == Home::Global);
        let given = |it: usize| self.naming.given[it].clone();
        let parameters = self.parameters(id, given);
        let tags = if id == ROOT || is_function { Vec::new() } else { self.leading_tags(body) };
        let heading = format!(
            "{name}{parameters}{result}{}",
            String::from_iter(data(&tags).iter().map(|it| format!(" [{it}]")))
        );
        let waiting_tags = std::mem::take(&mut self.tags);
        let mut rows = self.block(|this| {
            this.tags = waiting_tags;
            for &local in &this.plan.storage.locals[id] {
                this.declare_local(local, !is_quoted);
            }
            flow.parameters.iter().for_each(|&it| this.hand_down(it));
            this.nodes(body);
        });
        // A jump into the middle of a section cannot give it arguments.
        if is_stored && !is_function {
            let (inner, inner_name) = self.naming.section(self.file(), &format!("{name}_body"));
            let own = rows.iter().take_while(|it| {
                matches!(it.step, Step::Declaration(_))
                    || it.at == at && matches!(it.step, Step::Code(_))
            });
            let rest = rows.split_off(own.count());
            rows.push(Row { at, step: Step::Go(format!("-> {inner_name}"), vec![inner]) });
            self.add_section(Some(inner_name), inner, rest);
            self.sections[first..].rotate_right(1);
        }
        let comments = if is_quoted { Vec::new() } else { flow.comments.clone() };
        self.sections.insert(
            first,
            Section { file: self.file(), at, heading: Some(heading), comments, label, rows },
        );
        (self.is_quoting, self.is_quoted_form) = (false, false);
    }

    /// Whether a function's calls may all be written without it.
    pub fn may_go_unused(&self, id: FlowId) -> bool {
        let mut externals = self.story.externals.iter().enumerate();
        self.plan.functions.forms[id] == Form::Shorthand
            || externals.any(|(external, it)| {
                it.fallback == Some(id) && self.fixed_fallback(external).is_some()
            })
    }

    /// The comments and declarations of a function that is no section.
    fn asides(&mut self, id: FlowId) -> Writer {
        self.enter(id);
        let mut out = Writer::new();
        self.story.flows[id].comments.iter().for_each(|it| out.at(self.at.line).comment(it));
        walk(&self.story.flows[id].body, &mut |part| {
            if let Part::Node(node) = part {
                self.write_declaration(node, &mut out);
            }
        });
        out
    }

    fn add_asides(&mut self, id: FlowId, out: Writer) {
        self.enter(id);
        self.add_section(
            None,
            self.story.flows[id].place,
            vec![Row { at: self.at, step: Step::Declaration(out) }],
        );
    }

    fn function_as_declaration(&mut self, id: FlowId) {
        let (mut out, flow, at) = (self.asides(id), &self.story.flows[id], self.at);
        let head = format!(
            "{}{}",
            self.naming.flows[id],
            self.parameters(id, |it| self.naming.given[it].clone())
        );
        let row = if self.plan.functions.forms[id] == Form::Phrase {
            let mut words = self.words(&flow.body);
            words.tidy();
            if !self.plan.functions.may_follow_words[id] {
                words.trim(Side::Start);
            }
            if ends_in_blank(&flow.body, true) {
                words.trim(Side::End);
            }
            format!("global phrase {head}: {}", words.spelled(false))
        } else {
            let ty = self.values.result(id);
            let sign = if flow.parameters.is_empty() { ":" } else { " ->" };
            format!(
                "global let {head}{sign} {} = {}",
                self.values.spell(ty),
                self.formula(&flow.body, ty)
            )
        };
        out.at(at.line).row(row);
        self.add_asides(id, out);
    }

    fn formula(&mut self, nodes: &[Node], ty: Ty) -> Expr {
        let mut cases = Vec::new();
        for node in nodes.iter().filter(|it| !is_idle(it)) {
            self.at = node.at;
            match &node.kind {
                Kind::Return(Some(value)) => cases.push((None, self.converted(value, ty))),
                Kind::If { subject, branches } => {
                    for branch in branches {
                        let test =
                            branch.test.as_ref().map(|it| self.branch_test(subject.as_ref(), it));
                        cases.push((test, self.formula(&branch.body, ty)));
                    }
                }
                _ => {}
            }
            if cases.last().is_some_and(|it| it.0.is_none()) {
                break;
            }
        }
        cases.into_iter().rev().fold(self.values.zero(ty), |rest, (test, value)| match test {
            Some(test) => Expr::choose(test, value, rest),
            None => value,
        })
    }
}
