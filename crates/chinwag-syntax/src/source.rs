//! Source text, and places in it.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

/// A range of bytes in a source file.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Span {
    pub start: u32,
    pub end: u32,
}

impl Span {
    pub fn new(start: usize, end: usize) -> Self {
        Self { start: start as u32, end: end as u32 }
    }

    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    pub fn is_empty(self) -> bool {
        self.start == self.end
    }

    pub fn non_empty(self) -> Option<Self> {
        (!self.is_empty()).then_some(self)
    }

    /// From the start of this span to the end of `last`.
    pub fn to(self, last: Span) -> Self {
        Self { start: self.start, end: last.end }
    }
}

/// A text file, under the path by which messages name it.
#[derive(Debug)]
pub struct SourceFile {
    pub path: String,
    pub text: String,
    line_starts: OnceLock<Vec<u32>>,
}

impl SourceFile {
    pub fn new(path: impl Into<String>, text: impl Into<String>) -> Arc<Self> {
        Arc::new(Self { path: path.into(), text: text.into(), line_starts: OnceLock::new() })
    }

    fn line_starts(&self) -> &[u32] {
        self.line_starts.get_or_init(|| {
            let first = if self.text.starts_with('\u{feff}') { 3 } else { 0 };
            let breaks = memchr::memchr_iter(b'\n', self.text.as_bytes());
            std::iter::once(first).chain(breaks.map(|at| at as u32 + 1)).collect()
        })
    }

    /// The line that holds a byte offset, counted from 1.
    pub fn line_of(&self, offset: u32) -> u32 {
        self.line_starts().partition_point(|&start| start <= offset).max(1) as u32
    }

    /// A whole line, without its line end. Past the last line, the span is empty.
    pub fn line_span(&self, line: u32) -> Span {
        let starts = self.line_starts();
        let start = starts.get(line.max(1) as usize - 1).map_or(self.text.len(), |&at| at as usize);
        Span::new(start, start + self.text[start..].lines().next().map_or(0, str::len))
    }
}

/// A span in a file.
#[derive(Clone, Debug)]
pub struct Place {
    pub file: Arc<SourceFile>,
    pub span: Span,
}

impl Place {
    pub fn new(file: &Arc<SourceFile>, span: Span) -> Self {
        Self { file: file.clone(), span }
    }

    /// A line, counted from 1, without the blanks around it.
    pub fn at_line(file: &Arc<SourceFile>, line: u32) -> Self {
        let span = file.line_span(line);
        let text = &file.text[span.range()];
        let start = span.end as usize - text.trim_start().len();
        Self::new(file, Span::new(start, start + text.trim().len()))
    }

    pub fn line(&self) -> u32 {
        self.file.line_of(self.span.start)
    }

    /// The column in characters, counted from 1.
    pub fn column(&self) -> u32 {
        let start = self.file.line_span(self.line()).start as usize;
        let before = self.file.text.get(start..self.span.start as usize).unwrap_or_default();
        before.chars().count() as u32 + 1
    }
}

/// One module's script.
#[derive(Clone, Debug)]
pub struct Source {
    /// The module's name: its path in the project, without the extension.
    pub module: String,
    pub file: Arc<SourceFile>,
    /// Set when the script was imported in memory, so that messages point into the user's file.
    pub origin: Option<Origin>,
}

/// The foreign file that a script was imported from.
#[derive(Clone, Debug)]
pub struct Origin {
    pub file: Arc<SourceFile>,
    /// For each line of the script, the line of `file` that it came from, counted from 1.
    pub lines: Vec<u32>,
}

impl Source {
    /// A module held in memory, named `module.wag` in messages.
    pub fn new(module: &str, text: impl Into<String>) -> Self {
        let file = SourceFile::new(format!("{module}.wag"), text);
        Self { module: module.to_owned(), file, origin: None }
    }

    /// The file that the user wrote.
    pub fn shown_file(&self) -> &Arc<SourceFile> {
        self.origin.as_ref().map_or(&self.file, |origin| &origin.file)
    }

    /// The line of [`Self::shown_file`] for a line of the script.
    pub fn shown_line(&self, line: u32) -> u32 {
        let Some(origin) = &self.origin else { return line };
        origin.lines.get(line.max(1) as usize - 1).map_or(1, |&line| line.max(1))
    }

    /// Where a message about a span of the script should point.
    pub fn place(&self, span: Span) -> Place {
        match &self.origin {
            None => Place::new(&self.file, span),
            Some(origin) => {
                Place::at_line(&origin.file, self.shown_line(self.file.line_of(span.start)))
            }
        }
    }
}
