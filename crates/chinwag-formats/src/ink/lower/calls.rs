//! Expressions. A call with effects gets a row of its own, before the row that needs its value.

use chinwag_syntax::Diagnostic;

use super::plan::{Form, Graph, Home, destinations, flow_at};
use super::rows::Step;
use super::support::Part;
use super::{Binding, Lowering};
use crate::ink::model::{
    self, Builtin, FlowId, FlowKind, Jump, Kind, Operator, PlaceId, Target, VariableId,
    VariableKind,
};
use crate::ink::values::{Scope, Ty, Value};
use crate::writer::{Expr, Type};

pub fn nothing() -> Value {
    Value { expr: Expr::text(""), ty: Ty::Void }
}

pub fn with_arguments(name: &str, arguments: &[Expr]) -> String {
    if arguments.is_empty() {
        name.into()
    } else {
        Expr::call(name, arguments, Type::Any).to_string()
    }
}

fn may_read_counts(expr: &model::Expr) -> bool {
    use model::Expr::{Call, Count};
    let mut found = false;
    expr.walk(&mut |part| {
        found |= matches!(
            part,
            model::Part::Expr(
                Count(_)
                    | Call(_)
                    | model::Expr::Builtin(Builtin::TurnsSince | Builtin::ReadCount, _)
            )
        );
    });
    found
}

impl Scope for Lowering<'_> {
    fn leaf(&mut self, expr: &model::Expr) -> Value {
        let (ahead, own) = (self.effects_ahead, self.effects(expr));
        let later = ahead.saturating_sub(own);
        // What is read within the operands is read before this call's own effect.
        self.effects_ahead = later + own.saturating_sub(self.has_effect(expr).into());
        let value = match expr {
            model::Expr::Variable(id)
                if matches!(self.story.variables[*id].kind, VariableKind::Constant(_)) =>
            {
                return self.read(*id);
            }
            model::Expr::Variable(id)
                if self.plan.storage.homes[*id] != Home::Global && !self.is_reference(*id) =>
            {
                return self.read(*id);
            }
            model::Expr::Variable(id) => self.read(*id),
            model::Expr::Address(place) => {
                return Value { expr: self.address(*place), ty: Ty::Section };
            }
            model::Expr::Count(place) => self.read_count(*place),
            model::Expr::Text(nodes) => Value { expr: self.string(nodes), ty: Ty::Text },
            model::Expr::Call(jump) => self.call(jump, true),
            model::Expr::External(id, arguments) => self.external(*id, arguments, true),
            model::Expr::Builtin(builtin, arguments) => self.builtin(*builtin, arguments),
            _ => nothing(),
        };
        self.effects_ahead = later;
        if later > 0 && value.ty != Ty::Void { self.hold("value", value) } else { value }
    }

    fn seen(&mut self, place: PlaceId) -> Expr {
        let expr = self.was_seen(place);
        let is_function =
            self.story.flows[self.story.places[place].flow].kind == FlowKind::Function;
        if self.effects_ahead > 0 && is_function {
            self.hold("value", Value { expr, ty: Ty::Bool }).expr
        } else {
            expr
        }
    }
}

impl Lowering<'_> {
    /// Whether this very call or string may change a variable, apart from its operands.
    fn has_effect(&self, expr: &model::Expr) -> bool {
        match expr {
            model::Expr::Call(Jump { target: Target::Place(place), .. }) => {
                matches!(
                    self.plan.functions.forms[self.story.places[*place].flow],
                    Form::Section | Form::Shorthand
                )
            }
            model::Expr::Call(_) => true,
            model::Expr::External(id, _) => self.fixed_fallback(*id).is_none(),
            model::Expr::Text(_) => !self.plan.functions.is_pure(expr),
            _ => false,
        }
    }

    fn effects(&self, expr: &model::Expr) -> usize {
        usize::from(self.has_effect(expr))
            + expr.operands().into_iter().map(|it| self.effects(it)).sum::<usize>()
    }

    /// Runs `translate` over expressions that are worked out one after another.
    pub fn in_turn<'e, T>(
        &mut self,
        exprs: impl IntoIterator<Item = &'e model::Expr>,
        translate: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let ahead = exprs.into_iter().map(|it| self.effects(it)).sum();
        let outer = std::mem::replace(&mut self.effects_ahead, ahead);
        let result = translate(self);
        self.effects_ahead = outer;
        result
    }

    pub fn value(&mut self, expr: &model::Expr) -> Value {
        self.in_turn([expr], |this| this.values.translate(expr, this.at, this))
    }

    pub fn converted(&mut self, expr: &model::Expr, ty: Ty) -> Expr {
        let value = self.value(expr);
        self.values.convert(value, ty, self.at)
    }

    pub fn test(&mut self, expr: &model::Expr) -> Expr {
        self.in_turn([expr], |this| this.values.test(expr, this.at, this))
    }

    pub fn branch_test(&mut self, subject: Option<&model::Expr>, test: &model::Expr) -> Expr {
        match subject.map(|it| self.value(it)) {
            Some(subject) => self.matches(subject, test),
            None => self.test(test),
        }
    }

    pub fn matches(&mut self, subject: Value, case: &model::Expr) -> Expr {
        let case = self.value(case);
        self.values.condition(self.values.binary(subject, Operator::Equal, case, self.at), self.at)
    }

    /// A call whose value is dropped.
    pub fn run(&mut self, expr: &model::Expr) {
        self.in_turn(expr.operands(), |this| match expr {
            model::Expr::Call(jump) => this.call(jump, false),
            model::Expr::External(id, arguments) => this.external(*id, arguments, false),
            _ => this.values.translate(expr, this.at, this),
        });
    }

    /// Works out the arguments. Those of a jump through a variable serve for each of its places.
    pub fn operands(&mut self, jump: &Jump) -> Vec<Option<Value>> {
        let places = destinations(self.story, self.values, jump);
        let flows = Vec::from_iter(places.into_iter().filter_map(|it| flow_at(self.story, it)));
        // The visit is counted before the row that has the arguments, and ink counts it after.
        let entered = flows.iter().flat_map(|&it| {
            Graph::entered(self.story, self.flow, jump.target, self.story.flows[it].place)
        });
        let is_counted =
            entered.map(|it| &self.plan.graph.uses[it]).any(|it| it.is_counted || it.is_address);
        let operand = |(index, argument): (usize, &model::Expr)| {
            let is_lent =
                |&flow: &FlowId| self.is_reference(self.story.flows[flow].parameters[index]);
            (flows.is_empty() || !flows.iter().all(is_lent)).then(|| {
                let value = self.values.translate(argument, self.at, self);
                if is_counted && may_read_counts(argument) {
                    self.hold("value", value)
                } else {
                    value
                }
            })
        };
        jump.arguments.iter().enumerate().map(operand).collect()
    }

    pub fn arguments(
        &mut self,
        flow: FlowId,
        written: &[model::Expr],
        operands: &[Option<Value>],
    ) -> Vec<Expr> {
        let argument = |((&parameter, written), operand): (
            (&usize, &model::Expr),
            &Option<Value>,
        )| match (written, operand) {
            (model::Expr::Variable(given), _) if self.is_reference(parameter) => {
                self.pointer(*given)
            }
            (_, Some(value)) if !self.is_reference(parameter) => {
                self.values.convert(value.clone(), self.values.variable(parameter), self.at)
            }
            _ => Expr::text(""),
        };
        self.story.flows[flow].parameters.iter().zip(written).zip(operands).map(argument).collect()
    }

    fn call(&mut self, jump: &Jump, is_kept: bool) -> Value {
        let operands = self.operands(jump);
        let variable = match jump.target {
            Target::Place(place) => {
                return self.call_of(self.story.places[place].flow, jump, &operands, is_kept);
            }
            Target::Variable(variable) => variable,
        };
        let mut places = destinations(self.story, self.values, jump);
        places
            .retain(|&it| self.story.flows[self.story.places[it].flow].kind == FlowKind::Function);
        let ty = places
            .first()
            .filter(|_| is_kept)
            .map_or(Ty::Void, |&it| self.values.result(self.story.places[it].flow));
        let name = self.temp("result");
        if ty != Ty::Void {
            self.code(format!("temp {name}: {} = {}", self.values.spell(ty), self.values.zero(ty)));
        }
        self.for_each_place(variable, &places, |this, place| {
            let value = this.call_of(this.story.places[place].flow, jump, &operands, is_kept);
            if ty != Ty::Void {
                this.code(format!("set {name} = {}", value.expr));
            }
        });
        if ty == Ty::Void {
            nothing()
        } else {
            Value { expr: Expr::name(name, self.values.written_type(ty)), ty }
        }
    }

    pub fn phrase_value(&mut self, flow: FlowId, arguments: &[Expr]) -> Expr {
        Expr::name(with_arguments(&self.naming.flows[flow], arguments), Type::Text)
    }

    pub fn call_of(
        &mut self,
        flow: FlowId,
        jump: &Jump,
        operands: &[Option<Value>],
        is_kept: bool,
    ) -> Value {
        let written = &jump.arguments;
        let arguments = self.arguments(flow, written, operands);
        let (functions, ty) = (&self.plan.functions, self.values.result(flow));
        match functions.forms[flow] {
            Form::Formula => {
                let expr = Expr::name(
                    with_arguments(&self.naming.flows[flow], &arguments),
                    self.values.written_type(ty),
                );
                return Value { expr, ty };
            }
            Form::Phrase => {
                let expr = self.phrase_value(flow, &arguments);
                let held = self.hold("words", Value { expr, ty: Ty::Text });
                self.print_value(held);
                return nothing();
            }
            Form::Shorthand | Form::Section => {}
        }
        let is_quoted = self.is_quoting && functions.prints[flow];
        if is_quoted || self.may_go_unused(flow) {
            self.wanted.insert((flow, is_quoted));
        }
        let place = self.story.flows[flow].place;
        let label = self.label_in_form(place, is_quoted);
        let call =
            format!("call {}", with_arguments(&self.naming.target(label, self.file()), &arguments));
        let result = (is_kept && ty != Ty::Void).then(|| self.temp("result"));
        let code = result.as_ref().map_or(call.clone(), |name| format!("temp {name} = {call}"));
        let kept = self.keep_locals(flow, written);
        self.visit_on_way(jump.target, place, None);
        if is_quoted {
            self.quoted_call(code);
        } else if functions.prints[flow] {
            self.push(Step::Call(code, label));
        } else {
            self.code(code);
        }
        kept.into_iter().for_each(|row| self.code(row));
        result.map_or(nothing(), |name| Value {
            expr: Expr::name(name, self.values.written_type(ty)),
            ty,
        })
    }

    /// This flow's temps and parameters that the arguments give as a `ref`.
    pub fn lent_locals(&self, callee: FlowId, arguments: &[model::Expr]) -> Vec<VariableId> {
        let is_own = |id: &usize| {
            self.plan.storage.locals[self.flow].contains(id) && !self.is_reference(*id)
        };
        let given = arguments.iter().zip(&self.story.flows[callee].parameters);
        let lent = given.filter_map(|(argument, &parameter)| match argument {
            model::Expr::Variable(id) if self.is_reference(parameter) => Some(*id),
            _ => None,
        });
        lent.filter(is_own).collect()
    }

    pub fn refuse_recursive_loan(&mut self) {
        self.refuse(
            "a temp or parameter cannot be a `ref` for a function or tunnel that leads back here",
            "use a `VAR`, or have a function return the new value",
        );
    }

    /// Holds the locals that are globals here, if the call may come round to this function again.
    /// Gives the rows that put them back.
    fn keep_locals(&mut self, callee: FlowId, arguments: &[model::Expr]) -> Vec<String> {
        let storage = &self.plan.storage;
        let stored = Vec::from_iter(
            storage.locals[self.flow]
                .iter()
                .copied()
                .filter(|&it| storage.homes[it] == Home::Global),
        );
        if stored.is_empty() || !self.plan.functions.calls_back(self.flow, callee) {
            return Vec::new();
        }
        if !self.lent_locals(callee, arguments).is_empty() {
            self.refuse_recursive_loan();
        }
        let keep = |id: usize| {
            let (name, ty) = (self.naming.variables[id].clone(), self.own_type(id));
            format!(
                "set {name} = {}",
                self.hold("kept", Value { expr: Expr::name(&name, Type::Any), ty }).expr
            )
        };
        stored.into_iter().map(keep).collect()
    }

    /// The rows of a shorthand, in place of its call.
    pub fn spell_out(&mut self, jump: &Jump) {
        let Target::Place(place) = jump.target else { return };
        let flow = &self.story.flows[self.story.places[place].flow];
        let mut bindings = std::collections::HashMap::new();
        for (&parameter, argument) in flow.parameters.iter().zip(&jump.arguments) {
            let ty = self.values.variable(parameter);
            let binding = match argument {
                model::Expr::Variable(given) if self.is_reference(parameter) => {
                    Binding::Variable(*given)
                }
                _ => Binding::Value(Value { expr: self.converted(argument, ty), ty }),
            };
            bindings.insert(parameter, binding);
        }
        self.bindings = bindings;
        for node in &flow.body {
            if let Kind::Assign { variable, value, .. } = &node.kind {
                self.assign(*variable, value, false);
            }
        }
        self.bindings.clear();
    }

    fn builtin(&mut self, builtin: Builtin, arguments: &[model::Expr]) -> Value {
        let expr = match (builtin, arguments) {
            (Builtin::Turns, _) => self.turns(),
            (Builtin::TurnsSince | Builtin::ReadCount, [place]) => self.count_at(builtin, place),
            (Builtin::ChoiceCount, _) if self.plan.routes.collecting.is_empty() => {
                Expr::call("offered", [], Type::Int)
            }
            (Builtin::ChoiceCount, _) => {
                self.support.include(Part::Choices);
                Expr::name("ink_choice_count", Type::Int)
            }
            _ => {
                arguments.iter().for_each(|it| _ = self.values.translate(it, self.at, self));
                let remark =
                    Diagnostic::warning(self.story.locate(self.at), "`SEED_RANDOM` is left out");
                self.log.push(remark.with_help(
                    "the game seeds the dice when it makes the world; `play` takes `--seed`",
                ));
                return nothing();
            }
        };
        Value { expr, ty: Ty::Int }
    }
}
