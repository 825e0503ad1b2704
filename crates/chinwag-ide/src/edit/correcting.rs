//! A change to a few letters of a row, made in the script that holds it.

use super::draft::Draft;
use super::trial::{self, Verdict};
use super::{Change, Refusal, upkeep};
use crate::row::RowRef;
use crate::{TextEdit, Workspace, apply_edits};

impl Workspace {
    /// As [`Self::plan`], for an edit that lies within one row. The row keeps its id.
    pub fn plan_correction(&mut self, edit: &TextEdit) -> Result<Change, Refusal> {
        let misfit = || Refusal::new("The correction does not fit its row.");
        let script = self.script(&edit.file).ok_or_else(misfit)?;
        let line = script.source.file.line_of(edit.start);
        let row = RowRef::up_to_line(script, line).ok_or_else(misfit)?;
        let span = row.row().span;
        let within = |offset: u32| offset.checked_sub(span.start).ok_or_else(misfit);
        let edit = TextEdit { start: within(edit.start)?, end: within(edit.end)?, ..edit.clone() };
        let mut draft = Draft::new(script);
        draft.rewrite(row, &apply_edits(row.source(span), [&edit]).ok_or_else(misfit)?);
        let reading = upkeep::tidy(&mut draft, script, self);
        match trial::judge(self, &mut draft, &reading, false, None) {
            Verdict::Sound(stamps) => reading.stamp_overrides(&mut draft, &stamps),
            Verdict::Broken(refusal, _) => return Err(refusal),
        }
        Ok(Change { edits: draft.edits(), ..Change::default() })
    }
}
