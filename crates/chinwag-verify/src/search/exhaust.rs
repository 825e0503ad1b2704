//! Breadth-first search of every state that a focus can tell apart.

use std::collections::VecDeque;
use std::sync::atomic::Ordering::Relaxed;

use chinwag::explore::Focus;
use chinwag::view::Pos;
use chinwag::{Event, Talk, Value};
use rustc_hash::FxHashMap;

use super::Search;
use super::api::FindingKind;
use super::graph::{circles, reaching};
use super::holds::{AnswerGraph, Held};
use super::play::{Decide, Decision, Halt, Log, Play, Trail};
use super::replay::End;

/// One state has at most this many ways on tried.
const MAX_BRANCHES: usize = 20_000;
/// What is kept of a state that has been left, in bytes, roughly.
const BYTES_PER_STATE: usize = 200;

/// Where a search begins, and how far it may go.
pub(super) struct Sweep<'a> {
    pub from: Waypoint,
    pub focus: &'a Focus,
    /// Whether the focus holds all that matters, so that what is not found is not there.
    pub is_exact: bool,
    pub openings: &'a [u32],
    /// A step counts for more if it takes from a large pool.
    pub max_steps: usize,
}

/// A state, and the way to it.
#[derive(Clone)]
pub(super) struct Waypoint {
    pub play: Play,
    pub trail: Trail,
    pub steps: usize,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Extent {
    /// A limit stopped it.
    Cut,
    /// It ran out of states, but could not try every value.
    Partial,
    Complete,
}

/// Counts through all the decisions of a step, as an odometer does.
struct Odometer<'a> {
    openings: &'a [u32],
    /// Each decision so far, and how many there are to try for it.
    digits: Vec<(usize, usize)>,
    used: usize,
}

impl Decide for Odometer<'_> {
    fn decide(&mut self, what: Decision, count: usize) -> Option<usize> {
        let count = if what == Decision::Opening { self.openings.len() } else { count };
        if self.used == self.digits.len() {
            self.digits.push((0, count));
        }
        self.used += 1;
        let digit = self.digits[self.used - 1].0;
        if what == Decision::Opening {
            self.openings.get(digit).map(|&opening| opening as usize)
        } else {
            Some(digit)
        }
    }
}

impl Odometer<'_> {
    /// Returns false once all have been tried.
    fn turn(&mut self) -> bool {
        self.used = 0;
        while self.digits.pop_if(|(digit, count)| *digit + 1 >= *count).is_some() {}
        self.digits.last_mut().map(|last| last.0 += 1).is_some()
    }
}

struct Visited {
    trail: Trail,
    steps: u32,
    at: Pos,
    is_menu: bool,
    /// The talk is over or can end by a fault, or not every way on is known.
    may_end: bool,
    /// The same, whatever answers the game keeps to.
    is_open_ended: bool,
    is_idle: bool,
}

impl Visited {
    fn of(point: &Waypoint) -> Self {
        let talk = point.play.talk.as_ref();
        Self {
            trail: point.trail.clone(),
            steps: point.steps as u32,
            at: talk.map_or(Pos::NONE, Talk::position),
            is_menu: matches!(talk.and_then(Talk::waiting), Some(Event::Menu(_))),
            may_end: true,
            is_open_ended: true,
            is_idle: talk.is_none(),
        }
    }

    /// A loop is named at its first menu, if it has one.
    fn rank(&self) -> (bool, Pos, u32) {
        (!self.is_menu, self.at, self.steps)
    }

    fn end(&self) -> End {
        End::State(self.steps as usize)
    }
}

impl Search<'_> {
    pub(super) fn exhaust(&self, sweep: Sweep) -> Extent {
        let mut numbers = FxHashMap::from_iter([(sweep.from.play.key(sweep.focus), 0u32)]);
        let (mut states, mut edges) = (vec![Visited::of(&sweep.from)], Vec::new());
        let mut pending_bytes = sweep.from.play.bytes();
        let mut pending = VecDeque::from([(0, pending_bytes, sweep.from)]);
        let (mut log, mut steps, mut extent) = (Log::default(), 0, Extent::Complete);
        let (mut effort, mut is_cut) = (0, false);
        let has_game = !self.rules.answers.is_empty() || !self.rules.changes.is_empty();
        let mut holds = (sweep.is_exact && has_game).then(AnswerGraph::new);
        log.questions = holds.is_some().then(FxHashMap::default);
        while let Some((number, own_bytes, point)) = pending.pop_front() {
            pending_bytes -= own_bytes;
            let bytes = pending_bytes
                + states.len() * BYTES_PER_STATE
                + edges.len() * 16
                + holds.as_ref().map_or(0, AnswerGraph::bytes);
            self.lacks_memory.fetch_or(bytes > self.memory, Relaxed);
            if effort > sweep.max_steps || bytes > self.memory || self.is_over() {
                extent = Extent::Cut;
                break;
            }
            let mut odometer = Odometer { openings: sweep.openings, digits: Vec::new(), used: 0 };
            let mut may_end = point.play.talk.is_none();
            let mut is_open_ended = may_end;
            for branch in 1.. {
                let mut play = point.play.clone();
                let result = self.rules.step(&mut play, &mut odometer, &mut log);
                let trail = || point.trail.then(&log.decisions);
                if self.board.witness(&log) {
                    self.board.reach(&log, &trail());
                }
                match result {
                    Err(Halt::NothingToTry) => {}
                    Err(Halt::Found(kind, at, message)) => {
                        may_end = true;
                        holds.iter_mut().for_each(|holds| holds.add(number, &log, None));
                        self.board.find_fault(kind, self.story.at(at), message, trail());
                    }
                    Ok(()) => {
                        let next =
                            *numbers.entry(play.key(sweep.focus)).or_insert(states.len() as u32);
                        if next as usize == states.len() {
                            let reached = Waypoint { play, trail: trail(), steps: point.steps + 1 };
                            states.push(Visited::of(&reached));
                            let bytes = reached.play.bytes();
                            pending_bytes += bytes;
                            pending.push_back((next, bytes, reached));
                        }
                        edges.push((number, next));
                        holds.iter_mut().for_each(|holds| holds.add(number, &log, Some(next)));
                    }
                }
                (steps, effort) = (steps + 1, effort + log.effort());
                let has_more = odometer.turn();
                is_cut |= has_more && effort > sweep.max_steps;
                let is_full = is_cut
                    || branch >= MAX_BRANCHES
                    || pending_bytes > self.memory
                    || self.is_over();
                if log.is_partial || has_more && is_full {
                    (may_end, extent) = (true, if is_cut { Extent::Cut } else { Extent::Partial });
                }
                is_open_ended |= log.is_open_ended || has_more && is_full;
                if !has_more || is_full {
                    break;
                }
            }
            states[number as usize].may_end = may_end;
            states[number as usize].is_open_ended = is_open_ended;
        }
        self.board.states.fetch_add(steps as u64, Relaxed);
        if sweep.is_exact {
            let can_end = reaching(&edges, states.iter().map(|state| state.may_end).collect());
            for circle in circles(&edges, &can_end) {
                let own = circle.into_iter().map(|state| &states[state]);
                if let Some(state) = own.min_by_key(|state| state.rank()) {
                    self.board.find_trap(self.story.at(state.at), state.trail.clone(), state.end());
                }
            }
            if let Some(holds) = holds {
                let ends = states.iter().zip(can_end).map(|it| it.0.is_open_ended || !it.1);
                let idle = states.iter().map(|state| state.is_idle).collect();
                let (found, is_all) = holds.find(ends.collect(), idle, |it| states[it].rank());
                found.iter().for_each(|held| self.report_held(held, &states[held.state], &log));
                self.board.lacks_findings.fetch_or(!is_all && extent == Extent::Complete, Relaxed);
            }
        }
        extent
    }

    fn report_held(&self, held: &Held, state: &Visited, log: &Log) {
        let spell = |(question, answer): &(u64, u32)| {
            let (name, written) = log.questions.as_ref()?.get(question)?;
            let value = self.rules.answers.get(name)?.values.get(*answer as usize)?;
            Some(format!("`{written}` with {}", spelled(value)))
        };
        let mut answers: Vec<_> = held.answers.iter().filter_map(spell).collect();
        answers.sort();
        let unless = match answers.is_empty() {
            true => "unless the game changes a variable or an answer".into(),
            false => format!("while the game answers {}", answers.join(" and ")),
        };
        self.board.find(
            if held.is_unprompted { FindingKind::HeldTrap } else { FindingKind::Wait },
            self.story.at(state.at),
            format!("once play is here, the talk cannot end {unless}"),
            state.trail.clone(),
            state.end(),
        );
    }
}

/// As a script would write it.
fn spelled(value: &Value) -> String {
    match value {
        Value::Text(text) => chinwag_syntax::quote(text),
        Value::List(items) => {
            format!("list({})", Vec::from_iter(items.iter().map(spelled)).join(", "))
        }
        Value::Bool(_) | Value::Int(_) | Value::Float(_) => value.to_string(),
    }
}
