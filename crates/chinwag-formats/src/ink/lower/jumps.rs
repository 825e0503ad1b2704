//! Diverts, tunnels and the places that variables point to.

use super::Lowering;
use super::calls::with_arguments;
use super::names::file_of;
use super::plan::{Threading, destinations, flow_at};
use super::rows::{Label, Row, Section, Step};
use crate::ink::model::{FlowId, FlowKind, Jump, Kind, Node, PlaceId, Target, VariableId};
use crate::ink::values::{Ty, Value};
use crate::writer::{Expr, Op, Type};

impl Lowering<'_> {
    /// A place's label in the form of its function that is being written.
    pub fn label_of(&mut self, place: PlaceId) -> Label {
        self.label_in_form(place, self.is_quoted_form && self.story.places[place].flow == self.flow)
    }

    pub fn label_in_form(&mut self, place: PlaceId, is_quoted: bool) -> Label {
        if is_quoted { self.naming.twin(place) } else { place }
    }

    pub fn target(&mut self, label: Label) -> String {
        self.naming.target(label, self.file())
    }

    /// The section that a variable holds for a place.
    pub fn address(&mut self, place: PlaceId) -> Expr {
        let flow = &self.story.flows[self.story.places[place].flow];
        let is_top = flow.place == place;
        if is_top && flow.parameters.is_empty() && flow.kind != FlowKind::Function {
            return Expr::name(self.target(place), Type::Any);
        }
        let file = file_of(self.story, self.story.places[place].flow);
        if !self.addresses.contains_key(&place) {
            let (label, name) =
                self.naming.section(file, &format!("to_{}", self.naming.wanted_name(place)));
            self.addresses.insert(place, label);
            let at = self.story.places[place].at;
            let (comment, step) = match is_top {
                true => (
                    "Stands for `{}` in a variable, and is never played.",
                    Step::Go("return".into(), Vec::new()),
                ),
                false => (
                    "Stands for `@{}` in a variable.",
                    Step::Go(format!("-> {}", self.naming.target(place, file)), Vec::new()),
                ),
            };
            let comments = vec![comment.replace("{}", self.naming.wanted_name(place))];
            self.sections.push(Section {
                file,
                at,
                heading: Some(name),
                comments,
                label,
                rows: vec![Row { at, step }],
            });
        }
        Expr::name(self.target(self.addresses[&place]), Type::Any)
    }

    fn held_place(&mut self, variable: VariableId) -> Expr {
        self.values.convert(self.read(variable), Ty::Section, self.at)
    }

    pub fn for_each_place(
        &mut self,
        variable: VariableId,
        places: &[PlaceId],
        mut write: impl FnMut(&mut Self, PlaceId),
    ) {
        let held = self.held_place(variable);
        let mut branches = Vec::new();
        for &place in places {
            let test = held.clone().binary(Op::Equal, self.address(place));
            branches.push((Some(test), self.block(|this| write(this, place))));
        }
        branches.push((
            None,
            self.block(|this| this.push(Step::Go("end no_such_place".into(), Vec::new()))),
        ));
        self.push(Step::If(branches));
    }

    /// Works a jump out, runs `before`, and goes by `verb`.
    pub fn leap(&mut self, verb: &str, jump: &Jump, before: impl FnOnce(&mut Self)) {
        let operands = self.in_turn(&jump.arguments, |this| this.operands(jump));
        before(self);
        self.leap_with(verb, jump, &operands);
    }

    pub fn leap_with(&mut self, verb: &str, jump: &Jump, operands: &[Option<Value>]) {
        let mut places = destinations(self.story, self.values, jump);
        places.retain(|&it| {
            matches!(jump.target, Target::Place(_))
                || self.story.flows[self.story.places[it].flow].kind != FlowKind::Function
        });
        let go = |this: &mut Self, place: PlaceId| {
            let arguments = flow_at(this.story, place)
                .map(|flow| this.arguments(flow, &jump.arguments, operands));
            this.visit_on_way(jump.target, place, None);
            let is_direct = matches!(jump.target, Target::Place(_));
            let label =
                this.label_of(if is_direct { this.plan.graph.first_gathers[place] } else { place });
            let target = with_arguments(&this.target(label), &arguments.unwrap_or_default());
            this.push(Step::Go(format!("{verb} {target}"), vec![label]));
        };
        match jump.target {
            Target::Place(place) => go(self, place),
            Target::Variable(variable) if !jump.arguments.is_empty() => {
                self.for_each_place(variable, &places, go)
            }
            Target::Variable(variable) => {
                let held = self.held_place(variable);
                for &place in &places {
                    let test = held.clone().binary(Op::Equal, self.address(place));
                    self.visit_on_way(jump.target, place, Some(test));
                }
                self.push(Step::Go(format!("{verb} {{{held}}}"), places));
            }
        }
    }

    pub fn divert(&mut self, jump: &Jump) {
        self.leap("->", jump, |_| {});
    }

    /// The temps and parameters that a jump may give as a `ref`, each with the flow that gets it.
    fn loans(&self, jump: &Jump) -> Vec<(FlowId, VariableId)> {
        let flows = destinations(self.story, self.values, jump)
            .into_iter()
            .filter_map(|it| flow_at(self.story, it));
        flows
            .flat_map(|flow| {
                self.lent_locals(flow, &jump.arguments).into_iter().map(move |it| (flow, it))
            })
            .collect()
    }

    /// Each thread and waiting choice has its own copy of a temp, and a `ref` names only one.
    pub fn check_loans(&mut self, node: &Node) {
        let Some(jump) = node.kind.jump() else { return };
        let is_collecting = self.plan.routes.collecting.contains(&self.plan.graph.point(node));
        if (is_collecting || matches!(node.kind, Kind::Thread(_))) && !self.loans(jump).is_empty() {
            self.refuse(
                "a temp or parameter cannot be a `ref` for a knot in a thread, or while choices wait",
                "use a `VAR`, or leave out `ref`",
            );
        }
    }

    fn way_back(&mut self, point: usize) -> Label {
        let flow = self.plan.graph.sites[point].flow;
        let name = format!("{}_back", self.naming.flows[flow]);
        *self
            .ways_back
            .entry(point)
            .or_insert_with(|| self.naming.label(file_of(self.story, flow), &name))
    }

    /// For each family of tunnels, a label that leads back to all its calls.
    pub fn join_tunnels(&mut self) {
        for (&family, calls) in &self.plan.routes.calls {
            let end = self.naming.label(0, "tunnel_end");
            let rows = calls
                .iter()
                .map(|&it| Row { at: self.at, step: Step::Fork(self.way_back(it)) })
                .collect();
            self.add_section(None, end, rows);
            self.tunnel_ends.insert(family, end);
        }
    }

    pub fn tunnel(&mut self, node: &Node, jump: &Jump) {
        let (circles, loans) = (&self.plan.routes.flow_circles, self.loans(jump));
        if loans.iter().any(|it| circles[it.0] == circles[self.flow]) {
            self.refuse_recursive_loan();
        }
        let back = self.way_back(self.plan.graph.point(node));
        if self.plan.routes.keeps_returns {
            self.leap("->", jump, |this| {
                this.keep_way_back(back, &Vec::from_iter(loans.iter().map(|it| it.1)))
            });
        } else {
            self.leap("call", jump, |_| {});
        }
        self.push(Step::Label(back));
    }

    pub fn tunnel_return(&mut self, node: &Node, onward: Option<&Jump>) {
        let routes = &self.plan.routes;
        match onward {
            Some(jump) if routes.keeps_returns => self.return_onward(jump),
            // No `->->` lies that way, so the call is never come back to.
            Some(jump) => self.divert(jump),
            None => {
                let family = routes.families.get(&self.plan.graph.point(node));
                let labels =
                    Vec::from_iter(family.and_then(|it| self.tunnel_ends.get(it)).copied());
                let code = if routes.keeps_returns { self.go_back() } else { "return".into() };
                self.push(Step::Go(code, labels));
            }
        }
    }

    /// A label that leads back to all the threads of a knot with no choices.
    fn aside_end(&mut self, flow: FlowId) -> Label {
        *self.aside_ends.entry(flow).or_insert_with(|| self.naming.label(0, "aside_end"))
    }

    pub fn thread(&mut self, jump: &Jump) {
        let name = format!("{}_after_thread", self.naming.flows[self.flow]);
        let after = self.naming.label(self.file(), &name);
        if self.plan.routes.threading(self.story, jump) == Threading::Collected {
            self.leap("->", jump, |this| this.keep_thread(after));
        } else if let Target::Place(place) = jump.target {
            self.leap("call", jump, |_| {});
            let end = self.aside_end(self.story.places[place].flow);
            self.add_section(None, end, vec![Row { at: self.at, step: Step::Fork(after) }]);
        }
        self.push(Step::Label(after));
    }

    /// `-> DONE`, or the end of the content.
    pub fn stop(&mut self, node: &Node) {
        let routes = &self.plan.routes;
        let step = if routes.threadings[self.flow] == Threading::Aside {
            Step::Stop("return".into(), vec![self.aside_end(self.flow)])
        } else if routes.collecting.contains(&self.plan.graph.point(node)) {
            Step::Stop(self.wait(node.kind == Kind::Done), vec![self.resumptions])
        } else {
            Step::Stop(
                if node.kind == Kind::Done { "end" } else { "end ran_out" }.into(),
                Vec::new(),
            )
        };
        self.push(step);
    }
}
