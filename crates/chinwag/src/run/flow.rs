//! Moving between statements and sections: jumps, calls, returns and the end of a talk.

use super::eval::{Flow, fault, out_of_fuel};
use super::{Runner, Step};
use crate::state::{Frame, Local, Phase};
use crate::view::{Arrival, At, Destination, Expr, Leap, Pos, Way};

pub(crate) const MAX_CALL_DEPTH: usize = 1000;

impl<'r> Runner<'r, '_> {
    #[inline]
    pub(super) fn after(&self, done: At<'r>) -> Step {
        self.go_to(done.after_turn(self.talk.offered()), done)
    }

    /// With nothing next, the section is over.
    #[inline]
    pub(super) fn go_to(&self, next: Option<At>, done: At) -> Step {
        match next {
            Some(next) => Step::Go(next.pos, Phase::Test),
            None => Step::Go(done.pos, Phase::Return),
        }
    }

    #[inline]
    pub(super) fn enter_block(&self, holder: At<'r>) -> Step {
        match holder.block() {
            Some(first) => Step::Go(first.pos, Phase::Test),
            None => self.after(holder),
        }
    }

    pub(super) fn end(&mut self, here: Pos, outcome: Option<Expr>) -> Step {
        // An `on end` may `end` too, and the first outcome stands.
        self.talk.outcome = self.talk.outcome.take().or_else(|| outcome?.held());
        self.talk.wind_up();
        Step::Go(here, Phase::Return)
    }

    /// Gives the target, and leaves its arguments on the stack. Phrases stay phrases.
    #[cfg_attr(not(any(debug_assertions, target_family = "wasm")), inline(always))]
    fn work_out(&mut self, way: Way<'r>) -> Flow<At<'r>> {
        let target = match way.destination() {
            Destination::Fixed(target) => target,
            computed @ Destination::Computed(_) => {
                way.written.go(self.eval(way.written.pos).0.target(computed)?.pos)
            }
        };
        for arg in way.args() {
            let value = self.eval(arg.pos).0.value(arg)?;
            self.talk.questions.stack.push(value);
        }
        Ok(target)
    }

    #[inline]
    pub(super) fn take_way(&mut self, way: Way<'r>) -> Flow<Step> {
        self.work_out(way).and_then(|target| self.jump(way.written.pos, target))
    }

    #[inline]
    pub(super) fn jump(&mut self, from: Pos, target: At<'r>) -> Flow<Step> {
        let arrival = target.arrival();
        if !self.talk.frames.is_empty() && self.unwind(arrival) == Some(Leap::Returns) {
            self.talk.questions.stack.clear();
            return Ok(Step::Go(from, Phase::Return));
        }
        self.arrive(from, arrival)
    }

    /// Drops the calls above the one in which a jump goes on. A call that keeps a value stays, since
    /// the target is to give that value.
    fn unwind(&mut self, arrival: Arrival<'r>) -> Option<Leap> {
        let talk = &mut *self.talk;
        if self.story.at(talk.frames.last()?.at).kept_result().is_some() {
            return None;
        }
        self.allowance.fuel -= talk.frames.len() as i64 / 4;
        let (depth, leap) = (0..=talk.frames.len()).rev().find_map(|depth| {
            let running = talk.frames.get(depth).map_or(talk.section, |frame| frame.section);
            let offered = talk.frames[..depth].last().map_or(Pos::NONE, |caller| caller.offered);
            Some((depth, arrival.leap_in(running, offered)?))
        })?;
        if let Some(&Frame { section, base, .. }) = talk.frames.get(depth) {
            let callee = talk.frames.get(depth + 1);
            talk.context.locals.truncate(callee.map_or(talk.context.base, |callee| callee.base));
            (talk.section, talk.context.base) = (section, base);
            talk.frames.truncate(depth);
        }
        Some(leap)
    }

    #[inline(never)]
    pub(super) fn call(&mut self, site: At<'r>, way: Way<'r>) -> Flow<Step> {
        let arrival = self.work_out(way)?.arrival();
        self.check_depth(site)?;
        if !arrival.is_entry() && arrival.section.pos == self.talk.section {
            self.pass_own_parameters();
        }
        self.push_frame(site.pos, Pos::NONE);
        self.arrive(site.pos, arrival)
    }

    /// A call to a row of the running section can name no arguments, so it has the caller's.
    #[cold]
    fn pass_own_parameters(&mut self) {
        let talk = &mut *self.talk;
        let own = (0..).map_while(|index| talk.context.parameter(index));
        talk.questions.stack.extend(own.cloned());
    }

    #[inline]
    pub(super) fn check_depth(&self, site: At) -> Flow<()> {
        if self.talk.frames.len() < MAX_CALL_DEPTH {
            return Ok(());
        }
        let message = format!(
            "calls and offers nest more than {MAX_CALL_DEPTH} deep here; a loop needs `->`"
        );
        Err(fault(self.story, site.pos, message))
    }

    /// Begins the call that a choice from an offered menu is. Menus may lead to each other for
    /// ever, so an offer that comes round again with nothing left to do takes its old place.
    pub(super) fn push_offer(&mut self, offer: At, menu: Pos) {
        let talk = &mut *self.talk;
        let idle = (0..talk.frames.len()).rev().take_while(|&depth| {
            let site = talk.frames.get(depth + 1).map_or(offer, |callee| offer.go(callee.at));
            talk.frames[depth].offered.is_some()
                && site.following(talk.frames[depth].offered).is_none()
        });
        match idle.into_iter().find(|&depth| talk.frames[depth].at == offer.pos) {
            Some(depth) => {
                talk.context.base =
                    talk.frames.get(depth + 1).map_or(talk.context.base, |callee| callee.base);
                talk.context.locals.truncate(talk.context.base);
                talk.frames.truncate(depth + 1);
            }
            None => self.push_frame(offer.pos, menu),
        }
    }

    fn push_frame(&mut self, at: Pos, offered: Pos) {
        let talk = &mut *self.talk;
        talk.frames.push(Frame { at, phase: Phase::After, offered, ..talk.top_frame() });
        (talk.section, talk.context.base) = (Pos::NONE, talk.context.locals.len());
    }

    /// Goes to a section, or to a statement in it.
    #[inline]
    fn arrive(&mut self, from: Pos, arrival: Arrival<'r>) -> Flow<Step> {
        let (Arrival { section, landing }, is_entry) = (arrival, arrival.is_entry());
        if is_entry || self.talk.section != section.pos {
            let talk = &mut *self.talk;
            talk.context.locals.truncate(talk.context.base);
            if !talk.questions.stack.is_empty() {
                talk.context.locals.extend(talk.questions.stack.drain(..).map(Local::parameter));
            }
            self.enter(section);
        }
        if !is_entry {
            self.jump_among_items(from, landing.pos)?;
            return Ok(Step::Go(landing.pos, Phase::Test));
        }
        self.world.visit(section.visit_index());
        self.mark(section, section.own_once());
        Ok(self.enter_block(section))
    }

    /// Makes a section the running one, and its module's `on end` due.
    #[inline]
    pub(super) fn enter(&mut self, section: At<'r>) {
        if std::mem::replace(&mut self.talk.section, section.pos).instance != section.pos.instance {
            self.talk.make_due(section);
        }
    }

    pub(super) fn finish_section(&mut self, here: At<'r>) -> Flow<Step> {
        if self.allowance.fuel < 0 {
            return Err(out_of_fuel(self.story, here.pos));
        }
        let talk = &mut *self.talk;
        if let Some(frame) = talk.frames.pop() {
            talk.context.locals.truncate(talk.context.base);
            (talk.section, talk.context.base) = (frame.section, frame.base);
            return Ok(Step::Go(frame.at, frame.phase));
        }
        talk.context.locals.clear();
        talk.context.base = 0;
        if let Some(block) = talk.entered.take_block(self.story) {
            talk.section = block;
            return Ok(Step::Go(block, Phase::Block));
        }
        talk.shown.runs_on = None;
        Ok(Step::Deliver(Phase::Ended))
    }
}
