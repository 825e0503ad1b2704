//! Works out `parrot` and `limit` for each menu. They last from label to label, but most menus
//! are only ever reached with one value, and then the script needs no variable.

use std::collections::HashMap;

use super::model::{Choice, Kind, Row};

pub struct Setting<T> {
    /// The value as each row is reached; `None` where it depends on the way there.
    at_row: Vec<Option<T>>,
    /// Whether it does so at any choice.
    pub varies: bool,
}

impl<T: Copy + PartialEq> Setting<T> {
    /// `set_by` gives the value that a row sets. A talk may start at any label, with `default`.
    pub fn follow(rows: &[Row], default: T, set_by: impl Fn(&Kind) -> Option<T>) -> Self {
        let leads = leads(rows);
        let mut reached: Vec<Option<Option<T>>> = vec![None; rows.len()];
        let labels = (0..rows.len()).filter(|&index| matches!(rows[index].kind, Kind::Label(_)));
        let mut pending: Vec<_> = labels.map(|index| (index, Some(default))).collect();
        while let Some((index, arriving)) = pending.pop() {
            let Some(row) = rows.get(index) else { continue };
            let value = arriving.filter(|_| reached[index].is_none_or(|known| known == arriving));
            if reached[index].replace(value) == Some(value) {
                continue;
            }
            let leaving = match set_by(&row.kind) {
                Some(set) if row.tags.is_empty() => Some(set),
                Some(set) => value.filter(|&kept| kept == set),
                None => value,
            };
            let next = (!row.always_leaves()).then_some(index + 1);
            pending.extend(next.into_iter().chain(leads[index]).map(|index| (index, leaving)));
        }
        let at_row: Vec<_> = reached.into_iter().map(|it| it.unwrap_or(Some(default))).collect();
        let is_open = |(row, value): (&Row, &Option<T>)| {
            value.is_none() && matches!(row.kind, Kind::Choice(_))
        };
        Self { varies: rows.iter().zip(&at_row).any(is_open), at_row }
    }

    pub fn at(&self, row: usize) -> Option<T> {
        self.at_row[row]
    }
}

/// Where play may go from each row, other than to the next.
fn leads(rows: &[Row]) -> Vec<Option<usize>> {
    let mut labels = HashMap::new();
    for (index, row) in rows.iter().enumerate() {
        if let Kind::Label(label) = &row.kind {
            labels.insert(label, index);
        }
    }
    let mut leads = vec![None; rows.len()];
    let mut branches: Vec<usize> = Vec::new();
    for (index, row) in rows.iter().enumerate() {
        if let Kind::Jump(Some(label)) | Kind::Choice(Choice { target: Some(label), .. }) =
            &row.kind
        {
            leads[index] = labels.get(label).copied();
        }
        if matches!(row.kind, Kind::ElseIf | Kind::Else | Kind::EndIf)
            && let Some(branch) = branches.pop()
        {
            leads[branch] = Some(index);
        }
        if matches!(row.kind, Kind::If | Kind::ElseIf | Kind::Else) {
            branches.push(index);
        }
    }
    leads
}
