//! Places in text as editors count them: in lines and UTF-16 units, with no byte-order mark.

use chinwag_syntax::{Place, SourceFile, Span};

shared! {
    /// Both count from 0.
    #[derive(Copy, Default, PartialOrd, Ord)]
    pub struct TextPosition {
        pub line: u32,
        pub character: u32,
    }

    #[derive(Copy, Default)]
    pub struct TextRange {
        pub start: TextPosition,
        pub end: TextPosition,
    }

    pub struct TextLocation {
        pub file: String,
        pub range: TextRange,
    }
}

pub(super) fn units(text: &str) -> u32 {
    text.encode_utf16().count() as u32
}

impl TextPosition {
    pub fn of(file: &SourceFile, offset: u32) -> Self {
        let line = file.line_of(offset);
        let span = file.line_span(line);
        let before = file.text.get(span.start as usize..offset.min(span.end) as usize);
        Self { line: line - 1, character: before.map_or(0, units) }
    }

    /// Past the end of its line or of the file, it is that end.
    pub fn offset(self, file: &SourceFile) -> u32 {
        let line = file.line_span(self.line.saturating_add(1));
        let mut counted = 0;
        let found = file.text[line.range()].char_indices().find(|(_, letter)| {
            counted += letter.len_utf16() as u32;
            counted > self.character
        });
        found.map_or(line.end, |(at, _)| line.start + at as u32)
    }
}

impl TextRange {
    pub fn of(file: &SourceFile, span: Span) -> Self {
        Self { start: TextPosition::of(file, span.start), end: TextPosition::of(file, span.end) }
    }
}

impl TextLocation {
    pub fn of(place: &Place) -> Self {
        Self { file: place.file.path.clone(), range: TextRange::of(&place.file, place.span) }
    }
}
