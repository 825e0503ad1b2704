//! Expressions.

use super::Parser;
use crate::ink::model::Operator::{self, *};
use crate::ink::read::faults::Outcome;
use crate::ink::read::tree::{Call, Form, Path, Term, Way, is_keyword};
use crate::tokens::{Levels, TokenCursor};

const DEEPEST_TERM: usize = 64;
const MOST_OPERATORS: usize = 400;

/// `and` and `or` share a level, and each operator of arithmetic has one of its own.
const LEVELS: &Levels<Operator> = &[
    &[("&& and", And), ("|| or", Or)],
    &[
        ("==", Equal),
        (">=", GreaterOrEqual),
        ("<=", LessOrEqual),
        ("<", Less),
        (">", Greater),
        ("!=", NotEqual),
    ],
    &[("? has", Has), ("!? hasnt", Hasnt), ("^", Intersect)],
    &[("+", Add)],
    &[("-", Subtract)],
    &[("*", Multiply)],
    &[("/", Divide)],
    &[("% mod", Remainder)],
];

impl Parser<'_> {
    /// An expression, and the blanks around it.
    pub fn expression(&mut self) -> Outcome<Option<Term>> {
        if self.term_depth == 0 {
            self.state.operators = 0;
        }
        self.nested(|it| it.attempt(|it| it.binary(0)))
    }

    pub fn required_expression(&mut self, what: &str) -> Outcome<Term> {
        self.expression()?.map_or_else(|| self.expected(what), Ok)
    }

    pub fn check_operators(&self, count: usize) -> Outcome<()> {
        if count > MOST_OPERATORS {
            return self.fail(format!("this expression has more than {MOST_OPERATORS} operators"));
        }
        Ok(())
    }

    fn nested<T>(&mut self, rule: impl FnOnce(&mut Self) -> Outcome<T>) -> Outcome<T> {
        if self.term_depth == DEEPEST_TERM {
            return self.fail(format!("this expression is nested more than {DEEPEST_TERM} deep"));
        }
        self.term_depth += 1;
        let found = rule(self);
        self.term_depth -= 1;
        found
    }

    fn binary(&mut self, loosest: usize) -> Outcome<Option<Term>> {
        let Some(first) = self.unary()? else { return Ok(None) };
        let joined = self.operators(LEVELS, loosest, first, |it, left, operator, level| {
            it.state.operators += 1;
            it.check_operators(it.state.operators)?;
            match it.attempt(|it| it.binary(level + 1))? {
                Some(right) => Ok(Term::Binary(left.into(), operator, right.into())),
                None => it.expected("a value after the operator"),
            }
        });
        joined.map(Some)
    }

    fn unary(&mut self) -> Outcome<Option<Term>> {
        self.blanks();
        if self.rest().starts_with("->") {
            return self.address();
        }
        let term = if self.eat("-") {
            match self.nested(Self::unary)? {
                Some(Term::Int(number)) => Some(Term::Int(-number)),
                Some(Term::Float(number)) => Some(Term::Float(-number)),
                Some(Term::Bool(_)) => return self.fail("`true` and `false` cannot have a `-`"),
                inner => inner.map(|it| Term::Negate(it.into())),
            }
        } else if self.eat("!") || self.keyword("not") {
            self.nested(Self::unary)?.map(|inner| match inner {
                Term::Int(number) => Term::Bool(number == 0),
                Term::Float(number) => Term::Bool(number == 0.0),
                Term::Bool(truth) => Term::Bool(!truth),
                inner => Term::Not(inner.into()),
            })
        } else {
            self.operand()?
        };
        let Some(term) = term else { return Ok(None) };
        self.blanks();
        let term = match (self.eat_any("++ --"), term) {
            (None, term) => term,
            (Some("++"), Term::Name(name)) => Term::Step(name, Add),
            (Some(_), Term::Name(name)) => Term::Step(name, Subtract),
            (Some(sign), _) => return self.fail(format!("only a variable can have `{sign}`")),
        };
        self.blanks();
        Ok(Some(term))
    }

    fn address(&mut self) -> Outcome<Option<Term>> {
        let mut diverts = self.diverts()?.unwrap_or_default();
        Ok(match diverts.pop().map(|it| it.form) {
            Some(Form::Go(Way::Divert, call)) if diverts.is_empty() => Some(Term::Address(call)),
            _ => None,
        })
    }

    fn operand(&mut self) -> Outcome<Option<Term>> {
        if self.eat("(") {
            if let Some(items) = self.attempt(Self::items)? {
                return Ok(Some(Term::Items(items)));
            }
            let Some(inner) = self.expression()? else { return Ok(None) };
            self.expect(")", "to close the `(`")?;
            return Ok(Some(inner));
        } else if self.eat("\"") {
            return self.string().map(Some);
        }
        let start = self.state;
        let Some(name) = self.name() else { return self.number() };
        if self.eat_ahead("(") {
            self.state.calls += 1;
            let call = Call { path: name.to_owned(), arguments: self.call_arguments()? };
            return Ok(Some(Term::Call(call)));
        }
        Ok(match name {
            "true" | "false" => Some(Term::Bool(name == "true")),
            _ if is_keyword(name) => None,
            _ => {
                self.state = start;
                self.path().map(Term::Name)
            }
        })
    }

    /// Names with dots between them. ink lets a last dot pass.
    pub fn path(&mut self) -> Option<Path> {
        let mut path = self.name()?.to_owned();
        while self.eat_ahead(".") {
            self.blanks();
            let Some(part) = self.name() else { break };
            path.extend([".", part]);
        }
        Some(path)
    }

    /// From after the `(`. Even one name in brackets is a list.
    fn items(&mut self) -> Outcome<Option<Vec<Path>>> {
        let mut items = Vec::new();
        while !self.eat_ahead(")") {
            if !items.is_empty() && !self.eat_ahead(",") {
                return Ok(None);
            }
            self.blanks();
            let Some(name) = self.name() else { return Ok(None) };
            items.push(match self.eat(".").then(|| self.name()) {
                None => name.to_owned(),
                Some(Some(item)) => format!("{name}.{item}"),
                Some(None) => return self.expected("the name of a list item"),
            });
        }
        Ok(Some(items))
    }

    /// From after the `(`. ink lets a last comma pass.
    pub fn call_arguments(&mut self) -> Outcome<Vec<Term>> {
        let mut arguments = Vec::new();
        while let Some(argument) = self.expression()? {
            arguments.push(argument);
            if !self.eat(",") {
                break;
            }
        }
        self.expect(")", "after the arguments")?;
        Ok(arguments)
    }

    pub fn number(&mut self) -> Outcome<Option<Term>> {
        let whole = self.take_while(|c| c.is_ascii_digit());
        let number = if whole.is_empty() {
            return Ok(None);
        } else if self.eat(".") {
            let written = format!("{whole}.{}", self.take_while(|c| c.is_ascii_digit()));
            written.parse().ok().filter(|it: &f64| it.is_finite()).map(Term::Float)
        } else {
            whole.parse().ok().map(Term::Int)
        };
        if number.is_some() { Ok(number) } else { self.fail("this number is too large") }
    }

    /// From after the opening quote.
    fn string(&mut self) -> Outcome<Term> {
        self.state.in_string = true;
        let items = self.content()?;
        self.state.in_string = false;
        if items.iter().any(|it| matches!(it.form, Form::Go(..))) {
            return self.fail("a string cannot have a divert in it");
        }
        self.expect("\"", "to close the string")?;
        Ok(Term::Text(items))
    }
}
