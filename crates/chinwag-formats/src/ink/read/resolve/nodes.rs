//! Makes the model's nodes.

use std::mem::replace;

use super::Resolver;
use crate::ink::model::{Branch, Choice, Expr, Kind, Node, Operator, VariableId, VariableKind};
use crate::ink::read::faults::Outcome;
use crate::ink::read::tree::{self, Call, Form, Item, Term, Way};

impl Resolver<'_> {
    pub fn block(&mut self, items: Vec<Item>) -> Vec<Node> {
        let (outer, mut nodes) = (self.at, Vec::with_capacity(items.len()));
        for Item { at, form } in items {
            if self.faults.is_full() {
                break;
            }
            self.at = at;
            let outcome = self.kind(form);
            nodes.extend(self.faults.note(outcome).flatten().map(|kind| Node { at, kind }));
        }
        self.at = outer;
        nodes
    }

    fn kind(&mut self, form: Form) -> Outcome<Option<Kind>> {
        Ok(Some(match form {
            Form::Plain(kind) => kind,
            Form::Todo(task) => Kind::Comment(task),
            Form::Print(value) => Kind::Print(self.value(value)?),
            Form::Run(call) => Kind::Run(self.value(call)?),
            Form::If { subject, branches } => self.conditional(subject, branches),
            Form::Sequence { order, branches } => {
                let branches = branches.into_iter().map(|it| self.block(it)).collect();
                Kind::Sequence { order, branches }
            }
            Form::Step { name, operator, amount } => {
                let variable = self.assignable(&name)?;
                let old = Expr::Variable(variable).into();
                let value = Expr::Binary(old, operator, self.test(amount)?.into());
                Kind::Assign { variable, value, declares: false }
            }
            Form::Assign { name, value, declares } if !(declares && self.in_string) => {
                let variable = self.assignable(&name)?;
                self.passed.extend(declares.then_some(variable));
                Kind::Assign { variable, value: self.value(value)?, declares }
            }
            _ if self.in_string => {
                return self.fail("a string cannot have diverts, choices or declarations in it");
            }
            form => return self.statement(form),
        }))
    }

    /// What cannot stand in a string.
    fn statement(&mut self, form: Form) -> Outcome<Option<Kind>> {
        Ok(Some(match form {
            Form::Tag(_) if self.in_tag => {
                return self.fail("a `#` in the braces of another tag cannot be imported");
            }
            Form::Tag(items) => {
                self.in_tag = true;
                let nodes = self.block(items);
                self.in_tag = false;
                Kind::Tag(nodes)
            }
            Form::Global { name, value, is_constant } => {
                return self.global(&name, value, is_constant);
            }
            Form::List { name, .. } => {
                let list = self.names.lists.get(&name);
                return Ok(list.map(|&it| Kind::Declaration(self.story.lists[it].variable)));
            }
            Form::External { name, .. } => {
                return Ok(self.names.externals.get(&name).map(|&it| Kind::External(it)));
            }
            Form::Return(_) if !self.in_function() => {
                return self.fail("`return` can stand only in a function");
            }
            Form::Return(value) => Kind::Return(value.map(|it| self.value(it)).transpose()?),
            Form::Go(..) | Form::TunnelReturn(Some(_)) if self.in_function() => {
                return self.fail("a function cannot divert");
            }
            Form::Choice(_) if self.in_function() => {
                return self.fail("a function cannot have choices");
            }
            Form::Go(way, call) => self.go(way, call)?,
            Form::TunnelReturn(call) => {
                Kind::TunnelReturn(call.map(|it| self.jump(it)).transpose()?)
            }
            Form::Choice(choice) => self.choice(*choice),
            _ => return Ok(None),
        }))
    }

    fn go(&mut self, way: Way, call: Call) -> Outcome<Kind> {
        Ok(match (call.path.as_str(), way) {
            ("DONE", _) => Kind::Done,
            ("END", _) => Kind::End,
            (_, Way::Divert) => Kind::Divert(self.jump(call)?),
            (_, Way::Tunnel) => Kind::Tunnel(self.jump(call)?),
            (_, Way::Thread) => Kind::Thread(self.jump(call)?),
        })
    }

    fn conditional(&mut self, subject: Option<Term>, written: Vec<tree::Branch>) -> Kind {
        let subject = subject.and_then(|it| self.noted_test(it));
        let branches = written.into_iter().map(|tree::Branch { at, test, body }| {
            let outer = replace(&mut self.at, at);
            let test = test.and_then(|it| self.noted_test(it));
            self.at = outer;
            Branch { at, test, body: self.block(body) }
        });
        Kind::If { subject, branches: branches.collect() }
    }

    fn choice(&mut self, choice: tree::Choice) -> Kind {
        let conditions = choice.conditions.into_iter().filter_map(|it| self.noted_test(it));
        Kind::Choice(Box::new(Choice {
            place: choice.place,
            is_sticky: choice.is_sticky,
            is_fallback: choice.is_fallback,
            condition: conditions
                .reduce(|all, it| Expr::Binary(all.into(), Operator::And, it.into())),
            start: self.block(choice.start),
            bracketed: self.block(choice.bracketed),
            body: self.block(choice.body),
        }))
    }

    /// A fault in a condition does not hide those in the lines under it.
    fn noted_test(&mut self, term: Term) -> Option<Expr> {
        let outcome = self.test(term);
        self.faults.note(outcome)
    }

    /// None for a constant that is declared again.
    fn global(&mut self, name: &str, value: Term, is_constant: bool) -> Outcome<Option<Kind>> {
        let id =
            if is_constant { self.names.constants.get(name).copied() } else { self.variable(name) };
        let Some(id) = id else { return Ok(None) };
        let (is_first, value) = (self.passed.insert(id), self.value(value)?);
        let is_fixed = match value {
            Expr::Variable(it) => {
                matches!(self.story.variables[it].kind, VariableKind::Constant(_))
            }
            _ => !matches!(value, Expr::Count(_)),
        };
        if !is_fixed {
            return self.fail("a first value can name only a constant or a list item");
        }
        let variable = &mut self.story.variables[id];
        match &mut variable.kind {
            VariableKind::Global(first) | VariableKind::Constant(first) if is_first => {
                *first = value
            }
            VariableKind::Constant(first) if !is_same(first, &value) => {
                let line = self.line(self.story.variables[id].at, self.at);
                return self.fail(format!("the constant `{name}` has another value on {line}"));
            }
            _ => return Ok(None),
        }
        Ok(Some(Kind::Declaration(id)))
    }

    pub fn assignable(&self, name: &str) -> Outcome<VariableId> {
        match self.variable(name) {
            Some(variable) => Ok(variable),
            None if self.names.constants.contains_key(name) => {
                self.fail(format!("`{name}` is a constant, and cannot be changed"))
            }
            None => self.unknown("variable", name, Self::value_names),
        }
    }
}

fn is_same(first: &Expr, second: &Expr) -> bool {
    match (first, second) {
        (Expr::Text(first), Expr::Text(second)) => {
            first.iter().map(|it| &it.kind).eq(second.iter().map(|it| &it.kind))
        }
        _ => first == second,
    }
}
