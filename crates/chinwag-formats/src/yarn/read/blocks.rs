//! Rows into a tree. Indentation counts only under options and the items of line groups.

use std::collections::VecDeque;
use std::mem::take;

use chinwag_syntax::Place;

use super::indents::Mark;
use super::rows::{Row, RowKind};
use crate::yarn::model::{Branch, Guard, Item, Kind, Line, Statement};
use crate::yarn::{Outcome, error};

const DEEPEST: usize = 64;

/// The body of a node, from rows that end with its `===`.
pub fn body(rows: Vec<Row>) -> Outcome<Vec<Statement>> {
    let mut rows = Rows(rows.into());
    let body = rows.block(0)?;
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
    /// Statements, up to a closing row or the end of the body that they are in.
    fn block(&mut self, depth: usize) -> Outcome<Vec<Statement>> {
        let mut body = Vec::new();
        while let Some(mut row) = self.0.pop_front() {
            if depth > DEEPEST {
                let cause = format!("blocks are nested more than {DEEPEST} deep");
                return Err(error(&row.place, cause).into());
            }
            body.extend(comments(&mut row));
            let kind = match row.kind {
                RowKind::Plain(kind) => kind,
                RowKind::Item { is_option, line } => {
                    let items = self.items(is_option, line, depth)?;
                    if is_option { Kind::Options(items) } else { Kind::LineGroup(items) }
                }
                RowKind::Open(guard) => self.branches(&row.place, guard, depth)?,
                RowKind::Enum(name) => self.cases(&row.place, name, &mut body)?,
                RowKind::Case(_) => return Err(stray(&row.place)),
                RowKind::Mark(Mark::Gap) => continue,
                RowKind::Else(_) | RowKind::Close(_) | RowKind::Mark(_) => {
                    self.0.push_front(row);
                    break;
                }
            };
            body.push(Statement { place: row.place, kind });
        }
        Ok(body)
    }

    fn eat(&mut self, mark: Mark) -> bool {
        self.0.pop_front_if(|row| matches!(row.kind, RowKind::Mark(it) if it == mark)).is_some()
    }

    fn items(&mut self, are_options: bool, mut line: Line, depth: usize) -> Outcome<Vec<Item>> {
        let (mut items, mut comments) = (Vec::new(), Vec::new());
        loop {
            let body = if self.eat(Mark::Body) { self.item_body(&line, depth)? } else { vec![] };
            items.push(Item { comments, line, body });
            let goes_on = |row: &mut Row| match row.kind {
                RowKind::Item { is_option, .. } => is_option == are_options,
                _ => false,
            };
            let Some(row) = self.0.pop_front_if(goes_on) else { return Ok(items) };
            let RowKind::Item { line: next, .. } = row.kind else { return Ok(items) };
            (comments, line) = (row.comments, next);
        }
    }

    fn item_body(&mut self, line: &Line, depth: usize) -> Outcome<Vec<Statement>> {
        if !line.version.is_old() && self.eat(Mark::Gap) && self.eat(Mark::EndOfBody) {
            let error = error(&line.place, "the indented line under this has nothing on it");
            return Err(error.with_help("write something there, or remove its blanks").into());
        }
        let body = self.block(depth + 1)?;
        if self.eat(Mark::EndOfBody) {
            return Ok(body);
        }
        Err(stray(self.0.front().map_or(&line.place, |row| &row.place)))
    }

    fn branches(&mut self, at: &Place, first: Guard, depth: usize) -> Outcome<Kind> {
        let closing = if first.once { "<<endonce>>" } else { "<<endif>>" };
        let (mut branches, mut place, mut guard) = (Vec::new(), at.clone(), first);
        loop {
            let is_last = guard.is_empty();
            branches.push(Branch { place, guard, body: self.block(depth + 1)? });
            match self.0.pop_front() {
                Some(Row { kind: RowKind::Else(next), place: next_place, .. }) if !is_last => {
                    (place, guard) = (next_place, next)
                }
                Some(Row { kind: RowKind::Else(_), place, .. }) => {
                    return Err(error(&place, "no branch can follow `<<else>>`").into());
                }
                Some(Row { kind: RowKind::Close(found), .. }) if found == closing => {
                    return Ok(Kind::Branches(branches));
                }
                Some(Row { kind: RowKind::Mark(_), place, .. }) => {
                    let error = error(at, format!("this is never closed with `{closing}`"));
                    let cause = "the option that it is under ends here, where the indentation does";
                    return Err(error.with_related(place, cause).into());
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
                RowKind::Mark(Mark::Gap) => {}
                _ => break,
            }
        }
        Err(error(at, "an enum holds only `<<case>>` lines, and ends with `<<endenum>>`").into())
    }
}
