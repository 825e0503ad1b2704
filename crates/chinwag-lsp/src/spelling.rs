//! The spelling of one project's scripts.

use std::cell::RefCell;
use std::path::Path;
use std::sync::Arc;

use chinwag_ide::Workspace;
use chinwag_project::Failure;
use chinwag_spelling::{Correction, Misspelling, Speller};
use chinwag_syntax::{Diagnostic, Source};
use lsp_types::{DiagnosticSeverity, NumberOrString, Range};

/// The command that adds a word to the list. It takes an open file's address, and the word.
pub const ADD_WORD: &str = "chinwag.addWord";

pub struct Spelling {
    /// It remembers what it is asked.
    speller: RefCell<Speller>,
    is_on: bool,
}

impl Spelling {
    pub fn new(project: &Path, game: Option<&Path>) -> Self {
        Self { speller: Speller::new(project, game).into(), is_on: false }
    }

    /// Reads its files again, and returns what is wrong with them.
    pub fn read(&mut self, workspace: &Workspace) -> Vec<Diagnostic> {
        let loaded = self.speller.get_mut().load_if_wanted(&workspace.settings().language);
        self.is_on = loaded.as_ref().is_ok_and(|names| !names.is_empty());
        loaded.err().unwrap_or_default().0
    }

    pub fn follow(&mut self, workspace: &Workspace) {
        if self.is_on {
            let sources = workspace.scripts().map(|script| script.source);
            self.speller.get_mut().follow(sources, &workspace.game_modules());
        }
    }

    pub fn misspellings(&self, source: &Source) -> Arc<[Misspelling]> {
        if self.is_on { self.speller.borrow_mut().misspellings(source) } else { Arc::default() }
    }

    pub fn corrections(&self, source: &Source, found: &Misspelling) -> Vec<Correction> {
        self.speller.borrow_mut().corrections(source, found)
    }

    pub fn add_word(&self, word: &str) -> Result<(), Failure> {
        self.speller.borrow().add_word(word)
    }
}

pub fn diagnostic(found: &Misspelling, range: Range) -> lsp_types::Diagnostic {
    lsp_types::Diagnostic {
        range,
        severity: Some(DiagnosticSeverity::INFORMATION),
        code: Some(NumberOrString::String("spelling".into())),
        source: Some("chinwag".into()),
        message: found.message(),
        ..Default::default()
    }
}
