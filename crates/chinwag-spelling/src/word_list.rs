//! A project's own words: one on each row, and sorted, so that two branches seldom add at one place.

use std::path::Path;

use chinwag_project::Failure;
use chinwag_project::files::{Turn, read_text, replace_text};

use crate::words::{is_word, plain};

/// The list's name, at the top of a project.
pub const WORD_LIST: &str = "spelling.txt";

/// `None` if there is no list.
pub fn read(path: &Path) -> Result<Option<String>, Failure> {
    path.symlink_metadata().ok().map(|_| Ok(read_text(path)?.text.clone())).transpose()
}

/// A row without its comment.
pub fn entry(row: &str) -> &str {
    row.split('#').next().unwrap_or_default().trim()
}

pub fn add(path: &Path, word: &str) -> Result<(), Failure> {
    let word = plain(word);
    if !is_word(&word) {
        return Err(Failure::about(path, format!("{word:?} is not one word")));
    }
    let _turn = Turn::take(path)?;
    let old = read(path)?;
    let new = with_word(old.as_deref().unwrap_or_default(), &word);
    match replace_text(path, old.as_deref(), &new)? {
        true => Ok(()),
        false => Err(Failure::about(path, "another program is changing this; try again")),
    }
}

/// Every other row stays as it is.
fn with_word(list: &str, word: &str) -> String {
    let mut rows = Vec::from_iter(list.split_inclusive('\n'));
    if rows.iter().any(|row| plain(entry(row)) == word) {
        return list.to_owned();
    }
    let order = |word: &str| (word.to_lowercase(), word.to_owned());
    let own = order(word);
    let at = rows.iter().position(|row| order(&plain(entry(row))) > own).unwrap_or(rows.len());
    let ending = if list.contains("\r\n") { "\r\n" } else { "\n" };
    let lead = if at > 0 && !rows[at - 1].ends_with('\n') { ending } else { "" };
    rows.splice(at..at, [lead, word, ending]);
    rows.concat()
}
