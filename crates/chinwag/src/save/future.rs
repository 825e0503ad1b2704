//! Compares what would play from a stack of calls with what was to play when a talk was saved.

use rustc_hash::{FxHashMap, FxHashSet};

use super::finder::Finder;
use super::routes::landing;
use super::stack::Place;
use crate::view::{At, Pos, Statement};

/// How many statements are looked at.
const FURTHEST: usize = 2_000;

/// What was to play, each with how often. A section that calls itself has its rest to play again.
pub(super) type Followers = FxHashMap<Pos, usize>;

#[derive(Clone, Copy, Default)]
pub(super) struct Match {
    /// How many of the saved followers would be met.
    pub met: usize,
    /// How many would be met more often than they were to be.
    pub doubles: usize,
    /// How many other statements would run.
    pub strangers: usize,
}

/// Walks on from the last place of a stack, and out through the others. If `has_moved`, the last may
/// have gone into the top of a section that was still to be called. `entered` are the sections that
/// were under way: a later way into one is another visit, and does not lead to this one's followers.
pub(super) fn compare<'r>(
    finder: &Finder<'r>,
    stack: &[Place<'r, '_>],
    followers: &Followers,
    entered: &[Pos],
    has_moved: bool,
) -> Match {
    let (mut found, mut met) = (Match::default(), Followers::default());
    let (mut menu, mut is_expected) = (Pos::NONE, false);
    for &place in stack {
        let outer_menu = std::mem::replace(&mut menu, place.offered(finder));
        let Some(at) = place.statement() else { continue };
        let first = match place {
            Place::After(..) => Some(at),
            Place::Kept(..) | Place::Added(_) => {
                at.block().filter(|_| at.is_line()).or_else(|| at.following(outer_menu))
            }
        };
        for next in ahead(first, outer_menu, followers, entered) {
            if followers.contains_key(&next.pos) {
                *met.entry(next.pos).or_default() += 1;
            } else {
                found.strangers += usize::from(!is_expected);
            }
        }
        if has_moved && matches!(place, Place::Added(_)) && followers.contains_key(&at.pos) {
            is_expected |= *met.entry(at.pos).and_modify(|it| *it += 1).or_insert(1) == 1;
        }
    }
    for (follower, times) in met {
        found.met += times.min(followers[&follower]);
        found.doubles += times.saturating_sub(followers[&follower]);
    }
    found
}

/// The followers and other stamped statements from `first` to the end of its call, with those in
/// the holders and the sections that are no followers themselves.
fn ahead<'r>(
    first: Option<At<'r>>,
    menu: Pos,
    followers: &Followers,
    entered: &[Pos],
) -> Vec<At<'r>> {
    let run = |first: Option<At<'r>>, menu| {
        // A caller's followers are saved though an `end` comes first, which may have been inlined.
        let goes_on =
            |it: &At| !it.always_leaves() || matches!(it.statement(), Statement::End { .. });
        let next = |it: &At<'r>| it.following(menu).filter(|_| goes_on(it));
        Vec::from_iter(std::iter::successors(first, next).take(FURTHEST)).into_iter().rev()
    };
    let (mut pending, mut all) = (Vec::from_iter(run(first, menu)), Vec::new());
    let mut known = FxHashSet::default();
    while let Some(next) = pending.pop().filter(|_| known.len() < FURTHEST) {
        if next.is_removed() || !known.insert(next.pos) {
            continue;
        }
        let is_holder = next.is_if() || next.is_else() || next.is_menu() || next.is_pick();
        let is_follower = followers.contains_key(&next.pos);
        let target = landing(next).filter(|it| !is_follower && !entered.contains(&it.root().pos));
        if is_follower || next.is_remembered() && !is_holder && target.is_none() {
            all.push(next);
        }
        if let Some(offered) = next.offered().filter(|_| !is_follower) {
            pending.push(offered.menu);
        } else if let Some(target) = target {
            pending.extend(run(
                if target.is_section() { target.block() } else { Some(target) },
                Pos::NONE,
            ));
        } else if is_holder {
            pending.extend(next.children());
        }
    }
    all
}
