//! What a delivered text has beside its words: the ranges of tags, and what goes into its voice key.

use std::ops::{Deref, DerefMut};

use crate::view::{Taken, Text};

/// A range of a delivered text that a tag covers, or a case or branch that was taken.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub(crate) struct Mark {
    /// Counted from the text's first part, unless the mark [has a word](Self::has_word).
    pub part: u32,
    pub start: u32,
    pub end: u32,
}

/// In place of a part: a case of a phrase's `select`, or a variant.
const CASE: u32 = u32::MAX;
/// Likewise: a branch of an `if` or a variety.
const BRANCH: u32 = u32::MAX - 1;

impl Mark {
    /// Whether its range is that of its own word, which [`Marks`] holds.
    pub fn has_word(&self) -> bool {
        self.part >= BRANCH
    }
}

/// Marks, with the words of those that have one.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Marks {
    all: Vec<Mark>,
    words: String,
}

impl Marks {
    #[inline]
    pub fn clear(&mut self) {
        self.all.clear();
        self.words.clear();
    }

    pub fn push_word(&mut self, word: &str, is_branch: bool) {
        let (part, start) = (if is_branch { BRANCH } else { CASE }, self.words.len() as u32);
        self.words.push_str(word);
        self.all.push(Mark { part, start, end: self.words.len() as u32 });
    }

    /// What a mark that has a word adds to a voice key.
    pub fn word(&self, mark: &Mark) -> Option<Taken<'_>> {
        let word = self.words.get(mark.start as usize..mark.end as usize);
        word.filter(|_| mark.has_word()).map(|word| Taken { word, is_branch: mark.part == BRANCH })
    }

    /// What any mark of a text adds to its voice key.
    pub fn taken<'a>(&'a self, mark: &Mark, text: Text<'a>) -> Option<Taken<'a>> {
        if mark.has_word() {
            return self.word(mark);
        }
        text.case_at(mark.part).map(|word| Taken { word, is_branch: false })
    }

    /// Some marks as a save has them, and their words in order.
    pub fn saved(&self, marks: &[Mark]) -> (Vec<Mark>, Vec<String>) {
        let bare = |&it: &Mark| if it.has_word() { Mark { start: 0, end: 0, ..it } } else { it };
        let words = marks.iter().filter_map(|it| self.word(it)).map(|it| it.word.to_owned());
        (marks.iter().map(bare).collect(), words.collect())
    }

    /// Adds those of a saved text that fit it.
    pub fn restore(&mut self, marks: &[Mark], words: &[String], text: &str) {
        let mut words = words.iter();
        for mark in marks {
            if mark.has_word() {
                words.next().into_iter().for_each(|it| self.push_word(it, mark.part == BRANCH));
            } else if text.get(mark.start as usize..mark.end as usize).is_some() {
                self.all.push(*mark);
            }
        }
    }
}

impl Deref for Marks {
    type Target = Vec<Mark>;

    #[inline]
    fn deref(&self) -> &Vec<Mark> {
        &self.all
    }
}

impl DerefMut for Marks {
    #[inline]
    fn deref_mut(&mut self) -> &mut Vec<Mark> {
        &mut self.all
    }
}
