//! A game that hosts the rich story: it answers queries, reads markup and data, and goes from
//! one person to the next.

use std::hint::black_box;
use std::path::Path;

use chinwag::{Call, Cast, Event, Story, Talk, Value};
use driver::{Engine, Player, Result};

use crate::game::{Game, Read};

const NPCS: i64 = 61;

pub struct RichGame(Game<Read>);

fn answer(query: Call) -> Option<Value<'static>> {
    Some(if query.name() == "has" { Value::Bool(true) } else { Value::Int(3) })
}

impl Engine for RichGame {
    type Content = Story;

    fn compile(source: &Path, built: &Path) -> Result {
        Game::<Read>::compile(source, built)
    }

    fn load(built: &Path) -> Result<Story> {
        Game::<Read>::load(built)
    }

    fn start(story: &Story) -> Result<Self> {
        Game::start(story).map(Self)
    }

    fn step(&mut self, player: &mut Player) -> Result {
        let Game { world, talk, .. } = &mut self.0;
        loop {
            match talk.next_with(world, answer)? {
                Event::Line(line) => {
                    player.line(line.speaker().unwrap_or_default(), line.text());
                    line.markup().for_each(|tag| _ = black_box(tag));
                    black_box(line.data().get("portrait"));
                    return Ok(());
                }
                Event::Menu(menu) => {
                    menu.choices().for_each(|choice| player.choice(choice.text()));
                    let enabled = || menu.choices().enumerate().filter(|it| it.1.enabled());
                    let picked = enabled().nth(player.pick(enabled().count()));
                    let index = picked.ok_or("no choice is enabled")?.0;
                    return Ok(talk.choose(world, index)?);
                }
                Event::Command(call) | Event::Query(call) => player.read(call.name(), 0),
                Event::End(next) => {
                    let talks = world.get("talks")?.as_int().unwrap_or_default();
                    let cast = Cast { npc: &format!("guest {}", talks % NPCS), player: "Zoë" };
                    *talk = Talk::start(world, next.ok_or("the talk names no next one")?, cast)?;
                }
            }
        }
    }

    fn save(&mut self) -> Result<Option<Vec<u8>>> {
        self.0.save()
    }

    fn restore(&mut self, save: &[u8]) -> Result {
        self.0.restore(save)
    }
}
