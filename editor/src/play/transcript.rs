//! What happens in play, as entries for the page.

use std::collections::HashSet;

use chinwag::view::At;
use chinwag_playtest::typed::as_typed;
use chinwag_playtest::{Answer, Happening, Transcript};

use super::words::{key_of, words};
use crate::api::Entry;
use crate::written::Written;

#[derive(Default)]
pub struct Entries {
    /// A line's `voice` is its key here.
    pub all: Vec<Entry>,
    /// The key of the statement that play is at.
    pub current: Option<String>,
    pub shown: HashSet<Written>,
}

impl Entries {
    fn stand_at(&mut self, statement: At) {
        self.current = Some(key_of(statement));
    }
}

impl Transcript for Entries {
    const IS_REDRAWN: bool = true;

    fn add(&mut self, happening: Happening) {
        match happening {
            Happening::Line(line) => {
                self.shown.insert(Written::of(line.statement()));
                self.stand_at(line.statement());
                self.all.push(Entry::Line {
                    speaker: line.speaker().map(str::to_owned),
                    words: words(&line),
                    voice: Some(line.voice()),
                });
            }
            Happening::Menu { menu, is_led_in } => {
                self.shown.extend(menu.choices().map(|choice| Written::of(choice.statement())));
                if !is_led_in {
                    self.current = menu.choices().next().map(|choice| key_of(choice.statement()));
                }
            }
            Happening::Picked(choice) => self.all.push(Entry::Picked { words: words(&choice) }),
            Happening::Question { at, .. } => self.stand_at(at),
            Happening::Call { verb, call, answer } => {
                let answer = match answer {
                    Answer::NotNeeded => None,
                    Answer::Declared(value) | Answer::Given(value) => Some(as_typed(value)),
                };
                self.all.push(Entry::Call { text: format!("{verb} {call}"), answer });
            }
            Happening::Note(text) => self.all.push(Entry::Note { text: text.into() }),
            Happening::Back { .. } => self.current = None,
            Happening::End { outcome } => {
                let text =
                    outcome.map_or("The talk ends.".into(), |it| format!("The talk ends: {it}"));
                self.all.push(Entry::Note { text });
                self.current = None;
            }
            Happening::Fault { error, at } => {
                self.stand_at(at);
                self.all.push(Entry::Fault { text: error.to_string() });
            }
        }
    }

    fn mark(&self) -> usize {
        self.all.len()
    }

    fn take_back_to(&mut self, mark: usize) {
        self.all.truncate(mark);
    }
}
