//! Follows the state that is no longer in the instance that saved it.

use rustc_hash::FxHashSet;

use super::finder::Finder;
use super::marks::{inlined_once, inlined_rank};
use super::played::Played;
use super::schema::{Name, Pairs, Record};
use crate::format::ids::Ids;
use crate::view::census::SECTION;
use crate::view::{At, Instance, Scope, SymbolKind};

/// Records under today's names, gathered from what was missed.
pub(super) struct Moved<'f, 'r> {
    finder: &'f Finder<'r>,
    /// Each with its instance. The globals have none.
    pub records: Vec<(Option<u32>, Record<'r>)>,
    /// Where the parts of the latest missed record begin.
    first_part: usize,
    /// The variables that have been given a value, with for which npc and player.
    filled: FxHashSet<(u32, [Option<String>; 2])>,
}

impl<'f, 'r> Moved<'f, 'r> {
    pub fn new(finder: &'f Finder<'r>) -> Self {
        Self { finder, records: Vec::new(), first_part: 0, filled: FxHashSet::default() }
    }

    /// Takes what can be found elsewhere, and returns the rest.
    pub fn take(&mut self, missed: Record<'r>) -> Record<'r> {
        if missed.set_aside {
            return missed;
        }
        self.first_part = self.records.len();
        let mut rest = missed.emptied();
        self.take_variables(&missed, &mut rest);
        self.take_marks(&missed, &mut rest);
        let (finder, path) = (self.finder, missed.path());
        type Numbers<'r> = for<'x> fn(&'x mut Record<'r>) -> &'x mut Pairs<'r, u32>;
        let lists: [(_, Numbers<'r>); 2] =
            [(&missed.taken, |it| &mut it.taken), (&missed.cooling, |it| &mut it.cooling)];
        for (saved, list) in lists {
            for (id, number) in &saved.0 {
                match finder.statement(path, &id.0).or_else(|| inlined_rank(finder, path, &id.0)) {
                    Some(found) => list(self.part(&missed, Some(found.instance())))
                        .0
                        .push((found.key().into(), *number)),
                    None => list(&mut rest).0.extend((*number > 0).then(|| (id.clone(), *number))),
                }
            }
        }
        for (id, items) in &missed.spent_items.0 {
            match marked(finder, path, &id.0) {
                Some(found) => self
                    .part(&missed, Some(found.instance()))
                    .spent_items
                    .0
                    .push((found.id().into(), items.clone())),
                None => rest.spent_items.0.push((id.clone(), items.clone())),
            }
        }
        for (id, saved) in &missed.varieties.0 {
            let (record, id) = match finder.statement(path, &id.0) {
                Some(found) => (self.part(&missed, Some(found.instance())), found.id().into()),
                None if saved.iter().any(|it| it.has_a_place()) => (&mut rest, id.clone()),
                None => continue,
            };
            record.varieties.0.push((id, saved.clone()));
        }
        for (name, visits) in &missed.visits.0 {
            let found = finder.statement(path, &[SECTION, &name.0].concat());
            let is_namesake = |it| !finder.is_outlined() && finder.had_played(it);
            match found.filter(|&it| !is_namesake(it)).and_then(At::section) {
                Some(found) => self
                    .part(&missed, Some(found.instance))
                    .visits
                    .0
                    .push((found.name().into(), *visits)),
                None => rest.visits.0.push((name.clone(), *visits)),
            }
        }
        rest
    }

    fn take_variables(&mut self, missed: &Record<'r>, rest: &mut Record<'r>) {
        let keeper = [&missed.npc, &missed.player].map(|it| it.as_ref().map(|it| it.0.to_string()));
        for (name, value) in &missed.variables.0 {
            // Where several have become one, the first keeps its value and the others are noted.
            let found = self.finder.moved_variable(missed.path(), &name.0);
            let Some(found) = found.filter(|&it| self.filled.insert((it, keeper.clone()))) else {
                rest.variables.0.push((name.clone(), value.clone()));
                continue;
            };
            let declared = self.finder.story.declaration_of(found);
            let instance = (declared.kind() == SymbolKind::Var).then_some(declared.instance);
            self.part(missed, instance).variables.0.push((declared.name().into(), value.clone()));
        }
    }

    fn take_marks(&mut self, missed: &Record<'r>, rest: &mut Record<'r>) {
        type Find<'f, 'r> = &'f dyn Fn(&str) -> Option<At<'r>>;
        type List<'r> = for<'x> fn(&'x mut Record<'r>) -> &'x mut Ids<'r>;
        let (finder, path) = (self.finder, missed.path());
        let seen = |id: &str| finder.statement(path, id);
        let spent = |id: &str| spent(finder, path, id);
        let marked = |id: &str| marked(finder, path, id);
        let lists: [(Ids, Find<'_, 'r>, List<'r>); 4] = [
            (missed.seen.ids(), &seen, |it| it.seen.listed()),
            (missed.spent.ids(), &spent, |it| it.spent.listed()),
            (missed.marks.clone(), &marked, |it| &mut it.marks),
            (missed.spent_for_all.clone(), &spent, |it| &mut it.spent_for_all),
        ];
        for (ids, find, list) in lists {
            for id in ids.iter() {
                match str::from_utf8(id).ok().and_then(find) {
                    Some(found) => {
                        list(self.part(missed, Some(found.instance()))).push(found.id().as_bytes())
                    }
                    None => list(rest).push(id),
                }
            }
        }
    }

    /// The record that is being gathered for an instance, out of one that has been split.
    fn part(&mut self, whole: &Record<'r>, instance: Option<Instance<'r>>) -> &mut Record<'r> {
        let (index, parts) = (instance.map(|it| it.index), self.first_part..self.records.len());
        let place = parts.rev().find(|&it| self.records[it].0 == index).unwrap_or_else(|| {
            let module = instance.map(|it| Name(it.path()));
            self.records.push((index, Record { module, ..whole.emptied() }));
            self.records.len() - 1
        });
        &mut self.records[place].1
    }
}

fn spent<'r>(finder: &Finder<'r>, path: &str, id: &str) -> Option<At<'r>> {
    finder.statement(path, id).or_else(|| inlined_once(finder, path, id))
}

/// As [`spent`], for a mark that may be `per game`.
fn marked<'r>(finder: &Finder<'r>, path: &str, id: &str) -> Option<At<'r>> {
    let is_per_game = |it: &At| it.once().is_some_and(|once| once.scope == Scope::Game);
    let shared = finder.shared_statement(path, id);
    let unspent = shared.filter(|it| it.once().is_none());
    shared.filter(is_per_game).or_else(|| spent(finder, path, id)).or(unspent)
}

impl<'a> Played<'a> {
    fn listed(&mut self) -> &mut Ids<'a> {
        if let Self::Bits(_) = self {
            *self = Self::Listed(self.ids().packed().to_vec().into());
        }
        let Self::Listed(ids) = self else { unreachable!("it has just been listed") };
        ids
    }
}
