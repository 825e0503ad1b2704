//! A game made of a story and the Strife host, which tells what happens in rows of text.
//!
//! `Ann: Hello.` is a line, `: Thanks.` a message, `* Yes | No` a menu, `(…)` an effect.

// Each test program uses only a part.
#![allow(dead_code)]

use chinwag::{Cast, Event, Story, Talk, World};
use chinwag_formats::strife::host::Host;

pub struct Game {
    pub world: World,
    pub host: Host,
    pub talk: Option<Talk>,
    /// How many choices the open menu has.
    pub choices: usize,
}

impl Game {
    pub fn new(story: &Story, seed: u64) -> Self {
        let host = Host::of(story).expect("it is a Strife story");
        Self { world: World::new(story, seed), host, talk: None, choices: 0 }
    }

    pub fn holding(mut self, items: &[(&str, i64)]) -> Self {
        items.iter().for_each(|&(item, count)| drop(self.host.set_count(item, count)));
        self
    }

    pub fn talk(&mut self, who: &str) -> Vec<String> {
        self.talk_as(who, "npc")
    }

    pub fn talk_as(&mut self, who: &str, npc: &str) -> Vec<String> {
        let place = self.host.meet(self.world.story(), who).expect("there is such an actor");
        self.start(&place, npc)
    }

    pub fn kill(&mut self) -> Vec<String> {
        self.start(&self.host.killing().expect("someone was met"), "npc")
    }

    /// Picks a choice, counted from 1.
    pub fn pick(&mut self, number: usize) -> Vec<String> {
        self.talk.as_mut().unwrap().choose(&mut self.world, number - 1).unwrap();
        self.play()
    }

    pub fn escape(&mut self) -> Vec<String> {
        self.talk.as_mut().unwrap().stop();
        self.play()
    }

    fn start(&mut self, place: &str, npc: &str) -> Vec<String> {
        self.talk = Some(Talk::start(&self.world, place, Cast { npc, ..Cast::default() }).unwrap());
        self.play()
    }

    /// Plays to the next menu or the end.
    fn play(&mut self) -> Vec<String> {
        let (talk, mut rows) = (self.talk.as_mut().unwrap(), Vec::new());
        loop {
            match talk.next_with(&mut self.world, |query| self.host.answer(query)).unwrap() {
                Event::Line(line) => {
                    rows.push(format!("{}: {}", line.speaker().unwrap_or(""), line.text()));
                }
                Event::Menu(menu) => {
                    let texts: Vec<_> = menu.choices().map(|choice| choice.text()).collect();
                    self.choices = texts.len();
                    rows.push(format!("* {}", texts.join(" | ")));
                    return rows;
                }
                Event::Command(call) => {
                    let answer = self.host.perform(call).expect("the command is Strife's");
                    rows.extend(self.host.take_effects().iter().map(|it| format!("({it})")));
                    if call.returns().is_some() {
                        talk.answer(answer).unwrap();
                    }
                }
                Event::Query(call) => panic!("the host left {call} unanswered"),
                Event::End(_) => {
                    self.choices = 0;
                    return rows;
                }
            }
        }
    }
}
