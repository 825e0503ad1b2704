//! Checks that need the finished tree: cycles of offers, jumps that cannot land, and insertions
//! that cannot run.

#![deny(clippy::wildcard_enum_match_arm, clippy::match_wildcard_for_single_variants)]

use rustc_hash::FxHashMap;

use super::{GAME, Issue, IssueKind, Linker};
use crate::format::*;
use crate::view::{At, Destination, Linked, Statement};

impl Linker<'_> {
    pub(super) fn audit(&mut self, story: &Linked) {
        let mut finished = FxHashMap::default();
        for instance in story.instances().filter(|instance| instance.role() != Role::Dormant) {
            self.check_landings(instance.at(0));
            let code = self.code(instance.module());
            for offer in code.list(code.header().offers).map(|node| instance.at(node)) {
                if offer.is_live() {
                    self.follow_offers(offer, &mut finished);
                }
            }
        }
        let mut blocks: FxHashMap<Pos, FxHashMap<Pos, Pos>> = FxHashMap::default();
        for (by, first) in std::mem::take(&mut self.edits.insertions) {
            let inserted = story.at(first);
            let Some(parent) = inserted.parent().filter(|_| inserted.is_live()) else { continue };
            if let Some(&blocker) =
                blocks.entry(parent.pos).or_insert_with(|| blocked_in(parent)).get(&first)
            {
                let message =
                    "this insertion can never run: play does not get past the statement before it";
                let issue =
                    Issue::warning(IssueKind::Unreachable, self.location(by), message.into());
                self.report(issue.with_other(self.location(blocker)));
            }
        }
    }

    /// The compiler sees no ids in other modules, so it cannot tell what a jump there lands on.
    fn check_landings(&mut self, within: At) {
        let obstacle = |landing: At| {
            let root = landing.root();
            if landing.is_else() {
                Some("it is an `else`; name its `if`, or a statement in it")
            } else if landing.is_section() || !landing.pos.is_some() {
                None
            } else if !root.is_section() && !root.is_on_end() {
                let cause = "it is a `reword` or part of a patch, and does not play by itself";
                (!landing.landing().is_removed()).then_some(cause)
            } else {
                let cause = "its section takes parameters; go to the section instead";
                root.parameters().next().map(|_| cause)
            }
        };
        let imports = (0..).zip(self.code_at(within.pos).imports.all());
        let mut statements = imports
            .filter(|(_, import)| import.kind == Import::STATEMENT && import.overridden == 0);
        if statements.all(|(index, _)| obstacle(within.resolve(index | IMPORTED)).is_none()) {
            return;
        }
        for leap in within.instance().written() {
            let (Statement::Jump(way) | Statement::Call(way)) = leap.statement() else { continue };
            let Destination::Fixed(landing) = way.destination() else { continue };
            let is_inside = landing.root().pos == leap.root().pos && !landing.is_else();
            if let Some(cause) = obstacle(landing).filter(|_| !is_inside && leap.is_live()) {
                let message =
                    format!("{} cannot be a target here: {cause}", self.describe(landing.pos));
                let written = self.location(way.written.pos);
                let issue = Issue::error(IssueKind::Unresolved, written, message);
                self.report(issue.with_other(self.location(landing.pos)));
            }
        }
    }

    /// A depth-first walk, in which `finished` is false for the menus on the present path.
    fn follow_offers<'s>(&mut self, first: At<'s>, finished: &mut FxHashMap<Pos, bool>) {
        let mut path: Vec<(At, Pos, Vec<At>)> = vec![(first, Pos::NONE, vec![first])];
        while let Some((_, menu, offers)) = path.last_mut() {
            let Some(offer) = offers.pop() else {
                finished.insert(*menu, true);
                path.pop();
                continue;
            };
            let Statement::Offer { section, .. } = offer.statement() else { continue };
            let Some(menu) = section.first_menu() else {
                // An override may well have taken the last choice away.
                let mut statements =
                    std::iter::successors(section.first_child(), |child| child.next())
                        .take(self.longest_walk);
                if let Some(declared) = section.section()
                    && statements.all(|it| !it.is_menu())
                {
                    let (name, module) = (declared.name(), declared.instance.module_name());
                    let message = format!("`{name}` in `{module}` has no menu to offer");
                    let issue = Issue::error(IssueKind::Skipped, self.location(offer.pos), message);
                    self.report(issue.with_other(self.location(section.pos)));
                }
                continue;
            };
            match finished.get(&menu.pos) {
                Some(true) => {}
                Some(false) => {
                    let steps = path.iter().skip_while(|step| step.1 != menu.pos).skip(1);
                    self.report_offer_cycle(
                        &steps.map(|step| step.0).chain([offer]).collect::<Vec<_>>(),
                    );
                }
                None => {
                    finished.insert(menu.pos, false);
                    path.push((offer, menu.pos, offers_in(menu)));
                }
            }
        }
    }

    fn report_offer_cycle(&mut self, offers: &[At]) {
        let name = |offer: &At| {
            let section = offer.offered().map_or(Pos::NONE, |offered| offered.section.pos);
            format!("`{}`", offer.story.section_name(section))
        };
        let names: Vec<_> = offers.last().into_iter().chain(offers).map(name).collect();
        let message =
            format!("these menus offer each other in a circle: {}", names.join(" offers "));
        // A mod that closes the circle is to blame, so that the game still loads.
        let blamed = offers.iter().find(|offer| self.origin(offer.instance().module()) != GAME);
        if let Some(offer) = blamed.or(offers.last()) {
            self.report(Issue::error(IssueKind::Cycle, self.location(offer.pos), message));
        }
    }
}

/// The children that play cannot get to from the one before, each with that one.
fn blocked_in(parent: At) -> FxHashMap<Pos, Pos> {
    let blocks = |before: &At| {
        if let Statement::Pick { mode } = parent.statement() {
            return mode == PickMode::First && before.has_text() && before.is_certain();
        }
        let is_said = before.is_line() && before.is_certain();
        let last = if is_said { before.children().last() } else { Some(*before) };
        !parent.is_menu() && last.is_some_and(At::always_leaves)
    };
    let pairs = parent.children().zip(parent.children().skip(1));
    pairs
        .filter(|(before, _)| blocks(before))
        .map(|(before, child)| (child.pos, before.pos))
        .collect()
}

/// The offers among a menu's choices, those in its picks included.
fn offers_in(menu: At) -> Vec<At> {
    let mut items = vec![menu];
    let mut next = 0;
    while let Some(&holder) = items.get(next).filter(|_| next < menu.story.longest_walk) {
        if !holder.is_offer() {
            items.extend(holder.children().filter(|item| item.is_pick() || item.is_offer()));
        }
        next += 1;
    }
    items.retain(|item| item.is_offer());
    items
}
