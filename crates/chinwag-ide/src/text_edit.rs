//! Changes to scripts.

use std::ops::Range;

use serde::{Deserialize, Serialize};

/// Puts `text` in place of a range of a file's bytes.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct TextEdit {
    pub file: String,
    pub start: u32,
    pub end: u32,
    pub text: String,
}

impl TextEdit {
    pub fn new(file: &str, range: Range<usize>, text: impl Into<String>) -> Self {
        let (start, end) = (range.start as u32, range.end as u32);
        Self { file: file.to_owned(), start, end, text: text.into() }
    }

    pub fn range(&self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}

/// A text with the edits of its file made. Each range is one of the original text, and insertions
/// at one place keep their order. `None` if ranges overlap, or do not lie between characters.
pub fn apply_edits<'a>(
    text: &str,
    edits: impl IntoIterator<Item = &'a TextEdit>,
) -> Option<String> {
    let mut edits: Vec<_> = edits.into_iter().collect();
    edits.sort_by_key(|edit| (edit.start, edit.end));
    let added: usize = edits.iter().map(|edit| edit.text.len()).sum();
    let (mut edited, mut done) = (String::with_capacity(text.len() + added), 0);
    for edit in edits {
        text.get(edit.range())?;
        edited.extend([text.get(done..edit.start as usize)?, &edit.text]);
        done = edit.end as usize;
    }
    Some(edited + &text[done..])
}
