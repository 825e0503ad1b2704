//! Turns `init`, which the engine runs once as the game boots, into first values.

use std::collections::HashSet;
use std::ops::Range;

use super::labels::{INIT, START, is_label};
use super::model::{Choice, Code, FirstValue, Kind, Row, Script};
use super::symbols::Cast;

/// The rows from the label `init` up to the next label, less the remarks that precede that one.
pub fn block(rows: &[Row]) -> Option<Range<usize>> {
    let start = rows.iter().position(|row| is_label(row, INIT))?;
    let body = rows[start + 1..].iter().take_while(|row| !matches!(row.kind, Kind::Label(_)));
    let length = body.enumerate().filter(|(_, row)| !row.is_remark()).last();
    Some(start..start + 1 + length.map_or(0, |(last, _)| last + 1))
}

pub fn take_first_values(script: &mut Script, cast: &Cast) {
    let Some(block) = block(&script.rows) else { return };
    let line = script.rows[block.start].line;
    let mut rest = split(&script.rows[block.start + 1..block.end], cast, &mut script.first_values);
    rest.pop_if(|last| matches!(last.kind, Kind::Jump(None)) && last.tags.is_empty());
    let does_more = rest.iter().any(|row| !row.is_remark());
    if is_entered(&script.rows, block.start) {
        if does_more {
            let message = "`init` does more than set first values, and play also leads into it";
            script.report.warn(line, message, "the rest runs only when play gets there");
        }
        return;
    }
    if !does_more {
        script.rows.splice(block, rest);
        return;
    }
    for row in rest.iter_mut().filter(|row| matches!(row.kind, Kind::Jump(None))) {
        row.kind = Kind::Return;
    }
    rest.push(Row::new(line, Kind::Return));
    script.rows.splice(block.start + 1..block.end, rest);
    let help = match script.rows.iter().position(|row| is_label(row, START)) {
        Some(start) => {
            script.rows.insert(start + 1, Row::new(line, Kind::CallInit));
            "the rest runs when `start` is first played, unless the game has started `init` itself"
        }
        None => "to run the rest, the game must start a talk at `init`, once",
    };
    script.report.warn(line, "`init` does more than give variables their first values", help);
}

/// Takes the constants that are assigned before anything else touches their variables.
fn split(rows: &[Row], cast: &Cast, first_values: &mut Vec<FirstValue>) -> Vec<Row> {
    let mut rest: Vec<Row> = Vec::new();
    let mut touched = HashSet::new();
    let mut is_straight = true;
    for row in rows {
        is_straight &= !matches!(row.kind, Kind::If | Kind::Jump(_) | Kind::Choice(_));
        row.walk(&mut |code| {
            if let Code::Variable(variable) = code {
                touched.insert(variable);
            }
        });
        let is_first = row.assigned().is_some_and(|variable| touched.insert(variable));
        match &row.kind {
            Kind::Set { variable, op: None, value, .. }
                if is_first
                    && is_straight
                    && row.tags.is_empty()
                    && value.is_constant()
                    && !cast.is_hosts(variable) =>
            {
                let remarks = rest.iter().rposition(|row| !row.is_remark()).map_or(0, |at| at + 1);
                let comments = rest.drain(remarks..).filter_map(|row| match row.kind {
                    Kind::Comment(comment) => Some(comment),
                    _ => None,
                });
                let (variable, value, comments) =
                    (variable.clone(), value.clone(), comments.collect());
                first_values.push(FirstValue { variable, value, comments, line: row.line });
            }
            _ => rest.push(row.clone()),
        }
    }
    rest
}

/// Whether play jumps or falls into `init`, which makes it a label like any other.
fn is_entered(rows: &[Row], label: usize) -> bool {
    let before = rows[..label].iter().rfind(|row| !row.is_remark());
    let leads_there = |row: &Row| match &row.kind {
        Kind::Jump(target) | Kind::Choice(Choice { target, .. }) => target.as_deref() == Some(INIT),
        _ => false,
    };
    before.is_some_and(|row| !row.always_leaves()) || rows.iter().any(leads_there)
}
