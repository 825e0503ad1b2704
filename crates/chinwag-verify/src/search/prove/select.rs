//! Which statement may run in the place of one that is tested: itself, a branch of an `if`, or a
//! child of a `pick`.

use chinwag::view::{At, Destination, PickMode, Pos, Statement};
use rustc_hash::FxHashMap;

use super::Prover;
use super::cost::STATE_FUEL;
use super::eval::EXPRESSION_STEPS;
use super::values::Truth;
use crate::search::contests::{Claim, Contest, Entrant, Need, Needs, is_weightless, may_cool};

/// What may run in a statement's place, each with whether it is sure to.
pub(super) type Selection<'s> = Vec<(At<'s>, bool)>;

/// A child of a `pick`, and whether it passes.
type Tested<'s> = (At<'s>, Truth);

impl<'s> Prover<'s> {
    /// Adds what may be taken, and returns whether anything is.
    pub(super) fn select(
        &mut self,
        statement: At<'s>,
        is_in_pick: bool,
        taken: &mut Selection<'s>,
    ) -> Truth {
        use Statement::*;
        let first = taken.len();
        let (passes, may_take_none) = match statement.statement() {
            If if statement.is_removed() => return Truth::of(false),
            If => {
                let may_fail = |branch| self.select_itself(branch, false, taken).may_fail;
                (Truth::of(true), statement.branches().all(may_fail))
            }
            Pick { mode } if mode != PickMode::Every => {
                let select = |prover: &mut Self| {
                    let passes = prover.passes(statement, statement.once());
                    (passes, !passes.may_hold || prover.select_child(statement, mode, taken))
                };
                let Some(selected) = self.deeper(select) else { return Truth::EITHER };
                selected
            }
            Section | OnEnd | Line { .. } | Menu | Choice { .. } | Offer { .. } | Pick { .. } => {
                return self.select_itself(statement, is_in_pick, taken);
            }
            Else
            | Jump(_)
            | Call(_)
            | Return { .. }
            | End { .. }
            | Set { .. }
            | Do { .. }
            | Inert => {
                return self.select_itself(statement, is_in_pick, taken);
            }
        };
        let may_fail = passes.may_fail || passes.may_hold && may_take_none;
        let is_sure = taken.len() == first + 1 && !may_fail;
        taken[first..].iter_mut().for_each(|option| option.1 &= is_sure);
        Truth { may_hold: taken.len() > first, may_fail }
    }

    fn select_itself(&mut self, at: At<'s>, is_in_pick: bool, taken: &mut Selection<'s>) -> Truth {
        let target = at.pick_target().filter(|_| is_in_pick);
        let passes = self.passes(at, at.once()).and(|| match target {
            None => Truth::of(true),
            Some(Destination::Fixed(target)) => self.is_available(target),
            Some(computed @ Destination::Computed(_)) => {
                // A target's conditions may fault.
                self.targets(computed).into_iter().for_each(|it| _ = self.is_available(it));
                Truth::EITHER
            }
        });
        taken.extend(passes.may_hold.then_some((at, !passes.may_fail)));
        passes
    }

    /// Returns whether the pick may take nothing.
    fn select_child(&mut self, pick: At<'s>, mode: PickMode, taken: &mut Selection<'s>) -> bool {
        let (first, mut children) = (taken.len(), Vec::<Tested>::new());
        for child in pick.children() {
            self.fuel = EXPRESSION_STEPS;
            self.spend(STATE_FUEL);
            let before = taken.len();
            let mut passes = self.select(child, true, taken);
            passes.may_fail |= may_cool(child);
            if is_weightless(child, mode) {
                taken.truncate(before);
                passes = Truth::of(false);
            }
            children.push((child, passes));
            // To tell who loses to whom, the later ones are tested too.
            if mode == PickMode::First && !passes.may_fail && self.losses.is_none() {
                break;
            }
        }
        if let Some(contest) = self.search.survey.contests.get(&pick.pos) {
            let losers = self.losers(contest, &children);
            let rest = taken.split_off(first);
            taken.extend(rest.into_iter().filter(|it| !losers.contains_key(&it.0.pos)));
            for (&loser, winners) in &losers {
                self.losses
                    .iter_mut()
                    .for_each(|all| all.extend(winners.iter().map(|&it| (loser, it))));
            }
        }
        children.iter().all(|child| child.1.may_fail)
    }

    /// Each child that may pass, but only along with one of some higher ones; and those.
    fn losers(&mut self, contest: &Contest, children: &[Tested<'s>]) -> FxHashMap<Pos, Vec<Pos>> {
        let (mut higher, mut losers) = (Needs::default(), FxHashMap::default());
        let mut levels = contest.entrants.chunk_by(|a, b| a.standing == b.standing).peekable();
        while let Some(level) = levels.next() {
            let mut left = Vec::new();
            for entrant in level {
                let tested = children.get(entrant.place).filter(|it| it.1.may_hold);
                let Some(&(child, passes)) = tested else { continue };
                match higher.met_by(entrant.claims().collect()) {
                    Some(winners) => {
                        losers.insert(
                            child.pos,
                            winners.iter().map(|&it| children[it].0.pos).collect(),
                        );
                    }
                    None => left.push((entrant, passes)),
                }
            }
            for (entrant, passes) in left.into_iter().take_while(|_| levels.peek().is_some()) {
                let needed = if passes.may_fail { self.open_needs(entrant) } else { Some(vec![]) };
                needed.into_iter().for_each(|needed| higher.add(entrant.place, &needed));
            }
        }
        losers
    }

    /// The claims on which alone it hangs whether an entrant passes here.
    fn open_needs(&mut self, entrant: &Entrant) -> Option<Vec<Claim>> {
        if !entrant.is_steady {
            return None;
        }
        // Play does not work these out again, so they add no fault and no cost.
        let before = (self.may_fault, self.cost, self.is_elsewhere);
        (self.is_elsewhere, self.fuel) = (true, EXPRESSION_STEPS);
        let may_lack = |&&Need { term: (instance, number), holds, .. }: &&Need| {
            let truth = self.holds([self.story.instance(instance).expression(number)]);
            if holds { truth.may_fail } else { truth.may_hold }
        };
        let open = entrant.needs.iter().filter(may_lack).map(|need| need.claim).collect();
        (self.may_fault, self.cost, self.is_elsewhere) = before;
        open
    }
}
