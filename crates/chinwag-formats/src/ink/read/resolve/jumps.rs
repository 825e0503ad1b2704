//! Diverts, calls and divert targets, with their arguments.

use super::Resolver;
use super::builtins::builtin;
use crate::ink::model::{Builtin, Expr, FlowKind, Jump, PlaceId, ROOT, Target};
use crate::ink::read::faults::Outcome;
use crate::ink::read::tree::{Call, Parameter, Term};

impl Resolver<'_> {
    /// A divert, tunnel or thread.
    pub fn jump(&mut self, call: Call) -> Outcome<Jump> {
        let target = self.destination(&call.path)?;
        if self.is_function(target) {
            let path = call.path;
            return self.fail(format!("`{path}` is a function, so it is called: `~ {path}()`"));
        }
        self.pass(target, call)
    }

    pub fn address(&self, Call { path, arguments }: &Call) -> Outcome<Expr> {
        let Target::Place(place) = self.destination(path)? else {
            return self.fail(format!("`{path}` is a variable, so it needs no `->` here"));
        };
        if !arguments.is_empty() {
            self.fail("a divert target cannot hold arguments")
        } else if self.parameters(place).iter().any(|it| it.is_reference) {
            self.fail(format!("`{path}` has a `ref` parameter, so it cannot be kept as a target"))
        } else {
            Ok(Expr::Address(place))
        }
    }

    pub fn call(&mut self, call: Call) -> Outcome<Expr> {
        let name = &call.path;
        if let Some((builtin, count)) = builtin(name) {
            self.check_count(&call, count)?;
            self.builtin(builtin, call)
        } else if let Some(&list) = self.names.lists.get(name) {
            self.check_count(&call, call.arguments.len().min(1))?;
            Ok(Expr::FromList(list, self.values(call.arguments)?.pop().map(Box::new)))
        } else if let Some(&id) = self.names.externals.get(name) {
            self.check_count(&call, self.story.externals[id].parameters.len())?;
            let arguments = match self.place(self.flow, name) {
                Some(fallback) => self.call_of(Target::Place(fallback), call)?.arguments,
                None => self.values(call.arguments)?,
            };
            Ok(Expr::External(id, arguments))
        } else {
            let target = self.target(name, "function")?;
            self.call_of(target, call).map(Expr::Call)
        }
    }

    fn call_of(&mut self, target: Target, call: Call) -> Outcome<Jump> {
        if matches!(target, Target::Place(_)) && !self.is_function(target) {
            return self.fail(format!("`{}` is called, but is not a function", call.path));
        }
        self.pass(target, call)
    }

    fn builtin(&mut self, builtin: Builtin, Call { path, arguments }: Call) -> Outcome<Expr> {
        let arguments = self.values(arguments)?;
        match builtin {
            Builtin::TurnsSince | Builtin::ReadCount
                if !matches!(arguments[..], [Expr::Address(_) | Expr::Variable(_)]) =>
            {
                self.fail(format!("`{path}` needs a divert target, as in `{path}(-> knot)`"))
            }
            Builtin::Random | Builtin::SeedRandom
                if arguments.iter().any(|it| matches!(it, Expr::Float(_) | Expr::Bool(_))) =>
            {
                self.fail(format!("`{path}` takes only whole numbers"))
            }
            _ => Ok(Expr::Builtin(builtin, arguments)),
        }
    }

    /// Where an arrow points.
    fn destination(&self, path: &str) -> Outcome<Target> {
        if builtin(path).is_some() || self.names.externals.contains_key(path) {
            self.fail(format!("`{path}` can only be called: `~ {path}()`"))
        } else if path == "DONE" || path == "END" {
            self.fail(format!("`{path}` is no place, so it can stand only in a plain divert"))
        } else {
            self.target(path, "knot, stitch or label")
        }
    }

    fn target(&self, path: &str, what: &str) -> Outcome<Target> {
        let name = path.split('.').next().unwrap_or(path);
        let place = self.place(self.flow, path).map(Target::Place);
        let Some(variable) = self.variable(name) else {
            if place.is_none() && self.names.constants.contains_key(path) {
                return self.fail(format!("ink cannot go to a constant; make `{path}` a `VAR`"));
            }
            return place.map_or_else(|| self.unknown(what, path, Self::place_names), Ok);
        };
        let is_early = match self.names.homes.get(&variable) {
            Some(&home) => {
                (home == self.flow || self.flow == ROOT) && !self.passed.contains(&variable)
            }
            None => false,
        };
        let parameter = self.story.flows[self.flow].parameters.binary_search(&variable).ok();
        if is_early {
            place
                .map_or_else(|| self.fail(format!("`{name}` is gone to before it is declared")), Ok)
        } else if parameter.is_some_and(|it| !self.parameters(self.flow)[it].is_target) {
            self.fail(format!(
                "`{name}` is used as a target, so declare the parameter as `-> {name}`"
            ))
        } else {
            Ok(Target::Variable(variable))
        }
    }

    fn is_function(&self, target: Target) -> bool {
        let Target::Place(place) = target else { return false };
        self.story.flows.get(place).is_some_and(|it| it.kind == FlowKind::Function)
    }

    fn parameters(&self, place: PlaceId) -> &[Parameter] {
        self.names.scopes.get(place).map_or(&[], |it| &it.parameters)
    }

    fn check_count(&self, call: &Call, wanted: usize) -> Outcome<()> {
        let (path, given) = (&call.path, call.arguments.len());
        let plural = if wanted == 1 { "" } else { "s" };
        match given == wanted {
            true => Ok(()),
            false => {
                self.fail(format!("`{path}` takes {wanted} argument{plural}, but is given {given}"))
            }
        }
    }

    fn values(&mut self, terms: Vec<Term>) -> Outcome<Vec<Expr>> {
        terms.into_iter().map(|it| self.value(it)).collect()
    }

    fn pass(&mut self, target: Target, call: Call) -> Outcome<Jump> {
        let Target::Place(place) = target else {
            return Ok(Jump { target, arguments: self.values(call.arguments)? });
        };
        self.check_count(&call, self.parameters(place).len())?;
        let terms = call.arguments.into_iter().enumerate();
        let arguments = terms.map(|(index, term)| self.argument(place, index, term));
        Ok(Jump { target, arguments: arguments.collect::<Outcome<_>>()? })
    }

    fn argument(&mut self, place: PlaceId, index: usize, term: Term) -> Outcome<Expr> {
        let Parameter { name, is_reference, is_target } = &self.parameters(place)[index];
        match &term {
            _ if !is_reference && !is_target => self.value(term),
            Term::Name(path) if self.place(self.flow, path).is_none() => match is_reference {
                true => self.assignable(path).map(Expr::Variable),
                false => self.value(term),
            },
            _ if *is_reference => self.fail(format!("`ref {name}` must be given a variable")),
            Term::Address(_) => self.value(term),
            _ => self.fail(format!("`-> {name}` must be given a divert target, such as `-> knot`")),
        }
    }
}
