//! Seeded tests over random scripts, edits and damage. `CHINWAG_EFFORT=50` runs 50 times as many.

mod damage;
mod edits;
mod script;
mod tally;

use chinwag::{Cast, Event, Story};
use fastrand::Rng;

use crate::harness::{Game, Mode, Project, show};
use script::{Script, Shape};
pub use tally::{logic_left_out, prose_left_out};

/// Runs a test for each of `count` seeds, and names the first few that fail.
pub fn for_seeds(count: u64, test: impl Fn(&mut Rng)) {
    let effort = std::env::var("CHINWAG_EFFORT").map_or(1, |effort| effort.parse().unwrap());
    let fails = |&seed: &u64| {
        let run = std::panic::AssertUnwindSafe(|| test(&mut Rng::with_seed(seed)));
        std::panic::catch_unwind(run).is_err()
    };
    let failed: Vec<_> = (0..count * effort).filter(fails).take(5).collect();
    assert!(failed.is_empty(), "with the seeds {failed:?}");
}

/// Does one thing that a host might, and returns what was shown or picked.
pub fn step(game: &mut Game, dice: &mut Rng) -> Option<String> {
    let (talk, world) = game.talk();
    let needs_answer = |event: &Event| matches!(event, Event::Query(_) | Event::Command(_));
    match talk.waiting() {
        _ if talk.is_over() => {
            game.restart(Cast { npc: ["Ann", "Cy"][dice.usize(..2)], player: "Bo" })
        }
        _ if dice.u8(..60) == 0 => talk.stop(),
        Some(Event::Menu(menu)) => {
            let enabled = menu.choices().enumerate().filter(|(_, choice)| choice.enabled());
            let (index, choice) = dice.choice(enabled.collect::<Vec<_>>()).unwrap();
            let picked = format!("> pick {}", choice.text());
            talk.choose(world, index).unwrap();
            return Some(picked);
        }
        Some(event) if needs_answer(&event) => talk.answer(dice.bool()).unwrap(),
        _ => return Some(talk.next(world).map_or_else(fault, show)),
    }
    None
}

/// A fault without its place. One that play has for passing a limit is a `runaway`.
fn fault(error: chinwag::Error) -> String {
    let message = error.to_string();
    let is_limit = ["round and round", "nest"].iter().any(|words| message.contains(words));
    if is_limit { "runaway" } else { "fault" }.into()
}

/// The transcript of 80 steps, and the save after them.
pub fn walk(story: &Story, seed: u64, mode: Mode) -> (Vec<String>, String) {
    let (mut game, mut dice) = (Game::started(story, seed, mode), Rng::with_seed(seed));
    // The turn on which an endless loop is cut off is no part of play, and shows in its visits.
    let mut before_runaway = None;
    let rows = Vec::from_iter((0..80).filter_map(|_| {
        game.pause();
        game.world.set_budget(300);
        let (before, row) = (game.clone(), step(&mut game, &mut dice));
        if row.as_deref() == Some("runaway") {
            before_runaway.get_or_insert(before);
        }
        row
    }));
    (rows, before_runaway.unwrap_or(game).save().to_json())
}

#[test]
fn saving_at_every_step_changes_nothing() {
    for_seeds(30, |dice| {
        let script = Script::random(dice, Shape::Tangled).to_string();
        let (project, seed) = (Project::of(&script), dice.u64(..));
        let story = project.story();
        let unsaved = walk(&story, seed, Mode::Plainly);
        let mode = if dice.u8(..4) == 0 { Mode::ThroughJson } else { Mode::ThroughBytes };
        assert_eq!(walk(&story, seed, mode), unsaved, "{script}");
    });
}

#[test]
fn fmt_is_idempotent_and_changes_no_transcript_or_save() {
    for_seeds(30, |dice| {
        let script = Script::random(dice, Shape::Tangled).to_string();
        let (project, seed) = (Project::of(&script), dice.u64(..));
        let formatted = project.formatted();
        assert_eq!(formatted.formatted().text("main"), formatted.text("main"));
        let (story, stamped) = (project.story(), formatted.story());
        let unstamped = walk(&story, seed, Mode::Plainly).0;
        assert_eq!(walk(&stamped, seed, Mode::Plainly).0, unstamped, "{script}");

        let (mut game, mut dice) =
            (Game::started(&story, seed, Mode::Plainly), Rng::with_seed(seed));
        let back_and_forth = (0..80).filter_map(|count| {
            assert_eq!(game.move_to([&story, &stamped][count % 2]), [""; 0], "{script}");
            game.world.set_budget(300);
            step(&mut game, &mut dice)
        });
        assert_eq!(back_and_forth.collect::<Vec<_>>(), unstamped, "{script}");
    });
}

#[test]
fn the_scripts_use_all_the_logic_and_prose_of_the_language() {
    for shape in [Shape::Tangled, Shape::OneWay] {
        let script = |seed| Script::random(&mut Rng::with_seed(seed), shape).to_string();
        let stories = (0..30).map(|seed| Project::of(&script(seed)).story());
        assert_eq!(logic_left_out(stories.clone()), [""; 0]);
        // They are one file each, with no overrides.
        let left = prose_left_out(stories);
        assert_eq!(left, ["continues Reword", "files of a pool 2", "variety in Reword"]);
    }
}
