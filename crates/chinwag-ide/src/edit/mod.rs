//! Turns a gesture on the graph into edits of the scripts.
//!
//! An operation changes a `draft` of the opened dialogue's file. `upkeep` then keeps the ids and
//! speakers around it, and a `trial` refuses it if the compiler finds a new error anywhere.

mod copying;
mod declaring;
mod draft;
mod editor;
mod fields;
mod linking;
mod names;
mod operation;
mod parts;
mod placing;
mod removing;
mod trial;
mod upkeep;

pub use operation::*;

use crate::graph::View;
use crate::language::{Renaming, TextRange, rename};
use crate::{TextEdit, Workspace};
use editor::Editor;
use trial::Verdict;

/// What an operation comes to.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Change {
    /// For [`Workspace::edited`]. An edit of a file that does not exist makes it.
    pub edits: Vec<TextEdit>,
    /// The key, once the edits are made, of what was added or changed.
    pub focus: Option<String>,
    /// If it is a rename, which other files must follow.
    pub renamed: Option<Renaming>,
}

/// Why an operation cannot be done, in words for a writer.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Refusal(pub String);

impl Refusal {
    /// From the words of a diagnostic.
    fn because(message: &str, help: Option<&str>) -> Self {
        let sentence = |words: &str| {
            let mut chars = words.chars();
            let stop = if words.ends_with(['.', '?']) { "" } else { "." };
            chars.next().into_iter().flat_map(char::to_uppercase).chain(chars).collect::<String>()
                + stop
        };
        let sentences = [message].into_iter().chain(help).filter(|words| !words.is_empty());
        Self(sentences.map(sentence).collect::<Vec<_>>().join(" "))
    }
}

type Done = Result<(), Refusal>;

macro_rules! refuse {
    ($($words:tt)*) => { return Err($crate::edit::Refusal(format!($($words)*))) };
}
use refuse;

impl Workspace {
    /// Works out an operation's edits. It tries them out to see that they break nothing, and
    /// leaves every text as it was.
    pub fn plan(&mut self, view: &View, operation: &Operation) -> Result<Change, Refusal> {
        match operation {
            Operation::CreateModule { name } => self.plan_module(name),
            Operation::RenameSection { key, name } => self.plan_rename(view, key, name),
            _ => self.plan_with(view, operation, &[]),
        }
    }

    fn plan_with(
        &mut self,
        view: &View,
        operation: &Operation,
        characters: &[String],
    ) -> Result<Change, Refusal> {
        let mut editor = Editor::new(self, view)?;
        editor.perform(operation)?;
        editor.settle_empty_blocks()?;
        editor.declare_characters(characters);
        let (mut draft, reading, focus) = {
            let Editor { home, mut draft, focus, places: _places } = editor;
            let reading = upkeep::tidy(&mut draft, home.module.script, self);
            let focus = reading.focus(&mut draft, &home).or(focus);
            (draft, reading, focus)
        };
        if draft.edits().is_empty() {
            return Ok(Change { focus, ..Change::default() });
        }
        match trial::judge(self, &mut draft, characters.is_empty() && operation.may_name_speakers())
        {
            Verdict::Sound(stamps) => {
                reading.stamp_overrides(&mut draft, &stamps);
                Ok(Change { edits: draft.edits(), focus, renamed: None })
            }
            Verdict::Broken(refusal, characters) if characters.is_empty() => Err(refusal),
            Verdict::Broken(_, characters) => self.plan_with(view, operation, &characters),
        }
    }

    fn plan_module(&self, typed: &str) -> Result<Change, Refusal> {
        let name =
            typed.trim().trim_end_matches(".wag").split_whitespace().collect::<Vec<_>>().join("_");
        if !name.split(['/', '-']).all(chinwag_syntax::is_id) {
            refuse!(
                "`{typed}` cannot name a module. Use letters, digits, `_` and `-`, with `/` after a folder."
            )
        }
        let file = format!("{name}.wag");
        // Many file systems ignore letter case.
        if let Some(old) = self.files().find(|old| old.to_lowercase() == file.to_lowercase()) {
            refuse!("There is a script called {old} already.")
        }
        let focus = Some(format!("{}.start", self.story_name(&file)));
        Ok(Change { edits: vec![TextEdit::new(&file, 0..0, "== start\n")], focus, renamed: None })
    }

    fn plan_rename(&self, view: &View, key: &str, typed: &str) -> Result<Change, Refusal> {
        let editor = Editor::new(self, view)?;
        let row = match editor.declaration(key)? {
            Some(used) => used,
            None => match editor.pick(key)? {
                picked if !picked.is_section() => refuse!("Only a section or a use has a name."),
                picked if !picked.is_own() => {
                    return Err(editor::not_overridable(picked.author(), "section names"));
                }
                picked => picked.row().ok_or_else(editor::headless)?,
            },
        };
        let old = row.name().unwrap_or_default();
        if declaring::name_from(typed)? == old {
            return Ok(Change::default());
        }
        let name = editor.free_name(typed)?;
        let span = match (row.kind(), row.used()) {
            (chinwag_syntax::RowKind::Section { name, .. }, _) => name,
            (_, Some(used)) => used.alias.unwrap_or(used.module.span),
            _ => refuse!("Only a section or a use has a name."),
        };
        let at = TextRange::of(&row.script.source.file, span).start;
        let renaming = rename(self, row.script.file(), at, &name);
        let renaming = renaming.map_err(|why| Refusal::because(&why, None))?;
        Ok(Change {
            edits: renaming.edits.clone(),
            focus: Some(format!("{}.{name}", editor.home.name)),
            renamed: Some(renaming),
        })
    }
}

impl Editor<'_> {
    fn perform(&mut self, operation: &Operation) -> Done {
        use Operation::*;
        match operation {
            SetText { key, text } => self.set_text(key, text),
            SetSpeaker { key, speaker } => self.set_speaker(key, speaker.as_deref()),
            SetCondition { key, condition } => self.set_condition(key, condition.as_deref()),
            SetNeeds { key, needs } => self.set_needs(key, needs.as_deref()),
            SetOnce { key, once } => self.set_once(key, *once),
            SetNote { key, note } => self.set_note(key, note.as_deref()),
            Add { at, statement } => self.add(at, statement),
            AddSection { name, from } => self.add_section(name, from.as_deref()),
            AddDeclaration { code } => self.add_declaration(code),
            Delete { key } => self.delete(key),
            Move { key, to } => self.move_to(key, to),
            Link { from, to, how } => self.link(from, to, *how),
            Unlink { key } => self.unlink(key),
            AddUse { module, alias, arguments } => {
                self.add_use(module, alias.as_deref(), arguments)
            }
            Revert { key } => self.revert(key),
            CreateModule { .. } | RenameSection { .. } => {
                unreachable!("these change other files, and have no draft")
            }
        }
    }
}
