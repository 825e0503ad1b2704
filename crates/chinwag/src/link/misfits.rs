//! Overrides that would make play fault, which only the finished tree shows: they take away a temp
//! that is still read, or leave a section without the value that it is to give.

#![deny(clippy::wildcard_enum_match_arm, clippy::match_wildcard_for_single_variants)]

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Issue, IssueKind, Linker};
use crate::format::{Pos, TempRole};
use crate::view::{Action, At, Destination, Expr, Linked, Override, Place, Statement, Temp, Type};

/// By override, why it does not fit, and the statement that shows it.
pub(super) type Misfits = FxHashMap<Pos, (String, Pos)>;

impl Linker<'_> {
    pub(super) fn find_misfits(&mut self, story: &Linked) {
        let (mut checked, mut unfinished) = (FxHashSet::default(), FxHashMap::default());
        let applied = self.edits.applied.clone();
        for &(by, target) in &applied {
            let (by, target) = (story.at(by), story.at(target));
            let section = target.root();
            let has_temps = |at: At| at.instance().temps().next().is_some();
            let gives = |it: At| matches!(it.statement(), Statement::Return { value: Some(_) });
            let is_plain = given_by(section) == Type::Nothing
                && target.kept_result().is_none()
                && ![by, target, section].into_iter().any(has_temps)
                && !by.written_block().any(gives);
            if !is_plain && checked.insert(section.pos) && !self.check_section(section) {
                unfinished.insert(section.pos, None);
            }
        }
        for &(by, target) in &applied {
            let (by, target) = (story.at(by), story.at(target));
            if let Some(likeliest) = unfinished.get_mut(&target.root().pos) {
                let end = target.pos.node.saturating_add(target.written_inside());
                let rank = (by.as_override().is_some_and(|by| opens(by, target)), end);
                *likeliest = (*likeliest).max(Some((rank, by.pos)));
            }
        }
        for (section, likeliest) in unfinished {
            let cause = format!(
                "with it, {} can come to its end without giving {}",
                self.describe(section),
                given_by(story.at(section)).described()
            );
            self.note_misfit(likeliest.map_or(section, |(_, by)| by), cause, section);
        }
    }

    /// Returns false if it gives a value, and can come to its end without.
    fn check_section(&mut self, section: At) -> bool {
        let (rows, name) = (rows_in(section), self.describe(section.pos));
        for &row in &rows {
            if let Some((written, cause)) = misplaced(row, section, &name)
                && let Some(by) = written.enclosing_override()
            {
                let other = if written.pos == row.pos { section } else { row };
                self.note_misfit(by.at.pos, cause, other.pos);
            }
        }
        for (read, temp) in unset_reads(&rows) {
            let (reader, name, row) = (read.statement(), temp.name(), temp.declared_at());
            let origin = |by: Override| self.origin(self.module_of(by.at.pos));
            let borrower = reader.enclosing_override();
            let remover = row.lineage().find_map(At::removed_by);
            // Of two that cannot both stand, the one that is loaded later gives way.
            match remover.filter(|&by| borrower.is_none_or(|it| origin(it) <= origin(by))) {
                Some(by) => {
                    let place = reader.location();
                    let cause = format!("it takes away `{name}`, which is still read at {place}");
                    self.note_misfit(by.at.pos, cause, reader.pos);
                }
                None => borrower.into_iter().for_each(|by| {
                    let cause = format!("it reads `{name}` where that has no value");
                    self.note_misfit(by.at.pos, cause, row.pos);
                }),
            }
        }
        given_by(section) == Type::Nothing || always_leaves(&rows)
    }

    /// An offer plays none of the rows above the menu.
    pub(super) fn check_offered_temps(&mut self, offer: At, menu: At) {
        if menu.instance().temps().next().is_none() {
            return;
        }
        for (read, temp) in unset_reads(&rows_in(menu)) {
            let (reader, name) = (read.statement(), temp.name());
            let cause = format!(
                "the offered menu of {} reads the `temp` `{name}` at {}, but an offer plays no row \
                 above the menu; make it a `let` or a parameter",
                self.describe(menu.root().pos),
                reader.location()
            );
            match reader.enclosing_override().or(offer.enclosing_override()) {
                Some(by) => self.note_misfit(by.at.pos, cause, temp.declared_at().pos),
                None => {
                    let issue = Issue::error(IssueKind::Unresolved, offer.location(), cause);
                    self.report(issue.with_other(reader.location()));
                }
            }
        }
    }

    fn note_misfit(&mut self, by: Pos, cause: String, other: Pos) {
        let issue = Issue::error(IssueKind::Skipped, self.location(by), cause.clone());
        self.report(issue.with_other(self.location(other)));
        self.misfits.entry(by).or_insert((cause, other));
    }
}

fn given_by(section: At<'_>) -> Type<'_> {
    section.section().map_or(Type::Nothing, |declared| declared.ty())
}

/// A statement and all that plays within it, in order.
fn rows_in(holder: At<'_>) -> Vec<At<'_>> {
    let (mut rows, mut pending, mut met) = (Vec::new(), vec![holder], FxHashSet::default());
    while let Some(row) = pending.pop() {
        let first = pending.len();
        pending.extend(row.children().take_while(|child| met.insert(child.pos)));
        pending[first..].reverse();
        rows.push(row);
    }
    rows
}

/// Why a row cannot stand where it does, with the row that says so: itself or its `redirect`.
fn misplaced<'s>(row: At<'s>, section: At, name: &str) -> Option<(At<'s>, String)> {
    use Statement::*;
    let gives = given_by(section);
    let described = |ty: Type| if ty == Type::Nothing { "no value".into() } else { ty.described() };
    if row.is_each() && row.parent().is_some_and(At::is_pick) {
        return Some((row, "it puts a `[for]` into a `pick`, which takes one row".into()));
    }
    let (way, wanted) = match row.statement() {
        Return { value } => {
            let given = value.map_or(Type::Nothing, |_| row.returned_type());
            let fits = given == gives || value.is_some() && given.join(gives) == Some(gives);
            let (given, gives) = (described(given), described(gives));
            return (!fits).then(|| (row, format!("it returns {given}, but {name} gives {gives}")));
        }
        Jump(way) if gives != Type::Nothing => (way, gives),
        Call(way) => (way, row.kept_result()?.1),
        Section | OnEnd | Line { .. } | Menu | Choice { .. } | Offer { .. } | Pick { .. } => {
            return None;
        }
        If | Else | Jump(_) | End { .. } | Set { .. } | Do { .. } | Inert => return None,
    };
    let found = match way.destination() {
        Destination::Fixed(target) if !target.pos.is_some() => return None,
        Destination::Fixed(target) => given_by(target.arrival().section),
        Destination::Computed(_) => Type::Nothing,
    };
    let (found, is_alike, wanted) = (described(found), found == wanted, described(wanted));
    let cause = format!("it leads to a section that gives {found}, where {name} needs {wanted}");
    (!is_alike).then_some((way.written, cause))
}

/// Each read of a temp that none of the rows above it sets, or of an item outside its `[for]`.
fn unset_reads<'s>(rows: &[At<'s>]) -> Vec<(Expr<'s>, Temp<'s>)> {
    let (mut unset, mut set, mut met) = (Vec::new(), FxHashSet::default(), FxHashSet::default());
    for row in rows {
        let place = row.statement().written_place();
        let mut pending = row.expressions();
        pending.retain(|&it| Some(it) != place);
        while let Some(expr) = pending.pop() {
            if !met.insert(Pos { instance: expr.key().0, node: expr.key().1 }) {
                continue;
            }
            pending.extend(expr.operands());
            let Some(Place::Temp(temp)) = expr.place() else { continue };
            let has_value = match temp.role() {
                TempRole::Declared => set.contains(&temp.key()),
                TempRole::Item | TempRole::Rest => {
                    row.lineage().any(|it| it.pos == temp.declared_at().pos)
                }
            };
            unset.extend((!has_value).then_some((expr, temp)));
        }
        if let Some(Place::Temp(temp)) = place.and_then(Expr::place) {
            set.insert(temp.key());
        }
    }
    unset
}

/// Whether play never gets past the end of the first of [`rows_in`]. The compiler asks the same of
/// a section as it is written.
fn always_leaves(rows: &[At]) -> bool {
    // Those that play does not get past, once they run.
    let mut leaving = FxHashSet::default();
    for &row in rows.iter().rev() {
        let leaves = |it: At| leaving.contains(&it.pos);
        let is_sure = |it: At| {
            let is_enabled = |menu| it.choice_rules(menu).needs.iter().all(Option::is_none);
            it.is_certain() && (!it.is_choice() || it.menu().is_none_or(is_enabled))
        };
        let stops = |it: At| {
            if !it.is_if() {
                return !it.is_else() && is_sure(it) && leaves(it);
            }
            !it.is_each() && it.branches().any(is_sure) && it.branches().all(leaves)
        };
        let is_left = if row.is_menu() || row.is_pick() {
            row.children().any(is_sure) && row.children().all(leaves)
        } else {
            row.statement().leaves() || row.children().any(stops)
        };
        leaving.extend(is_left.then_some(row.pos));
    }
    rows.first().is_none_or(|first| leaving.contains(&first.pos))
}

/// Whether an override may have opened a way past a `return`.
fn opens(by: Override, target: At) -> bool {
    let holds_way_out = |at: At| at.written_block().chain([at]).any(|it| it.statement().leaves());
    let is_alternative = by.action == Action::Extend
        || target.parent().is_some_and(|it| it.is_menu() || it.is_pick());
    match by.action {
        Action::Reword | Action::Redirect => false,
        Action::Remove | Action::Guard => holds_way_out(target),
        Action::Replace => {
            holds_way_out(target) && !by.at.written_children().any(At::always_leaves)
        }
        Action::Before | Action::After | Action::Extend => is_alternative && !holds_way_out(by.at),
    }
}
