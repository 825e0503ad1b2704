//! What every edit owes to the rows around it: their speakers and their ids.

use std::sync::Arc;

use chinwag_syntax::{RowKind, Source, Span, Tree, fresh_stamp, parse, rows_to_stamp};

use super::draft::{Draft, Line};
use super::parts::{Field, Parts, lead};
use super::reverting::MOVED_TO;
use crate::graph::places::Instance;
use crate::row::RowRef;
use crate::script::source_of;
use crate::{Script, Workspace};

/// The draft as it now reads.
pub(super) struct ParsedDraft {
    pub source: Source,
    pub tree: Arc<Tree>,
}

impl ParsedDraft {
    pub fn of(draft: &Draft) -> Self {
        Self::read(&draft.file, draft.text())
    }

    fn read(file: &str, text: String) -> Self {
        let source = source_of(file, text);
        Self { tree: parse(&source.file.text).into(), source }
    }

    pub fn script(&self) -> Script<'_> {
        Script { source: &self.source, tree: &self.tree }
    }

    /// Lets `change` alter each row's line, and reads the draft again if it says that it has.
    fn revise(self, draft: &mut Draft, mut change: impl FnMut(RowRef, &mut Line) -> bool) -> Self {
        let (mut lines, mut has_changed) = (draft.lines(), false);
        for row in RowRef::all(self.script()) {
            has_changed |= change(row, lines[row.line() as usize - 1]);
        }
        if has_changed { Self::of(draft) } else { self }
    }

    /// Writes the `[over]` that is missing on each new override, by its line.
    pub fn stamp_overrides(self, draft: &mut Draft, stamps: &[(u32, u32)]) {
        let mut lines = draft.lines();
        for &(number, stamp) in stamps {
            let Some(row) = RowRef::up_to_line(self.script(), number) else { continue };
            let line = &mut lines[row.line() as usize - 1];
            if line.is_written {
                add_attribute(row, line, &format!("over {stamp:08x}"));
            }
        }
    }

    /// Writes beside a move's `remove` where its statement has gone, for a revert to find.
    pub fn name_moved_copy(&self, draft: &mut Draft) {
        let mut lines = draft.lines();
        let copy = lines.iter().position(|line| line.is_focus);
        let id = copy.and_then(|at| RowRef::up_to_line(self.script(), at as u32 + 1)?.id());
        if let Some((removal, id)) = lines.iter_mut().find(|line| line.is_move).zip(id) {
            removal.text += &format!("{MOVED_TO}{id}");
        }
    }

    /// The key of the row that is to be selected.
    pub fn focus(&self, draft: &mut Draft, home: &Instance) -> Option<String> {
        let number = draft.lines().iter().position(|line| line.is_focus)? as u32 + 1;
        let (row, home) = (RowRef::up_to_line(self.script(), number)?, &home.name);
        Some(match (row.id(), row.kind()) {
            (Some(id), _) => format!("{home}@{id}"),
            (_, RowKind::Section { .. } | RowKind::Use(_)) => format!("{home}.{}", row.name()?),
            _ => format!("{home}#{number}"),
        })
    }
}

pub(super) fn tidy(draft: &mut Draft, old: Script, workspace: &Workspace) -> ParsedDraft {
    draft.end_lines();
    stamp_ahead(draft, old);
    let was = |line: &Line| line.was.map(|index| RowRef { script: old, index });
    let reading = ParsedDraft::of(draft)
        .revise(draft, |row, line| was(line).is_some_and(|old| keep_speaker(old, row, line)));

    let stamps = rows_to_stamp(&reading.tree);
    let is_mentioned = |id: &str| {
        let mention = format!("@{id}");
        workspace.scripts().any(|script| script.text().contains(&mention))
    };
    let reading = reading.revise(draft, |row, line| {
        let old = was(line).filter(|old| !old.row().broken && !row.row().broken);
        let (Some(old_id), Some(id)) = (old.and_then(RowRef::id), row.id()) else { return false };
        let is_lost = *old_id != *id && !row.row().has_explicit_id();
        is_lost
            && (stamps[row.index] || line.is_named || is_mentioned(&old_id))
            && add_attribute(row, line, &format!("@{old_id}"))
    });

    let reading = unpin(reading, draft, old, workspace);
    let stamps = rows_to_stamp(&reading.tree);
    reading.revise(draft, |row, line| stamp(row, line, stamps[row.index], old))
}

/// Writes a row's id down if that is due, and returns whether it did.
fn stamp(row: RowRef, line: &mut Line, wants_stamp: bool, old: Script) -> bool {
    let is_due = line.is_named || line.is_written && wants_stamp;
    let id = row.id().filter(|_| is_due && !row.row().has_explicit_id() && !row.row().broken);
    let Some(id) = id else { return false };
    // Something may know a row that was there before by its derived id.
    let id = if line.is_new() { fresh_stamp(&old.source.module, &id) } else { id.to_string() };
    add_attribute(row, line, &format!("@{id}"))
}

/// Stamps new rows from a reading of their sections alone, which spares one of the whole script.
fn stamp_ahead(draft: &mut Draft, old: Script) {
    let mut lines = draft.lines();
    let is_header =
        |line: &Line| line.was.is_some_and(|index| RowRef { script: old, index }.is_header());
    for section in lines.chunk_by_mut(|_, next| !is_header(next)) {
        if !section.iter().any(|line| line.is_written && line.is_new()) {
            continue;
        }
        let text = String::from_iter(section.iter().flat_map(|line| [&line.text, "\n"]));
        let reading = ParsedDraft::read(old.file(), text);
        for row in RowRef::all(reading.script()) {
            let line = &mut section[row.line() as usize - 1];
            if line.is_new() {
                stamp(row, line, reading.tree.needs_stamp(row.row()), old);
            }
        }
    }
}

/// Takes away an id that was written down only for a link that has gone.
fn unpin(
    mut reading: ParsedDraft,
    draft: &mut Draft,
    old: Script,
    workspace: &Workspace,
) -> ParsedDraft {
    let gone = RowRef::all(old).filter(|row| draft.line(row.line()).is_none_or(|it| it.is_written));
    let named = Vec::from_iter(gone.filter_map(|row| Some(row.source(row.target()?.id?))));
    for id in named {
        let (script, mention) = (reading.script(), format!("@{id}"));
        let has_id = |row: &RowRef| row.id().is_some_and(|it| *it == *id);
        let Some(row) = RowRef::all(script).find(has_id) else { continue };
        // Where `fmt` has been at work, it wants the ids of lines and choices.
        let stamps = rows_to_stamp(&reading.tree);
        let is_stamped = |row: RowRef| !stamps[row.index] || row.row().has_explicit_id();
        let mut others = workspace.scripts().filter(|it| it.file() != old.file());
        if !row.row().has_explicit_id()
            || stamps[row.index] && RowRef::all(script).all(is_stamped)
            || script.text().matches(&mention).count() > 1
            || others.any(|it| it.text().contains(&mention))
        {
            continue;
        }
        let (mut parts, at, span) =
            (Parts::of(row), row.line() as usize - 1, row.row().span.range());
        parts.set(Field::Id, None);
        let pinned = draft.lines()[at].text.clone();
        let code = column(row, span.start)..column(row, span.end);
        draft.lines()[at].text.replace_range(code, &parts.to_string());
        let unpinned = ParsedDraft::of(draft);
        match has_id(&RowRef { script: unpinned.script(), index: row.index }) {
            true => reading = unpinned,
            false => draft.lines()[at].text = pinned,
        }
    }
    reading
}

/// Names the speaker of a `| text` row that would now be someone else's, or no one's.
fn keep_speaker(old: RowRef, row: RowRef, line: &mut Line) -> bool {
    let is_ditto = |row: RowRef| matches!(row.kind(), RowKind::Line { is_ditto: true, .. });
    let is_orphan = || {
        let bar = Span::new(row.head().start, row.head().start + 1);
        row.script.tree.errors.iter().any(|error| error.span == bar)
    };
    if !is_ditto(old) || !is_ditto(row) || old.speaker() == row.speaker() && !is_orphan() {
        return false;
    }
    let Some((_, words)) = row.words() else { return false };
    let bar = column(row, row.head().start)..column(row, words.start);
    line.text.replace_range(bar, &lead(old.speaker_code().as_deref(), None));
    true
}

fn add_attribute(row: RowRef, line: &mut Line, inside: &str) -> bool {
    line.text.insert_str(column(row, row.row().span.end as usize), &format!(" [{inside}]"));
    true
}

pub(super) fn column(row: RowRef, offset: usize) -> usize {
    offset - row.script.source.file.line_span(row.line()).start as usize
}
