//! The brackets at the end of a row.

use std::borrow::Cow;

use super::{ExprId, List, Str, Text, Tree};
use crate::Span;

#[derive(Clone, Copy, Debug)]
pub struct Attribute {
    pub kind: AttributeKind,
    /// With the brackets.
    pub span: Span,
}

#[derive(Clone, Copy, Debug)]
pub enum AttributeKind {
    If(ExprId),
    Once {
        shown: bool,
        per: Option<Per>,
    },
    Needs(ExprId),
    Fallback,
    /// `[say]` or `[say if condition]`
    Say(Option<ExprId>),
    /// `[runs on]` or `[runs on tight]`
    RunsOn {
        is_tight: bool,
    },
    Priority(i32),
    Cooldown(u32),
    Weight(u32),
    /// `[in pool]`
    In(Span),
    Data(Pair),
    /// Without the `@`.
    Id(Span),
    Was(Str),
    /// `[was @old]`, without the `@`.
    FormerId(Span),
    /// On `reword` and `replace`: a fingerprint of the text beneath, when it was stamped.
    Over(u32),
    /// `[for item in items]`
    For {
        item: Span,
        items: ExprId,
    },
}

impl AttributeKind {
    /// The condition that it holds, if any.
    pub fn condition(self) -> Option<ExprId> {
        use AttributeKind::*;
        match self {
            If(condition) | Needs(condition) => Some(condition),
            Say(condition) => condition,
            Once { .. } | Fallback | Priority(_) | Data(_) | Id(_) | Was(_) | Over(_) => None,
            FormerId(_) | For { .. } | Cooldown(_) | Weight(_) | In(_) | RunsOn { .. } => None,
        }
    }
}

impl Tree {
    /// The name and the collection of a row's `[for]`.
    pub fn each(&self, attributes: List<Attribute>) -> Option<(Span, ExprId)> {
        self[attributes].iter().find_map(|it| {
            if let AttributeKind::For { item, items } = it.kind {
                Some((item, items))
            } else {
                None
            }
        })
    }

    /// The names that `[was]` gives among some attributes.
    pub fn former_names<'a>(
        &'a self,
        attributes: List<Attribute>,
        text: &'a str,
    ) -> impl Iterator<Item = Cow<'a, str>> {
        self[attributes].iter().filter_map(|it| {
            if let AttributeKind::Was(name) = it.kind { Some(name.value(text)) } else { None }
        })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Per {
    Talk,
    Npc,
    Player,
    Game,
}

/// `[#key: value]` on a row, or `key=value` in markup.
#[derive(Clone, Copy, Debug)]
pub struct Pair {
    pub key: Span,
    pub value: Constant,
    /// The literals and values of data that has `{…}` to work out, or else empty. Its `value` is
    /// then the text as it is written.
    pub parts: Text,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Constant {
    /// A key with no value.
    Flag,
    Bool(bool),
    Int(i64),
    Float(f64),
    /// Also digits that a number would not keep, such as `007`.
    Text(Str),
}
