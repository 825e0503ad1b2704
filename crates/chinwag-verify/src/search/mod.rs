//! `verify`: decides for each line whether it can be reached, and finds faults and traps.
//!
//! A line is **reached** only by playing it on the real runtime, which gives its path. It is
//! **unreachable** only by a complete sweep ([`exhaust`]) or a proof ([`prove`]).

mod aim;
mod api;
mod assume;
mod board;
mod causes;
mod cells;
mod contests;
mod domain;
mod exhaust;
mod goals;
mod graph;
mod holds;
mod parts;
mod play;
mod prove;
mod reads;
mod replay;
mod report;
mod schedule;
mod setup;
mod starts;
mod survey;
mod temps;
#[cfg(test)]
mod tests;
mod wander;

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use chinwag::explore::Bounds;
use chinwag::view::{Linked, Pos};
use chinwag::{Error, Story, Value};
use rustc_hash::{FxHashMap, FxHashSet};

pub use api::*;
use board::{Board, Proof};
use cells::Cell;
use exhaust::Waypoint;
use goals::Goals;
use play::{Log, Rules, Trail};
pub use report::is_spare;
use schedule::{FIRST_SWEEP_STEPS, Schedule};
use starts::Starts;
pub use starts::talks_at;
use survey::Survey;

/// The prover and the survey recurse over long expressions.
const STACK_BYTES: usize = 256 << 20;
const PROGRESS_INTERVAL: Duration = Duration::from_millis(100);

/// What is asked, and what is known before and across the searches.
struct Inquiry<'a> {
    story: &'a Story,
    options: &'a Options,
    goals: Goals,
    survey: Survey,
    starts: Starts,
    board: Board,
}

/// What all the ways of searching share, for one set of starts.
struct Search<'a> {
    story: &'a Linked<'a>,
    rules: Arc<Rules>,
    survey: &'a Survey,
    board: &'a Board,
    beginning: Waypoint,
    /// The variables that the game changes, and those of them that it may give any value.
    changed: Vec<u32>,
    freely_changed: Vec<u32>,
    /// By the number of the query, command or extern.
    fixed_answers: FxHashMap<u32, Value<'static>>,
    /// For each variable, the numbers that it is compared with.
    spans: Vec<Bounds>,
    facts: Option<prove::Facts>,
    doomed: FxHashSet<Pos>,
    is_free_of_faults: bool,
    is_free_of_traps: bool,
    /// What one search may keep, in bytes.
    memory: usize,
    lacks_memory: AtomicBool,
    /// The queries, commands and variables of whose values only some are tried.
    sampled: Vec<String>,
    /// No search with more starts follows.
    is_last: bool,
    began: Instant,
    time: Duration,
    is_finished: AtomicBool,
    stop: Arc<AtomicBool>,
}

impl Search<'_> {
    fn proves_no_faults(&self) -> bool {
        self.is_free_of_faults && self.board.trusts(Proof::Prover)
    }

    fn proves_no_traps(&self) -> bool {
        self.is_free_of_traps && self.board.trusts(Proof::Prover)
    }

    fn is_over(&self) -> bool {
        self.is_finished.load(Relaxed)
            || self.stop.load(Relaxed)
            || self.began.elapsed() > self.time
    }
}

/// Searches a story's states. It fails only if the story is damaged, or the options name something
/// that is not there.
pub fn verify(
    story: &Story,
    options: &Options,
    progress: &(dyn Fn(Progress) + Sync),
) -> Result<Report, Error> {
    std::thread::scope(|scope| {
        let search = spawn(scope, || Inquiry::new(story, options)?.run(progress))?;
        search.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })
}

fn spawn<'scope, T: Send + 'scope>(
    scope: &'scope std::thread::Scope<'scope, '_>,
    work: impl FnOnce() -> T + Send + 'scope,
) -> Result<std::thread::ScopedJoinHandle<'scope, T>, Error> {
    let thread = std::thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, work);
    thread.map_err(|cause| Error::Refused(format!("the search could not be started: {cause}")))
}

impl<'a> Inquiry<'a> {
    fn new(story: &'a Story, options: &'a Options) -> Result<Self, Error> {
        let linked = story.linked();
        linked.check_soundness()?;
        let goals = Goals::of(linked, &options.questions)?;
        let names_sections = assume::game_names_sections(linked, options);
        let stated = options.talks.iter().map(|talk| talk.at.as_str()).chain(story.default_start());
        let stated = Vec::from_iter(stated.filter_map(|at| linked.find_place(at).ok()));
        let survey = Survey::of(linked, &goals.conditions, &stated, names_sections);
        let mut watched_cells =
            goals.conditions.iter().flat_map(|it| &survey.controls[&it.place()]);
        let refusal = if survey.reader.has_given_up {
            "an expression is too large to search, or the compiled file is damaged"
        } else if watched_cells.any(|cell| matches!(cell, Cell::Query(_))) {
            "a condition to verify cannot use a query or `extern`, since only the game knows those"
        } else if survey.watches_dice {
            "a condition to verify cannot use `random`, or a phrase that is chosen by chance"
        } else {
            let starts = match options.talks.is_empty() {
                true => Starts::of(story, &survey),
                false => Starts { sure: options.talks.clone(), guessed: Vec::new() },
            };
            let board = Board::new(goals.count as usize, goals.places(linked, &survey));
            return Ok(Self { story, options, goals, survey, starts, board });
        };
        Err(Error::Refused(refusal.into()))
    }

    /// Searches first from the sure starts alone, to tell what depends on the guessed ones.
    fn run(&self, progress: &(dyn Fn(Progress) + Sync)) -> Result<Report, Error> {
        let (began, time, threads) = (Instant::now(), self.options.time, self.options.threads);
        if !self.starts.guessed.is_empty() {
            Search::new(self, false, time / 2)?.run(threads, progress)?;
            self.board.reopen();
        }
        let mut search = Search::new(self, true, time.saturating_sub(began.elapsed()))?;
        let is_complete = search.run(threads, progress)?;
        Ok(search.report(self, is_complete))
    }
}

impl Search<'_> {
    /// Returns whether every state was tried.
    fn run(&mut self, threads: usize, progress: &(dyn Fn(Progress) + Sync)) -> Result<bool, Error> {
        let (story, board, mut log) = (self.story, self.board, Log::default());
        self.rules.check_conditions(&self.beginning.play, &mut log);
        if board.witness(&log) {
            board.reach(&log, &Trail::default());
        }
        self.facts = prove::overview(self).map(|overview| {
            board.refute(Proof::Prover, |place| !overview.reached.contains(&place.pos));
            (self.is_free_of_faults, self.is_free_of_traps) =
                (overview.is_free_of_faults, overview.is_free_of_traps);
            self.doomed = overview.doomed;
            overview.facts
        });
        let starts: Vec<u32> =
            self.rules.openings.iter().map(|opening| opening.1.position().instance).collect();
        let is_one = !self.rules.goals.conditions.is_empty();
        let parts = parts::split(story, self.survey, &starts, &self.changed, is_one);
        let schedule = &Schedule::new(self, &parts);
        // A small story is settled here, with the shortest paths and the same ones every time.
        for part in (0..parts.len()).take_while(|_| self.began.elapsed() < self.time / 4) {
            schedule.sweep(part, FIRST_SWEEP_STEPS);
        }
        schedule.refute_swept();
        if schedule.is_complete() {
            return Ok(true);
        }
        let lines = goals::lines(story).count();
        std::thread::scope(|scope| {
            let workers =
                (0..threads.max(1) as u64).map(|it| spawn(scope, move || schedule.work(it)));
            let workers = workers.collect::<Result<Vec<_>, Error>>()?;
            while workers.iter().any(|worker| !worker.is_finished()) {
                let decided = lines.saturating_sub(board.open_goals());
                progress(Progress { lines, decided, states: board.states.load(Relaxed) });
                std::thread::sleep(PROGRESS_INTERVAL.min(self.began.elapsed() / 8));
            }
            Ok::<_, Error>(())
        })?;
        Ok(schedule.is_complete())
    }
}
