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
mod schedule;
mod survey;
#[cfg(test)]
mod tests;
mod wander;

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use chinwag::explore::Bounds;
use chinwag::format::{BindingKind, NodeKind, Pos, SymbolKind, split_signature};
use chinwag::linked::Linked;
use chinwag::{Cast, Error, Story, Talk, World};
use rustc_hash::FxHashSet;

pub use api::*;
use board::{Board, locked};
use exhaust::Spot;
use goals::Goals;
use play::{Goal, Log, Rules, Trail};
use reads::Cell;
use replay::End;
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

impl<'a> Search<'a> {
    fn new(
        story: &'a Story,
        options: &Options,
        goals: &Goals,
        survey: Survey,
        board: &'a Board,
        began: Instant,
    ) -> Result<Self, Error> {
        let (linked, world) = (story.linked(), World::new(story, 0));
        let openings =
            if options.talks.is_empty() { assume::openings(story) } else { options.talks.clone() };
        let start = |opening: Opening| {
            let talk = Talk::start(
                &world,
                &opening.at,
                Cast { npc: &opening.npc, player: &opening.player },
            )?;
            Ok((opening, talk))
        };
        let mut rules = Rules {
            story: story.clone(),
            openings: openings.into_iter().map(start).collect::<Result<_, Error>>()?,
            changes: Vec::new(),
            changes_are_exact: true,
            answers: Default::default(),
            first_goals: goals.firsts.clone(),
            outcomes: goals.outcomes.clone(),
            conditions: goals.conditions.clone(),
            focus: survey.focus(linked, survey.relevant.iter().copied()),
        };
        for (global, &declared) in (0..).zip(linked.links.globals.iter()) {
            let is_asked = (SymbolKind::Extern..=SymbolKind::Command)
                .contains(&linked.symbol(declared).kind());
            if is_asked && !split_signature(linked.signature(declared)).1.is_empty() {
                let copies = survey
                    .copies
                    .get(&global)
                    .into_iter()
                    .flatten()
                    .map(|&variable| Cell::Variable(variable));
                let domain = assume::domain(
                    linked,
                    &survey,
                    declared,
                    &[Cell::Query(global)].into_iter().chain(copies).collect::<Vec<_>>(),
                );
                rules.answers.insert(linked.symbol_name(declared).to_owned(), domain);
            }
        }
        let (mut changed, mut freely_changed) = (Vec::new(), Vec::new());
        for Change { variable: name, values } in &options.changes {
            let binding = Some(world.binding(name)?).filter(|binding| {
                matches!(binding.kind(), BindingKind::Cell | BindingKind::Stored)
            });
            let variable = binding
                .ok_or_else(|| {
                    Error::Refused(format!(
                        "`{name}` is not a variable, so the game cannot change it"
                    ))
                })?
                .a;
            let mut values = values.clone();
            if values.is_empty() {
                let domain = assume::domain(
                    linked,
                    &survey,
                    linked.links.variables.at(variable),
                    &[Cell::Variable(variable)],
                );
                (values, rules.changes_are_exact) =
                    (domain.values, rules.changes_are_exact && domain.is_exact);
                freely_changed.push(variable);
            }
            for value in values {
                if let Some((_, talk)) = rules.openings.first() {
                    talk.clone().set(&mut world.clone(), name, value.clone())?;
                }
                rules.changes.push((variable, name.clone(), value));
            }
            // The search sets it only for those who are talking.
            rules.changes_are_exact &= !survey.reader.read_of_others.contains(&variable);
            changed.push(variable);
        }
        let variables = linked.links.variables.len();
        Ok(Self {
            story: linked,
            beginning: Spot { play: rules.new_play(), trail: Trail::default(), steps: 0 },
            rules: Arc::new(rules),
            spans: (0..variables as u32)
                .map(|variable| survey.span(Cell::Variable(variable)))
                .collect(),
            survey,
            board,
            changed,
            freely_changed,
            doomed: FxHashSet::default(),
            is_free_of_faults: false,
            is_free_of_traps: false,
            // Each thread has an archive, and one other search under way.
            memory: options.memory / (options.threads.max(1) * 3),
            began,
            time: options.time,
            is_finished: false.into(),
            stop: options.stop.clone(),
        })
    }

    fn report(&self, options: &Options, goals: &Goals, is_complete: bool) -> Report {
        let path =
            |trail: &Trail, end: End| Path { rules: self.rules.clone(), trail: trail.clone(), end };
        let has_all_findings = !self.board.is_full();
        let trails = locked(&self.board.trails);
        let verdict = |goal: Goal| match trails.get(&goal) {
            Some(trail) => Verdict::Reached(path(trail, End::Goal(goal))),
            None if self.board.is_open(goal) => Verdict::Unknown,
            None => Verdict::Unreachable,
        };
        let mut lines = Vec::new();
        for module in 0..self.story.module_count() {
            let code = self.story.code(module);
            lines.extend(
                (0..).zip(code.nodes.iter()).filter(|(_, node)| goals::has_verdict(**node)).map(
                    |(index, node)| LineVerdict {
                        location: self.story.location(Pos { instance: module, node: index }),
                        id: code.id(index).to_owned(),
                        is_choice: node.kind() == NodeKind::Choice,
                        verdict: verdict(goals.firsts[module as usize] + index),
                    },
                ),
            );
        }
        lines.sort_by(|a, b| a.location.cmp(&b.location));
        let found = locked(&self.board.findings);
        let findings = found.iter().map(|((kind, location), (message, trail, end))| Finding {
            kind: *kind,
            location: location.clone(),
            message: message.clone(),
            path: path(trail, end.clone()),
        });
        let mut findings: Vec<Finding> = findings.collect();
        findings.sort_by(|a, b| (&a.location, a.kind).cmp(&(&b.location, b.kind)));
        let openings: Vec<Opening> =
            self.rules.openings.iter().map(|opening| opening.0.clone()).collect();
        let has_faults = findings.iter().any(|finding| finding.kind != FindingKind::Trap);
        let has_host = !self.rules.answers.is_empty();
        Report {
            assumptions: assume::sentences(options, &openings, has_host, has_faults),
            lines,
            answers: goals.questions.iter().map(|&goal| verdict(goal)).collect(),
            findings,
            faults_are_decided: is_complete && has_all_findings || self.is_free_of_faults,
            traps_are_decided: is_complete && has_all_findings || self.is_free_of_traps,
            states: self.board.states.load(Relaxed),
        }
    }
}
