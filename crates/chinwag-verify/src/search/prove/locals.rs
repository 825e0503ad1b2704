//! Parameters, temps, what a section gives, and the turns of a `[for]`.
//!
//! Each has one cell for all calls of its section, so it is tracked only if no two of those can be
//! under way at once.

use chinwag::view::{Arrival, At, BaseType, Each, Expr, Pos, Temp};

use super::values::Possible;
use super::{Edge, Point, Prover};
use crate::search::cells::{Cell, temp_at};

impl<'s> Prover<'s> {
    pub(super) fn can_track_local(&self, cell: Cell) -> bool {
        let section = match cell {
            Cell::Temp(key) => temp_at(self.story, key).declared_at().root().pos,
            Cell::Parameter(section, _) => section,
            Cell::Variable(_) | Cell::Member(..) | Cell::Query(_) => return false,
            Cell::Seen(_) | Cell::Spent(_) | Cell::Ranks(_) | Cell::Visits(_) => return false,
            Cell::Turns(..) | Cell::Speaker(_) => return false,
        };
        let mut known = self.facts.sites.get(&section).cloned().unwrap_or_default();
        // An offered menu reads its parameters before any call has begun.
        if matches!(cell, Cell::Parameter(..))
            && known.iter().any(|&it| self.story.at(it).is_offer())
        {
            return false;
        }
        let mut pending = Vec::from_iter(known.iter().copied());
        while let Some(site) = pending.pop() {
            if self.story.at(site).root().pos == section {
                return false;
            }
            let outer = self.facts.callers.get(&site).into_iter().flatten();
            pending.extend(outer.filter(|&&it| it.is_some() && known.insert(it)));
        }
        true
    }

    pub(super) fn parameter(&mut self, read: Expr, index: u32, ty: BaseType) -> Possible {
        match Cell::parameter(read, index) {
            _ if self.is_elsewhere => self.give_up(),
            Some(cell) => self.read(cell, None),
            None => Possible::of_type(ty),
        }
    }

    pub(super) fn temp(&mut self, read: Expr, temp: Temp) -> Possible {
        self.may_fault |=
            self.is_elsewhere || self.search.survey.reader.unset.may_fault(read, temp);
        match &self.item {
            _ if self.is_elsewhere => Possible::Anything,
            Some((key, item)) if *key == temp.key() => item.clone(),
            _ => self.read(Cell::Temp(temp.key()), None),
        }
    }

    /// Gives a section's parameters their values. One that is given none may have any.
    pub(super) fn pass(&mut self, section: At<'s>, args: &[Possible]) {
        for (index, (_, ty)) in (0..).zip(section.parameters()) {
            let value = args.get(index as usize).cloned().unwrap_or_else(|| self.any_of_type(ty));
            self.set(Cell::Parameter(section.pos, index), value);
        }
    }

    /// Whether a way leads into a `[for]` that `from` is not in, and so may find no item.
    pub(super) fn lacks_item(arrival: Arrival, from: Option<At>) -> bool {
        let entered = arrival.landing.lineage().skip(usize::from(!arrival.landing.is_choice()));
        let is_around = |each: At| from.is_some_and(|it| it.lineage().any(|it| it.pos == each.pos));
        entered.filter(|it| it.is_each()).any(|each| !is_around(each))
    }

    /// `return value`, within the call from `site`.
    pub(super) fn give(&mut self, here: At<'s>, value: Expr<'s>, site: Pos) {
        let value = self.value(value);
        self.mark(here);
        let call = self.story.at(site);
        let Some((place, wanted)) = call.kept_result().filter(|_| site.is_some()) else {
            return self.go(Point::Return, Pos::NONE, site);
        };
        let given = here.returned_type();
        self.may_fault |= given != wanted && given.join(wanted) != Some(wanted);
        let (value, before) = (self.fit_to_place(value, place), self.current.clone());
        for caller in self.callers_of(site) {
            self.current.clone_from(&before);
            self.assign(call, Some(place), value.clone(), caller);
        }
    }

    pub(super) fn begin_each(&mut self, here: At<'s>, each: Each<'s>, caller: Pos) {
        if here.is_removed() {
            return self.beyond(here, caller);
        }
        let items = self.value(each.items);
        self.spend_on(&items);
        let (rest, count) = (Cell::Temp(each.rest().key()), self.count(&items));
        if self.is_learning {
            let turns = self.facts.to_mut().turns.entry(here.pos).or_default();
            *turns = count.1.max(*turns);
        }
        let list = self.as_list(&items);
        if self.is_tracked(rest) && matches!(list, Possible::List(_)) {
            self.set(rest, list);
            return self.next_item(here, each, caller);
        }
        let item = self.each_item(&items).iter().fold(Possible::NOTHING, |all, it| all.join(&it.0));
        let before = self.current.clone();
        if item != Possible::NOTHING {
            self.set(rest, Possible::items(item.clone(), (0, i64::MAX)));
            self.take_item(here, each, item, caller);
        }
        if count.0 == 0 {
            self.current = before;
            self.beyond(here, caller);
        }
    }

    /// After a turn. Unless it is known what is left, there may be another turn or none.
    pub(super) fn next_item(&mut self, here: At<'s>, each: Each<'s>, caller: Pos) {
        let (rest, before, edge) = (Cell::Temp(each.rest().key()), self.current.clone(), self.edge);
        let left = self.read(rest, None);
        if let (Possible::List(left), true) = (&left, self.is_tracked(rest)) {
            if let Some((item, left)) = left.split_first() {
                self.set(rest, Possible::List(left.into()));
                self.take_item(here, each, item.clone(), caller);
                return self.current = before;
            }
        } else {
            let item = left.summary().map_or(Possible::Anything, |it| it.0);
            self.edge = Edge::Again { is_silent: edge == Edge::Silent };
            self.take_item(here, each, item, caller);
            (self.current, self.edge) = (before.clone(), edge);
        }
        self.set(rest, Possible::NOTHING);
        self.set(Cell::Temp(each.item.key()), Possible::NOTHING);
        self.beyond(here, caller);
        self.current = before;
    }

    fn take_item(&mut self, here: At<'s>, each: Each<'s>, item: Possible, caller: Pos) {
        for after in self.write(Cell::Temp(each.item.key()), None, item) {
            self.current = after;
            self.go(Point::Item, here.pos, caller);
        }
    }
}
