//! Builds a menu from its choices, picks and offers.

use super::eval::{Eval, Flow, STATEMENT_FUEL};
use crate::format::{NONE, Run};
use crate::state::{Entry, Shown};
use crate::view::{At, ChoiceRules, Pos, Showing};

impl<'r> Eval<'r, '_> {
    /// Fills `shown` with a menu's choices. It is left empty if none is enabled.
    #[inline]
    pub fn build_menu(&mut self, menu: At<'r>, shown: &mut Shown) -> Flow<()> {
        shown.clear();
        self.gather(menu, Run::default(), shown)?;
        if shown.entries.iter().any(|entry| entry.fallback || !entry.enabled) {
            shown.settle();
        }
        self.write_choices(0, shown)
    }

    /// Works out the texts of the entries from `first` on. Plain ones have theirs already.
    #[inline]
    pub fn write_choices(&mut self, first: usize, shown: &mut Shown) -> Flow<()> {
        for index in first..shown.entries.len() {
            let mut entry = shown.entries[index];
            if entry.module == NONE {
                self.speaker = Some(self.context.player.clone());
                self.write_entry(self.story.at(entry.pos), &mut entry, shown)?;
                shown.entries[index] = entry;
            }
        }
        Ok(())
    }

    /// Adds the choices of a menu that is reached through the offers in `route`.
    fn gather(&mut self, menu: At<'r>, route: Run, shown: &mut Shown) -> Flow<()> {
        for item in menu.children() {
            self.gather_item(item, menu, route, shown)?;
        }
        Ok(())
    }

    #[cfg_attr(not(any(debug_assertions, target_family = "wasm")), inline(always))]
    pub fn gather_item(
        &mut self,
        item: At<'r>,
        menu: At<'r>,
        route: Run,
        shown: &mut Shown,
    ) -> Flow<()> {
        self.spend(STATEMENT_FUEL)?;
        self.offered = shown.entries.len() as u32;
        if !item.is_choice() {
            return self.gather_indirectly(item.pos, menu.pos, route, shown);
        }
        if self.passes(item, menu.own_once())? {
            self.add_choice(item, menu, route, shown)
        } else {
            Ok(())
        }
    }

    /// Adds what a `pick` or an `offer` comes to.
    #[inline(never)]
    fn gather_indirectly(
        &mut self,
        item: Pos,
        menu: Pos,
        route: Run,
        shown: &mut Shown,
    ) -> Flow<()> {
        let (item, menu) = (self.story.at(item), self.story.at(menu));
        let Some(taken) = self.select(item, menu.own_once())? else { return Ok(()) };
        if taken.pos != item.pos {
            shown.taken.push(taken.pos);
        }
        if taken.is_offer() {
            return self.gather_offer(taken, route, shown);
        }
        self.add_choice(taken, menu, route, shown)
    }

    #[cfg_attr(not(any(debug_assertions, target_family = "wasm")), inline(always))]
    fn add_choice(
        &mut self,
        taken: At<'r>,
        menu: At<'r>,
        route: Run,
        shown: &mut Shown,
    ) -> Flow<()> {
        let mut entry = Entry { route, ..Entry::new(taken.pos) };
        entry.fallback = taken.is_fallback_in(menu);
        entry.spent_by_showing = taken.once_under(menu.own_once()).is_some_and(|it| it.when_shown);
        if taken.has_choice_conditions(menu) {
            let ChoiceRules { needs, say, .. } = taken.choice_rules(menu);
            self.blamed = taken.pos;
            entry.enabled = self.holds(needs[0])? && self.holds(needs[1])?;
            entry.spoken = say.is_some() && self.holds(say)?;
        }
        entry.borrow_text(taken);
        shown.entries.push(entry);
        Ok(())
    }

    #[inline(never)]
    fn gather_offer(&mut self, offer: At<'r>, route: Run, shown: &mut Shown) -> Flow<()> {
        let Some(menu) = self.offered_menu(offer)? else { return Ok(()) };
        let route = shown.extend_route(route, offer.pos);
        self.spend(route.len.into())?;
        self.nested(|eval| eval.gather(menu, route, shown))
    }

    /// The menu that an offer adds, if its conditions and those of its section pass.
    pub fn offered_menu(&mut self, offer: At<'r>) -> Flow<Option<At<'r>>> {
        let Some(offered) = offer.offered() else { return Ok(None) };
        for gate in offered.gates() {
            if !self.passes(gate, None)? {
                return Ok(None);
            }
        }
        Ok(Some(offered.menu))
    }
}

impl Shown {
    /// Hides the fallbacks if an ordinary choice is enabled, and all if none is enabled.
    pub fn settle(&mut self) {
        let Self { entries, taken, .. } = self;
        match Showing::of(entries.iter().filter(|it| it.enabled).map(|it| it.fallback)) {
            Showing::Nothing => entries.clear(),
            Showing::All => {}
            Showing::Ordinary => {
                // A `pick` whose choice is hidden has not taken it.
                for hidden in entries.iter().filter(|entry| entry.fallback) {
                    taken.retain(|&pos| pos != hidden.pos);
                }
                entries.retain(|entry| !entry.fallback);
            }
        }
    }

    pub fn extend_route(&mut self, route: Run, offer: Pos) -> Run {
        let start = self.routes.len();
        self.routes.extend_from_within(route.range());
        self.routes.push(offer);
        Run::new(start, self.routes.len())
    }
}
