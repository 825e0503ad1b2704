//! Shows a saved line or menu again: as it was, or with the story's new wording and choices.

#![deny(clippy::wildcard_enum_match_arm, clippy::match_wildcard_for_single_variants)]

use std::cell::RefCell;

use rustc_hash::{FxHashMap, FxHashSet};

use super::anchor;
use super::asker::held_type;
use super::finder::Finder;
use super::schema::{Arguments, Level, Saved, SavedEntry, SavedTalk};
use crate::format::Run;
use crate::run::{Eval, Flow, Runner, Turning};
use crate::state::{Entry, Given, Shown, Turns};
use crate::value::{Noted, Val};
use crate::view::{At, Data, Offered, Pos, Statement, Type};

/// How many menus are weighed as the heir of one.
const MOST_MENUS: usize = 64;

/// The menu that shows most of a saved one's choices, be they its own or behind its offers. Of
/// equals, it is one in the same section, then one with its data, then the one that holds most
/// itself, then one in the copy of its module that had played, then the first.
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
        let has_data = !saved.menu_keys.is_empty() && anchor::data_keys(menu) == saved.menu_keys;
        (in_all, is_at_home(menu), has_data, count(menu), finder.had_played(menu.root()))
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
    let (given, turns) = (eval.questions.given.clone(), eval.questions.turns.len());
    let (entries, taken, ran) = (shown.entries.len(), shown.taken.len(), shown.ran.len());
    let succeeded = work(eval, shown).is_ok();
    if !succeeded {
        (eval.questions.given, shown.progress) = (given, None);
        shown.entries.truncate(entries);
        shown.taken.truncate(taken);
        eval.questions.turns.truncate(turns);
        shown.ran.truncate(ran);
        eval.questions.stack.clear();
        eval.questions.asked.pop_if(|question| question.answer.is_none());
    }
    succeeded
}

/// An entry as it was saved, with any new wording and data that can be worked out.
fn reword<'r>(
    eval: &mut Eval<'r, '_>,
    finder: &Finder,
    statement: At<'r>,
    saved: &SavedEntry,
    shown: &mut Shown,
) -> Entry {
    let mut entry = words(eval, finder, statement, saved, shown);
    if statement.has_live_data() {
        data(eval, finder, statement, &saved.values, shown);
        entry.values = Run::new(entry.values.start as usize, shown.values.len());
    }
    entry
}

/// Notes the values of a statement's data: those that were saved, and any new ones.
fn data<'r>(
    eval: &mut Eval<'r, '_>,
    finder: &Finder,
    statement: At<'r>,
    saved: &[(u32, Saved)],
    shown: &mut Shown,
) {
    for (name, value) in statement.live_data() {
        let key = Data::note_key(name);
        let kept = |saved: &Saved| {
            let of_enum = held_type(statement, value).filter(|ty| matches!(ty, Type::Enum(_)));
            let renamed = of_enum.and_then(|ty| finder.value(saved, ty).ok());
            renamed.or_else(|| finder.noted(saved))
        };
        match saved.iter().rfind(|it| it.0 == key).and_then(|it| kept(&it.1)) {
            Some(value) => shown.values.push(Noted { key, value }),
            None if attempt(eval, shown, |eval, shown| {
                eval.plain_value(value).map(|value| shown.values.push(Noted { key, value }))
            }) => {}
            None => finder.note_once(format!(
                "the data `{name}` at {} cannot be worked out now, so it is missing this time",
                statement.location()
            )),
        }
    }
}

/// The saved text, unless the wording has changed and the new one can be worked out.
fn words<'r>(
    eval: &mut Eval<'r, '_>,
    finder: &Finder,
    statement: At<'r>,
    saved: &SavedEntry,
    shown: &mut Shown,
) -> Entry {
    let mut entry =
        Entry { enabled: saved.enabled, spoken: saved.spoken, ..Entry::new(statement.pos) };
    let text = statement.text();
    let has_same_words = text.plain().is_none() && text.fingerprint() == saved.wording;
    let is_unchanged = has_same_words && text.keyed_phrases() == saved.phrases;
    let is_text = |key: u32| statement.live_data().all(|it| Data::note_key(it.0) != key);
    let kept = saved.values.iter().filter(|it| has_same_words && is_text(it.0));
    // What was joined from phrases is joined again, since its cases go into the voice key.
    let kept = kept.filter(|it| is_unchanged || !it.1.holds_joined());
    let kept = kept.filter_map(|(key, it)| Some(Noted { key: *key, value: finder.noted(it)? }));
    let mut kept = Vec::from_iter(kept);
    if !is_unchanged {
        // The turns are noted among the values, and each variety knows its own.
        let turn = |it: &(u32, Saved)| {
            if let Saved::Int(bits) = it.1 {
                Some(Turns::from_latest(&Val::Int(bits)))
            } else {
                None
            }
        };
        eval.questions.repeats =
            saved.values.iter().filter_map(turn).map(|it| finder.today(it)).collect();
        let is_written = attempt(eval, shown, |eval, shown| {
            eval.with_turning(Turning::Repeats, |it| {
                it.write_words(statement, &kept, &mut entry, shown)
            })
        });
        eval.questions.repeats.clear();
        if is_written {
            return entry;
        }
    }
    let (start, first_mark) = (shown.buffer.len(), shown.marks.len());
    shown.buffer.push_str(&saved.text);
    if is_unchanged {
        shown.marks.restore(&saved.markup, &saved.cases, &saved.text);
    }
    let first_value = shown.values.len();
    if is_unchanged {
        shown.values.append(&mut kept);
    }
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
    if statement.continues() {
        eval.speaker = shown.speaker.clone();
    } else if let Statement::Line { speaker: Some(speaker), .. } = statement.statement() {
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
    let item = statement.each().filter(|_| statement.is_choice());
    let item = item.and_then(|each| eval.context.temp(each.item.key()));
    let entry = item.map_or(entry, |item| shown.with_item(entry, item.clone()));
    shown.entries.push(entry);
    shown.speaker = eval.speaker.take();
    runner.remember_turns();
}

/// What a save knows of its open menu.
struct Known<'a, 'f> {
    finder: &'a Finder<'f>,
    /// The choices that were shown, and are no longer behind the same offers.
    rerouted: RefCell<FxHashMap<Pos, Vec<&'a SavedEntry<'a>>>>,
    /// By the offers that led to it, then the choice itself. With `[for]` there are several.
    shown: FxHashMap<Vec<Pos>, Vec<&'a SavedEntry<'a>>>,
    /// Each run of offers that led to one of those, with that one.
    routes: FxHashMap<Vec<Pos>, &'a SavedEntry<'a>>,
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
    let (mut shown, mut routes) = (FxHashMap::<_, Vec<_>>::default(), FxHashMap::default());
    let mut rerouted = FxHashMap::<_, Vec<_>>::default();
    for entry in &saved.shown {
        match route(entry) {
            Some(route) => {
                for end in 1..route.len() {
                    routes.entry(route[..end].into()).or_insert(entry);
                }
                shown.entry(route).or_default().push(entry);
            }
            None => find(&entry.statement)
                .into_iter()
                .for_each(|it| rerouted.entry(it).or_default().push(entry)),
        }
    }
    let known = Known {
        finder,
        rerouted: rerouted.into(),
        routes,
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
    eval.questions.given = Given::default();
    let start = shown.values.len();
    data(&mut eval, finder, menu, &saved.menu_values, shown);
    shown.menu_values = Run::new(start, shown.values.len());
    // Only a new choice is marked as a fallback here: one that was shown stays.
    shown.settle();
    if shown.entries.is_empty() {
        return false;
    }
    runner.mark_shown();
    true
}

impl<'a> Known<'a, '_> {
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
            eval.questions.given = shown.given_along(route);
            let key: Vec<Pos> =
                shown.routes[route.range()].iter().copied().chain([item.pos]).collect();
            let saved = self.shown.get(&key).cloned().or_else(|| self.take_rerouted(item));
            match (saved.filter(|_| item.is_choice()), item.offered()) {
                (Some(saved), _) => self.show_again(eval, item, menu, route, &saved, shown)?,
                (_, Some(offered @ Offered { menu: inner, .. })) => {
                    let mut opened = None;
                    attempt(eval, shown, |eval, _| {
                        if may_gain && eval.passes(item, None)? {
                            opened = eval.offered_menu(item)?;
                        }
                        Ok(())
                    });
                    let (is_open, saved) = (opened.is_some(), self.routes.get(&key));
                    if !is_open && saved.is_none() && !self.has_rerouted_behind(item) {
                        continue;
                    }
                    let saved = saved.and_then(|it| it.passed.get(key.len() - 1));
                    let passed = match opened.filter(|_| saved.is_none()) {
                        Some((_, passed)) => passed,
                        None => self.passed(eval, offered, saved, shown),
                    };
                    let route = shown.extend_route(route, item.pos, passed);
                    eval.nested(|eval| self.regather(eval, inner, inner, route, is_open, shown))?;
                }
                _ if item.pool().is_some() => {
                    let mut is_open = false;
                    attempt(eval, shown, |eval, _| {
                        is_open = may_gain && eval.passes(item, None)?;
                        Ok(())
                    });
                    eval.nested(|eval| self.regather(eval, item, menu, route, is_open, shown))?;
                }
                _ if item.is_pick() && self.knows_any_in(eval, item)? => {
                    eval.nested(|eval| self.regather(eval, item, menu, route, false, shown))?;
                }
                _ if may_gain && !self.choices.contains(&item.pos) => {
                    gain(eval, item, menu, route, shown);
                }
                _ => {}
            }
        }
        Ok(())
    }

    /// Adds a choice that was shown, for each item that it was shown for.
    fn show_again<'r>(
        &self,
        eval: &mut Eval<'r, '_>,
        choice: At<'r>,
        menu: At<'r>,
        route: Run,
        saved: &[&SavedEntry],
        shown: &mut Shown,
    ) -> Flow<()> {
        if saved.iter().any(|it| it.item.is_some() != choice.is_each()) {
            if !gain(eval, choice, menu, route, shown) {
                self.finder.note_once(format!(
                    "the choice at {} has gained or lost a `[for]`, and is missing until its menu opens again",
                    choice.location()
                ));
            }
            return Ok(());
        }
        let what = || format!("the choice at {}", choice.location());
        for &saved in if choice.is_each() { saved } else { &saved[..1] } {
            let mut given = Entry { route, ..Entry::new(choice.pos) };
            if let Some((each, item)) = choice.each().zip(saved.item.as_ref()) {
                let mut kept =
                    self.finder.kept_items(std::slice::from_ref(item), each.item.ty(), &what);
                let Some(item) = kept.pop() else { continue };
                given = shown.with_item(given, item);
            }
            eval.questions.given = shown.given_to(choice, &given);
            let mut entry = Entry {
                route,
                item: given.item,
                ..reword(eval, self.finder, choice, saved, shown)
            };
            // A `[say]` that has come or gone takes effect, unless it has to be worked out.
            let say = choice.choice_rules(menu).say;
            if say.is_none_or(|say| say.literal().is_some()) {
                entry.spoken = say.is_some() && eval.holds(say)?;
            }
            shown.entries.push(entry);
        }
        Ok(())
    }

    /// The list that an offer passed, with any new argument that can be worked out.
    fn passed<'r>(
        &self,
        eval: &mut Eval<'r, '_>,
        Offered { section, args, .. }: Offered<'r>,
        saved: Option<&Arguments>,
        shown: &mut Shown,
    ) -> Option<Val> {
        let mut values = Vec::new();
        for (place, (arg, (name, ty))) in args.zip(section.parameters()).enumerate() {
            let mut value = saved.and_then(|it| self.finder.parameter(section, place, it));
            if value.is_none() {
                attempt(eval, shown, |eval, _| eval.value(arg).map(|it| value = Some(it)));
            }
            values.push(value.unwrap_or_else(|| self.finder.missing_parameter(section, name, ty)));
        }
        (!values.is_empty()).then(|| Val::list(values))
    }

    /// What a choice showed behind the first of its old offers. It may have had several.
    fn take_rerouted(&self, choice: At) -> Option<Vec<&'a SavedEntry<'a>>> {
        let mut rerouted = self.rerouted.borrow_mut();
        let mut first = rerouted.remove(&choice.pos)?;
        let count = first.iter().take_while(|it| it.offered_by == first[0].offered_by).count();
        let rest = first.split_off(count);
        rerouted.extend((!rest.is_empty()).then_some((choice.pos, rest)));
        Some(first)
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
fn gain<'r>(
    eval: &mut Eval<'r, '_>,
    item: At<'r>,
    menu: At<'r>,
    route: Run,
    shown: &mut Shown,
) -> bool {
    attempt(eval, shown, |eval, shown| {
        let first = shown.entries.len();
        eval.gather_item(item, menu, route, shown)?;
        eval.write_choices(first, shown)
    })
}
