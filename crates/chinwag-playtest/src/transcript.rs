//! What a front end is told of play.

use chinwag::view::At;
use chinwag::{Call, Choice, Error, Line, Menu, Value};

/// Something for a transcript to show.
pub enum Happening<'a> {
    Line(Line<'a>),
    /// It is led in if the line before is shown along with it.
    Menu {
        menu: Menu<'a>,
        is_led_in: bool,
    },
    Picked(Choice<'a>),
    /// A call that waits for the writer's answer.
    Question {
        call: Call<'a>,
        at: At<'a>,
    },
    /// A call that is done with. Its verb is `do` or `ask`.
    Call {
        verb: &'static str,
        call: Call<'a>,
        answer: Answer<'a>,
    },
    Note(&'a str),
    /// A step is taken back, but any commands that it sent are not.
    Back {
        has_sent: bool,
    },
    End {
        outcome: Option<&'a str>,
    },
    Fault {
        error: &'a Error,
        at: At<'a>,
    },
}

/// How a call was answered.
pub enum Answer<'a> {
    NotNeeded,
    /// By the stand-in value of its declaration, or the answer that is kept in its place.
    Declared(&'a Value<'a>),
    /// By the writer, the stand-in game or a replay.
    Given(&'a Value<'a>),
}

/// A front end's record of play.
pub trait Transcript {
    /// Whether what is shown can be taken back, as on a page but not in a terminal. If so, an open
    /// menu is worked out again after a change, which would otherwise repeat the way to it.
    const IS_REDRAWN: bool = false;

    fn add(&mut self, happening: Happening);

    /// A `[say]` choice is spoken. It has been told already, as it was picked.
    fn hear_choice(&mut self, _line: Line) {}

    /// Its present end, for [`Self::take_back_to`].
    fn mark(&self) -> usize {
        0
    }

    fn take_back_to(&mut self, _mark: usize) {}
}
