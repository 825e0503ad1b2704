//! The project, its files and edits to them.

use std::collections::BTreeMap;

use chinwag_ide::edit::Remedy;
use chinwag_ide::graph::{Declaration, Edge, Graph, Node, Statement};

shared! {
    /// Counters that go up as things change.
    #[derive(Copy, Default)]
    pub struct Pulse {
        /// Scripts, settings, translations, layout, and what can be undone.
        pub project: u32,
        pub play: u32,
        /// The progress and findings of `verify`.
        pub verify: u32,
    }

    /// Why a call was not carried out.
    pub struct Refusal {
        pub kind: RefusalKind,
        pub message: String,
        pub remedy: Option<Box<Remedy>>,
    }

    #[derive(Copy)]
    pub enum RefusalKind {
        /// The token, Host or Origin is wrong.
        Denied,
        /// It was meant for something that has changed since. Fetch that again.
        Stale,
        /// There is no such file, view or call.
        Missing,
        Refused,
        /// A mistake of the editor's own.
        Broken,
    }

    pub struct ProjectInfo {
        /// The pulse's `project`. While it stands, so does every graph.
        pub version: u32,
        pub name: String,
        /// What was opened. The browser keeps unsaved words under it.
        pub path: String,
        /// Whether one script was opened alone, so that no module can be added.
        pub is_lone: bool,
        /// Each script's path in the project, sorted.
        pub files: Vec<String>,
        /// The module to show first.
        pub start: Option<String>,
        /// The language that the scripts are written in.
        pub language: String,
        /// Errors first, and at most a thousand.
        pub problems: Vec<Problem>,
        pub errors: u32,
        pub warnings: u32,
        pub overwritten: Vec<Overwritten>,
        /// What undo and redo would do, if anything.
        pub undo: Option<String>,
        pub redo: Option<String>,
    }

    /// Rows that were written here, and that another program then saved over.
    pub struct Overwritten {
        pub file: String,
        pub rows: String,
    }

    /// An error or warning.
    pub struct Problem {
        pub is_error: bool,
        pub message: String,
        pub help: Option<String>,
        pub file: Option<String>,
        /// Counted from 1; 0 if there is no file.
        pub line: u32,
    }

    #[derive(Copy)]
    pub struct Position {
        pub x: f64,
        pub y: f64,
    }

    pub struct GraphReply {
        /// To hand back with an edit that is made on this graph.
        pub revision: u32,
        /// To hand back as `since`, and be sent only what has changed.
        pub tag: String,
        pub graph: Graph,
        /// If present, it gives the lists that `graph` then leaves empty.
        pub patch: Option<GraphPatch>,
        /// Where nodes have been moved to, by `layoutId`.
        pub positions: BTreeMap<String, Position>,
    }

    /// Each list of a graph, as made from the same list of an earlier one.
    pub struct GraphPatch {
        pub nodes: Vec<Patch>,
        pub edges: Vec<Patch>,
        pub declarations: Vec<Patch>,
    }

    #[serde(tag = "kind")]
    pub enum Patch {
        /// A run of the earlier list. All that each holds of its own file has moved `by` lines.
        Keep { from: u32, count: u32, by: i32 },
        /// Its rows are made from those of the earlier part at `from`, if there is one.
        Put { part: GraphPart, from: Option<u32>, rows: Vec<Patch> },
    }

    #[serde(untagged)]
    pub enum GraphPart {
        Node(Box<Node>),
        Statement(Box<Statement>),
        Edge(Box<Edge>),
        Declaration(Box<Declaration>),
    }

    pub struct EditReply {
        /// The key of what was added or changed, to select.
        pub key: Option<String>,
        /// The files that were written.
        pub files: Vec<String>,
        /// What was done beyond what the edit names.
        pub notices: Vec<String>,
    }

    /// A script as it is typed: with `\n` for line ends, and no byte-order mark.
    pub struct FileText {
        pub file: String,
        pub text: String,
    }

    pub struct WriteReply {
        /// What the file now holds. It has any changes that were made elsewhere meanwhile.
        pub text: String,
        /// Present if both changed the same lines. It tells the writer where each version is.
        pub conflict: Option<String>,
    }
}
