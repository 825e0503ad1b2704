//! Where a jump, a return or the end of an offered choice goes on. The runtime has a stack of
//! calls; the prover has only the innermost, and for each call all those that may lie below it.
//!
//! An offer that comes round again takes its old place on the runtime's stack. That needs no rule
//! here, since the stack that is left is one that there was before.

use chinwag::view::{Arrival, At, Leap, Pos};
use rustc_hash::FxHashSet;

use super::{Fact, Point, Prover};

impl<'s> Prover<'s> {
    pub(super) fn callers_of(&mut self, site: Pos) -> Vec<Pos> {
        self.depend_on(Fact::Callers(site));
        self.facts.callers.get(&site).into_iter().flatten().copied().collect()
    }

    pub(super) fn add_caller(&mut self, site: Pos, section: Pos, caller: Pos) {
        if !self.is_learning {
            return;
        }
        self.facts.to_mut().sites.entry(section).or_default().insert(site);
        if self.facts.to_mut().callers.entry(site).or_default().insert(caller) {
            self.revisit(Fact::Callers(site));
        }
    }

    pub(super) fn return_to(&mut self, site: Pos) {
        if !site.is_some() {
            return self.go(Point::Closing, Pos::NONE, Pos::NONE);
        } else if self.story.at(site).kept_result().is_some() {
            // It has come back with no value.
            return self.may_fault = true;
        }
        for caller in self.callers_of(site) {
            self.after(self.story.at(site), caller);
        }
    }

    /// The menu at whose end a call from this site returns.
    fn offered_by(&self, site: Pos) -> Pos {
        self.story.at(site).offered().map_or(Pos::NONE, |offered| offered.menu.pos)
    }

    /// After a statement has run or failed once.
    pub(super) fn after(&mut self, done: At<'s>, caller: Pos) {
        match done.each().filter(|_| done.repeats()) {
            Some(each) => self.next_item(done, each, caller),
            None => self.beyond(done, caller),
        }
    }

    /// After a statement has had all its turns.
    pub(super) fn beyond(&mut self, done: At<'s>, caller: Pos) {
        let holds_it = |next: At| done.lineage().skip(1).any(|holder| holder.pos == next.pos);
        match done.following(self.offered_by(caller)) {
            Some(next) if next.repeats() && holds_it(next) => {
                self.deeper(|prover| prover.after(next, caller));
            }
            Some(next) => self.go(Point::Test, next.pos, caller),
            None => self.go(Point::Return, Pos::NONE, caller),
        }
    }

    /// What a jump comes to, and within which call, over every stack that there may be.
    pub(super) fn leaps(&mut self, from: At, arrival: Arrival, caller: Pos) -> Vec<(Leap, Pos)> {
        if caller.is_some() && self.story.at(caller).kept_result().is_some() {
            return vec![(Leap::Arrives, caller)];
        }
        // Each call to look at, and the section that runs in it.
        let first = (caller, from.root().pos);
        let (mut pending, mut known) = (vec![first], FxHashSet::from_iter([first]));
        let mut leaps = Vec::new();
        while let Some((site, running)) = pending.pop() {
            if let Some(leap) = arrival.leap_in(running, self.offered_by(site)) {
                leaps.push((leap, site));
            } else if site.is_some() {
                let waiting = self.story.at(site).root().pos;
                let outer = self.callers_of(site).into_iter().map(|outer| (outer, waiting));
                pending.extend(outer.filter(|&outer| known.insert(outer)));
            } else {
                leaps.push((Leap::Arrives, caller));
            }
        }
        leaps
    }
}
