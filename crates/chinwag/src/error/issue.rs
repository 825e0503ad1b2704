//! What the linker has to report.

use std::fmt;

use super::Location;

/// Something that did not fit when modules were joined.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Issue {
    /// What sort of thing happened.
    pub kind: IssueKind,
    /// An error in the game stops it from loading. One in a mod leaves that mod out.
    pub is_error: bool,
    /// The override, use or declaration at fault.
    pub location: Location,
    /// The cause, naming both ends.
    pub message: String,
    /// The other end, if it has a place.
    pub other: Option<Location>,
}

/// The sorts of [`Issue`].
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum IssueKind {
    /// A module or name is missing, or is not what its user was compiled against.
    Unresolved,
    /// A patch names this module, and the story does not have it.
    MissingModule(String),
    /// An override or jump names a statement or section that its module does not have.
    MissingTarget {
        /// The module that was searched.
        module: String,
        /// `@id`, or a section's name.
        target: String,
    },
    /// An override was not applied: its target was removed, or cannot take it.
    Skipped,
    /// Two declarations of one name disagree, or two mods rewrite one statement.
    Conflict,
    /// The text beneath a `reword` or `replace` has changed since it was stamped.
    Stale,
    /// An insertion can never run.
    Unreachable,
    /// Modules use each other, or menus offer each other.
    Cycle,
    /// The uses add up to more than a story may hold.
    TooLarge,
    /// What a mod names is taken to have moved, on evidence that is short of certain.
    Moved,
}

impl Issue {
    pub(crate) fn error(kind: IssueKind, location: Location, message: String) -> Self {
        Self { kind, is_error: true, location, message, other: None }
    }

    pub(crate) fn warning(kind: IssueKind, location: Location, message: String) -> Self {
        Self { is_error: false, ..Self::error(kind, location, message) }
    }

    pub(crate) fn with_other(self, other: Location) -> Self {
        Self { other: Some(other), ..self }
    }
}

impl fmt::Display for Issue {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}: {}", self.location, self.message)?;
        self.other.iter().try_for_each(|other| write!(out, " (see {other})"))
    }
}
