//! One thing that an update would lose.

use chinwag::Location;
use chinwag::view::At;

/// How many letters of a row a message quotes.
const LONGEST_QUOTE: usize = 50;

/// What is lost.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Kind {
    /// A saved variable, or some of its values.
    Variable,
    /// A once-mark, a seen mark, a section's visits, or the state of a `pick` or variety.
    Mark,
    /// The place of a saved talk, or a parameter there.
    Place,
    /// An effect happens a second time.
    Repeat,
    /// An effect never happens.
    Skip,
    /// The translations of a text that still has its words.
    Translation,
    /// The recordings of such a text.
    Recording,
    /// A mod, or one of its overrides.
    Mod,
}

impl Kind {
    /// Its name in a report.
    pub fn word(self) -> &'static str {
        ["variable", "mark", "place", "repeat", "skip", "translation", "recording", "mod"]
            [self as usize]
    }
}

/// Something that the old story's players or makers have, and the new story does not keep.
#[derive(Clone, Debug)]
pub struct Loss {
    /// What sort of thing it is.
    pub kind: Kind,
    /// What happens.
    pub message: String,
    /// What to write to prevent it.
    pub help: String,
    /// Where the thing was in the old story.
    pub old: Option<Location>,
    /// Where in the new story to act.
    pub new: Option<Location>,
    /// Some places of the old story at which a saved talk suffers it. With none, any save may.
    pub saved_at: Vec<Location>,
    /// Whether only the saves that Chinwag 0.1 made suffer it.
    pub is_of_format_1: bool,
}

impl Loss {
    pub(crate) fn new(kind: Kind, message: String, help: impl Into<String>) -> Self {
        let (old, new, saved_at, is_of_format_1) = Default::default();
        Self { kind, message, help: help.into(), old, new, saved_at, is_of_format_1 }
    }

    pub(crate) fn between(self, old: Option<At>, new: Option<At>) -> Self {
        Self { old: old.map(At::location), new: new.map(At::location), ..self }
    }
}

/// A row as a message names it.
pub(crate) fn quoted(row: At) -> String {
    let row = row.to_string();
    match row.char_indices().nth(LONGEST_QUOTE) {
        Some((end, _)) => format!("`{}…`", &row[..end]),
        None => format!("`{row}`"),
    }
}

/// A row of the old story, with its place there.
pub(crate) fn quoted_old(row: At) -> String {
    format!("{} (old {})", quoted(row), row.location())
}
