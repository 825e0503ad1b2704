//! What play is waiting for.

use chinwag::{Call, Menu};
use chinwag_playtest::wording;
use crossterm::style::{ContentStyle, Stylize};

use super::look;
use super::text::Text;

pub enum Prompt {
    /// A line has been shown.
    Line,
    /// Many events have passed with nothing to ask. It lets a front end get out of an endless loop.
    Pause,
    Menu(Vec<Item>),
    /// A query or command needs an answer: one of these, or if there are none, a typed one.
    Answer(Vec<String>),
    /// No talk is open. One can start at any of these places.
    Whom(Vec<String>),
}

/// An entry of a list to pick from.
#[derive(Clone)]
pub struct Item {
    pub text: Text,
    pub enabled: bool,
}

impl Item {
    pub fn named(name: &str) -> Self {
        Self { text: Text::plain(name), enabled: true }
    }

    pub fn talk_to(at: &str) -> Self {
        Self::named(&format!("Talk to {at}"))
    }

    /// Its text, which says so if it is disabled, as not every terminal can dim.
    pub fn labelled(&self) -> Text {
        self.text.clone().then(if self.enabled { "" } else { " (disabled)" }, ContentStyle::new())
    }
}

impl Prompt {
    pub fn menu(menu: Menu) -> Self {
        let item = |choice: chinwag::Choice| Item {
            text: look::choice(&choice),
            enabled: choice.enabled(),
        };
        Self::Menu(menu.choices().map(item).collect())
    }
}

/// The question for a call that has no stand-in.
pub fn question(call: Call) -> Text {
    Text::plain(&format!("{} ", wording::question(call)))
        .then(&format!("({})", wording::wanted(call)), ContentStyle::new().dim())
}

/// The index of an item, from its typed number.
pub fn numbered(typed: &str, count: usize) -> Option<usize> {
    typed.parse::<usize>().ok()?.checked_sub(1).filter(|&index| index < count)
}
