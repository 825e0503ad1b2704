//! What there is to tell the writer about a foreign file.

use std::fmt::Display;
use std::sync::Arc;

use chinwag_syntax::{Diagnostic, Place, SourceFile, Span, did_you_mean};

use crate::Input;
use crate::scan::with_plain_line_ends;

/// A line's number, or a span.
pub trait Position {
    fn within(self, file: &Arc<SourceFile>) -> Place;
}

impl Position for u32 {
    fn within(self, file: &Arc<SourceFile>) -> Place {
        Place::at_line(file, self)
    }
}

impl Position for Span {
    fn within(self, file: &Arc<SourceFile>) -> Place {
        Place::new(file, self)
    }
}

pub struct Report {
    pub file: Arc<SourceFile>,
    pub diagnostics: Vec<Diagnostic>,
}

impl Report {
    /// Opens a text file. Also gives the offset of the first letter that was not UTF-8.
    pub fn of_text(input: &Input) -> (Self, Option<usize>) {
        let (text, _, is_damaged) = encoding_rs::UTF_8.decode(&input.bytes);
        let file = SourceFile::new(&input.path, with_plain_line_ends(&text));
        let damage = file.text.find(char::REPLACEMENT_CHARACTER).filter(|_| is_damaged);
        (Self { file, diagnostics: Vec::new() }, damage)
    }

    pub fn error(&mut self, at: impl Position, cause: impl Into<String>, help: impl Into<String>) {
        self.diagnostics.push(Diagnostic::error(at.within(&self.file), cause).with_help(help));
    }

    pub fn warn(&mut self, at: impl Position, cause: impl Into<String>, help: impl Into<String>) {
        self.diagnostics.push(Diagnostic::warning(at.within(&self.file), cause).with_help(help));
    }

    /// A warning that needs no help.
    pub fn remark(&mut self, at: impl Position, cause: impl Into<String>) {
        self.diagnostics.push(Diagnostic::warning(at.within(&self.file), cause));
    }

    pub fn has_errors(&self) -> bool {
        self.diagnostics.iter().any(Diagnostic::is_error)
    }
}

/// Opens a file that must be text.
pub fn open_text(input: &Input) -> Result<Arc<SourceFile>, Box<Diagnostic>> {
    let (Report { file, .. }, damage) = Report::of_text(input);
    let Some(at) = damage.or_else(|| file.text.find('\0')) else { return Ok(file) };
    let error =
        Diagnostic::error(Place::new(&file, Span::new(at, at)), "this file is not UTF-8 text");
    Err(error.with_help("save it again, with the encoding set to UTF-8").into())
}

pub fn in_file_order(mut diagnostics: Vec<Diagnostic>) -> Vec<Diagnostic> {
    diagnostics.sort_by_key(|it| it.place.as_ref().map(|place| place.span));
    diagnostics
}

/// A suggestion to put at the end of a cause, or nothing.
pub fn hint<'a>(typed: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    did_you_mean(typed, known).map(|help| format!("; {help}")).unwrap_or_default()
}

/// An error about a file or lump as a whole.
pub fn refusal(path: &str, cause: impl Display) -> Diagnostic {
    Diagnostic::error(None, format!("{path}: {cause}"))
}

/// A warning about a file or lump as a whole.
pub fn remark(path: &str, cause: impl Display) -> Diagnostic {
    Diagnostic::warning(None, format!("{path}: {cause}"))
}
