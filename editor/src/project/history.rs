//! What can be undone and redone.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

const MOST_STEPS: usize = 1000;
const MOST_BYTES: usize = 256 << 20;
/// Typing with no longer a pause than this is one step.
const PAUSE: Duration = Duration::from_millis(1500);

/// For so long, an edit is thought too new for another program to have meant to take it back.
const RECENT: Duration = Duration::from_secs(30 * 60);
const MOST_RECENT: usize = 100;

pub const TYPING: &str = "typing";

#[derive(Clone, Copy)]
pub enum Direction {
    Undo,
    Redo,
}

/// A file's text before and after. With none, the file does not exist.
#[derive(Clone)]
pub struct Swap {
    pub file: String,
    pub old: Option<String>,
    pub new: Option<String>,
}

/// Files that get another name, such as recordings.
pub type Moves = Vec<(String, String)>;

pub fn reversed(moves: &Moves) -> Moves {
    moves.iter().rev().map(|(from, to)| (to.clone(), from.clone())).collect()
}

/// The swaps that take back something that was done.
pub struct Step {
    pub label: &'static str,
    pub moves: Moves,
    pub swaps: Vec<Swap>,
    at: Instant,
}

impl Step {
    pub fn reversing(label: &'static str, swaps: Vec<Swap>) -> Self {
        let reversed = |Swap { file, old, new }| Swap { file, old: new, new: old };
        let swaps = swaps.into_iter().rev().map(reversed).collect();
        Self { label, moves: Moves::new(), swaps, at: Instant::now() }
    }

    fn bytes(&self) -> usize {
        self.swaps.iter().flat_map(|it| it.old.iter().chain(&it.new)).map(String::len).sum()
    }
}

#[derive(Default)]
pub struct History {
    /// By [`Direction`], with the next step first.
    steps: [VecDeque<Step>; 2],
    typed_at: Option<Instant>,
}

impl History {
    pub fn next(&self, direction: Direction) -> Option<&Step> {
        self.steps[direction as usize].front()
    }

    /// A file's text before and after each of its latest edits, newest first.
    pub fn recent_edits(&self, file: &str) -> Vec<(&str, &str)> {
        let steps = self.steps[Direction::Undo as usize].iter();
        let swaps = steps.take_while(|it| it.at.elapsed() < RECENT).flat_map(|it| &it.swaps);
        (swaps.filter(|it| it.file == file).take(MOST_RECENT))
            .filter_map(|it| Some((it.new.as_deref().unwrap_or_default(), it.old.as_deref()?)))
            .collect()
    }

    pub fn record(&mut self, label: &'static str, swaps: Vec<Swap>) {
        let step = Step::reversing(label, swaps);
        let [undo, redo] = &mut self.steps;
        redo.clear();
        let typed_at = std::mem::replace(&mut self.typed_at, (label == TYPING).then(Instant::now));
        if label == TYPING
            && typed_at.is_some_and(|at| at.elapsed() < PAUSE)
            && let (Some([last]), [next]) =
                (undo.front_mut().map(|it| &mut *it.swaps), &*step.swaps)
            && (&last.file, &last.old) == (&next.file, &next.new)
        {
            return last.old.clone_from(&next.old);
        }
        undo.push_front(step);
        let mut bytes = 0;
        let affordable = undo.iter().take(MOST_STEPS).take_while(|step| {
            bytes += step.bytes();
            bytes <= MOST_BYTES
        });
        undo.truncate(affordable.count().max(1));
    }

    /// Makes some moves a part of what was last recorded.
    pub fn add_moves(&mut self, moves: Moves) {
        if let Some(step) = self.steps[Direction::Undo as usize].front_mut() {
            step.moves.extend(reversed(&moves));
        }
    }

    /// Notes that the next step has been taken.
    pub fn turn(&mut self, direction: Direction) {
        self.typed_at = None;
        if let Some(Step { label, moves, swaps, .. }) = self.steps[direction as usize].pop_front() {
            let back = Step { moves: reversed(&moves), ..Step::reversing(label, swaps) };
            self.steps[1 - direction as usize].push_front(back);
        }
    }

    /// Drops a file's steps, so that they do not block those of other files.
    pub fn forget(&mut self, direction: Direction, file: &str) {
        self.typed_at = None;
        self.steps[direction as usize]
            .retain(|step| step.swaps.iter().all(|swap| swap.file != file));
    }
}
