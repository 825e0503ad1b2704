//! ink stories, imported and played.
//!
//! A transcript is as in `common`, but starts by itself, and shows a line with its pieces joined.

#[path = "../common/mod.rs"]
mod common;
#[path = "../common/mutation.rs"]
mod mutation;

mod chance;
mod counts;
mod damage;
mod files;
mod functions;
mod glue;
mod lists;
mod refusals;
mod shape;
mod tags;
mod threads;
mod tunnels;
mod values;
mod weave;

use chinwag::{Cast, Save, Story, Talk, World};
use chinwag_formats::{Imported, Input};

const MANUAL: &str = include_str!("../../../../docs/formats/ink.md");
const LONGEST_PLAY: usize = 5_000;

fn input(path: &str, text: &str) -> Input {
    Input { path: path.into(), bytes: text.into() }
}

fn import(script: &str) -> Imported {
    import_files(&[("main.ink", script)])
}

/// Imports the first file, with the others on the disk.
fn import_files(files: &[(&str, &str)]) -> Imported {
    let disk = Vec::from_iter(files.iter().map(|(path, text)| input(path, text)));
    chinwag_formats::import_from(&disk[..1], &Default::default(), &&disk[..])
}

/// The `.wag` text that a script becomes.
#[track_caller]
fn written(script: &str) -> String {
    let imported = import(script);
    common::story(&imported);
    imported.sources.iter().map(|source| &*source.file.text).collect()
}

/// The script must be refused, with a message that holds these words. ` … ` parts several runs.
#[track_caller]
fn assert_refused(script: &str, wanted: &str) {
    let imported = import(script);
    let mut errors = imported.diagnostics.iter().filter(|it| it.is_error());
    let is_told = errors.any(|it| wanted.split(" … ").all(|run| it.to_string().contains(run)));
    assert!(is_told, "{:#?}", common::messages(&imported));
}

#[track_caller]
fn assert_plays(script: &str, transcript: &str) {
    assert_import_plays(&import(script), transcript);
}

/// The transcript must go on to the end, or to a menu.
#[track_caller]
fn assert_import_plays(imported: &Imported, transcript: &str) {
    let wanted = Vec::from_iter(transcript.lines().map(str::trim).filter(|row| !row.is_empty()));
    let found = play(imported, 0, &wanted);
    let scripts = String::from_iter(imported.sources.iter().map(|source| &*source.file.text));
    assert!(found == wanted, "{scripts}\nplayed:\n{}\n\nwanted:\n{transcript}", found.join("\n"));
}

/// The rows of a play that takes its picks and answers from the rows given, in order, and stops
/// at a menu for which there is no pick. A save and load at every step must change nothing.
#[track_caller]
fn play(imported: &Imported, seed: u64, given: &[&str]) -> Vec<String> {
    let story = common::formatted_story(imported);
    let start = imported.settings.start.as_deref().unwrap_or_default();
    let rows = play_story(&story, start, seed, given, |_, _| {});
    let reloaded = play_story(&story, start, seed, given, |world, talk| {
        let bytes = Save::new(world, [("", &*talk)]).unwrap().to_bytes();
        let mut loaded = Save::from_bytes(&bytes).unwrap().load(&story);
        assert_eq!(loaded.notes, [""; 0]);
        (*world, *talk) = (loaded.world, loaded.talks.remove(0).1);
    });
    assert_eq!(reloaded, rows, "saving and loading changed the play");
    rows
}

fn play_story(
    story: &Story,
    start: &str,
    seed: u64,
    given: &[&str],
    between: impl Fn(&mut World, &mut Talk),
) -> Vec<String> {
    let mut picks = given.iter().filter_map(|row| row.strip_prefix("> "));
    let calls = given.iter().filter(|row| row.starts_with(['!', '?']));
    let mut answers = calls.filter_map(|row| Some(common::parse_value(row.rsplit_once(") = ")?.1)));
    let mut world = World::new(story, seed);
    let mut talk = Talk::start(&world, start, Cast::default()).unwrap();
    let (mut rows, mut last_line) = (Vec::<String>::new(), None::<usize>);
    for _ in 0..LONGEST_PLAY {
        let step = common::step(&mut talk, &mut world, |_| answers.next());
        let has_failed = ["fault ", "refused: "].iter().any(|it| step.row.starts_with(it));
        match (step.line, last_line) {
            (Some(common::Said::Piece(text)), Some(at)) => rows[at] += &text,
            (line, _) => {
                last_line = line.map(|_| rows.len()).or(last_line);
                rows.push(step.row);
            }
        }
        if talk.is_over() || has_failed {
            break;
        }
        between(&mut world, &mut talk);
        if !step.enabled.is_empty() {
            let Some(pick) = picks.next() else { break };
            rows.push(format!("> {pick}"));
            if let Err(refusal) = talk.choose(&mut world, pick.parse().unwrap()) {
                rows.push(format!("refused: {refusal}"));
                break;
            }
            between(&mut world, &mut talk);
        }
    }
    rows
}

#[test]
fn the_manuals_examples_are_true() {
    let examples = Vec::from_iter(MANUAL.match_indices("```ink").map(|(at, _)| &MANUAL[at..]));
    assert!(!examples.is_empty());
    for example in examples {
        let imported = import(&common::fenced(example, "ink"));
        common::story(&imported);
        assert_eq!(imported.sources[0].file.text, common::fenced(example, "wag"));
    }
}
