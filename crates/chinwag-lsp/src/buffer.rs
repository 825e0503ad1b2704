//! A file that the editor has open.

use chinwag_ide::language::{TextPosition, TextRange};
use chinwag_syntax::SourceFile;
use lsp_types::Uri;
use serde::Deserialize;

pub struct Buffer {
    /// As the editor spells it.
    pub uri: Uri,
    pub version: i32,
    pub text: String,
}

#[derive(Deserialize)]
pub struct Change {
    /// Absent if the text is the whole file.
    range: Option<TextRange>,
    text: String,
}

impl Buffer {
    pub fn apply(&mut self, Change { range, text }: Change) {
        let Some(range) = range else { return self.text = text };
        let file = SourceFile::new("", &*self.text);
        let [start, end] =
            [range.start, range.end].map(|at| self.inward(at).offset(&file) as usize);
        // Only a range from the very start takes a byte-order mark with it.
        let [start, end] = [(range.start, start), (range.end, end)]
            .map(|(at, offset)| if at == TextPosition::default() { 0 } else { offset });
        self.text.replace_range(start.min(end)..end, &text);
    }

    /// Most editors hide a byte-order mark. One that sends it also counts it.
    fn margin(&self, line: u32) -> u32 {
        u32::from(line == 0 && self.text.starts_with('\u{feff}'))
    }

    pub fn inward(&self, at: TextPosition) -> TextPosition {
        TextPosition { character: at.character.saturating_sub(self.margin(at.line)), ..at }
    }

    pub fn outward(&self, at: TextPosition) -> TextPosition {
        TextPosition { character: at.character + self.margin(at.line), ..at }
    }
}
