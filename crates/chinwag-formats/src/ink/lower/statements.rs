//! A run of nodes as rows.

use super::Lowering;
use super::plan::{Storage, is_idle};
use super::rows::{Mark, Step};
use crate::ink::model::{self, Branch, Kind, Node};
use crate::ink::values::{Ty, Value};
use crate::writer::Expr;

impl Lowering<'_> {
    pub fn nodes(&mut self, mut nodes: &[Node]) {
        let mut starts_line = true;
        while let Some(first) = nodes.first() {
            self.at = first.at;
            let functions = &self.plan.functions;
            let length = if let Some(group) = (!self.skips_choices)
                .then(|| self.plan.routes.group(self.story, functions, nodes))
                .flatten()
            {
                self.group(&group, nodes);
                group.length
            } else if let length @ 1.. = self.count_words(nodes) {
                let is_whole_line = starts_line
                    && nodes.get(length).is_none_or(|it| matches!(it.kind, Kind::Newline));
                self.text(&nodes[..length], is_whole_line);
                length
            } else if let Kind::Tag(words) = &first.kind {
                self.tag_line(words, !starts_line);
                nodes = &nodes[1..];
                continue;
            } else {
                self.node(first);
                1
            };
            starts_line = starts_line && nodes[..length].iter().all(is_idle)
                || matches!(
                    nodes[length - 1].kind,
                    Kind::Newline | Kind::Gather(_) | Kind::Comment(_) | Kind::Assign { .. }
                );
            nodes = &nodes[length..];
        }
    }

    pub fn node(&mut self, node: &Node) {
        self.at = node.at;
        self.check_loans(node);
        match &node.kind {
            Kind::Text(_) => self.text(std::slice::from_ref(node), false),
            Kind::Print(value) => {
                let (may_vary, value) = (self.plan.functions.may_vary(value), self.value(value));
                let value = if matches!(value.expr, Expr::Name(..)) && !may_vary {
                    value
                } else {
                    self.hold("value", value)
                };
                self.print_value(value);
            }
            Kind::Glue => self.mark(Mark::Glue),
            Kind::Newline => self.mark(Mark::Newline),
            Kind::Tag(nodes) => self.tag_line(nodes, true),
            Kind::Comment(_) | Kind::Declaration(_) | Kind::External(_) => self.declaration(node),
            Kind::Assign { variable, value, declares } => self.assign(*variable, value, *declares),
            Kind::Run(model::Expr::Call(jump))
                if Storage::is_spelled_out(self.story, &self.plan.functions, node) =>
            {
                self.spell_out(jump)
            }
            Kind::Run(value) => self.run(value),
            Kind::Return(value) => {
                let ty = self.values.result(self.flow);
                let code = match value.as_ref().map(|it| self.converted(it, ty)) {
                    _ if ty == Ty::Void => "return".into(),
                    value => format!("return {}", value.unwrap_or_else(|| self.values.zero(ty))),
                };
                self.push(Step::Return(code));
            }
            Kind::Divert(jump) => self.divert(jump),
            Kind::Tunnel(jump) => self.tunnel(node, jump),
            Kind::Thread(_) if self.skips_choices => {}
            Kind::Thread(jump) => self.thread(jump),
            Kind::TunnelReturn(onward) => self.tunnel_return(node, onward.as_ref()),
            Kind::Done | Kind::Stop => self.stop(node),
            Kind::End => self.push(Step::Go("end".into(), Vec::new())),
            Kind::If { subject, branches } => {
                let subject =
                    subject.as_ref().map(|it| (self.value(it), self.plan.functions.may_vary(it)));
                let may_change = branches
                    .iter()
                    .filter_map(|it| it.test.as_ref())
                    .any(|it| !self.plan.functions.is_pure(it));
                let subject =
                    subject.map(
                        |(it, may_vary)| {
                            if may_vary || may_change { self.hold("value", it) } else { it }
                        },
                    );
                self.conditional(subject, branches);
            }
            Kind::Sequence { order, branches } => self.sequence(node, *order, branches),
            Kind::Gather(place) => self.arrive(*place),
            Kind::Onward(place) => {
                let label = self.label_of(self.plan.graph.first_gathers[*place]);
                self.push(Step::Onward(label));
            }
            // Each choice is part of a group.
            Kind::Choice(_) => {}
        }
    }

    pub fn arrive(&mut self, place: model::PlaceId) {
        let label = self.label_of(place);
        self.push(Step::Label(label));
        self.push(Step::Visit(place, None));
    }

    fn conditional(&mut self, subject: Option<Value>, branches: &[Branch]) {
        let mut written = Vec::new();
        for (index, branch) in branches.iter().enumerate() {
            // The rows that a condition needs must run only if those above it have failed.
            if index > 0 && branch.test.as_ref().is_some_and(|it| !self.plan.functions.is_pure(it))
            {
                written
                    .push((None, self.block(|this| this.conditional(subject, &branches[index..]))));
                break;
            }
            self.at = branch.at;
            let test = branch.test.as_ref().map(|test| match &subject {
                Some(subject) => self.matches(subject.clone(), test),
                None => self.test(test),
            });
            written.push((test, self.block(|this| this.nodes(&branch.body))));
        }
        self.at = branches.first().map_or(self.at, |it| it.at);
        self.push(Step::If(written));
    }
}
