//! Expressions and targets.

use std::fmt;

use super::{List, Ref, Str};
use crate::Span;

pub type ExprId = Ref<Expr>;

#[derive(Clone, Copy, Debug)]
pub struct Expr {
    pub kind: ExprKind,
    pub span: Span,
    /// Levels from here down. The parser bounds it, so that an expression is safe to recurse on.
    pub(crate) height: u16,
}

#[derive(Clone, Copy, Debug)]
pub enum ExprKind {
    /// An error was reported here.
    Invalid,
    Bool(bool),
    /// A minus sign directly before a number is part of the number.
    Int(i64),
    Float(f64),
    Text(Str),
    /// A name, with any dots: `gold`, `Mood.calm`, `player.name`, `speaker`.
    Path(Span),
    /// What can only be a speaker's name: `Old Man`, `O'Brien`, `Mr. Smith`.
    Words(Span),
    Not(ExprId),
    Negate(ExprId),
    Binary {
        op: BinaryOp,
        left: ExprId,
        right: ExprId,
    },
    If {
        condition: ExprId,
        then: ExprId,
        otherwise: ExprId,
    },
    /// `trust of Erek`
    Of {
        variable: Span,
        who: ExprId,
    },
    Call(Call),
    /// `.name` after anything but a path: `(a).name`, `owner().name`.
    Field {
        object: ExprId,
        name: Span,
    },
    Seen(Ref<Target>),
    Visits(Ref<Target>),
    Available(Ref<Target>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BinaryOp {
    Or,
    And,
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
    In,
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
}

/// How tightly a kind of expression holds its operands, loosest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Precedence {
    If,
    Or,
    And,
    Not,
    Comparison,
    Sum,
    Product,
    Negate,
    Of,
    Atom,
}

impl BinaryOp {
    pub fn precedence(self) -> Precedence {
        match self {
            Self::Or => Precedence::Or,
            Self::And => Precedence::And,
            Self::Add | Self::Subtract => Precedence::Sum,
            Self::Multiply | Self::Divide | Self::Remainder => Precedence::Product,
            Self::Equal | Self::NotEqual | Self::Less | Self::LessOrEqual => Precedence::Comparison,
            Self::Greater | Self::GreaterOrEqual | Self::In => Precedence::Comparison,
        }
    }

    pub fn is_arithmetic(self) -> bool {
        self.precedence() >= Precedence::Sum
    }

    pub fn is_comparison(self) -> bool {
        self.opposite().is_some()
    }

    /// The comparison that says the reverse: `!=` for `==`.
    pub fn opposite(self) -> Option<Self> {
        Some(match self {
            Self::Equal => Self::NotEqual,
            Self::NotEqual => Self::Equal,
            Self::Less => Self::GreaterOrEqual,
            Self::LessOrEqual => Self::Greater,
            Self::Greater => Self::LessOrEqual,
            Self::GreaterOrEqual => Self::Less,
            Self::Or | Self::And | Self::In | Self::Add | Self::Subtract => return None,
            Self::Multiply | Self::Divide | Self::Remainder => return None,
        })
    }
}

impl fmt::Display for BinaryOp {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(match self {
            Self::Or => "or",
            Self::And => "and",
            Self::Equal => "==",
            Self::NotEqual => "!=",
            Self::Less => "<",
            Self::LessOrEqual => "<=",
            Self::Greater => ">",
            Self::GreaterOrEqual => ">=",
            Self::In => "in",
            Self::Add => "+",
            Self::Subtract => "-",
            Self::Multiply => "*",
            Self::Divide => "/",
            Self::Remainder => "%",
        })
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Call {
    /// With any dots.
    pub name: Span,
    pub args: List<ExprId>,
}

/// `path@id(args)`, with a path or an id or both; or else `{value}`.
#[derive(Clone, Copy, Debug, Default)]
pub struct Target {
    pub span: Span,
    /// `hub`, `gossip.inner`, `topics/old-rumours.hub`. Empty in `@id`.
    pub path: Span,
    /// Without the `@`.
    pub id: Option<Span>,
    /// What stands in the braces of `-> {page}`.
    pub value: Option<ExprId>,
    /// Only jumps, calls, offers, choices and the far end of a `redirect` have any.
    pub args: List<ExprId>,
    /// The names that an override takes from its target, as in `reword @buy(ware: text)`. They are
    /// no part of `span`.
    pub borrowed: List<super::Param>,
}

impl Target {
    /// The end of the last word of it, or of what it borrows.
    pub fn last_word_end(self, tree: &super::Tree) -> u32 {
        tree[self.borrowed].last().map_or(self.span.end, |last| last.ty.end.max(last.name.end))
    }
}
