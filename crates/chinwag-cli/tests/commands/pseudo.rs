//! Whatever a player is shown can be translated, so the pseudo-language leaves none of it as it was.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use chinwag::{Cast, Event, Language, Story, Talk, Value, World};
use chinwag_compiler::locale::accented;
use chinwag_drafts::{Draft, Play, Rng};
use chinwag_syntax::{Node, Part, parse};

use crate::Folder;

/// The words that the pseudo-language would have changed.
fn plain_words(text: &str) -> impl Iterator<Item = &str> {
    let words = text.split(|it: char| !it.is_alphanumeric());
    words.filter(|word| word.chars().any(|it| accented(it) != it))
}

fn shown(event: Event) -> Vec<String> {
    match event {
        Event::Line(line) => {
            line.speaker().into_iter().chain([line.text()]).map(Into::into).collect()
        }
        Event::Menu(menu) => menu.choices().map(|it| it.text().into()).collect(),
        _ => Vec::new(),
    }
}

/// The project `p`, as a game would load it: in its own language, and in the pseudo-language.
fn built(folder: &Folder) -> [Story; 2] {
    folder.run(0, "loc export p --lang qps");
    folder.run(0, "build p -o game.wagc");
    let read = |name| fs::read(folder.path(name)).unwrap();
    let story = Story::from_bytes(read("game.wagc")).unwrap();
    let pseudo = story.in_language("qps", &[Language::from_bytes(read("game.qps.wagl")).unwrap()]);
    [story, pseudo]
}

fn copy(from: &Path, to: &Path) {
    fs::create_dir_all(to).unwrap();
    for entry in fs::read_dir(from).unwrap().map(Result::unwrap) {
        match entry.path().is_dir() {
            true => copy(&entry.path(), &to.join(entry.file_name())),
            false => drop(fs::copy(entry.path(), to.join(entry.file_name())).unwrap()),
        }
    }
}

/// Plays many talks at random, and returns all that was shown.
fn wander(story: &Story) -> BTreeSet<String> {
    let mut seen = BTreeSet::new();
    for seed in 0..60 {
        let (mut world, mut rng) = (World::new(story, seed), Rng::with_seed(seed));
        let start = |world: &World| Talk::start(world, "", Cast::default()).unwrap();
        let mut talk = start(&world);
        for _ in 0..600 {
            let event = talk.next(&mut world).unwrap();
            seen.extend(shown(event));
            match event {
                Event::Menu(menu) => {
                    let enabled = menu.choices().enumerate().filter(|it| it.1.enabled());
                    let choice = rng.choice(Vec::from_iter(enabled.map(|it| it.0))).unwrap();
                    talk.choose(&mut world, choice).unwrap();
                }
                Event::Query(call) | Event::Command(call) if call.returns().is_some() => {
                    let answer = match call.returns() {
                        Some("int") => rng.i64(0..24).into(),
                        Some("bool") => rng.bool().into(),
                        _ => call.stand_in().map(Value::into_owned).unwrap(),
                    };
                    talk.answer(answer).unwrap();
                }
                Event::End(_) => talk = start(&world),
                _ => {}
            }
        }
    }
    seen
}

#[test]
fn the_examples_show_no_word_of_their_own_language() {
    for (example, at_least) in [("ferry", 50), ("mystery", 100), ("new", 10)] {
        let folder = Folder::with(&[]);
        if example == "new" {
            folder.run(0, "new p");
        } else {
            let examples = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../examples");
            copy(&examples.join(example), &folder.path("p"));
        }
        let [own, pseudo] = built(&folder).each_ref().map(wander);
        println!("{example}: {} texts", pseudo.len());
        assert!(
            pseudo.len() >= at_least
                && own.iter().flat_map(|it| plain_words(it)).count() > at_least
        );
        let left = Vec::from_iter(pseudo.iter().filter(|it| plain_words(it).next().is_some()));
        assert_eq!(left, [""; 0], "in {example}");
    }
}

/// The words of a draft's prose. Its strings in quotes are warned of, and cannot be translated.
fn prose_of(draft: &Draft) -> BTreeSet<String> {
    let (mut prose, mut code) = (BTreeSet::new(), BTreeSet::new());
    for (_, script) in draft.files() {
        let (tree, mut rest) = (parse(&script), script.clone().into_bytes());
        for row in 0..tree.rows.len() {
            for node in tree.walk(Node::Row(row)) {
                let Node::Part(Part::Literal { span, .. }) = node else { continue };
                prose.extend(plain_words(&script[span.range()]).map(String::from));
                rest[span.range()].fill(b' ');
            }
        }
        let rest = String::from_utf8(rest).unwrap();
        code.extend(rest.split('"').skip(1).step_by(2).flat_map(plain_words).map(String::from));
    }
    &prose - &code
}

#[test]
fn nor_do_random_stories_which_play_as_in_their_own_language() {
    let mut texts = 0;
    for seed in 0..30 {
        let (draft, folder) = (Draft::with_prose(seed), Folder::with(&[]));
        draft.files().iter().for_each(|(name, text)| folder.write(&format!("p/{name}.wag"), text));
        folder.run(0, "fmt p");
        let prose = prose_of(&draft);
        let [mut own, mut pseudo] = built(&folder).map(|it| Play::new(&it, &draft.start(), seed));
        for _ in 0..300 {
            let (in_source, _) = (own.step(), pseudo.step());
            for text in pseudo.talk.waiting().map(shown).unwrap_or_default() {
                let left = plain_words(&text).find(|&it| prose.contains(it));
                assert_eq!(left, None, "seed {seed}: {text} for {in_source}");
                texts += 1;
            }
        }
        assert!(own.save().to_bytes() == pseudo.save().to_bytes(), "seed {seed}");
    }
    assert!(texts > 3000, "{texts}");
}
