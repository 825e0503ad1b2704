//! Errors and warnings, placed for an editor.

use chinwag_syntax::Diagnostic;

use super::{TextLocation, TextRange};
use crate::Workspace;

shared! {
    pub struct TextProblem {
        pub range: TextRange,
        pub is_error: bool,
        pub message: String,
        pub help: Option<String>,
        /// Other places involved, each with its part in the matter.
        pub related: Vec<(TextLocation, String)>,
    }
}

impl TextProblem {
    /// One with no place is put at the top of whichever file shows it.
    pub fn of(diagnostic: &Diagnostic) -> Self {
        let Diagnostic { place, message, help, related, .. } = diagnostic;
        Self {
            range: place.as_ref().map(|it| TextRange::of(&it.file, it.span)).unwrap_or_default(),
            is_error: diagnostic.is_error(),
            message: message.clone(),
            help: help.clone(),
            related: related
                .iter()
                .map(|(at, role)| (TextLocation::of(at), role.clone()))
                .collect(),
        }
    }
}

pub fn problems(workspace: &Workspace, file: &str) -> Vec<TextProblem> {
    let is_here = |it: &&Diagnostic| it.place.as_ref().is_some_and(|at| at.file.path == file);
    workspace.diagnostics().iter().filter(is_here).map(TextProblem::of).collect()
}
