//! Gives every label a section name of its own, and every jump the one that it means.

use std::collections::BTreeMap;

use chinwag_syntax::did_you_mean;

use super::Report;
use super::model::{Choice, Code, Kind, MAX_NESTING, Row, Script};
use crate::writer::{Names, legal_name};

pub const START: &str = "start";
pub const INIT: &str = "init";
/// Holds the rows before the first label, if the file has its own `start`.
pub const OPENING: &str = "opening";

/// Beyond this many errors, looking for a near label would only cost time.
const MOST_GUESSES: usize = 100;

/// For each label, the rows that define it and the section that each becomes.
struct Labels(BTreeMap<String, Vec<(usize, String)>>);

pub fn resolve(script: &mut Script) {
    // A row that could not be read may be the missing half of a pair.
    if !script.report.has_errors() {
        check_ifs(&script.rows, &mut script.report);
    }
    label_opening(script);
    let labels = Labels::rename(&mut script.rows);
    for (index, row) in script.rows.iter_mut().enumerate() {
        let mut find = |label: &str| labels.find(label, index, row.line, &mut script.report);
        match &mut row.kind {
            Kind::Jump(target) | Kind::Choice(Choice { target, .. }) => {
                *target = target.as_deref().and_then(find);
            }
            Kind::Override(label) => {
                let args = vec![Code::text(find(label).as_ref().unwrap_or(label))];
                row.kind = Kind::Do { name: "override".to_owned(), args, into: None };
            }
            _ => {}
        }
    }
}

/// Sets the heading aside, and makes a section of any rows before the first label.
fn label_opening(script: &mut Script) {
    let Some(first) = script.rows.iter().position(|row| !row.is_remark()) else {
        if !script.report.has_errors() {
            script.report.warn(1, "this file holds no dialogue", "its module has nothing to play");
        }
        return;
    };
    script.heading = script.rows.drain(..first).collect();
    let Row { line, ref kind, .. } = script.rows[0];
    if matches!(kind, Kind::Label(_)) {
        return;
    }
    let has_start = script.rows.iter().any(|row| is_label(row, START));
    if has_start {
        let help = "they are kept as the section `opening`; move them under `start` to play them";
        script.report.warn(line, "nothing leads to the rows before the first label", help);
    }
    let label = if has_start { OPENING } else { START };
    script.rows.insert(0, Row::new(line, Kind::Label(label.to_owned())));
}

pub fn is_label(row: &Row, name: &str) -> bool {
    matches!(&row.kind, Kind::Label(label) if label == name)
}

impl Labels {
    fn rename(rows: &mut [Row]) -> Self {
        let mut labels = BTreeMap::<_, Vec<_>>::new();
        for (index, row) in rows.iter().enumerate() {
            if let Kind::Label(label) = &row.kind {
                labels.entry(label.clone()).or_default().push((index, String::new()));
            }
        }
        // A label that can stay as it is goes first, so that no repeat takes its name.
        let mut names = Names::new();
        for (label, places) in labels.iter_mut().filter(|(label, _)| legal_name(label) == **label) {
            places[0].1 = names.fresh(label);
        }
        for (label, places) in &mut labels {
            for (index, section) in places {
                if section.is_empty() {
                    *section = names.fresh(label);
                }
                rows[*index].kind = Kind::Label(section.clone());
            }
        }
        Self(labels)
    }

    /// The next definition below a row, or else the first. `exit` needs none.
    fn find(&self, label: &str, from: usize, line: u32, report: &mut Report) -> Option<String> {
        if let Some(places) = self.0.get(label) {
            let below = places.partition_point(|&(index, _)| index < from);
            return Some(places.get(below).unwrap_or(&places[0]).1.clone());
        }
        if label != "exit" {
            let known = self.0.keys().map(String::as_str).chain(["exit"]);
            let guess =
                (report.diagnostics.len() < MOST_GUESSES).then(|| did_you_mean(label, known));
            let help =
                guess.flatten().unwrap_or("add the label, or end the talk with `-> exit`".into());
            report.error(line, format!("there is no label `{label}` in this file"), help);
        }
        None
    }
}

fn check_ifs(rows: &[Row], report: &mut Report) {
    // The line of each open `if`, and whether it has had its `else`.
    let mut open: Vec<(u32, bool)> = Vec::new();
    for row in rows {
        match (&row.kind, open.last_mut()) {
            (Kind::If, _) => open.push((row.line, false)),
            (Kind::ElseIf | Kind::Else | Kind::EndIf, None) => {
                report.error(row.line, "there is no `if` for this row", "add one, or remove this");
            }
            (Kind::ElseIf | Kind::Else, Some((_, true))) => {
                report.error(row.line, "this `if` has had its `else`", "is an `endif` missing?");
            }
            (Kind::Else, Some((_, has_else))) => *has_else = true,
            (Kind::EndIf, Some(_)) => drop(open.pop()),
            _ => {}
        }
        if open.len() > MAX_NESTING {
            let message = format!("more than {MAX_NESTING} `if` blocks are open here");
            return report.error(row.line, message, "is an `endif` missing?");
        }
    }
    for (line, _) in open {
        report.error(line, "this `if` is never closed", "add `endif` after its last row");
    }
}
