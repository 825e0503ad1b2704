//! Real Strife conversations, played with the host.

mod common;
#[path = "strife_play/game.rs"]
mod game;

use std::path::{Path, PathBuf};

use chinwag::Story;
use chinwag_formats::Imported;
use chinwag_formats::strife::host::Host;
use game::Game;

const PLAYS: u64 = 1000;
/// How many of them are played again from the formatted scripts.
const PLAYS_COMPARED: u64 = 200;
/// Choices in each play. A talk that closes is opened again.
const STEPS: usize = 6;

fn files(folder: &Path) -> Vec<PathBuf> {
    let entries = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let mut all: Vec<_> =
        entries.flat_map(|it| if it.is_dir() { files(&it) } else { vec![it] }).collect();
    all.sort();
    all
}

fn import(file: &str) -> Imported {
    common::import_paths(&[common::shared().join("corpus/strife").join(file)])
}

/// The items that a project tests for.
fn tested_items(imported: &Imported) -> Vec<&str> {
    let scripts = imported.sources.iter().map(|source| &source.file.text);
    let tests = scripts.flat_map(|script| script.split("strife.has(\"").skip(1));
    let mut items: Vec<_> = tests.filter_map(|test| test.split('"').next()).collect();
    items.sort();
    items.dedup();
    items
}

fn random_play(story: &Story, speaker: &str, items: &[&str], seed: u64) -> Vec<String> {
    let (mut game, mut dice) = (Game::new(story, seed), fastrand::Rng::with_seed(seed));
    for item in items {
        game.host.set_count(item, dice.choice([0, 0, 1, 5000]).unwrap());
    }
    let mut rows = game.talk(speaker);
    for _ in 0..STEPS {
        rows.extend(match game.choices {
            0 => game.talk(speaker),
            count => game.pick(dice.usize(1..=count)),
        });
    }
    rows.extend(game.kill());
    rows
}

#[test]
#[ignore = "needs ../shared"]
fn real_scripts_survive_random_play_and_play_the_same_once_formatted() {
    let (mut played, mut silent, mut refused) = (0, 0, 0);
    for file in files(&common::shared().join("corpus/strife")) {
        let imported = common::import_paths(std::slice::from_ref(&file));
        if imported.has_errors() {
            refused += 1;
            continue;
        }
        let (story, formatted) = (common::story(&imported), common::formatted_story(&imported));
        let (speakers, items) = (Host::speakers(&story), tested_items(&imported));
        *(if speakers.is_empty() { &mut silent } else { &mut played }) += 1;
        for (seed, speaker) in (0..PLAYS).zip(speakers.iter().cycle()) {
            let first = random_play(&story, speaker, &items, seed);
            if seed < PLAYS_COMPARED {
                let again = random_play(&formatted, speaker, &items, seed);
                assert_eq!(first, again, "{}, seed {seed}", file.display());
            }
        }
    }
    println!("{played} played, {silent} with no speaker, {refused} refused");
    assert!(played >= 97, "only {played} files played");
}

#[test]
#[ignore = "needs ../shared"]
fn dangling_links_are_warnings_at_their_lines() {
    for (file, cause) in [
        ("MAP02_DIALOGUE.txt", "there is no page"),
        ("map08_dialogue.txt", "there is no page"),
        ("journal.txt", "no page of this conversation is named"),
    ] {
        let imported = import(&format!("ramonDexter+WorldOfStrife/data/{file}"));
        let found = imported.diagnostics.iter().find(|it| it.message.starts_with(cause));
        let place = found.and_then(|it| it.place.as_ref()).unwrap_or_else(|| panic!("{file}"));
        let row = place.file.text[place.file.line_span(place.line()).range()].to_lowercase();
        assert!(row.contains("nextpage") || row.contains("link"), "{file}: {row}");
        assert!(!imported.has_errors(), "{file}");
    }
}
