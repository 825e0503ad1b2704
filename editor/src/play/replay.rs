//! Plays the way to something that `verify` found.

use std::vec::IntoIter;

use chinwag::explore::Decisions;
use chinwag::{Call, Cast, Error, Value};
use chinwag_playtest::typed::as_typed;
use chinwag_verify::{Move, Opening};

use super::stage::Stage;
use crate::api::{Entry, Prompt};

/// The rolls and answers of one move.
struct Scripted {
    rolls: IntoIter<u64>,
    answers: IntoIter<Value<'static>>,
    asked: Vec<Entry>,
}

impl Decisions for Scripted {
    fn roll(&mut self, _most: u64) -> u64 {
        self.rolls.next().unwrap_or(0)
    }

    fn answer(&mut self, query: Call) -> Value<'static> {
        let answer = self.answers.next().unwrap_or(Value::Bool(false));
        self.asked
            .push(Entry::Call { text: format!("ask {query}"), answer: Some(as_typed(&answer)) });
        answer
    }
}

impl Stage {
    pub fn make(&mut self, step: Move) -> Result<(), Error> {
        let no_talk = || Error::Refused("the talk has ended".into());
        match step {
            Move::Start(Opening { at, npc, player }) => {
                self.open(&at, Cast { npc: &npc, player: &player })?;
                self.note(format!("Talking to {at}."));
                self.prompt = Prompt::Next;
            }
            Move::Next { rolls, answers } => {
                let mut talk = self.now.talk.take().ok_or_else(no_talk)?;
                let (rolls, answers) = (rolls.into_iter(), answers.into_iter());
                let mut fate = Scripted { rolls, answers, asked: Vec::new() };
                let event = talk.next_decided(&mut self.now.world, &mut fate);
                self.transcript.append(&mut fate.asked);
                self.now.tape = self.transcript.len();
                let prompt =
                    event.map(|it| it.and_then(|it| self.show(it)).unwrap_or(Prompt::Next));
                if talk.waiting().is_none() {
                    self.now.tape = self.transcript.len();
                }
                self.wait(talk, prompt);
                return Ok(());
            }
            Move::Choose(index) => self.choose(index)?,
            Move::Answer(value) => self.give(|stage, talk| stage.answer(talk, value))?,
            Move::Set { variable, value } => {
                self.set(&variable, value.clone(), Cast::default())?;
                let note = format!("The game sets {variable} to {}.", as_typed(&value));
                self.transcript.insert(self.now.tape, Entry::Note { text: note });
                self.now.tape += 1;
                return Ok(());
            }
        }
        (self.prompt, self.now.tape) = (Prompt::Next, self.transcript.len());
        Ok(())
    }
}
