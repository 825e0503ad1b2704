//! Errors that are ready to show.

use std::fmt::Display;
use std::io;
use std::path::Path;

use chinwag_syntax::Diagnostic;

/// Why some work stopped: the messages that have yet to be shown.
#[derive(Debug, Default)]
pub struct Failure(pub Vec<Diagnostic>);

impl Failure {
    pub fn new(message: impl Into<String>) -> Self {
        Diagnostic::error(None, message).into()
    }

    /// An error about a file or folder as a whole.
    pub fn about(path: &Path, cause: impl Display) -> Self {
        Self::new(format!("{}: {cause}", path.display()))
    }

    pub fn unreadable(path: &Path, cause: &io::Error) -> Self {
        match cause.kind() {
            io::ErrorKind::NotFound => Self::about(path, "there is no such file or folder"),
            _ => Self::about(path, format!("this cannot be read: {cause}")),
        }
    }

    pub fn with_help(mut self, help: impl Into<String>) -> Self {
        if let Some(last) = self.0.last_mut() {
            last.help = Some(help.into());
        }
        self
    }
}

impl From<Diagnostic> for Failure {
    fn from(diagnostic: Diagnostic) -> Self {
        Self(vec![diagnostic])
    }
}

impl From<chinwag::Error> for Failure {
    fn from(error: chinwag::Error) -> Self {
        Self::new(error.to_string())
    }
}

/// Every value, or else every failure, so that one run shows all that is wrong.
pub fn gather<T>(results: impl IntoIterator<Item = Result<T, Failure>>) -> Result<Vec<T>, Failure> {
    let (mut values, mut errors) = (Vec::new(), Vec::new());
    for result in results {
        match result {
            Ok(value) => values.push(value),
            Err(failure) => errors.extend(failure.0),
        }
    }
    if errors.is_empty() { Ok(values) } else { Err(Failure(errors)) }
}
