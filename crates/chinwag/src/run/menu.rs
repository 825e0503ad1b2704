//! Builds a menu from its choices, picks and offers.

use rustc_hash::FxHashSet;

use super::eval::{Eval, Flow, STATEMENT_FUEL};
use crate::format::{NONE, Run};
use crate::state::{Dice, Entry, Given, Progress, Shown, Stage};
use crate::value::Val;
use crate::view::{At, Children, ChoiceRules, Exprs, Pos, Showing};

impl<'r> Eval<'r, '_> {
    /// Fills `shown` with a menu's choices. It is left empty if none is enabled.
    #[inline]
    pub fn build_menu(&mut self, menu: At<'r>, shown: &mut Shown) -> Flow<()> {
        let resumed = shown.progress.is_some().then(|| self.carry_on(menu.pos, shown)).flatten();
        let built = resumed.unwrap_or_else(|| {
            shown.clear();
            self.questions.turns.clear();
            self.gather(menu.children(), menu, Run::default(), shown)?;
            self.finish_menu(menu, shown)
        });
        if built.is_err() {
            self.questions.given = Given::default();
            shown.progress.iter_mut().for_each(|progress| progress.menu = menu.pos);
        }
        built
    }

    #[cfg_attr(not(any(debug_assertions, target_family = "wasm")), inline(always))]
    fn finish_menu(&mut self, menu: At<'r>, shown: &mut Shown) -> Flow<()> {
        if shown.entries.iter().any(|entry| entry.fallback || !entry.enabled) {
            shown.settle();
        }
        self.write_menu(0, menu, shown)
    }

    #[cfg_attr(not(any(debug_assertions, target_family = "wasm")), inline(always))]
    fn write_menu(&mut self, first: usize, menu: At<'r>, shown: &mut Shown) -> Flow<()> {
        self.write_choices(first, shown)?;
        let (start, dice) = (shown.values.len(), self.allowance.dice);
        if menu.has_live_data() && !shown.entries.is_empty() {
            let written = self.write_data(menu, &mut shown.values);
            written
                .inspect_err(|_| self.pause(dice, Stage::Writing(shown.entries.len()), shown))?;
        }
        shown.menu_values = Run::new(start, shown.values.len());
        Ok(())
    }

    /// Notes where to go on, unless something within has done so.
    #[cold]
    fn pause(&self, dice: Dice, stage: Stage, shown: &mut Shown) {
        shown.progress.get_or_insert(Progress {
            menu: Pos::NONE,
            turn: self.world.turn,
            dice,
            offered: self.offered,
            stage,
        });
    }

    /// Goes on with a menu that had to wait, unless it must start again.
    #[inline(never)]
    fn carry_on(&mut self, menu: Pos, shown: &mut Shown) -> Option<Flow<()>> {
        let progress =
            shown.progress.take().filter(|it| (it.menu, it.turn + 1) == (menu, self.world.turn))?;
        Some(self.carry_on_from(progress, self.story.at(menu), shown))
    }

    /// It works from the innermost offer outwards.
    fn carry_on_from(&mut self, progress: Progress, menu: At<'r>, shown: &mut Shown) -> Flow<()> {
        (self.allowance.dice, self.offered) = (progress.dice, progress.offered);
        let (mut item, mut route, mut each) = match progress.stage {
            Stage::Writing(first) => return self.write_menu(first, menu, shown),
            Stage::Gathering { next, route, each } => (menu.go(next), route, each),
        };
        let mut is_done = false;
        loop {
            let holder = item.menu().unwrap_or(menu);
            self.questions.given = shown.given_along(route);
            if let Some((items, index)) = each.take() {
                self.gather_each(item, holder, route, (items, index), shown)?;
                is_done = true;
            }
            let mut rest = item.onwards();
            rest.by_ref().take(is_done.into()).for_each(drop);
            self.gather(rest, holder, route, shown)?;
            let done = match (item.pool_row(), shown.routes[route.range()].last()) {
                (Some(row), _) => row,
                (None, Some(&offer)) => {
                    route.len -= 1;
                    menu.go(offer)
                }
                (None, None) => return self.finish_menu(menu, shown),
            };
            self.spend(1)?;
            let has_neighbours = |it: &At| it.is_seat() || it.parent().is_some_and(At::is_menu);
            (item, is_done) = (done.lineage().find(has_neighbours).unwrap_or(done), true);
        }
    }

    /// Works out the texts of the entries from `first` on. Plain ones have theirs already.
    #[inline]
    pub fn write_choices(&mut self, first: usize, shown: &mut Shown) -> Flow<()> {
        for index in first..shown.entries.len() {
            if shown.entries[index].module == NONE {
                self.write_choice(index, shown)?;
            }
        }
        Ok(())
    }

    #[inline(never)]
    fn write_choice(&mut self, index: usize, shown: &mut Shown) -> Flow<()> {
        let (mut entry, dice) = (shown.entries[index], self.allowance.dice);
        let choice = self.story.at(entry.pos);
        self.speaker = Some(self.context.player.clone());
        let outer = std::mem::replace(&mut self.questions.given, shown.given_to(choice, &entry));
        let written = self.write_entry(choice, &mut entry, shown);
        self.questions.given = outer;
        written.inspect_err(|_| self.pause(dice, Stage::Writing(index), shown))?;
        shown.entries[index] = entry;
        Ok(())
    }

    /// Adds the choices of a menu that is reached through the offers in `route`.
    fn gather(
        &mut self,
        items: Children<'r>,
        menu: At<'r>,
        route: Run,
        shown: &mut Shown,
    ) -> Flow<()> {
        for item in items {
            let dice = self.allowance.dice;
            if let Err(stop) = self.gather_item(item, menu, route, shown) {
                self.pause(dice, Stage::Gathering { next: item.pos, route, each: None }, shown);
                return Err(stop);
            }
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
        if item.is_choice() && item.is_bare() && menu.is_bare() {
            let mut entry = Entry { route, ..Entry::new(item.pos) };
            entry.borrow_text(item);
            shown.entries.push(entry);
            return Ok(());
        }
        if !item.is_choice() || item.is_each() {
            return self.gather_indirectly(item.pos, menu.pos, route, shown);
        }
        if self.passes(item, menu.own_once())? {
            self.add_choice(item, menu, route, shown)
        } else {
            Ok(())
        }
    }

    /// Adds what a `pick`, an `offer`, an `offer from` or a choice with `[for]` comes to.
    #[inline(never)]
    fn gather_indirectly(
        &mut self,
        item: Pos,
        menu: Pos,
        route: Run,
        shown: &mut Shown,
    ) -> Flow<()> {
        let (item, menu) = (self.story.at(item), self.story.at(menu));
        if let Some(each) = item.each() {
            self.blamed = item.pos;
            let items = self.value(each.items).and_then(|items| self.as_list(items))?;
            return self.gather_each(item, menu, route, (items, 0), shown);
        }
        self.has_picked = false;
        let selected = self.select(item, menu.own_once())?;
        let ran = (self.has_picked && self.story.has_cooldowns).then_some(item.pos);
        let Some(taken) = selected else {
            shown.ran.extend(ran);
            return Ok(());
        };
        let offered = if taken.is_offer() { self.offered_menu(taken)? } else { None };
        if !taken.is_offer() && !taken.is_pick() {
            self.add_choice(taken, menu, route, shown)?;
        }
        // Only now, since what had to wait is gathered again.
        if taken.pos != item.pos {
            shown.taken.push(taken.pos);
        }
        shown.ran.extend(ran);
        if taken.is_pick() {
            return self.nested(|eval| eval.gather(taken.children(), menu, route, shown));
        }
        let Some((offered, passed)) = offered else { return Ok(()) };
        let inner = shown.extend_route(route, taken.pos, passed);
        self.spend(inner.len.into())?;
        self.questions.given = shown.given_along(inner);
        self.nested(|eval| eval.gather(offered.children(), offered, inner, shown))?;
        self.questions.given = shown.given_along(route);
        Ok(())
    }

    /// Adds a choice for each item of a list, from an index on.
    fn gather_each(
        &mut self,
        choice: At<'r>,
        menu: At<'r>,
        route: Run,
        (items, first): (Val, usize),
        shown: &mut Shown,
    ) -> Flow<()> {
        let key = choice.each().map_or(Pos::NONE, |each| each.item.key());
        for (index, item) in items.as_list().unwrap_or_default().iter().enumerate().skip(first) {
            let (dice, count) = (self.allowance.dice, shown.entries.len());
            (self.questions.given.item, self.offered) = (Some((key, item.clone())), count as u32);
            let passes =
                self.spend(STATEMENT_FUEL).and_then(|()| self.passes(choice, menu.own_once()));
            let added = passes.and_then(|it| {
                if it { self.add_choice(choice, menu, route, shown) } else { Ok(()) }
            });
            added.inspect_err(|_| {
                let each = Some((items.clone(), index));
                self.pause(dice, Stage::Gathering { next: choice.pos, route, each }, shown);
            })?;
            if let Some(&entry) = shown.entries.get(count) {
                shown.entries[count] = shown.with_item(entry, item.clone());
            }
        }
        self.questions.given.item = None;
        Ok(())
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

    /// The menu that an offer adds and the list that it passes, if its section's conditions and that
    /// menu's pass.
    pub fn offered_menu(&mut self, offer: At<'r>) -> Flow<Option<(At<'r>, Option<Val>)>> {
        let Some(offered) = offer.offered() else { return Ok(None) };
        let [section, menu] = offered.gates();
        if !self.passes(section, None)? {
            return Ok(None);
        }
        self.blamed = offer.pos;
        let passed = self.passed(offered.args)?;
        let inner = Given { is_offered: true, passed: passed.clone(), item: None };
        let outer = std::mem::replace(&mut self.questions.given, inner);
        let passes = self.passes(menu, None);
        self.questions.given = outer;
        Ok(passes?.then_some((menu, passed)))
    }

    pub fn passed(&mut self, args: Exprs<'r>) -> Flow<Option<Val>> {
        let values = args.map(|arg| self.value(arg)).collect::<Flow<Vec<_>>>()?;
        Ok((!values.is_empty()).then(|| Val::list(values)))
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
                if !taken.is_empty() {
                    let hidden =
                        entries.iter().filter(|entry| entry.fallback).map(|entry| entry.pos);
                    let hidden = FxHashSet::from_iter(hidden);
                    taken.retain(|pos| !hidden.contains(pos));
                }
                entries.retain(|entry| !entry.fallback);
            }
        }
    }
}
