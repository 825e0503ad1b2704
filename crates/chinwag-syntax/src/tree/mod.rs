//! A parsed script: flat arrays of spans over its text.
//!
//! A [`Ref`] or [`List`] is read by indexing the tree: `tree[expr]`, `tree[row.attributes]`.

#![deny(clippy::wildcard_enum_match_arm, clippy::match_wildcard_for_single_variants)]

mod attribute;
mod expr;
pub(crate) mod ids;
mod row;
mod store;
mod text;
mod visit;

use std::borrow::Cow;
use std::ops::Range;

pub use attribute::*;
pub use chinwag::view::{FormKind, Joint, PickMode};
pub use expr::*;
pub use ids::Id;
pub use row::*;
pub use store::{List, Ref};
pub(crate) use store::{Store, Stored};
pub use text::*;
pub use visit::Node;

use crate::spelling::unescape_quoted;
use crate::{Diagnostic, Source, Span};

#[derive(Clone, Debug, Default)]
pub struct Tree {
    /// In source order. A row's block follows it, up to [`Row::end`].
    pub rows: Vec<Row>,
    /// The attributes that stand alone at the top of the file.
    pub module_attributes: List<Attribute>,
    /// In source order.
    pub errors: Vec<SyntaxError>,
    pub(crate) store: Store,
}

impl Tree {
    /// The indices of the outermost rows in a range.
    pub fn siblings(&self, rows: Range<usize>) -> impl Iterator<Item = usize> + Clone {
        let within = move |index: usize| (index < rows.end).then_some(index);
        std::iter::successors(within(rows.start), move |&row| within(self.rows[row].end as usize))
    }

    /// The indices of the rows directly in a row's block or section.
    pub fn children(&self, row: usize) -> impl Iterator<Item = usize> + Clone {
        self.siblings(row + 1..self.rows[row].end as usize)
    }

    /// Whether a row joins its neighbours in a menu: a choice, an offer, or a `pick` of those.
    ///
    /// An `offer` may also be one alternative among other statements, so a `pick` goes by its first
    /// statement that is no offer. An empty `pick` is in no menu.
    pub fn is_menu_item(&self, row: usize) -> bool {
        let is_offer = |&row: &usize| self.rows[row].kind.is_offer();
        if let RowKind::Pick(_) = self.rows[row].kind {
            let mut statements = self.statements_in(row);
            let deciding = statements.clone().find(|row| !is_offer(row));
            return deciding.or(statements.next()).is_some_and(|row| self.is_menu_item(row));
        }
        is_offer(&row) || matches!(self.rows[row].kind, RowKind::Choice { .. })
    }

    /// Those of a row's [children](Self::children) that are steps of play.
    pub fn statements_in(&self, row: usize) -> impl Iterator<Item = usize> + Clone {
        self.children(row).filter(|&child| self.rows[child].kind.is_statement())
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SyntaxError {
    pub span: Span,
    pub message: String,
    pub help: Option<String>,
}

impl SyntaxError {
    pub fn diagnostic(&self, source: &Source) -> Diagnostic {
        let error = Diagnostic::error(source.place(self.span), &self.message);
        Diagnostic { help: self.help.clone(), ..error }
    }
}

/// A name or text that is written either bare or in quotes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Str {
    /// With the quotes, if any.
    pub span: Span,
    pub quoted: bool,
}

impl Str {
    /// What it says, without quotes or escapes.
    pub fn value(self, text: &str) -> Cow<'_, str> {
        let written = &text[self.span.range()];
        if !self.quoted {
            return written.into();
        }
        let inside = &written[1..written.len() - 1];
        if !inside.contains('\\') {
            return inside.into();
        }
        let mut value = String::new();
        unescape_quoted(inside, &mut value);
        value.into()
    }
}
