//! What can go wrong.

mod issue;

use std::fmt;

pub use issue::{Issue, IssueKind};

/// Why the runtime could not do what it was asked.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Error {
    /// A compiled file or save is not whole, or is of another format.
    Damaged(String),
    /// Modules do not fit together. At least one issue is an error.
    Link(Vec<Issue>),
    /// The request was out of turn, or named something unknown. Nothing has changed.
    Refused(String),
    /// The script went wrong. That talk is over, and the world stays usable.
    Fault(Box<Fault>),
}

/// A mistake in a script that only shows when it is played, such as a division by zero.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fault {
    /// The statement that was running.
    pub location: Location,
    /// The cause.
    pub message: String,
}

/// A line of a script.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Location {
    /// The module's name; for a mod's, `mod:module`.
    pub module: String,
    /// The file that it was compiled from, within its project.
    pub file: String,
    /// Counted from 1.
    pub line: u32,
}

impl fmt::Display for Location {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        if let Some((origin, _)) = self.module.split_once(':') {
            write!(out, "{origin}/")?;
        }
        write!(out, "{}:{}", self.file, self.line)
    }
}

impl fmt::Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Damaged(message) | Self::Refused(message) => out.write_str(message),
            Self::Fault(fault) => write!(out, "{}: {}", fault.location, fault.message),
            Self::Link(issues) => {
                let errors = issues.iter().filter(|issue| issue.is_error);
                out.write_str(&errors.map(Issue::to_string).collect::<Vec<_>>().join("\n"))
            }
        }
    }
}

impl std::error::Error for Error {}

/// Returns [`Error::Refused`] with a formatted message.
macro_rules! refuse {
    ($($message:tt)*) => { return Err($crate::Error::Refused(format!($($message)*))) };
}
pub(crate) use refuse;
