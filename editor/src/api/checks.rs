//! Coverage, and what `verify` finds.

use std::collections::BTreeMap;

use super::Problem;

shared! {
    /// What is known of a statement. A text counts once, however many uses its module has.
    #[derive(Default)]
    pub struct Mark {
        /// Whether a recorded test shows it. Absent if it has no text, or there are no tests.
        pub tested: Option<bool>,
        /// Whether a playtest has shown it.
        pub played: bool,
        /// Those of `verify`.
        pub findings: Vec<Finding>,
    }

    pub struct Marks {
        /// By the key of a statement in the view that was asked for.
        pub by_key: BTreeMap<String, Mark>,
        /// Whether the scripts have changed since the findings were made.
        pub is_outdated: bool,
    }

    /// What the tests and the last `verify` have against the project.
    pub struct Health {
        pub failing_tests: u32,
        /// Faults, loops, traps and broken statements.
        pub faults: u32,
        pub unreachable: u32,
        /// As that of [`Marks`].
        pub is_outdated: bool,
    }

    pub struct CoverageInfo {
        pub lines: u32,
        pub tested: u32,
        pub played: u32,
        pub tests: u32,
        /// One for each test that does not pass.
        pub failures: Vec<Problem>,
    }

    #[derive(Default)]
    pub struct VerifyState {
        /// Present while it runs.
        pub progress: Option<VerifyProgress>,
        /// Present once it has run: a sentence for what was and was not settled.
        pub summary: Option<String>,
        pub assumptions: Vec<String>,
        pub findings: Vec<Finding>,
        /// Why it could not run.
        pub problems: Vec<Problem>,
        /// Whether the scripts have changed since.
        pub is_outdated: bool,
    }

    #[derive(Default)]
    pub struct VerifyProgress {
        pub lines: u32,
        pub decided: u32,
        pub states: f64,
    }

    pub struct Finding {
        /// What the playtest's `replay` takes.
        pub id: u32,
        pub kind: FindingKind,
        pub message: String,
        pub file: String,
        pub line: u32,
        /// The use of its module in which it was found, such as `inn.rain`.
        pub used_as: Option<String>,
        pub can_replay: bool,
    }

    #[derive(Copy)]
    pub enum FindingKind {
        Fault,
        Loop,
        Trap,
        Unreachable,
        /// The search could not tell.
        Undecided,
        /// Something that `[verify]` states is not so.
        Broken,
        /// Something that `[verify]` states is so.
        Holds,
    }
}
