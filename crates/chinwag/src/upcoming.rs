//! Look-ahead: plays copies of a talk down every branch, to see which lines may come next.

use std::collections::VecDeque;

use rustc_hash::FxHashSet;

use crate::view::Type;
use crate::{Call, Error, Event, Talk, Value, World};

/// Look-ahead stops after this many events. The nearest are looked at first.
const MAX_EVENTS: usize = 5_000;

/// How many menus in a row it looks past. A choice may lead straight back to its own menu.
const MAX_SILENT_MENUS: usize = 2;

/// A line that may be delivered soon.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Upcoming {
    /// As [`Line::voice`](crate::Line::voice).
    pub voice: String,
    /// As [`Line::character`](crate::Line::character).
    pub character: Option<String>,
    /// The text, as it would be shown.
    pub text: String,
    /// 1 for a line that may be the very next.
    pub distance: usize,
}

/// What the host might do about a waiting event.
enum Move {
    Next,
    Choose(usize),
    Answer(Value<'static>),
}

impl Talk {
    /// The lines that may come within the next `lines_ahead`, nearest first and one for each
    /// recording, so that a game can preload voice. It changes nothing and asks the host nothing.
    ///
    /// It follows every enabled choice and every answer that is a bool or an enum. For other
    /// answers it tries the stand-in, and 0, 1 and a million or empty text. For a set or list
    /// it tries none, each and all of those. It takes the world as it is, so call it again after the
    /// host has changed a variable.
    pub fn upcoming(&self, world: &World, lines_ahead: usize) -> Result<Vec<Upcoming>, Error> {
        self.check_world(world)?;
        let (mut lines, mut voices) = (Vec::new(), FxHashSet::default());
        let mut branches = VecDeque::new();
        branches.extend((lines_ahead > 0).then(|| (world.clone(), self.clone(), 0, 0)));
        let mut events = 0;
        while let Some((world, talk, passed, menus)) = branches.pop_front() {
            for step in moves(talk.event()) {
                events += 1;
                if events > MAX_EVENTS {
                    return Ok(lines);
                }
                let (mut world, mut talk) = (world.clone(), talk.clone());
                let moved = match step {
                    Move::Next => Ok(()),
                    Move::Choose(index) => talk.choose(&mut world, index),
                    Move::Answer(value) => talk.answer(value),
                };
                // A branch that faults has no more lines.
                let Ok(event) = moved.and_then(|()| talk.next(&mut world)) else { continue };
                let Event::Line(line) = event else {
                    let menus = menus + usize::from(matches!(event, Event::Menu(_)));
                    if menus <= MAX_SILENT_MENUS {
                        branches.push_front((world, talk, passed, menus));
                    }
                    continue;
                };
                let voice = line.voice();
                if voices.insert(voice.clone()) {
                    let character = line.character().map(str::to_owned);
                    lines.push(Upcoming {
                        voice,
                        character,
                        text: line.text().to_owned(),
                        distance: passed + 1,
                    });
                }
                if passed + 1 < lines_ahead {
                    branches.push_back((world, talk, passed + 1, 0));
                }
            }
        }
        Ok(lines)
    }
}

fn moves(waiting: Option<Event>) -> Vec<Move> {
    match waiting {
        Some(Event::End(_)) => Vec::new(),
        Some(Event::Menu(menu)) => menu
            .choices()
            .enumerate()
            .filter(|(_, choice)| choice.enabled())
            .map(|(index, _)| Move::Choose(index))
            .collect(),
        Some(Event::Query(call) | Event::Command(call)) if call.returns().is_some() => {
            likely_answers(call).into_iter().map(Move::Answer).collect()
        }
        _ => vec![Move::Next],
    }
}

fn likely_answers(call: Call) -> Vec<Value<'static>> {
    const HIGH: i64 = 1_000_000;
    let ty = call.answer_type().unwrap_or(Type::Nothing);
    let mut answers: Vec<Value> = match ty.item().unwrap_or(ty) {
        Type::Bool => vec![false.into(), true.into()],
        Type::Enum(_) => call.variants().map(Value::from).collect(),
        Type::Text | Type::Speaker | Type::Tags => vec!["".into()],
        Type::Any | Type::Int | Type::Float => [0, 1, HIGH].map(Value::from).into(),
        Type::Set(_) | Type::List(_) | Type::Section | Type::Nothing | Type::Unknown => Vec::new(),
    };
    if ty.item().is_some() {
        // Any item may come first, so each is tried alone.
        let all = Value::List(answers.clone());
        answers.iter_mut().for_each(|item| *item = Value::List(vec![item.clone()]));
        answers.extend([Value::List(Vec::new()), all]);
    }
    answers.extend(call.stand_in().filter(|stand_in| !answers.contains(stand_in)));
    answers.into_iter().map(Value::into_owned).collect()
}
