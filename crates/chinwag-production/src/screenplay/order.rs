//! The order in which a reader meets modules and their uses.

#![deny(clippy::wildcard_enum_match_arm, clippy::match_wildcard_for_single_variants)]

use chinwag::Story;
use chinwag::view::{At, Destination, Instance};
use rustc_hash::FxHashSet;

/// Every instance that plays. The story's start comes first, and a module is followed by its uses
/// and then by the modules that it leads to.
pub fn reading_order(story: &Story) -> Vec<Instance<'_>> {
    let linked = story.linked();
    let start = story.default_start().and_then(|name| linked.find_place(name).ok());
    let (own, modded): (Vec<_>, Vec<_>) =
        linked.shared_copies().partition(|it| !it.module_name().contains(':'));
    let mut waiting = Vec::from_iter(own.into_iter().chain(modded).rev());
    waiting.extend(start.map(|pos| top(linked.at(pos))));
    let (mut order, mut met) = (Vec::new(), FxHashSet::default());
    while let Some(module) = waiting.pop() {
        if !module.plays_sections() || !met.insert(module.index) {
            continue;
        }
        let (mut family, mut led_to) = (vec![module], Vec::new());
        while let Some(instance) = family.pop() {
            order.push(instance);
            let mut uses = Vec::from_iter(instance.uses());
            uses.sort_by_key(|used| used.made_by().map(|it| it.line()));
            family.extend(uses.into_iter().rev());
            led_to.extend(statements(instance).filter_map(|at| match at.statement().exit()? {
                Destination::Fixed(target) => Some(top(target)),
                Destination::Computed(_) => None,
            }));
        }
        waiting.extend(led_to.into_iter().rev().filter(|it| !met.contains(&it.index)));
    }
    order
}

fn top(at: At<'_>) -> Instance<'_> {
    let instance = at.root().instance();
    instance.lineage().last().unwrap_or(instance)
}

/// All that can play in an instance, in order, but for the seats of pools.
pub fn statements(instance: Instance<'_>) -> impl Iterator<Item = At<'_>> {
    let mut waiting = Vec::from_iter(instance.roots().into_iter().rev());
    std::iter::from_fn(move || {
        let (at, first) = (waiting.pop()?, waiting.len());
        waiting.extend(at.pool().is_none().then(|| at.children()).into_iter().flatten());
        waiting[first..].reverse();
        Some(at)
    })
    // Damage can make a statement contain itself.
    .scan(FxHashSet::default(), |met, at| met.insert(at.pos).then_some(at))
}
