//! Keeps what is worked out from a script's text as it was before a rename.

use std::cell::LazyCell;

use chinwag::IssueKind;
use chinwag::view::SymbolKind;
use chinwag_compiler::Symbol;
use chinwag_syntax::{AttributeKind, Span, is_name_char, rows_to_stamp};
use rustc_hash::FxHashSet;

use crate::language::index::Index;
use crate::{Script, TextEdit, Workspace};

/// Writes down each derived id that would change, if a save or another script can know it.
pub(super) fn ids(index: &Index, renamed: &Workspace, edits: &[TextEdit]) -> Vec<TextEdit> {
    let mut files: Vec<_> = edits.iter().map(|edit| edit.file.as_str()).collect();
    files.sort_unstable();
    files.dedup();
    let mut pins = Vec::new();
    let targeted = LazyCell::new(|| {
        let after_signs = index.scripts().flat_map(|it| it.text().split('@').skip(1));
        FxHashSet::from_iter(after_signs.filter_map(|it| it.split(|it| !is_name_char(it)).next()))
    });
    for (old, new) in
        files.iter().filter_map(|it| index.workspace.script(it).zip(renamed.script(it)))
    {
        let (stamped, asking) = (rows_to_stamp(old.tree), rows_that_may_wait(index, old));
        for (at, (was, is)) in old.tree.rows.iter().zip(&new.tree.rows).enumerate() {
            let Some(id) = was.id(old.text()) else { continue };
            let is_named = || {
                let symbol = Symbol::Statement { module: index.module_of(old), id: id.to_string() };
                targeted.contains(&*id) && index.mentions_of(&symbol).next().is_some()
            };
            let has_moved = is.id(new.text()).as_deref() != Some(&*id);
            if has_moved
                && !is.has_explicit_id()
                && (stamped[at] || asking.contains(&at) || is_named())
            {
                let end = was.span.end as usize;
                pins.push(TextEdit::new(old.file(), end..end, format!(" [@{id}]")));
            }
        }
    }
    pins
}

/// A save can be made while the game has yet to answer a question.
fn rows_that_may_wait(index: &Index, script: Script) -> FxHashSet<usize> {
    let asks = |kind| matches!(kind, SymbolKind::Query | SymbolKind::Extern);
    let has_questions = index.names.globals().any(|it| asks(it.kind));
    let asking = index.mentions(script).into_iter().filter(|it| {
        matches!(it.symbol, Symbol::Declared { kind, .. } if asks(kind) || has_questions && kind == SymbolKind::Let)
    });
    asking.filter_map(|it| script.row_from(it.span.start)).collect()
}

/// Renews each `[over]` that only the rename has made stale.
pub(super) fn fingerprints(workspace: &Workspace, renamed: &Workspace) -> Vec<TextEdit> {
    let stale = |it: &Workspace| -> FxHashSet<(String, u32)> {
        let issues = it.linked().into_iter().flat_map(|story| story.issues());
        let stale = issues.filter(|issue| issue.kind == IssueKind::Stale);
        stale.map(|issue| (issue.location.module.clone(), issue.location.line)).collect()
    };
    let edit_over = |it: &Workspace, module: &str, line: u32, text: &str| {
        let script = it.module(module).filter(|script| it.text(script.file()).is_some())?;
        Some(TextEdit::new(script.file(), over_at(script, line)?.range(), text))
    };
    let (before, after) = (stale(workspace), stale(renamed));
    let spoiled: FxHashSet<_> = after.difference(&before).cloned().collect();
    if spoiled.is_empty() {
        return Vec::new();
    }
    let removals: Vec<_> =
        spoiled.iter().filter_map(|(module, line)| edit_over(renamed, module, *line, "")).collect();
    let unstamped = renamed.with_files(renamed.edited(&removals).unwrap_or_default());
    let stamps = unstamped.linked().into_iter().flat_map(|story| story.missing_stamps());
    stamps
        .filter(|(module, line, _)| spoiled.contains(&(module.clone(), *line)))
        .filter_map(|(module, line, stamp)| {
            edit_over(workspace, module, *line, &format!("[over {stamp:08x}]"))
        })
        .collect()
}

fn over_at(script: Script, line: u32) -> Option<Span> {
    let row = script.row_from(script.source.file.line_span(line).end)?;
    let attributes = &script.tree[script.tree.rows[row].attributes];
    attributes.iter().find(|it| matches!(it.kind, AttributeKind::Over(_))).map(|it| it.span)
}
