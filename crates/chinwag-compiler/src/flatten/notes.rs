//! The `///` notes of a story, which its compiled form lacks.

use chinwag::Story;
use chinwag::view::{At, Declared, SymbolKind};
use rustc_hash::FxHashMap;

use super::page::{Page, SourceRow};
use crate::Compiler;

/// The notes on a story's statements, sections, overrides and characters.
#[derive(Default)]
pub struct Notes {
    /// By module and node.
    statements: FxHashMap<(u32, u32), String>,
    /// By module and declaration.
    characters: FxHashMap<(u32, u32), String>,
}

impl Notes {
    /// The note above a row, as one paragraph.
    pub fn on(&self, at: At) -> Option<&str> {
        self.statements.get(&(at.instance().module(), at.pos.node)).map(String::as_str)
    }

    /// The note above a `character`.
    pub fn on_character(&self, character: Declared) -> Option<&str> {
        self.characters.get(&(character.instance.module(), character.index)).map(String::as_str)
    }
}

impl Compiler {
    /// Of the story that was last built. A module that came compiled has none.
    pub fn notes(&self, story: &Story) -> Notes {
        let (story, mut notes) = (story.linked(), Notes::default());
        for (shared, page) in story.shared_copies().zip(&Page::of_story(self, story)) {
            let Some(page) = page else { continue };
            let module = shared.module();
            let noted = |at: At<'_>, row| Some(((module, at.pos.node), note(row)?));
            let rows = shared.written().map(At::without_overrides).filter(|at| !at.is_implied());
            notes.statements.extend(rows.filter_map(|at| noted(at, page.row_of(at))));
            for character in shared.declarations(SymbolKind::Character) {
                let note = note(page.declaring(character));
                notes.characters.extend(note.map(|note| ((module, character.index), note)));
            }
        }
        notes
    }
}

fn note(row: SourceRow) -> Option<String> {
    let lines = Vec::from_iter(row.get()?.note_lines(row.page.text));
    (!lines.is_empty()).then(|| lines.join(" "))
}
