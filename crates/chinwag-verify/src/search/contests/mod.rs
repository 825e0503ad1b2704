//! The picks that take the highest child that passes: `first`, `best` and `specific`. What each
//! child's conditions say tells which children can pass together, and which always do.

mod claims;
mod needs;

use std::cmp::Reverse;
use std::sync::Arc;

use chinwag::view::{At, Destination, Expr, Linked, PickMode, Pos, Statement, Term};
use rustc_hash::FxHashMap;

use super::reads::{Reader, Use};
pub(super) use claims::Claim;
use claims::{Claims, Test};
pub(super) use needs::Needs;

/// Conditions that have more terms and joints than this are not taken apart.
const MOST_PARTS: usize = 100;

/// The children of a pick. Rows that take from one pool in one way share it.
pub(super) struct Contest {
    /// The highest first. A child is left out if it has no one standing.
    pub entrants: Vec<Entrant>,
    /// For each child of a `best` or `specific`, the first of those with which it may tie. Only
    /// among those does it matter which was taken longest ago.
    pub tiers: Option<Vec<Option<usize>>>,
}

pub(super) struct Entrant {
    /// Among the children.
    pub place: usize,
    pub standing: i64,
    pub needs: Vec<Need>,
    /// It passes whenever it has all that it needs: it is never spent, and never cools down.
    pub is_steady: bool,
    may_fault: bool,
}

/// That a term holds, or else that it fails.
pub(super) struct Need {
    /// By its key.
    pub term: (u32, u32),
    pub holds: bool,
    /// It has none if it may come out differently when it is worked out again.
    pub claim: Option<Claim>,
}

impl Entrant {
    pub fn claims(&self) -> impl Iterator<Item = Claim> + Clone {
        self.needs.iter().filter_map(|need| need.claim)
    }
}

/// Where a child leads, if that is written out.
pub(super) fn fixed_target(child: At<'_>) -> Option<At<'_>> {
    let Destination::Fixed(target) = child.pick_target()? else { return None };
    Some(target)
}

/// The terms that some conditions come to, each with whether it must hold or else fail.
pub(super) fn terms_of<'s>(
    conditions: impl Iterator<Item = Expr<'s>>,
) -> Option<Vec<(Expr<'s>, bool)>> {
    let (mut pending, mut terms) = (Vec::from_iter(conditions.map(|it| (it, true))), Vec::new());
    for _ in 0..MOST_PARTS {
        let Some((term, holds)) = pending.pop() else { return Some(terms) };
        let term = term.resolved();
        match (term.term(), holds) {
            (Term::Not(inner), _) => pending.push((inner, !holds)),
            (Term::And(left, right), true) | (Term::Or(left, right), false) => {
                pending.extend([(right, holds), (left, holds)])
            }
            _ => terms.push((term, holds)),
        }
    }
    None
}

fn leads_anywhere(child: At) -> bool {
    matches!(child.pick_target(), Some(Destination::Computed(_)))
}

/// Whether a pick may pass over a child because it has lately taken it.
pub(super) fn may_cool(child: At) -> bool {
    let stated = child.cooldown().or_else(|| fixed_target(child)?.cooldown());
    stated.map_or(leads_anywhere(child), |runs| runs > 0)
}

pub(super) fn priority(child: At) -> i32 {
    let own = Some(child.priority()).filter(|&own| own != 0);
    own.or(fixed_target(child).map(At::priority)).unwrap_or(0)
}

pub(super) fn is_weightless(child: At, mode: PickMode) -> bool {
    mode == PickMode::Random && child.weight().or_else(|| fixed_target(child)?.weight()) == Some(0)
}

/// `known` has read the whole story.
pub(super) fn contests(
    story: &Linked,
    statements: &[Pos],
    known: &Reader,
) -> FxHashMap<Pos, Arc<Contest>> {
    let mut judge = Judge { keeps_dice: known.keeps_dice, ..Judge::default() };
    judge.reader.fears_phrases = known.passes_risky_phrase;
    let (mut all, mut of_pools) = (FxHashMap::default(), FxHashMap::default());
    for pick in statements.iter().map(|&pos| story.at(pos)) {
        let Statement::Pick { mode } = pick.statement() else { continue };
        if mode == PickMode::First || mode.goes_by_standing() {
            let mut make = || Arc::new(judge.contest(pick, mode));
            let contest = match pick.pool() {
                Some(pool) => of_pools.entry((pool.index, mode as u8)).or_insert_with(make).clone(),
                None => make(),
            };
            all.insert(pick.pos, contest);
        }
    }
    all
}

#[derive(Default)]
struct Judge {
    claims: Claims,
    reader: Reader,
    keeps_dice: bool,
}

impl Judge {
    fn contest(&mut self, pick: At, mode: PickMode) -> Contest {
        let children = pick.children().enumerate();
        let mut entrants =
            Vec::from_iter(children.filter_map(|(place, child)| self.entrant(place, child, mode)));
        entrants.sort_by_key(|entrant| Reverse(entrant.standing));
        let is_whole = mode.goes_by_standing() && entrants.len() == pick.children().count();
        Contest { tiers: is_whole.then(|| tiers(&entrants)), entrants }
    }

    fn entrant(&mut self, place: usize, child: At, mode: PickMode) -> Option<Entrant> {
        let target = fixed_target(child);
        let gates = || [child].into_iter().chain(target.map(At::landing));
        if child.is_if() || child.is_pick() || leads_anywhere(child) || gates().any(At::is_each) {
            return None;
        }
        let terms = if mode == PickMode::Specific { gates().map(At::terms).sum() } else { 0 };
        let standing = match mode.goes_by_standing() {
            true => At::standing(priority(child), terms),
            false => -(place as i64),
        };
        let is_steady = !may_cool(child) && gates().all(|gate| gate.once().is_none());
        let conditions = || gates().flat_map(At::conditions);
        let needs = terms_of(conditions())?.into_iter().map(|(term, holds)| {
            let claim = self.is_settled(term).then(|| self.claims.of(term, holds));
            Need { term: term.key(), holds, claim }
        });
        let needs = needs.collect();
        let (_, may_fault) = self.reader.collect(|reader| reader.all(conditions(), &Use::Truth));
        Some(Entrant { place, standing, needs, is_steady, may_fault })
    }

    /// Whether a term has one value for all the children of a pick.
    fn is_settled(&mut self, term: Expr) -> bool {
        self.reader.rolls = false;
        let (cells, story) = (self.reader.cells_of([term], &Use::Truth), term.statement().story);
        let may_roll = self.keeps_dice && cells.iter().any(|cell| cell.may_hold_phrase(story));
        !(self.reader.rolls || self.reader.has_given_up || may_roll)
    }
}

fn tiers(entrants: &[Entrant]) -> Vec<Option<usize>> {
    let mut tiers = vec![None; entrants.len()];
    let equals = entrants.chunk_by(|a, b| a.standing == b.standing);
    let mut pending: Vec<Vec<&Entrant>> = equals.map(|it| it.iter().collect()).collect();
    while let Some(tier) = pending.pop() {
        // Whether a member is tested at all hangs on its rank against those that cannot tie with it.
        let is_safe = tier.iter().all(|entrant| !entrant.may_fault);
        match tier[0].claims().filter(|_| is_safe).find_map(|it| apart_by(&tier, it.subject)) {
            Some(smaller) => pending.extend(smaller),
            None if tier.len() == 1 => {}
            None => tier.iter().for_each(|it| tiers[it.place] = Some(tier[0].place)),
        }
    }
    tiers
}

/// Splits some entrants by the value that they need a subject to have, if all need one.
fn apart_by<'e>(tier: &[&'e Entrant], subject: u32) -> Option<Vec<Vec<&'e Entrant>>> {
    let mut by_value = FxHashMap::<Test, Vec<_>>::default();
    for &entrant in tier {
        let is_exact = |it: &Claim| it.subject == subject && matches!(it.test, Test::Is(_));
        by_value.entry(entrant.claims().find(is_exact)?.test).or_default().push(entrant);
    }
    (by_value.len() > 1).then(|| by_value.into_values().collect())
}
