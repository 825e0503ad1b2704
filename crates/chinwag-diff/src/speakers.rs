//! The speakers whose lines have passed to a new name, whether or not a `character` declares them.

use chinwag::view::{At, Statement};
use rustc_hash::FxHashSet;

/// The names that say a line in the old story, and in the new.
pub struct Speakers<'s>([FxHashSet<&'s str>; 2]);

/// Who says a line, unless only play can tell.
fn fixed_speaker(line: At<'_>) -> Option<&str> {
    let Statement::Line { speaker, .. } = line.statement() else { return None };
    speaker?.literal().and(line.story.module(line.instance().module())?.fixed_speaker(line.id()))
}

impl<'s> Speakers<'s> {
    pub fn of(old: &[At<'s>], new: &[At<'s>]) -> Self {
        Self([old, new].map(|rows| rows.iter().filter_map(|&it| fixed_speaker(it)).collect()))
    }

    /// The two names of a line's speaker, if each story knows only its own.
    pub fn renamed(&self, old: At<'s>, new: At<'s>) -> Option<(&'s str, &'s str)> {
        let (was, now) = (fixed_speaker(old)?, fixed_speaker(new)?);
        let is_gone = !self.0[1].contains(was) && new.story.character(was).is_none();
        let is_new = !self.0[0].contains(now) && old.story.character(now).is_none();
        (is_gone && is_new).then_some((was, now))
    }
}
