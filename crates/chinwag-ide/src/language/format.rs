//! What `chinwag fmt` would do to one file.

use chinwag_syntax::StoredIds;

use crate::{TextEdit, Workspace};

/// One edit that spans the lines that change; none if the file is tidy, or has syntax errors.
pub fn format(
    workspace: &Workspace,
    file: &str,
    stored: &dyn Fn() -> StoredIds,
) -> Option<TextEdit> {
    let (script, compiler) = (workspace.script(file)?, workspace.compiler());
    let only = Some(&*script.source.module);
    let new = compiler.format_project(workspace.mod_name(), only, stored).scripts.pop()?.1.ok()?;
    let old = script.text();
    let mark = old.len() - old.strip_prefix('\u{feff}').unwrap_or(old).len();
    let start = mark + shared_len(lines(&old[mark..]), lines(&new[mark..]));
    let kept = shared_len(lines(&old[start..]).rev(), lines(&new[start..]).rev());
    (old != new)
        .then(|| TextEdit::new(file, start..old.len() - kept, &new[start..new.len() - kept]))
}

fn lines(text: &str) -> impl DoubleEndedIterator<Item = &str> {
    text.split_inclusive('\n')
}

fn shared_len<'a>(old: impl Iterator<Item = &'a str>, new: impl Iterator<Item = &'a str>) -> usize {
    old.zip(new).take_while(|(old, new)| old == new).map(|(line, _)| line.len()).sum()
}
