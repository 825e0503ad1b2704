//! What must and what may have played on the way through a section to a saved place. That tells
//! whether a temp that the save lacks can be worked out, and whether it will be missed.

#![deny(clippy::wildcard_enum_match_arm, clippy::match_wildcard_for_single_variants)]

use super::asker::all_parts;
use super::finder::Finder;
use super::resume::without_host;
use super::routes::{landing, with_block};
use crate::state::{Cursor, Phase, State};
use crate::value::Val;
use crate::view::{At, Expr, Place, Source, Statement, Temp, Term};

pub(super) struct Approach<'r> {
    statement: At<'r>,
    /// The section's statements, in order.
    rows: Vec<At<'r>>,
    /// How many of them are above the statement, and how many play has got past.
    above: usize,
    past: usize,
    is_done: bool,
}

fn sets(row: At, place: Place) -> bool {
    match (row.statement().written_place().and_then(Expr::place), place) {
        (Some(Place::Temp(one)), Place::Temp(other)) => one.key() == other.key(),
        (Some(Place::Local { index, .. }), Place::Local { index: other, .. }) => index == other,
        (Some(Place::Variable { variable, .. }), Place::Variable { variable: other, .. }) => {
            variable == other
        }
        _ => false,
    }
}

impl<'r> Approach<'r> {
    pub fn to(statement: At<'r>, phase: Phase) -> Self {
        let rows = Vec::from_iter(with_block(statement.root()));
        let above = rows.iter().position(|it| it.pos == statement.pos).unwrap_or(0);
        let has_run = !phase.is_unrun();
        let is_done = phase == Phase::After && statement.kept_result().is_none();
        Self { statement, rows, above, past: above + usize::from(has_run), is_done }
    }

    fn is_jumped_into(&self, finder: &Finder) -> bool {
        let ways = finder.routes().ways_in(self.statement.root());
        ways.iter().any(|&it| landing(it).is_some_and(|it| !it.is_section()))
    }

    /// Whether play cannot get to the statement from the section's top without running a row.
    fn has_run(&self, row: At) -> bool {
        let holds = |it: At| !it.is_else() && self.statement.lineage().any(|own| own.pos == it.pos);
        row.is_certain()
            && !row.is_removed()
            && row.parent().is_some_and(|it| !it.is_pick())
            && row.onwards().any(holds)
    }

    fn setters(&self, temp: Temp<'r>) -> impl DoubleEndedIterator<Item = usize> {
        let above = 0..self.above + usize::from(self.is_done);
        above.filter(move |&it| sets(self.rows[it], Place::Temp(temp)))
    }

    pub fn has_surely_set(&self, finder: &Finder, temp: Temp<'r>) -> bool {
        self.setters(temp).any(|it| self.has_run(self.rows[it])) && !self.is_jumped_into(finder)
    }

    /// The rows of the outermost `[for]` that is around the statement and begins after a row.
    fn loop_after(&self, row: usize) -> Option<(usize, usize)> {
        let start = |it: At| self.rows.iter().position(|other| other.pos == it.pos);
        let loops = self.statement.lineage().filter(|it| it.repeats());
        let spans = loops.filter_map(|it| start(it).map(|at| (at, at + with_block(it).count())));
        spans.filter(|span| span.0 > row).last()
    }

    /// Whether a temp may have been set on the way, and may yet be read.
    pub fn needs(&self, finder: &Finder, temp: Temp<'r>) -> bool {
        let Some(first) = self.setters(temp).next() else { return false };
        let again = self.loop_after(first).map(|span| span.0);
        let from = if self.is_jumped_into(finder) { first + 1 } else { again.unwrap_or(self.past) };
        let is_it = |it: Expr| matches!(it.term(), Term::Temp(read) if read.key() == temp.key());
        let ahead = self.rows.iter().skip(from).flat_map(|it| it.expressions());
        all_parts(ahead.collect()).any(is_it)
    }

    /// The value that a temp's row would have given it, if the story cannot have changed that since.
    pub fn work_out(
        &self,
        finder: &Finder,
        temp: Temp<'r>,
        cursor: &mut Cursor,
        state: &mut State,
    ) -> Option<Val> {
        let index = self.setters(temp).next_back()?;
        let row = Some(self.rows[index]).filter(|&it| self.has_run(it))?;
        let Statement::Set { value, .. } = row.statement() else { return None };
        let end = self.loop_after(index).map_or(self.past, |span| span.1);
        let since = self.rows.get(index + 1..end).unwrap_or_default();
        let is_set = |place: Place| since.iter().any(|&it| sets(it, place));
        let has_called = since
            .iter()
            .any(|it| matches!(it.statement(), Statement::Call(_) | Statement::Offer { .. }));
        let may_differ = |part: Expr| {
            let term = part.term();
            matches!(term, Term::Seen(_) | Term::Visits(_) | Term::Available(_) | Term::Offered)
                || has_called && matches!(term, Term::Read { source: Source::Variable(_), .. })
                || part.place().is_some_and(is_set)
        };
        if is_set(Place::Temp(temp))
            || all_parts(vec![value]).any(may_differ)
            || self.is_jumped_into(finder)
        {
            return None;
        }
        without_host(value, cursor, state)
    }
}
