//! Where a jump, a return or the end of an offered choice goes on. The runtime has a stack of
//! calls; the prover has only the innermost, and for each call all those that may lie below it.

use chinwag::format::{NodeKind, Pos};
use chinwag::view::At;
use rustc_hash::FxHashSet;

use super::{Fact, Point, Prover};

/// What a jump comes to.
pub(super) enum Leap {
    /// It gets to its target, within this call.
    Arrives(Pos),
    /// It is the return of this offer.
    Returns(Pos),
}

impl<'s> Prover<'s> {
    fn callers_of(&mut self, site: Pos) -> Vec<Pos> {
        self.depend_on(Fact::Callers(site));
        self.facts.callers.get(&site).into_iter().flatten().copied().collect()
    }

    pub(super) fn add_caller(&mut self, site: Pos, caller: Pos) {
        if self.is_learning && self.facts.to_mut().callers.entry(site).or_default().insert(caller) {
            self.revisit(Fact::Callers(site));
        }
    }

    pub(super) fn return_to(&mut self, site: Pos) {
        if !site.is_some() {
            return self.go(Point::Closing, Pos::NONE, Pos::NONE);
        }
        self.callers_of(site)
            .into_iter()
            .for_each(|caller| self.after(self.story.at(site), caller));
    }

    /// The menu at whose end a call from this site returns.
    fn offered_by(&self, site: Pos) -> Option<At<'s>> {
        Some(self.story.at(site))
            .filter(|site| site.kind() == NodeKind::Offer)?
            .target()
            .first_menu()
    }

    pub(super) fn after(&mut self, done: At<'s>, caller: Pos) {
        match done.following(self.offered_by(caller).map_or(Pos::NONE, |menu| menu.pos)) {
            Some(next) => self.go(Point::Test, next.pos, caller),
            None => self.go(Point::Return, Pos::NONE, caller),
        }
    }

    /// The runtime's `unwind_to`, over every stack that there may be. It looks down the calls for
    /// an offer of the target, and stops at the first one that the target's own section runs in.
    pub(super) fn leaps(&mut self, from: At<'s>, target: At<'s>, caller: Pos) -> Vec<Leap> {
        let section = target.landing().root().pos;
        // Each call to look at, and whether the section runs directly within it.
        let first = (caller, from.root().pos == section);
        let (mut pending, mut known) = (vec![first], FxHashSet::from_iter([first]));
        let mut leaps = Vec::new();
        while let Some((site, holds_section)) = pending.pop() {
            if self.offered_by(site).and_then(At::parent).is_some_and(|it| it.pos == target.pos) {
                leaps.push(Leap::Returns(site));
            } else if holds_section {
                leaps.push(Leap::Arrives(site));
            } else if !site.is_some() {
                leaps.push(Leap::Arrives(caller));
            } else {
                let is_waiting = self.story.at(site).root().pos == section;
                let outer = self.callers_of(site).into_iter().map(|outer| (outer, is_waiting));
                pending.extend(outer.filter(|&outer| known.insert(outer)));
            }
        }
        leaps
    }
}
