//! Python as Chinwag code. Whatever has no exact equivalent translates as `None`.

use std::collections::HashMap;

use super::python::{Statement, Value};
use super::scope::{Kind, Scope};
use super::titles::title;
use crate::writer::{Expr, Op, Text, Type, Writer};

/// A longer value is kept in a variable, so that `a = a + a` cannot grow without bound.
const MAX_SUBSTITUTED_LENGTH: usize = 80;
const MAX_PHRASES_IN_METHOD: usize = 50;

/// Whose variable or method something is.
enum Owner<'a> {
    Talk,
    Npc,
    Player,
    Character(&'a str),
    Quest(&'a str),
}

/// Translates one piece of code.
pub struct Translator<'a, 'v> {
    scope: &'a mut Scope<'v>,
    /// Whether bare names become variables. If not, each use of one is replaced by its value.
    stores_locals: bool,
    /// Each bare name's value, and the count of effects at which it was worked out.
    locals: HashMap<String, (Expr, usize)>,
    effects: usize,
    depth: usize,
}

impl<'a, 'v> Translator<'a, 'v> {
    pub fn new(scope: &'a mut Scope<'v>, stores_locals: bool) -> Self {
        Self { scope, stores_locals, locals: HashMap::new(), effects: 0, depth: 0 }
    }

    /// Whether a node's condition passes, for which its value must be exactly 1.
    pub fn passes(&mut self, value: &Value) -> Option<Expr> {
        Some(match value {
            Value::Binary(left, "and", right) => {
                self.truthy(left)?.binary(Op::And, self.passes(right)?)
            }
            // The left side is the value unless it is 0, so a 2 there fails whatever follows.
            Value::Binary(left, "or", right) if !is_boolean(left) => {
                let second = self.truthy(left)?.negated().binary(Op::And, self.passes(right)?);
                self.passes(left)?.binary(Op::Or, second)
            }
            Value::Binary(left, "or", right) => {
                self.truthy(left)?.binary(Op::Or, self.passes(right)?)
            }
            _ if is_boolean(value) => self.truthy(value)?,
            _ => self.number(value)?.binary(Op::Equal, Expr::Int(1)),
        })
    }

    /// Rows that all come from one line of the file.
    pub fn statements(&mut self, statements: &[Statement], line: u32) -> Option<Writer> {
        let mut out = Writer::new();
        out.at(line);
        for statement in statements {
            match statement {
                Statement::Assign(Value::Name(local), value) => {
                    if let Some(row) = self.assign_local(local, value)? {
                        out.row(row);
                    }
                }
                Statement::Assign(Value::Field(owner, name), value) => {
                    out.row(self.assign(owner, name, value)?);
                }
                Statement::Call(Value::Field(owner, method), args) => {
                    out.row(self.call(owner, method, args)?);
                }
                Statement::If(arms, otherwise) => {
                    for (index, (test, body)) in arms.iter().enumerate() {
                        let keyword = if index == 0 { "if" } else { "else if" };
                        out.row(format_args!("{keyword} {}", self.truthy(test)?));
                        self.block(body, line, &mut out)?;
                    }
                    if !otherwise.is_empty() {
                        out.row("else");
                        self.block(otherwise, line, &mut out)?;
                    }
                }
                _ => return None,
            }
        }
        Some(out)
    }

    /// The text that a method picks. Its phrases are added to `phrases`, each as a row.
    pub fn picked_text(&mut self, body: &[Statement], phrases: &mut Vec<String>) -> Option<Expr> {
        let (mut cases, mut last) = (Vec::new(), Expr::text(""));
        for statement in body {
            let (arms, otherwise) = match statement {
                Statement::Assign(Value::Name(local), value) => {
                    self.assign_local(local, value)?;
                    continue;
                }
                Statement::Return(value) => {
                    last = self.phrase(value, phrases)?;
                    break;
                }
                Statement::If(arms, otherwise) => (arms, otherwise),
                _ => return None,
            };
            self.depth += 1;
            for (test, body) in arms {
                always_returns(body).then_some(())?;
                cases.push((self.truthy(test)?, self.picked_text(body, phrases)?));
            }
            if !otherwise.is_empty() {
                always_returns(otherwise).then_some(())?;
                last = self.picked_text(otherwise, phrases)?;
            }
            self.depth -= 1;
            if !otherwise.is_empty() {
                break;
            }
        }
        let cases = (cases.len() <= MAX_PHRASES_IN_METHOD).then_some(cases)?.into_iter();
        Some(cases.rfold(last, |otherwise, (test, text)| Expr::choose(test, text, otherwise)))
    }

    fn phrase(&mut self, value: &Value, phrases: &mut Vec<String>) -> Option<Expr> {
        let text = match value {
            Value::Call(callee, args) if **callee == Value::Name("_".into()) => match &args[..] {
                [Value::Text(text)] => text,
                _ => return None,
            },
            Value::Text(text) => text,
            _ => return None,
        };
        let words = text.trim();
        if words.is_empty() {
            return Some(Expr::text(text));
        }
        let name = self.scope.phrase(words, &title(words));
        phrases.push(format!("phrase {name}: {}", Text::plain(words)));
        // A phrase keeps no blanks around its words.
        let (before, after) = text.split_once(words)?;
        let parts = [Expr::text(before), Expr::name(name, Type::Text), Expr::text(after)];
        let parts = parts.into_iter().filter(|part| *part != Expr::text(""));
        parts.reduce(|joined, part| joined.binary(Op::Add, part))
    }

    fn block(&mut self, body: &[Statement], line: u32, out: &mut Writer) -> Option<()> {
        self.depth += 1;
        let rows = self.statements(body, line).filter(|rows| !rows.is_empty())?;
        self.depth -= 1;
        out.block(|out| out.append(rows));
        Some(())
    }

    /// The row that sets a bare name, if it needs one.
    fn assign_local(&mut self, name: &str, value: &Value) -> Option<Option<String>> {
        let value = self.number(value)?;
        if self.stores_locals {
            let variable = self.scope.variable(Kind::Local, name);
            self.locals.insert(name.to_owned(), (variable.clone(), 0));
            return Some(Some(set_row(variable, value)));
        }
        let is_substitutable = self.depth == 0 && value.to_string().len() <= MAX_SUBSTITUTED_LENGTH;
        self.locals.insert(name.to_owned(), (value, self.effects));
        is_substitutable.then_some(None)
    }

    fn assign(&mut self, owner: &Value, name: &str, value: &Value) -> Option<String> {
        let variable = self.variable(owner, name).filter(|it| !matches!(it, Expr::If(_)))?;
        let value = self.number(value)?;
        self.effects += 1;
        Some(set_row(variable, value))
    }

    fn call(&mut self, owner: &Value, method: &str, args: &[Value]) -> Option<String> {
        if let ("set_val" | "set", [Value::Text(name), value]) = (method, args) {
            return self.assign(owner, name, value);
        }
        let mut values = vec![match self.owner(owner)? {
            _ if matches!(method, "set_val" | "set") => return None,
            Owner::Npc => Expr::name("npc", Type::Speaker),
            Owner::Player => Expr::name("player", Type::Speaker),
            Owner::Character(name) => Expr::call("speaker", [Expr::text(name)], Type::Speaker),
            Owner::Talk | Owner::Quest(_) => return None,
        }];
        for arg in args {
            values.push(match arg {
                Value::Text(text) => Expr::text(text),
                _ => self.number(arg)?,
            });
        }
        self.effects += 1;
        Some(format!("do {}", Expr::call(self.scope.command(method), values, Type::Any)))
    }

    fn truthy(&mut self, value: &Value) -> Option<Expr> {
        Some(match value {
            Value::Not(inner) => self.truthy(inner)?.negated(),
            Value::Binary(left, sign @ ("and" | "or"), right) => {
                let op = if *sign == "and" { Op::And } else { Op::Or };
                self.truthy(left)?.binary(op, self.truthy(right)?)
            }
            Value::Binary(left, sign, right) if let Some(op) = comparison(sign) => {
                self.number(left)?.binary(op, self.number(right)?)
            }
            _ => self.number(value)?.truthy(),
        })
    }

    fn number(&mut self, value: &Value) -> Option<Expr> {
        if is_boolean(value) {
            return Some(Expr::choose(self.truthy(value)?, Expr::Int(1), Expr::Int(0)));
        }
        match value {
            Value::Int(number) => Some(Expr::Int(*number)),
            Value::Name(name) => match (self.locals.get(name), name.as_str()) {
                (Some((value, effects)), _) => {
                    (self.stores_locals || *effects == self.effects).then(|| value.clone())
                }
                (None, "True" | "False") => Some(Expr::Int(i64::from(name == "True"))),
                (None, _) => self.scope.constant(name),
            },
            Value::Field(owner, name) => self.variable(owner, name),
            Value::Call(callee, args) => match (&**callee, &args[..]) {
                (Value::Field(owner, method), [Value::Text(name)])
                    if method == "get_val" || method == "get" =>
                {
                    self.variable(owner, name)
                }
                _ => None,
            },
            Value::Negate(inner) => Some(Expr::Negate(self.number(inner)?.into())),
            Value::Binary(left, sign, right) => {
                let (left, right) = (self.number(left)?, self.number(right)?);
                Some(match *sign {
                    "+" => left.binary(Op::Add, right),
                    "-" => left.binary(Op::Subtract, right),
                    "*" => left.binary(Op::Multiply, right),
                    "&" => Expr::call("bit_and", [left, right], Type::Int),
                    "|" => Expr::call("bit_or", [left, right], Type::Int),
                    "^" => Expr::call("bit_xor", [left, right], Type::Int),
                    _ => return None,
                })
            }
            Value::Text(_) | Value::Not(_) => None,
        }
    }

    fn variable(&mut self, owner: &Value, name: &str) -> Option<Expr> {
        Some(match self.owner(owner)? {
            Owner::Talk => self.scope.variable(Kind::Talk, name),
            Owner::Npc => self.scope.variable(Kind::Npc, name),
            Owner::Player if name == "gender" => {
                let is_female = self.scope.gender().binary(Op::Equal, Expr::text("female"));
                Expr::choose(is_female, Expr::Int(0), Expr::Int(1))
            }
            Owner::Player => self.scope.variable(Kind::Player, name),
            Owner::Character(who) => self.scope.variable(Kind::Npc, name).of(Expr::text(who)),
            Owner::Quest(quest) => self.scope.quest_variable(quest, name),
        })
    }

    fn owner<'o>(&self, owner: &'o Value) -> Option<Owner<'o>> {
        let Value::Name(name) = owner else { return None };
        Some(match name.as_str() {
            _ if self.locals.contains_key(name) || self.scope.imported.contains(name) => {
                return None;
            }
            "self" => Owner::Talk,
            "the_npc" => Owner::Npc,
            "the_player" => Owner::Player,
            _ if name.starts_with(char::is_uppercase) => Owner::Character(name),
            _ if name.contains(' ') => return None,
            _ => Owner::Quest(name),
        })
    }
}

fn set_row(variable: Expr, value: Expr) -> String {
    match value {
        Expr::Binary(left, op @ (Op::Add | Op::Subtract), step) if *left == variable => {
            format!("set {variable} {op}= {step}")
        }
        _ => format!("set {variable} = {value}"),
    }
}

fn comparison(sign: &str) -> Option<Op> {
    Some(match sign {
        "==" => Op::Equal,
        "!=" => Op::NotEqual,
        "<" => Op::Less,
        "<=" => Op::LessOrEqual,
        ">" => Op::Greater,
        ">=" => Op::GreaterOrEqual,
        _ => return None,
    })
}

/// Whether the value can only be 0 or 1.
fn is_boolean(value: &Value) -> bool {
    match value {
        Value::Not(_) => true,
        Value::Binary(_, "and", right) => is_boolean(right),
        Value::Binary(left, "or", right) => is_boolean(left) && is_boolean(right),
        Value::Binary(_, sign, _) => comparison(sign).is_some(),
        _ => false,
    }
}

fn always_returns(body: &[Statement]) -> bool {
    body.iter().any(|statement| match statement {
        Statement::Return(_) => true,
        Statement::If(arms, otherwise) => {
            always_returns(otherwise) && arms.iter().all(|(_, body)| always_returns(body))
        }
        _ => false,
    })
}
