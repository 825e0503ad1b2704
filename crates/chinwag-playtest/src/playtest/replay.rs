//! Plays a step of the way to something that `verify` found.

use std::collections::VecDeque;

use chinwag::explore::Decisions;
use chinwag::view::Pos;
use chinwag::{Call, Error, Event, Value};

use super::{Playtest, Then};
use crate::answers::question;
use crate::moment::Moment;
use crate::transcript::{Answer, Happening, Transcript};

/// What chance and the game did on a stretch of the way.
#[derive(Clone, Default)]
pub struct Luck {
    pub rolls: VecDeque<u64>,
    /// Each with its query, as a script spells it. One with none fits any.
    pub answers: VecDeque<(Option<String>, Value<'static>)>,
}

impl Luck {
    /// For the very story that was searched.
    pub fn in_order(rolls: Vec<u64>, answers: Vec<Value<'static>>) -> Self {
        Self { rolls: rolls.into(), answers: answers.into_iter().map(|it| (None, it)).collect() }
    }
}

struct Scripted<'t, T> {
    luck: &'t mut Luck,
    /// As it was before the step, but for its answers.
    moment: &'t mut Moment,
    transcript: &'t mut T,
    keeps_answers: bool,
    is_lucky: bool,
    unanswered: Option<String>,
}

impl<T: Transcript> Decisions for Scripted<'_, T> {
    fn roll(&mut self, _most: u64) -> u64 {
        self.is_lucky = true;
        self.luck.rolls.pop_front().unwrap_or(0)
    }

    fn answer(&mut self, call: Call) -> Value<'static> {
        let (spelled, answers) = (call.to_string(), &mut self.luck.answers);
        let scripted = answers.iter().position(|it| it.0.as_ref().is_none_or(|it| *it == spelled));
        let scripted = scripted.and_then(|index| answers.remove(index)).map(|it| it.1);
        let Some(answer) = scripted.or_else(|| self.moment.answer_to(call)) else {
            self.unanswered.get_or_insert(spelled);
            return Value::Bool(false);
        };
        if self.keeps_answers {
            let Moment { world, answers, .. } = &mut *self.moment;
            // One of the wrong type is refused by the runtime too.
            _ = answers.set(world.story(), &question(world.story(), call), answer.clone());
        }
        self.transcript.add(Happening::Call { verb: "ask", call, answer: Answer::Given(&answer) });
        self.is_lucky = true;
        answer
    }
}

impl<T: Transcript> Playtest<T> {
    /// Plays one event, with `luck` in place of the dice and the game, and gives its place.
    /// A query to which no answer is known is refused, and play stays where it was.
    pub fn step_with(&mut self, luck: &mut Luck) -> Result<Pos, Error> {
        let before = self.now.talk.clone().ok_or(Error::Refused("the talk has ended".into()))?;
        let (mut world, mut talk) = (self.now.world.clone(), before.clone());
        let (moment, mark) = (&mut self.now, self.transcript.mark());
        let transcript = &mut self.transcript;
        let mut scripted = Scripted {
            luck,
            moment,
            transcript,
            keeps_answers: self.keeps_answers,
            is_lucky: false,
            unanswered: None,
        };
        let event = talk.next_decided(&mut world, &mut scripted);
        let Scripted { is_lucky, unanswered, .. } = scripted;
        if let Some(call) = unanswered {
            self.transcript.take_back_to(mark);
            return Err(Error::Refused(format!("the search had no answer to `{call}`")));
        }
        let earlier = std::mem::replace(&mut self.now.world, world);
        // Coming again would roll other dice.
        let is_shown = matches!(event, Ok(Some(Event::Line(_) | Event::Menu(_))));
        self.now.approach = (is_shown && !is_lucky).then_some((earlier, before));
        self.now.talk = None;
        self.settle();
        if let Ok(Some(Event::Command(call))) = event {
            self.now.answers.obey(self.now.world.story(), call);
        }
        let then = event.map(|event| event.map_or(Then::GoOn, |event| self.show(event, false)));
        if talk.waiting().is_none() {
            self.settle();
        }
        let at = talk.position();
        self.wait(talk, then);
        Ok(at)
    }
}
