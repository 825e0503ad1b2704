//! Breadth-first search of every state that a focus can tell apart.

use std::collections::VecDeque;
use std::sync::atomic::Ordering::Relaxed;

use chinwag::explore::Focus;
use chinwag::format::Pos;
use rustc_hash::FxHashMap;

use super::Search;
use super::graph::reaching;
use super::play::{Decide, Decision, Halt, Log, Play, Trail};
use super::replay::End;

/// One state has at most this many ways on tried.
const MAX_BRANCHES: usize = 20_000;
/// What is kept of a state that has been left, in bytes, roughly.
const BYTES_PER_STATE: usize = 200;

/// Where a search begins, and how far it may go.
pub(super) struct Sweep<'a> {
    pub from: Spot,
    pub focus: &'a Focus,
    /// Whether the focus holds all that matters, so that what is not found is not there.
    pub is_exact: bool,
    pub openings: &'a [u32],
    pub max_steps: usize,
}

/// A state, and the way to it.
#[derive(Clone)]
pub(super) struct Spot {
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
}

impl Search<'_> {
    pub(super) fn exhaust(&self, sweep: Sweep) -> Extent {
        let visit = |spot: &Spot| Visited {
            trail: spot.trail.clone(),
            steps: spot.steps as u32,
            at: spot.play.talk.as_ref().map_or(Pos::NONE, |talk| talk.position()),
            is_menu: matches!(
                spot.play.talk.as_ref().and_then(|talk| talk.waiting()),
                Some(chinwag::Event::Menu(_))
            ),
            may_end: true,
        };
        let mut numbers = FxHashMap::from_iter([(sweep.from.play.key(sweep.focus), 0u32)]);
        let (mut states, mut edges) = (vec![visit(&sweep.from)], Vec::new());
        let mut pending_bytes = sweep.from.play.bytes();
        let mut pending = VecDeque::from([(0, pending_bytes, sweep.from)]);
        let (mut log, mut steps, mut extent) = (Log::default(), 0, Extent::Complete);
        while let Some((number, own_bytes, spot)) = pending.pop_front() {
            pending_bytes -= own_bytes;
            let bytes = pending_bytes + states.len() * BYTES_PER_STATE + edges.len() * 16;
            if steps > sweep.max_steps || bytes > self.memory || self.is_over() {
                extent = Extent::Cut;
                break;
            }
            let mut odometer = Odometer { openings: sweep.openings, digits: Vec::new(), used: 0 };
            let mut may_end = spot.play.talk.is_none();
            for branch in 1.. {
                let mut play = spot.play.clone();
                let result = self.rules.step(&mut play, &mut odometer, &mut log);
                let trail = || spot.trail.then(&log.decisions);
                if self.board.has_news(&log) {
                    self.board.reach(&log, &trail());
                }
                match result {
                    Err(Halt::NothingToTry) => {}
                    Err(Halt::Found(kind, location, message)) => {
                        may_end = true;
                        self.board.find_fault(kind, location, message, trail());
                    }
                    Ok(()) => {
                        let next =
                            *numbers.entry(play.key(sweep.focus)).or_insert(states.len() as u32);
                        if next as usize == states.len() {
                            let reached = Spot { play, trail: trail(), steps: spot.steps + 1 };
                            states.push(visit(&reached));
                            let bytes = reached.play.bytes();
                            pending_bytes += bytes;
                            pending.push_back((next, bytes, reached));
                        }
                        edges.push((number, next));
                    }
                }
                steps += 1;
                let (has_more, is_full) = (
                    odometer.turn(),
                    branch >= MAX_BRANCHES || pending_bytes > self.memory || self.is_over(),
                );
                if log.is_partial || has_more && is_full {
                    (may_end, extent) = (true, Extent::Partial);
                }
                if !has_more || is_full {
                    break;
                }
            }
            states[number as usize].may_end = may_end;
        }
        self.board.states.fetch_add(steps as u64, Relaxed);
        if sweep.is_exact {
            self.report_traps(&states, &edges);
        }
        extent
    }

    /// Reports each loop that cannot be left, at its first menu if it has one.
    fn report_traps(&self, states: &[Visited], edges: &[(u32, u32)]) {
        let can_end = reaching(edges, states.iter().map(|state| state.may_end).collect());
        let mut onward = vec![None; states.len()];
        // The latest state is followed, which leads past choices that can be spent.
        edges.iter().for_each(|&(from, to)| {
            onward[from as usize] = onward[from as usize].max(Some(to as usize))
        });
        let mut walk_of = vec![usize::MAX; states.len()];
        for first in (0..states.len()).filter(|&state| !can_end[state]) {
            let mut walk = Vec::new();
            let mut next = Some(first);
            while let Some(state) = next.filter(|&state| walk_of[state] == usize::MAX) {
                walk_of[state] = first;
                walk.push(state);
                next = onward[state];
            }
            let cycle =
                walk.iter().skip_while(|&&state| Some(state) != next).map(|&state| &states[state]);
            if let Some(state) = cycle.min_by_key(|state| (!state.is_menu, state.at, state.steps)) {
                self.board.find_trap(
                    self.story.location(state.at),
                    state.trail.clone(),
                    End::State(state.steps as usize),
                );
            }
        }
    }
}
