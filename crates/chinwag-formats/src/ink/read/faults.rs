//! What is wrong with a story.

use chinwag_syntax::Diagnostic;

use crate::ink::model::{At, Story};

const MOST_MESSAGES: usize = 100;
const MOST_HINTS: usize = 10;

pub struct Fault {
    pub at: At,
    pub cause: String,
}

pub type Outcome<T> = Result<T, Fault>;

pub fn fail<T>(at: At, cause: impl Into<String>) -> Outcome<T> {
    Err(Fault { at, cause: cause.into() })
}

#[derive(Default)]
pub struct Faults {
    errors: Vec<Fault>,
    warnings: Vec<Fault>,
    /// Errors about files that could not be opened, and so are not the story's.
    pub unopened: Vec<Diagnostic>,
}

impl Faults {
    pub fn error(&mut self, at: At, cause: impl Into<String>) {
        if !self.is_full() {
            self.errors.push(Fault { at, cause: cause.into() });
        }
    }

    pub fn warn(&mut self, at: At, cause: impl Into<String>) {
        if self.warnings.len() < MOST_MESSAGES {
            self.warnings.push(Fault { at, cause: cause.into() });
        }
    }

    /// The value, if there is one. Otherwise the fault is kept.
    pub fn note<T>(&mut self, outcome: Outcome<T>) -> Option<T> {
        outcome.map_err(|it| self.error(it.at, it.cause)).ok()
    }

    pub fn is_clean(&self) -> bool {
        self.errors.is_empty() && self.unopened.is_empty()
    }

    /// A suggestion takes a search of all names, so only the first errors get one.
    pub fn wants_hints(&self) -> bool {
        self.errors.len() < MOST_HINTS
    }

    pub fn is_full(&self) -> bool {
        self.errors.len() >= MOST_MESSAGES
    }

    pub fn into_diagnostics(self, story: &Story) -> impl Iterator<Item = Diagnostic> {
        let errors = self.errors.into_iter();
        let errors = errors.map(|it| (it.at, Diagnostic::error(story.locate(it.at), it.cause)));
        let warnings = self.warnings.into_iter();
        let warnings =
            warnings.map(|it| (it.at, Diagnostic::warning(story.locate(it.at), it.cause)));
        let mut all: Vec<_> = errors.chain(warnings).collect();
        all.sort_by_key(|it| it.0);
        self.unopened.into_iter().chain(all.into_iter().map(|it| it.1))
    }
}
