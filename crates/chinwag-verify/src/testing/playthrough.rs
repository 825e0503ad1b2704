//! A world and its talk, with each event written down as it is played.

use std::collections::VecDeque;

use chinwag::explore::Decisions;
use chinwag::view::{At, Pos};
use chinwag::{Call, Cast, Error, Event, Location, Save, Story, Talk, Value, World};

use super::spelling::*;

/// Answers a command or query, given also as it is spelled.
pub(super) type Host<'h> = &'h mut dyn FnMut(&str, Call) -> Option<Value<'static>>;

/// What some steps came to.
#[derive(Default)]
pub(super) struct Played {
    pub rows: Vec<String>,
    /// The lines and choices that were shown.
    pub shown: Vec<Pos>,
    pub fault: Option<Location>,
}

#[derive(Clone)]
pub(super) struct Playthrough {
    pub world: World,
    pub npc: String,
    pub player: String,
    /// If present, the next step takes these in place of the dice.
    pub rolls: Option<Vec<u64>>,
    talk: Option<Talk>,
    /// After a load, the waiting event has yet to be shown again.
    is_repeat: bool,
}

/// A choice of the open menu.
pub(super) struct MenuChoice {
    pub text: String,
    pub pos: Pos,
    /// `instance@id`, and `*2` for its second place in one menu with the same item.
    pub name: String,
    pub item: Option<Value<'static>>,
    pub enabled: bool,
}

impl MenuChoice {
    pub fn pick_row(&self) -> String {
        spell_pick(&self.text, &self.name, self.item.as_ref())
    }
}

impl Playthrough {
    pub fn new(story: &Story, seed: u64) -> Self {
        let Cast { npc, player } = Cast::default();
        let (world, npc, player) = (World::new(story, seed), npc.into(), player.into());
        Self { world, npc, player, rolls: None, talk: None, is_repeat: false }
    }

    pub fn cast(&self) -> Cast<'_> {
        Cast { npc: &self.npc, player: &self.player }
    }

    pub fn is_open(&self) -> bool {
        self.talk.is_some()
    }

    /// Whether play cannot go on without a pick or a new talk.
    pub fn is_halted(&self) -> bool {
        let is_at_menu = |talk: &Talk| matches!(talk.waiting(), Some(Event::Menu(_)));
        self.talk.as_ref().is_none_or(|talk| is_at_menu(talk) && !self.is_repeat)
    }

    pub fn start(&mut self, at: &str) -> Result<(), Error> {
        self.talk = Some(Talk::start(&self.world, at, self.cast())?);
        Ok(())
    }

    pub fn stop(&mut self) {
        self.is_repeat = false;
        self.talk.iter_mut().for_each(Talk::stop);
    }

    pub fn load(&mut self, save: &str) -> Result<(), Error> {
        let loaded = Save::from_json(save)?.load(self.world.story());
        self.world = loaded.world;
        self.talk = loaded.talks.into_iter().map(|(_, talk)| talk).find(|talk| !talk.is_over());
        self.is_repeat = self.talk.as_ref().is_some_and(|talk| talk.waiting().is_some());
        Ok(())
    }

    pub fn repeats(&self) -> bool {
        self.is_repeat
    }

    pub fn get(&self, name: &str) -> Result<Value<'static>, Error> {
        match &self.talk {
            Some(talk) => talk.get(&self.world, name),
            None => self.world.get_for(name, self.cast()),
        }
    }

    pub fn set(&mut self, name: &str, value: Value) -> Result<(), Error> {
        let cast = Cast { npc: &self.npc, player: &self.player };
        match &mut self.talk {
            Some(talk) => talk.set(&mut self.world, name, value),
            None => self.world.set_for(name, value, cast),
        }
    }

    pub fn variables(&self) -> Vec<(String, Value<'static>)> {
        let in_talk = self.talk.as_ref().and_then(|talk| talk.variables(&self.world).ok());
        in_talk.unwrap_or_else(|| self.world.variables(self.cast()))
    }

    pub fn menu(&self) -> Vec<MenuChoice> {
        let Some(Event::Menu(menu)) = self.talk.as_ref().and_then(Talk::waiting) else {
            return Vec::new();
        };
        let mut counts = rustc_hash::FxHashMap::<_, usize>::default();
        let offered = menu.choices().map(|choice| {
            let At { story, pos, .. } = choice.statement();
            let item = choice.item().map(Value::into_owned);
            let key = (pos, item.as_ref().map(spell_value));
            let name = match *counts.entry(key).and_modify(|count| *count += 1).or_insert(1) {
                1 => story.place_name(pos),
                count => format!("{}*{count}", story.place_name(pos)),
            };
            MenuChoice { text: spell_text(&choice), pos, name, item, enabled: choice.enabled() }
        });
        offered.collect()
    }

    pub fn choose(&mut self, index: usize) -> Result<(), Error> {
        self.talk.as_mut().ok_or_else(no_talk)?.choose(&mut self.world, index)
    }

    /// Plays to the next event. A call that `host` does not answer is left waiting.
    pub fn step(&mut self, host: Host, out: &mut Played) -> Result<(), Error> {
        let talk = self.talk.as_mut().ok_or_else(no_talk)?;
        let event = if std::mem::take(&mut self.is_repeat) {
            Ok(talk.waiting())
        } else if let Some(rolls) = self.rolls.take() {
            let mut rigged =
                Rigged { rolls: rolls.into(), host, rows: &mut out.rows, refusal: None };
            let event = talk.next_decided(&mut self.world, &mut rigged);
            if !rigged.rolls.is_empty() {
                rigged
                    .refuse("the story no longer makes as many rolls as the `roll` row has".into());
            }
            rigged.refusal.map_or(event, |refusal| Err(Error::Refused(refusal)))
        } else {
            talk.next(&mut self.world).map(Some)
        };
        match event {
            Ok(None) => {}
            Ok(Some(Event::Line(line))) => {
                out.shown.push(line.statement().pos);
                out.rows.push(spell_line(&line));
            }
            Ok(Some(Event::Menu(menu))) => {
                let data = spell_data(menu.data());
                out.rows.extend((!data.is_empty()).then(|| format!("menu{data}")));
                for choice in menu.choices() {
                    let (text, data) = (spell_text(&choice), spell_data(choice.data()));
                    let state = if choice.enabled() { "" } else { " [disabled]" };
                    out.shown.push(choice.statement().pos);
                    out.rows.push(format!("* {text}{data}{state}").trim_end().into());
                }
            }
            Ok(Some(event @ (Event::Command(call) | Event::Query(call)))) => {
                let verb = if matches!(event, Event::Command(_)) { "do" } else { "ask" };
                let row = spell_call(verb, call);
                let answer = call.returns().and_then(|_| host(&row, call));
                out.rows.push(answered(row, answer.as_ref()));
                answer.map(|answer| talk.answer(answer)).transpose()?;
            }
            Ok(Some(Event::End(outcome))) => {
                let outcome = outcome.map(|outcome| format!(" {}", spell_name(outcome)));
                out.rows.push(format!("end{}", outcome.unwrap_or_default()));
                self.talk = None;
            }
            Err(Error::Fault(fault)) => {
                out.rows.push(spell_fault(&fault.message));
                (out.fault, self.talk) = (Some(fault.location), None);
            }
            Err(refusal) => return Err(refusal),
        }
        Ok(())
    }
}

fn no_talk() -> Error {
    Error::Refused("no talk is open".into())
}

pub(super) fn answered(call: String, answer: Option<&Value>) -> String {
    answer.iter().fold(call, |call, answer| format!("{call} -> {}", spell_value(answer)))
}

/// One step's forced rolls. Its queries are answered on the way.
struct Rigged<'a, 'h> {
    rolls: VecDeque<u64>,
    host: &'a mut (dyn FnMut(&str, Call) -> Option<Value<'static>> + 'h),
    rows: &'a mut Vec<String>,
    refusal: Option<String>,
}

impl Rigged<'_, '_> {
    fn refuse(&mut self, cause: String) {
        self.refusal.get_or_insert(cause);
    }
}

impl Decisions for Rigged<'_, '_> {
    fn roll(&mut self, most: u64) -> u64 {
        let roll = self.rolls.pop_front().unwrap_or(0);
        if roll > most {
            self.refuse(format!("the roll {roll} no longer fits: the most here is {most}"));
        }
        roll
    }

    fn answer(&mut self, query: Call) -> Value<'static> {
        let row = spell_call("ask", query);
        let answer = (self.host)(&row, query);
        if answer.is_none() {
            self.refuse(format!("the talk is waiting for the answer to `{query}`"));
        }
        self.rows.push(answered(row, answer.as_ref()));
        answer.unwrap_or(Value::Bool(false))
    }

    fn pauses_at(&mut self, _: At) -> bool {
        self.refusal.is_some()
    }
}
