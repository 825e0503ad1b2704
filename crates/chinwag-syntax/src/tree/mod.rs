//! A parsed script: flat arrays of spans over its text.
//!
//! A [`Ref`] or [`List`] is read by indexing the tree: `tree[expr]`, `tree[row.attributes]`.

mod attribute;
mod expr;
mod row;
mod store;
mod text;

use std::borrow::Cow;
use std::ops::Range;

pub use attribute::*;
pub use expr::*;
pub use row::*;
pub use store::{List, Ref};
pub(crate) use store::{Store, Stored};
pub use text::*;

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
