//! Tells why a line is unreachable, where that is because its pick never takes it.

use std::collections::BTreeSet;
use std::time::{Duration, Instant};

use chinwag::view::{At, PickMode, Pos, Statement};
use rustc_hash::{FxHashMap, FxHashSet};

use super::api::{Cause, Lead, Rival};
use super::board::Proof;
use super::contests::{fixed_target, is_weightless, priority};
use super::goals::Goal;
use super::parts::slice;
use super::{Search, prove};

/// This, or else a quarter of the search's own time, comes on top of that.
const LEAST_TIME: Duration = Duration::from_secs(2);
/// How many cells are followed, in turn, for a line that has no cause yet.
const WIDTHS: [usize; 3] = [0, 4, 16];

impl Search<'_> {
    pub(super) fn causes(&self, is_unreachable: impl Fn(Goal) -> bool) -> FxHashMap<Goal, Cause> {
        let (mut causes, mut open) = (FxHashMap::default(), Vec::new());
        for place in self.board.places.iter().filter(|place| is_unreachable(place.goal)) {
            let line = self.story.at(place.pos);
            if !line.has_text() {
                continue;
            } else if self.ways_to(line).any(|ways| ways.iter().all(|&it| has_no_share(it))) {
                causes.insert(place.goal, Cause::NoWeight);
            } else if self.ways_to(line).flatten().any(|way| self.is_contested(way)) {
                open.push((place.goal, line));
            }
        }
        let Some(facts) = self.facts.as_ref().filter(|_| self.board.trusts(Proof::Prover)) else {
            return causes;
        };
        let (deadline, mut tried) =
            (Instant::now() + LEAST_TIME.max(self.time / 4), FxHashSet::default());
        for (width, &(goal, line)) in
            WIDTHS.iter().flat_map(|&it| open.iter().map(move |x| (it, x)))
        {
            if causes.contains_key(&goal) || Instant::now() > deadline {
                continue;
            }
            let cells = slice(self.story, self.survey, line.pos, width);
            let is_new = tried.insert(cells.clone());
            let found = is_new.then(|| prove::losses(self, facts, &cells, deadline)).flatten();
            let Some((reached, losses)) = found else { continue };
            let mut winners = FxHashMap::<Pos, Vec<Pos>>::default();
            losses.into_iter().for_each(|it| winners.entry(it.0).or_default().push(it.1));
            for &(goal, line) in &open {
                if let Some(cause) = self.outranked(line, &reached, &winners) {
                    causes.entry(goal).or_insert(cause);
                }
            }
        }
        causes
    }

    /// Sets of statements, of each of which one must run before a line can: each that holds it, and
    /// the ways into its section.
    fn ways_to<'s>(&self, line: At<'s>) -> impl Iterator<Item = Vec<At<'s>>> {
        let ways_in = self.survey.ways_in.get(&line.root().pos).filter(|it| !it.is_empty());
        let ways_in = ways_in.map(|ways| ways.iter().map(|&way| line.story.at(way)).collect());
        line.lineage().map(|holder| vec![holder]).chain(ways_in)
    }

    fn is_contested(&self, child: At) -> bool {
        child.parent().is_some_and(|pick| self.survey.contests.contains_key(&pick.pos))
    }

    fn outranked(
        &self,
        line: At,
        reached: &FxHashSet<Pos>,
        winners: &FxHashMap<Pos, Vec<Pos>>,
    ) -> Option<Cause> {
        let is_entered = reached.contains(&line.root().pos);
        let own = |way: &At| !is_entered || way.root().pos == line.root().pos;
        let shut = self
            .ways_to(line)
            .filter(|it| it.iter().all(|it| own(it) && !reached.contains(&it.pos)));
        let rivals = shut.flatten().flat_map(|loser| {
            let winners = winners.get(&loser.pos).into_iter().flatten();
            winners.map(move |&winner| rival(loser, line.story.at(winner)))
        });
        let rivals = Vec::from_iter(BTreeSet::from_iter(rivals));
        (!rivals.is_empty()).then_some(Cause::Outranked(rivals))
    }
}

fn mode_above(child: At) -> Option<PickMode> {
    let Statement::Pick { mode } = child.parent()?.statement() else { return None };
    Some(mode)
}

fn has_no_share(child: At) -> bool {
    mode_above(child).is_some_and(|mode| is_weightless(child, mode))
}

fn rival(loser: At, winner: At) -> Rival {
    let section = fixed_target(winner).filter(|it| it.is_section());
    let lead = match mode_above(winner) {
        Some(PickMode::First) => Lead::Place,
        _ if priority(winner) > priority(loser) => Lead::Priority,
        _ => Lead::Terms,
    };
    Rival {
        location: section.filter(|_| winner.is_seat()).unwrap_or(winner).location(),
        section: section.map(|it| it.story.section_name(it.pos)),
        lead,
    }
}
