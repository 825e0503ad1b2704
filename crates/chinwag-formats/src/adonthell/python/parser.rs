//! Rows of tokens as statements and expressions.

use std::iter::Peekable;
use std::slice::Iter;

use super::tokens::{Row, Token, rows};
use super::{Parsed, Statement, Value};
use crate::tokens::{Levels, TokenCursor};

const MAX_BLOCK_DEPTH: usize = 20;
/// A translation may be twice as deep, and must stay within what a script allows.
const MAX_VALUE_DEPTH: usize = 25;

/// Unlike in C, the operators on bits bind tighter than comparisons.
const LEVELS: &Levels<&str> = &[
    &[("or", "or")],
    &[("and", "and")],
    &[("==", "=="), ("!= <>", "!="), ("<", "<"), ("<=", "<="), (">", ">"), (">=", ">=")],
    &[("|", "|")],
    &[("^", "^")],
    &[("&", "&")],
    &[("+", "+"), ("-", "-")],
    &[("*", "*")],
];
const COMPARISON: usize = 2;

/// One expression, which may end in a colon.
pub fn expression(code: &str) -> Option<Parsed<Value>> {
    let Parsed { code: rows, comments } = rows(code)?;
    let [row] = &rows[..] else { return None };
    let mut tokens = Tokens(&row.tokens);
    let value = tokens.value(0)?;
    tokens.eat(":");
    tokens.0.is_empty().then_some(Parsed { code: value, comments })
}

pub fn statements(code: &str) -> Option<Parsed<Vec<Statement>>> {
    let Parsed { code: rows, comments } = rows(code)?;
    let mut rows = rows.iter().peekable();
    let code = block(&mut rows, 0)?;
    rows.next().is_none().then_some(Parsed { code, comments })
}

/// The rows that are indented like the next one.
fn block(rows: &mut Peekable<Iter<Row>>, depth: usize) -> Option<Vec<Statement>> {
    let indent = rows.peek().map_or(0, |row| row.indent);
    let mut statements = Vec::new();
    while let Some(row) = rows.next_if(|row| row.indent == indent) {
        let mut tokens = Tokens(&row.tokens);
        if !tokens.eat("if") {
            statements.extend(tokens.simple_statements()?);
            continue;
        }
        let body = |rows: &mut Peekable<Iter<Row>>, mut tokens: Tokens| {
            tokens.require(":")?;
            if !tokens.0.is_empty() {
                return tokens.simple_statements();
            }
            let opens = rows.peek()?.indent > indent && depth < MAX_BLOCK_DEPTH;
            if opens { block(rows, depth + 1) } else { None }
        };
        let mut arms = vec![(tokens.value(0)?, body(rows, tokens)?)];
        while let Some(mut tokens) = continuation(rows, indent, "elif") {
            arms.push((tokens.value(0)?, body(rows, tokens)?));
        }
        let otherwise = match continuation(rows, indent, "else") {
            Some(tokens) => body(rows, tokens)?,
            None => Vec::new(),
        };
        statements.push(Statement::If(arms, otherwise));
    }
    Some(statements)
}

/// The rest of the next row, if that opens with the keyword.
fn continuation<'a>(
    rows: &mut Peekable<Iter<'a, Row>>,
    indent: usize,
    keyword: &'static str,
) -> Option<Tokens<'a>> {
    let row =
        rows.next_if(|row| row.indent == indent && row.tokens[0] == Token::Symbol(keyword))?;
    Some(Tokens(&row.tokens[1..]))
}

struct Tokens<'a>(&'a [Token]);

impl TokenCursor for Tokens<'_> {
    fn eat(&mut self, token: &str) -> bool {
        matches!(self.0, [Token::Symbol(next), ..] if *next == token)
            && self.0.split_off_first().is_some()
    }
}

impl<'a> Tokens<'a> {
    /// The statements up to the end of the row.
    fn simple_statements(mut self) -> Option<Vec<Statement>> {
        let mut statements = Vec::new();
        while !self.0.is_empty() {
            if !self.eat("pass") {
                statements.push(self.simple_statement()?);
            }
            if !self.0.is_empty() {
                self.require(";")?;
            }
        }
        Some(statements)
    }

    fn simple_statement(&mut self) -> Option<Statement> {
        if self.eat("return") {
            return self.value(0).map(Statement::Return);
        }
        let left = self.value(0)?;
        match (self.eat_any("= += -= *= &= |= ^="), left) {
            (Some("="), left) => Some(Statement::Assign(left, self.value(0)?)),
            (Some(sign), left) => {
                let value = Value::Binary(left.clone().into(), &sign[..1], self.value(0)?.into());
                Some(Statement::Assign(left, value))
            }
            (None, Value::Call(callee, args)) => Some(Statement::Call(*callee, args)),
            (None, _) => None,
        }
    }

    /// An expression whose operators are at `loosest` in [`LEVELS`], or tighter.
    fn value(&mut self, loosest: usize) -> Option<Value> {
        let first = if loosest <= COMPARISON && self.eat("not") {
            Value::Not(self.value(COMPARISON)?.into())
        } else {
            self.operand()?
        };
        let mut last_level = None;
        let value = self.operators(LEVELS, loosest, first, |tokens, left, op, level| {
            // `a < b < c` does not mean `(a < b) < c`.
            if last_level.replace(level) == Some(COMPARISON) && level == COMPARISON {
                return Err(());
            }
            Ok(Value::Binary(left.into(), op, tokens.value(level + 1).ok_or(())?.into()))
        });
        value.ok().filter(|value| value.depth() <= MAX_VALUE_DEPTH)
    }

    fn operand(&mut self) -> Option<Value> {
        let mut value = match self.0.split_off_first()? {
            Token::Int(number) => Value::Int(*number),
            Token::Text(text) => Value::Text(text.clone()),
            Token::Name(first) => {
                let words = [first.as_str()].into_iter().chain(std::iter::from_fn(|| self.name()));
                Value::Name(words.collect::<Vec<_>>().join(" "))
            }
            Token::Symbol("-") => return Some(Value::Negate(self.operand()?.into())),
            Token::Symbol("(") => {
                let inner = self.value(0)?;
                self.require(")").map(|()| inner)?
            }
            Token::Symbol(_) => return None,
        };
        loop {
            value = match self.eat_any(". (") {
                Some(".") => Value::Field(value.into(), self.name()?.to_owned()),
                Some(_) => {
                    let args = self.arguments(|tokens| tokens.value(0).ok_or(()), |_| Err(()));
                    Value::Call(value.into(), args.ok()?)
                }
                None => return Some(value),
            };
        }
    }

    fn name(&mut self) -> Option<&'a str> {
        let [Token::Name(name), rest @ ..] = self.0 else { return None };
        self.0 = rest;
        Some(name)
    }
}
