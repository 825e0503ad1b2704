//! What `verify` is asked, and what it answers.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use chinwag::view::Pos;
use chinwag::{Location, Value};

use super::play::{Rules, Trail};

/// How the game uses the story, and how long to search.
#[derive(Clone, Debug)]
pub struct Options {
    /// The talks that the game may start, any number of times and in any order. With none, every
    /// module that can be started is assumed, and see [`Verdict::Assumed`].
    pub talks: Vec<Opening>,
    /// A play-through is just one of those talks, in a new world.
    pub is_one_talk: bool,
    /// The variables that the game may change between any two events.
    pub changes: Vec<Change>,
    /// The queries, commands and changed variables that are sure to come right in time, so that a
    /// talk which waits for one is not trapped.
    pub awaited: Vec<String>,
    /// The queries, commands and externs to which the game only ever gives one answer.
    pub fixed_answers: Vec<(String, Value<'static>)>,
    pub questions: Vec<Question>,
    pub time: Duration,
    /// For the states that are kept, in bytes.
    pub memory: usize,
    pub threads: usize,
    /// Set it from another thread to end the search, as if its time were up.
    pub stop: Arc<AtomicBool>,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            talks: Vec::new(),
            is_one_talk: false,
            changes: Vec::new(),
            awaited: Vec::new(),
            fixed_answers: Vec::new(),
            questions: Vec::new(),
            time: Duration::from_secs(30),
            memory: 1 << 30,
            threads: std::thread::available_parallelism().map_or(1, usize::from),
            stop: Arc::default(),
        }
    }
}

/// A way to start a talk.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Opening {
    pub at: String,
    pub npc: String,
    pub player: String,
}

#[derive(Clone, Debug)]
pub struct Change {
    pub variable: String,
    /// With none, any value of its type.
    pub values: Vec<Value<'static>>,
}

/// Can this be reached?
#[derive(Clone, Debug)]
pub enum Question {
    /// A line or choice, as `module@id`.
    Line(String),
    /// The outcome that an `end` names.
    Outcome(String),
    /// A `let` of type bool, as `module.name`, having this value at some event. What must always
    /// hold is a question whether it can be false.
    Condition { name: String, value: bool },
}

#[derive(Clone, Debug)]
pub enum Verdict {
    Reached(Path),
    /// Reached only by way of a talk at `start`, which may not be a place where the game starts one.
    Assumed {
        start: String,
        path: Path,
    },
    /// Proved, under the report's assumptions.
    Unreachable,
    /// The budget ran out, or the search could not try every value.
    Unknown,
}

impl Verdict {
    pub fn path(&self) -> Option<&Path> {
        match self {
            Self::Reached(path) | Self::Assumed { path, .. } => Some(path),
            Self::Unreachable | Self::Unknown => None,
        }
    }
}

/// A line, choice or reword.
#[derive(Clone, Debug)]
pub struct LineVerdict {
    pub location: Location,
    pub id: String,
    pub is_choice: bool,
    /// A choice is reached when a menu shows it, even disabled.
    pub verdict: Verdict,
    /// Why it is unreachable, if that is known.
    pub cause: Option<Cause>,
}

/// Why a `pick` never takes a line, or what holds it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Cause {
    /// Whenever it passes, so does one of these.
    Outranked(Vec<Rival>),
    /// Its `[weight]` is 0.
    NoWeight,
}

/// A child of a `pick`, or a member of its pool, that is taken in place of another.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Rival {
    pub location: Location,
    /// The section that it is or leads to.
    pub section: Option<String>,
    pub lead: Lead,
}

/// What puts a rival ahead.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Lead {
    /// It comes earlier in a `pick first`.
    Place,
    Priority,
    /// Its conditions have more terms.
    Terms,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum FindingKind {
    Fault,
    /// Play goes round for ever with nothing delivered.
    SilentLoop,
    /// From here the talk can never end.
    Trap,
    /// It cannot end while the game keeps to the answers with which it began, and sends no command
    /// that might change them.
    HeldTrap,
    /// It cannot end until the game changes an answer or a variable, which it may well do.
    Wait,
}

impl FindingKind {
    pub fn is_fault(self) -> bool {
        matches!(self, Self::Fault | Self::SilentLoop)
    }
}

#[derive(Clone, Debug)]
pub struct Finding {
    pub kind: FindingKind,
    pub location: Location,
    pub message: String,
    pub path: Path,
    /// The statement, in the use of its module to which the path leads.
    pub at: Pos,
    /// The same finding in other uses.
    pub elsewhere: Vec<Finding>,
}

#[derive(Clone, Debug)]
pub struct Report {
    /// A sentence for each thing that the verdicts take for granted.
    pub assumptions: Vec<String>,
    /// By module and line.
    pub lines: Vec<LineVerdict>,
    /// For each of [`Options::questions`].
    pub answers: Vec<Verdict>,
    /// For each question about an outcome, the `end` rows that name it, but for those proved unreachable
    /// unless all are.
    pub ends: Vec<Vec<Location>>,
    pub findings: Vec<Finding>,
    /// Whether it is proved that there are no faults or silent loops beyond the findings.
    pub faults_are_decided: bool,
    /// Whether it is proved that there are no traps beyond the findings.
    pub traps_are_decided: bool,
    /// How many states were played through.
    pub states: u64,
    pub limits: Limits,
    /// The talks that are not guesses, as a `talk` setting states them.
    pub sure_talks: Vec<String>,
    /// Play contradicted a proof, which is a fault in this crate. Nothing in the report rests on it.
    pub has_clash: bool,
}

/// What kept a search from deciding more.
#[derive(Clone, Debug, Default)]
pub struct Limits {
    /// It had more to try when its time was up.
    pub time: bool,
    pub memory: bool,
    /// The queries, commands and variables that have too many values to try them all.
    pub sampled: Vec<String>,
}

#[derive(Clone, Copy, Debug)]
pub struct Progress {
    pub lines: usize,
    pub decided: usize,
    pub states: u64,
}

/// A way from a new world to something that was found.
#[derive(Clone)]
pub struct Path {
    pub(super) rules: Arc<Rules>,
    pub(super) trail: Trail,
    pub(super) end: super::replay::End,
}

impl std::fmt::Debug for Path {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        out.debug_list().entries(self.moves()).finish()
    }
}

/// One thing that the host does along a [`Path`].
#[derive(Clone, Debug, PartialEq)]
pub enum Move {
    Start(Opening),
    /// Asks for the next event, with `Talk::next_decided`. These are its rolls, and the answers to
    /// its queries. In a path to a fault or silent loop, the last one faults.
    Next {
        rolls: Vec<u64>,
        answers: Vec<Value<'static>>,
    },
    Choose(usize),
    /// Answers the command that was delivered.
    Answer(Value<'static>),
    /// Sets a variable, through the open talk if there is one. Between talks it is set for the
    /// anonymous npc and player.
    Set {
        variable: String,
        value: Value<'static>,
    },
}
