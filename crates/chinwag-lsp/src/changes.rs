//! All that a rename changes, as one edit for the editor to make.

use chinwag_ide::language::Renaming;
use chinwag_project::Failure;
use chinwag_project::files::Step;
use chinwag_reorganise::plan_on_disk;
use lsp_types::*;

use crate::server::Server;
use crate::watched::WatchedProject;

/// The edit, and what is left for the writer to do. `edits` are those to the scripts.
pub fn of(
    server: &Server,
    project: &WatchedProject,
    renaming: &Renaming,
    mut edits: Vec<(Uri, TextEdit)>,
) -> Result<(WorkspaceEdit, Vec<String>), Failure> {
    let plan = plan_on_disk(&project.path, &[], &project.workspace, renaming)?;
    let uri = |file: &str| server.uri(&project.folder().join(file));
    for it in plan.rewrites.iter().filter(|it| project.workspace.text(&it.file).is_none()) {
        edits.extend(it.by_lines().into_iter().map(|(lines, text)| {
            let range = Range::new(Position::new(lines.start, 0), Position::new(lines.end, 0));
            (uri(&it.file), TextEdit::new(range, text))
        }));
    }
    let mut changed = WorkspaceEdit::new(Default::default());
    for (uri, edit) in edits {
        changed.changes.get_or_insert_default().entry(uri).or_default().push(edit);
    }
    if plan.moves.is_empty() {
        return Ok((changed, plan.notices));
    } else if !server.moves_files {
        return Err(Failure::new(
            "files must be renamed too, and this editor cannot do that: use `chinwag rename`",
        ));
    }
    // An editor stops halfway if a file is in the way.
    let steps = plan.steps(project.folder());
    steps.iter().filter(|it| matches!(it, Step::Move { .. })).try_for_each(Step::check)?;
    let edits = changed.changes.into_iter().flatten().map(|(uri, edits)| {
        let text_document = OptionalVersionedTextDocumentIdentifier { uri, version: None };
        let edits = edits.into_iter().map(OneOf::Left).collect();
        DocumentChangeOperation::Edit(TextDocumentEdit { text_document, edits })
    });
    let moves = plan.moves.iter().map(|(old, new)| {
        let moved =
            RenameFile { old_uri: uri(old), new_uri: uri(new), options: None, annotation_id: None };
        DocumentChangeOperation::Op(ResourceOp::Rename(moved))
    });
    let document_changes = Some(DocumentChanges::Operations(edits.chain(moves).collect()));
    Ok((WorkspaceEdit { document_changes, ..Default::default() }, plan.notices))
}
