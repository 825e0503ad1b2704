//! Where nodes have been moved to. `NAME.layout` lies beside `NAME.wag`, with one `id x y` a row.
//!
//! The rows are sorted and independent, so that two writers' moves merge.

use std::collections::BTreeMap;

use chinwag_syntax::LAYOUT_HEADER as HEADER;
use serde::{Deserialize, Serialize};

use crate::stem_of;

const CONFLICT_MARKS: [&str; 4] = ["<<<<<<<", "|||||||", "=======", ">>>>>>>"];

/// The top left corner of a node.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct Point {
    pub x: i32,
    pub y: i32,
}

/// The layout file of a script.
pub fn file_beside(script: &str) -> String {
    format!("{}.layout", stem_of(script))
}

/// Each node's place, by its `layout_id`. Of two rows for one node, as a merge leaves, the last holds.
pub fn read(text: &str) -> BTreeMap<String, Point> {
    rows(text).filter_map(place).map(|(id, point)| (id.to_owned(), point)).collect()
}

/// Whether a file of that name is another program's, which must not be written over.
pub fn is_foreign(text: &str) -> bool {
    !text.contains(HEADER) && rows(text).any(|row| place(row).is_none())
}

/// A layout with some nodes moved, or with no point forgotten. Rows about anything else stay.
pub fn moved<'a>(text: &str, moves: impl IntoIterator<Item = (&'a str, Option<Point>)>) -> String {
    let mut places = read(text);
    for (id, point) in moves {
        match point {
            Some(point) if !id.is_empty() && !id.contains(['\r', '\n']) => {
                places.insert(id.trim().to_owned(), point)
            }
            _ => places.remove(id),
        };
    }
    let known = places.iter().map(|(id, Point { x, y })| format!("{id} {x} {y}"));
    let unknown = rows(text).filter(|row| place(row).is_none()).map(str::to_owned);
    let mut sorted: Vec<_> = known.chain(unknown).collect();
    sorted.sort_unstable();
    sorted.dedup();
    let mark = if text.starts_with('\u{feff}') { "\u{feff}" } else { "" };
    let ending = if text.contains("\r\n") { "\r\n" } else { "\n" };
    sorted.iter().fold([mark, HEADER, ending].concat(), |text, row| text + row + ending)
}

fn rows(text: &str) -> impl Iterator<Item = &str> {
    let is_leftover = |row: &str| CONFLICT_MARKS.iter().any(|mark| row.starts_with(mark));
    let rows = text.split(['\r', '\n']).map(|row| row.trim_start_matches('\u{feff}').trim());
    rows.filter(move |row| !row.is_empty() && *row != HEADER && !is_leftover(row))
}

fn place(row: &str) -> Option<(&str, Point)> {
    let (rest, y) = row.rsplit_once(char::is_whitespace)?;
    let (id, x) = rest.trim_end().rsplit_once(char::is_whitespace)?;
    Some((id.trim_end(), Point { x: x.parse().ok()?, y: y.parse().ok()? }))
}
