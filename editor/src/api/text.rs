//! What the text pane draws.

use std::ops::Range;

use chinwag_ide::Workspace;
use chinwag_ide::language::{self, TextProblem, TextRange, Token};

const MOST_PROBLEMS: usize = 1000;

shared! {
    pub struct TextMarks {
        pub tokens: Vec<Token>,
        /// What is said, which has a direction of its own.
        pub prose: Vec<TextRange>,
        /// Those of the whole file, up to a thousand.
        pub problems: Vec<TextProblem>,
    }
}

impl TextMarks {
    pub fn of(workspace: &Workspace, file: &str, lines: Range<u32>) -> Self {
        let mut problems = language::problems(workspace, file);
        problems.truncate(MOST_PROBLEMS);
        let tokens = language::highlight(workspace, file, lines.clone());
        Self { tokens, prose: language::prose(workspace, file, lines), problems }
    }
}
