//! Bounds the fuel that the runtime spends on `[for]`s, which must not use up its budget.

use chinwag::view::Pos;
use rustc_hash::FxHashMap;

use super::values::Possible;
use super::{Edge, Point, Prover, State};
use crate::search::graph::reaching;

/// Half of the runtime's budget. The rest is left for what is outside any `[for]`.
pub(super) const SAFE_FUEL: i64 = 8_000_000;
/// After a state that costs more, the prover looks at the clock.
pub(super) const SLOW_FUEL: i64 = 10_000;
/// Each of these overstates what the runtime charges.
pub(super) const STATE_FUEL: i64 = 32;
pub(super) const STEP_FUEL: i64 = 2;
const ITEMS_FOR_ONE_FUEL: i64 = 4;

impl Prover<'_> {
    /// Charges the state that is being looked at.
    pub(super) fn spend(&mut self, fuel: i64) {
        let items = self.item.as_ref().and_then(|item| self.items_stood_for.get(&item.0));
        self.cost = self.cost.saturating_add(fuel.saturating_mul(*items.unwrap_or(&1)));
    }

    /// Charges for making, copying or searching a collection.
    pub(super) fn spend_on(&mut self, collection: &Possible) {
        self.spend(self.count(collection).1 / ITEMS_FOR_ONE_FUEL);
    }

    /// The most that all the turns which show nothing may cost. No call may lead back to itself.
    pub(super) fn cost_of_silent_turns(&self) -> i64 {
        const AGAIN: Edge = Edge::Again { is_silent: true };
        let (mut begins, mut ends) =
            (vec![false; self.states.len()], vec![false; self.states.len()]);
        for (from, to) in self.edges(|edge| edge == AGAIN) {
            (ends[from as usize], begins[to as usize]) = (true, true);
        }
        let silent = self.edges(|edge| edge == Edge::Silent);
        let backwards = Vec::from_iter(silent.iter().map(|&(from, to)| (to, from)));
        let (is_after, is_before) = (reaching(&backwards, begins), reaching(&silent, ends));
        let mut known = FxHashMap::default();
        let within = (0..self.states.len()).filter(|&it| is_after[it] && is_before[it]);
        within.fold(0, |all: i64, number| {
            let State { point, at, caller, .. } = self.states[number];
            // A `[for]` is begun once for all of its own turns.
            let turns = self.turns_around(at, usize::from(point == Point::Test));
            let runs = turns.saturating_mul(self.runs_of_call(caller, &mut known));
            all.saturating_add(runs.saturating_mul(self.costs[number]))
        })
    }

    fn turns_around(&self, at: Pos, skipped: usize) -> i64 {
        let around = at.is_some().then(|| self.story.at(at).lineage()).into_iter().flatten();
        let turns = around.skip(skipped).filter_map(|it| self.facts.turns.get(&it.pos));
        turns.fold(1, |all, &turns| turns.max(1).saturating_mul(all))
    }

    fn runs_of_call(&self, site: Pos, known: &mut FxHashMap<Pos, i64>) -> i64 {
        let Some(callers) = self.facts.callers.get(&site) else { return 1 };
        if !known.contains_key(&site) {
            let outer = callers.iter().map(|&it| self.runs_of_call(it, known));
            let outer = outer.fold(0, i64::saturating_add).max(1);
            known.insert(site, outer.saturating_mul(self.turns_around(site, 0)));
        }
        known[&site]
    }
}
