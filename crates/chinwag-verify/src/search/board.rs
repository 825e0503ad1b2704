//! What all the searches have found so far. Threads share it.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU32, AtomicU64, AtomicUsize};
use std::sync::{Mutex, MutexGuard, PoisonError};

use chinwag::Location;
use chinwag::format::Pos;
use rustc_hash::FxHashMap;

use super::api::FindingKind;
use super::play::{Goal, Log, Trail};
use super::replay::End;

/// More findings than this are not kept.
const MAX_FINDINGS: usize = 1_000;

pub(super) fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// One place at which a goal could be reached. A module's line has one in each of its uses.
pub(super) struct Chance {
    pub pos: Pos,
    pub goal: Goal,
    is_refuted: AtomicBool,
}

type Findings = FxHashMap<(FindingKind, Location), (String, Trail, End)>;

pub(super) struct Board {
    pub chances: Vec<Chance>,
    /// For each goal, how many of its chances are not refuted; 0 once it is decided.
    open_chances: Vec<AtomicU32>,
    open_goals: AtomicUsize,
    pub trails: Mutex<FxHashMap<Goal, Trail>>,
    pub findings: Mutex<Findings>,
    pub states: AtomicU64,
}

impl Board {
    pub fn new(goals: usize, chances: Vec<(Pos, Goal)>) -> Self {
        let mut counts = vec![0; goals];
        chances.iter().for_each(|&(_, goal)| counts[goal as usize] += 1);
        Self {
            chances: chances
                .into_iter()
                .map(|(pos, goal)| Chance { pos, goal, is_refuted: false.into() })
                .collect(),
            open_goals: counts.iter().filter(|&&count| count > 0).count().into(),
            open_chances: counts.into_iter().map(AtomicU32::new).collect(),
            trails: Mutex::default(),
            findings: Mutex::default(),
            states: 0.into(),
        }
    }

    #[inline]
    pub fn is_open(&self, goal: Goal) -> bool {
        self.open_chances.get(goal as usize).is_some_and(|count| count.load(Relaxed) > 0)
    }

    pub fn open_goals(&self) -> usize {
        self.open_goals.load(Relaxed)
    }

    pub fn open_chances(&self) -> impl Iterator<Item = &Chance> {
        self.chances
            .iter()
            .filter(|chance| self.is_open(chance.goal) && !chance.is_refuted.load(Relaxed))
    }

    #[inline]
    pub fn has_news(&self, log: &Log) -> bool {
        log.goals.iter().any(|&(goal, _)| self.is_open(goal))
    }

    /// Records the goals of a step, at the end of a trail.
    pub fn reach(&self, log: &Log, trail: &Trail) {
        for &(goal, _) in log.goals.iter().filter(|hit| self.is_open(hit.0)) {
            locked(&self.trails).entry(goal).or_insert_with(|| trail.clone());
            if self.open_chances[goal as usize].swap(0, Relaxed) > 0 {
                self.open_goals.fetch_sub(1, Relaxed);
            }
        }
    }

    /// Records that the chances which are `impossible` are so. Returns how many were open.
    pub fn refute(&self, impossible: impl Fn(&Chance) -> bool) -> usize {
        let refuted = self
            .open_chances()
            .filter(|chance| impossible(chance) && !chance.is_refuted.swap(true, Relaxed));
        let close = |chance: &Chance| {
            if self.open_chances[chance.goal as usize]
                .fetch_update(Relaxed, Relaxed, |count| count.checked_sub(1))
                == Ok(1)
            {
                self.open_goals.fetch_sub(1, Relaxed);
            }
        };
        refuted.map(close).count()
    }

    /// Keeps the first path to each finding.
    pub fn find(
        &self,
        kind: FindingKind,
        location: Location,
        message: String,
        trail: Trail,
        end: End,
    ) {
        let mut findings = locked(&self.findings);
        if findings.len() < MAX_FINDINGS {
            findings.entry((kind, location)).or_insert((message, trail, end));
        }
    }

    /// Whether findings may have been dropped.
    pub fn is_full(&self) -> bool {
        locked(&self.findings).len() >= MAX_FINDINGS
    }

    pub fn find_fault(&self, kind: FindingKind, location: Location, message: String, trail: Trail) {
        self.find(kind, location.clone(), message, trail, End::Fault(location));
    }

    pub fn find_trap(&self, location: Location, trail: Trail, end: End) {
        self.find(
            FindingKind::Trap,
            location,
            "once play is here, the talk can never end".into(),
            trail,
            end,
        );
    }
}
