//! Uses, overrides, patches and mods, and modules flattened into one script.

mod borrowing;
mod compiled;
mod flatten;
mod flatten_logic;
mod guards;
mod misfits;
mod mods;
mod moved;
mod overrides;
mod pools;
mod random;
mod saves;
mod town;
mod updates;
mod uses;

use chinwag::Story;
use chinwag_compiler::{Compiler, Flattened, ShownIds, Source, compile};
use fastrand::Rng;

use crate::harness::{self, Game, Mode, Project};
use crate::random::step;

/// Plays a case, and sees that its flattened `main` plays as its modules do.
#[track_caller]
fn play(case: &str) {
    harness::play(case);
    let (project, _) = case.split_once("--- play").unwrap();
    let project = Project::of(project.trim_end());
    for ids in [ShownIds::Needed, ShownIds::All] {
        let flat = flattened(&project, ids);
        assert!(flat.warnings.is_empty(), "{}\n{}", flat.warnings[0], flat.text);
        let (linked, alone) = (project.story(), story_of(&flat));
        for seed in 0..8 {
            assert_eq!(transcript(&alone, seed), transcript(&linked, seed), "{}", flat.text);
        }
    }
}

fn flattened(project: &Project, ids: ShownIds) -> Flattened {
    let mut compiler = Compiler::default();
    let story = project.build_with(&mut compiler).story.unwrap_or_else(|| project.story());
    compiler.flatten(&story, "main", ids).unwrap()
}

#[track_caller]
fn story_of(flat: &Flattened) -> Story {
    let build = compile(vec![Source::new("main", flat.text.as_str())]);
    build.story.unwrap_or_else(|| panic!("{}\n{}", build.diagnostics[0], flat.text))
}

fn transcript(story: &Story, seed: u64) -> Vec<String> {
    transcript_at(story, "main", seed)
}

/// A random walk through several talks. It ends at a runaway, since the turn on which an endless
/// loop is cut off is no part of play.
fn transcript_at(story: &Story, start: &str, seed: u64) -> Vec<String> {
    let mut game = Game { start: start.into(), ..Game::new(story, seed, Mode::Plainly) };
    let (mut dice, mut rows) = (Rng::with_seed(seed), Vec::<String>::new());
    game.restart(Default::default());
    game.world.set_budget(3000);
    while rows.len() < 60 && rows.last().is_none_or(|row| row != "runaway") {
        let row = step(&mut game, &mut dice);
        // No row of the script runs between a pick and this stop.
        if row.as_ref().is_some_and(|row| row.starts_with("> pick")) && dice.u8(..8) == 0 {
            game.talk().0.stop();
        }
        rows.extend(row);
    }
    rows
}
