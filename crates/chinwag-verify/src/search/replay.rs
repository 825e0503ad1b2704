//! Turns a trail of decisions into moves that a host can make, and into a shorter trail.

use std::time::{Duration, Instant};

use chinwag::view::Pos;
use rustc_hash::FxHashSet;

use super::api::{Move, Path};
use super::goals::Goal;
use super::play::{Decide, Decision, Halt, Log, Play, Rules, Trail};

const SHORTENING_TIME: Duration = Duration::from_millis(200);
/// After its last decision, a path may take this many steps that need none.
const FREE_STEPS: usize = 10_000;
/// How long a trap is played, first to settle in it and then to see what it holds.
const STEPS_IN_A_TRAP: usize = 200;

/// What a path leads to.
#[derive(Clone, PartialEq)]
pub(super) enum End {
    Goal(Goal),
    Fault(Pos),
    /// A line or menu from which no way out is written.
    Event(Pos),
    /// The very state that the trail ends in, after so many steps.
    State(usize),
}

struct Recording<'a>(std::slice::Iter<'a, u32>);

impl Decide for Recording<'_> {
    fn decide(&mut self, _: Decision, count: usize) -> Option<usize> {
        (*self.0.next()? as usize).checked_rem(count)
    }
}

impl Decide for fastrand::Rng {
    fn decide(&mut self, _: Decision, count: usize) -> Option<usize> {
        self.choice(0..count)
    }
}

/// Returns the decisions of each step and the state after them, if they lead to the end.
fn replay(
    rules: &Rules,
    decisions: &[u32],
    end: &End,
    log: &mut Log,
) -> Option<(Vec<Vec<u32>>, Play)> {
    let (mut play, mut recording, mut steps) =
        (rules.new_play(), Recording(decisions.iter()), Vec::new());
    let (mut result, mut free_steps) = (Ok(()), 0);
    rules.check_conditions(&play, log);
    while free_steps < FREE_STEPS {
        let has_arrived = match (end, &result) {
            (End::Goal(goal), _) => {
                log.goals.iter().find(|hit| hit.goal == *goal).is_some_and(|hit| {
                    log.moves.iter_mut().for_each(|all| all.truncate(hit.moves));
                    true
                })
            }
            (End::Fault(wanted), Err(Halt::Found(_, at, _))) => at == wanted,
            (End::Event(pos), _) => log.events.contains(pos) && result.is_ok(),
            (End::State(count), _) => steps.len() >= *count && recording.0.len() == 0,
            _ => false,
        };
        if has_arrived {
            return Some((steps, play));
        }
        result.ok()?;
        result = rules.step(&mut play, &mut recording, log);
        free_steps = if log.decisions.is_empty() { free_steps + 1 } else { 0 };
        steps.push(log.decisions.clone());
    }
    None
}

impl Path {
    /// What the host does, from a new world on.
    pub fn moves(&self) -> Vec<Move> {
        let mut log = Log::default();
        log.moves = Some(Vec::new());
        replay(&self.rules, &self.trail.decisions(), &self.end, &mut log);
        log.moves.unwrap_or_default()
    }

    /// The lines and menus to which play keeps coming back, once it is past the end.
    pub(super) fn haunts(&self) -> Option<FxHashSet<Pos>> {
        let (mut log, mut rng) = (Log::default(), fastrand::Rng::with_seed(0));
        let (_, mut play) = replay(&self.rules, &self.trail.decisions(), &self.end, &mut log)?;
        let mut haunts = FxHashSet::default();
        for step in 0..2 * STEPS_IN_A_TRAP {
            self.rules.step(&mut play, &mut rng, &mut log).ok()?;
            haunts.extend(log.events.iter().filter(|_| step >= STEPS_IN_A_TRAP));
        }
        Some(haunts).filter(|it| !it.is_empty())
    }

    /// A path to the same end with its detours cut out, as far as a moment allows.
    pub fn shortened(&self) -> Path {
        let mut guessed = None;
        // A cut must not turn a decision into a guessed start.
        let mut attempt = |decisions: &[u32]| {
            let mut log = Log::default();
            let (steps, _) = replay(&self.rules, decisions, &self.end, &mut log)?;
            let before = *guessed.get_or_insert(log.guessed);
            (log.guessed.is_none() || log.guessed == before).then_some(steps)
        };
        let deadline = Instant::now() + SHORTENING_TIME;
        let steps = attempt(&self.trail.decisions()).filter(|_| !matches!(self.end, End::State(_)));
        let Some(mut steps) = steps else { return self.clone() };
        let mut size = steps.len().div_ceil(2);
        while size > 0 {
            let mut start = 0;
            while start + size <= steps.len() && Instant::now() < deadline {
                match attempt(&[steps[..start].concat(), steps[start + size..].concat()].concat()) {
                    Some(shorter) if shorter.len() < steps.len() => steps = shorter,
                    _ => start += size.div_ceil(4),
                }
            }
            size = if size > 8 { size * 2 / 3 } else { size - 1 };
        }
        Path { trail: Trail::default().then(&steps.concat()), ..self.clone() }
    }
}
