//! Which section leads to which, and the calls that a talk needs in order to be where its statement
//! now stands.

use std::collections::VecDeque;

use rustc_hash::{FxHashMap, FxHashSet};

use super::finder::Finder;
use crate::order::only;
use crate::view::{At, Destination, Instance, Linked, Pos, Statement};

/// How many chains of calls are weighed, and how many are tried in finding them.
const MOST_CHAINS: usize = 32;
const MOST_TRIES: usize = 5_000;
/// How far out from a statement its holders are followed.
const MOST_HOLDERS: usize = 64;

/// The jumps, calls and offers that name their targets.
pub(super) struct Routes<'r> {
    /// By the section that each is in, with the section that it leads to.
    exits: FxHashMap<Pos, Vec<(At<'r>, At<'r>)>>,
    /// By the section that each leads to.
    ways_in: FxHashMap<Pos, Vec<At<'r>>>,
}

/// Where a jump, call or offer lands, unless only play can tell.
pub(super) fn landing(site: At<'_>) -> Option<At<'_>> {
    let Destination::Fixed(target) = site.statement().exit()? else { return None };
    Some(target.landing()).filter(|landing| landing.pos.is_some())
}

/// A statement and all that is in its block, as it plays.
pub(super) fn with_block(top: At<'_>) -> impl Iterator<Item = At<'_>> {
    let mut pending = vec![top];
    let all = std::iter::from_fn(move || {
        let (next, first) = (pending.pop()?, pending.len());
        pending.extend(next.children());
        pending[first..].reverse();
        Some(next)
    });
    all.take(top.story.longest_walk)
}

/// Whether jumps alone can lead from where a call lands to a statement's section.
pub(super) fn jumps_lead(from: At, to: At) -> bool {
    let (mut pending, mut known) = (vec![from.root()], FxHashSet::default());
    while let Some(section) = pending.pop() {
        if section.pos == to.root().pos {
            return true;
        }
        for jump in with_block(section).filter(|it| matches!(it.statement(), Statement::Jump(_))) {
            // One that only play can tell may lead anywhere.
            let Some(next) = landing(jump).map(At::root) else { return true };
            pending.extend(known.insert(next.pos).then_some(next));
        }
    }
    false
}

impl<'r> Routes<'r> {
    pub fn of(story: &'r Linked<'r>) -> Self {
        let mut routes = Self { exits: FxHashMap::default(), ways_in: FxHashMap::default() };
        for root in story.instances().filter(|it| it.plays_sections()).flat_map(Instance::roots) {
            for (site, landing) in with_block(root).filter_map(|site| Some((site, landing(site)?)))
            {
                routes.exits.entry(root.pos).or_default().push((site, landing.root()));
                routes.ways_in.entry(landing.root().pos).or_default().push(site);
            }
        }
        routes
    }

    fn exits(&self, section: At) -> &[(At<'r>, At<'r>)] {
        self.exits.get(&section.pos).map_or(&[], Vec::as_slice)
    }

    pub fn ways_in(&self, section: At) -> &[At<'r>] {
        self.ways_in.get(&section.pos).map_or(&[], Vec::as_slice)
    }

    /// These sections and those that they lead to, the nearest first.
    pub fn outwards(&self, from: Vec<At<'r>>) -> impl Iterator<Item = At<'r>> {
        let mut known = FxHashSet::from_iter(from.iter().map(|section| section.pos));
        let mut pending = VecDeque::from(from);
        std::iter::from_fn(move || {
            let section = pending.pop_front()?;
            pending.extend(
                self.exits(section).iter().map(|exit| exit.1).filter(|it| known.insert(it.pos)),
            );
            Some(section)
        })
    }

    /// The first section that fits, going out from some instances.
    pub fn nearest(&self, starts: &[Instance<'r>], fits: impl Fn(At) -> bool) -> Option<At<'r>> {
        let roots = starts.iter().flat_map(|start| start.roots()).collect();
        self.outwards(roots).take(MOST_TRIES).find(|&section| fits(section))
    }

    /// The calls and offers on each of the shortest ways from a section to a statement.
    pub fn chains(&self, from: At<'r>, to: At<'r>) -> Vec<Vec<At<'r>>> {
        let (goal, mut chains) = (to.root().pos, Vec::new());
        let mut pending = VecDeque::from([(from, Vec::<At>::new())]);
        // An offer plays nothing of its section but the choices of one menu.
        let can_follow = |sites: &[At], inner: At| {
            let menu = sites.last().and_then(|last| last.offered()).map(|offered| offered.menu.pos);
            menu.is_none_or(|menu| inner.lineage().any(|holder| holder.pos == menu))
        };
        for _ in 0..MOST_TRIES {
            let Some((section, sites)) = pending.pop_front().filter(|_| chains.len() < MOST_CHAINS)
            else {
                break;
            };
            if section.pos == goal {
                let waiting =
                    sites.iter().filter(|site| !matches!(site.statement(), Statement::Jump(_)));
                chains.extend(can_follow(&sites, to).then(|| waiting.copied().collect()));
                continue;
            }
            let is_passed =
                |next: At| next.pos == from.pos || sites.iter().any(|it| it.root().pos == next.pos);
            for &(site, next) in
                self.exits(section).iter().take(MOST_TRIES.saturating_sub(pending.len()))
            {
                if next.pos != section.pos && !is_passed(next) && can_follow(&sites, site) {
                    pending.push_back((next, [&sites[..], &[site]].concat()));
                }
            }
        }
        chains
    }
}

/// A statement, and outwards the holders, sections and lone calls by which play gets to it.
pub(super) fn leading_to<'r>(finder: &Finder<'r>, inner: At<'r>) -> impl Iterator<Item = At<'r>> {
    let outer = move |inner: &At<'r>| {
        // A call in a used module stands in its shared copy too, where nothing plays it.
        let is_idle = |it: &At| finder.is_idle(it.instance());
        let sites = finder.routes().ways_in(*inner);
        let site = only(sites.iter().filter(|it| sites.len() == 1 || !is_idle(it)));
        let holder = || inner.parent().filter(|it| !it.has_text() && !it.is_on_end());
        site.copied().filter(|_| inner.is_section()).or_else(holder)
    };
    std::iter::successors(Some(inner), outer).take(MOST_HOLDERS)
}
