//! Plays a step of the way to something that `verify` found.

use std::vec::IntoIter;

use chinwag::explore::Decisions;
use chinwag::{Call, Error, Event, Value};

use super::{Playtest, Then};
use crate::transcript::{Answer, Happening, Transcript};

/// The rolls and answers of one step.
struct Scripted<'t, T> {
    rolls: IntoIter<u64>,
    answers: IntoIter<Value<'static>>,
    transcript: &'t mut T,
}

impl<T: Transcript> Decisions for Scripted<'_, T> {
    fn roll(&mut self, _most: u64) -> u64 {
        self.rolls.next().unwrap_or(0)
    }

    fn answer(&mut self, call: Call) -> Value<'static> {
        let answer = self.answers.next().unwrap_or(Value::Bool(false));
        self.transcript.add(Happening::Call { verb: "ask", call, answer: Answer::Given(&answer) });
        answer
    }
}

impl<T: Transcript> Playtest<T> {
    /// Plays one event, with these in place of the dice and the game.
    pub fn step_with(
        &mut self,
        rolls: Vec<u64>,
        answers: Vec<Value<'static>>,
    ) -> Result<(), Error> {
        let mut talk = self.now.talk.take().ok_or(Error::Refused("the talk has ended".into()))?;
        let (rolls, answers) = (rolls.into_iter(), answers.into_iter());
        let mut scripted = Scripted { rolls, answers, transcript: &mut self.transcript };
        let event = talk.next_decided(&mut self.now.world, &mut scripted);
        self.settle();
        if let Ok(Some(Event::Command(call))) = event {
            self.now.answers.obey(self.now.world.story(), call);
        }
        let then = event.map(|event| event.map_or(Then::GoOn, |event| self.show(event, false)));
        if talk.waiting().is_none() {
            self.settle();
        }
        self.wait(talk, then);
        Ok(())
    }
}
