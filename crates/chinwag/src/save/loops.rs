//! The `[for]`s that a talk is in. Each goes on with the items that it read when it began, though
//! its `[for]` may have gone to another row or section since.

use super::restore::Restorer;
use super::resume::without_host;
use super::schema::{Level, SavedLoop};
use super::stack::Place;
use super::value::saved;
use super::{anchor, asker};
use crate::World;
use crate::state::{Cursor, Local, Phase, State};
use crate::value::Val;
use crate::view::{At, Each, Pos, Temp, forms};

/// The saved loops that have yet to be placed, each with its row if that still has a `[for]`.
pub(super) type Unplaced<'r> = Vec<(&'r SavedLoop<'r>, Option<Pos>)>;

/// The statements with `[for]` within which play stands, the outermost first.
fn around(statement: At<'_>, phase: Phase) -> impl Iterator<Item = (At<'_>, Each<'_>)> {
    // At `Test`, a choice has not been picked. What repeats may be between two items.
    let is_within = statement.repeats() || phase != Phase::Test;
    let rows = statement.lineage().skip(usize::from(!is_within));
    Vec::from_iter(rows.filter_map(|row| Some((row, row.each()?)))).into_iter().rev()
}

/// How like a saved loop a `[for]` is, wherever it stands.
fn likeness(saved: &SavedLoop, each: Each) -> u8 {
    2 * u8::from(saved.print == asker::print(each.items)) + u8::from(is_namesake(saved, each))
}

fn is_namesake(saved: &SavedLoop, each: Each) -> bool {
    forms::same(&saved.name.0, each.item.name())
}

pub(super) fn capture<'a>(
    world: &'a World,
    statement: At<'a>,
    phase: Phase,
    locals: &[Local],
) -> Vec<SavedLoop<'a>> {
    let held = |temp: Temp| locals.iter().find(|it| it.key == temp.key()).map(|it| &it.value);
    let loops = around(statement, phase).filter_map(|(row, each)| {
        let rest = if row.repeats() { held(each.rest())?.as_list()? } else { &[] };
        let is_between = row.pos == statement.pos && phase == Phase::Test;
        Some(SavedLoop {
            row: anchor::name(row),
            name: each.item.name().into(),
            print: asker::print(each.items),
            item: held(each.item).filter(|_| !is_between).map(|it| saved(world, it)),
            rest: rest.iter().rev().map(|it| saved(world, it)).collect(),
        })
    });
    loops.collect()
}

impl<'r> Restorer<'r> {
    pub fn saved_loops(&self, levels: &'r [Level<'r>]) -> Unplaced<'r> {
        let row = |name| anchor::find(&self.finder, name).filter(|it| it.is_each());
        let all = levels.iter().flat_map(|it| &it.loops);
        all.map(|it| (it, row(&it.row).map(|row| row.pos))).collect()
    }

    /// Follows each loop whose row now has another's `[for]` to the row that has its own.
    fn follow_swaps(&mut self, around: impl Iterator<Item = At<'r>>, unplaced: &mut Unplaced<'r>) {
        let story = self.story;
        let row_at = |home: Option<Pos>| home.filter(|it| it.is_some()).map(|it| story.at(it));
        let displaced = unplaced.iter().enumerate().filter_map(|(index, &(saved, home))| {
            let there = row_at(home)?.each().filter(|&it| !is_namesake(saved, it))?;
            Some((index, likeness(saved, there)))
        });
        let displaced = Vec::from_iter(displaced);
        if displaced.is_empty() {
            return;
        }
        let mut rows = Vec::from_iter(around.chain(unplaced.iter().filter_map(|it| row_at(it.1))));
        rows.retain(|row| {
            let is_its = |&(saved, home): &(&SavedLoop, Option<Pos>)| {
                home.is_none_or(|it| it == row.pos)
                    && row.each().is_some_and(|it| is_namesake(saved, it))
            };
            !unplaced.iter().any(is_its)
        });
        for (index, at_home) in displaced {
            let saved = unplaced[index].0;
            let weighed = rows.iter().filter_map(|row| Some((likeness(saved, row.each()?), row)));
            if let Some((_, row)) = weighed.filter(|it| it.0 > at_home).max_by_key(|it| it.0) {
                unplaced[index].1 = Some(row.pos);
                self.finder.note_once(format!(
                    "the `[for]` of `{}` has changed places with another, so turns may be repeated or left out",
                    saved.name.0
                ));
            }
        }
    }

    /// Gives the running section the loops that are around a place. Returns those that are new.
    pub fn loops(
        &mut self,
        cursor: &mut Cursor,
        place: Place<'r, 'r>,
        unplaced: &mut Unplaced<'r>,
    ) -> Vec<(At<'r>, Each<'r>)> {
        let (Some(statement), mut new) = (place.statement(), Vec::new()) else { return Vec::new() };
        self.follow_swaps(around(statement, cursor.phase).map(|it| it.0), unplaced);
        for (row, each) in around(statement, cursor.phase) {
            let is_unrun = row.pos == statement.pos && cursor.phase.is_unrun();
            // What follows a row that is gone may be another loop of the same kind.
            let may_be_heir = !(is_unrun && place.is_gone());
            let claim = |&(saved, home): &(&SavedLoop, Option<Pos>)| match home {
                Some(home) if home == row.pos => 4 + u8::from(is_namesake(saved, each)),
                Some(_) => 0,
                None if !may_be_heir => 0,
                None => likeness(saved, each),
            };
            let best = (0..unplaced.len()).rev().max_by_key(|&it| claim(&unplaced[it]));
            let Some((saved, _)) =
                best.filter(|&it| claim(&unplaced[it]) > 0).map(|it| unplaced.remove(it))
            else {
                if is_unrun {
                    cursor.phase = Phase::Test;
                } else {
                    new.push((row, each));
                }
                continue;
            };
            let what = || format!("the `[for]` at {}", row.location());
            let kept = |items| self.finder.kept_items(items, each.item.ty(), &what);
            if let Some(item) = kept(saved.item.as_slice()).pop() {
                cursor.context.set_temp(each.item.key(), item);
                if is_unrun && cursor.phase == Phase::Test && !place.is_gone() {
                    cursor.phase = Phase::Item;
                }
            }
            if row.repeats() {
                let rest = kept(&saved.rest).into_iter().rev().collect();
                cursor.context.set_temp(each.rest().key(), Val::list(rest));
            } else if !saved.rest.is_empty() {
                unplaced.push((saved, Some(Pos::NONE)));
            }
        }
        new
    }

    /// The turn that is under way in a new `[for]` counts as its first.
    pub fn begin_loop(
        &mut self,
        (row, each): (At<'r>, Each<'r>),
        cursor: &mut Cursor,
        state: &mut State,
    ) {
        let all = without_host(each.items, cursor, state);
        let mut rest = Vec::from_iter(all.iter().flat_map(|it| self.story.items(it).into_owned()));
        rest.reverse();
        let (item, name) = (rest.pop(), each.item.name());
        if item.is_none() || !rest.is_empty() {
            let outcome = match item {
                Some(_) => "it is taken to be the first",
                None => "reading it is a fault, and no more are taken",
            };
            self.notes.push(format!(
                "the save does not tell which `{name}` the `[for]` at {} had got to, so {outcome}",
                row.location()
            ));
        }
        item.into_iter().for_each(|item| cursor.context.set_temp(each.item.key(), item));
        if row.repeats() {
            cursor.context.set_temp(each.rest().key(), Val::list(rest));
        }
    }

    pub fn note_lost_loops(&mut self, unplaced: Unplaced) {
        for (saved, _) in unplaced.into_iter().filter(|it| !it.0.rest.is_empty()) {
            self.notes.push(format!(
                "the talk is no longer in the `[for]` of `{}`, so it never takes the {} left",
                saved.name.0,
                saved.rest.len()
            ));
        }
    }
}
