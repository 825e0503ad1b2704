//! Expressions and targets.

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

#[derive(Clone, Copy, Debug)]
pub struct Call {
    /// With any dots.
    pub name: Span,
    pub args: List<ExprId>,
}

/// `path@id(args)`, with a path or an id or both; or else `{value}`.
#[derive(Clone, Copy, Debug)]
pub struct Target {
    pub span: Span,
    /// `hub`, `gossip.inner`, `topics/old-rumours.hub`. Empty in `@id`.
    pub path: Span,
    /// Without the `@`.
    pub id: Option<Span>,
    /// What stands in the braces of `-> {page}`.
    pub value: Option<ExprId>,
    /// Only jumps, calls, choices and the far end of a `redirect` have any.
    pub args: List<ExprId>,
}
