//! One playthrough, and its transcript.

use std::collections::HashSet;

use chinwag::format::NodeKind;
use chinwag::{Call, Error, Event, Story, Talk, Value, World};
use chinwag_formats::strife::host::Host;
use chinwag_playtest::typed::{answers_to, as_typed};
use chinwag_playtest::{Moment, leads_to_menu, strife};

use super::words::{key_of, words};
use crate::api::{Entry, Offered, Prompt};
use crate::checks::Written;

/// So that an endless loop of commands or lines gives the writer a turn.
const EVENTS_BETWEEN_PAUSES: usize = 1000;

#[derive(Clone, Copy, PartialEq)]
pub enum Pace {
    /// Begins with the event that is waiting.
    Again,
    ByLine,
    Flowing,
}

pub struct Stage {
    /// Its tape is the length of the transcript without what [`Self::show_again`] adds.
    pub now: Moment<usize>,
    /// A line's `voice` is its key here.
    pub transcript: Vec<Entry>,
    pub prompt: Prompt,
    /// The key of the statement that play is at.
    pub current: Option<String>,
    pub shown: HashSet<Written>,
    pub asks_always: bool,
}

impl Stage {
    pub fn new(story: &Story, seed: u64, edition: u64, asks_always: bool) -> Self {
        let now = Moment { edition, ..Moment::new(World::new(story, seed), Host::of(story), 0) };
        let (transcript, shown) = Default::default();
        Self { now, transcript, prompt: Prompt::Idle, current: None, shown, asks_always }
    }

    pub fn note(&mut self, text: impl Into<String>) {
        self.transcript.push(Entry::Note { text: text.into() });
    }

    pub fn tell_call(&mut self, verb: &str, call: Call, answer: Option<&Value>) {
        let (text, answer) = (format!("{verb} {call}"), answer.map(as_typed));
        self.transcript.push(Entry::Call { text, answer });
    }

    /// Moves into a changed story, and shows where play stands in the new wording.
    pub fn move_into(&mut self, story: &Story, edition: u64) {
        let is_at_menu = self.is_at_menu();
        let moved = self.now.move_into(story, edition);
        if moved.is_rewound {
            self.resume(Vec::new(), Pace::ByLine);
        } else if !(is_at_menu && self.offer_anew(Vec::new())) {
            self.resume(moved.notes, Pace::Again);
        }
    }

    pub fn is_at_menu(&self) -> bool {
        matches!(self.now.talk.as_ref().and_then(Talk::waiting), Some(Event::Menu(_)))
    }

    /// Comes to the open menu a second time, since it would otherwise stay as it was offered.
    pub fn offer_anew(&mut self, notes: Vec<String>) -> bool {
        let Some((world, talk)) = self.now.approach.take() else { return false };
        (self.now.world, self.now.talk, self.now.lead_in) = (world, Some(talk), None);
        self.resume(notes, Pace::ByLine);
        true
    }

    pub fn show_again(&mut self, notes: Vec<String>) {
        self.resume(notes, Pace::Again);
    }

    fn resume(&mut self, notes: Vec<String>, pace: Pace) {
        self.transcript.truncate(self.now.tape);
        notes.into_iter().for_each(|note| self.note(note));
        self.now.tape = self.transcript.len();
        if let Some(talk) = self.now.lead_in.clone() {
            talk.waiting().into_iter().for_each(|line| _ = self.show(line));
        }
        self.play(pace);
    }

    /// Adds an event to the transcript, and returns what it waits for, if anything.
    pub fn show(&mut self, event: Event) -> Option<Prompt> {
        match event {
            // The transcript already has a `[say]` choice, as it was picked.
            Event::Line(line) if line.statement().kind() == NodeKind::Choice => None,
            Event::Line(line) => {
                self.shown.insert(Written::of(line.statement()));
                self.current = Some(key_of(&line));
                self.transcript.push(Entry::Line {
                    speaker: line.speaker().map(str::to_owned),
                    words: words(&line),
                    voice: Some(line.voice()),
                });
                Some(Prompt::Next)
            }
            Event::Menu(menu) => {
                self.shown.extend(menu.choices().map(|choice| Written::of(choice.statement())));
                if self.now.lead_in.is_none() {
                    self.current = menu.choices().next().map(|choice| key_of(&choice));
                }
                let choices = menu.choices();
                let choices =
                    choices.map(|it| Offered { words: words(&it), enabled: it.enabled() });
                Some(Prompt::Menu { choices: choices.collect() })
            }
            Event::Command(call) | Event::Query(call) => {
                let Some(returns) = call.returns() else {
                    self.tell_call("do", call, None);
                    return None;
                };
                Some(Prompt::Answer {
                    call: call.to_string(),
                    returns: returns.into(),
                    options: answers_to(call),
                    stand_in: call.stand_in().as_ref().map(as_typed),
                })
            }
            Event::End(outcome) => {
                self.note(
                    outcome.map_or("The talk ends.".into(), |it| format!("The talk ends: {it}")),
                );
                self.current = None;
                Some(Prompt::Idle)
            }
        }
    }

    /// Answers the waiting query or command.
    pub fn answer(&mut self, talk: &mut Talk, value: Value) -> Result<(), Error> {
        let asked = talk.clone();
        talk.answer(value.clone())?;
        match asked.waiting() {
            Some(Event::Command(call)) => self.tell_call("do", call, Some(&value)),
            Some(Event::Query(call)) => self.tell_call("ask", call, Some(&value)),
            _ => {}
        }
        Ok(())
    }

    /// Waits for the writer, with the talk if it is still open.
    pub fn wait(&mut self, talk: Talk, prompt: Result<Prompt, Error>) {
        if matches!(prompt, Err(_) | Ok(Prompt::Answer { .. })) {
            self.current = Some(self.now.world.story().linked().place_name(talk.position()));
        }
        self.prompt = prompt.unwrap_or_else(|error| {
            self.transcript.push(Entry::Fault { text: error.to_string() });
            Prompt::Idle
        });
        self.now.talk = Some(talk).filter(|_| self.prompt != Prompt::Idle);
        if self.now.talk.is_none() {
            (self.now.lead_in, self.now.approach, self.now.tape) =
                (None, None, self.transcript.len());
        }
    }

    /// Plays until there is something to wait for.
    pub fn play(&mut self, pace: Pace) {
        let Some(mut talk) = self.now.talk.take() else {
            (self.prompt, self.now.tape) = (Prompt::Idle, self.transcript.len());
            return;
        };
        let steps = (0..EVENTS_BETWEEN_PAUSES).find_map(|count| {
            let pace = if pace == Pace::Again && count > 0 { Pace::ByLine } else { pace };
            self.step(&mut talk, pace).transpose()
        });
        self.wait(talk, steps.unwrap_or(Ok(Prompt::Next)));
    }

    fn step(&mut self, talk: &mut Talk, pace: Pace) -> Result<Option<Prompt>, Error> {
        let waiting = talk.waiting().filter(|_| pace == Pace::Again);
        let Moment { world, host, .. } = &mut self.now;
        let approach = waiting.is_none().then(|| (world.clone(), talk.clone()));
        let event = match waiting {
            Some(event) => event,
            None => talk.next_with(world, |query| host.as_ref()?.answer(query))?,
        };
        if self.now.lead_in.is_none() {
            self.now.tape = self.transcript.len();
            if approach.is_some() {
                let is_shown = matches!(event, Event::Line(_) | Event::Menu(_));
                self.now.approach = approach.filter(|_| is_shown);
            }
        }
        if let Event::Command(call) | Event::Query(call) = event {
            let performed = strife::perform(&mut self.now.host, call).map(|(answer, told)| {
                told.into_iter().for_each(|effect| self.note(effect));
                answer
            });
            let stand_in = call.stand_in().filter(|_| !self.asks_always).map(Value::into_owned);
            if let Some(answer) = performed.or(stand_in) {
                let is_needed = call.returns().is_some();
                return if is_needed { self.answer(talk, answer).map(|()| None) } else { Ok(None) };
            }
        }
        let prompt = self.show(event);
        if prompt != Some(Prompt::Next) {
            return Ok(prompt);
        }
        let is_lead_in = leads_to_menu(&self.now.world, self.now.host.as_ref(), talk);
        self.now.lead_in = is_lead_in.then(|| talk.clone());
        Ok(prompt.filter(|_| !is_lead_in && pace != Pace::Flowing))
    }
}
