//! Reading and setting variables. A `ref` holds the name of the variable that it stands for.

use super::plan::Home;
use super::rows::Step;
use super::{Binding, Lowering};
use crate::ink::model::{self, VariableId, VariableKind};
use crate::ink::values::{Ty, Value};
use crate::writer::{Expr, Op, Type, Writer};

impl Lowering<'_> {
    pub fn is_reference(&self, id: VariableId) -> bool {
        matches!(self.story.variables[id].kind, VariableKind::Reference(_))
    }

    pub fn name_stored_locals(&mut self) {
        self.naming.given.clone_from(&self.naming.variables);
        for (flow, locals) in self.plan.storage.locals.iter().enumerate() {
            for &id in locals.iter().filter(|&&it| self.plan.storage.homes[it] == Home::Global) {
                let name = format!("{}_{}", self.naming.flows[flow], self.story.variables[id].name);
                self.naming.variables[id] = self.naming.names.fresh(&name);
            }
        }
    }

    /// The type of what the variable itself holds.
    pub fn own_type(&self, id: VariableId) -> Ty {
        if self.is_reference(id) { Ty::Text } else { self.values.variable(id) }
    }

    pub fn stored_type(&self, id: VariableId) -> String {
        self.values.spell(self.own_type(id))
    }

    pub fn declare(&mut self, row: String) {
        let mut out = Writer::new();
        out.at(self.at.line).row(row);
        self.push(Step::Declaration(out));
    }

    /// What a parameter or temp needs at the top of its section.
    pub fn declare_local(&mut self, id: VariableId, is_first_form: bool) {
        let (name, ty) = (self.naming.variables[id].clone(), self.own_type(id));
        let (zero, uses) =
            (self.values.zero(ty), &self.plan.graph.uses[self.story.flows[self.flow].place]);
        let declared = format!("{name}{} = {zero}", self.annotation(ty, &zero));
        match self.plan.storage.homes[id] {
            Home::Local => {}
            Home::Top => self.code(format!("temp {declared}")),
            Home::Global => {
                if is_first_form {
                    self.declare(format!("global {declared}"));
                }
                if !matches!(self.story.variables[id].kind, VariableKind::Temp(_)) {
                    self.code(format!("set {name} = {}", self.naming.given[id]));
                } else if self.plan.storage.may_be_unset.contains(&id)
                    && uses.is_tunnel
                    && !uses.is_restarted
                    && !uses.is_diverted_to
                {
                    self.code(format!("set {name} = {zero}"));
                }
            }
        }
    }

    fn referents(&self, id: VariableId) -> Vec<VariableId> {
        self.plan.storage.referents.get(&id).into_iter().flatten().copied().collect()
    }

    /// The value of a `ref` that stands for this variable.
    pub fn pointer(&self, id: VariableId) -> Expr {
        match self.bindings.get(&id) {
            Some(Binding::Variable(given)) if *given != id => self.pointer(*given),
            _ if self.is_reference(id) => Expr::name(&self.naming.variables[id], Type::Text),
            _ => Expr::text(&self.naming.variables[id]),
        }
    }

    fn points_to(&self, reference: VariableId, variable: VariableId) -> Expr {
        self.pointer(reference).binary(Op::Equal, self.pointer(variable))
    }

    pub fn read(&self, id: VariableId) -> Value {
        let ty = self.values.variable(id);
        let expr = match self.bindings.get(&id) {
            Some(Binding::Variable(given)) => return self.read(*given),
            Some(Binding::Value(value)) => return value.clone(),
            None if self.is_reference(id) => {
                self.among(id, &self.referents(id)).unwrap_or_else(|| self.values.zero(ty))
            }
            None => Expr::name(&self.naming.variables[id], self.values.written_type(ty)),
        };
        Value { expr, ty }
    }

    /// Halves a long list by the order of the names, as expressions can nest only so deep.
    fn among(&self, reference: VariableId, variables: &[VariableId]) -> Option<Expr> {
        const LONGEST_CHAIN: usize = 16;
        if variables.len() > LONGEST_CHAIN {
            let mut sorted = variables.to_vec();
            sorted.sort_by_key(|&it| &self.naming.variables[it]);
            let (low, high) = sorted.split_at(sorted.len() / 2);
            let is_low = self.pointer(reference).binary(Op::Less, self.pointer(high[0]));
            return Some(Expr::choose(
                is_low,
                self.among(reference, low)?,
                self.among(reference, high)?,
            ));
        }
        let (&last, others) = variables.split_last()?;
        let choose = |rest, &it: &VariableId| {
            Expr::choose(self.points_to(reference, it), self.read(it).expr, rest)
        };
        Some(others.iter().rev().fold(self.read(last).expr, choose))
    }

    pub fn assign(&mut self, id: VariableId, value: &model::Expr, declares: bool) {
        let id = match self.bindings.get(&id) {
            Some(Binding::Variable(given)) => *given,
            _ => id,
        };
        let (value, ty) = (self.value(value), self.values.variable(id));
        let new = match declares {
            true => self.values.convert(value, ty, self.at),
            false => self.values.assigned(id, self.read(id).expr, value, self.at),
        };
        let is_temp = matches!(self.story.variables[id].kind, VariableKind::Temp(_));
        if declares && is_temp && self.plan.storage.homes[id] == Home::Local {
            let row =
                format!("temp {}{} = {new}", self.naming.variables[id], self.annotation(ty, &new));
            self.code_with_result(row, &new);
            return self.hand_down(id);
        } else if !self.is_reference(id) {
            return self.set(id, new);
        }
        match self.referents(id)[..] {
            [] => {}
            [only] => self.set(only, new),
            ref all => {
                let new = self.hold("value", Value { expr: new, ty }).expr;
                for &variable in all {
                    let rows = self.block(|this| this.set(variable, new.clone()));
                    self.push(Step::If(vec![(Some(self.points_to(id, variable)), rows)]));
                }
            }
        }
    }

    fn set(&mut self, id: VariableId, new: Expr) {
        let name = &self.naming.variables[id];
        let row = match &new {
            Expr::Binary(old, op @ (Op::Add | Op::Subtract), change) if matches!(&**old, Expr::Name(it, _) if it == name) =>
            {
                format!("set {name} {op}= {change}")
            }
            _ => format!("set {name} = {new}"),
        };
        self.code_with_result(row, &new);
        self.hand_down(id);
    }

    pub fn hand_down(&mut self, id: VariableId) {
        for &heir in self.plan.storage.heirs.get(&id).into_iter().flatten() {
            self.code(format!(
                "set {} = {}",
                self.naming.variables[heir], self.naming.variables[id]
            ));
        }
    }

    /// A row that ends with `value`. If the row above only put that in a temp, the two are one.
    fn code_with_result(&mut self, row: String, value: &Expr) {
        if let (Expr::Name(name, _), Some(Step::Code(last) | Step::Call(last, _))) =
            (value, self.rows.last_mut().map(|it| &mut it.step))
            && self.naming.is_temp(name)
            && let Some(call) = last
                .strip_prefix(&format!("temp {name} = "))
                .filter(|it| it.starts_with("call ") || it.starts_with("do "))
            && let Some(start) = row.strip_suffix(name.as_str())
        {
            *last = format!("{start}{call}");
        } else {
            self.code(row);
        }
    }

    pub fn temp(&mut self, kind: &'static str) -> String {
        let count = self.temps.entry(kind).or_default();
        *count += 1;
        self.naming.temp(kind, *count)
    }

    /// Keeps a value as it is now.
    pub fn hold(&mut self, kind: &'static str, value: Value) -> Value {
        match &value.expr {
            Expr::Bool(_) | Expr::Int(_) | Expr::Float(_) | Expr::Text(_) => return value,
            Expr::Name(name, _) if self.naming.is_temp(name) => return value,
            _ => {}
        }
        let (name, ty) = (self.temp(kind), value.ty);
        self.code(format!("temp {name}{} = {}", self.annotation(ty, &value.expr), value.expr));
        Value { expr: Expr::name(name, self.values.written_type(ty)), ty }
    }
}
