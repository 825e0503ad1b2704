//! What holds for any tree of uses and overrides.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use chinwag::{Mod, Package, Story};
use chinwag_compiler::{Build, Compiler, ShownIds};
use fastrand::Rng;

use super::town::{Piece, Town};
use super::{story_of, transcript, transcript_at};
use crate::harness::Mode;
use crate::random::{for_seeds, logic_left_out, prose_left_out, walk};

fn module_bytes(package: &Package) -> Vec<(String, Vec<u8>)> {
    let alone = |module: &chinwag::Module| Package { modules: vec![module.clone()], start: None };
    package.modules.iter().map(|it| (it.name().to_owned(), alone(it).to_bytes())).collect()
}

fn linked_from_loose_files(build: &Build) -> Story {
    let reloaded = |package| {
        let mut whole = Package::default();
        let files = module_bytes(package).into_iter().rev();
        files.for_each(|(_, bytes)| whole.merge(Package::from_bytes(bytes).unwrap()));
        whole
    };
    let mods =
        build.mods.iter().map(|it| Mod { name: it.name.clone(), package: reloaded(&it.package) });
    Story::link(&reloaded(&build.game), &mods.collect::<Vec<_>>()).unwrap()
}

#[test]
fn the_towns_use_all_the_logic_and_prose_of_the_language_and_borrow_in_every_override() {
    let towns = Vec::from_iter((0..12).map(|seed| Town::random(&mut Rng::with_seed(seed))));
    assert_eq!(logic_left_out(towns.iter().map(|town| town.project().story())), [""; 0]);
    assert_eq!(prose_left_out(towns.iter().map(|town| town.project().story())), [""; 0]);
    let text = String::from_iter(towns.iter().map(Town::to_string));
    for keyword in ["reword", "guard", "redirect", "before", "after", "replace"] {
        let borrows = |row: &str| row.split(' ').nth(1).is_some_and(|it| it.contains('('));
        assert!(
            text.lines().map(str::trim).any(|row| row.starts_with(keyword) && borrows(row)),
            "{keyword}"
        );
    }
}

#[test]
fn linked_at_run_time_and_built_ahead_give_one_transcript() {
    for_seeds(40, |dice| {
        let town = Town::random(dice);
        let (project, build) = (town.project(), town.project().build());
        let ahead = Story::from_bytes(project.story().to_bytes()).unwrap();
        let loose = linked_from_loose_files(&build);
        for seed in 0..4 {
            assert_eq!(transcript(&loose, seed), transcript(&ahead, seed), "{town}");
        }
    });
}

#[test]
fn every_module_and_use_flattens_to_a_script_that_plays_as_it_does() {
    let [flattened, compared] = [0, 0].map(AtomicUsize::new);
    for_seeds(50, |dice| {
        let (town, mut compiler) = (Town::random(dice), Compiler::default());
        let story = town.project().build_with(&mut compiler).story.unwrap();
        let linked = story.linked();
        let plays = linked.instances().filter(|it| it.plays_sections() && it.start().is_some());
        let (modules, uses): (Vec<_>, Vec<_>) = plays.partition(|it| it.parent().is_none());
        for root in modules.into_iter().chain(dice.choose_multiple(uses, 2)).map(|it| it.path()) {
            let ids = if dice.bool() { ShownIds::All } else { ShownIds::Needed };
            let flat = compiler.flatten(&story, &root, ids).unwrap();
            let alone = story_of(&flat);
            flattened.fetch_add(1, Relaxed);
            // A warning says that it may differ, and where.
            assert!(flat.warnings.iter().all(|warning| warning.place.is_some()), "{town}");
            flat.warnings.iter().for_each(|warning| println!("{root}: {}", warning.message));
            if flat.warnings.is_empty() {
                compared.fetch_add(1, Relaxed);
                for seed in 0..4 {
                    let expected = transcript_at(&story, &root, seed);
                    assert_eq!(transcript(&alone, seed), expected, "{town}\n{}", flat.text);
                }
            }
        }
    });
    let [flattened, compared] = [flattened, compared].map(AtomicUsize::into_inner);
    println!("{compared} of {flattened} have no warning");
    assert!(compared * 2 > flattened);
}

#[test]
fn saving_at_every_step_changes_nothing() {
    for_seeds(20, |dice| {
        let town = Town::random(dice);
        let (story, seed) = (town.project().story(), dice.u64(..));
        assert_eq!(
            walk(&story, seed, Mode::ThroughBytes),
            walk(&story, seed, Mode::Plainly),
            "{town}"
        );
    });
}

#[test]
fn an_override_never_changes_another_use() {
    for_seeds(20, |dice| {
        // A new `main` plays one use of `inn`. The old one, with its overrides, is never entered.
        let mut town = Town::random(dice);
        town.files.retain(|file| file.0 != "fix" && !file.0.contains(':'));
        while !town.drop_misfits() {}
        // A pool would lead into it.
        let old = &mut town.files.iter_mut().find(|file| file.0 == "main").unwrap().1;
        old[0].text = old[0].text.replace(" [in barks]", "").replace(" [in topics]", "");
        let mut project = town.project();
        project.change("file old", project.text("main").to_owned());
        project.change("file main", "use inn\nuse old\ncall inn\n-> inn.hub\n".into());
        let with_overrides = transcript(&project.story(), 1);
        let old = &town.files.iter().find(|file| file.0 == "main").unwrap().1;
        let plain = old.iter().filter(|piece| !piece.is_override);
        project.change("file old", plain.map(|piece| &*piece.text).collect());
        assert_eq!(with_overrides, transcript(&project.story(), 1), "{town}");
    });
}

#[test]
fn changing_a_used_modules_text_leaves_the_others_bytes_unchanged() {
    for_seeds(20, |dice| {
        let mut town = Town::random(dice);
        let before = module_bytes(&town.project().story().game());
        let (name, pieces) = &mut town.files[dice.usize(..3)];
        let edited = pieces[0].text.replace(" T", " Now T");
        pieces[0].text = format!("// New.\n{edited}== zeal\n: New.\n");
        let name = name.clone();
        let after = module_bytes(&town.project().story().game());
        let changed = before.iter().zip(&after).filter(|(old, new)| old != new);
        assert_eq!(Vec::from_iter(changed.map(|(old, _)| &old.0)), [&name], "{town}");
    });
}

#[test]
fn a_compiler_that_remembers_gives_what_a_fresh_one_gives() {
    const EDITS: [(&str, &str); 22] = [
        ("pool barks", "pool cries"),
        (" [in barks]", ""),
        ("== last", "== last [in barks]"),
        ("{cycle {", "{shuffle {new} {"),
        ("+ more", ": more"),
        ("phrase oath: ", "phrase oath: {has(3)} "),
        ("let twice(k: int)", "let twice(k: float)"),
        ("= gold + k", "= gold + k + 0.5"),
        ("calm \"at ease\", angry", "angry, sad, calm"),
        ("temp roll = random(1, 3)", "temp roll = 0.5"),
        (" T", " Now T"),
        ("var n = 0", "var n = 0.5"),
        ("var n = 0", "var n = 0 per npc"),
        ("n % 2 == 1", "n + gold"),
        ("global gold = 0", "global gold = 1.5"),
        ("speaker = Ann", "speaker"),
        ("== hub", "== nub"),
        ("== last", "== last(k: int)"),
        ("== start", "character Ann\n== first"),
        (" as a", " as c"),
        ("use leaf", "use inn"),
        ("[@s", "[@z"),
    ];
    let outcome = |build: Build| {
        let messages = Vec::from_iter(build.diagnostics.iter().map(ToString::to_string));
        let mods = Vec::from_iter(build.mods.iter().map(|it| it.package.to_bytes()));
        (messages, build.game.to_bytes(), mods, build.story.map(|story| story.to_bytes()))
    };
    for_seeds(10, |dice| {
        let (original, mut compiler) = (Town::random(dice), Compiler::default());
        let mut town = original.clone();
        for _ in 0..10 {
            let (file, (old, new)) = (dice.usize(..town.files.len()), dice.choice(EDITS).unwrap());
            match dice.u8(..10) {
                0 if town.files.len() > 1 => drop(town.files.remove(file)),
                0..3 => town = original.clone(),
                _ => town.files[file]
                    .1
                    .iter_mut()
                    .for_each(|Piece { text, .. }| *text = text.replacen(old, new, 1)),
            }
            let (remembered, fresh) = (
                outcome(town.project().build_with(&mut compiler)),
                outcome(town.project().build()),
            );
            assert_eq!(remembered.0, fresh.0, "{town}");
            assert!(remembered == fresh, "{town}");
        }
    });
}
