//! A writer rewords the line that is on screen.

use std::path::Path;

use chinwag::Event;
use chinwag_compiler::{Compiler, Source};
use driver::meter::timed;
use driver::{Engine, Player, Result};

use crate::game::{Game, Read};
use crate::project;

const NEW_WORD: &str = "Listen! ";

/// Times a full build, then the edit's way to the talk. Both start from sources in memory.
pub fn run(folder: &Path, steps: u64) -> Result {
    let (mut compiler, mut sources) = (Compiler::default(), project::read(folder)?);
    let (full_build, story) = timed(|| project::build(&mut compiler, sources.clone()))?;

    let (mut game, mut player) = (Game::<Read>::start(&story)?, Player::default());
    drop(story);
    (0..steps).try_for_each(|_| game.step(&mut player))?;
    let (module, stamp) = loop {
        match game.talk.waiting() {
            Some(Event::Line(line)) => break (line.module(), format!("[@{}]", line.id())),
            _ => game.step(&mut player)?,
        }
    };
    let source = sources.iter_mut().find(|it| it.module == module).ok_or("no such module")?;
    let row = source.file.text.lines().find(|row| row.contains(&stamp)).ok_or("no such line")?;
    let reworded = row.replacen(": ", &format!(": {NEW_WORD}"), 1);
    *source = Source::new(module, source.file.text.replacen(row, &reworded, 1));

    let (rebuild, story) = timed(|| project::build(&mut compiler, sources))?;
    let (reload, _notes) = timed(|| Ok(game.world.reload(&story, [&mut game.talk])?))?;
    if !matches!(game.talk.waiting(), Some(Event::Line(line)) if line.text().starts_with(NEW_WORD))
    {
        return Err("the edit did not reach the talk".into());
    }
    let edit = rebuild + reload;
    println!(r#"{{"full_build":{full_build},"edit":{edit},"reload":{reload}}}"#);
    Ok(())
}
