//! A game that sets some facts and then asks for a bark, again and again.

use std::path::Path;

use chinwag::{Cast, Event, Talk, Value, World};
use driver::meter::timed;
use driver::{Engine, Player, Result};

use crate::game::{Game, Read};

/// Each row of `situations` has `name=value` for the npc and each global. Setting those is not timed.
pub fn run(built: &Path, situations: &Path) -> Result {
    let mut world = World::new(&Game::<Read>::load(built)?, 0);
    let (mut player, mut times) = (Player::default(), Vec::new());
    for row in std::fs::read_to_string(situations)?.lines() {
        let mut cast = Cast::default();
        for (name, value) in row.split(' ').filter_map(|fact| fact.split_once('=')) {
            let number = value.parse().map(Value::Int).ok();
            let scalar = number.or(value.parse().map(Value::Bool).ok());
            match name {
                "npc" => cast.npc = value,
                _ => world.set(name, scalar.unwrap_or(value.into()))?,
            }
        }
        let (time, ()) = timed(|| {
            let mut talk = Talk::start(&world, "main", cast)?;
            while let Event::Line(line) = talk.next(&mut world)? {
                player.line(line.speaker().unwrap_or_default(), line.text());
            }
            Ok(())
        })?;
        times.push(time);
    }
    let first = times.first().ok_or("there are no situations")?;
    let pick = times.iter().sum::<f64>() / times.len() as f64;
    println!(r#"{{"checksum":"{player}","pick":{pick},"first":{first}}}"#);
    Ok(())
}
