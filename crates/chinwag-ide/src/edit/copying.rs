//! Changes that no smaller override can make: the statement is replaced by a changed copy.

use chinwag_syntax::{AttributeKind, RowKind};
use rustc_hash::FxHashSet;

use super::draft::Line;
use super::editor::{Editor, Picked, not_overridable, overridden_code, own};
use super::locals::check_unread;
use super::names::Piece;
use super::parts::{Field, Parts, lead, read};
use super::{Done, Refusal, refuse};
use crate::graph::item::all_of;
use crate::row::RowRef;

/// A statement as the opened dialogue would write it.
pub(super) struct Rewritten {
    pub parts: Parts,
    pub note: Option<String>,
    /// What goes below its block.
    pub ending: Vec<Line>,
}

impl<'a> Editor<'a> {
    /// Changes a row: in place if it is the dialogue's own, and otherwise by a `replace`.
    pub fn reshape(&mut self, picked: &Picked<'a>, change: impl FnOnce(&mut Parts)) -> Done {
        let Some(row) = picked.own_row() else {
            return self.replace(picked, |shape| change(&mut shape.parts));
        };
        if row.row().broken {
            refuse!("This row has an error. Mend its text first.")
        }
        let mut parts = Parts::of(row);
        change(&mut parts);
        self.draft.rewrite(row, &parts.to_string());
        self.draft.focus(row);
        Ok(())
    }

    pub fn replace(&mut self, picked: &Picked<'a>, change: impl FnOnce(&mut Rewritten)) -> Done {
        let whole = picked.at(picked.played.first_branch(picked.index));
        let address = self.address(&whole)?;
        if picked.is_section() {
            return Err(not_overridable(picked.author(), "section headers"));
        }
        let mut shape = self.shape(picked, picked.index == whole.index)?;
        change(&mut shape);
        let lines = self.copy(&whole, &mut Some((picked.index, shape)), true)?;
        self.add_override(&address, "replace", "", lines);
        Ok(())
    }

    /// No override names an `else`, so its `if` is replaced by a copy that lacks it.
    pub fn replace_without(&mut self, branch: &Picked<'a>) -> Done {
        let whole = branch.at(branch.played.first_branch(branch.index));
        let (address, shape) = (self.address(&whole)?, self.shape(&whole, true)?);
        let mut branches = self.copy_branches(&whole, &mut Some((whole.index, shape)), true)?;
        branches.retain(|(index, _)| *index != branch.index);
        self.add_override(
            &address,
            "replace",
            "",
            branches.into_iter().flat_map(|it| it.1).collect(),
        );
        Ok(())
    }

    /// The lines of a statement as it plays, with `changed` for one of its rows. The dialogue's
    /// overrides within it are worked in, and so deleted. Its id lives on if it `has_heir`.
    pub fn copy(
        &mut self,
        whole: &Picked<'a>,
        changed: &mut Option<(usize, Rewritten)>,
        has_heir: bool,
    ) -> Result<Vec<Line>, Refusal> {
        Ok(self.copy_branches(whole, changed, has_heir)?.into_iter().flat_map(|it| it.1).collect())
    }

    fn copy_branches(
        &mut self,
        whole: &Picked<'a>,
        changed: &mut Option<(usize, Rewritten)>,
        has_heir: bool,
    ) -> Result<Vec<(usize, Vec<Line>)>, Refusal> {
        let scripts = whole.played.instance.lineage().map(|instance| instance.module.script);
        let named: FxHashSet<_> = scripts.flat_map(RowRef::all).flat_map(named_ids).collect();
        if let Some(top) = whole.row().filter(|_| !whole.is_own()) {
            self.check_temps_unneeded(top)?;
        }
        let (moved, mut lines) = (whole.row().filter(|_| !has_heir), Vec::new());
        for branch in whole.played.with_branches(whole.index) {
            let heir = has_heir.then_some(whole.index);
            lines.push((branch, self.copy_rows(&whole.at(branch), moved, changed, heir, &named)?));
        }
        Ok(lines)
    }

    fn copy_rows(
        &mut self,
        picked: &Picked<'a>,
        moved: Option<RowRef<'a>>,
        changed: &mut Option<(usize, Rewritten)>,
        heir: Option<usize>,
        named: &FxHashSet<&str>,
    ) -> Result<Vec<Line>, Refusal> {
        let id = picked.row().and_then(RowRef::id);
        if let Some(id) = id.filter(|id| named.contains(&**id))
            && heir != Some(picked.index)
            && !picked.is_own()
        {
            let module = &picked.author().module.script.source.module;
            refuse!(
                "That needs a copy of `@{id}`, which other rows refer to and would then miss. \
                 Change it in `{module}` itself."
            )
        }
        let changed_shape = changed.take_if(|(index, _)| *index == picked.index);
        let is_focus = changed_shape.is_some();
        let shape = match changed_shape {
            Some((_, shape)) => shape,
            None => self.shape(picked, heir == Some(picked.index))?,
        };
        if let Some(top) = moved.filter(|_| !picked.is_own()) {
            let mut left_behind = picked.locals();
            left_behind
                .retain(|it| it.row.script.file() != top.script.file() || it.row.index < top.index);
            check_unread(&left_behind, &shape.parts.to_string())?;
        }
        let mut lines = note_lines(shape.note.as_deref());
        let mut line = Line::new(shape.parts.to_string());
        line.is_focus = is_focus && !shape.ending.iter().any(|added| added.is_focus);
        line.was = picked.own_row().map(|row| row.index);
        lines.push(line);

        let changes = picked.changes.iter().filter(|by| !self.is_lasting_guard(picked, by));
        let children = picked.children.iter().flat_map(|&it| picked.played.layers(it));
        let worked_in = Vec::from_iter(changes.chain(children).filter_map(own));
        worked_in.into_iter().for_each(|by| self.draft.delete(by));
        let mut block = Vec::new();
        for child in picked.played.live_children(picked.index) {
            block.extend(self.copy_rows(&picked.at(child), moved, changed, None, named)?);
        }
        block.extend(shape.ending);
        lines.extend(self.draft.nested(block));
        Ok(lines)
    }

    /// If it is to be the statement's heir, it leaves out the guards that will hold for it anyway.
    pub fn shape(&self, picked: &Picked<'a>, is_heir: bool) -> Result<Rewritten, Refusal> {
        let (Some(row), Some(wording)) = (picked.row(), picked.wording()) else {
            refuse!("That can only be done to a statement.")
        };
        if !picked.is_own() {
            self.address(picked)?;
        }
        let author = picked.author();
        let code = self.respelled(picked, author, Piece::Row, row.source(row.row().span));
        let mut parts = read(&code, Parts::of).unwrap_or_default();
        if matches!(row.kind(), RowKind::Line { .. }) && !row.is_piece() {
            let is_covered = picked.rewords().any(|by| by.direction_datum().is_some());
            let direction = row.bracketed_direction().filter(|_| !is_covered);
            let lead = lead(row.speaker_code().as_deref(), direction);
            parts.lead = self.respelled(picked, author, Piece::Lead, &lead);
        }
        if let Some((_, words)) = wording.words() {
            let words = &wording.script.text()[words];
            parts.body = self.respelled(picked, &wording.instance, Piece::Words, words);
        }
        for by in picked.rewords() {
            let data =
                by.attributes().iter().filter(|it| matches!(it.kind, AttributeKind::Data(_)));
            for datum in data {
                parts.set_datum(&self.respelled(
                    picked,
                    &by.instance,
                    Piece::Attribute,
                    by.inside(datum),
                ));
            }
        }
        let conditions: Vec<_> = (picked.conditions())
            .filter(|(by, _)| !(is_heir && self.is_lasting_guard(picked, by)))
            .map(|(site, condition)| {
                self.respelled(picked, &site.instance, Piece::Condition, condition)
            })
            .collect();
        parts.set_condition(all_of(conditions.iter().map(String::as_str)).as_deref());
        if !picked.is_own() {
            // The words of the dialogue's own `reword` keep their translations.
            let id = own(wording).and_then(RowRef::id).map(|id| format!("@{id}"));
            parts.set(Field::Id, id.as_deref());
        }
        let mut ending = Vec::new();
        if let Some(by) = &picked.redirect {
            let to = self.respelled(
                picked,
                &by.instance,
                Piece::Target,
                by.target_code().unwrap_or_default(),
            );
            match row.kind() {
                RowKind::Choice { .. } => parts.link = format!(" -> {to}"),
                RowKind::Line { .. } => ending.push(Line::new(format!("-> {to}"))),
                _ if row.is_call() => parts.body = read(&code, |it| it.calling(&to)).unwrap_or(to),
                _ => parts.body = format!("-> {to}"),
            }
        }
        Ok(Rewritten { parts, note: picked.note(), ending })
    }
}

pub(super) fn note_lines(note: Option<&str>) -> Vec<Line> {
    let lines = note
        .into_iter()
        .flat_map(str::lines)
        .flat_map(|line| line.split(|c| c == '\r' || chinwag_syntax::is_break(c)));
    lines.map(|line| Line::new(format!("/// {line}").trim_end())).collect()
}

/// The ids that a row jumps to or asks about.
fn named_ids(row: RowRef<'_>) -> impl Iterator<Item = &str> {
    let code = row.source(row.row().span);
    let code =
        overridden_code(row).and_then(|it| code.split_once(it)).map_or(code, |(_, rest)| rest);
    let mentions = code.match_indices('@').filter(move |&(at, _)| !code[..at].ends_with('['));
    mentions.filter_map(move |(at, _)| {
        code[at + 1..].split(|c: char| !chinwag_syntax::is_id(c.encode_utf8(&mut [0; 4]))).next()
    })
}
