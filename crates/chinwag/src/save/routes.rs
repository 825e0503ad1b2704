//! Which section leads to which, and the calls that a talk needs in order to be where its statement
//! now stands.

use std::collections::VecDeque;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::state::State;
use crate::view::{At, Destination, Instance, Linked, Pos, Statement};

/// How many chains of calls are weighed, and how many are tried in finding them.
const MOST_CHAINS: usize = 32;
const MOST_TRIES: usize = 5_000;
/// How many statements of a chain's future are looked at.
const FURTHEST: usize = 2_000;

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

/// How well what would follow a statement matches what followed it when it was saved.
#[derive(Clone, Copy, Default)]
pub(super) struct Match {
    /// How many of those followers would be met.
    pub met: usize,
    /// How many other statements would run before the last of those.
    pub strangers: usize,
    /// How many of the strangers have run before.
    pub repeats: usize,
}

/// Walks on from `statement`, and out through the calls in `chain`.
pub(super) fn compare(
    chain: &[At],
    statement: At,
    followers: &FxHashSet<Pos>,
    state: &State,
) -> Match {
    let offered =
        |site: Option<&At>| site.and_then(|it| it.offered()).map_or(Pos::NONE, |it| it.menu.pos);
    let mut ahead = Vec::new();
    for (depth, &done) in chain.iter().chain([&statement]).enumerate() {
        let menu = offered(depth.checked_sub(1).map(|caller| &chain[caller]));
        let first = done.block().filter(|_| done.is_line()).or_else(|| done.following(menu));
        let rest = std::iter::successors(first, |it| it.following(menu)).take(FURTHEST);
        ahead.extend(Vec::from_iter(rest).into_iter().rev());
    }
    let (mut so_far, mut best, mut opened) = (Match::default(), None, FxHashSet::default());
    for _ in 0..FURTHEST {
        let Some(next) = ahead.pop() else { break };
        let first = ahead.len();
        if followers.contains(&next.pos) {
            so_far.met += usize::from(opened.insert(next.pos));
            best = Some(so_far);
        } else if next.is_removed() || !opened.insert(next.pos) {
        } else if let Some(target) = landing(next) {
            // A new call or jump may lead to followers that were extracted too.
            let inside = next.offered().map_or(target.block(), |offered| Some(offered.menu));
            let inside = if target.is_section() { inside } else { Some(target) };
            let menu = offered(Some(&next));
            ahead.extend(
                std::iter::successors(inside, |it| it.following(menu).filter(|_| !next.is_offer()))
                    .take(FURTHEST),
            );
        } else if next.is_if() || next.is_else() || next.is_menu() || next.is_pick() {
            ahead.extend(next.children());
        } else if next.is_remembered() {
            so_far.strangers += 1;
            so_far.repeats += usize::from(state.is_seen(next));
        }
        ahead[first..].reverse();
        if next.always_leaves()
            && next.parent().is_some_and(At::is_section)
            && followers.contains(&next.pos)
        {
            break;
        }
    }
    best.unwrap_or_default()
}
