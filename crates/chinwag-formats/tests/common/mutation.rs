//! A seeded mutation loop: whatever a file holds, it is refused with a place, or it plays.

use std::time::{Duration, Instant};

use chinwag::{Cast, Error, Event, Talk, World};
use chinwag_formats::Input;
use fastrand::Rng;

use super::common;

/// Words that mean something in a script, a name or a path.
pub const AWKWARD: &str = "| |start|end|if|in|tags|answer|npc|a|A|b|a b|a,b|+a|1|-> a|-> {a}|{|}|[once]|\
    x [y]|<b>|<A.b>|<npc.name>|<a.in>|\\|\"|\n|\r|\r\n|\t|\0|\u{1b}|\u{85}|\u{a0}|\u{200e}|\u{feff}|é|日本|İ|//|\
    #|@a|../a|a.b|true|False|min|seen|card_1|start_2|a_a1|_";

pub fn awkward(dice: &mut Rng) -> String {
    let words = Vec::from_iter(AWKWARD.split('|'));
    (0..dice.choice([1, 1, 1, 2, 3]).unwrap()).map(|_| words[dice.usize(..words.len())]).collect()
}

/// Three of the rows, with awkward words for each `@`.
#[allow(dead_code)] // Only some formats are made of rows.
pub fn rows(rows: &[&str], dice: &mut Rng) -> String {
    let row = |_| {
        let pieces = rows[dice.usize(..rows.len())].split('@').map(str::to_owned);
        pieces.reduce(|all, next| all + &awkward(dice) + &next).unwrap() + "\n"
    };
    (0..3).map(row).collect()
}

/// Changes, repeats, drops or cuts off a few bytes.
pub fn damage(bytes: &mut Vec<u8>, dice: &mut Rng) {
    let start = dice.usize(..=bytes.len());
    let end = bytes.len().min(start + dice.choice([1, 1, 4, 40]).unwrap());
    let new = match dice.u8(..6) {
        0 => return bytes.truncate(start),
        1 => Vec::new(),
        2 => bytes[start..end].repeat(2),
        3 => vec![0xFF; end - start],
        _ => (start..end).map(|_| if dice.bool() { dice.u8(..3) } else { dice.u8(..) }).collect(),
    };
    bytes.splice(start..end, new);
}

/// Tries seeds until both the rounds and the time are up.
pub fn run(path: &str, rounds: u64, time: Duration, file: impl Fn(&mut Rng) -> Vec<u8>) {
    let (started, mut seed, mut played) = (Instant::now(), 0, 0);
    while seed < rounds || started.elapsed() < time {
        let bytes = file(&mut Rng::with_seed(seed));
        let outcome = std::panic::catch_unwind(|| plays(path, &bytes, seed));
        played +=
            u64::from(outcome.unwrap_or_else(|_| panic!("seed {seed}: {}", bytes.escape_ascii())));
        seed += 1;
    }
    println!("{path}: {seed} files, of which {played} played");
    assert!(played > seed / 10 && played < seed, "{played} of {seed} played");
}

fn plays(path: &str, bytes: &[u8], seed: u64) -> bool {
    let imported = chinwag_formats::import(&[Input { path: path.into(), bytes: bytes.into() }]);
    for told in &imported.diagnostics {
        assert!(
            told.to_string().starts_with(&format!("{path}:")) && told.place.is_some(),
            "{told}"
        );
    }
    if imported.has_errors() {
        return false;
    }
    let story = common::formatted_story(&imported);
    let (mut world, mut dice) = (World::new(&story, seed), Rng::with_seed(seed));
    world.set_budget(500);
    // An ink story has one way in, and may have a module that only serves the others.
    let start = imported.settings.start.as_deref().filter(|_| path.ends_with(".ink"));
    for at in start.map_or_else(|| Vec::from_iter(story.modules()), |it| vec![it]) {
        let mut talk = Talk::start(&world, at, Cast::default()).unwrap();
        for _ in 0..30 {
            match talk.next(&mut world) {
                Ok(Event::Menu(menu)) => {
                    let enabled = menu.choices().enumerate().filter(|it| it.1.enabled());
                    let index = dice.choice(Vec::from_iter(enabled)).unwrap().0;
                    talk.choose(&mut world, index).unwrap();
                }
                Ok(Event::Query(call) | Event::Command(call)) => match call.returns() {
                    Some("bool") => talk.answer(dice.bool()).unwrap(),
                    Some("float") => talk.answer(dice.f64()).unwrap(),
                    Some(_) => talk.answer("words").unwrap(),
                    None => {}
                },
                Ok(Event::Line(_)) => {}
                Ok(Event::End(_)) => break,
                Err(Error::Fault(fault)) if fault.message.contains("round and round") => break,
                Err(error) => panic!("{error}"),
            }
        }
    }
    true
}
