//! The lasting effects of running a statement, showing a menu and picking a choice.

use super::Runner;
use crate::state::{Entry, Phase, Slot};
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
        if let Some(once) = once.filter(|once| once.needs_mark()) {
            self.spend(statement, once);
        }
    }

    /// Records that the waiting menu has appeared.
    #[inline]
    pub(crate) fn mark_shown(&mut self) {
        while let Some(taken) = self.talk.shown.taken.pop() {
            let children = self.story.at(taken).lineage();
            for (child, pick) in children.filter_map(|child| Some((child, child.parent()?))) {
                if !pick.is_pick() {
                    break;
                }
                self.world.take(pick, child);
            }
        }
        for index in 0..self.talk.shown.entries.len() {
            let Entry { pos, enabled, spent_by_showing, .. } = self.talk.shown.entries[index];
            if spent_by_showing && enabled {
                let choice = self.story.at(pos);
                if let Some(once) = choice.once() {
                    self.spend(choice, once);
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
        if once
            .is_some_and(|once| !once.when_shown && self.eval(entry.pos).0.is_spent(choice, once))
        {
            self.talk.shown.clear();
            self.talk.questions.forget();
            self.talk.phase = Phase::Run;
            return;
        }
        for step in entry.route.range() {
            let offer = self.story.at(self.talk.shown.routes[step]);
            self.mark_item(offer, offer.own_once());
            let Some(Offered { section, menu }) = offer.offered() else { continue };
            self.push_offer(offer, menu.pos);
            self.enter(section);
        }
        self.mark_item(choice, once);
        let talk = &mut *self.talk;
        talk.shown.entries.clear();
        talk.shown.entries.push(entry);
        (talk.at, talk.phase) = (entry.pos, if entry.spoken { Phase::Echo } else { Phase::Block });
    }

    /// Marks a choice or offer, and the picks that hold it.
    #[inline]
    fn mark_item(&mut self, item: At, once: Option<Once>) {
        if let Some(parent) = item.parent().filter(|it| it.is_pick()) {
            for pick in parent.lineage().take_while(|holder| holder.is_pick()) {
                self.mark(pick, pick.own_once());
            }
        }
        self.mark(item, once);
    }
}
