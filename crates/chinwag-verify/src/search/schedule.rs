//! Shares the time between the searches: wandering, proofs for single lines, and sweeps of whole
//! parts, with limits that grow round by round.

use std::collections::VecDeque;
use std::sync::Mutex;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use chinwag::view::Pos;
use rustc_hash::FxHashMap;

use super::Search;
use super::board::{Proof, locked};
use super::cells::Cell;
use super::exhaust::{Extent, Sweep};
use super::goals::Goal;
use super::parts::{Part, slice};
use super::prove;
use super::wander::Wanderer;

pub(super) const FIRST_SWEEP_STEPS: usize = 30_000;
const TURN: Duration = Duration::from_millis(40);
/// After this round a slice has hundreds of cells, and wider ones bring nothing.
const LAST_SLICING_ROUND: u32 = 7;
/// Once every line is decided, faults and traps are sought for at least this much longer.
const AFTERTHOUGHT: Duration = Duration::from_secs(2);

enum Job {
    Slice(Pos, Goal),
    Sweep(usize),
}

#[derive(Default)]
struct Queue {
    /// The rounds of slices, and of sweeps, which are fewer while slices cost far less.
    round: u32,
    sweeps: u32,
    time_in_slices: Duration,
    time_in_sweeps: Duration,
    jobs: VecDeque<Job>,
    /// Each slice that has been tried, with the limit that stopped it or else `usize::MAX`.
    tried: FxHashMap<Vec<Cell>, usize>,
    running: usize,
    all_decided_at: Option<Instant>,
}

pub(super) struct Schedule<'a> {
    pub search: &'a Search<'a>,
    pub parts: &'a [Part],
    pub extents: Mutex<Vec<Extent>>,
    queue: Mutex<Queue>,
}

impl<'a> Schedule<'a> {
    pub fn new(search: &'a Search<'a>, parts: &'a [Part]) -> Self {
        Self {
            search,
            parts,
            extents: Mutex::new(vec![Extent::Cut; parts.len()]),
            queue: Mutex::default(),
        }
    }

    /// Searches one part exactly. If that completes, all that it did not reach is unreachable.
    pub fn sweep(&self, index: usize, max_steps: usize) -> Extent {
        let (search, part) = (self.search, &self.parts[index]);
        let focus = search.survey.focus(search.story, part.cells.iter().copied());
        let extent = search.exhaust(Sweep {
            from: search.beginning.clone(),
            focus: &focus,
            is_exact: true,
            openings: &part.openings,
            max_steps,
        });
        locked(&self.extents)[index] = extent;
        extent
    }

    pub fn refute_swept(&self) {
        let extents = locked(&self.extents).clone();
        let complete =
            self.parts.iter().zip(&extents).filter(|(_, extent)| **extent == Extent::Complete);
        let swept: rustc_hash::FxHashSet<u32> =
            complete.flat_map(|(part, _)| &part.instances).copied().collect();
        let is_complete = self.is_complete();
        self.search.board.refute(Proof::Sweep, |place| {
            !place.is_played() && (is_complete || swept.contains(&{ place.pos.instance }))
        });
    }

    pub fn is_complete(&self) -> bool {
        locked(&self.extents).iter().all(|&extent| extent == Extent::Complete)
    }

    /// One thread's work. Wandering goes on while it pays, and then takes turns with the rest.
    pub fn work(&self, seed: u64) {
        let (search, mut wanderer) = (self.search, Wanderer::new(seed));
        let mut turn = TURN;
        while !search.is_over() {
            let open = search.board.open_goals();
            wanderer.wander(search, Instant::now() + turn);
            let found = open.saturating_sub(search.board.open_goals());
            let began = Instant::now();
            if found * 200 <= open && !search.is_over() {
                self.do_jobs(began + TURN);
            }
            turn = TURN.max(began.elapsed() / if found > 0 { 1 } else { 3 });
            self.check_finished();
        }
    }

    fn do_jobs(&self, until: Instant) {
        while let Some((job, round)) = self.next_job() {
            let began = Instant::now();
            match job {
                Job::Slice(pos, goal) if self.search.board.is_open_at(goal, pos) => {
                    self.try_slice(pos, goal, round)
                }
                Job::Slice(..) => {}
                Job::Sweep(part) => {
                    self.sweep(part, FIRST_SWEEP_STEPS << (2 * round).min(24));
                    self.refute_swept();
                }
            }
            let mut queue = locked(&self.queue);
            queue.running -= 1;
            match job {
                Job::Slice(..) => queue.time_in_slices += began.elapsed(),
                Job::Sweep(_) => queue.time_in_sweeps += began.elapsed(),
            }
            drop(queue);
            if Instant::now() > until || self.search.is_over() {
                break;
            }
        }
    }

    fn next_job(&self) -> Option<(Job, u32)> {
        let mut queue = locked(&self.queue);
        if queue.jobs.is_empty() && queue.running == 0 {
            queue.round += 1;
            let open =
                self.search.board.open_places().map(|place| Job::Slice(place.pos, place.goal));
            queue.jobs = open.collect();
            // The next sweep takes longer than all before it, so slices get their share first.
            if queue.jobs.is_empty()
                || queue.round > LAST_SLICING_ROUND
                || queue.time_in_slices >= queue.time_in_sweeps * 2
            {
                queue.sweeps += 1;
                let extents = locked(&self.extents);
                let cut = (0..extents.len()).filter(|&it| extents[it] == Extent::Cut);
                queue.jobs.extend(cut.map(Job::Sweep));
            }
        }
        let job = queue.jobs.pop_front()?;
        queue.running += 1;
        let round = if matches!(job, Job::Sweep(_)) { queue.sweeps } else { queue.round };
        Some((job, round))
    }

    /// Tells states apart by only the cells that bear on one line: first to prove that it cannot
    /// be reached, and failing that to find a real way to it.
    fn try_slice(&self, pos: Pos, goal: Goal, round: u32) {
        let search = self.search;
        let cells = slice(search.story, search.survey, pos, 1 << round.min(LAST_SLICING_ROUND));
        let limit = (search.survey.statements.len() * 8 + 20_000) << round.min(16);
        let mut queue = locked(&self.queue);
        if queue.tried.get(&cells).is_some_and(|&earlier| earlier >= limit) {
            return;
        }
        queue.tried.insert(cells.clone(), usize::MAX);
        drop(queue);
        let mut is_cut = !self.prove(&cells, limit);
        if is_cut && search.board.is_open_at(goal, pos) {
            // Scores that go up and down have the most values, and a proof seldom needs them.
            let is_score =
                |&cell: &Cell| search.survey.usage(cell).rises && search.survey.usage(cell).falls;
            if cells.iter().any(is_score) {
                self.prove(
                    &Vec::from_iter(cells.iter().copied().filter(|it| !is_score(it))),
                    limit,
                );
            }
        }
        if search.board.is_open_at(goal, pos) {
            let focus = search.survey.focus(search.story, cells.iter().copied());
            let all: Vec<u32> = (0..search.rules.openings.len() as u32).collect();
            let part = self.parts.iter().find(|part| part.instances.contains(&{ pos.instance }));
            let openings = part.map_or(&all, |part| &part.openings);
            let sweep = Sweep {
                from: search.beginning.clone(),
                focus: &focus,
                is_exact: false,
                openings,
                max_steps: limit / 4,
            };
            is_cut |= search.exhaust(sweep) == Extent::Cut;
        }
        if is_cut {
            locked(&self.queue).tried.insert(cells, limit);
        }
    }

    /// Rules out what it can by following these cells exactly. Returns false if it gave up.
    fn prove(&self, cells: &[Cell], limit: usize) -> bool {
        let search = self.search;
        let facts = search.facts.as_ref().filter(|_| search.board.trusts(Proof::Prover));
        let reached = facts.and_then(|facts| prove::reachable(search, facts, cells, limit));
        if let Some(reached) = &reached {
            search.board.refute(Proof::Prover, |place| !reached.contains(&place.pos));
        }
        reached.is_some()
    }

    fn check_finished(&self) {
        let (search, mut queue) = (self.search, locked(&self.queue));
        let is_swept = locked(&self.extents).iter().all(|&extent| extent != Extent::Cut);
        let is_finished = if search.board.open_goals() == 0 {
            let decided_at = *queue.all_decided_at.get_or_insert_with(Instant::now);
            // On a slow machine too, each part has had a second and longer sweep.
            let has_thought = queue.sweeps > 1
                && decided_at.elapsed() > AFTERTHOUGHT.max(decided_at - search.began);
            let is_proved = search.proves_no_faults() && search.proves_no_traps();
            is_swept || has_thought || is_proved || !search.is_last
        } else {
            is_swept && queue.round > LAST_SLICING_ROUND
        };
        search.is_finished.fetch_or(is_finished, Relaxed);
    }
}
