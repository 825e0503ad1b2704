//! What the statement that is being worked out has asked, and its other working space.

use std::hash::{Hash, Hasher};

use hashbrown::HashTable;
use rustc_hash::FxHasher;

use super::{Dice, Given, Turns, VarietyKey};
use crate::format::Run;
use crate::value::{Val, Value};
use crate::view::{Linked, Pos};

/// Up to so many questions are searched one by one.
const WITHOUT_INDEX: usize = 8;

/// A query that the present statement has put to the host.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Question {
    pub global: u32,
    /// In [`Questions::values`].
    pub args: Run,
    /// Absent for the last question, while the talk waits for it.
    pub answer: Option<Val>,
}

/// How far a `pick` has got among the members of its pool. After an answer it goes on from there,
/// unless the world has changed meanwhile; starting again each time would take quadratic time.
#[derive(Clone, Debug, Default)]
pub(crate) struct Scan {
    pub pick: Pos,
    /// The world's, then.
    pub turn: u64,
    pub dice: Dice,
    /// How many members it has dealt with. A sequence or cycle may go through them twice.
    pub done: usize,
    /// The best score so far, and the place and weight of each member that has it.
    pub best: Option<(i64, i64)>,
    pub equals: Vec<(u32, u32)>,
}

/// What the present statement has asked and been told.
#[derive(Clone, Debug, Default)]
pub(crate) struct Questions {
    pub asked: Vec<Question>,
    pub values: Vec<Val>,
    /// The arguments of calls that are being worked out, or of the delivered command.
    pub stack: Vec<Val>,
    /// What the choice that is being worked out can see.
    pub given: Given,
    /// What a statement with `[for]` runs for. It may have left the section when it is marked.
    pub running_for: Option<Val>,
    /// The turns that varieties have taken, to be remembered on delivery.
    pub turns: Vec<(VarietyKey, Turns)>,
    /// During a load, the turns that a saved text may have shown and has yet to show again.
    pub repeats: Vec<Turns>,
    /// Those of the statement's picks, once it has asked something.
    pub scans: Vec<Scan>,
    /// The buffer of a scan that is over.
    pub spare_equals: Vec<(u32, u32)>,
    /// While the translation of a line or menu is asking for something, the entry that it is at.
    /// The statement has taken effect, but the host has yet to be given it.
    pub untold: Option<u32>,
    /// The hash and the number of each of the first answered questions.
    index: HashTable<(u64, usize)>,
}

impl PartialEq for Questions {
    fn eq(&self, other: &Self) -> bool {
        (&self.asked, &self.values, &self.stack) == (&other.asked, &other.values, &other.stack)
    }
}

impl Questions {
    #[inline]
    pub fn unanswered(&self) -> Option<&Question> {
        self.asked.last().filter(|question| question.answer.is_none())
    }

    #[inline]
    pub fn forget(&mut self) {
        if !self.asked.is_empty() {
            self.asked.clear();
            self.values.clear();
            if !self.scans.is_empty() {
                self.end_scans();
            }
            if !self.index.is_empty() {
                self.index = HashTable::new();
            }
        }
    }

    #[cold]
    fn end_scans(&mut self) {
        while let Some(scan) = self.scans.pop() {
            self.spare_equals = scan.equals;
        }
    }

    /// The answer that has been given to a query, whose arguments are on the stack from `base` on.
    pub fn recall(&mut self, story: &Linked, global: u32, base: usize) -> Option<Val> {
        let Self { asked, values, stack, index, .. } = self;
        let is_same = |question: &&Question| {
            let [own, other] = [&stack[base..], &values[question.args.range()]]
                .map(|args| args.iter().map(|arg| story.value(arg)));
            question.global == global && own.eq(other)
        };
        if asked.len() <= WITHOUT_INDEX {
            return asked.iter().find(is_same)?.answer.clone();
        }
        while let Some(question) = asked.get(index.len()).filter(|it| it.answer.is_some()) {
            let hash = hash(story, question.global, &values[question.args.range()]);
            index.insert_unique(hash, (hash, index.len()), |known| known.0);
        }
        let similar = index.iter_hash(hash(story, global, &stack[base..]));
        similar.filter_map(|known| asked.get(known.1)).find(is_same)?.answer.clone()
    }
}

fn hash(story: &Linked, global: u32, args: &[Val]) -> u64 {
    fn add(value: &Value, out: &mut FxHasher) {
        match value {
            Value::Bool(value) => value.hash(out),
            Value::Int(value) => value.hash(out),
            // Adding zero makes the two zeros, which are equal, the same.
            Value::Float(value) => (value + 0.0).to_bits().hash(out),
            Value::Text(text) => text.hash(out),
            Value::List(items) => items.iter().for_each(|item| add(item, out)),
        }
    }
    let mut out = FxHasher::default();
    global.hash(&mut out);
    args.iter().for_each(|arg| add(&story.value(arg), &mut out));
    out.finish()
}
