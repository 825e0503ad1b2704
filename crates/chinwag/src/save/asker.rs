//! Finds the statement that a talk was working out when it was saved in the middle of a query.

use rustc_hash::FxHashSet;

use super::finder::Finder;
use super::routes::{compare, landing, with_block};
use super::schema::Level;
use crate::state::State;
use crate::view::{At, Pos, Source, Term};

/// A statement that waits for a query is worked out again, so the talk must stand at the one that
/// asks. That changes when a row is wrapped in an `if`, and an unstamped row changes its id when it moves.
pub(super) fn asker<'r>(
    finder: &Finder<'r>,
    level: &Level,
    found: Option<At<'r>>,
    query: u32,
    state: &State,
) -> Option<At<'r>> {
    if found.is_some_and(|found| asks(found, query)) {
        return found;
    }
    let inner = level.at.first().and_then(|name| finder.named(name.trim_start_matches('^')));
    let above = Vec::from_iter(level.above.iter().filter_map(|name| finder.named(name)));
    let is_ahead =
        |it: &At| !above.iter().any(|line| line.lineage().any(|holder| holder.pos == it.pos));
    let outer = inner.map(At::successor).into_iter().flat_map(|inner| leading_to(finder, inner));
    if let Some(asker) = outer.filter(is_ahead).find(|&it| asks(it, query)) {
        return Some(asker);
    } else if found.is_some() {
        return found;
    }
    let survivors = level.survivors(finder);
    let followers = FxHashSet::from_iter(survivors.iter().map(|it| it.pos));
    let near =
        level.home(finder).into_iter().chain(survivors.into_iter().chain(above).map(At::root));
    let near = near.collect::<Vec<_>>();
    let sections = finder.routes().outwards(near.clone()).take(NEAR_SECTIONS);
    let is_new = |it: &At| !it.is_remembered() && !it.is_else() && !followers.contains(&it.pos);
    let candidates = sections.flat_map(with_block).filter(is_new).filter(|&it| asks(it, query));
    let score = |candidate: At<'r>| {
        let chains =
            near.iter().take(1).flat_map(|&origin| finder.routes().chains(origin, candidate));
        let found =
            chains.chain([Vec::new()]).map(|chain| compare(&chain, candidate, &followers, state));
        found.filter(|it| it.strangers == 0).map(|it| it.met).max()
    };
    let scored =
        Vec::from_iter(candidates.take(NEAR_SECTIONS).filter_map(|it| Some((score(it)?, it))));
    let most =
        scored.iter().map(|it| it.0).max().filter(|&most| most > 0 || followers.is_empty())?;
    let mut best = scored.into_iter().filter(|it| it.0 == most);
    best.next().filter(|_| best.next().is_none()).map(|it| it.1)
}

/// How many sections are searched for a statement with no id to go by.
const NEAR_SECTIONS: usize = 64;

/// A statement, and outwards the holders and lone calls by which play gets to it.
pub(super) fn leading_to<'r>(finder: &Finder<'r>, inner: At<'r>) -> impl Iterator<Item = At<'r>> {
    let outer = move |inner: &At<'r>| {
        let parent = inner.parent()?;
        if !parent.is_section() {
            return Some(parent)
                .filter(|it| it.is_if() || it.is_else() || it.is_pick() || it.is_menu());
        }
        let &[site] = finder.routes().ways_in(parent) else { return None };
        Some(site)
    };
    std::iter::successors(Some(inner), outer).take(NEAR_SECTIONS)
}

/// Whether working a statement out may put a query to the game.
fn asks(statement: At, query: u32) -> bool {
    let (mut statements, mut exprs, mut known) =
        (vec![statement], Vec::new(), FxHashSet::<(Pos, u32)>::default());
    while let Some(next) = statements.pop() {
        if !known.insert((next.pos, u32::MAX)) {
            continue;
        }
        // A `pick` or menu tests its children, and they the sections that they lead to.
        let tests_all = next.is_pick() || next.is_menu();
        statements.extend(next.children().filter(|child| tests_all || child.is_else()));
        let is_tested = next.is_offer() || next.parent().is_some_and(At::is_pick);
        statements.extend(
            landing(next).filter(|_| is_tested).into_iter().chain(next.offered().map(|it| it.menu)),
        );
        exprs.extend(next.expressions());
        exprs.extend(next.is_phrase().then(|| next.text().expressions()).into_iter().flatten());
        while let Some(expr) = exprs.pop() {
            let (instance, number) = expr.key();
            if !known.insert((Pos { instance, node: u32::MAX }, number)) {
                continue;
            }
            exprs.extend(expr.operands());
            let term = expr.term();
            if matches!(term, Term::Ask(call) if call.global == query) {
                return true;
            } else if let Term::Available(target) = term {
                statements.push(target.landing());
            } else if let Term::Read { source, .. } = term {
                match source {
                    Source::Extern(global) if global == query => return true,
                    Source::Param(value) | Source::Let { value, .. } => exprs.push(value),
                    Source::Phrase(phrase) => statements.push(phrase),
                    Source::Extern(_) | Source::Variable(_) | Source::Unbound => {}
                }
            }
        }
    }
    false
}
