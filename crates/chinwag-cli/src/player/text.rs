//! Styled text that is safe to print, and its wrapping.

use std::ops::Range;

use crossterm::style::{ContentStyle, Stylize};

use crate::report::printable;

/// How far the later rows of a paragraph are indented, unless it says otherwise.
const HANG: usize = 2;

/// A paragraph. It holds no control character but the line break.
#[derive(Clone, Debug, Default)]
pub struct Text {
    plain: String,
    /// Where each run of one style ends.
    runs: Vec<(usize, ContentStyle)>,
}

impl Text {
    pub fn new(words: &str, style: ContentStyle) -> Self {
        Self::default().then(words, style)
    }

    pub fn plain(words: &str) -> Self {
        Self::new(words, ContentStyle::new())
    }

    pub fn dim(words: &str) -> Self {
        Self::new(words, ContentStyle::new().dim())
    }

    pub fn error(words: &str) -> Self {
        Self::new("error: ", ContentStyle::new().dark_red().bold()).then(words, ContentStyle::new())
    }

    /// Appends words. This is the only way in, so a script cannot send the terminal an escape code.
    pub fn then(mut self, words: &str, style: ContentStyle) -> Self {
        let rows: Vec<_> = words.split('\n').map(printable).collect();
        self.plain += &rows.join("\n").replace('\t', " ");
        if !words.is_empty() {
            self.runs.push((self.plain.len(), style));
        }
        self
    }

    /// Appends another text, with each of its styles changed.
    pub fn join(self, other: &Text, restyle: impl Fn(ContentStyle) -> ContentStyle) -> Self {
        other.runs().fold(self, |text, (words, style)| text.then(words, restyle(style)))
    }

    pub fn as_str(&self) -> &str {
        &self.plain
    }

    pub fn runs(&self) -> impl Iterator<Item = (&str, ContentStyle)> {
        self.runs_in(0..self.plain.len())
    }

    fn runs_in(&self, range: Range<usize>) -> impl Iterator<Item = (&str, ContentStyle)> {
        let first = self.runs.partition_point(|run| run.0 <= range.start);
        self.runs[first..].iter().scan(range.start, move |from, &(end, style)| {
            let start = std::mem::replace(from, end);
            (start < range.end).then(|| (&self.plain[start..end.min(range.end)], style))
        })
    }

    /// Rows of at most `width` columns, the later ones a little indented.
    pub fn wrap(&self, width: usize) -> Vec<Text> {
        self.wrap_hanging(width, HANG)
    }

    /// As [`Self::wrap`], with the later rows indented by `hang` columns.
    pub fn wrap_hanging(&self, width: usize, hang: usize) -> Vec<Text> {
        let indent = " ".repeat(hang.min(width / 2));
        let rows =
            textwrap::wrap(&self.plain, textwrap::Options::new(width).subsequent_indent(&indent));
        let mut end = 0;
        let restyled = rows.iter().enumerate().map(|(index, row)| {
            let indent = if index == 0 { "" } else { &indent };
            let words = row.strip_prefix(indent).unwrap_or(row);
            let start = end
                + self.plain[end..].find(words).expect("wrapping only drops blanks between rows");
            end = start + words.len();
            self.runs_in(start..end)
                .fold(Text::plain(indent), |text, (words, style)| text.then(words, style))
        });
        restyled.collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn rows(text: &Text, width: usize) -> Vec<String> {
        text.wrap(width).into_iter().map(|row| row.plain).collect()
    }

    #[test]
    fn wide_letters_take_two_columns() {
        assert_eq!(
            rows(&Text::plain("渡し船は夜明けに出る"), 8),
            ["渡し船は", "  夜明け", "  に出る"]
        );
        assert_eq!(rows(&Text::plain("🐺🐺🐺 howl"), 8), ["🐺🐺🐺", "  howl"]);
    }

    #[test]
    fn a_style_carries_over_a_break() {
        let bold = ContentStyle::new().bold();
        let rows = Text::plain("mind ").then("the step\n\nnow", bold).wrap(9);
        let runs: Vec<_> =
            rows.iter().flat_map(Text::runs).filter(|run| run.1 == bold).map(|run| run.0).collect();
        assert_eq!(runs, ["the", "step", "now"]);
    }

    #[test]
    fn no_width_loses_a_letter() {
        let text =
            Text::dim("  Mara: e\u{301}e\u{301} 👩‍👩‍👧 re-\u{ad}read\n  渡し船  supercalifragilistic ");
        let letters = |words: &str| words.replace([' ', '\n'], "");
        for width in 0..40 {
            assert_eq!(letters(&rows(&text, width).concat()), letters(text.as_str()), "at {width}");
        }
    }
}
