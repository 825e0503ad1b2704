//! `verify`: decides for each line whether it can be reached, and finds faults and traps.
//!
//! A line is **reached** only by playing it on the real runtime, which gives its path. It is
//! **unreachable** only by a complete sweep ([`exhaust`]) or a proof ([`prove`]).

mod api;
mod assume;
mod board;
mod exhaust;
mod goals;
mod graph;
mod parts;
mod play;
mod prove;
mod reads;
mod replay;
mod report;
mod schedule;
mod setup;
mod survey;
#[cfg(test)]
mod tests;
mod wander;

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use chinwag::explore::Bounds;
use chinwag::format::Pos;
use chinwag::linked::Linked;
use chinwag::{Error, Story};
use rustc_hash::FxHashSet;

pub use api::*;
use board::Board;
use exhaust::Spot;
use goals::Goals;
use play::{Log, Rules, Trail};
use reads::Cell;
use schedule::{FIRST_SWEEP_STEPS, Schedule};
use survey::Survey;

/// The prover and the survey recurse over long expressions.
const STACK_BYTES: usize = 256 << 20;
const PROGRESS_INTERVAL: Duration = Duration::from_millis(100);

/// What all the searches share.
struct Search<'a> {
    story: &'a Linked<'a>,
    rules: Arc<Rules>,
    survey: Survey,
    board: &'a Board,
    beginning: Spot,
    /// The variables that the game changes, and those of them that it may give any value.
    changed: Vec<u32>,
    freely_changed: Vec<u32>,
    /// For each variable, the numbers that it is compared with.
    spans: Vec<Bounds>,
    doomed: FxHashSet<Pos>,
    is_free_of_faults: bool,
    is_free_of_traps: bool,
    /// What one search may keep, in bytes.
    memory: usize,
    began: Instant,
    time: Duration,
    is_finished: AtomicBool,
    stop: Arc<AtomicBool>,
}

impl Search<'_> {
    fn is_over(&self) -> bool {
        self.is_finished.load(Relaxed)
            || self.stop.load(Relaxed)
            || self.began.elapsed() > self.time
    }
}

/// Searches a story's states. It fails only if the options name something that is not there.
pub fn verify(
    story: &Story,
    options: &Options,
    progress: &(dyn Fn(Progress) + Sync),
) -> Result<Report, Error> {
    std::thread::scope(|scope| {
        let search = spawn(scope, || run(story, options, progress))?;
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

fn run(
    story: &Story,
    options: &Options,
    progress: &(dyn Fn(Progress) + Sync),
) -> Result<Report, Error> {
    let (began, linked) = (Instant::now(), story.linked());
    let goals = Goals::of(linked, &options.questions)?;
    let watched: Vec<_> = goals
        .conditions
        .iter()
        .map(|&(binding, _, goal)| (goals::condition_place(goal), binding))
        .collect();
    let survey = Survey::of(linked, &watched, assume::game_names_sections(story, options));
    if watched
        .iter()
        .any(|(place, _)| survey.controls[place].iter().any(|cell| matches!(cell, Cell::Query(_))))
    {
        return Err(Error::Refused(
            "a condition to verify cannot use a query or `extern`, since only the game knows those"
                .into(),
        ));
    }
    let board = Board::new(goals.count as usize, goals.chances(linked, &survey));
    let mut search = Search::new(story, options, &goals, survey, &board, began)?;
    let mut log = Log::default();
    search.rules.check_conditions(&search.beginning.play, &mut log);
    board.reach(&log, &Trail::default());

    let overview = prove::overview(&search).map(|overview| {
        board.refute(|chance| !overview.reached.contains(&chance.pos));
        (search.is_free_of_faults, search.is_free_of_traps) =
            (overview.is_free_of_faults, overview.is_free_of_traps);
        search.doomed = overview.doomed;
        overview.facts
    });
    let starts: Vec<u32> =
        search.rules.openings.iter().map(|opening| opening.1.position().instance).collect();
    let parts = parts::split(linked, &search.survey, &starts, &search.changed, !watched.is_empty());
    let schedule = Schedule::new(&search, &parts, overview.as_ref());
    // A small story is settled here, with the shortest paths and the same ones every time.
    for part in (0..parts.len()).take_while(|_| began.elapsed() < options.time / 4) {
        schedule.sweep(part, FIRST_SWEEP_STEPS);
    }
    schedule.refute_swept();

    if !schedule.is_complete() {
        let lines = (0..linked.module_count())
            .flat_map(|module| linked.code(module).nodes.iter())
            .filter(|node| goals::has_verdict(**node))
            .count();
        std::thread::scope(|scope| {
            let schedule = &schedule;
            let workers: Result<Vec<_>, _> = (0..options.threads.max(1) as u64)
                .map(|seed| spawn(scope, move || schedule.work(seed)))
                .collect();
            while workers
                .as_ref()
                .is_ok_and(|workers| workers.iter().any(|worker| !worker.is_finished()))
            {
                progress(Progress {
                    lines,
                    decided: lines.saturating_sub(board.open_goals()),
                    states: board.states.load(Relaxed),
                });
                std::thread::sleep(PROGRESS_INTERVAL.min(began.elapsed() / 8));
            }
            workers.map(drop)
        })?;
    }
    Ok(search.report(options, &goals, schedule.is_complete()))
}
