//! Where a reader goes next, in words.

#![deny(clippy::wildcard_enum_match_arm, clippy::match_wildcard_for_single_variants)]

use std::iter::successors;

use chinwag::view::{At, Destination, Exprs, Pos, Statement};

use super::prose::{Prose, prose};
use super::terms::Teller;

pub const OVER: &str = "the scene is over";
/// How far into branches it is worth looking for a way through.
const FARTHEST_LOOK: usize = 8;
const MOST_REMOVED: usize = 1 << 20;

/// The first statement from here on that has not been removed.
fn live(from: Option<At<'_>>) -> Option<At<'_>> {
    let onwards = successors(from, |at| at.following(Pos::NONE));
    onwards.take(MOST_REMOVED).find(|at| !at.is_removed())
}

/// The statement at which a jump or call goes on, unless that is its scene's end.
pub fn landing(target: At<'_>) -> Option<At<'_>> {
    live(Some(target.arrival().landing))
}

/// Where a jump, call or offer leads, and with what.
pub fn destination<'s>(teller: &Teller<'s>, to: Destination<'s>, args: Exprs<'s>) -> Prose {
    let target = match to {
        Destination::Fixed(target) => target,
        Destination::Computed(scene) => {
            return prose!["the scene that is held in ", teller.value(scene)];
        }
    };
    let section = target.arrival().section;
    let place = match landing(target) {
        Some(landing) => teller.link(landing).into(),
        None => prose!["the end of ", teller.link(section)],
    };
    let given = section.parameters().zip(args);
    let given = given.map(|((name, _), arg)| prose![Prose::name(name), " is ", teller.value(arg)]);
    match Prose::list(given, " and ") {
        none if none.is_empty() => place,
        given => prose![place, ", where ", given],
    }
}

/// What comes after a statement and all its branches: `go to 4.2`.
pub fn onward<'s>(teller: &Teller<'s>, at: At<'s>) -> Prose {
    let Some(next) = live(at.following(Pos::NONE)) else { return OVER.into() };
    if next.repeats() && at.lineage().skip(1).any(|outer| outer.pos == next.pos) {
        return prose!["go back to ", teller.link(next), " for the next item"];
    }
    // A row that only leads elsewhere need not be looked up.
    if let Statement::Jump(way) = next.statement()
        && next.is_certain()
        && way.args().next().is_none()
    {
        return prose!["go to ", destination(teller, way.destination(), way.args())];
    }
    prose!["go to ", teller.link(next)]
}

/// Whether play may get to the end of a statement's block.
pub fn runs_out(at: At) -> bool {
    !block_leaves(at, FARTHEST_LOOK)
}

fn block_leaves(at: At, depth: usize) -> bool {
    let last = at.children().filter(|child| !child.is_else()).last();
    depth > 0 && last.is_some_and(|last| leaves(last, depth - 1))
}

fn leaves(at: At, depth: usize) -> bool {
    let branch_leaves = |branch: At| block_leaves(branch, depth);
    if at.is_if() && !at.is_each() {
        let has_else = at.branches().last().is_some_and(|it| it.is_else() && it.is_certain());
        return has_else && at.branches().all(branch_leaves);
    }
    if at.is_menu() {
        let is_sure = |choice: At| {
            choice.is_certain() && choice.choice_rules(at).needs.iter().all(Option::is_none)
        };
        return at.is_certain()
            && at.children().all(|choice| choice.is_choice() && branch_leaves(choice))
            && at.children().any(is_sure);
    }
    at.always_leaves() || at.is_line() && at.is_certain() && branch_leaves(at)
}
