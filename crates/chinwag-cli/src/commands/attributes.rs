//! The rows of `.gitattributes` by which git keeps what two branches add at one place in a file.

use std::path::{Path, PathBuf};

use chinwag_project::files::{identity, read_text, replace_text};
use chinwag_project::{LOCALES, named_files};
use chinwag_syntax::Diagnostic;

use super::voice::manifests_of;
use crate::report::{Failure, Report};

pub const FILE: &str = ".gitattributes";
/// A comment, and then a row for each kind of file.
pub const ROWS: &str = include_str!("../../starter/gitattributes");

/// Adds the rows that a project lacks, if it is in git and has a file that needs them. `scripts`
/// tell where it may have layouts.
pub fn supply(project: &Path, scripts: &[PathBuf], report: &mut Report) {
    let has_need = || {
        !named_files(&project.join(LOCALES), "po").is_empty()
            || !manifests_of(project).is_empty()
            || scripts.iter().any(|it| it.with_extension("layout").is_file())
    };
    let whole = identity(project);
    let Some(depth) = whole.ancestors().position(|it| it.join(".git").exists()) else { return };
    if !project.is_dir() || !has_need() {
        return;
    }
    let files = whole.ancestors().take(depth + 1).filter_map(|it| read_text(&it.join(FILE)).ok());
    let rules = String::from_iter(files.map(|file| format!("{}\n", file.text)));
    let missing = Vec::from_iter(ROWS.lines().skip(1).filter(|row| !is_settled(row, &rules)));
    if missing.is_empty() {
        return;
    }
    let path = project.join(FILE);
    match append(&path, ROWS.lines().take(1).chain(missing)) {
        Ok(true) => {
            let advice = "Commit it, so that branches merge.";
            report.afterword += &format!("Added merge rules to {}. {advice}\n", path.display());
            report.files.push(path);
        }
        Ok(false) => {}
        Err(failure) => report.diagnostics.extend(failure.0.into_iter().map(|error| {
            let help = "without its merge rules, git finds conflicts where two branches add scenes";
            Diagnostic::warning(error.place, error.message).with_help(help)
        })),
    }
}

/// Whether a rule already says, in whatever way, how files with the row's extension merge.
fn is_settled(row: &str, rules: &str) -> bool {
    let extension = |row: &str| Some(row.split_whitespace().next()?.rsplit_once('.')?.1.to_owned());
    rules.lines().any(|rule| {
        let mut attributes = rule.split_whitespace().skip(1);
        extension(rule) == extension(row)
            && attributes.any(|it| it.contains("merge") || it == "binary")
    })
}

fn append<'r>(path: &Path, rows: impl Iterator<Item = &'r str>) -> Result<bool, Failure> {
    let old = path.exists().then(|| read_text(path)).transpose()?;
    let old = old.as_ref().map(|file| file.text.as_str());
    let mut text = old.unwrap_or_default().to_owned();
    let ending = if text.contains("\r\n") { "\r\n" } else { "\n" };
    if !text.is_empty() && !text.ends_with('\n') {
        text += ending;
    }
    text.extend(rows.flat_map(|row| [row, ending]));
    replace_text(path, old, &text)
}
