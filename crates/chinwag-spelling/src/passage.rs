//! The rows that are read as one: a line, and the pieces that are added to it.

use std::ops::Range;

use chinwag_syntax::{Row, RowKind, Speaker, Tree};

fn is_piece(row: &Row) -> bool {
    matches!(row.kind, RowKind::Line { speaker: Speaker::Last, .. })
}

/// Each row that has no error is in one of these. Most have only one.
pub fn passages(tree: &Tree) -> Vec<Range<usize>> {
    let (mut all, mut around, mut taken) = (Vec::new(), Vec::<&Row>::new(), 0);
    for (index, row) in tree.rows.iter().enumerate() {
        while around.pop_if(|outer| outer.end as usize <= index).is_some() {}
        if index >= taken && !row.broken {
            let limit = match around.last() {
                // Its neighbours are said in its stead.
                Some(Row { kind: RowKind::Pick(_), .. }) => row.end as usize,
                outer => outer.map_or(tree.rows.len(), |outer| outer.end as usize),
            };
            taken = index + 1;
            if let RowKind::Line { .. } = row.kind {
                let later = tree.rows[taken..limit].iter().take_while(|it| keeps_line_open(it));
                taken += (1..).zip(later).filter(|it| is_piece(it.1)).last().map_or(0, |it| it.0);
            }
            all.push(index..taken);
        }
        around.push(row);
    }
    all
}

/// Whether the line before a row is sure to be the last one after it too.
fn keeps_line_open(row: &Row) -> bool {
    use RowKind::*;
    !row.broken
        && (is_piece(row)
            || matches!(row.kind, If(_) | ElseIf(_) | Else | Pick(_) | Do(_) | Set(_)))
}
