//! What happens in play, as entries for the page.

use std::collections::HashSet;

use chinwag::Line;
use chinwag::view::At;
use chinwag_playtest::typed::as_typed;
use chinwag_playtest::wording::ELLIPSIS;
use chinwag_playtest::{Answer, Happening, Transcript};

use super::languages::Languages;
use super::words::{key_of, words};
use crate::api::{Entry, Piece};
use crate::written::Written;

/// How to find the recording of words as they were shown.
pub struct Voice {
    pub key: String,
    /// As [`Languages::speaking`].
    pub languages: Vec<String>,
}

#[derive(Default)]
pub struct Entries {
    /// Recordings come and go, so an entry's own `voice` is filled in only as it is sent.
    pub all: Vec<(Entry, Option<Voice>)>,
    pub languages: Languages,
    /// The key of the statement that play is at.
    pub current: Option<String>,
    pub shown: HashSet<Written>,
}

impl Entries {
    pub fn push(&mut self, entry: Entry) {
        self.all.push((entry, None));
    }

    fn voice_of(&self, line: Line) -> Voice {
        Voice { key: line.voice(), languages: self.languages.speaking(line.statement()) }
    }

    fn entry_for(&self, line: Line) -> Entry {
        let mut words = words(&line, &self.languages);
        if line.continues() {
            // All that is spoken has a voice key.
            let before = self.all.iter().rfind(|it| !matches!(it.0, Entry::Call { .. }));
            if before.is_some_and(|(_, voice)| voice.is_some()) {
                return Entry::Piece { words, voice: None };
            }
            words.pieces.insert(0, Piece { text: ELLIPSIS.into(), tags: Vec::new() });
        }
        Entry::Line { speaker: line.speaker().map(str::to_owned), words, voice: None }
    }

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
                let entry = self.entry_for(line);
                self.all.push((entry, Some(self.voice_of(line))));
            }
            Happening::Menu { menu, is_led_in } => {
                self.shown.extend(menu.choices().map(|choice| Written::of(choice.statement())));
                if !is_led_in {
                    self.current = menu.choices().next().map(|choice| key_of(choice.statement()));
                }
            }
            Happening::Picked(choice) => {
                self.push(Entry::Picked { words: words(&choice, &self.languages), voice: None });
            }
            Happening::Question { at, .. } => self.stand_at(at),
            Happening::Call { verb, call, answer } => {
                let answer = match answer {
                    Answer::NotNeeded => None,
                    Answer::Declared(value) | Answer::Given(value) => Some(as_typed(value)),
                };
                self.push(Entry::Call { text: format!("{verb} {call}"), answer });
            }
            Happening::Note(text) => self.push(Entry::Note { text: text.into() }),
            Happening::Back { .. } => self.current = None,
            Happening::End { outcome } => {
                let text =
                    outcome.map_or("The talk ends.".into(), |it| format!("The talk ends: {it}"));
                self.push(Entry::Note { text });
                self.current = None;
            }
            Happening::Fault { error, at } => {
                self.stand_at(at);
                self.push(Entry::Fault { text: error.to_string() });
            }
        }
    }

    fn hear_choice(&mut self, line: Line) {
        let heard = self.voice_of(line);
        let picked = self.all.iter_mut().rfind(|it| matches!(it.0, Entry::Picked { .. }));
        if let Some((_, voice)) = picked {
            *voice = Some(heard);
        }
    }

    fn mark(&self) -> usize {
        self.all.len()
    }

    fn take_back_to(&mut self, mark: usize) {
        self.all.truncate(mark);
    }
}
