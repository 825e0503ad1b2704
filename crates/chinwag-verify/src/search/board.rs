//! What all the searches have found so far. Threads share it.
//!
//! Play is the judge of proofs: one that rules out anything that is played loses all its claims.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU8, AtomicU32, AtomicU64, AtomicUsize};
use std::sync::{Mutex, MutexGuard, PoisonError};

use chinwag::Location;
use chinwag::view::{At, Pos};
use rustc_hash::FxHashMap;

use super::api::FindingKind;
use super::goals::Goal;
use super::play::{Log, Trail};
use super::replay::End;

/// More findings than this are not kept.
const MAX_FINDINGS: usize = 1_000;
/// Nor is one finding kept for more uses of its module than this.
const MAX_USES: usize = 100;
const PLAYED: u8 = 1;
const EVERY_PROOF: u8 = Proof::Prover as u8 | Proof::Sweep as u8;

pub(super) fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

#[derive(Clone, Copy)]
pub(super) enum Proof {
    Prover = 2,
    Sweep = 4,
}

/// One place at which a goal could be reached. A module's line has one in each of its uses.
pub(super) struct GoalPlace {
    pub pos: Pos,
    pub goal: Goal,
    /// [`PLAYED`], and each [`Proof`] that rules it out.
    flags: AtomicU8,
}

impl GoalPlace {
    pub fn is_played(&self) -> bool {
        self.flags.load(Relaxed) & PLAYED != 0
    }

    pub fn refuters(&self) -> u8 {
        self.flags.load(Relaxed) & EVERY_PROOF
    }
}

/// 0 is for a goal that has not been reached. A way that needs no guessed start is the best.
fn worth(log: &Log) -> u8 {
    if log.guessed.is_some() { 1 } else { 2 }
}

/// A finding in one use of its module.
pub(super) struct Sighting {
    pub at: Pos,
    pub message: String,
    pub trail: Trail,
    pub end: End,
}

type Findings = FxHashMap<(FindingKind, Location), Vec<Sighting>>;

pub(super) struct Board {
    /// Sorted by goal and position.
    pub places: Vec<GoalPlace>,
    /// Where each goal's places begin, and then their number.
    firsts: Vec<usize>,
    /// For each goal, how many of its places are not refuted; 0 once it is decided.
    open_places: Vec<AtomicU32>,
    open_goals: AtomicUsize,
    /// For each goal, the [`worth`] of its trail.
    worths: Vec<AtomicU8>,
    /// Each with the guessed opening that it needs. The lock also guards the counts above.
    pub trails: Mutex<FxHashMap<Goal, (Trail, Option<u32>)>>,
    distrusted: AtomicU8,
    pub findings: Mutex<Findings>,
    /// A finding was dropped, or given up on.
    pub lacks_findings: AtomicBool,
    pub states: AtomicU64,
}

impl Board {
    pub fn new(goals: usize, mut places: Vec<(Pos, Goal)>) -> Self {
        places.sort_unstable_by_key(|&(pos, goal)| (goal, pos));
        places.dedup();
        let first_of = |goal| places.partition_point(|place| (place.1 as usize) < goal);
        let board = Self {
            firsts: (0..=goals).map(first_of).collect(),
            places: places
                .into_iter()
                .map(|(pos, goal)| GoalPlace { pos, goal, flags: 0.into() })
                .collect(),
            open_places: (0..goals).map(|_| 0.into()).collect(),
            open_goals: 0.into(),
            worths: (0..goals).map(|_| 0.into()).collect(),
            trails: Mutex::default(),
            distrusted: 0.into(),
            findings: Mutex::default(),
            lacks_findings: false.into(),
            states: 0.into(),
        };
        board.reopen();
        board
    }

    pub fn places_of(&self, goal: Goal) -> &[GoalPlace] {
        &self.places[self.firsts[goal as usize]..self.firsts[goal as usize + 1]]
    }

    #[inline]
    pub fn is_open(&self, goal: Goal) -> bool {
        self.open_places.get(goal as usize).is_some_and(|count| count.load(Relaxed) > 0)
    }

    /// Whether a goal is open, and not ruled out at this one of its places.
    pub fn is_open_at(&self, goal: Goal, pos: Pos) -> bool {
        let places = self.places_of(goal);
        let index = places.binary_search_by_key(&pos, |place| place.pos);
        self.is_open(goal) && index.is_ok_and(|index| places[index].refuters() == 0)
    }

    pub fn open_goals(&self) -> usize {
        self.open_goals.load(Relaxed)
    }

    pub fn open_places(&self) -> impl Iterator<Item = &GoalPlace> {
        self.places.iter().filter(|place| self.is_open(place.goal) && place.refuters() == 0)
    }

    /// Holds the proofs to a step of real play. Returns whether it has anything for [`Self::reach`].
    #[inline]
    pub fn witness(&self, log: &Log) -> bool {
        let mut has_news = false;
        for hit in &log.goals {
            let is_better = self.worths[hit.goal as usize].load(Relaxed) < worth(log);
            let places = self.places_of(hit.goal);
            let refuters = match places.binary_search_by_key(&hit.pos, |place| place.pos) {
                Ok(index) if places[index].is_played() => 0,
                Ok(index) => places[index].flags.fetch_or(PLAYED, Relaxed) & EVERY_PROOF,
                Err(_) if hit.pos != Pos::NONE || places.is_empty() => EVERY_PROOF,
                // An outcome does not tell which `end` gave it.
                Err(_) if is_better && places.iter().all(|place| place.refuters() != 0) => {
                    places.iter().fold(0, |all, place| all | place.refuters())
                }
                Err(_) => 0,
            };
            self.withdraw(refuters);
            has_news |= is_better;
        }
        has_news
    }

    /// Records the goals of a step, at the end of a trail.
    pub fn reach(&self, log: &Log, trail: &Trail) {
        let mut trails = locked(&self.trails);
        for goal in log.goals.iter().map(|hit| hit.goal) {
            if self.worths[goal as usize].fetch_max(worth(log), Relaxed) < worth(log) {
                trails.insert(goal, (trail.clone(), log.guessed));
            }
            if self.open_places[goal as usize].swap(0, Relaxed) > 0 {
                self.open_goals.fetch_sub(1, Relaxed);
            }
        }
    }

    /// Records that the places which are `impossible` are so, unless play has shown otherwise.
    pub fn refute(&self, proof: Proof, impossible: impl Fn(&GoalPlace) -> bool) {
        let guard = locked(&self.trails);
        if !self.trusts(proof) {
            return;
        }
        for place in self.places.iter().filter(|place| impossible(place)) {
            let before = place.flags.fetch_or(proof as u8, Relaxed);
            let open = &self.open_places[place.goal as usize];
            if before & PLAYED != 0 {
                drop(guard);
                return self.distrust(proof);
            } else if before == 0 && open.load(Relaxed) > 0 && open.fetch_sub(1, Relaxed) == 1 {
                self.open_goals.fetch_sub(1, Relaxed);
            }
        }
    }

    pub fn trusts(&self, proof: Proof) -> bool {
        self.distrusted.load(Relaxed) & proof as u8 == 0
    }

    /// Play has contradicted a proof.
    pub fn distrust(&self, proof: Proof) {
        self.withdraw(proof as u8);
    }

    #[inline]
    fn withdraw(&self, proofs: u8) {
        if proofs != 0 && self.distrusted.fetch_or(proofs, Relaxed) & proofs != proofs {
            self.forget(proofs);
        }
    }

    /// Forgets what was ruled out, for a search that has more ways to start.
    pub fn reopen(&self) {
        self.forget(EVERY_PROOF);
    }

    #[cold]
    fn forget(&self, proofs: u8) {
        let trails = locked(&self.trails);
        self.places.iter().for_each(|place| _ = place.flags.fetch_and(!proofs, Relaxed));
        let mut open_goals = 0;
        for (goal, count) in (0..).zip(&self.open_places) {
            let open = self.places_of(goal).iter().filter(|place| place.refuters() == 0).count();
            let open = if trails.contains_key(&goal) { 0 } else { open };
            count.store(open as u32, Relaxed);
            open_goals += usize::from(open > 0);
        }
        self.open_goals.store(open_goals, Relaxed);
    }

    /// Keeps the first path to each finding, in each use.
    pub fn find(&self, kind: FindingKind, at: At, message: String, trail: Trail, end: End) {
        let mut findings = locked(&self.findings);
        if findings.len() >= MAX_FINDINGS {
            return self.lacks_findings.store(true, Relaxed);
        }
        let known = findings.entry((kind, at.location())).or_default();
        if known.len() < MAX_USES && known.iter().all(|it| it.at.instance != at.pos.instance) {
            known.push(Sighting { at: at.pos, message, trail, end });
        }
    }

    pub fn find_fault(&self, kind: FindingKind, at: At, message: String, trail: Trail) {
        self.find(kind, at, message, trail, End::Fault(at.pos));
    }

    pub fn find_trap(&self, at: At, trail: Trail, end: End) {
        let message = "once play is here, the talk can never end".into();
        self.find(FindingKind::Trap, at, message, trail, end);
    }
}
