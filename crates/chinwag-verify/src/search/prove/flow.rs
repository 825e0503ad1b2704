//! Every way that play may go on from a state. The rules are the view's, which the runtime follows
//! too; where the prover cannot know which way they lead, it takes both.

use chinwag::view::{
    Arrival, At, Binary, ChoiceRules, Destination, Expr, Leap, PickMode, Place, Pos, Scope,
    Showing, Statement, Way,
};

use super::eval::EXPRESSION_STEPS;
use super::values::{Known, Possible, Truth};
use super::{Edge, Fact, NONE, Point, Prover, is_marked_plainly};
use crate::search::reads::Cell;
use crate::search::survey::plain_sections;

/// A choice that a menu may show.
struct Gathered<'s> {
    choice: At<'s>,
    /// The call or offer within which it runs.
    caller: Pos,
    /// Whether it is there and enabled.
    enabled: Truth,
    is_fallback: bool,
}

/// What may run in a statement's place, each with whether it is sure to.
type Selection<'s> = Vec<(At<'s>, bool)>;

impl<'s> Prover<'s> {
    pub(super) fn advance(&mut self) {
        let (here, caller) = (self.story.at(self.here.at), self.here.caller);
        match self.here.point {
            Point::Idle => self.open_talks(),
            Point::Closing => self.close(),
            Point::Return => self.return_to(caller),
            Point::Test => {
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
            self.arrive(self.story.at(talk.position()).arrival(), Pos::NONE);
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
        self.go(Point::Idle, Pos::NONE, Pos::NONE);
    }

    fn enter_block(&mut self, holder: At<'s>, caller: Pos) {
        match holder.block() {
            Some(first) => self.go(Point::Test, first.pos, caller),
            None => self.after(holder, caller),
        }
    }

    /// Adds what may be taken, and returns whether anything is.
    fn select(&mut self, statement: At<'s>, is_in_pick: bool, taken: &mut Selection<'s>) -> Truth {
        use Statement::*;
        match statement.statement() {
            If => {
                let there = Truth::of(!statement.is_removed());
                self.select_among(there, statement.branches(), true, false, taken)
            }
            Pick { mode } => {
                let select = |prover: &mut Self| {
                    let passes = prover.passes(statement, statement.once());
                    let is_in_order = mode == PickMode::First;
                    prover.select_among(passes, statement.children(), is_in_order, true, taken)
                };
                self.deeper(select).unwrap_or(Truth::EITHER)
            }
            Section
            | OnEnd
            | Line { .. }
            | Menu
            | Choice { .. }
            | Offer { .. }
            | Else
            | Jump(_)
            | Call(_)
            | Return { .. }
            | End { .. }
            | Set { .. }
            | Do { .. }
            | Inert => self.select_itself(statement, is_in_pick, taken),
        }
    }

    fn select_itself(&mut self, at: At<'s>, is_in_pick: bool, taken: &mut Selection<'s>) -> Truth {
        let target = at.pick_target().filter(|_| is_in_pick);
        let passes = self.passes(at, at.once()).and(|| match target {
            None => Truth::of(true),
            Some(Destination::Fixed(target)) => self.is_available(target),
            Some(computed @ Destination::Computed(_)) => {
                // A target's conditions may fault.
                self.targets(computed).into_iter().for_each(|it| _ = self.is_available(it));
                Truth::EITHER
            }
        });
        taken.extend(passes.may_hold.then_some((at, !passes.may_fail)));
        passes
    }

    /// Among the branches of an `if`, or the children of a `pick`, which itself `passes`.
    fn select_among(
        &mut self,
        passes: Truth,
        options: impl Iterator<Item = At<'s>>,
        is_in_order: bool,
        is_pick: bool,
        taken: &mut Selection<'s>,
    ) -> Truth {
        let (first, mut may_take_none) = (taken.len(), true);
        for option in options.take_while(|_| passes.may_hold) {
            let select = if is_pick { Self::select } else { Self::select_itself };
            may_take_none &= select(self, option, is_pick, taken).may_fail;
            if is_in_order && !may_take_none {
                break;
            }
        }
        let may_fail = passes.may_fail || passes.may_hold && may_take_none;
        let is_sure = taken.len() == first + 1 && !may_fail;
        taken[first..].iter_mut().for_each(|option| option.1 &= is_sure);
        Truth { may_hold: taken.len() > first, may_fail }
    }

    fn set(&mut self, cell: Cell, value: Possible) {
        self.current = self.write(cell, None, value).swap_remove(0);
    }

    fn mark(&mut self, statement: At<'s>) {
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
                let ty = answer_to.and_then(Expr::place).map(Place::ty);
                if let Some(ty) = ty.filter(|ty| ty.is_scalar()) {
                    answer = self.fit(answer, ty);
                }
                self.assign(here, answer_to, answer, caller);
            }
            Statement::Jump(way) => self.take_way(here, way, false, caller),
            Statement::Call(way) => self.take_way(here, way, true, caller),
            Statement::Return { .. } => {
                self.mark(here);
                self.go(Point::Return, Pos::NONE, caller);
            }
            Statement::End { .. } => {
                self.mark(here);
                self.go(Point::Closing, Pos::NONE, Pos::NONE);
            }
            Statement::Offer { .. } => {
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

    fn assign(&mut self, here: At<'s>, place: Option<Expr<'s>>, value: Possible, caller: Pos) {
        let written = place.and_then(Expr::place).and_then(|place| match place {
            Place::Variable { variable, whose } => Some((variable, self.values(whose).pop())),
            // A parameter is always taken to have any value.
            Place::Local { .. } | Place::Temp(_) => None,
        });
        self.mark(here);
        let written = written.filter(|_| value != Possible::NOTHING);
        let Some((variable, whose)) = written else { return self.after(here, caller) };
        for after in self.write(Cell::Variable(variable.index), whose, value) {
            self.current = after;
            self.after(here, caller);
        }
    }

    fn menu(&mut self, menu: At<'s>, caller: Pos) {
        let mut choices = Vec::new();
        self.gather(menu, caller, true, &mut choices, &mut Vec::new());
        let surely_enabled = choices.iter().filter(|it| !it.enabled.may_fail);
        match Showing::of(surely_enabled.map(|it| it.is_fallback)) {
            Showing::Nothing => self.after(menu, caller),
            Showing::All => {}
            Showing::Ordinary => choices.retain(|it| !it.is_fallback),
        }
        if choices.iter().any(|it| it.enabled.may_hold) {
            self.deliver(menu);
            for Gathered { choice, caller, enabled, is_fallback } in choices {
                self.reached.insert(choice.pos);
                self.show(choice.text());
                let is_sure = !enabled.may_fail && !is_fallback;
                self.edge = if is_sure { Edge::Chosen } else { Edge::Delivered };
                if enabled.may_hold {
                    self.go(Point::Run, choice.pos, caller);
                }
            }
        }
    }

    fn gather(
        &mut self,
        menu: At<'s>,
        caller: Pos,
        is_sure: bool,
        choices: &mut Vec<Gathered<'s>>,
        offers: &mut Vec<Pos>,
    ) {
        let mut selection = Vec::new();
        for item in menu.children() {
            self.fuel = EXPRESSION_STEPS;
            self.select(item, false, &mut selection);
        }
        for (item, is_there) in selection {
            let there = Truth { may_hold: true, may_fail: !(is_sure && is_there) };
            if !item.is_offer() {
                let ChoiceRules { needs, say, is_fallback } = item.choice_rules(menu);
                let enabled = there.and(|| self.holds(needs.into_iter().flatten()));
                self.values(say);
                choices.push(Gathered { choice: item, caller, enabled, is_fallback });
            }
            let Some(offered) = item.offered() else { continue };
            let gates = offered.gates().into_iter();
            let is_open = gates.fold(there, |so_far, it| so_far.and(|| self.passes(it, it.once())));
            if is_open.may_hold {
                self.add_caller(item.pos, caller);
                self.note_entered(offered.section);
                // An offer that is met twice has given its choices already.
                if !offers.contains(&item.pos) {
                    offers.push(item.pos);
                    let is_sure = !is_open.may_fail;
                    self.deeper(|it| it.gather(offered.menu, item.pos, is_sure, choices, offers));
                }
            }
        }
    }

    fn take_way(&mut self, here: At<'s>, way: Way<'s>, is_call: bool, caller: Pos) {
        let targets = self.targets(way.destination());
        self.values(way.args());
        self.mark(here);
        let before = self.current.clone();
        for arrival in targets.into_iter().map(At::arrival) {
            let leaps = if is_call {
                self.add_caller(here.pos, caller);
                vec![(Leap::Arrives, here.pos)]
            } else {
                self.leaps(here, arrival, caller)
            };
            for (leap, within) in leaps {
                self.current.clone_from(&before);
                match leap {
                    Leap::Arrives => self.arrive(arrival, within),
                    Leap::Returns => self.go(Point::Return, Pos::NONE, within),
                }
            }
        }
    }

    fn targets(&mut self, destination: Destination<'s>) -> Vec<At<'s>> {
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
