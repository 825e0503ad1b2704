//! What is said: prose, values, markup and plural forms.

use super::{Constant, ExprId, FormKind, Joint, List, Pair, PickMode, Ref};
use crate::Span;

/// Unless its row is broken, each [`Part::Open`] is closed within the same list.
pub type Text = List<Part>;

#[derive(Clone, Copy, Debug)]
pub enum Part {
    /// If `escaped`, read it with [`crate::unescape_text`].
    Literal {
        span: Span,
        escaped: bool,
    },
    Value(ExprId),
    /// `{items, list, and}`
    List(Ref<Listing>),
    /// `{n, number}`
    Grouped(Ref<Grouped>),
    /// `<b>`
    Open(Ref<Tag>),
    /// `</b>` or `</>`: closes the innermost open tag.
    Close(Span),
    /// `<pause 0.5/>`
    Empty(Ref<Tag>),
    Form(Ref<Form>),
    Variety(Ref<Variety>),
    /// `#`: the number of the innermost plural or ordinal form around it.
    Count(Span),
}

impl Part {
    /// Where it is written. A value's span leaves out its braces.
    pub fn span(self, tree: &super::Tree) -> Span {
        match self {
            Self::Literal { span, .. } | Self::Close(span) | Self::Count(span) => span,
            Self::Value(expr) => tree[expr].span,
            Self::Open(tag) | Self::Empty(tag) => tree[tag].span,
            Self::List(listing) => tree[listing].span,
            Self::Grouped(number) => tree[number].span,
            Self::Form(form) => tree[form].span,
            Self::Variety(variety) => tree[variety].span,
        }
    }
}

/// `{items, list, and}`
#[derive(Clone, Copy, Debug)]
pub struct Listing {
    pub span: Span,
    pub items: ExprId,
    pub joint: Joint,
}

/// `{n, number}`
#[derive(Clone, Copy, Debug)]
pub struct Grouped {
    pub span: Span,
    pub value: ExprId,
}

/// `<name value key=value>`
#[derive(Clone, Copy, Debug)]
pub struct Tag {
    pub span: Span,
    pub name: Span,
    pub value: Option<Constant>,
    pub attributes: List<Pair>,
}

/// `{cycle {..} {..}}`
#[derive(Clone, Copy, Debug)]
pub struct Variety {
    pub mode: PickMode,
    pub span: Span,
    /// The word for its mode.
    pub keyword: Span,
    pub branches: List<Text>,
}

/// `{subject, plural, offset:1 one {..} other {..}}`, or `{if subject {..} else {..}}`. An `else if` is
/// a form of its own, with no braces, and is all the text of the case before.
#[derive(Clone, Copy, Debug)]
pub struct Form {
    pub kind: FormKind,
    pub span: Span,
    pub subject: ExprId,
    pub offset: u32,
    /// All different, and one is [`CaseKey::Other`], unless the row is broken.
    pub cases: List<Case>,
}

impl Form {
    /// Whether it is an `if`: a `select` with the cases [`CaseKey::Holds`] and [`CaseKey::Other`],
    /// whose key spans are the words `if` and `else`. With no `else`, that span is empty.
    pub fn is_if(self, tree: &super::Tree) -> bool {
        matches!(tree[self.cases], [Case { key: CaseKey::Holds, .. }, ..])
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Case {
    pub key: CaseKey,
    pub key_span: Span,
    pub text: Text,
}

#[derive(Clone, Copy, Debug)]
pub enum CaseKey {
    /// `=0`, in a plural or ordinal form.
    Exact(i64),
    /// In a plural or ordinal form.
    Category(PluralCategory),
    /// In a `select`: a word, a number or a quoted text.
    Word(super::Str),
    /// In an `if`.
    Holds,
    Other,
}

/// CLDR's categories, but for `other`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PluralCategory {
    Zero,
    One,
    Two,
    Few,
    Many,
}
