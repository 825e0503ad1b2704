//! What a scene must know of the rest of the story.

#![deny(clippy::wildcard_enum_match_arm, clippy::match_wildcard_for_single_variants)]

use chinwag::view::{At, Destination, Instance, Pos};
use rustc_hash::{FxHashMap, FxHashSet};

use super::order::statements;

#[derive(Default)]
pub struct Routes<'s> {
    /// The menus that some `offer` brings in.
    offered: FxHashSet<Pos>,
    /// For each section, the rows of others that lead to it.
    ways_in: FxHashMap<Pos, Vec<At<'s>>>,
    /// For each pool, the first row that takes from it. Only that one lists the members.
    listings: FxHashMap<u32, At<'s>>,
}

impl<'s> Routes<'s> {
    pub fn of(order: &[Instance<'s>]) -> Self {
        let (mut routes, mut offered_pools) = (Self::default(), FxHashSet::default());
        for at in order.iter().flat_map(|instance| statements(*instance)) {
            routes.offered.extend(at.offered().map(|it| it.menu.pos));
            routes.add_way(at);
            let Some(pool) = at.pool() else { continue };
            if routes.listings.entry(pool.index).or_insert(at).pos == at.pos {
                at.children().for_each(|seat| routes.add_way(seat));
            }
            if at.menu().is_some() && offered_pools.insert(pool.index) {
                routes.offered.extend(at.children().filter_map(At::offered).map(|it| it.menu.pos));
            }
        }
        routes
    }

    fn add_way(&mut self, at: At<'s>) {
        if let Some(Destination::Fixed(target)) = at.statement().exit()
            && let section = target.arrival().section.pos
            && section != at.root().pos
        {
            self.ways_in.entry(section).or_default().push(at);
        }
    }

    pub fn is_offered(&self, menu: At) -> bool {
        self.offered.contains(&menu.pos)
    }

    pub fn ways_in(&self, section: At) -> &[At<'s>] {
        self.ways_in.get(&section.pos).map_or(&[], Vec::as_slice)
    }

    /// If a row takes from a pool that an earlier one has listed, that one.
    pub fn earlier_listing(&self, at: At) -> Option<At<'s>> {
        self.listings.get(&at.pool()?.index).copied().filter(|first| first.pos != at.pos)
    }
}
