//! Uses, overrides, patches and mods, and modules flattened into one script.

mod compiled;
mod flatten;
mod guards;
mod mods;
mod overrides;
mod random;
mod saves;
mod town;
mod uses;

use chinwag::Story;
use chinwag_compiler::{Compiler, Flattened, ShownIds, Source, compile};
use fastrand::Rng;

use crate::harness::{self, Game, Mode, Project, show};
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

/// A random walk up to its first fault, since where a silent loop is cut off is no part of play.
fn transcript(story: &Story, seed: u64) -> Vec<String> {
    let (mut game, mut dice) = (Game::started(story, seed, Mode::Plainly), Rng::with_seed(seed));
    game.world.set_budget(3000);
    let mut rows: Vec<String> = Vec::new();
    while rows.len() < 60 && rows.last().is_none_or(|row| row != "fault") {
        if rows.last().is_some_and(|row| row.starts_with("> pick")) {
            // A flattened script only learns that a use was entered once the choice's block begins.
            let (talk, world) = game.talk();
            rows.push(talk.next(world).map_or_else(|_| "fault".into(), show));
        } else {
            rows.extend(step(&mut game, &mut dice));
        }
    }
    rows
}
