//! Which branches of a text's varieties play together, and when.

use chinwag::view::{PickMode, Variety};

use super::Pass;
use crate::outline::Mark;

/// Cycles that take longer than this to come round together are not taken to be in step.
const LONGEST_ROUND: usize = 4096;
/// How many of the times that come round again are spelled out.
const TIMES_TOLD: usize = 3;

/// Counts the turns of some cycles and sequences that move in step.
pub(super) struct Clock {
    call: Option<usize>,
    dial: Dial,
    /// After so many turns every sequence has come to its last branch,
    run_up: usize,
    /// and from then on the same branches come round every so many.
    round: usize,
    /// The turns that this reading may be, from 0 up to the end of the first round.
    turns: Vec<usize>,
    /// Where it is told among the directions.
    direction: Option<usize>,
}

/// Equal for the varieties of one text that move in step.
#[derive(Clone, Copy, PartialEq)]
enum Dial {
    /// By the [`Variety::clock`] of the source's.
    Shared(u32),
    /// By its first branch.
    Own(u32),
}

/// Equal for the varieties of a translation that follow the same one with as many branches.
#[derive(PartialEq)]
pub(super) struct Lead {
    call: Option<usize>,
    sources: Vec<u32>,
    count: usize,
}

impl<'s> Pass<'s, '_> {
    pub(super) fn variety(&mut self, variety: Variety<'s>, number: &str) {
        let count = variety.branches().count();
        let sources = variety.sources().map(|it| it.0).collect();
        let lead = Lead { call: self.call, sources, count };
        let taken = if self.turns.is_none() || self.keying.is_none() {
            None
        } else if let Some(earlier) = self.branches.iter().find(|it| it.0 == lead) {
            Some(earlier.1)
        } else if variety.clock().is_some() {
            self.branch_in_order(variety)
        } else {
            let taken = self.turn(count);
            let direction = taken.map(|it| format!("at random, {} of {count}", it + 1));
            self.reading.directions.extend(direction.filter(|_| count > 1));
            taken
        };
        self.branches.extend(taken.map(|it| (lead, it)));
        match taken.and_then(|taken| variety.branches().nth(taken)) {
            Some(branch) => self.take(branch, true, number),
            None => {
                self.keyed += usize::from(self.keying.is_some());
                self.reading.variables.push(format!("{} …", variety.keyword()));
                self.side_by_side(variety.branches(), |at, _| Mark::Branch(variety, at), number);
            }
        }
    }

    fn branch_in_order(&mut self, variety: Variety<'s>) -> Option<usize> {
        let at = self.clock_of(variety);
        let count = variety.branches().count();
        let branch_at = |turn: usize| match variety.mode == PickMode::Cycle {
            true => turn % count,
            false => turn.min(count - 1),
        };
        let mut branches = Vec::from_iter(self.clocks[at].turns.iter().map(|&it| branch_at(it)));
        branches.sort_unstable();
        branches.dedup();
        let branch = branches[self.turn(branches.len())?];
        self.clocks[at].turns.retain(|&turn| branch_at(turn) == branch);
        if branches.len() > 1 {
            let phrase = self.call.and_then(|call| self.calls[call].phrase.phrase());
            let whose = phrase.map(|it| format!("`{}`: ", it.name())).unwrap_or_default();
            let (place, times) = (self.clocks[at].direction, self.clocks[at].times());
            self.clocks[at].direction = Some(self.direct(place, whose + &times));
        }
        Some(branch)
    }

    fn clock_of(&mut self, variety: Variety<'s>) -> usize {
        let (call, shared) = (self.call, dial_of(variety));
        let find = |dial| self.clocks.iter().position(|it| (it.call, it.dial) == (call, dial));
        if let Some(found) = find(shared) {
            return found;
        }
        let fellows = self.text.varieties().filter(|&it| it.clock().is_some());
        let (dial, (run_up, round)) = match span_of(fellows.filter(|&it| dial_of(it) == shared)) {
            Some(span) => (shared, span),
            None => (own_dial(variety), span_of([variety].into_iter()).unwrap_or((0, 1))),
        };
        let turns = (0..run_up + round).collect();
        self.clocks.push(Clock { call, dial, run_up, round, turns, direction: None });
        self.clocks.len() - 1
    }
}

fn own_dial(variety: Variety) -> Dial {
    Dial::Own(variety.branches().next().map_or(0, |it| it.part))
}

fn dial_of(variety: Variety) -> Dial {
    let mut clocks = variety.sources().map(|(_, source)| (source, source.clock()));
    let Some((source, Some(clock))) = clocks.next() else { return own_dial(variety) };
    // A translation's follows the first of its sources that play has been through.
    let is_sure = clock == Variety::OUTERMOST || clocks.all(|it| it.1 == Some(clock));
    // One that stands alone keeps its place by its words when it is edited, and so loses count.
    let is_counted = source.fellows().nth(1).is_some();
    if is_sure && is_counted { Dial::Shared(clock) } else { own_dial(variety) }
}

/// The run-up and the round of some that move in step.
fn span_of<'s>(mut varieties: impl Iterator<Item = Variety<'s>>) -> Option<(usize, usize)> {
    varieties.try_fold((0, 1), |(run_up, round): (usize, usize), variety| {
        let count = variety.branches().count();
        if variety.mode != PickMode::Cycle {
            return Some((run_up.max(count - 1), round));
        }
        let mut rounds = (round..=LONGEST_ROUND).step_by(round);
        Some((run_up, rounds.find(|it| it.is_multiple_of(count))?))
    })
}

impl Clock {
    /// Such as "the 2nd time", "from the 3rd time on" or "the 1st, 3rd, 5th… time".
    fn times(&self) -> String {
        let (once, again) = self.turns.split_at(self.turns.partition_point(|&it| it < self.run_up));
        let first = self.turns.first().copied().unwrap_or(0);
        if again.len() == self.round && first + self.turns.len() == self.run_up + self.round {
            return format!("from the {} time on", ordinal(first + 1));
        }
        let later = (0..TIMES_TOLD).flat_map(|it| again.iter().map(move |at| at + it * self.round));
        let told = once.iter().copied().chain(later).take(TIMES_TOLD.max(once.len() + 1));
        let told = Vec::from_iter(told.map(|turn| ordinal(turn + 1))).join(", ");
        format!("the {told}{} time", if again.is_empty() { "" } else { "…" })
    }
}

fn ordinal(number: usize) -> String {
    let ending = match (number % 100, number % 10) {
        (11..=13, _) => "th",
        (_, 1) => "st",
        (_, 2) => "nd",
        (_, 3) => "rd",
        _ => "th",
    };
    format!("{number}{ending}")
}
