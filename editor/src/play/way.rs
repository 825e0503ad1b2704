//! The way to a finding of `verify`, told by names so that it can be played in an edited story.

use chinwag::explore::Decisions;
use chinwag::view::Pos;
use chinwag::{Call, Cast, Error, Event, Story, Talk, Value, World};
use chinwag_playtest::typed::as_typed;
use chinwag_playtest::{EVENTS_BETWEEN_PAUSES, Luck, Playtest};
use chinwag_verify::{Move, Opening};

use super::transcript::Entries;
use super::words::choice_ids;
use super::{answer, choose, prompt, talk_to};
use crate::api::{Entry, Finding, FindingKind, Prompt};

pub struct Way {
    pub legs: Vec<Leg>,
    pub finding: Finding,
    /// That of the finding's row, if it has one.
    pub key: Option<String>,
    /// Whether the scripts have changed since the search.
    pub is_outdated: bool,
}

pub enum Leg {
    Start(Opening),
    /// Play goes on by itself, through events at these places.
    Play {
        luck: Luck,
        places: Vec<String>,
    },
    Choose {
        id: String,
        text: String,
    },
    Answer {
        call: String,
        value: Value<'static>,
    },
    Set {
        variable: String,
        value: Value<'static>,
    },
}

/// Hands out the rolls and answers of one move, and notes what each was for.
struct Noting<'l> {
    rolls: std::vec::IntoIter<u64>,
    answers: std::vec::IntoIter<Value<'static>>,
    luck: &'l mut Luck,
}

impl Decisions for Noting<'_> {
    fn roll(&mut self, _most: u64) -> u64 {
        let roll = self.rolls.next().unwrap_or(0);
        self.luck.rolls.push_back(roll);
        roll
    }

    fn answer(&mut self, call: Call) -> Value<'static> {
        let answer = self.answers.next().unwrap_or(Value::Bool(false));
        self.luck.answers.push_back((Some(call.to_string()), answer.clone()));
        answer
    }
}

/// Plays moves in the story that was searched, to learn the names. A search plays on past a line,
/// so the way is cut at `stop` if its last stretch passes that.
pub fn legs_of(story: &Story, moves: Vec<Move>, stop: Option<Pos>) -> Result<Vec<Leg>, Error> {
    let (mut world, mut open, mut legs) = (World::new(story, 0), None::<Talk>, Vec::new());
    let astray = || Error::Refused("the search's way cannot be played".into());
    for step in moves {
        match step {
            Move::Start(opening) => {
                let cast = Cast { npc: &opening.npc, player: &opening.player };
                open = Some(Talk::start(&world, &opening.at, cast)?);
                legs.push(Leg::Start(opening));
            }
            Move::Next { rolls, answers } => {
                if !matches!(legs.last(), Some(Leg::Play { .. })) {
                    legs.push(Leg::Play { luck: Luck::default(), places: Vec::new() });
                }
                let (Some(talk), Some(Leg::Play { luck, places })) = (&mut open, legs.last_mut())
                else {
                    return Err(astray());
                };
                let (rolls, answers) = (rolls.into_iter(), answers.into_iter());
                // The way to a fault ends with it.
                _ = talk.next_decided(&mut world, &mut Noting { rolls, answers, luck });
                places.push(story.linked().place_name(talk.position()));
                open.take_if(|talk| talk.is_over());
            }
            Move::Choose(index) => {
                let talk = open.as_mut().ok_or_else(astray)?;
                let Some(Event::Menu(menu)) = talk.waiting() else { return Err(astray()) };
                let picked = choice_ids(menu).zip(menu.choices()).nth(index);
                legs.extend(picked.map(|(id, it)| Leg::Choose { id, text: it.text().into() }));
                talk.choose(&mut world, index)?;
            }
            Move::Answer(value) => {
                let talk = open.as_mut().ok_or_else(astray)?;
                let Some(Event::Command(call)) = talk.waiting() else { return Err(astray()) };
                legs.push(Leg::Answer { call: call.to_string(), value: value.clone() });
                talk.answer(value)?;
            }
            Move::Set { variable, value } => {
                match &mut open {
                    Some(talk) => talk.set(&mut world, &variable, value.clone())?,
                    None => world.set(&variable, value.clone())?,
                }
                legs.push(Leg::Set { variable, value });
            }
        }
    }
    let stop = stop.map(|pos| story.linked().place_name(pos));
    if let Some(Leg::Play { places, .. }) = legs.last_mut()
        && let Some(last) = places.iter().rposition(|it| Some(it) == stop.as_ref())
    {
        places.truncate(last + 1);
    }
    Ok(legs)
}

impl Way {
    pub fn last_opening(&self) -> Option<&Opening> {
        self.legs
            .iter()
            .rev()
            .find_map(|leg| if let Leg::Start(it) = leg { Some(it) } else { None })
    }

    pub fn play(mut self, play: &mut Playtest<Entries>) {
        match std::mem::take(&mut self.legs).into_iter().try_for_each(|leg| leg.play(play)) {
            Ok(()) => self.conclude(play),
            Err(cause) => {
                play.note(&format!("The story has changed, so the replay stops here: {cause}."));
            }
        }
    }

    /// Says what the way has led to, and lights it.
    fn conclude(self, play: &mut Playtest<Entries>) {
        let Finding { kind, message, file, line, .. } = &self.finding;
        let transcript = &mut play.transcript;
        let has_faulted = matches!(transcript.all.last(), Some((Entry::Fault { .. }, _)));
        let message = message.replace('`', "");
        let told = format!("{file}:{line}: {message}");
        let entry = match kind {
            // The runtime stops a loop wherever its patience ends.
            FindingKind::Loop if has_faulted && self.key.is_some() => {
                transcript.all.pop();
                Entry::Fault { text: told }
            }
            _ if has_faulted => return,
            FindingKind::Fault | FindingKind::Loop => {
                Entry::Note { text: "This way no longer leads to the fault.".into() }
            }
            _ if self.is_outdated => Entry::Note {
                text: format!("Before the story changed, this was the way to: {message}."),
            },
            FindingKind::Trap | FindingKind::Broken => Entry::Fault { text: told },
            _ if transcript.all.is_empty() => {
                Entry::Note { text: format!("Before any talk begins, {message}.") }
            }
            _ => Entry::Note { text: format!("The replay ends here: {message}.") },
        };
        if has_faulted || !self.is_outdated {
            transcript.current = self.key.or(transcript.current.take());
        }
        transcript.push(entry);
        if play.now.talk.is_none() {
            play.settle();
        }
    }
}

impl Leg {
    fn play(self, play: &mut Playtest<Entries>) -> Result<(), Error> {
        let before = play.waiting().is_some().then(|| play.snapshot());
        match self {
            Self::Start(Opening { at, npc, player }) => {
                talk_to(play, &at, Cast { npc: &npc, player: &player })?;
            }
            Self::Play { luck, places } => return play_through(play, luck, &places),
            Self::Choose { id, text } => choose(play, &id)
                .map_err(|_| Error::Refused(format!("“{text}” is not on offer")))?,
            Self::Answer { call, value } => answer(play, &call, |play| play.answer(value))?,
            Self::Set { variable, value } => {
                let text = format!("The game sets {variable} to {}.", as_typed(&value));
                play.set(&variable, value, Cast::default())?;
                play.now.forget_approach();
                // It goes before the event on show, which may yet be taken back.
                play.transcript.all.insert(play.now.settled, (Entry::Note { text }, None));
                play.now.settled += 1;
                return Ok(());
            }
        }
        before.into_iter().for_each(|before| play.remember(before));
        play.settle();
        Ok(())
    }
}

/// Plays to the last of the places, or until something is asked, whatever lines have come or gone.
fn play_through(
    play: &mut Playtest<Entries>,
    mut luck: Luck,
    places: &[String],
) -> Result<(), Error> {
    let mut arrivals = places.iter().filter(|&it| Some(it) == places.last()).count();
    for _ in 0..places.len() + EVENTS_BETWEEN_PAUSES {
        if arrivals == 0 || prompt(play) != Prompt::Next {
            break;
        }
        let is_at_line =
            matches!(play.waiting(), Some(Event::Line(it)) if it.statement().is_line());
        let before = is_at_line.then(|| play.snapshot());
        let at = play.step_with(&mut luck)?;
        before.into_iter().for_each(|before| play.remember(before));
        let place = play.now.world.story().linked().place_name(at);
        arrivals -= usize::from(Some(&place) == places.last());
    }
    Ok(())
}
