//! A test's changes, for a person to read.

use chinwag_verify::testing::{Edit, Test};

use crate::report::counted;

/// How many unchanged rows are shown around a change.
const CONTEXT: usize = 2;
const MOST_ROWS: usize = 60;

/// Each group of changes under its `file:line`: `-` for what the test has, `+` for what was played.
pub fn diff(test: &Test, edits: &[Edit]) -> String {
    let (mut text, mut line, mut is_in_group) = (String::new(), 1, false);
    for (index, edit) in edits.iter().enumerate() {
        let near = &edits[index.saturating_sub(CONTEXT)..edits.len().min(index + CONTEXT + 1)];
        let is_shown = near.iter().any(|edit| !matches!(edit, Edit::Keep(_)));
        if is_shown && !is_in_group {
            text += &format!("@ {}:{line}\n", test.file.path);
        }
        let (sign, row) = match edit {
            Edit::Keep(row) => (" ", test.text(*row)),
            Edit::Remove(row) => ("-", test.text(*row)),
            Edit::Add(row) => ("+", row.as_str()),
        };
        if is_shown {
            text.extend([sign, " ", row, "\n"]);
        }
        line += usize::from(sign != "+");
        is_in_group = is_shown;
    }
    text
}

pub fn shortened(diff: &str) -> String {
    let mut rows = diff.split_inclusive('\n');
    let shown: String = rows.by_ref().take(MOST_ROWS).collect();
    match rows.count() {
        0 => shown,
        rest => format!("{shown}... and {}; `--json` has all\n", counted(rest, "more row")),
    }
}
