//! Builds a menu from its choices, picks and offers.

use super::eval::{Eval, Flow, STATEMENT_FUEL};
use super::select::once_of;
use crate::cursor::{Entry, Shown};
use crate::format::*;
use crate::linked::At;

impl<'r> Eval<'r, '_> {
    /// Fills `shown` with a menu's choices. It is left empty if none is enabled.
    #[inline]
    pub fn build_menu(&mut self, menu: At<'r>, shown: &mut Shown) -> Flow<()> {
        shown.clear();
        self.gather(menu, Run::default(), shown)?;
        if shown.entries.iter().any(|entry| entry.fallback || !entry.enabled) {
            if shown.entries.iter().any(|entry| entry.enabled && !entry.fallback) {
                shown.hide_fallbacks();
            } else if !shown.entries.iter().any(|entry| entry.enabled) {
                shown.entries.clear();
            }
        }
        self.write_choices(0, shown)
    }

    /// Works out the texts of the entries from `first` on. Plain ones have theirs already.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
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

    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub fn gather_item(
        &mut self,
        item: At<'r>,
        menu: At<'r>,
        route: Run,
        shown: &mut Shown,
    ) -> Flow<()> {
        self.spend(STATEMENT_FUEL)?;
        self.offered = shown.entries.len() as u32;
        if item.kind() != NodeKind::Choice {
            return self.gather_indirectly(item.pos, menu.pos, route, shown);
        }
        if self.passes(item, menu.once())? {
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
        let Some(taken) = self.select(item, menu.once())? else { return Ok(()) };
        if taken.pos != item.pos {
            shown.taken.push(taken.pos);
        }
        match taken.kind() {
            NodeKind::Offer => self.gather_offer(taken, route, shown),
            _ => self.add_choice(taken, menu, route, shown),
        }
    }

    // Offers recurse, and a debug build would carry this frame twice at each level.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn add_choice(
        &mut self,
        taken: At<'r>,
        menu: At<'r>,
        route: Run,
        shown: &mut Shown,
    ) -> Flow<()> {
        let mut entry = Entry { route, ..Entry::new(taken.pos) };
        entry.fallback = taken.node.has(Node::FALLBACK) || menu.node.has(Node::FALLBACK);
        entry.spent_by_showing = once_of(taken, menu.once()).is_some_and(|once| once.when_shown);
        let (own, common) = (taken.detail(), menu.detail());
        if own.operand & common.operand & own.say & common.say != NONE {
            self.blamed = taken.pos;
            entry.enabled =
                self.holds(&menu, common.operand)? && self.holds(&taken, own.operand)?;
            entry.spoken = self.is_spoken(taken, menu)?;
        }
        entry.borrow_text(taken.wording());
        shown.entries.push(entry);
        Ok(())
    }

    pub fn is_spoken(&mut self, choice: At<'r>, menu: At<'r>) -> Flow<bool> {
        match (choice.detail().say, menu.detail().say) {
            (NONE, NONE) => Ok(false),
            (NONE, common) => self.holds(&menu, common),
            (own, _) => self.holds(&choice, own),
        }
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
        let section = offer.target();
        let Some(menu) = section.first_menu() else { return Ok(None) };
        Ok((self.passes(section, None)? && self.passes(menu, None)?).then_some(menu))
    }
}

impl Shown {
    /// A `pick` whose choice is hidden has not taken it.
    pub fn hide_fallbacks(&mut self) {
        let Self { entries, taken, .. } = self;
        for hidden in entries.iter().filter(|entry| entry.fallback) {
            taken.retain(|&pos| pos != hidden.pos);
        }
        entries.retain(|entry| !entry.fallback);
    }

    pub fn extend_route(&mut self, route: Run, offer: Pos) -> Run {
        let start = self.routes.len();
        self.routes.extend_from_within(route.range());
        self.routes.push(offer);
        Run::new(start, self.routes.len())
    }
}
