//! How far the line that ink is writing has got.

use crate::ink::lower::rows::Mark;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Line {
    Fresh,
    /// Glue has come, with nothing before it.
    FreshGlued,
    FreshStuck,
    Open,
    /// Glue can still open it again.
    Ended,
    Glued,
    /// All joins, until the next choice.
    Stuck,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct State {
    pub line: Line,
    pub has_blank: bool,
    /// The blank stands alone, so the end of a function drops it.
    pub is_blank_alone: bool,
    /// The running function has printed nothing, so its line breaks are dropped.
    pub is_quiet: bool,
}

pub const LINES: [Line; 7] = [
    Line::Fresh,
    Line::FreshGlued,
    Line::FreshStuck,
    Line::Open,
    Line::Ended,
    Line::Glued,
    Line::Stuck,
];

pub const FRESH: State =
    State { line: Line::Fresh, has_blank: false, is_blank_alone: false, is_quiet: false };

impl State {
    pub fn joins(self) -> bool {
        matches!(self.line, Line::Open | Line::Glued | Line::Stuck)
    }

    pub fn is_stuck(self) -> bool {
        matches!(self.line, Line::FreshStuck | Line::Stuck)
    }

    pub fn after(mut self, mark: Mark) -> Self {
        if mark == Mark::Tag {
            (self.is_blank_alone, self.is_quiet) = (false, false);
        }
        match (mark, self.line) {
            (Mark::Fresh, _) => FRESH,
            (Mark::Quoted, _) => State { is_quiet: false, ..self },
            (Mark::Glue, Line::Fresh) => State { line: Line::FreshGlued, ..self },
            (Mark::Tag, Line::FreshGlued) => State { line: Line::FreshStuck, ..self },
            (Mark::Tag, Line::Glued) => State { line: Line::Stuck, ..self },
            (Mark::Barrier | Mark::Tag, Line::Ended) => State { is_quiet: self.is_quiet, ..FRESH },
            (Mark::Newline, Line::Open) if !self.is_quiet => State { line: Line::Ended, ..self },
            (Mark::Glue, Line::Open | Line::Ended) => State { line: Line::Glued, ..self },
            (Mark::Blank, _) if self.joins() && !self.has_blank => {
                State { has_blank: true, is_blank_alone: true, ..self }
            }
            _ => self,
        }
    }
}
