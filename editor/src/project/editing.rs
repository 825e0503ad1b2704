//! Every change that the editor makes to files.

use std::time::Instant;

use std::collections::BTreeMap;

use chinwag_ide::TextEdit;
use chinwag_ide::edit::{Change, Operation};
use chinwag_ide::graph::View;
use chinwag_ide::layout::{self, Point};

use super::history::{Moves, Swap, TYPING, reversed};
use super::merge::{as_typed, merge};
use super::{Direction, OpenProject, is_script};
use crate::api::{EditReply, FileText, Position, Refusal, RefusalKind, WriteReply};

/// How often a change is worked out, if another program keeps getting there first.
const ATTEMPTS: usize = 3;

fn label(operation: &Operation) -> &'static str {
    use Operation::*;
    match operation {
        Add { .. } | AddSection { .. } | AddDeclaration { .. } | AddUse { .. } => "addition",
        CreateModule { .. } => "new module",
        Delete { .. } => "deletion",
        Move { .. } => "reordering",
        Link { .. } | Unlink { .. } => "change of link",
        Rename { .. } | RenameModule { .. } => "renaming",
        MoveToModule { .. } => "move to another module",
        Extract { .. } => "extraction",
        Revert { .. } => "revert",
        _ => "edit",
    }
}

fn check_is_script(file: &str) -> Result<(), Refusal> {
    is_script(file).then_some(()).ok_or_else(|| Refusal::because(format!("`{file}` is no script.")))
}

fn files_of(swaps: &[Swap]) -> Vec<String> {
    swaps.iter().map(|swap| swap.file.clone()).collect()
}

impl OpenProject {
    /// Makes all of the swaps or none. If a file is not as expected, returns its name.
    fn swap(&mut self, swaps: &[Swap]) -> Result<Option<String>, Refusal> {
        let folder = &self.folder;
        for (done, Swap { file, old, new }) in swaps.iter().enumerate() {
            let written = folder.replace(file, old.as_deref(), new.as_deref());
            if !matches!(written, Ok(true)) {
                for Swap { file, old, new } in &swaps[..done] {
                    _ = folder.replace(file, new.as_deref(), old.as_deref());
                }
                self.sync();
                return Ok(written.map(|_| Some(file.clone()))?);
            }
        }
        let (scripts, others): (Vec<_>, Vec<_>) = (swaps.iter())
            .map(|swap| (swap.file.clone(), swap.new.clone()))
            .partition(|(file, _)| is_script(file));
        for (file, text) in others.into_iter().filter(|it| it.0 == layout::file_beside(&it.0)) {
            self.others.layouts.remove(&file);
            self.others.layouts.extend(text.map(|text| (file, text)));
        }
        self.take_in(scripts);
        self.version += 1;
        Ok(None)
    }

    /// As [`Self::swap`], with files that only get another name.
    fn swap_and_move(&mut self, swaps: &[Swap], moves: &Moves) -> Result<Option<String>, Refusal> {
        if moves.is_empty() {
            return self.swap(swaps);
        }
        self.move_files(moves)?;
        let swapped = self.swap(swaps);
        if !matches!(swapped, Ok(None)) {
            self.move_files(&reversed(moves))?;
        }
        self.sync();
        swapped
    }

    /// Works out a change and writes it, as a step that can be undone.
    fn commit<T>(
        &mut self,
        label: &'static str,
        mut work_out: impl FnMut(&mut Self) -> Result<(Vec<Swap>, T), Refusal>,
    ) -> Result<T, Refusal> {
        self.commit_moving(label, |it| {
            work_out(it).map(|(swaps, result)| (swaps, Moves::new(), result))
        })
    }

    fn commit_moving<T>(
        &mut self,
        label: &'static str,
        mut work_out: impl FnMut(&mut Self) -> Result<(Vec<Swap>, Moves, T), Refusal>,
    ) -> Result<T, Refusal> {
        for _ in 0..ATTEMPTS {
            let (mut swaps, moves, result) = work_out(self)?;
            swaps.retain(|swap| swap.old != swap.new);
            if swaps.is_empty() {
                return Ok(result);
            } else if self.swap_and_move(&swaps, &moves)?.is_none() {
                self.history.record(label, swaps);
                self.history.add_moves(moves);
                return Ok(result);
            }
        }
        Err(Refusal::new(RefusalKind::Stale, "Another program is changing that file. Try again."))
    }

    pub fn edit(
        &mut self,
        view: &View,
        operation: &Operation,
        revision: u32,
    ) -> Result<EditReply, Refusal> {
        let (reply, coined) = self.commit_moving(label(operation), |it| {
            if !it.shown.still_fits(&it.workspace, view, operation, revision) {
                let why = "That changed a moment ago, so your edit was not made. Try again.";
                return Err(Refusal::new(RefusalKind::Stale, why));
            }
            let mut change = it.workspace.plan(view, operation)?;
            let (swaps, moves) = match it.reorganise(&mut change)? {
                Some(reorganised) => reorganised,
                None => (it.swaps_for(&change)?, Moves::new()),
            };
            let coined = it.coined_by(&change);
            let (key, files, notices) = (change.focus, files_of(&swaps), change.notices);
            Ok((swaps, moves, (EditReply { key, files, notices }, coined)))
        })?;
        self.coined.extend(coined.into_iter().map(|name| (name, Instant::now())));
        Ok(reply)
    }

    fn swaps_for(&self, change: &Change) -> Result<Vec<Swap>, Refusal> {
        let misfit = || Refusal::new(RefusalKind::Broken, "The edit does not fit its file.");
        let swap = |(file, new): (String, String)| Swap {
            old: self.workspace.text(&file).map(str::to_owned),
            new: Some(new),
            file,
        };
        Ok(self.workspace.edited(&change.edits).ok_or_else(misfit)?.into_iter().map(swap).collect())
    }

    /// Corrects a word, if its script is still `seen`.
    pub fn correct(&mut self, seen: &str, edit: TextEdit) -> Result<(), Refusal> {
        self.commit("correction", |it| {
            if it.workspace.text(&edit.file) != Some(seen) {
                let why = "That script has just changed. Try again.";
                return Err(Refusal::new(RefusalKind::Stale, why));
            }
            let change = it.workspace.plan_correction(&edit)?;
            Ok((it.swaps_for(&change)?, ()))
        })
    }

    pub fn move_nodes(
        &mut self,
        module: &str,
        positions: &BTreeMap<String, Option<Position>>,
    ) -> Result<(), Refusal> {
        let gone = || Refusal::new(RefusalKind::Missing, "That module is no longer there.");
        let script = self.workspace.scripts().find(|it| it.source.module == module);
        let file = layout::file_beside(script.ok_or_else(gone)?.file());
        let point = |at: Position| Point { x: at.x.round() as i32, y: at.y.round() as i32 };
        self.commit("move", |it| {
            let old = it.folder.read(&file)?;
            if old.as_deref().is_some_and(layout::is_foreign) {
                let why = format!("The move cannot be remembered: {file} is another program's.");
                return Err(Refusal::because(why));
            }
            let moves = positions.iter().map(|(id, at)| (id.as_str(), at.map(point)));
            let new = Some(layout::moved(old.as_deref().unwrap_or_default(), moves))
                .filter(|new| old.is_some() || !layout::read(new).is_empty());
            Ok((vec![Swap { file: file.clone(), old, new }], ()))
        })
    }

    pub fn retrace(&mut self, direction: Direction) -> Result<EditReply, Refusal> {
        let verb = ["undo", "redo"][direction as usize];
        let nothing = || Refusal::because(format!("There is nothing to {verb}."));
        let step = self.history.next(direction).ok_or_else(nothing)?;
        let (swaps, moves) = (step.swaps.clone(), step.moves.clone());
        if let Some(file) = self.swap_and_move(&swaps, &moves)? {
            self.history.forget(direction, &file);
            self.version += 1;
            let why = format!("Cannot {verb}: another program has changed {file} since.");
            return Err(Refusal::new(RefusalKind::Stale, why));
        }
        self.history.turn(direction);
        Ok(EditReply { key: None, files: files_of(&swaps), notices: Vec::new() })
    }

    pub fn read_script(&self, file: &str) -> Result<FileText, Refusal> {
        self.folder.path(file)?;
        check_is_script(file)?;
        let gone = || Refusal::new(RefusalKind::Missing, format!("There is no script `{file}`."));
        Ok(FileText {
            file: file.into(),
            text: as_typed(self.workspace.text(file).ok_or_else(gone)?),
        })
    }

    pub fn write_script(
        &mut self,
        file: &str,
        base: &str,
        typed: &str,
    ) -> Result<WriteReply, Refusal> {
        check_is_script(file)?;
        self.commit(TYPING, |it| {
            let mut old = it.folder.read(file)?;
            if old.as_deref() != it.workspace.text(file) {
                it.sync();
                old = it.folder.read(file)?;
            }
            let (new, conflict) = match &old {
                Some(old) if old.is_empty() && !base.is_empty() => (typed.to_owned(), Some(format!(
                    "{file} was emptied as you typed. Its text is back, so that nothing is lost."
                ))),
                Some(old) => {
                    let merged = merge(base, typed, old);
                    let conflict = merged.conflict.map(|line| format!(
                        "The lines that you were typing in {file} were changed elsewhere too. \
                         That version stands, and yours is kept as a comment at line {line}."
                    ));
                    (merged.text, conflict)
                }
                None if base.is_empty() => (typed.to_owned(), None),
                None => (typed.to_owned(), Some(format!(
                    "{file} was deleted or renamed as you typed. It is back, so that nothing is lost."
                ))),
            };
            let reply = WriteReply { text: as_typed(&new), conflict };
            Ok((vec![Swap { file: file.into(), old, new: Some(new) }], reply))
        })
    }
}
