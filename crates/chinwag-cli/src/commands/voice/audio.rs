//! Reading an audio folder, and telling what is wrong with it.

use std::path::Path;

use chinwag_project::files::checksum_of_file;
use chinwag_voice::{Audit, Recording, is_audio};
use serde_json::json;
use walkdir::WalkDir;

use crate::report::{Failure, Report};

pub fn recordings(folder: &Path) -> Result<Vec<Recording>, Failure> {
    if !folder.is_dir() {
        return Err(Failure::about(folder, "there is no such folder"));
    }
    let is_shown = |entry: &walkdir::DirEntry| {
        entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".")
    };
    let mut files = Vec::new();
    let walk = WalkDir::new(folder).follow_links(true).sort_by_file_name();
    for entry in walk.into_iter().filter_entry(is_shown) {
        let entry = entry.map_err(|cause| Failure::about(folder, cause))?;
        let inner = entry.path().strip_prefix(folder).unwrap_or(entry.path());
        if entry.file_type().is_file() && is_audio(&inner.to_string_lossy()) {
            let path = Vec::from_iter(inner.iter().map(|part| part.to_string_lossy())).join("/");
            let is_empty = entry.metadata().is_ok_and(|it| it.len() == 0);
            let checksum = (!is_empty).then(|| checksum_of_file(entry.path())).transpose()?;
            files.push(Recording { path, checksum });
        }
    }
    Ok(files)
}

/// Lists what is wrong with the audio, and returns a sentence that sums it up.
pub fn list(audit: &Audit, report: &mut Report) -> String {
    let Audit { current, missing, outdated, unknown, orphaned, renamings } = audit;
    report.fields.insert("audio".into(), json!(audit));
    let rows = &mut report.afterword;
    rows.extend(missing.iter().map(|key| format!("missing   {key}\n")));
    rows.extend(orphaned.iter().map(|file| format!("orphaned  {file}\n")));
    rows.extend(unknown.iter().map(|key| format!("unknown   {key}\n")));
    if !unknown.is_empty() {
        *rows += "The manifest has no text for these. If they are of today's, run this once \
            without `--check`, and commit the manifest.\n";
    }
    rows.extend(
        outdated
            .iter()
            .map(|it| format!("outdated  {}\n    was: {}\n    now: {}\n", it.key, it.was, it.now)),
    );
    if !outdated.is_empty() {
        *rows += "Once a line's file is of the new words, say so with `--accept KEY`.\n";
    }
    rows.extend(renamings.iter().map(|it| format!("rename    {} to {}\n", it.from, it.to)));
    if !renamings.is_empty() {
        *rows += "These files have the words of another branch. Rename them in this order, \
            before you accept any, and check again.\n";
    }
    let (missing, outdated, orphaned) = (missing.len(), outdated.len(), orphaned.len());
    let unknown =
        if unknown.is_empty() { String::new() } else { format!(", {} unknown", unknown.len()) };
    format!(
        " Audio: {current} current, {missing} missing, {outdated} outdated, {orphaned} orphaned{unknown}."
    )
}
