//! Makes the model's expressions.

use std::collections::HashSet;
use std::mem::replace;

use super::Resolver;
use crate::ink::model::{Expr, Operator};
use crate::ink::read::faults::Outcome;
use crate::ink::read::tree::{Item, Term};

impl Resolver<'_> {
    pub fn value(&mut self, term: Term) -> Outcome<Expr> {
        match term {
            Term::Bool(truth) => Ok(Expr::Bool(truth)),
            Term::Int(number) => Ok(Expr::Int(number)),
            Term::Float(number) => Ok(Expr::Float(number)),
            Term::Text(items) => Ok(self.string(items)),
            Term::Address(call) => self.address(&call),
            Term::Items(paths) => self.items(&paths),
            Term::Name(path) => self.named(&path),
            Term::Call(call) => self.call(call),
            Term::Step(..) => self.fail("`++` and `--` belong on a `~` line of their own"),
            Term::Not(inner) => self.test(*inner).map(|it| Expr::Not(it.into())),
            Term::Negate(inner) => self.test(*inner).map(|it| Expr::Negate(it.into())),
            Term::Binary(left, operator, right) => self.binary(*left, operator, *right),
        }
    }

    /// A value where a divert target makes no sense.
    pub fn test(&mut self, term: Term) -> Outcome<Expr> {
        match &term {
            Term::Address(call) => {
                let path = &call.path;
                self.fail(format!(
                    "`-> {path}` cannot be used like this; its read count is `{path}`"
                ))
            }
            _ => self.value(term),
        }
    }

    fn binary(&mut self, left: Term, operator: Operator, right: Term) -> Outcome<Expr> {
        if operator == Operator::Has && matches!(left, Term::Not(_)) {
            return self.fail("this `not` applies only to the left side; write `not (a ? b)`");
        }
        let may_point = |it: &Term| matches!(it, Term::Address(_) | Term::Name(_));
        let compares = matches!(operator, Operator::Equal | Operator::NotEqual);
        let side = if compares && may_point(&left) && may_point(&right) {
            Self::value
        } else {
            Self::test
        };
        Ok(Expr::Binary(side(self, left)?.into(), operator, side(self, right)?.into()))
    }

    fn string(&mut self, items: Vec<Item>) -> Expr {
        let outer = replace(&mut self.in_string, true);
        let nodes = self.block(items);
        self.in_string = outer;
        Expr::Text(nodes)
    }

    fn items(&self, paths: &[String]) -> Outcome<Expr> {
        let (mut items, mut seen) = (Vec::new(), HashSet::new());
        for path in paths {
            match self.item(path)? {
                Some(item) => items.extend(seen.insert(item).then_some(item)),
                None if paths.len() == 1 && self.variable(path).is_some() => {
                    return self
                        .fail(format!("ink takes `({path})` for a list; drop the brackets"));
                }
                None => return self.unknown("list item", path, Self::value_names),
            }
        }
        Ok(Expr::Items(items))
    }

    fn named(&self, path: &str) -> Outcome<Expr> {
        if let Some(&constant) = self.names.constants.get(path) {
            Ok(Expr::Variable(constant))
        } else if let Some(item) = self.item(path)? {
            Ok(Expr::Items(vec![item]))
        } else if let Some(place) = self.place(self.flow, path) {
            Ok(Expr::Count(place))
        } else if let Some(variable) = self.variable(path) {
            Ok(Expr::Variable(variable))
        } else {
            self.unknown("variable, list item or place", path, |it| {
                [it.value_names(), it.place_names()].concat()
            })
        }
    }
}
