//! The lasting effects of running a statement, showing a menu and picking a choice.

use super::Runner;
use crate::order;
use crate::state::{Entry, Given, Local, Phase, Slot};
use crate::value::Val;
use crate::view::{At, Offered, Once, Scope};

impl<'r> Runner<'r, '_> {
    pub(super) fn remember(&mut self, scope: Scope, whose: Option<&Val>, slot: Slot, value: Val) {
        match self.talk.context.keeper(self.story, scope, whose) {
            Some(keeper) => self.world.remember(keeper, slot, value),
            None => drop(self.talk.context.memory.insert(slot, value)),
        }
    }

    fn spend(&mut self, statement: At, once: Once) {
        self.remember(
            once.scope,
            None,
            Slot::Spent(statement.mark_key(once.scope)),
            Val::Bool(true),
        );
    }

    /// Records that a statement ran, or that a choice was picked.
    #[cfg_attr(not(any(debug_assertions, target_family = "wasm")), inline(always))]
    pub(crate) fn mark(&mut self, statement: At, once: Option<Once>) {
        if statement.is_remembered() {
            self.world.see(statement);
        }
        let Some(once) = once else { return };
        if statement.is_each() {
            self.spend_item(statement.pos, once);
        } else if once.needs_mark() {
            self.spend(statement, once);
        }
    }

    /// Records that the picks of a menu have run, whether or not it appears.
    #[inline]
    pub(super) fn cool_down(&mut self) {
        let ran = &mut self.talk.shown.ran;
        if !ran.is_empty() {
            // A menu that is offered twice has still come up once.
            order::sort_unstable(ran, Ord::cmp);
            ran.dedup();
            ran.drain(..).for_each(|pick| self.world.cool_down(self.story.at(pick)));
        }
    }

    /// Records that the waiting menu has appeared.
    #[inline]
    pub(crate) fn mark_shown(&mut self) {
        self.remember_turns();
        self.cool_down();
        while let Some(taken) = self.talk.shown.taken.pop() {
            let children = self.story.at(taken).lineage();
            for (child, pick) in children.filter_map(|child| Some((child, child.parent()?))) {
                if !pick.is_pick() {
                    break;
                }
                self.world.take(pick, child, child.cooldown());
            }
        }
        for index in 0..self.talk.shown.entries.len() {
            let entry = &self.talk.shown.entries[index];
            if entry.spent_by_showing && entry.enabled {
                let choice = self.story.at(entry.pos);
                self.talk.questions.running_for = self.talk.shown.item_of(entry).cloned();
                match choice.once() {
                    Some(once) if choice.is_each() => self.spend_item(choice.pos, once),
                    Some(once) => self.spend(choice, once),
                    None => {}
                }
            }
        }
    }

    /// Takes an enabled choice of the waiting menu. If it is no longer there, the menu opens anew.
    #[inline]
    pub(crate) fn choose(&mut self, entry: Entry) {
        let choice = self.story.at(entry.pos);
        let once = choice.once();
        // Another talk may have picked it since this one showed it.
        if once.is_some_and(|once| !once.when_shown && self.has_been_spent(choice, &entry, once)) {
            self.talk.shown.clear();
            self.talk.questions.forget();
            self.talk.phase = Phase::Run;
            return;
        }
        for step in entry.route.range() {
            let offer = self.story.at(self.talk.shown.routes[step]);
            self.mark_item(offer, offer.own_once());
            let Some(Offered { section, menu, .. }) = offer.offered() else { continue };
            self.push_offer(offer, menu.pos);
            self.enter(section);
            let passed = self.talk.shown.passed[step].iter().filter_map(Val::as_list).flatten();
            self.talk.context.locals.extend(passed.cloned().map(Local::parameter));
        }
        if choice.is_each() {
            let item = self.talk.shown.given_to(choice, &entry).item;
            self.talk.questions.running_for = item.as_ref().map(|(_, item)| item.clone());
            item.into_iter().for_each(|(key, item)| self.talk.context.set_temp(key, item));
        }
        self.mark_item(choice, once);
        let talk = &mut *self.talk;
        talk.shown.entries.clear();
        talk.shown.entries.push(entry);
        (talk.at, talk.phase) = (entry.pos, if entry.spoken { Phase::Echo } else { Phase::Block });
    }

    #[inline]
    fn has_been_spent(&mut self, choice: At<'r>, entry: &Entry, once: Once) -> bool {
        let (eval, shown) = self.eval(choice.pos);
        if !choice.is_each() {
            return eval.is_spent(choice, once);
        }
        eval.questions.given = shown.given_to(choice, entry);
        let is_spent = eval.is_spent(choice, once);
        eval.questions.given = Given::default();
        is_spent
    }

    /// Marks a choice or offer, and the picks that hold it.
    #[cfg_attr(not(any(debug_assertions, target_family = "wasm")), inline(always))]
    fn mark_item(&mut self, item: At, once: Option<Once>) {
        if let Some(parent) = item.parent().filter(|it| it.is_pick()) {
            for pick in parent.lineage().take_while(|holder| holder.is_pick()) {
                self.mark(pick, pick.own_once());
            }
        }
        self.mark(item, once);
    }
}
