//! Parameters, temps, and statements that play for each item.
//!
//! While play is within a statement that has `[for]`, its item is among the section's locals. If
//! it repeats, so are the items that are left. Getting to it without those starts it afresh.

use super::eval::{Eval, Flow, fault};
use super::{Runner, Step};
use crate::state::{Phase, Slot};
use crate::value::Val;
use crate::view::{At, Each, Once, Pos, Temp, TempRole};

impl<'r> Eval<'r, '_> {
    pub(super) fn parameter(&self, index: u32) -> Option<&Val> {
        let given = &self.questions.given;
        if given.is_offered {
            return given.passed.as_ref()?.as_list()?.get(index as usize);
        }
        self.context.parameter(index)
    }

    fn temp(&self, key: Pos) -> Option<&Val> {
        let given = &self.questions.given;
        let item = given.item.as_ref().filter(|item| item.0 == key).map(|item| &item.1);
        item.or_else(|| self.context.temp(key).filter(|_| !given.is_offered))
    }

    pub(super) fn read_temp(&self, temp: Temp) -> Flow<Val> {
        self.temp(temp.key()).cloned().ok_or_else(|| {
            let (name, row) = (temp.name(), temp.declared_at().location());
            self.fault(format!("`{name}` has no value here, since its row at {row} has not played"))
        })
    }

    /// Whether a statement is spent for its present item.
    #[inline(never)]
    pub(super) fn is_spent_for_item(&self, pos: Pos, once: Once) -> bool {
        let statement = self.story.at(pos);
        let slot = Slot::SpentItems(statement.mark_key(once.scope));
        let item = statement.each().and_then(|each| self.temp(each.item.key()));
        let is_in = |spent: Option<&Val>| {
            spent.and_then(Val::as_list).zip(item).is_some_and(|(spent, item)| {
                spent.binary_search_by(|other| self.story.compare(other, item)).is_ok()
            })
        };
        // A load leaves with the world what was spent under another scope.
        is_in(self.recall(once.scope, None, slot))
            || self.world.has_marks_for_all && is_in(self.world.memory.get(&slot))
    }
}

impl<'r> Runner<'r, '_> {
    /// Takes the next item of a statement that has `[for]`, or else notes which it is to run for.
    #[inline(never)]
    pub(super) fn begin_each(&mut self, pos: Pos, phase: Phase) -> Flow<Option<Step>> {
        let here = self.story.at(pos);
        let Some(each) = here.each() else { return Ok(None) };
        let item = self.talk.context.temp(each.item.key()).cloned();
        if here.repeats() && (phase == Phase::Test || item.is_none()) {
            return self.next_item(here, each).map(Some);
        }
        self.talk.questions.running_for = item;
        Ok(None)
    }

    fn next_item(&mut self, here: At<'r>, each: Each<'r>) -> Flow<Step> {
        let (item, rest) = (each.item.key(), each.rest().key());
        if self.talk.context.temp(rest).is_none() && !here.is_removed() {
            let all = self.eval(here.pos).0.value(each.items)?;
            let left = Vec::from_iter(self.story.items(&all).iter().rev().cloned());
            self.eval(here.pos).0.check_len(left.len())?;
            self.talk.context.set_temp(rest, Val::list(left));
        }
        let context = &mut self.talk.context;
        if let Some(next) = context.temp_mut(rest).and_then(Val::list_mut).and_then(Vec::pop) {
            context.set_temp(item, next);
            return Ok(Step::Go(here.pos, Phase::Item));
        }
        context.drop_temps(&|key| key == item || key == rest);
        Ok(self.go_to(here.following(self.talk.offered()), here))
    }

    /// Ends each `[for]` that a jump to a statement leaves. None can be entered so.
    #[inline(never)]
    pub(super) fn jump_among_items(&mut self, from: Pos, landing: Pos) -> Flow<()> {
        let landing = self.story.at(landing);
        let (story, context) = (self.story, &mut self.talk.context);
        let around = || {
            let entered = landing.lineage().skip(usize::from(!landing.is_choice()));
            entered.filter_map(At::each)
        };
        context.drop_temps(&|key| {
            story.instance(key.instance).temp(key.node).role() != TempRole::Declared
                && around().all(|each| key != each.item.key() && key != each.rest().key())
        });
        let Some(each) = around().find(|each| context.temp(each.item.key()).is_none()) else {
            return Ok(());
        };
        let (name, row) = (each.item.name(), each.item.declared_at().location());
        Err(fault(story, from, format!("this leads into the `[for]` at {row}, with no `{name}`")))
    }

    /// Spends the item that a statement runs for.
    #[inline(never)]
    pub(super) fn spend_item(&mut self, pos: Pos, once: Once) {
        let (statement, item) = (self.story.at(pos), self.talk.questions.running_for.take());
        let (story, slot) = (self.story, Slot::SpentItems(statement.mark_key(once.scope)));
        let earlier = self.eval(statement.pos).0.recall(once.scope, None, slot).cloned();
        let mut spent = earlier.unwrap_or_else(|| Val::list(Vec::new()));
        // With the world's copy gone, the list can grow where it lies.
        self.remember(once.scope, None, slot, Val::EMPTY);
        if let Some((items, item)) = spent.list_mut().zip(item)
            && let Err(place) = items.binary_search_by(|other| story.compare(other, &item))
        {
            items.insert(place, item);
        }
        self.remember(once.scope, None, slot, spent);
    }
}
