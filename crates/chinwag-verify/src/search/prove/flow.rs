//! Every way that play may go on from a state. The rules are the view's, which the runtime follows
//! too; where the prover cannot know which way they lead, it takes both.

use chinwag::view::{
    Arrival, At, Binary, ChoiceRules, Destination, Expr, Leap, PickMode, Place, Pos, Scope,
    Showing, Statement, Way,
};
use rustc_hash::FxHashSet;

use super::cost::STATE_FUEL;
use super::eval::EXPRESSION_STEPS;
use super::values::{Known, Possible, Truth};
use super::{Edge, Fact, NONE, Point, Prover, is_marked_plainly};
use crate::search::cells::Cell;
use crate::search::survey::plain_sections;

/// A choice that a menu may show.
struct Gathered<'s> {
    choice: At<'s>,
    /// The call or offer within which it runs.
    caller: Pos,
    /// Whether it is there and enabled.
    enabled: Truth,
    is_fallback: bool,
    item: Item,
}

/// For a choice with `[for]`, the key and the value of its item.
type Item = Option<(Pos, Possible)>;

impl<'s> Prover<'s> {
    pub(super) fn advance(&mut self) {
        let (here, caller) = (self.story.at(self.here.at), self.here.caller);
        match self.here.point {
            Point::Idle => self.open_talks(),
            Point::Closing => self.close(),
            Point::Over => self.check_conditions(),
            Point::Return => self.return_to(caller),
            Point::Test if let Some(each) = here.each().filter(|_| here.repeats()) => {
                self.begin_each(here, each, caller)
            }
            Point::Test | Point::Item => {
                let mut selection = Vec::new();
                if self.select(here, false, &mut selection).may_fail {
                    self.after(here, caller);
                }
                selection.into_iter().for_each(|(taken, _)| self.go(Point::Run, taken.pos, caller));
            }
            Point::Run => self.run(here, caller),
        }
    }

    fn open_talks(&mut self) {
        self.check_conditions();
        let before = self.current.clone();
        for (index, (_, talk)) in (0..).zip(&self.search.rules.openings) {
            self.current.clone_from(&before);
            self.here.cast = if self.knows_cast { index } else { NONE };
            let arrival = self.story.at(talk.position()).arrival();
            self.may_fault |= Self::lacks_item(arrival, None);
            self.pass(arrival.section, &[]);
            self.arrive(arrival, Pos::NONE);
        }
    }

    /// Any `on end` of a module that has been entered may run, before the talk is over.
    fn close(&mut self) {
        self.edge = Edge::Delivered;
        self.depend_on(Fact::Entered);
        for instance in self.facts.entered.iter().copied().collect::<Vec<_>>() {
            self.story.instance(instance).on_ends().for_each(|it| self.enter_block(it, Pos::NONE));
        }
        self.forget_talk();
        let next = if self.search.rules.is_one_talk { Point::Over } else { Point::Idle };
        self.go(next, Pos::NONE, Pos::NONE);
    }

    fn enter_block(&mut self, holder: At<'s>, caller: Pos) {
        match holder.block() {
            Some(first) => self.go(Point::Test, first.pos, caller),
            None => self.after(holder, caller),
        }
    }

    pub(super) fn mark(&mut self, statement: At<'s>) {
        let own = statement.identity().pos;
        let is_per_talk = statement.once().is_some_and(|once| once.scope == Scope::Talk);
        let marks = [(Cell::Seen(own), statement.is_remembered()), (Cell::Spent(own), is_per_talk)];
        for (cell, is_made) in marks {
            if is_made && is_marked_plainly(statement) && self.search.survey.is_relevant(cell) {
                self.set(cell, Truth::of(true).into());
            }
        }
    }

    fn run(&mut self, here: At<'s>, caller: Pos) {
        self.reached.insert(here.pos);
        match here.statement() {
            Statement::Line { speaker, text } => {
                self.values(speaker);
                self.show(text);
                self.show_data(here);
                self.deliver(here);
                self.enter_block(here, caller);
            }
            Statement::Menu => self.menu(here, caller),
            Statement::Set { place, value } => {
                let value = self.value(value);
                self.assign(here, Some(place), value, caller);
            }
            Statement::Do { call, answer_to } => {
                let mut answer = self.ask(call);
                self.deliver(here);
                if let Some(place) = answer_to {
                    answer = self.fit_to_place(answer, place);
                }
                self.assign(here, answer_to, answer, caller);
            }
            Statement::Jump(way) => self.take_way(here, way, false, caller),
            Statement::Call(way) => self.take_way(here, way, true, caller),
            Statement::Return { value: Some(value) } => self.give(here, value, caller),
            Statement::Return { value: None } => {
                self.mark(here);
                self.go(Point::Return, Pos::NONE, caller);
            }
            Statement::End { .. } => {
                self.mark(here);
                self.go(Point::Closing, Pos::NONE, Pos::NONE);
            }
            Statement::Offer { .. } | Statement::Pick { mode: PickMode::Every } => {
                here.menu().into_iter().for_each(|menu| self.go(Point::Test, menu.pos, caller))
            }
            Statement::If | Statement::Else | Statement::Choice { .. } => {
                self.mark(here);
                // A choice may be spoken.
                self.check_conditions();
                self.enter_block(here, caller);
            }
            Statement::Section | Statement::OnEnd | Statement::Pick { .. } | Statement::Inert => {
                self.may_fault = true
            }
        }
    }

    fn deliver(&mut self, statement: At<'s>) {
        self.mark(statement);
        self.check_conditions();
        self.edge = Edge::Delivered;
    }

    fn show_data(&mut self, statement: At<'s>) {
        self.values(statement.live_data().map(|datum| datum.1));
    }

    pub(super) fn assign(
        &mut self,
        here: At<'s>,
        place: Option<Expr<'s>>,
        value: Possible,
        caller: Pos,
    ) {
        let written = place.and_then(|read| match read.place()? {
            Place::Variable { variable, whose } => {
                Some((Cell::Variable(variable.index), self.values(whose).pop()))
            }
            Place::Local { index, .. } => Some((Cell::parameter(read, index)?, None)),
            Place::Temp(temp) => Some((Cell::Temp(temp.key()), None)),
        });
        self.mark(here);
        let written = written.filter(|_| value != Possible::NOTHING);
        let Some((cell, whose)) = written else { return self.after(here, caller) };
        for after in self.write(cell, whose, value) {
            self.current = after;
            self.after(here, caller);
        }
    }

    fn menu(&mut self, menu: At<'s>, caller: Pos) {
        let mut choices = Vec::new();
        self.gather(menu, caller, true, &mut choices, &mut FxHashSet::default());
        let surely_enabled = choices.iter().filter(|it| !it.enabled.may_fail);
        match Showing::of(surely_enabled.map(|it| it.is_fallback)) {
            Showing::Nothing => self.after(menu, caller),
            Showing::All => {}
            Showing::Ordinary => choices.retain(|it| !it.is_fallback),
        }
        if choices.iter().any(|it| it.enabled.may_hold) {
            self.show_data(menu);
            // Texts are worked out before the menu is marked as seen.
            for Gathered { choice, item, .. } in &choices {
                (self.item, self.fuel) = (item.clone(), EXPRESSION_STEPS);
                self.show(choice.text());
                self.show_data(*choice);
            }
            self.item = None;
            self.deliver(menu);
            let before = self.current.clone();
            for Gathered { choice, caller, enabled, is_fallback, item } in choices {
                self.reached.insert(choice.pos);
                let is_sure = !enabled.may_fail && !is_fallback;
                self.edge = if is_sure { Edge::Chosen } else { Edge::Delivered };
                self.current.clone_from(&before);
                let worlds = match item {
                    _ if !enabled.may_hold => continue,
                    Some((key, item)) => self.write(Cell::Temp(key), None, item),
                    None => vec![std::mem::take(&mut self.current)],
                };
                for world in worlds {
                    self.current = world;
                    self.go(Point::Run, choice.pos, caller);
                }
            }
        }
    }

    /// What a menu's rows may come to, each with whether it is sure to, and with its item.
    fn select_rows(&mut self, menu: At<'s>) -> Vec<(At<'s>, bool, Item)> {
        let mut rows = Vec::new();
        for row in menu.children() {
            self.fuel = EXPRESSION_STEPS;
            let items = row.each().map_or(vec![(None, true)], |each| {
                let items = self.value(each.items);
                let is_itemized = matches!(items, Possible::Set(..) | Possible::List(_));
                let stood_for = if is_itemized { 1 } else { self.count(&items).1 };
                self.items_stood_for.insert(each.item.key(), stood_for);
                let items = self.each_item(&items).into_iter();
                items.map(|(item, is_sure)| (Some((each.item.key(), item)), is_sure)).collect()
            });
            for (item, is_there) in items {
                let mut selection = Vec::new();
                (self.item, self.fuel) = (item, EXPRESSION_STEPS);
                self.select(row, false, &mut selection);
                let item = self.item.take();
                for (taken, is_sure) in selection {
                    let row = |row| (row, is_sure && is_there, item.clone());
                    // The only pick that takes itself is an `offer from`, which has all its seats.
                    match taken.is_pick() {
                        true => rows.extend(taken.children().map(row)),
                        false => rows.push(row(taken)),
                    }
                }
            }
        }
        rows
    }

    fn gather(
        &mut self,
        menu: At<'s>,
        caller: Pos,
        is_sure: bool,
        choices: &mut Vec<Gathered<'s>>,
        offers: &mut FxHashSet<Pos>,
    ) {
        for (row, is_there, item) in self.select_rows(menu) {
            let there = Truth { may_hold: true, may_fail: !(is_sure && is_there) };
            if !row.is_offer() {
                let ChoiceRules { needs, say, is_fallback } = row.choice_rules(menu);
                (self.item, self.fuel) = (item, EXPRESSION_STEPS);
                let enabled = there.and(|| self.holds(needs.into_iter().flatten()));
                self.values(say);
                let item = self.item.take();
                choices.push(Gathered { choice: row, caller, enabled, is_fallback, item });
            }
            let Some(offered) = row.offered() else { continue };
            let [section, inner] = offered.gates();
            self.fuel = EXPRESSION_STEPS;
            self.spend(STATE_FUEL);
            let is_open = there.and(|| self.passes(section, section.once())).and(|| {
                let args = self.values(offered.args);
                self.add_caller(row.pos, section.pos, caller);
                self.pass(section, &args);
                self.passes(inner, inner.once())
            });
            if is_open.may_hold {
                self.note_entered(section);
                // An offer that is met twice has given its choices already.
                if offers.insert(row.pos) {
                    let is_sure = !is_open.may_fail;
                    self.deeper(|it| it.gather(inner, row.pos, is_sure, choices, offers));
                }
            }
        }
    }

    fn take_way(&mut self, here: At<'s>, way: Way<'s>, is_call: bool, caller: Pos) {
        let targets = self.targets(way.destination());
        let args = self.values(way.args());
        self.mark(here);
        let before = self.current.clone();
        for arrival in targets.into_iter().map(At::arrival) {
            self.may_fault |= Self::lacks_item(arrival, Some(here).filter(|_| !is_call));
            let stays = !is_call && !arrival.is_entry() && arrival.section.pos == here.root().pos;
            let leaps = if is_call {
                self.add_caller(here.pos, arrival.section.pos, caller);
                vec![(Leap::Arrives, here.pos)]
            } else {
                self.leaps(here, arrival, caller)
            };
            for (leap, within) in leaps {
                self.current.clone_from(&before);
                match leap {
                    Leap::Arrives => {
                        if !stays {
                            self.pass(arrival.section, &args);
                        }
                        self.arrive(arrival, within)
                    }
                    Leap::Returns => self.go(Point::Return, Pos::NONE, within),
                }
            }
        }
    }

    pub(super) fn targets(&mut self, destination: Destination<'s>) -> Vec<At<'s>> {
        let (story, value) = match destination {
            Destination::Fixed(target) => return vec![target],
            Destination::Computed(section) => (self.story, self.value(section)),
        };
        let Possible::Listed(values) = value else {
            self.may_fault = true;
            return plain_sections(story).collect();
        };
        let section = |known: &Known| {
            if let Known::Section(pos) = known { Some(story.at(*pos)) } else { None }
        };
        self.may_fault |= values.iter().any(|known| section(known).is_none());
        values.iter().filter_map(section).collect()
    }

    fn arrive(&mut self, arrival: Arrival<'s>, caller: Pos) {
        let Arrival { section, landing } = arrival;
        self.note_entered(section);
        self.reached.insert(section.pos);
        if !arrival.is_entry() {
            return self.go(Point::Test, landing.pos, caller);
        }
        let visits = Cell::Visits(section.pos);
        if self.search.survey.is_relevant(visits) {
            let before = self.read(visits, None);
            let more = Possible::binary(Binary::Add, before, Possible::int(1), &mut false);
            let range = more.range().filter(|range| range.0 < range.1);
            self.set(visits, range.map_or(more, |(low, high)| Possible::Ints(low, high)));
        }
        self.mark(section);
        self.enter_block(section, caller);
    }

    fn note_entered(&mut self, section: At<'s>) {
        if self.is_learning
            && section.instance().on_ends().len() > 0
            && self.facts.to_mut().entered.insert(section.pos.instance)
        {
            self.revisit(Fact::Entered);
        }
    }

    fn check_conditions(&mut self) {
        let may_fault = self.may_fault;
        for condition in &self.search.rules.goals.conditions {
            (self.may_fault, self.fuel) = (false, EXPRESSION_STEPS);
            let truth = self.source(condition.source(self.story), None).truth();
            if if condition.wanted { truth.may_hold } else { truth.may_fail || self.may_fault } {
                self.reached.insert(condition.place());
            }
        }
        self.may_fault = may_fault;
    }
}
