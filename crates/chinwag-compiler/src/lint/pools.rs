//! Pools that nothing takes from, weights and cooldowns that no `pick` reads, and once-marks that no
//! offer spends.

use chinwag::view::{At, Destination, Instance, Linked, PickMode, Statement};
use chinwag_syntax::{Diagnostic, Place};
use rustc_hash::FxHashSet;

use super::mentions::{Spot, spot};
use super::rows;
use crate::script::Script;

/// The sections and statements whose weight, or whose cooldown, some `pick` may read.
#[derive(Default)]
struct Read {
    spots: FxHashSet<Spot>,
    pools: FxHashSet<u32>,
    /// A `pick` has a `call {page}`, which may be of any section.
    is_open: bool,
}

impl Read {
    /// `has_own` is whether a child has the attribute itself, which then hides its target's.
    fn add_child(&mut self, child: At, has_own: bool) {
        self.spots.insert(spot(child));
        match child.pick_target().filter(|_| !has_own) {
            Some(Destination::Fixed(_)) => self.spots.extend(child.written_target().map(spot)),
            Some(Destination::Computed(_)) => self.is_open = true,
            None => {}
        }
    }

    fn has(&self, row: At) -> bool {
        self.spots.contains(&spot(row))
            || self.is_open && row.is_section()
            || row.pools().any(|pool| self.pools.contains(&pool.index))
    }
}

pub(super) fn idle<'a>(
    story: &'a Linked<'a>,
    script_of: impl Fn(Instance) -> Option<&'a Script>,
) -> Vec<Diagnostic> {
    let (mut weights, mut cooldowns) = (Read::default(), Read::default());
    let mut taken_from = FxHashSet::default();
    let has_odds = |row: &At| row.weight().or(row.cooldown()).is_some();
    let stated = Vec::from_iter(story.shared_copies().flat_map(rows).filter(has_odds));
    for row in story.shared_copies().flat_map(Instance::pool_rows) {
        let Some((Statement::Pick { mode }, pool)) = row.pool().map(|it| (row.statement(), it))
        else {
            continue;
        };
        taken_from.insert(pool.index);
        weights.pools.extend((mode == PickMode::Random).then_some(pool.index));
        cooldowns.pools.extend((mode != PickMode::Every).then_some(pool.index));
    }
    for row in story.shared_copies().filter(|_| !stated.is_empty()).flat_map(rows) {
        let holder = row.written_parent().map(At::without_overrides);
        let is_random = match holder.map(At::statement) {
            Some(Statement::Pick { mode }) => mode == PickMode::Random,
            // What an override adds may land in any `pick`.
            _ if row.added_by().is_some() => true,
            _ => continue,
        };
        cooldowns.add_child(row, row.cooldown().is_some());
        if is_random {
            weights.add_child(row, row.weight().is_some());
        }
    }

    let mut warnings = Vec::new();
    for pool in story.pools().filter(|it| !taken_from.contains(&it.index)) {
        // Its members need no warnings of their own.
        [&mut weights, &mut cooldowns].into_iter().for_each(|it| _ = it.pools.insert(pool.index));
        let (declared, name) = (pool.declared(), pool.declared().name());
        let Some(script) = script_of(declared.instance) else { continue };
        let place =
            script.sites.get(declared.index as usize).map(|it| script.source.place(it.name));
        warnings.push(
            Diagnostic::warning(place, format!("nothing takes from the pool `{name}`"))
                .with_help(format!("write `pick best from {name}` or `offer from {name}`")),
        );
    }
    let is_only_offered = |it: &At| it.pools().all(|pool| !cooldowns.pools.contains(&pool.index));
    let mut members = Vec::from_iter(story.pools().flat_map(|pool| pool.members()));
    let mut met = FxHashSet::default();
    members.retain(|it| it.own_once().is_some() && is_only_offered(it) && met.insert(it.pos));
    for member in members {
        let Some(script) = script_of(member.instance()) else { continue };
        let place = Place::at_line(&script.source.file, member.line());
        warnings.push(
            Diagnostic::warning(place, "`offer from` does not spend this `[once]`")
                .with_help("an offer does not enter the section, so put `[once]` on its choices"),
        );
    }
    for row in stated {
        let Some(script) = script_of(row.instance()) else { continue };
        let mut warn = |message: &str, help: &str| {
            let place = Place::at_line(&script.source.file, row.line());
            warnings.push(Diagnostic::warning(place, message).with_help(help));
        };
        if row.weight().is_some() && !weights.has(row) {
            warn("no `pick random` reads this `[weight]`", "the other modes take no notice of it");
        }
        if row.cooldown().is_some() && !cooldowns.has(row) {
            let help = "a plain call, a jump and an offer take no notice of it";
            warn("no `pick` reads this `[cooldown]`", help);
        }
    }
    warnings
}
