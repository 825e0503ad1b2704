//! Inference: values that meet must have one type.

use std::collections::HashMap;

use super::{Function, Ty, Types, Variable, builtins};
use crate::writer::Op;
use crate::yarn::error;
use crate::yarn::model::{Expr, ExprKind, Kind, Part, Statement};

impl<'a> Types<'a> {
    pub(super) fn slot(&mut self, ty: Option<Ty>) -> usize {
        self.parents.push(self.known.len());
        self.known.push(ty);
        self.known.len() - 1
    }

    fn root(&mut self, mut slot: usize) -> usize {
        while self.parents[slot] != slot {
            self.parents[slot] = self.parents[self.parents[slot]];
            slot = self.parents[slot];
        }
        slot
    }

    fn so_far(&mut self, expr: &Expr) -> Option<Ty> {
        let root = self.root(expr.slot.get());
        self.known[root]
    }

    fn described(&self, ty: Ty) -> String {
        match ty {
            Ty::Bool => "a bool".into(),
            Ty::Number => "a number".into(),
            Ty::Text => "a string".into(),
            Ty::Enum(index) => format!("a case of `{}`", self.enums[index].name),
        }
    }

    /// Joins the type that is wanted of an expression to the one that was found.
    fn join(&mut self, wanted: usize, found: usize, expr: &Expr) {
        let (wanted, found) = (self.root(wanted), self.root(found));
        match (self.known[wanted], self.known[found]) {
            (Some(wanted), Some(found)) if wanted != found => {
                let (wanted, found) = (self.described(wanted), self.described(found));
                self.fail(&expr.place, format!("this is {found}, but {wanted} is needed here"));
            }
            (one, other) => (self.parents[found], self.known[wanted]) = (wanted, one.or(other)),
        }
    }

    /// For an expression that was inferred already.
    fn require(&mut self, expr: &Expr, ty: Ty) {
        let wanted = self.slot(Some(ty));
        self.join(wanted, expr.slot.get(), expr);
    }

    pub(super) fn expect(&mut self, expr: &'a Expr, ty: Ty) {
        self.infer(expr);
        self.require(expr, ty);
    }

    pub(super) fn statement(&mut self, statement: &'a Statement) {
        statement.conditions().for_each(|condition| self.expect(condition, Ty::Bool));
        match &statement.kind {
            Kind::Declare(variable, value, stated) => {
                if let Some(name) = stated {
                    match self.enum_names.get(&**name).map(|&it| Ty::Enum(it)).or(Ty::named(name)) {
                        Some(ty) => self.require(variable, ty),
                        None => self.fail(&statement.place, format!("there is no type `{name}`")),
                    }
                }
                let found = self.infer(value);
                self.join(variable.slot.get(), found, value);
            }
            Kind::Set(variable, op, value) => {
                let (wanted, found) = (self.infer(variable), self.infer(value));
                self.join(wanted, found, value);
                match op {
                    _ if self.variables[variable.name()].is_smart() => {
                        self.fail(&variable.place, "a smart variable cannot be set")
                    }
                    Some(Op::Add) => self.sums.push(variable),
                    Some(_) => self.require(variable, Ty::Number),
                    None => {}
                }
            }
            Kind::Jump(target) | Kind::Detour(target) => self.expect(target, Ty::Text),
            Kind::Call(call @ Expr { kind: ExprKind::Call(name, args), .. }) => {
                call.slot.set(self.call(call, name, args))
            }
            _ => statement.values().into_iter().for_each(|value| _ = self.infer(value)),
        }
        for line in statement.lines() {
            for part in &line.speech.parts {
                if let Part::Form("plural" | "selectordinal", subject, _) = part
                    && let [Part::Value(index)] = subject[..]
                {
                    self.require(&line.values[index], Ty::Number);
                }
            }
        }
    }

    fn infer(&mut self, expr: &'a Expr) -> usize {
        let slot = match &expr.kind {
            ExprKind::Null => self.slot(None),
            ExprKind::Bool(_) => self.slot(Some(Ty::Bool)),
            ExprKind::Number(_) => self.slot(Some(Ty::Number)),
            ExprKind::Text(_) => self.slot(Some(Ty::Text)),
            ExprKind::Variable(name) => match self.variables.get(&**name) {
                Some(variable) => variable.first.slot.get(),
                None => {
                    self.variables.insert(name, Variable { first: expr, value: None });
                    self.slot(None)
                }
            },
            ExprKind::Case(owner, _) => {
                let ty = owner.as_ref().and_then(|it| self.enum_names.get(&**it)).copied();
                match owner {
                    Some(name) if ty.is_none() => {
                        self.fail(&expr.place, format!("there is no enum `{name}`"))
                    }
                    _ => self.deferred.push(expr),
                }
                self.slot(ty.map(Ty::Enum))
            }
            ExprKind::Call(name, args) => {
                self.queries.insert(name);
                self.call(expr, name, args)
            }
            ExprKind::Binary(op @ (Op::Add | Op::Equal | Op::NotEqual), pair) => {
                let (left, right) = (self.infer(&pair[0]), self.infer(&pair[1]));
                self.join(left, right, &pair[1]);
                self.sums.extend((*op == Op::Add).then_some(expr));
                if *op == Op::Add { left } else { self.slot(Some(Ty::Bool)) }
            }
            kind => {
                let (takes, gives) = match kind {
                    ExprKind::Not(_) | ExprKind::Xor(_) | ExprKind::Binary(Op::And | Op::Or, _) => {
                        (Ty::Bool, Ty::Bool)
                    }
                    ExprKind::Binary(op, _) if !op.is_arithmetic() => (Ty::Number, Ty::Bool),
                    _ => (Ty::Number, Ty::Number),
                };
                expr.operands().iter().for_each(|operand| self.expect(operand, takes));
                self.slot(Some(gives))
            }
        };
        expr.slot.set(slot);
        slot
    }

    fn call(&mut self, call: &'a Expr, name: &'a str, args: &'a [Expr]) -> usize {
        args.iter().for_each(|arg| _ = self.infer(arg));
        self.deferred.push(call);
        let builtin = builtins::signature(name);
        if builtin.is_none() && !self.functions.contains_key(name) {
            let params = args.iter().map(|_| self.slot(None)).collect();
            let answer = self.slot(None);
            self.functions.insert(name, Function { answer, params, is_defined: false });
        }
        let (count, answer) = match builtin {
            Some((params, answer)) => (params.len(), self.slot(Some(answer))),
            None => match &self.functions[name] {
                Function { is_defined: true, answer, .. } => (args.len(), *answer),
                Function { params, answer, .. } => (params.len(), *answer),
            },
        };
        if count != args.len() {
            let takes = if count == 1 { "1 argument".into() } else { format!("{count} arguments") };
            self.fail(&call.place, format!("`{name}` takes {takes}, but is given {}", args.len()));
        }
        answer
    }

    pub(super) fn settle(&mut self) {
        let deferred = std::mem::take(&mut self.deferred);
        self.settle_cases(&deferred);
        deferred.iter().for_each(|call| self.settle_arguments(call));
        // With nothing else to go by, `bool($x)` says that `$x` is one.
        for call in deferred {
            if let ExprKind::Call(name, args) = &call.kind
                && let (Some(ty), [arg]) = (Ty::named(name), &args[..])
                && matches!(arg.kind, ExprKind::Variable(_))
                && self.so_far(arg).is_none()
            {
                self.require(arg, ty);
            }
        }
        for sum in std::mem::take(&mut self.sums) {
            if let Some(ty @ (Ty::Bool | Ty::Enum(_))) = self.so_far(sum) {
                let cause = format!("`+` needs numbers or strings, not {}", self.described(ty));
                self.fail(&sum.place, cause);
            }
        }
        for slot in 0..self.known.len() {
            let root = self.root(slot);
            self.known[slot] = self.known[root];
        }
        // An earlier error may be why a type is unknown.
        let is_sound = self.log.is_empty();
        for (name, Variable { first, .. }) in &self.variables {
            if is_sound && self.of_expr(first).is_none() {
                let error = error(&first.place, format!("nothing tells the type of `${name}`"));
                let help = format!("declare it, as in `<<declare ${name} = 0>>`");
                self.log.push(error.with_help(help));
            }
        }
    }

    fn settle_cases(&mut self, deferred: &[&Expr]) {
        let mut owners = HashMap::<_, Vec<_>>::new();
        for (index, own) in self.enums.iter().enumerate() {
            own.cases.iter().for_each(|case| owners.entry(&case.name).or_default().push(index));
        }
        let cases = deferred.iter().filter_map(|expr| match &expr.kind {
            ExprKind::Case(_, name) => Some((*expr, name, owners.get(name).map(|it| &it[..]))),
            _ => None,
        });
        for (expr, _, owners) in cases.clone() {
            if let (None, Some(&[only])) = (self.so_far(expr), owners) {
                self.require(expr, Ty::Enum(only));
            }
        }
        for (expr, name, owners) in cases {
            let cause = match self.so_far(expr) {
                Some(Ty::Enum(own)) if self.enums[own].positions.contains_key(&**name) => continue,
                Some(Ty::Enum(own)) => format!("`{}` has no case `{name}`", self.enums[own].name),
                _ if owners.is_none() => format!("no enum has a case `{name}`"),
                Some(ty) => format!("this is a case, but {} is needed here", self.described(ty)),
                None => format!("several enums have a case `{name}`; write the name of one"),
            };
            self.fail(&expr.place, cause);
        }
    }

    /// A function is given the raw value of a case.
    fn settle_arguments(&mut self, call: &Expr) {
        let ExprKind::Call(name, args) = &call.kind else { return };
        for (index, arg) in args.iter().enumerate() {
            let wanted = match builtins::signature(name) {
                Some((params, _)) => self.slot(params.get(index).copied().flatten()),
                None => match (&self.functions[&**name], self.functions[&**name].params.get(index))
                {
                    (Function { is_defined: true, .. }, Some(&slot)) => self.slot(self.known[slot]),
                    (_, Some(&slot)) => slot,
                    (_, None) => continue,
                },
            };
            let found = match self.so_far(arg) {
                Some(Ty::Enum(own)) => self.slot(Some(self.enums[own].raw)),
                _ => arg.slot.get(),
            };
            self.join(wanted, found, arg);
        }
    }
}
