//! One playthrough: playing on, going back, and moving into a changed story.

use std::collections::{BTreeSet, VecDeque};

use chinwag::{Error, Event, Story, Talk, World};
use chinwag_verify::testing::Act;

use crate::moment::Moment;
use crate::transcript::{Answer, Happening, Transcript};

mod acts;
mod asking;
mod replay;

pub use replay::Luck;

/// How many steps can be taken back.
const HISTORY: usize = 1000;

/// So that an endless loop of commands or lines gives the writer a turn.
pub const EVENTS_BETWEEN_PAUSES: usize = 1000;

/// Whether play waits at each line.
#[derive(Clone, Copy, PartialEq)]
pub enum Pace {
    ByLine,
    Flowing,
}

pub struct Playtest<T> {
    pub now: Moment,
    pub transcript: T,
    pub pace: Pace,
    /// Whether a call that has a stand-in value is put to the writer all the same.
    pub asks_always: bool,
    /// Whether a query that the writer has answered gets that answer from then on.
    pub keeps_answers: bool,
    /// Whether the story may be edited in mid-play. Being ready costs a copy of the world for each event.
    pub expects_edits: bool,
    /// What has been done, if it is to be written as a test.
    pub recording: Option<Vec<Act>>,
    /// Whether play stopped only because [`EVENTS_BETWEEN_PAUSES`] had passed.
    pub is_paused: bool,
    /// The questions that were answered unasked. They outlast going back, to be changed there.
    met: BTreeSet<String>,
    /// The latest first.
    history: VecDeque<Moment>,
}

impl<T: Transcript> Playtest<T> {
    pub fn new(world: World, transcript: T) -> Self {
        Self {
            now: Moment::new(world),
            transcript,
            pace: Pace::ByLine,
            asks_always: false,
            keeps_answers: true,
            met: BTreeSet::new(),
            expects_edits: true,
            recording: None,
            is_paused: false,
            history: VecDeque::new(),
        }
    }

    /// The event at which the open talk stands.
    pub fn waiting(&self) -> Option<Event<'_>> {
        self.now.talk.as_ref()?.waiting()
    }

    pub fn is_at_menu(&self) -> bool {
        matches!(self.waiting(), Some(Event::Menu(_)))
    }

    pub fn note(&mut self, note: &str) {
        self.transcript.add(Happening::Note(note));
    }

    pub fn record(&mut self, act: impl FnOnce() -> Act) {
        record(&mut self.recording, act);
    }

    /// The present, for [`Self::remember`].
    pub fn snapshot(&self) -> Moment {
        Moment { recorded: self.recording.as_ref().map_or(0, Vec::len), ..self.now.clone() }
    }

    /// Makes a snapshot the one that [`Self::back`] goes to.
    pub fn remember(&mut self, snapshot: Moment) {
        self.history.truncate(HISTORY - 1);
        self.history.push_front(snapshot);
    }

    pub fn can_go_back(&self) -> bool {
        !self.history.is_empty()
    }

    /// Takes back a step, if there is one. Play stays in the latest story.
    pub fn back(&mut self) -> bool {
        let Some(earlier) = self.history.pop_front() else { return false };
        let later = std::mem::replace(&mut self.now, earlier);
        self.recording.iter_mut().for_each(|acts| acts.truncate(self.now.recorded));
        let has_sent = later.commands_sent > self.now.commands_sent;
        self.transcript.add(Happening::Back { has_sent });
        if later.edition == self.now.edition {
            self.show_again(&[]);
        } else {
            self.move_to_edition(later.world.story(), later.edition);
        }
        true
    }

    /// Moves play into a changed story, and shows where it stands in the new wording.
    pub fn move_into(&mut self, story: &Story) {
        self.move_to_edition(story, self.now.edition + 1);
    }

    fn move_to_edition(&mut self, story: &Story, edition: u64) {
        let may_differ = self.is_at_menu() || !self.now.lead_in.is_empty();
        let moved = self.now.move_into(story, edition);
        if moved.is_rewound {
            self.resume(if T::IS_REDRAWN { &[] } else { &moved.notes }, false);
        } else if !(may_differ && self.offer_anew(&[])) {
            self.show_again(&moved.notes);
        }
    }

    /// Comes to the line or menu on show a second time, if it can, since it would otherwise stay as it was.
    pub fn offer_anew(&mut self, notes: &[String]) -> bool {
        let Some((world, talk)) = self.now.approach.take_if(|_| T::IS_REDRAWN) else {
            return T::IS_REDRAWN && self.ask_anew(notes);
        };
        (self.now.world, self.now.talk, self.now.lead_in) = (world, Some(talk), Vec::new());
        self.now.asking = None;
        self.resume(notes, false);
        true
    }

    /// Shows the notes, and then where play stands.
    pub fn show_again(&mut self, notes: &[String]) {
        self.resume(notes, true);
    }

    fn resume(&mut self, notes: &[String], is_repeat: bool) {
        self.transcript.take_back_to(self.now.settled);
        notes.iter().for_each(|note| self.note(note));
        self.settle();
        for event in self.now.lead_in.iter().filter_map(Talk::waiting) {
            if let Event::Line(line) = event {
                self.transcript.add(Happening::Line(line));
            }
        }
        self.play(is_repeat);
    }

    /// Keeps the transcript so far from being taken back by [`Self::show_again`].
    pub fn settle(&mut self) {
        self.now.settled = self.transcript.mark();
    }

    /// Leaves what is on show, and plays until there is something to wait for.
    pub fn play_on(&mut self) {
        (self.now.lead_in, self.now.approach, self.now.asked) = (Vec::new(), None, None);
        self.play(false);
    }

    /// Begins with the waiting event if `is_repeat`.
    fn play(&mut self, mut is_repeat: bool) {
        self.is_paused = false;
        let Some(mut talk) = self.now.talk.take() else { return self.settle() };
        for _ in 0..EVENTS_BETWEEN_PAUSES {
            match self.step(&mut talk, std::mem::take(&mut is_repeat)) {
                Ok(Then::GoOn) => {}
                then => return self.wait(talk, then),
            }
        }
        (self.now.talk, self.is_paused) = (Some(talk), true);
    }

    fn wait(&mut self, talk: Talk, then: Result<Then, Error>) {
        let at = self.now.world.story().linked().at(talk.position());
        match (then, talk.waiting()) {
            (Ok(Then::Ask), Some(Event::Command(call) | Event::Query(call))) => {
                self.transcript.add(Happening::Question { call, at });
            }
            (Ok(Then::Close), _) => return self.close(),
            (Ok(_), _) => {}
            (Err(error), _) => {
                self.transcript.add(Happening::Fault { error: &error, at });
                self.now.faulted = Some(talk);
                return self.close();
            }
        }
        self.now.talk = Some(talk);
    }

    fn close(&mut self) {
        (self.now.lead_in, self.now.approach, self.now.asked) = (Vec::new(), None, None);
        self.settle();
    }

    fn step(&mut self, talk: &mut Talk, is_repeat: bool) -> Result<Then, Error> {
        if is_repeat {
            // After a load or a change of language, its translation may have something to ask.
            let Moment { world, game, .. } = &mut self.now;
            talk.translate_with(world, |query| game.answer(query))?;
        }
        let waiting = talk.waiting().filter(|_| is_repeat);
        let is_repeat = waiting.is_some();
        let is_kept = !is_repeat && self.needs_approach(talk);
        let Self { now: Moment { world, game, .. }, recording, .. } = self;
        let approach = is_kept.then(|| (world.clone(), talk.clone()));
        let event = match waiting {
            Some(event) => event,
            None => {
                record(recording, || Act::Next);
                talk.next_with(world, |query| {
                    let answer = game.answer(query)?;
                    record(recording, || Act::Answer(answer.clone()));
                    record(recording, || Act::Next);
                    Some(answer)
                })?
            }
        };
        if self.now.lead_in.is_empty() {
            self.settle();
            if !is_repeat {
                let is_shown = matches!(event, Event::Line(_) | Event::Menu(_));
                self.now.approach = approach.filter(|_| is_shown);
            }
        }
        if !matches!(event, Event::Query(_) | Event::Menu(_)) {
            let (latest, earlier) = (self.now.asking.take(), self.now.asked.take());
            // A line in pieces is asked again from its first query.
            let is_piece = !self.now.lead_in.is_empty();
            let asked = if is_piece { earlier.or(latest) } else { latest.or(earlier) };
            self.now.asked = asked.filter(|_| matches!(event, Event::Line(_)));
        }
        if let Event::Command(call) | Event::Query(call) = event {
            let verb = verb(event);
            if let Some((answer, told)) = self.now.game.perform(call) {
                told.iter().for_each(|effect| self.note(effect));
                self.record(|| Act::Answer(answer.clone()));
                if call.returns().is_some() {
                    self.transcript.add(Happening::Call {
                        verb,
                        call,
                        answer: Answer::Given(&answer),
                    });
                    talk.answer(answer)?;
                }
                return Ok(Then::GoOn);
            }
            if matches!(event, Event::Command(_)) {
                self.now.commands_sent += 1;
                self.now.answers.obey(self.now.world.story(), call);
            }
            if let Some(answer) = call.returns().and_then(|_| self.known_answer(call)) {
                self.transcript.add(Happening::Call {
                    verb,
                    call,
                    answer: Answer::Declared(&answer),
                });
                self.record(|| Act::Answer(answer.clone()));
                self.note_question(talk);
                return talk.answer(answer).map(|()| Then::GoOn);
            }
        }
        let then = self.show(event, is_repeat);
        if then != Then::Read {
            return Ok(then);
        }
        if self.now.leads_on(talk) {
            self.now.lead_in.push(talk.clone());
        } else if self.pace == Pace::Flowing {
            (self.now.lead_in, self.now.asked) = (Vec::new(), None);
        } else {
            return Ok(Then::Read);
        }
        Ok(Then::GoOn)
    }

    fn show(&mut self, event: Event, is_repeat: bool) -> Then {
        let (happening, then) = match event {
            // The transcript has a `[say]` choice already, as it was picked. A terminal's may not,
            // if a save was loaded here.
            Event::Line(line) if line.statement().is_choice() && (T::IS_REDRAWN || !is_repeat) => {
                self.transcript.hear_choice(line);
                return Then::GoOn;
            }
            Event::Line(line) => (Happening::Line(line), Then::Read),
            Event::Menu(menu) => {
                (Happening::Menu { menu, is_led_in: !self.now.lead_in.is_empty() }, Then::Choose)
            }
            Event::Command(call) | Event::Query(call) if call.returns().is_some() => {
                return Then::Ask;
            }
            Event::Command(call) | Event::Query(call) => {
                (Happening::Call { verb: verb(event), call, answer: Answer::NotNeeded }, Then::GoOn)
            }
            Event::End(outcome) => (Happening::End { outcome }, Then::Close),
        };
        self.transcript.add(happening);
        then
    }
}

/// What follows an event.
#[derive(PartialEq)]
enum Then {
    GoOn,
    Read,
    Choose,
    Ask,
    Close,
}

fn record(recording: &mut Option<Vec<Act>>, act: impl FnOnce() -> Act) {
    if let Some(acts) = recording {
        acts.push(act());
    }
}

fn verb(event: Event) -> &'static str {
    if matches!(event, Event::Command(_)) { "do" } else { "ask" }
}
