//! Lays a saved talk's calls out again, where statements have been extracted into sections, inlined,
//! or moved across a call.
//!
//! A level whose statement is in the section that it was in, under a call that is still there,
//! stays as it is. For any other, each way to its statement is weighed by how well what would then
//! play matches what was to play when the talk was saved.

use std::cmp::Reverse;

use rustc_hash::FxHashSet;

use super::finder::Finder;
use super::future::{Followers, Match, compare};
use super::routes::{jumps_lead, landing};
use super::schema::Level;
use crate::view::{At, Pos, Statement};

/// How many of the calls under a statement may be laid out again for its sake.
const DEEPEST_CUT: usize = 6;

/// One place on the new stack.
#[derive(Clone, Copy)]
pub(super) enum Place<'r, 'c> {
    /// A saved level at its statement.
    Kept(&'c Level<'c>, At<'r>),
    /// A saved level whose statement is gone, at the first survivor of what followed it.
    After(&'c Level<'c>, Option<At<'r>>),
    /// A call or offer that has come since, and is now under way.
    Added(At<'r>),
}

impl<'r, 'c> Place<'r, 'c> {
    pub fn statement(self) -> Option<At<'r>> {
        match self {
            Self::Kept(_, at) | Self::Added(at) => Some(at),
            Self::After(_, at) => at,
        }
    }

    pub fn level(self) -> Option<&'c Level<'c>> {
        match self {
            Self::Kept(level, _) | Self::After(level, _) => Some(level),
            Self::Added(_) => None,
        }
    }

    pub fn is_gone(self) -> bool {
        matches!(self, Self::After(..))
    }

    /// The menu at whose end play comes back here.
    pub fn offered(self, finder: &Finder<'r>) -> Pos {
        let menu = match self {
            Self::Kept(level, site) => level.offered_menu(finder, Some(site)),
            Self::After(level, _) => level.offered_menu(finder, None),
            Self::Added(site) => site.offered().map(|offered| offered.menu),
        };
        menu.map_or(Pos::NONE, |menu| menu.pos)
    }
}

/// `found` has each level's statement, if the story still has it.
pub(super) fn lay_out<'r, 'c>(
    finder: &Finder<'r>,
    levels: &'c [Level<'c>],
    found: &[Option<At<'r>>],
) -> Vec<Place<'r, 'c>> {
    let mut places = Vec::new();
    for (index, (level, found)) in levels.iter().zip(found).enumerate() {
        let place = match *found {
            Some(statement) => Place::Kept(level, statement),
            None => Place::After(level, level.survivor(finder)),
        };
        let levels = &levels[index.saturating_sub(DEEPEST_CUT)..=index];
        if let Some(way) = Search::of(finder, levels, &places, place).and_then(|it| it.best()) {
            places.truncate(way.cut);
            places.extend(way.sites.into_iter().map(Place::Added));
        }
        places.push(place);
    }
    places
}

/// Whether the story has no way from a saved call to the statement that was playing under it.
fn is_cut_off(callers: &[Place], place: Place) -> bool {
    let ([.., Place::Kept(_, call)], Place::Kept(level, at)) = (callers, place) else {
        return false;
    };
    level.is_under_way() && landing(*call).map_or(call.is_if(), |it| !jumps_lead(it, at))
}

/// The sections in which a talk stands with no call to say how: it never entered them, its call
/// does not lead there, or they had played before the call that was added. Rows have moved, and
/// a save with no outline does not tell from where.
pub(super) fn stranded<'r>(finder: &Finder<'r>, places: &[Place<'r, '_>]) -> Vec<At<'r>> {
    let (mut all, mut caller) = (Vec::new(), None);
    for (index, place) in places.iter().enumerate().filter(|_| !finder.is_outlined()) {
        let Some(statement) = place.statement() else { continue };
        let (root, called) = (statement.root(), caller.replace(statement).and_then(landing));
        let comes_back = |site: &At| !matches!(site.statement(), Statement::Jump(_));
        let is_extracted = !statement.is_section()
            && finder.is_unentered(root)
            && called.is_none_or(|it| it.root().pos != root.pos)
            && finder.routes().ways_in(root).iter().any(comes_back);
        let is_guessed =
            matches!(places[..index], [.., Place::Added(_)]) && finder.had_played(root);
        let is_unsure = is_extracted || is_guessed || is_cut_off(&places[..index], *place);
        all.extend(is_unsure.then_some(root));
    }
    all
}

/// A way to a statement: the first `cut` places, and then some calls and offers.
struct Way<'r> {
    cut: usize,
    sites: Vec<At<'r>>,
    /// Whether it is better than leaving the stack alone, if what follows matches as well.
    wins_ties: bool,
}

struct Search<'s, 'r, 'c> {
    finder: &'s Finder<'r>,
    callers: &'s [Place<'r, 'c>],
    place: Place<'r, 'c>,
    statement: At<'r>,
    /// The section that it was in, if the save tells and the story still has that.
    home: Option<At<'r>>,
    has_stayed: bool,
    /// What was to play, after it and after its callers.
    survivors: Vec<At<'r>>,
    /// The sections that it and its callers were in, if the save tells, and where its calls are.
    entered: Vec<Pos>,
}

impl<'s, 'r, 'c> Search<'s, 'r, 'c> {
    /// `None` if there is no call for one.
    fn of(
        finder: &'s Finder<'r>,
        levels: &[Level],
        callers: &'s [Place<'r, 'c>],
        place: Place<'r, 'c>,
    ) -> Option<Self> {
        let (level, statement) =
            (place.level().filter(|it| it.is_under_way())?, place.statement()?);
        // Format 1 does not tell its section, but its call and what followed it may.
        let seems_so = || {
            let called = callers.last().and_then(|caller| landing(caller.statement()?));
            let called = called.filter(|_| !finder.had_played(statement.root()));
            let mut around = level.survivors(finder).into_iter().chain(called);
            around.all(|it| it.root().pos == statement.root().pos) && !is_cut_off(callers, place)
        };
        let has_stayed = level.was_beside(finder, statement)
            || level.section.is_none() && level.on_end.is_none() && seems_so();
        if has_stayed && !callers.last().is_some_and(|caller| caller.is_gone()) {
            return None;
        }
        let survivors = levels.iter().rev().flat_map(|level| level.survivors(finder)).collect();
        let calls = callers.iter().rev().take(DEEPEST_CUT).filter(|it| !it.is_gone());
        let homes = levels.iter().filter_map(|it| it.home(finder));
        let entered = homes.chain(calls.filter_map(|it| it.statement())).map(|it| it.root().pos);
        Some(Self {
            finder,
            callers,
            place,
            statement,
            home: level.home(finder),
            has_stayed,
            survivors,
            entered: entered.collect(),
        })
    }

    /// The ways that keep `cut` places, from the section that was running above those.
    fn ways(&self, cut: usize) -> Vec<Way<'r>> {
        let (finder, dropped) = (self.finder, &self.callers[cut..]);
        let origin = match dropped.first() {
            None => self.home,
            Some(Place::After(level, _)) => level.home(finder),
            Some(&caller) => caller.statement().map(At::root),
        };
        let mut origins = Vec::from_iter(origin);
        if origin.is_none() {
            let called = self.callers[..cut].last().and_then(|it| landing(it.statement()?));
            let own = Some(self.statement).filter(|_| !dropped.is_empty() && !self.has_stayed);
            let mut known = FxHashSet::default();
            let roots = called.into_iter().chain(own).chain(self.survivors.iter().copied());
            origins.extend(roots.map(At::root).filter(|root| known.insert(root.pos)));
            let is_reached = |it: &At| called.is_none_or(|from| jumps_lead(from, *it));
            origins.retain(|it| finder.is_outlined() || is_reached(it));
        }
        let mends_a_loss = dropped.iter().any(|it| it.is_gone());
        let chains = origins.into_iter().flat_map(|it| finder.routes().chains(it, self.statement));
        let way = |sites: Vec<At<'r>>| {
            let is_extracted = || {
                let root = self.statement.root();
                let called = sites.last().and_then(|&it| landing(it));
                dropped.is_empty()
                    && called.is_some_and(|it| it.pos == root.pos)
                    && finder.is_unentered(root)
            };
            // It has moved out to the section of its call, or that call has been inlined.
            let is_out = dropped.len() == 1 && sites.is_empty() && is_cut_off(dropped, self.place);
            let is_sure = origin.is_some() && (finder.is_outlined() || is_out) || is_extracted();
            Way { cut, wins_ties: is_sure || mends_a_loss, sites }
        };
        chains.map(way).collect()
    }

    fn best(&self) -> Option<Way<'r>> {
        let (len, mut followers) = (self.callers.len(), Followers::default());
        self.survivors.iter().for_each(|it| *followers.entry(it.pos).or_default() += 1);
        let first = len.saturating_sub(DEEPEST_CUT);
        let has_moved = !self.has_stayed;
        let judge = |cut: usize, sites: &[At<'r>]| {
            let keeps_calls = self.callers[cut..].iter().all(|it| it.is_gone());
            let added = sites.iter().map(|&site| Place::Added(site));
            let stack = self.callers[first..cut].iter().copied().chain(added).chain([self.place]);
            compare(
                self.finder,
                &Vec::from_iter(stack),
                &followers,
                &self.entered,
                has_moved && keeps_calls,
            )
        };
        let rank = |it: Match| (it.met, Reverse(it.doubles));
        let alone = judge(len, &[]);
        let is_better = |way: &Way, found: Match| {
            // Where a statement has not moved, another call is no heir unless just the same follows it.
            let is_alike = has_moved || found.strangers <= alone.strangers;
            rank(found) > rank(alone) || way.wins_ties && rank(found) == rank(alone) && is_alike
        };
        let cuts = (first..=len).rev().filter(|&cut| {
            !self.has_stayed || cut < len && self.callers[cut..].iter().all(|it| it.is_gone())
        });
        let ways = cuts.flat_map(|cut| self.ways(cut)).map(|way| (judge(way.cut, &way.sites), way));
        // What follows a call may have been renamed or added to. That is no reason to leave the call,
        // if the statement is in the section that it leads to, or has been extracted into a new one.
        let root = self.statement.root();
        let is_extracted = !self.finder.former().has_played_anywhere(root.id());
        let is_needed = |place: &&Place| {
            matches!(**place, Place::Kept(_, call)
                if is_extracted || landing(call).is_some_and(|it| it.root().pos == root.pos))
        };
        let best = ways.filter(|(found, way)| is_better(way, *found)).min_by_key(|(found, way)| {
            let losses = self.callers[first..way.cut].iter().filter(|it| it.is_gone()).count();
            let abandoned = self.callers[way.cut..].iter().filter(is_needed).count();
            (Reverse(rank(*found)), abandoned, found.strangers, losses, way.sites.len())
        });
        best.map(|(_, way)| way)
    }
}
