//! Rows into a tree. Indentation counts only under options and the items of line groups.

use std::collections::VecDeque;
use std::mem::take;

use chinwag_syntax::Place;

use super::rows::{Row, RowKind};
use crate::yarn::model::{Branch, Guard, Item, Kind, Line, Statement};
use crate::yarn::{Outcome, error};

const DEEPEST: usize = 64;

/// The body of a node, from rows that end with its `===`.
pub fn body(rows: Vec<Row>) -> Outcome<Vec<Statement>> {
    let mut rows = Rows(rows.into());
    let body = rows.block(0, 0)?;
    match rows.0.front() {
        None | Some(Row { kind: RowKind::Close("==="), .. }) => Ok(body),
        Some(row) => Err(stray(&row.place)),
    }
}

fn stray(place: &Place) -> Box<chinwag_syntax::Diagnostic> {
    error(place, "this belongs to no open `<<if>>`, `<<once>>` or `<<enum>>`").into()
}

fn comments(row: &mut Row) -> impl Iterator<Item = Statement> {
    let comment = |text| Statement { place: row.place.clone(), kind: Kind::Comment(text) };
    take(&mut row.comments).into_iter().map(comment)
}

struct Rows(VecDeque<Row>);

impl Rows {
    /// Statements, up to a closing row or one that is indented less than `floor`.
    fn block(&mut self, floor: usize, depth: usize) -> Outcome<Vec<Statement>> {
        let mut body = Vec::new();
        while let Some(mut row) = self.0.pop_front_if(|row| row.indent >= floor) {
            if depth > DEEPEST {
                let cause = format!("blocks are nested more than {DEEPEST} deep");
                return Err(error(&row.place, cause).into());
            }
            body.extend(comments(&mut row));
            let kind = match row.kind {
                RowKind::Plain(kind) => kind,
                RowKind::Item { is_option, line } => {
                    let items = self.items(is_option, line, row.indent, floor, depth)?;
                    if is_option { Kind::Options(items) } else { Kind::LineGroup(items) }
                }
                RowKind::Open(guard) => self.branches(&row.place, guard, floor, depth)?,
                RowKind::Enum(name) => self.cases(&row.place, name, &mut body)?,
                RowKind::Case(_) => return Err(stray(&row.place)),
                RowKind::Else(_) | RowKind::Close(_) => {
                    self.0.push_front(row);
                    break;
                }
            };
            body.push(Statement { place: row.place, kind });
        }
        Ok(body)
    }

    fn items(
        &mut self,
        are_options: bool,
        mut line: Line,
        mut indent: usize,
        floor: usize,
        depth: usize,
    ) -> Outcome<Vec<Item>> {
        let (mut items, mut comments) = (Vec::new(), Vec::new());
        loop {
            let body = self.block(indent + 1, depth + 1)?;
            let gap = self.0.front().and_then(|row| row.gap);
            if body.is_empty() && gap.is_some_and(|least| least > indent) {
                let error = error(&line.place, "the indented line under this has nothing on it");
                return Err(error.with_help("write something there, or remove its blanks").into());
            }
            items.push(Item { comments, line, body });
            // An empty row ends the group, unless it is indented as a part of the last body.
            let goes_on = |row: &mut Row| {
                matches!(row.kind, RowKind::Item { is_option, .. } if is_option == are_options)
                    && row.indent >= floor
                    && gap.is_none_or(|least| least > indent)
            };
            let Some(row) = self.0.pop_front_if(goes_on) else { return Ok(items) };
            let RowKind::Item { line: next, .. } = row.kind else { return Ok(items) };
            (comments, line, indent) = (row.comments, next, row.indent);
        }
    }

    fn branches(&mut self, at: &Place, first: Guard, floor: usize, depth: usize) -> Outcome<Kind> {
        let closing = if first.once { "<<endonce>>" } else { "<<endif>>" };
        let (mut branches, mut place, mut guard) = (Vec::new(), at.clone(), first);
        loop {
            let is_last = guard.is_empty();
            branches.push(Branch { place, guard, body: self.block(floor, depth + 1)? });
            match self.0.pop_front_if(|row| row.indent >= floor) {
                Some(Row { kind: RowKind::Else(next), place: next_place, .. }) if !is_last => {
                    (place, guard) = (next_place, next)
                }
                Some(Row { kind: RowKind::Else(_), place, .. }) => {
                    return Err(error(&place, "no branch can follow `<<else>>`").into());
                }
                Some(Row { kind: RowKind::Close(found), .. }) if found == closing => {
                    return Ok(Kind::Branches(branches));
                }
                _ => return Err(error(at, format!("this is never closed with `{closing}`")).into()),
            }
        }
    }

    fn cases(&mut self, at: &Place, name: String, body: &mut Vec<Statement>) -> Outcome<Kind> {
        let mut cases = Vec::new();
        while let Some(mut row) = self.0.pop_front() {
            body.extend(comments(&mut row));
            match row.kind {
                RowKind::Case(case) => cases.push(case),
                RowKind::Close("<<endenum>>") => return Ok(Kind::Enum(name, cases)),
                _ => break,
            }
        }
        Err(error(at, "an enum holds only `<<case>>` lines, and ends with `<<endenum>>`").into())
    }
}
