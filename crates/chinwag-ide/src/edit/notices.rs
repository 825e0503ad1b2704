//! Words for what an operation does beyond what it names.

use chinwag_syntax::{RowKind, opens_markup};

use super::editor::{Editor, Picked};
use crate::row::RowRef;

const MOST_LISTED: usize = 8;
const MOST_LETTERS: usize = 70;

/// A row as it is written, without its id, and where it was.
pub(super) fn quoted(row: RowRef) -> String {
    let mut code = row.code().to_owned();
    if let Some((end, _)) = code.char_indices().nth(MOST_LETTERS) {
        code.replace_range(end.., "…");
    }
    code.extend(row.condition().map(|condition| format!(" [if {condition}]")));
    let note = if row.note().is_some() { ", with its note" } else { "" };
    format!("`{code}` (line {}{note})", row.line())
}

pub(super) fn listed(rows: &[RowRef]) -> String {
    let shown = Vec::from_iter(rows.iter().take(MOST_LISTED).map(|&row| quoted(row))).join(", ");
    match rows.len().saturating_sub(MOST_LISTED) {
        0 => shown,
        more => format!("{shown} and {more} more"),
    }
}

impl Editor<'_> {
    pub fn tell_of(&mut self, what: &str, rows: &[RowRef]) {
        if !rows.is_empty() {
            self.notices.push(format!("{what}: {}.", listed(rows)));
        }
    }

    /// A piece adds to whatever was said last, so no error tells that its line has gone.
    pub fn tell_of_pieces_left(&mut self, line: &Picked) {
        if matches!(line.kind(), Some(RowKind::Line { .. })) && !line.is_piece() {
            let pieces = line.played.pieces_below(line.index).filter_map(|it| line.at(it).row());
            let what = "These pieces stay, and add to whichever line is now said before them";
            self.tell_of(what, &Vec::from_iter(pieces));
        }
    }

    /// A tag that the project has never used may have been meant as text.
    pub fn tell_of_new_markup(&mut self, written: &str) {
        let is_new = |tag: &&str| {
            let name = tag.split([' ', '/', '>']).next().unwrap_or(tag);
            !self.places.workspace.scripts().any(|script| script.text().contains(name))
        };
        let opens = |at: usize| !written[..at].ends_with('\\') && opens_markup(&written[at + 1..]);
        let starts = written.match_indices('<').map(|(at, _)| at).filter(|&at| opens(at));
        let tags = starts.filter_map(|at| written[at..].split_inclusive('>').next());
        if let Some(tag) = tags.filter(|tag| !tag.starts_with("</")).find(is_new) {
            self.notices.push(format!(
                "`{tag}` is markup for the game, so the player does not read it. \
                 To show it as text, type `\\{tag}`."
            ));
        }
    }
}
