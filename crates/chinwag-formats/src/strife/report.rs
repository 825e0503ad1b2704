//! What there is to tell the writer about one script.

use std::sync::Arc;

use chinwag_syntax::{Diagnostic, Place, SourceFile, Span};

use super::limits::MAX_WARNINGS_PER_FILE;
use crate::report::in_file_order;
pub(super) use crate::report::{refusal, remark};

pub(super) struct Report {
    pub file: Arc<SourceFile>,
    pub diagnostics: Vec<Diagnostic>,
    /// Whether what an engine would ignore is an error. Compiling would lose it for good.
    is_strict: bool,
    has_errors: bool,
    untold: usize,
}

impl Report {
    pub fn new(file: Arc<SourceFile>, is_strict: bool) -> Self {
        Self { file, diagnostics: Vec::new(), is_strict, has_errors: false, untold: 0 }
    }

    pub fn place(&self, span: Span) -> Place {
        Place::new(&self.file, span)
    }

    pub fn has_errors(&self) -> bool {
        self.has_errors
    }

    /// Whether anything more that is ignored will only be counted.
    pub fn is_full(&self) -> bool {
        self.diagnostics.len() >= MAX_WARNINGS_PER_FILE && (self.has_errors || !self.is_strict)
    }

    pub fn error(&mut self, span: Span, message: impl Into<String>, help: impl Into<String>) {
        self.add(Diagnostic::error(self.place(span), message).with_help(help));
    }

    pub fn warn(&mut self, span: Span, message: impl Into<String>, help: impl Into<String>) {
        self.add(Diagnostic::warning(self.place(span), message).with_help(help));
    }

    /// Something that the file says and the engine passes over.
    pub fn ignored(&mut self, span: Span, cause: &str, help: impl Into<String>) {
        if self.is_strict {
            self.error(span, cause, help);
        } else {
            self.warn(span, format!("{cause}, so it is ignored"), help);
        }
    }

    pub fn add(&mut self, diagnostic: Diagnostic) {
        let is_first_error = diagnostic.is_error() && !self.has_errors;
        self.has_errors |= diagnostic.is_error();
        if is_first_error || self.diagnostics.len() < MAX_WARNINGS_PER_FILE {
            self.diagnostics.push(diagnostic);
        } else {
            self.untold += 1;
        }
    }

    /// The messages, in the order of the file.
    pub fn finish(self) -> Vec<Diagnostic> {
        let mut told = in_file_order(self.diagnostics);
        if self.untold > 0 {
            let cause = format!("{} more messages are left out", self.untold);
            told.push(remark(&self.file.path, cause));
        }
        told
    }
}

/// A word from a file, cut to a length that suits a message.
pub(super) fn quoted(word: &str) -> String {
    const LONGEST: usize = 60;
    match word.char_indices().nth(LONGEST) {
        Some((end, _)) => format!("`{}…`", &word[..end]),
        None => format!("`{word}`"),
    }
}
