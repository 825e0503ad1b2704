//! Typed expressions, printed with no more parentheses than they need.

use std::fmt::{self, Display};

pub use chinwag_syntax::BinaryOp as Op;
use chinwag_syntax::{Precedence, quote};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Type {
    Bool,
    Int,
    Float,
    Text,
    Speaker,
    Any,
}

impl Type {
    /// The narrowest type that holds the values of both.
    pub fn join(self, other: Type) -> Type {
        match (self, other) {
            _ if self == other => self,
            (Type::Int, Type::Float) | (Type::Float, Type::Int) => Type::Float,
            _ => Type::Any,
        }
    }

    pub fn is_number(self) -> bool {
        matches!(self, Type::Int | Type::Float)
    }

    /// The value of something that was never set.
    pub fn zero(self) -> Expr {
        match self {
            Type::Bool => Expr::Bool(false),
            Type::Int | Type::Any => Expr::Int(0),
            Type::Float => Expr::Float(0.0),
            Type::Text | Type::Speaker => Expr::text(""),
        }
    }
}

impl Display for Type {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(match self {
            Type::Bool => "bool",
            Type::Int => "int",
            Type::Float => "float",
            Type::Text => "text",
            Type::Speaker => "speaker",
            Type::Any => "any",
        })
    }
}

/// Its methods recurse, so an importer limits how deep its expressions go.
#[derive(Clone, Debug, PartialEq)]
pub enum Expr {
    Bool(bool),
    Int(i64),
    Float(f64),
    Text(String),
    /// A variable, or anything else that is written as one word: `player.name`, `@12`, a section.
    Name(String, Type),
    /// A query or a built-in function, with the type of its answer.
    Call(String, Vec<Expr>, Type),
    /// `variable of someone`
    Of(Box<Expr>, Box<Expr>),
    Not(Box<Expr>),
    Negate(Box<Expr>),
    Binary(Box<Expr>, Op, Box<Expr>),
    /// `if a then b else c`
    If(Box<[Expr; 3]>),
}

impl Expr {
    pub fn text(text: impl Into<String>) -> Self {
        Expr::Text(text.into())
    }

    pub fn name(name: impl Into<String>, ty: Type) -> Self {
        Expr::Name(name.into(), ty)
    }

    pub fn call(name: impl Into<String>, args: impl Into<Vec<Expr>>, ty: Type) -> Self {
        Expr::Call(name.into(), args.into(), ty)
    }

    pub fn choose(condition: Expr, then: Expr, otherwise: Expr) -> Self {
        Expr::If(Box::new([condition, then, otherwise]))
    }

    pub fn of(self, someone: Expr) -> Self {
        Expr::Of(self.into(), someone.into())
    }

    pub fn binary(self, op: Op, right: Expr) -> Self {
        Expr::Binary(self.into(), op, right.into())
    }

    /// The conditions joined by `and`, unless there are none.
    pub fn all(conditions: impl IntoIterator<Item = Expr>) -> Option<Self> {
        conditions.into_iter().reduce(|all, next| all.binary(Op::And, next))
    }

    /// The conditions joined by `or`, unless there are none.
    pub fn any(conditions: impl IntoIterator<Item = Expr>) -> Option<Self> {
        conditions.into_iter().reduce(|any, next| any.binary(Op::Or, next))
    }

    /// The opposite condition, as a person would put it: `a != b` for `a == b`.
    pub fn negated(self) -> Self {
        match self {
            Expr::Bool(value) => Expr::Bool(!value),
            Expr::Not(inner) if inner.ty() == Type::Bool => *inner,
            Expr::Binary(left, op, right) => match op.opposite() {
                Some(opposite) => Expr::Binary(left, opposite, right),
                None => Expr::Not(Expr::Binary(left, op, right).into()),
            },
            other => Expr::Not(other.into()),
        }
    }

    /// The value as a condition: true unless it is zero or empty.
    pub fn truthy(self) -> Self {
        match (self.ty(), self) {
            (_, Expr::Int(value)) => Expr::Bool(value != 0),
            (Type::Speaker, _) => Expr::Bool(true),
            (Type::Bool | Type::Any, condition) => condition,
            (ty, value) => value.binary(Op::NotEqual, ty.zero()),
        }
    }

    pub fn ty(&self) -> Type {
        match self {
            Expr::Bool(_) | Expr::Not(_) => Type::Bool,
            Expr::Int(_) => Type::Int,
            Expr::Float(_) => Type::Float,
            Expr::Text(_) => Type::Text,
            Expr::Name(_, ty) | Expr::Call(_, _, ty) => *ty,
            Expr::Of(value, _) | Expr::Negate(value) => value.ty(),
            Expr::Binary(left, op, right) if op.is_arithmetic() => left.ty().join(right.ty()),
            Expr::Binary(..) => Type::Bool,
            Expr::If(parts) => parts[1].ty().join(parts[2].ty()),
        }
    }

    fn precedence(&self) -> Precedence {
        match self {
            Expr::Int(..0) | Expr::Negate(_) => Precedence::Negate,
            Expr::Float(value) if value.is_sign_negative() => Precedence::Negate,
            Expr::Of(..) => Precedence::Of,
            Expr::Not(_) => Precedence::Not,
            Expr::Binary(_, op, _) => op.precedence(),
            Expr::If(_) => Precedence::If,
            _ => Precedence::Atom,
        }
    }

    /// The expression, in parentheses unless `bare` accepts its precedence.
    fn operand(&self, bare: impl Fn(Precedence) -> bool) -> impl Display {
        let (open, close) = if bare(self.precedence()) { ("", "") } else { ("(", ")") };
        fmt::from_fn(move |out| write!(out, "{open}{self}{close}"))
    }
}

impl Display for Expr {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Expr::Bool(value) => write!(out, "{value}"),
            Expr::Int(value) => write!(out, "{value}"),
            Expr::Float(value) if value.fract() == 0.0 => write!(out, "{value:.1}"),
            Expr::Float(value) => write!(out, "{value}"),
            Expr::Text(text) => write!(out, "{}", quote(text)),
            Expr::Name(name, _) => out.write_str(name),
            Expr::Call(name, args, _) => {
                let args: Vec<_> = args.iter().map(Expr::to_string).collect();
                write!(out, "{name}({})", args.join(", "))
            }
            Expr::Of(variable, someone) => {
                write!(out, "{variable} of {}", someone.operand(|it| it > Precedence::Of))
            }
            Expr::Not(inner) => write!(out, "not {}", inner.operand(|it| it >= Precedence::Not)),
            Expr::Negate(inner) => write!(out, "-{}", inner.operand(|it| it > Precedence::Negate)),
            Expr::Binary(left, op, right) => {
                let own = op.precedence();
                let left =
                    left.operand(|it| it > own || it == own && own != Precedence::Comparison);
                let right = right.operand(|it| it > own || it == own && own <= Precedence::And);
                write!(out, "{left} {op} {right}")
            }
            Expr::If(parts) => {
                let [condition, then, otherwise] = &**parts;
                let [condition, then] =
                    [condition, then].map(|part| part.operand(|it| it > Precedence::If));
                write!(out, "if {condition} then {then} else {otherwise}")
            }
        }
    }
}
