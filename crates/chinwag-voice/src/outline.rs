//! A whole text as it is read, with the place of all in it that is more than words.

use std::ops::Range;

use chinwag::Value;
use chinwag::view::{At, Expr, Form, Hole, Tag, Variety};

/// A text with params and phrases filled in, and the cases that are still open side by side.
pub struct Outline<'s> {
    /// With no markup. What only play can tell is in braces.
    pub text: String,
    /// In order, each with the signs or the name that stand for it in the text.
    pub marks: Vec<(Range<usize>, Mark<'s>)>,
    /// The phrases that were filled in.
    pub calls: Vec<Call<'s>>,
}

/// A phrase that is filled in.
#[derive(Clone)]
pub struct Call<'s> {
    /// Which one.
    pub phrase: At<'s>,
    /// What it is given.
    pub args: Vec<Expr<'s>>,
    /// The call in whose phrase those are written.
    pub outer: Option<usize>,
}

/// A value, and the call in whose phrase it is written.
pub type Given<'s> = (Hole<'s>, Option<usize>);

/// What is not read aloud as it stands.
pub enum Mark<'s> {
    /// A tag opens.
    Open(Tag<'s>),
    /// The innermost tag closes.
    Close,
    /// A value that only play can tell.
    Value(Given<'s>),
    /// One of a form's wordings begins.
    Case {
        /// The form.
        form: Form<'s>,
        /// What chooses, as the line sees it.
        subject: Given<'s>,
        /// What this case matches.
        key: Value<'s>,
        /// Its place among the cases.
        index: usize,
    },
    /// One of a variety's wordings begins, with its place among them.
    Branch(Variety<'s>, usize),
    /// The last wording of the innermost form or variety ends.
    End,
}
