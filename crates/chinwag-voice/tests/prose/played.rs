//! Every key that play gives is in a recording script, with the same words.

use std::path::Path;

use chinwag::{Cast, Event, Story, Talk, Value, World};
use chinwag_drafts::{Draft, Play, Rng};
use chinwag_project::{Loader, named_files};
use chinwag_voice::Casting;

use crate::booth::Booth;

fn play_example(story: &Story, start: &str, booth: &mut Booth, seed: u64) {
    let (mut world, mut dice) = (World::new(story, seed), Rng::with_seed(seed));
    let mut talk = Talk::start(&world, start, Cast::default()).unwrap();
    for _ in 0..600 {
        match talk.next(&mut world).unwrap() {
            Event::Line(line) => booth.hear(line).unwrap(),
            Event::Menu(menu) => {
                let enabled = menu.choices().enumerate().filter(|it| it.1.enabled());
                let choice = dice.choice(Vec::from_iter(enabled.map(|it| it.0))).unwrap();
                talk.choose(&mut world, choice).unwrap();
            }
            Event::Command(call) | Event::Query(call) if call.returns().is_some() => {
                let variant = dice.choice(Vec::from_iter(call.variants())).map(Value::from);
                let guesses =
                    [dice.bool().into(), dice.i64(0..4).into()].into_iter().chain(variant);
                let answers = Vec::from_iter(guesses.chain(call.stand_in()).map(Value::into_owned));
                assert!(answers.into_iter().any(|answer| talk.answer(answer).is_ok()));
            }
            Event::Command(_) | Event::Query(_) => {}
            Event::End(_) => return,
        }
    }
}

#[test]
fn in_both_examples_and_all_their_languages() {
    let examples = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../examples");
    let mods_of = |game: &str| {
        let folders =
            std::fs::read_dir(examples.join(format!("{game}-mods"))).into_iter().flatten();
        Vec::from_iter(folders.map(|it| it.unwrap().path()).filter(|it| it.is_dir()))
    };
    for (game, start) in [("ferry", "quay"), ("mystery", "green")] {
        let tags = named_files(&examples.join(game).join("locales"), "po");
        assert!(!tags.is_empty());
        for language in [None].into_iter().chain(tags.into_iter().map(|it| Some(it.0))) {
            for mods in [Vec::new(), mods_of(game)] {
                let mut loader =
                    Loader::new(examples.join(game), mods).in_language(language.clone());
                let Ok((story, _)) = loader.story() else { panic!("{game} does not load") };
                assert!(language.is_none() || story.language() == language.as_deref());
                let mut booth = Booth::of(&story, &Casting::default());
                (0..60).for_each(|seed| play_example(&story, start, &mut booth, seed));
                let (heard, keys) = (booth.heard.len(), booth.keys());
                println!("{game} {language:?}: {} lines, {heard} of {keys} keys", booth.lines);
                assert!(heard * 2 > keys);
            }
        }
    }
}

#[test]
fn in_random_projects_across_saves_and_changes_of_language() {
    let names = |names: &[&str]| Vec::from_iter(names.iter().map(|it| it.to_string()));
    let casting =
        Casting { npcs: names(&["Tib", "Maud"]), players: names(&["Robin"]), speakers: Vec::new() };
    let (mut lines, mut whole, mut pieces, mut varied) = (0, 0, 0, 0);
    for seed in 0..200 {
        let draft = if seed % 2 == 0 { Draft::with_logic(seed) } else { Draft::with_prose(seed) };
        let (stories, start) = ([draft.story().unwrap(), draft.translated()], draft.start());
        let mut booths = stories.each_ref().map(|story| Booth::of(story, &casting));
        let (mut play, mut dice, mut language) =
            (Play::new(&stories[0], &start, seed), Rng::with_seed(seed), 0);
        for _ in 0..200 {
            play.step();
            if dice.u8(..8) == 0 {
                language = dice.usize(..2);
                play = play.load(&play.save(), &stories[language], &start).0;
            }
            let Some(Event::Line(line)) = play.talk.waiting() else { continue };
            pieces += usize::from(line.continues());
            varied += usize::from(line.voice().split('.').any(|it| it == "2"));
            if let Err(cause) = booths[language].hear(line) {
                let files = draft.files().into_iter().map(|it| format!("--- {}\n{}", it.0, it.1));
                panic!("{}\nseed {seed}: {cause}", String::from_iter(files));
            }
        }
        booths.iter().for_each(|it| (lines, whole) = (lines + it.lines, whole + it.whole));
    }
    println!("{lines} lines, {whole} with all their words, {pieces} pieces, {varied} varied");
    assert!(whole > 5000 && pieces > 200 && varied > 200);
}
