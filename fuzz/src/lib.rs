//! What the fuzz targets share.

use std::path::Path;

use chinwag::{Cast, Event, Save, Story, Talk, World};
use chinwag_compiler::{Source, compile};
use chinwag_formats::Input;

const HEADER_LEN: usize = 20;

/// A file of the first release's fixtures.
pub fn released(name: &str) -> Vec<u8> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    std::fs::read(root.join("../crates/chinwag-compiler/tests/released/0.1").join(name))
        .expect("the fixtures are in the checkout")
}

/// A story with varieties, pieces and pools, which the first release lacked.
pub fn prose() -> Story {
    let script = include_str!("../../crates/chinwag-syntax/tests/scripts/prose.wag");
    compile(vec![Source::new("prose", script)]).story.expect("it has no errors")
}

/// A binary file with its length and checksum put right, so that a mutation gets past them.
pub fn resealed(file: &[u8]) -> Vec<u8> {
    let mut file = file.to_vec();
    if let Some((header, contents)) = file.split_at_mut_checked(HEADER_LEN) {
        header[8..16].copy_from_slice(&(contents.len() as u64).to_le_bytes());
        header[16..].copy_from_slice(&crc32fast::hash(contents).to_le_bytes());
    }
    file
}

/// Imports a foreign file, then compiles and plays what comes of it.
pub fn import(path: &str, bytes: &[u8]) {
    let imported = chinwag_formats::import(&[Input { path: path.into(), bytes: bytes.into() }]);
    if !imported.has_errors()
        && let Some(story) = compile(imported.sources).story
    {
        play_anew(&story);
    }
}

pub fn play_anew(story: &Story) {
    let world = World::new(story, 1);
    for module in story.modules().take(2) {
        if let Ok(talk) = Talk::start(&world, module, Cast::default()) {
            play(world.clone(), talk);
        }
    }
}

pub fn play_saved(save: &Save, story: &Story) {
    let loaded = save.load(story);
    drop(loaded.world.variables(Cast::default()));
    for (_, talk) in loaded.talks.into_iter().take(2) {
        play(loaded.world.clone(), talk);
    }
}

/// Any step may be refused or be a fault, but what was played can always be saved and loaded.
fn play(mut world: World, mut talk: Talk) {
    world.set_budget(200);
    for turn in 0..24 {
        match talk.waiting() {
            Some(Event::Line(line)) => drop((line.voice(), line.markup().count(), line.location())),
            Some(Event::Menu(menu)) => {
                let index = turn % menu.choices().count().max(1);
                _ = talk.choose(&mut world, index);
            }
            Some(Event::Command(call) | Event::Query(call)) => {
                drop(call.to_string());
                _ = talk.answer(turn % 2 == 0).or_else(|_| talk.answer(1));
            }
            Some(Event::End(_)) => break,
            None => {}
        }
        _ = talk.next(&mut world);
    }
    let bytes = Save::new(&world, [("", &talk)]).expect("it is this world's talk").to_bytes();
    Save::from_bytes(&bytes).expect("it has just been written").load(world.story());
}
