//! A whole text as it is read, with the place of all in it that is more than words.

use std::ops::Range;

use chinwag::Value;
use chinwag::view::{Form, Hole, Tag};

/// A text with params and phrases filled in, and the cases that are still open side by side.
pub struct Outline<'s> {
    /// With no markup. What only play can tell is in braces.
    pub text: String,
    /// In order, each with the signs or the name that stand for it in the text.
    pub marks: Vec<(Range<usize>, Mark<'s>)>,
}

/// What is not read aloud as it stands.
pub enum Mark<'s> {
    /// A tag opens.
    Open(Tag<'s>),
    /// The innermost tag closes.
    Close,
    /// A value that only play can tell.
    Value(Hole<'s>),
    /// One of a form's wordings begins.
    Case {
        /// The form.
        form: Form<'s>,
        /// What chooses, as the line sees it.
        subject: Hole<'s>,
        /// What this case matches.
        key: Value<'s>,
        /// Its place among the cases.
        index: usize,
    },
    /// The last wording of the innermost form ends.
    End,
}
