//! Shows a saved line or menu again: as it was, or with the story's new wording and choices.

#![deny(clippy::wildcard_enum_match_arm, clippy::match_wildcard_for_single_variants)]

use std::cell::RefCell;

use rustc_hash::{FxHashMap, FxHashSet};

use super::anchor;
use super::finder::Finder;
use super::schema::{Level, SavedEntry, SavedTalk};
use crate::format::Run;
use crate::run::{Eval, Flow, Runner};
use crate::state::{Entry, Mark, Noted, Shown};
use crate::view::{At, Offered, Pos, Statement, Type};

/// How many menus are weighed as the heir of one.
const MOST_MENUS: usize = 64;

/// The menu that shows most of a saved one's choices, be they its own or behind its offers. Of
/// equals, it is one in the same section, then the one that holds most itself, then one
/// in the copy of its module that had played, then the first.
pub(super) fn find_menu<'s>(
    finder: &Finder<'s>,
    saved: &SavedTalk,
    level: &Level,
) -> Option<At<'s>> {
    let holder = |name: &String| anchor::find(finder, name.trim_start_matches('^'))?.menu();
    let shown = saved
        .shown
        .iter()
        .filter_map(|it| it.offered_by.iter().chain([&it.statement]).find_map(holder));
    let mut holders = Vec::from_iter(shown);
    if holders.is_empty() {
        holders.extend(level.at.iter().filter_map(holder));
    }
    let (first, home) = (*holders.first()?, level.home(finder).map(|home| home.pos));
    let is_at_home = |menu: At| match home {
        Some(home) => home == menu.root().pos,
        None => !finder.is_unentered(menu.root()),
    };
    if holders.iter().all(|menu| menu.pos == first.pos) && is_at_home(first) {
        return Some(first);
    }
    let mut counts: FxHashMap<Pos, usize> = FxHashMap::default();
    holders.iter().for_each(|menu| *counts.entry(menu.pos).or_default() += 1);
    let mut known = FxHashSet::default();
    holders.retain(|menu| known.insert(menu.pos));
    let mut next = 0;
    while let Some(&menu) = holders.get(next).filter(|_| next < MOST_MENUS) {
        let offers = finder.routes().ways_in(menu.root()).iter();
        let offers = offers.filter(|it| it.offered().is_some_and(|it| it.menu.pos == menu.pos));
        holders.extend(offers.filter_map(|offer| offer.menu()).filter(|it| known.insert(it.pos)));
        next += 1;
    }
    let count = |menu: At| counts.get(&menu.pos).copied().unwrap_or(0);
    holders.into_iter().take(MOST_MENUS).rev().max_by_key(|&menu| {
        let in_all: usize = with_offered(menu).into_iter().map(count).sum();
        (in_all, is_at_home(menu), count(menu), finder.had_played(menu.root()))
    })
}

/// A menu, or a `pick` or offer in one, with every pick, offer and menu that it brings in.
fn with_offered(holder: At<'_>) -> Vec<At<'_>> {
    let (mut all, mut known, mut next) = (vec![holder], FxHashSet::from_iter([holder.pos]), 0);
    while let Some(&holder) = all.get(next) {
        let inner = holder.children().filter(|item| item.is_pick() || item.is_offer());
        all.extend(
            inner.chain(holder.offered().map(|it| it.menu)).filter(|it| known.insert(it.pos)),
        );
        next += 1;
    }
    all
}

/// Does some work with no host. If it needs a query or faults, it leaves no trace.
fn attempt<'r, 'h>(
    eval: &mut Eval<'r, 'h>,
    shown: &mut Shown,
    work: impl FnOnce(&mut Eval<'r, 'h>, &mut Shown) -> Flow<()>,
) -> bool {
    let (entries, taken) = (shown.entries.len(), shown.taken.len());
    let succeeded = work(eval, shown).is_ok();
    if !succeeded {
        shown.entries.truncate(entries);
        shown.taken.truncate(taken);
        eval.questions.stack.clear();
        eval.questions.asked.pop_if(|question| question.answer.is_none());
    }
    succeeded
}

/// The saved text, unless the wording has changed and the new one can be worked out.
fn reword<'r>(
    eval: &mut Eval<'r, '_>,
    finder: &Finder,
    statement: At<'r>,
    saved: &SavedEntry,
    shown: &mut Shown,
) -> Entry {
    let mut entry =
        Entry { enabled: saved.enabled, spoken: saved.spoken, ..Entry::new(statement.pos) };
    let text = statement.text();
    let is_unchanged = text.plain().is_none() && text.fingerprint() == saved.wording;
    if !is_unchanged
        && attempt(eval, shown, |eval, shown| eval.write_entry(statement, &mut entry, shown))
    {
        return entry;
    }
    let (start, first_mark) = (shown.buffer.len(), shown.marks.len());
    shown.buffer.push_str(&saved.text);
    let fits = |mark: &&Mark| {
        is_unchanged && saved.text.get(mark.start as usize..mark.end as usize).is_some()
    };
    shown.marks.extend(saved.markup.iter().filter(fits));
    let first_value = shown.values.len();
    shown.values.extend(saved.values.iter().filter(|_| is_unchanged).filter_map(|(key, value)| {
        Some(Noted { key: *key, value: finder.value(value, Type::Any).ok()? })
    }));
    Entry {
        values: Run::new(first_value, shown.values.len()),
        text: Run::new(start, shown.buffer.len()),
        marks: Run::new(first_mark, shown.marks.len()),
        ..entry
    }
}

pub(super) fn line<'r>(
    runner: &mut Runner<'r, '_>,
    finder: &Finder,
    statement: At<'r>,
    saved: &SavedTalk,
) {
    let (mut eval, shown) = runner.eval(statement.pos);
    if let Statement::Line { speaker: Some(speaker), .. } = statement.statement() {
        // The writer may have given the line to someone else.
        eval.speaker = speaker.held().or(saved.speaker.as_ref().map(|it| finder.speaker(it)));
        if eval.speaker.is_none() {
            attempt(&mut eval, shown, |eval, _| {
                eval.plain_value(speaker).map(|who| eval.speaker = Some(who))
            });
        }
    } else if statement.is_choice() {
        eval.speaker = Some(eval.context.player.clone());
    }
    let entry = reword(
        &mut eval,
        finder,
        statement,
        saved.shown.first().unwrap_or(&SavedEntry::default()),
        shown,
    );
    shown.entries.push(entry);
    shown.speaker = eval.speaker.take();
}

/// What a save knows of its open menu.
struct Known<'a, 'f> {
    finder: &'a Finder<'f>,
    /// The choices that were shown, and are no longer behind the same offers.
    rerouted: RefCell<FxHashMap<Pos, &'a SavedEntry<'a>>>,
    /// By the offers that led to it, then the choice itself.
    shown: FxHashMap<Vec<Pos>, &'a SavedEntry<'a>>,
    /// Each run of offers that led to one of those.
    routes: FxHashSet<Vec<Pos>>,
    /// Every choice that it had, shown or not.
    choices: FxHashSet<Pos>,
}

/// Returns false if no enabled choice is left.
pub(super) fn menu<'r>(
    runner: &mut Runner<'r, '_>,
    finder: &Finder,
    menu: At<'r>,
    saved: &SavedTalk,
) -> bool {
    // Format 1 does not tell of which module a use was, if that use is gone.
    let shared = |name: &str| {
        let (path, id) = name.rsplit_once('@').filter(|_| !finder.is_outlined())?;
        finder.shared_statement(path, id).filter(|found| found.is_live())
    };
    let find = |name: &String| Some(anchor::find(finder, name).or_else(|| shared(name))?.pos);
    let route = |entry: &SavedEntry| {
        let route: Vec<Pos> =
            entry.offered_by.iter().chain([&entry.statement]).map(find).collect::<Option<_>>()?;
        route.iter().try_fold(Some(finder.story.at(menu.pos)), |menu, item| {
            let item = finder.story.at(*item);
            (item.menu()?.pos == menu?.pos).then(|| item.offered().map(|it| it.menu))
        })?;
        Some(route)
    };
    let (mut shown, mut rerouted) = (FxHashMap::<Vec<Pos>, _>::default(), FxHashMap::default());
    for entry in &saved.shown {
        match route(entry) {
            Some(route) => _ = shown.insert(route, entry),
            None => rerouted.extend(find(&entry.statement).map(|choice| (choice, entry))),
        }
    }
    let known = Known {
        finder,
        rerouted: rerouted.into(),
        routes: shown.keys().flat_map(|key| (1..key.len()).map(|end| key[..end].into())).collect(),
        shown,
        choices: saved
            .hidden
            .iter()
            .chain(saved.shown.iter().map(|entry| &entry.statement))
            .filter_map(find)
            .collect(),
    };
    let (mut eval, shown) = runner.eval(menu.pos);
    eval.speaker = Some(eval.context.player.clone());
    let _ = known.regather(&mut eval, menu, menu, Run::default(), true, shown);
    // Only a new choice is marked as a fallback here: one that was shown stays.
    shown.settle();
    if shown.entries.is_empty() {
        return false;
    }
    runner.mark_shown();
    true
}

impl Known<'_, '_> {
    /// Walks the items of a menu, or of a `pick` in it. `may_gain` is false inside a `pick` that
    /// has been decided, and behind an offer whose conditions do not pass.
    fn regather<'r>(
        &self,
        eval: &mut Eval<'r, '_>,
        holder: At<'r>,
        menu: At<'r>,
        route: Run,
        may_gain: bool,
        shown: &mut Shown,
    ) -> Flow<()> {
        for item in holder.children() {
            eval.spend(1)?;
            let key: Vec<Pos> =
                shown.routes[route.range()].iter().copied().chain([item.pos]).collect();
            let saved = self
                .shown
                .get(&key)
                .copied()
                .or_else(|| self.rerouted.borrow_mut().remove(&item.pos));
            match (saved.filter(|_| item.is_choice()), item.offered()) {
                (Some(saved), _) => {
                    let mut entry =
                        Entry { route, ..reword(eval, self.finder, item, saved, shown) };
                    // A `[say]` that has come or gone takes effect, unless it has to be worked out.
                    let say = item.choice_rules(menu).say;
                    if say.is_none_or(|say| say.literal().is_some()) {
                        entry.spoken = say.is_some() && eval.holds(say)?;
                    }
                    shown.entries.push(entry);
                }
                (_, Some(Offered { menu: offered, .. })) => {
                    let mut is_open = false;
                    attempt(eval, shown, |eval, _| {
                        is_open = may_gain
                            && eval.passes(item, None)?
                            && eval.offered_menu(item)?.is_some();
                        Ok(())
                    });
                    if !is_open && !self.routes.contains(&key) && !self.has_rerouted_behind(item) {
                        continue;
                    }
                    let route = shown.extend_route(route, item.pos);
                    eval.nested(|eval| {
                        self.regather(eval, offered, offered, route, is_open, shown)
                    })?;
                }
                _ if item.is_pick() && self.knows_any_in(eval, item)? => {
                    eval.nested(|eval| self.regather(eval, item, menu, route, false, shown))?;
                }
                _ if may_gain && !self.choices.contains(&item.pos) => {
                    gain(eval, item, menu, route, shown)
                }
                _ => {}
            }
        }
        Ok(())
    }

    fn has_rerouted_behind(&self, offer: At) -> bool {
        let rerouted = self.rerouted.borrow();
        let holds = |holder: At| holder.children().any(|item| rerouted.contains_key(&item.pos));
        !rerouted.is_empty() && with_offered(offer).into_iter().any(holds)
    }

    fn knows_any_in<'r>(&self, eval: &mut Eval<'r, '_>, pick: At<'r>) -> Flow<bool> {
        for child in pick.children() {
            if self.choices.contains(&child.pos)
                || child.is_pick() && eval.nested(|eval| self.knows_any_in(eval, child))?
            {
                return Ok(true);
            }
        }
        Ok(false)
    }
}

/// Adds a new choice, if it can be offered without asking the host.
fn gain<'r>(eval: &mut Eval<'r, '_>, item: At<'r>, menu: At<'r>, route: Run, shown: &mut Shown) {
    attempt(eval, shown, |eval, shown| {
        let first = shown.entries.len();
        eval.gather_item(item, menu, route, shown)?;
        eval.write_choices(first, shown)
    });
}
