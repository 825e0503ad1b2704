//! Every way that play may go on from a state. It mirrors the runtime, and where it cannot know
//! which way that goes it takes both.

use chinwag::format::*;
use chinwag::view::At;

use super::values::{Known, Possible, Truth};
use super::ways::Leap;
use super::{Edge, Fact, Point, Prover, is_marked_plainly};
use crate::search::reads::{Cell, assignment, variable_of};
use crate::search::survey::{once_of, plain_sections};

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
            self.arrive(self.story.at(talk.position()), Pos::NONE);
        }
    }

    /// Any `on end` of a module that has been entered may run, before the talk is over.
    fn close(&mut self) {
        self.edge = Edge::Delivered;
        self.depend_on(Fact::Entered);
        for instance in self.facts.entered.iter().copied().collect::<Vec<_>>() {
            for node in self.story.code_of(instance).on_ends() {
                self.enter_block(self.story.at(Pos { instance, node }), Pos::NONE);
            }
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
        if statement.kind() != NodeKind::Pick {
            return self.select_within(statement, is_in_pick, taken);
        }
        self.deeper(|prover| prover.select_within(statement, is_in_pick, taken))
            .unwrap_or(Truth::EITHER)
    }

    fn select_within(
        &mut self,
        statement: At<'s>,
        is_in_pick: bool,
        taken: &mut Selection<'s>,
    ) -> Truth {
        let (first, kind) = (taken.len(), statement.kind());
        let mut passes = if kind == NodeKind::If {
            Truth::of(!statement.is_removed())
        } else {
            self.passes(statement)
        };
        if is_in_pick && matches!(kind, NodeKind::Jump | NodeKind::Call) {
            passes = passes.and(|| self.is_available(statement));
        }
        let options: Vec<At> = match kind {
            _ if !passes.may_hold => return passes,
            NodeKind::If => statement.branches().collect(),
            NodeKind::Pick => statement.children().collect(),
            _ => {
                taken.push((statement, !passes.may_fail));
                return passes;
            }
        };
        let is_in_order =
            kind == NodeKind::If || PickMode::from_byte(statement.node.a as u8) == PickMode::First;
        let mut may_take_none = true;
        for option in options {
            let option_passes = if kind == NodeKind::Pick {
                self.select(option, true, taken)
            } else {
                self.passes(option)
            };
            taken.extend(
                (kind == NodeKind::If && option_passes.may_hold)
                    .then_some((option, !option_passes.may_fail)),
            );
            may_take_none &= option_passes.may_fail;
            if is_in_order && !may_take_none {
                break;
            }
        }
        let truth =
            Truth { may_hold: taken.len() > first, may_fail: passes.may_fail || may_take_none };
        let is_sure = taken.len() == first + 1 && !truth.may_fail;
        taken[first..].iter_mut().for_each(|option| option.1 &= is_sure);
        truth
    }

    fn is_available(&mut self, leap: At<'s>) -> Truth {
        let Some(way) = leap.computed_way() else { return self.is_open(leap.target()) };
        // A target's conditions may fault.
        self.computed_targets(way).into_iter().for_each(|target| _ = self.is_open(target));
        Truth::EITHER
    }

    fn set(&mut self, cell: Cell, value: Possible) {
        self.current = self.write(cell, None, value).swap_remove(0);
    }

    fn mark(&mut self, statement: At<'s>) {
        let (own, yes) = (statement.identity().pos, || Possible::just(Known::Bool(true)));
        for cell in [Cell::Seen(own), Cell::Spent(own)] {
            let is_made = match cell {
                Cell::Seen(_) => statement.node.has(Node::TRACKED) || own != statement.pos,
                _ => once_of(statement).is_some_and(|once| once.scope == Scope::Talk),
            };
            if is_made && is_marked_plainly(statement) && self.search.survey.is_relevant(cell) {
                self.set(cell, yes());
            }
        }
    }

    fn run(&mut self, here: At<'s>, caller: Pos) {
        self.reached.insert(here.pos);
        match here.kind() {
            NodeKind::Line => {
                self.holds(here, here.detail().operand);
                self.show(here.wording());
                self.deliver(here);
                self.enter_block(here, caller);
            }
            NodeKind::Menu => self.menu(here, caller),
            NodeKind::Set | NodeKind::Do => self.assign(here, caller),
            NodeKind::Jump | NodeKind::Call | NodeKind::Return | NodeKind::End => {
                self.leave(here, caller)
            }
            NodeKind::Offer => {
                here.menu().into_iter().for_each(|menu| self.go(Point::Test, menu.pos, caller))
            }
            NodeKind::If | NodeKind::Else | NodeKind::Choice => {
                self.mark(here);
                // A choice may be spoken.
                self.check_conditions();
                self.enter_block(here, caller);
            }
            _ => self.may_fault = true,
        }
    }

    fn deliver(&mut self, statement: At<'s>) {
        self.mark(statement);
        self.check_conditions();
        self.edge = Edge::Delivered;
    }

    fn assign(&mut self, here: At<'s>, caller: Pos) {
        let is_command = here.kind() == NodeKind::Do;
        if is_command {
            self.values(here, here.code.ops.at(here.node.a).b);
            self.deliver(here);
        }
        let Some((place, value)) = assignment(here) else { return self.after(here, caller) };
        let (place_op, mut value) = (here.code.ops.at(place), self.value(here, value));
        let whose = (place_op.code() == OpCode::ReadOf).then(|| self.value(here, place_op.b));
        if is_command && Type::from_byte(place_op.mode).is_scalar() {
            value = self.fit(value, Type::from_byte(place_op.mode));
        }
        self.mark(here);
        let variable = variable_of(here, place).filter(|_| value != Possible::NOTHING);
        let Some(variable) = variable else { return self.after(here, caller) };
        for after in self.write(Cell::Variable(variable), whose, value) {
            self.current = after;
            self.after(here, caller);
        }
    }

    fn menu(&mut self, menu: At<'s>, caller: Pos) {
        let mut choices = Vec::new();
        self.gather(menu, caller, true, &mut choices, &mut Vec::new());
        let is_fallback = |choice: At| {
            choice.node.has(Node::FALLBACK)
                || choice.menu().is_some_and(|menu| menu.node.has(Node::FALLBACK))
        };
        if choices.iter().any(|&(choice, _, enabled)| !enabled.may_fail && !is_fallback(choice)) {
            choices.retain(|choice| !is_fallback(choice.0));
        }
        if choices.iter().all(|choice| choice.2.may_fail) {
            self.after(menu, caller);
        }
        if choices.iter().any(|choice| choice.2.may_hold) {
            self.deliver(menu);
            for (choice, caller, enabled) in choices {
                self.reached.insert(choice.pos);
                self.show(choice.wording());
                self.edge = if enabled.may_fail || is_fallback(choice) {
                    Edge::Delivered
                } else {
                    Edge::Chosen
                };
                if enabled.may_hold {
                    self.go(Point::Run, choice.pos, caller);
                }
            }
        }
    }

    /// Adds each choice that may be shown: its caller, and whether it is there and enabled.
    fn gather(
        &mut self,
        menu: At<'s>,
        caller: Pos,
        is_sure: bool,
        choices: &mut Vec<(At<'s>, Pos, Truth)>,
        offers: &mut Vec<Pos>,
    ) {
        let mut selection = Vec::new();
        for item in menu.children() {
            self.fuel = super::eval::EXPRESSION_STEPS;
            self.select(item, false, &mut selection);
        }
        for (item, is_there) in selection {
            let there = Truth { may_hold: true, may_fail: !(is_sure && is_there) };
            if item.kind() != NodeKind::Offer {
                let enabled = there
                    .and(|| self.holds(menu, menu.detail().operand))
                    .and(|| self.holds(item, item.detail().operand));
                let sayer = if item.detail().say == NONE { menu } else { item };
                self.holds(sayer, sayer.detail().say);
                choices.push((item, caller, enabled));
                continue;
            }
            let Some(offered) = item.target().first_menu() else { continue };
            let is_open = there.and(|| self.passes(item.target())).and(|| self.passes(offered));
            if is_open.may_hold {
                self.add_caller(item.pos, caller);
                self.note_entered(item.target());
                // An offer that is met twice has given its choices already.
                if !offers.contains(&item.pos) {
                    offers.push(item.pos);
                    let is_sure = !is_open.may_fail;
                    self.deeper(|prover| {
                        prover.gather(offered, item.pos, is_sure, choices, offers)
                    });
                }
            }
        }
    }

    fn leave(&mut self, here: At<'s>, caller: Pos) {
        let way = here.redirect().unwrap_or(here);
        let targets: Vec<At> = match way.kind() {
            NodeKind::Return | NodeKind::End => Vec::new(),
            _ if !way.node.has(Node::COMPUTED) => vec![here.target()],
            _ => self.computed_targets(way),
        };
        self.values(way, way.detail().operand);
        self.mark(here);
        match way.kind() {
            NodeKind::Return => self.go(Point::Return, Pos::NONE, caller),
            NodeKind::End => self.go(Point::Closing, Pos::NONE, Pos::NONE),
            _ => {}
        }
        let before = self.current.clone();
        for target in targets {
            self.current.clone_from(&before);
            if here.kind() == NodeKind::Call {
                self.add_caller(here.pos, caller);
                self.arrive(target, here.pos);
                continue;
            }
            for leap in self.leaps(here, target, caller) {
                self.current.clone_from(&before);
                match leap {
                    Leap::Arrives(within) => self.arrive(target, within),
                    Leap::Returns(offer) => self.go(Point::Return, Pos::NONE, offer),
                }
            }
        }
    }

    fn computed_targets(&mut self, way: At<'s>) -> Vec<At<'s>> {
        let story = self.story;
        if let Possible::Listed(values) = self.value(way, way.node.a) {
            let section = |known: &Known| {
                if let Known::Section(pos) = known { Some(story.at(*pos)) } else { None }
            };
            self.may_fault |= values.iter().any(|known| section(known).is_none());
            return values.iter().filter_map(section).collect();
        }
        self.may_fault = true;
        plain_sections(story).map(|pos| story.at(pos)).collect()
    }

    fn arrive(&mut self, target: At<'s>, caller: Pos) {
        let landing = target.landing();
        self.note_entered(landing.root());
        if landing.kind() != NodeKind::Section {
            return if landing.pos.is_some() {
                self.go(Point::Test, landing.pos, caller)
            } else {
                self.go(Point::Return, Pos::NONE, caller)
            };
        }
        let visits = Cell::Visits(landing.pos);
        if self.search.survey.is_relevant(visits) {
            let more = Possible::binary(
                Binary::Add,
                self.read(visits, None),
                Possible::just(Known::Int(1)),
                &mut false,
            );
            let more = more
                .range()
                .filter(|range| range.0 < range.1)
                .map_or(more, |(low, high)| Possible::Ints(low, high));
            self.set(visits, more);
        }
        self.mark(landing);
        self.enter_block(landing, caller);
    }

    fn note_entered(&mut self, section: At<'s>) {
        if self.is_learning
            && section.code.on_ends().len() > 0
            && self.facts.to_mut().entered.insert(section.pos.instance)
        {
            self.revisit(Fact::Entered);
        }
    }

    fn check_conditions(&mut self) {
        let may_fault = self.may_fault;
        for &(binding, wanted, goal) in &self.search.rules.conditions {
            (self.may_fault, self.fuel) = (false, super::eval::EXPRESSION_STEPS);
            let truth = self.derived(binding).truth();
            if if wanted { truth.may_hold } else { truth.may_fail || self.may_fault } {
                self.reached.insert(crate::search::goals::condition_place(goal));
            }
        }
        self.may_fault = may_fault;
    }
}
