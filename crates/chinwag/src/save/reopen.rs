//! Shows a saved line or menu again: as it was, or with the story's new wording and choices.

use rustc_hash::{FxHashMap, FxHashSet};

use super::schema::{Level, SavedEntry, SavedTalk};
use super::{anchor, restore};
use crate::cursor::{Entry, Noted, Shown};
use crate::format::*;
use crate::linked::{At, Linked};
use crate::run::{Eval, Flow, Runner};
use crate::value::Val;

/// The menu that holds most of the choices that were shown; of equals, the one with the first.
pub(super) fn find_menu<'s>(story: &'s Linked, saved: &SavedTalk, level: &Level) -> Option<At<'s>> {
    let own_item = |entry: &SavedEntry| {
        anchor::find(story, entry.offered_by.first().unwrap_or(&entry.statement))?.menu()
    };
    let menus: Vec<At> = saved.shown.iter().filter_map(own_item).collect();
    let mut counts: FxHashMap<Pos, usize> = FxHashMap::default();
    menus.iter().for_each(|menu| *counts.entry(menu.pos).or_default() += 1);
    menus.into_iter().rev().max_by_key(|menu| counts[&menu.pos]).or_else(|| level.statement(story))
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
        eval.dialogue.stack.clear();
        eval.dialogue.questions.pop_if(|question| question.answer.is_none());
    }
    succeeded
}

/// The saved text, unless the wording has changed and the new one can be worked out.
fn reword<'r>(
    eval: &mut Eval<'r, '_>,
    statement: At<'r>,
    saved: &SavedEntry,
    shown: &mut Shown,
) -> Entry {
    let mut entry =
        Entry { enabled: saved.enabled, spoken: saved.spoken, ..Entry::new(statement.pos) };
    let wording = statement.wording();
    let is_unchanged =
        wording.node.has(Node::RICH) && wording.code.wording(*wording.node) == saved.wording;
    if !is_unchanged
        && attempt(eval, shown, |eval, shown| eval.write_entry(statement, &mut entry, shown))
    {
        return entry;
    }
    let (start, first_mark) = (shown.buffer.len(), shown.marks.len());
    shown.buffer.push_str(&saved.text);
    let fits = |mark: &&crate::cursor::Mark| {
        is_unchanged && saved.text.get(mark.start as usize..mark.end as usize).is_some()
    };
    shown.marks.extend(saved.markup.iter().filter(fits));
    let first_value = shown.values.len();
    shown.values.extend(saved.values.iter().filter(|_| is_unchanged).filter_map(|(key, value)| {
        Some(Noted { key: *key, value: restore::value(eval.story, value, "any").ok()? })
    }));
    Entry {
        values: Run::new(first_value, shown.values.len()),
        text: Run::new(start, shown.buffer.len()),
        marks: Run::new(first_mark, shown.marks.len()),
        ..entry
    }
}

pub(super) fn line<'r>(runner: &mut Runner<'r, '_>, statement: At<'r>, saved: &SavedTalk) {
    let (mut eval, shown) = runner.eval(statement.pos);
    let speaker = statement.detail().operand;
    eval.speaker = match statement.code.ops.at(speaker) {
        _ if statement.kind() == NodeKind::Choice => Some(eval.context.player.clone()),
        _ if speaker == NONE => None,
        // The writer may have given the line to someone else.
        op if op.code() == OpCode::Constant => Some(Val::constant(statement.instance.module, op)),
        _ => saved.speaker.as_ref().map(Val::text),
    };
    if speaker != NONE && eval.speaker.is_none() {
        attempt(&mut eval, shown, |eval, _| {
            eval.plain_value(&statement, speaker).map(|who| eval.speaker = Some(who))
        });
    }
    let entry =
        reword(&mut eval, statement, saved.shown.first().unwrap_or(&SavedEntry::default()), shown);
    shown.entries.push(entry);
    shown.speaker = eval.speaker.take();
}

/// What a save knows of its open menu.
struct Known<'a> {
    /// By the offers that led to it, then the choice itself.
    shown: FxHashMap<Vec<Pos>, &'a SavedEntry<'a>>,
    /// Each run of offers that led to one of those.
    routes: FxHashSet<Vec<Pos>>,
    /// Every choice that it had, shown or not.
    choices: FxHashSet<Pos>,
}

/// Returns false if no enabled choice is left.
pub(super) fn menu<'r>(runner: &mut Runner<'r, '_>, menu: At<'r>, saved: &SavedTalk) -> bool {
    let find = |name: &String| anchor::find(menu.story, name).map(|found| found.pos);
    let route = |entry: &SavedEntry| {
        entry.offered_by.iter().chain([&entry.statement]).map(find).collect::<Option<_>>()
    };
    let shown: FxHashMap<Vec<Pos>, _> =
        saved.shown.iter().filter_map(|entry| Some((route(entry)?, entry))).collect();
    let known = Known {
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
    if shown.entries.iter().any(|entry| entry.enabled && !entry.fallback) {
        shown.hide_fallbacks();
    }
    if !shown.entries.iter().any(|entry| entry.enabled) {
        return false;
    }
    runner.mark_shown();
    true
}

impl Known<'_> {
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
            match (item.kind(), self.shown.get(&key)) {
                (NodeKind::Choice, Some(saved)) => {
                    let mut entry = Entry { route, ..reword(eval, item, saved, shown) };
                    let is_settled = |at: At| {
                        at.detail().say == NONE
                            || at.code.ops.at(at.detail().say).code() == OpCode::Constant
                    };
                    if is_settled(item) && is_settled(menu) {
                        entry.spoken = eval.is_spoken(item, menu)?;
                    }
                    shown.entries.push(entry);
                }
                (NodeKind::Offer, _) => {
                    let Some(offered) = item.target().first_menu() else { continue };
                    let mut is_open = false;
                    attempt(eval, shown, |eval, _| {
                        is_open = may_gain
                            && eval.passes(item, None)?
                            && eval.offered_menu(item)?.is_some();
                        Ok(())
                    });
                    if !is_open && !self.routes.contains(&key) {
                        continue;
                    }
                    let route = shown.extend_route(route, item.pos);
                    eval.nested(|eval| {
                        self.regather(eval, offered, offered, route, is_open, shown)
                    })?;
                }
                (NodeKind::Pick, _) if self.knows_any_in(eval, item)? => {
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

    fn knows_any_in<'r>(&self, eval: &mut Eval<'r, '_>, pick: At<'r>) -> Flow<bool> {
        for child in pick.children() {
            let is_pick = child.kind() == NodeKind::Pick;
            if self.choices.contains(&child.pos)
                || is_pick && eval.nested(|eval| self.knows_any_in(eval, child))?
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
