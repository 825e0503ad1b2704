//! Finds where a talk cannot end for as long as the game keeps to its answers, and changes nothing.

use rustc_hash::FxHashMap;

use super::graph::{circles, forced, reaching};
use super::play::Log;

/// Set in the number of a gate: a point within a step at which the game is asked something.
const GATE: u32 = 1 << 31;
/// The gate to which every fault leads.
const FAULT: u32 = GATE;
/// How many edges may be looked at, over all the sets of answers that are tried.
const WORK: usize = 4_000_000;

#[derive(Clone, Copy)]
struct Way {
    from: u32,
    to: u32,
    /// If it leaves a gate, the answer that it needs.
    answer: u32,
    sends_command: bool,
}

/// The steps of a sweep, split at the game's answers.
pub(super) struct AnswerGraph {
    /// For each gate, its question.
    questions: Vec<u64>,
    ways: Vec<Way>,
    /// The last step's state and decisions, and its gates, each with its place among those.
    last: (u32, Vec<u32>),
    spine: Vec<(usize, u32)>,
}

/// A state on a loop that cannot be left.
pub(super) struct Held {
    pub state: usize,
    /// The questions and answers that hold play there.
    pub answers: Vec<(u64, u32)>,
    /// A talk can get there with those answers, and sends the game no command on the way or after.
    pub is_unprompted: bool,
}

impl AnswerGraph {
    pub fn new() -> Self {
        Self { questions: vec![0], ways: Vec::new(), last: (FAULT, Vec::new()), spine: Vec::new() }
    }

    pub fn bytes(&self) -> usize {
        self.ways.len() * 4 * size_of::<Way>()
    }

    /// Adds a step that leads to a state, or else to a fault. A state's steps come in order.
    pub fn add(&mut self, state: u32, log: &Log, to: Option<u32>) {
        if log.is_unbidden {
            return;
        }
        let shared = self.last.1.iter().zip(&log.decisions).take_while(|(a, b)| a == b).count();
        self.spine.retain(|&(place, _)| self.last.0 == state && place <= shared);
        let mut way = Way { from: state, to: FAULT, answer: 0, sends_command: false };
        for (depth, &(place, question)) in log.asked.iter().enumerate() {
            if depth == self.spine.len() {
                self.spine.push((place, GATE | self.questions.len() as u32));
                self.questions.push(question);
                self.ways.push(Way { to: self.spine[depth].1, ..way });
            }
            (way.from, way.answer) = (self.spine[depth].1, log.decisions[place]);
        }
        self.ways.push(Way { to: to.unwrap_or(FAULT), sends_command: log.sends_command, ..way });
        self.last.0 = state;
        self.last.1.clone_from(&log.decisions);
    }

    /// `ends` are the states that need no way out, and `idle` those between talks. Of a loop's
    /// states, the least by `rank` is given. Also returns whether every such loop was found.
    pub fn find<R: Ord>(
        mut self,
        mut ends: Vec<bool>,
        idle: Vec<bool>,
        rank: impl Fn(usize) -> R,
    ) -> (Vec<Held>, bool) {
        let states = ends.len();
        let number = |node: u32| if node < GATE { node } else { node - GATE + states as u32 };
        self.ways
            .iter_mut()
            .for_each(|way| (way.from, way.to) = (number(way.from), number(way.to)));
        ends.extend((0..self.questions.len()).map(|gate| gate == 0));
        let tries = (WORK / self.ways.len().max(1)).clamp(8, 2_000);
        let mut trial =
            HeldAnswers { holds: &self, states, ends, held: FxHashMap::default(), tries };
        let mut found = Vec::new();
        while let Some(can_end) = trial.find_answers() {
            let (before, unprompted) = (found.len(), trial.unprompted(&idle));
            let asked = (states..can_end.len()).filter(|&gate| !can_end[gate]);
            let asked = asked.map(|gate| self.questions[gate - states]);
            let mut answers: Vec<_> =
                asked.filter_map(|it| Some((it, *trial.held.get(&it)?))).collect();
            answers.sort_unstable();
            answers.dedup();
            for circle in circles(&trial.edges(|_| true), &can_end) {
                let own = circle.into_iter().filter(|&node| node < states);
                let Some(state) = own.min_by_key(|&state| rank(state)) else { continue };
                let is_unprompted = unprompted[state] && !answers.is_empty();
                found.push(Held { state, answers: answers.clone(), is_unprompted });
                trial.ends[state] = true;
            }
            trial.held.clear();
            if found.len() == before {
                return (found, false);
            }
        }
        (found, trial.tries > 0)
    }
}

struct HeldAnswers<'a> {
    holds: &'a AnswerGraph,
    states: usize,
    ends: Vec<bool>,
    held: FxHashMap<u64, u32>,
    tries: usize,
}

impl HeldAnswers<'_> {
    fn question_of(&self, way: &Way) -> Option<u64> {
        Some(self.holds.questions[(way.from as usize).checked_sub(self.states)?])
    }

    /// Whether it needs an answer that is still free.
    fn is_free(&self, way: &Way) -> bool {
        self.question_of(way).is_some_and(|question| !self.held.contains_key(&question))
    }

    /// Of the ways that the held answers leave open, those that are wanted.
    fn edges(&self, is_wanted: impl Fn(&Way) -> bool) -> Vec<(u32, u32)> {
        let held = |way: &Way| self.held.get(&self.question_of(way)?);
        let open =
            self.holds.ways.iter().filter(|way| held(way).is_none_or(|&it| it == way.answer));
        open.filter(|way| is_wanted(way)).map(|way| (way.from, way.to)).collect()
    }

    /// Holds more answers until some state has no way out. Returns which nodes then have one.
    fn find_answers(&mut self) -> Option<Vec<bool>> {
        self.tries = self.tries.checked_sub(1)?;
        let (free, others) =
            (self.edges(|way| self.is_free(way)), self.edges(|way| !self.is_free(way)));
        // From these, play gets out even if the game changes its answers out of spite.
        let is_safe = forced(&free, &others, self.ends.clone());
        if !is_safe[..self.states].contains(&false) {
            return None;
        }
        let can_end = reaching(&[free, others].concat(), self.ends.clone());
        if can_end[..self.states].contains(&false) {
            return Some(can_end);
        }
        let ways = &self.holds.ways;
        let is_exit = |way: &&Way| {
            !is_safe[way.from as usize] && is_safe[way.to as usize] && self.is_free(way)
        };
        let exit = ways.iter().find(is_exit)?;
        let question = self.question_of(exit)?;
        let mut answers: Vec<_> =
            ways.iter().filter(|way| way.from == exit.from).map(|way| way.answer).collect();
        answers.dedup();
        answers.sort_by_key(|&answer| answer == exit.answer);
        for answer in answers {
            self.held.insert(question, answer);
            if let Some(can_end) = self.find_answers() {
                return Some(can_end);
            }
        }
        self.held.remove(&question);
        None
    }

    /// For each node, whether a talk gets there with no command, and can send none afterwards.
    fn unprompted(&self, idle: &[bool]) -> Vec<bool> {
        let (mut starts, mut senders) = (idle.to_vec(), vec![false; self.ends.len()]);
        starts.resize(self.ends.len(), false);
        self.edges(|way| way.sends_command).iter().for_each(|way| senders[way.0 as usize] = true);
        let quiet = self.edges(|way| !way.sends_command);
        let may_send = reaching(&quiet, senders);
        let backwards: Vec<_> = quiet.iter().map(|&(from, to)| (to, from)).collect();
        reaching(&backwards, starts).into_iter().zip(may_send).map(|it| it.0 && !it.1).collect()
    }
}
