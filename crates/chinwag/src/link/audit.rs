//! Checks that need the finished tree: cycles of offers, jumps that cannot land, and insertions
//! that cannot run.

#![deny(clippy::wildcard_enum_match_arm, clippy::match_wildcard_for_single_variants)]

use rustc_hash::{FxHashMap, FxHashSet};

use super::{GAME, Issue, IssueKind, Linker};
use crate::format::*;
use crate::view::{At, Destination, Linked, Statement};

impl Linker<'_> {
    pub(super) fn audit(&mut self, story: &Linked) {
        self.find_misfits(story);
        let (mut finished, mut may_enter_each) = (FxHashMap::default(), false);
        for (by, target) in self.edits.applied.clone() {
            let (by, target) = (story.at(by), story.at(target));
            may_enter_each |= by.written_block().chain(target.lineage()).any(At::is_each);
            if self.node(by.pos).kind() == NodeKind::Redirect {
                target
                    .children()
                    .last()
                    .into_iter()
                    .chain([target])
                    .for_each(|it| self.check_leap(it));
            }
        }
        let mut offered_pools = FxHashSet::default();
        for instance in story.instances().filter(|instance| instance.role() != Role::Dormant) {
            self.check_landings(
                instance.at(0),
                may_enter_each && instance.overridden().next().is_some(),
            );
            let code = self.code(instance.module());
            for offer in code.list(code.header().offers).map(|node| instance.at(node)) {
                if offer.is_live() && offer.pool().is_none_or(|it| offered_pools.insert(it.index)) {
                    // An `offer from` holds one for each member.
                    let offers = offer.children().chain([offer]);
                    offers.for_each(|offer| self.follow_offers(offer, &mut finished));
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
    /// With `is_rearranged`, overrides may have changed where the module's own jumps land too.
    fn check_landings(&mut self, within: At, is_rearranged: bool) {
        let imports = (0..).zip(self.code_at(within.pos).imports.all());
        let statements = imports
            .filter(|(_, import)| import.kind == Import::STATEMENT && import.overridden == 0);
        let mut targets = statements.map(|(index, _)| within.resolve(index | IMPORTED));
        if is_rearranged || targets.any(|it| obstacle(it).is_some() || each_around(it).is_some()) {
            within.instance().written().for_each(|leap| self.check_leap(leap));
        }
    }

    fn check_leap(&mut self, leap: At) {
        let statement = leap.statement();
        let (Statement::Jump(way) | Statement::Call(way)) = statement else { return };
        let Destination::Fixed(target) = way.destination() else { return };
        let is_inside = target.root().pos == leap.root().pos && !target.is_else();
        // A call has items of its own.
        let lacks_item =
            |each: &At| !statement.leaves() || leap.lineage().all(|it| it.pos != each.pos);
        let cause = obstacle(target).filter(|_| !is_inside).or(each_around(target)
            .filter(lacks_item)
            .map(|_| "it needs the item of a `[for]`, so only a jump within that can lead there"));
        if let Some(cause) = cause.filter(|_| leap.is_live()) {
            let message = format!("{} cannot be a target here: {cause}", self.describe(target.pos));
            let issue =
                Issue::error(IssueKind::Unresolved, self.location(way.written.pos), message);
            self.report(issue.with_other(self.location(target.pos)));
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
                    let [blamed, other] =
                        if offer.is_seat() { [section, offer] } else { [offer, section] };
                    let issue = Issue::error(IssueKind::Skipped, blamed.location(), message);
                    self.report(issue.with_other(other.location()));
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
                    self.check_offered_temps(offer, menu);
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
            self.report(Issue::error(IssueKind::Cycle, offer.location(), message));
        }
    }
}

/// Why no jump from outside its section can lead to a statement.
fn obstacle(target: At) -> Option<&'static str> {
    let root = target.root();
    if target.is_else() {
        Some("it is an `else`; name its `if`, or a statement in it")
    } else if target.is_section() || !target.pos.is_some() {
        None
    } else if !root.is_section() && !root.is_on_end() {
        let cause = "it is a `reword` or part of a patch, and does not play by itself";
        (!target.landing().is_removed()).then_some(cause)
    } else {
        let cause = "its section takes parameters; go to the section instead";
        root.parameters().next().map(|_| cause)
    }
}

/// The innermost `[for]` whose item must be there already when a jump gets to its target.
fn each_around(target: At<'_>) -> Option<At<'_>> {
    let landing = target.landing();
    landing.lineage().skip(usize::from(!landing.is_choice())).find(|it| it.is_each())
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
