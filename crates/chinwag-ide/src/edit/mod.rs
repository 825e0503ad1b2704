//! Turns a gesture on the graph into edits of the scripts.
//!
//! An operation changes a `draft` of the opened dialogue's file. `upkeep` then keeps the ids and
//! speakers around it, and a `trial` refuses it if the compiler finds a new error anywhere.

mod borrowing;
mod copying;
mod correcting;
mod declaring;
mod draft;
mod editor;
mod extracting;
mod fields;
mod linking;
mod locals;
mod names;
mod notices;
mod operation;
mod parts;
mod placing;
mod pooling;
mod removing;
mod reorganising;
mod reverting;
mod speaking;
mod trial;
mod upkeep;

pub use operation::*;

use crate::graph::View;
use crate::language::Renaming;
use crate::{TextEdit, Workspace, pool_named};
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
    /// What it does beyond what it names, in words for a writer.
    pub notices: Vec<String>,
}

/// Why an operation cannot be done, in words for a writer.
#[derive(Clone, Debug, PartialEq)]
pub struct Refusal {
    pub message: String,
    pub remedy: Option<Box<Remedy>>,
}

impl Refusal {
    fn new(message: impl Into<String>) -> Self {
        Self { message: message.into(), remedy: None }
    }

    /// From the words of a diagnostic.
    fn because(message: &str, help: Option<&str>) -> Self {
        let sentence = |words: &str| {
            let mut chars = words.chars();
            let stop = if words.ends_with(['.', '?']) { "" } else { "." };
            chars.next().into_iter().flat_map(char::to_uppercase).chain(chars).collect::<String>()
                + stop
        };
        let sentences = [message].into_iter().chain(help).filter(|words| !words.is_empty());
        Self::new(sentences.map(sentence).collect::<Vec<_>>().join(" "))
    }

    /// Braces that were meant as text are refused as code.
    fn with_hint_on_braces(mut self, operation: &Operation) -> Self {
        let text = match operation {
            Operation::SetText { text, .. }
            | Operation::Add {
                statement:
                    NewStatement::Line { text, .. }
                    | NewStatement::Piece { text }
                    | NewStatement::Choice { text, .. },
                ..
            } => text.as_str(),
            _ => "",
        };
        if text.match_indices('{').any(|(at, _)| !text[..at].ends_with('\\')) {
            self.message += " If the braces are meant as text, type `\\{` for `{`.";
        }
        self
    }
}

type Done = Result<(), Refusal>;

macro_rules! refuse {
    ($($words:tt)*) => { return Err($crate::edit::Refusal::new(format!($($words)*))) };
}
use refuse;

impl Workspace {
    /// Works out an operation's edits. It tries them out to see that they break nothing, and
    /// leaves every text as it was.
    pub fn plan(&mut self, view: &View, operation: &Operation) -> Result<Change, Refusal> {
        match operation {
            Operation::CreateModule { name } => self.plan_module(name),
            Operation::Rename { key, name } => self.plan_rename(view, key, name),
            Operation::RenameModule { module, name } => self.plan_module_rename(module, name),
            Operation::MoveToModule { key, module } => self.plan_move(view, key, module),
            Operation::SetText { key, text } | Operation::SetEach { key, each: Some(text) } => {
                let is_each = matches!(operation, Operation::SetEach { .. });
                self.plan_with(view, operation, &[]).or_else(|refusal| {
                    self.plan_retyped_name(view, key, text, is_each).unwrap_or(Err(refusal))
                })
            }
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
        if !view.path.is_empty() {
            editor.borrow_locals()?;
        }
        let (mut draft, reading, focus, notices) = {
            let Editor { home, mut draft, focus, notices, places: _places } = editor;
            let reading = upkeep::tidy(&mut draft, home.module.script, self);
            let focus = reading.focus(&mut draft, &home).or(focus);
            (draft, reading, focus, notices)
        };
        if self.text(&draft.file) == Some(&reading.source.file.text) {
            return Ok(Change { focus, ..Change::default() });
        }
        let may_name_speakers = characters.is_empty() && operation.may_name_speakers();
        let meanings = locals::Meanings::at_stake(self, operation, &draft, &reading);
        match trial::judge(self, &mut draft, &reading, may_name_speakers, meanings) {
            Verdict::Sound(stamps) => {
                reading.name_moved_copy(&mut draft);
                reading.stamp_overrides(&mut draft, &stamps);
                Ok(Change { edits: draft.edits(), focus, renamed: None, notices })
            }
            Verdict::Broken(refusal, characters) if characters.is_empty() => {
                Err(refusal.with_hint_on_braces(operation))
            }
            // The first character to be declared brings in all who already speak.
            Verdict::Broken(_, characters)
                if matches!(operation, Operation::AddDeclaration { .. }) =>
            {
                self.plan_with(view, operation, &characters)
            }
            Verdict::Broken(_, characters) => Err(trial::ask_about(self, &characters[0])),
        }
    }

    fn plan_module(&self, typed: &str) -> Result<Change, Refusal> {
        let name = reorganising::module_name(typed);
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
        Ok(Change {
            edits: vec![TextEdit::new(&file, 0..0, "== start\n")],
            focus,
            ..Change::default()
        })
    }
}

impl Editor<'_> {
    fn perform(&mut self, operation: &Operation) -> Done {
        use Operation::*;
        match operation {
            SetText { key, text } => self.set_text(key, text),
            SetSpeaker { key, speaker } => self.set_speaker(key, speaker.as_deref()),
            SetDirection { key, direction } => self.set_direction(key, direction.as_deref()),
            SetCondition { key, condition } => self.set_condition(key, condition.as_deref()),
            SetNeeds { key, needs } => self.set_needs(key, needs.as_deref()),
            SetEach { key, each } => self.set_each(key, each.as_deref()),
            SetGives { key, gives } => self.set_gives(key, gives.as_deref()),
            SetOnce { key, once } => self.set_once(key, *once),
            SetPools { key, pools } => self.set_pools(key, pools.as_deref()),
            SetOdds { key, odds, number } => self.set_odds(key, *odds, number.as_deref()),
            SetNote { key, note } => self.set_note(key, note.as_deref()),
            Add { at, statement } => self.add(at, statement),
            AddSection { name, from } => self.add_section(name, from.as_deref()),
            AddDeclaration { code } => self.add_declaration(code),
            Delete { key } => self.delete(key),
            Move { key, to } => self.move_to(key, to),
            Link { from, to, .. } if let Some(pool) = pool_named(from) => self.join_pool(pool, to),
            Link { from, to, how } if let Some(pool) = pool_named(to) => {
                self.link_to_pool(from, pool, *how)
            }
            Link { from, to, how } => self.link(from, to, *how),
            Unlink { key } => self.unlink(key),
            AddUse { module, alias, arguments } => {
                self.add_use(module, alias.as_deref(), arguments)
            }
            Revert { key } => self.revert(key),
            Confirm { key } => self.confirm(key),
            Extract { from, to, name } => self.extract(from, to, name),
            CreateModule { .. } | Rename { .. } | RenameModule { .. } | MoveToModule { .. } => {
                unreachable!("these change other files, and have no draft")
            }
        }
    }
}
