//! Guided random play: goes back to the states where something new was seen, and on from there.

use std::sync::atomic::Ordering::Relaxed;
use std::time::Instant;

use chinwag::view::{At, Pos, Source, fingerprint};
use chinwag::{Event, Value};
use fastrand::Rng;
use rustc_hash::FxHashSet;

use super::Search;
use super::aim::Aim;
use super::board::Proof;
use super::cells::Cell;
use super::exhaust::{Sweep, Waypoint};
use super::goals::Goal;
use super::play::{Decide, Decision, Halt, Log, Play};
use super::replay::End;

/// How much of a choice's block is looked through for lines that are still open.
const NODES_LOOKED_AT: u32 = 64;
/// After so many steps in one talk, it is checked for being a trap.
const SUSPICIOUS_STEPS: usize = 60;
const TRAP_CHECK_STEPS: usize = 2_000;
/// How long a run that has an aim may be, beside its changes. Its equals may have their turns first.
const AIMED_STEPS: usize = 12;
/// A run that takes from large pools stops early, once it is worth so many plain steps.
const MOST_EFFORT: usize = 20_000;
const MAX_FEATURES: usize = 2_000_000;

pub(super) struct Wanderer {
    rng: Rng,
    /// States that brought something new, each with how often it has been gone back to, and its size.
    archive: Vec<(Waypoint, u32, usize)>,
    archive_bytes: usize,
    /// Each assignment, with the values that it has given.
    features: FxHashSet<(Pos, i64)>,
    /// Runs since a goal was last reached.
    dry_runs: u32,
    /// The open lines of pools' members that have yet to be aimed at in this round.
    targets: Vec<(Pos, Goal)>,
    log: Log,
}

struct RandomDecider<'a> {
    rng: &'a mut Rng,
    choice: Option<usize>,
    changes: bool,
    /// With this, the game keeps to its answers.
    habit: Option<u64>,
    aim: Option<&'a mut Aim>,
    is_in_talk: bool,
}

impl Decide for RandomDecider<'_> {
    fn decide(&mut self, what: Decision, count: usize) -> Option<usize> {
        match &mut self.aim {
            // Only within a talk can the game set what belongs to its cast.
            Some(aim) if what == Decision::Change => {
                return Some(aim.changes.pop_if(|_| self.is_in_talk).map_or(0, |index| index + 1));
            }
            Some(aim) if let Some(decision) = aim.decide(what, self.rng) => return Some(decision),
            Some(_) | None => {}
        }
        match (what, self.habit) {
            (Decision::Change, _) if !self.changes => Some(0),
            (Decision::Answer(question), Some(habit)) => {
                Some(Rng::with_seed(question ^ habit).usize(..count))
            }
            (Decision::Choice, _) if self.choice.is_some() => self.choice,
            _ => (count > 0).then(|| self.rng.usize(..count)),
        }
    }
}

impl Wanderer {
    pub fn new(seed: u64) -> Self {
        Self {
            rng: Rng::with_seed(seed),
            archive: Vec::new(),
            archive_bytes: 0,
            features: FxHashSet::default(),
            dry_runs: 0,
            targets: Vec::new(),
            log: Log::default(),
        }
    }

    pub fn wander(&mut self, search: &Search, until: Instant) {
        // Aiming has half of the time, and more while it pays.
        let halfway = Instant::now() + until.saturating_duration_since(Instant::now()) / 2;
        let mut dry_aims = 0;
        while Instant::now() < if dry_aims < 8 { until } else { halfway } && !search.is_over() {
            let Some((pos, goal)) = self.next_target(search) else { break };
            let aim = Aim::at(search, search.story.at(pos), goal, &mut self.rng);
            let is_afresh = self.rng.u8(..4) > 0;
            let point =
                if is_afresh { search.beginning.clone() } else { self.starting_point(search) };
            self.run(search, point, Some(aim));
            dry_aims = if search.board.is_open(goal) { dry_aims + 1 } else { 0 };
        }
        let mut has_run = false;
        while (Instant::now() < until || !has_run && dry_aims >= 8) && !search.is_over() {
            has_run = true;
            let open = search.board.open_goals();
            let point = self.starting_point(search);
            self.run(search, point, None);
            self.dry_runs = if search.board.open_goals() < open { 0 } else { self.dry_runs + 1 };
        }
    }

    fn next_target(&mut self, search: &Search) -> Option<(Pos, Goal)> {
        while self.targets.pop_if(|target| !search.board.is_open(target.1)).is_some() {}
        if self.targets.is_empty() && !search.rules.members.is_empty() {
            let is_member = |pos| search.story.at(pos).root().pools().next().is_some();
            let open = search.board.open_places().filter(|place| is_member(place.pos));
            self.targets.extend(open.map(|place| (place.pos, place.goal)));
            self.rng.shuffle(&mut self.targets);
        }
        self.targets.pop()
    }

    /// The least tried of a few kept states, the newest among them; or now and then a new world.
    fn starting_point(&mut self, search: &Search) -> Waypoint {
        let kept = self.archive.len();
        if kept == 0 || self.rng.u8(..6) == 0 {
            return search.beginning.clone();
        }
        let newest = kept - 1 - self.rng.usize(..kept.min(4));
        let few = [newest, self.rng.usize(..kept), self.rng.usize(..kept), self.rng.usize(..kept)];
        let index = few.into_iter().min_by_key(|&index| self.archive[index].1).unwrap_or(0);
        self.archive[index].1 += 1;
        self.archive[index].0.clone()
    }

    fn keep(&mut self, search: &Search, point: Waypoint) {
        while self.archive_bytes > search.memory.min(256 << 20) {
            self.archive_bytes -= self.archive.swap_remove(self.rng.usize(..self.archive.len())).2;
        }
        let bytes = point.play.bytes();
        self.archive_bytes += bytes;
        self.archive.push((point, 0, bytes));
    }

    fn run(&mut self, search: &Search, mut point: Waypoint, mut aim: Option<Aim>) {
        let longest = (search.survey.statements.len() * 2).max(500) as f64;
        let length = (8.0 * (longest / 8.0).powf(self.rng.f64())) as usize;
        let length = aim.as_ref().map_or(length, |aim| aim.changes.len() + AIMED_STEPS);
        // A choice that is spent at once is never there when its lines' conditions come true.
        let thrift = [0.0, 0.5, 0.9, 0.99][self.rng.usize(..4)];
        let (mut decisions, mut steps_in_talk, mut is_doomed) = (Vec::new(), 0, false);
        let (first_step, mut effort) = (point.steps, 0);
        let habit = (self.rng.u8(..4) == 0 || aim.is_some()).then(|| self.rng.u64(..));
        for step in (0..length).take_while(|step| step % 4 > 0 || !search.is_over()) {
            let choice = self.consider_menu(search, &mut point, &mut decisions, thrift);
            let changes = habit.is_none() && self.rng.u8(..4) == 0;
            let (rng, is_in_talk) = (&mut self.rng, point.play.talk.is_some());
            let mut decider =
                RandomDecider { rng, choice, changes, habit, aim: aim.as_mut(), is_in_talk };
            let result = search.rules.step(&mut point.play, &mut decider, &mut self.log);
            decisions.extend(&self.log.decisions);
            point.steps += 1;
            steps_in_talk = if point.play.talk.is_some() { steps_in_talk + 1 } else { 0 };
            let mut events = self.log.events.iter().copied();
            let doomed = events.find(|pos| !is_doomed && search.doomed.contains(pos));
            let is_new = search.board.witness(&self.log)
                | (self.dry_runs > 2 && self.has_new_value(search, &point.play));
            if is_new || doomed.is_some() || result.is_err() {
                point.trail = point.trail.then(&std::mem::take(&mut decisions));
            }
            if !self.settle(search, &point, result, is_new) {
                steps_in_talk = 0;
                break;
            }
            // Only the first is told, and only from a new world: all after it are as doomed.
            if let Some(pos) = doomed.filter(|_| point.steps == step + 1) {
                search.board.find_trap(search.story.at(pos), point.trail.clone(), End::Event(pos));
            }
            is_doomed |= doomed.is_some();
            if is_doomed && point.play.talk.is_none() {
                search.board.distrust(Proof::Prover);
            }
            effort += self.log.effort();
            let is_hit = aim.as_ref().map(|aim| !search.board.is_open(aim.goal));
            if is_hit.unwrap_or(effort > length.max(MOST_EFFORT)) {
                break;
            }
        }
        search.board.states.fetch_add((point.steps - first_step) as u64, Relaxed);
        if steps_in_talk > SUSPICIOUS_STEPS
            && !search.proves_no_traps()
            && !is_doomed
            && self.rng.u8(..4) == 0
        {
            point.trail = point.trail.then(&decisions);
            search.exhaust(Sweep {
                from: point,
                focus: &search.rules.focus,
                is_exact: true,
                openings: &[],
                max_steps: TRAP_CHECK_STEPS,
            });
        }
    }

    /// Records what a step found. Returns whether play can go on.
    fn settle(
        &mut self,
        search: &Search,
        point: &Waypoint,
        result: Result<(), Halt>,
        is_new: bool,
    ) -> bool {
        if is_new {
            search.board.reach(&self.log, &point.trail);
        }
        let goes_on = result.is_ok();
        if let Err(Halt::Found(kind, at, message)) = result {
            search.board.find_fault(kind, search.story.at(at), message, point.trail.clone());
        } else if goes_on && is_new {
            self.keep(search, point.clone());
        }
        goes_on
    }

    /// Tries on a copy each choice that has open lines under it, then returns one to take.
    fn consider_menu(
        &mut self,
        search: &Search,
        point: &mut Waypoint,
        decisions: &mut Vec<u32>,
        thrift: f64,
    ) -> Option<usize> {
        let Event::Menu(menu) = point.play.talk.as_ref()?.waiting()? else { return None };
        let has_open_lines = |choice: At| {
            let Some(first) = search.rules.goals.of_written(choice) else { return false };
            (1..=choice.written_inside().min(NODES_LOOKED_AT))
                .any(|node| search.board.is_open(first + node))
        };
        let mut best = (f64::MIN, None);
        for (index, choice) in menu.choices().filter(|choice| choice.enabled()).enumerate() {
            let is_spared = choice.statement().once().is_some() && self.rng.f64() < thrift;
            let score = self.rng.f64() - f64::from(is_spared);
            if score > best.0 {
                best = (score, Some(index));
            }
            if !has_open_lines(choice.statement()) || search.is_over() {
                continue;
            }
            let (mut play, choice) = (point.play.clone(), Some(index));
            let mut decider = RandomDecider {
                rng: &mut self.rng,
                choice,
                changes: false,
                habit: None,
                aim: None,
                is_in_talk: true,
            };
            let result = search.rules.step(&mut play, &mut decider, &mut self.log);
            if search.board.witness(&self.log) {
                point.trail = point.trail.then(&std::mem::take(decisions));
                let (trail, steps) = (point.trail.then(&self.log.decisions), point.steps + 1);
                self.settle(search, &Waypoint { play, trail, steps }, result, true);
            }
        }
        best.1
    }

    /// Whether an assignment of this step gave a value that it never has, near those that count.
    fn has_new_value(&mut self, search: &Search, play: &Play) -> bool {
        let known = self.features.len();
        for &(pos, variable) in &self.log.assignments {
            if known >= MAX_FEATURES || !search.survey.is_relevant(Cell::Variable(variable)) {
                continue;
            }
            let source = Source::Variable(search.story.variable(variable));
            let feature = match play.world.peek(source, play.talk.as_ref()) {
                Some(Value::Int(value)) => {
                    let (low, high) = search.spans[variable as usize];
                    value.clamp(low.saturating_sub(16), high.saturating_add(16))
                }
                Some(Value::Bool(value)) => value.into(),
                Some(Value::List(items)) => items.len().min(1024) as i64,
                Some(other) => i64::from(fingerprint(&other.to_string()) % 256),
                None => continue,
            };
            self.features.insert((pos, feature));
        }
        self.features.len() > known
    }
}
