//! Where play must begin, for a row to have the temps and items that it needs.

use std::collections::HashMap;

use chinwag::view::{At, Linked, Pos, TempRole, Term};

fn with_block<'s>(top: At<'s>, rows: &mut Vec<At<'s>>) {
    rows.push(top);
    top.children().for_each(|child| with_block(child, rows));
}

/// For each `temp` that is read, by their places among the rows: its row and its last reader.
fn lifetimes(rows: &[At]) -> Vec<(usize, usize)> {
    let places = HashMap::<Pos, usize>::from_iter(rows.iter().map(|it| it.pos).zip(0..));
    let mut last_readers = HashMap::new();
    for (reader, row) in rows.iter().enumerate() {
        let mut pending = row.expressions();
        while let Some(expr) = pending.pop() {
            pending.extend(expr.operands());
            if let Term::Temp(temp) = expr.term()
                && temp.role() == TempRole::Declared
                && let Some(&declared) = places.get(&temp.declared_at().pos)
            {
                last_readers.insert(declared, reader);
            }
        }
    }
    last_readers.into_iter().collect()
}

/// A statement above `start` that must play first, if there is one.
fn needed_above<'s>(start: At<'s>, rows: &[At<'s>], temps: &[(usize, usize)]) -> Option<At<'s>> {
    let place = |of: At| rows.iter().position(|it| it.pos == of.pos);
    let holds_start = |it: At| start.lineage().any(|own| own.pos == it.pos);
    let each = start.lineage().filter(|it| it.is_each() && (it.pos != start.pos || !it.repeats()));
    if let Some(each) = each.last() {
        return if each.repeats() { Some(each) } else { each.menu() };
    }
    let (here, top) =
        (place(start)?, place(start.lineage().take_while(|it| it.parent().is_some()).last()?)?);
    // A menu without a row has no name to start at.
    if start.is_implied() {
        let earlier = start.parent()?.children().take_while(|it| it.pos != start.pos).last();
        return earlier.or(start.parent());
    }
    let is_needed = |&&(declared, read): &&(usize, usize)| {
        let is_on_the_way = rows[declared].parent().is_some_and(holds_start);
        // Play often jumps back to the menu that it is in.
        declared < here && read >= if is_on_the_way { top } else { here }
    };
    let declared = rows[temps.iter().filter(is_needed).map(|it| it.0).min()?];
    let first = declared.lineage().take_while(|&it| !holds_start(it)).last()?;
    // The other choices or branches are not played on the way, so it takes all that holds them.
    first.parent().filter(|it| first.is_else() || it.is_menu() || it.is_pick()).or(Some(first))
}

/// The place above the one that is named, if play cannot begin at that.
pub fn earlier_entry(story: &Linked, name: &str) -> Option<String> {
    let wanted = story.at(story.find_statement(name)?);
    let mut rows = Vec::new();
    with_block(wanted.root(), &mut rows);
    let temps = lifetimes(&rows);
    let entries = std::iter::successors(Some(wanted), |&it| needed_above(it, &rows, &temps));
    let entry = entries.skip(1).last()?;
    Some(if entry.is_section() {
        story.section_name(entry.pos)
    } else {
        story.place_name(entry.pos)
    })
}
