//! A script's names in one Unicode form. The script itself stays as it is typed, since ids and
//! fingerprints are made from its bytes.

use chinwag::view::forms;
use chinwag_syntax::{Span, is_name_char};

/// A copy of a script with every word composed. It is empty if they all are already.
#[derive(Default)]
pub(crate) struct Composed {
    text: String,
    /// For each word that has changed: where it was, and where it ends in the copy.
    changes: Vec<(Span, usize)>,
}

impl Composed {
    pub fn of(typed: &str) -> Self {
        let (mut copy, mut done) = (Self::default(), 0);
        if forms::composed(typed) == typed {
            return copy;
        }
        let mut end = 0;
        for piece in typed.split_inclusive(|c| !is_name_char(c)) {
            let (start, word) = (end, piece.trim_end_matches(|c| !is_name_char(c)));
            end += piece.len();
            let composed = forms::composed(word);
            if composed != word {
                copy.text.extend([&typed[done..start], &composed]);
                done = start + word.len();
                copy.changes.push((Span::new(start, done), copy.text.len()));
            }
        }
        copy.text += &typed[done..];
        copy
    }

    /// What a span of the `typed` script says, composed.
    #[inline]
    pub fn at<'a>(&'a self, typed: &'a str, span: Span) -> &'a str {
        let moved = || self.text.get(self.offset(span.start)?..self.offset(span.end)?);
        (!self.changes.is_empty()).then(moved).flatten().unwrap_or_else(|| &typed[span.range()])
    }

    /// There is none inside a word that has changed.
    fn offset(&self, at: u32) -> Option<usize> {
        let passed = self.changes.partition_point(|(word, _)| word.start < at);
        let Some(&(word, end)) = self.changes[..passed].last() else { return Some(at as usize) };
        Some(end + at.checked_sub(word.end)? as usize)
    }
}
