//! The lasting effects of running a statement, showing a menu and picking a choice.

use super::Runner;
use super::select::once_of;
use crate::cursor::{Entry, Phase};
use crate::format::*;
use crate::linked::At;
use crate::state::{Slot, spent_slot};
use crate::value::Val;

impl<'r> Runner<'r, '_> {
    pub(super) fn remember(&mut self, scope: Scope, whose: Option<&Val>, slot: Slot, value: Val) {
        match self.talk.context.keeper(self.story, scope, whose) {
            Some(keeper) => self.world.remember(keeper, slot, value),
            None => drop(self.talk.context.memory.insert(slot, value)),
        }
    }

    fn spend(&mut self, statement: At, once: Once) {
        self.remember(once.scope, None, spent_slot(statement, once.scope), Val::Bool(true));
    }

    /// Records that a statement ran, or that a choice was picked.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub(super) fn mark(&mut self, statement: At, of_menu: Option<Once>) {
        if statement.node.has(Node::TRACKED) || statement.identity().pos != statement.pos {
            self.world.see(statement);
        }
        if let Some(once) = once_of(statement, of_menu).filter(|once| once.needs_mark()) {
            self.spend(statement, once);
        }
    }

    /// Records that the waiting menu has appeared.
    #[inline]
    pub(crate) fn mark_shown(&mut self) {
        while let Some(taken) = self.talk.shown.taken.pop() {
            let children = self.story.at(taken).lineage();
            for (child, pick) in children.filter_map(|child| Some((child, child.parent()?))) {
                if pick.kind() != NodeKind::Pick {
                    break;
                }
                self.world.take(pick, child);
            }
        }
        for index in 0..self.talk.shown.entries.len() {
            let Entry { pos, enabled, spent_by_showing, .. } = self.talk.shown.entries[index];
            if spent_by_showing && enabled {
                let choice = self.story.at(pos);
                if let Some(once) = once_of(choice, choice.menu().and_then(At::once)) {
                    self.spend(choice, once);
                }
            }
        }
    }

    /// Takes an enabled choice of the waiting menu. If it is no longer there, the menu opens anew.
    #[inline]
    pub(crate) fn choose(&mut self, entry: Entry) {
        if self.was_spent_meanwhile(self.story.at(entry.pos)) {
            self.talk.shown.clear();
            self.talk.dialogue.forget();
            self.talk.phase = Phase::Run;
            return;
        }
        for step in entry.route.range() {
            let offer = self.story.at(self.talk.shown.routes[step]);
            self.mark_item(offer);
            let section = offer.target();
            self.push_offer(offer, section.first_menu().map_or(Pos::NONE, |menu| menu.pos));
            self.enter(section);
        }
        self.mark_item(self.story.at(entry.pos));
        let talk = &mut *self.talk;
        talk.shown.entries.clear();
        talk.shown.entries.push(entry);
        (talk.at, talk.phase) = (entry.pos, if entry.spoken { Phase::Echo } else { Phase::Block });
    }

    /// Whether another talk has picked a `[once]` choice since this one showed it.
    #[inline]
    fn was_spent_meanwhile(&mut self, choice: At) -> bool {
        once_of(choice, choice.menu().and_then(At::once))
            .is_some_and(|once| !once.when_shown && self.eval(choice.pos).0.is_spent(choice, once))
    }

    /// Marks a choice or offer, and the picks that hold it.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    fn mark_item(&mut self, item: At) {
        let mut holder = item.parent();
        for _ in 0..self.story.longest_walk {
            let Some(pick) = holder.filter(|holder| holder.kind() == NodeKind::Pick) else { break };
            self.mark(pick, None);
            holder = pick.parent();
        }
        self.mark(item, holder.and_then(At::once));
    }
}
