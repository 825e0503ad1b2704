//! Compiles imported projects and plays them, for the tests of every format.
//!
//! A transcript has a row for each event and for each thing that the host does:
//!
//! | row | meaning |
//! |---|---|
//! | `> start [dock.hub] [player=Bo] [npc=Cy]`, `> 0` | the host starts a talk, or picks a choice |
//! | `> set name 3`, `> get name` then `= 3` | the host sets or reads a variable |
//! | `Ann: Hello.`, `: It rains.` | a line |
//! | `* Yes \| (No)` | a menu, with a disabled choice in parentheses |
//! | `! give("ale")`, `? has("ale") = true` | a command or query, with the host's answer |
//! | `end`, `fault file:line: cause` | the talk is over |

// Each test program uses only a part.
#![allow(dead_code)]

use std::path::{Path, PathBuf};

use chinwag::{Call, Cast, Error, Event, Story, Talk, Value, World};
use chinwag_formats::{Imported, Input};
use chinwag_syntax::Source;
use proptest::test_runner::{Config, RngSeed};

/// A random talk that has more events than this is cut short.
const LONGEST_TALK: usize = 20_000;

/// The folder of reference material beside the repository.
pub fn shared() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../shared")
}

/// A property test that runs the same cases every time.
pub fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

pub fn import_paths(paths: &[PathBuf]) -> Imported {
    let read = |path: &PathBuf| {
        let bytes = std::fs::read(path).unwrap_or_else(|it| panic!("{}: {it}", path.display()));
        Input { path: path.display().to_string(), bytes }
    };
    chinwag_formats::import(&paths.iter().map(read).collect::<Vec<_>>())
}

/// The story of a project that imported and compiles with no errors.
#[track_caller]
pub fn story(imported: &Imported) -> Story {
    let told: Vec<_> = imported.diagnostics.iter().map(ToString::to_string).collect();
    assert!(!imported.has_errors(), "{told:#?}");
    compile(&imported.sources)
}

/// The same from the formatted `.wag` files, as `chinwag import` writes them.
#[track_caller]
pub fn formatted_story(imported: &Imported) -> Story {
    let format = |source: &Source| {
        let (text, tree) = (&source.file.text, chinwag_syntax::parse(&source.file.text));
        Source::new(&source.module, chinwag_syntax::format(text, &tree, |_| None).unwrap())
    };
    compile(&imported.sources.iter().map(format).collect::<Vec<_>>())
}

#[track_caller]
fn compile(sources: &[Source]) -> Story {
    let build = chinwag_compiler::compile(sources.to_vec());
    let errors = build.diagnostics.iter().filter(|it| it.is_error());
    let errors: Vec<_> = errors.map(ToString::to_string).collect();
    let scripts = || sources.iter().map(|source| &*source.file.text).collect::<String>();
    assert!(errors.is_empty(), "{}\n{errors:#?}", scripts());
    build.story.unwrap()
}

/// Does what the transcript has the host do, and expects its events. It may stop in mid-talk.
#[track_caller]
pub fn assert_plays(story: &Story, transcript: &str) {
    let mut world = World::new(story, 0);
    let mut talk: Option<Talk> = None;
    let mut read = None;
    let rows: Vec<_> = transcript.lines().map(str::trim).filter(|row| !row.is_empty()).collect();
    for (index, &row) in rows.iter().enumerate() {
        let Some(request) = row.strip_prefix("> ") else {
            let answer = |_: Call| row.rsplit_once(") = ").map(|(_, it)| parse_value(it));
            let found = read.take().unwrap_or_else(|| {
                step(talk.as_mut().expect("no talk was started"), &mut world, answer).row
            });
            assert_eq!(found, row, "after:\n{}", rows[..index].join("\n"));
            continue;
        };
        match *request.split(' ').collect::<Vec<_>>() {
            ["start", ref words @ ..] => talk = Some(start(&world, words)),
            ["get", name] => read = Some(format!("= {}", spell(&world.get(name).unwrap()))),
            ["set", name, ref value @ ..] => {
                world.set(name, parse_value(&value.join(" "))).unwrap()
            }
            _ => talk.as_mut().unwrap().choose(&mut world, request.parse().unwrap()).unwrap(),
        }
    }
}

/// The events of one talk in a new world, with random choices and random answers.
pub fn random_play(story: &Story, at: &str, seed: u64) -> Vec<String> {
    random_talks(story, at, seed, 1)
}

/// The same for several talks in one world. Only the last can end in anything but `end`.
pub fn random_talks(story: &Story, at: &str, seed: u64, talks: usize) -> Vec<String> {
    let mut world = World::new(story, seed);
    let mut dice = fastrand::Rng::with_seed(seed);
    let mut rows: Vec<String> = Vec::new();
    for _ in 0..talks {
        let mut talk = Talk::start(&world, at, Cast::default()).unwrap();
        for _ in 0..LONGEST_TALK {
            let Step { row, enabled, .. } =
                step(&mut talk, &mut world, |call| random_answer(call, &mut dice));
            rows.push(row);
            if let Some(index) = dice.choice(enabled) {
                talk.choose(&mut world, index).unwrap();
            }
            if talk.is_over() {
                break;
            }
        }
        if rows.last().is_none_or(|row| row != "end") {
            break;
        }
    }
    rows
}

fn random_answer(call: Call, dice: &mut fastrand::Rng) -> Option<Value<'static>> {
    let kind = match call.returns()? {
        "any" => dice.choice(["bool", "int", "float", "text"])?,
        kind => kind,
    };
    Some(match kind {
        "bool" => dice.bool().into(),
        "int" => dice.i64(0..8).into(),
        "float" => (dice.f64() * 8.0).into(),
        _ => dice.choice(["", "normal", "other"])?.into(),
    })
}

fn start(world: &World, words: &[&str]) -> Talk {
    let (mut at, mut cast) = ("", Cast::default());
    for word in words {
        match word.split_once('=') {
            Some(("player", name)) => cast.player = name,
            Some(("npc", name)) => cast.npc = name,
            Some(("at", place)) => at = place,
            _ => at = word,
        }
    }
    Talk::start(world, at, cast).unwrap()
}

/// One event, and for a menu the choices that can be picked.
pub struct Step {
    pub row: String,
    pub enabled: Vec<usize>,
    pub line: Option<Said>,
}

pub enum Said {
    Line,
    /// Words to add to the line before.
    Piece(String),
}

pub fn step(
    talk: &mut Talk,
    world: &mut World,
    answer: impl FnOnce(Call) -> Option<Value<'static>>,
) -> Step {
    let (mut enabled, mut reply, mut said) = (Vec::new(), None, None);
    let mut row = match talk.next(world) {
        Ok(Event::Line(line)) => {
            said =
                Some(if line.continues() { Said::Piece(line.text().into()) } else { Said::Line });
            format!("{}: {}", line.speaker().unwrap_or(""), line.text())
        }
        Ok(Event::Menu(menu)) => {
            enabled.extend(menu.choices().enumerate().filter(|it| it.1.enabled()).map(|it| it.0));
            let texts = menu.choices().map(|choice| match choice.enabled() {
                true => choice.text().to_owned(),
                false => format!("({})", choice.text()),
            });
            format!("* {}", texts.collect::<Vec<_>>().join(" | "))
        }
        Ok(event @ (Event::Command(call) | Event::Query(call))) => {
            reply = call.returns().and_then(|_| answer(call));
            format!("{} {call}", if matches!(event, Event::Query(_)) { '?' } else { '!' })
        }
        Ok(Event::End(None)) => "end".to_owned(),
        Ok(Event::End(Some(outcome))) => format!("end {outcome}"),
        Err(fault @ Error::Fault(_)) => format!("fault {fault}"),
        Err(refusal) => format!("refused: {refusal}"),
    };
    if let Some(reply) = reply {
        row += &format!(" = {}", spell(&reply));
        talk.answer(reply).unwrap();
    }
    Step { row, enabled, line: said }
}

fn spell(value: &Value) -> String {
    value.as_text().map_or_else(|| value.to_string(), |text| format!("{text:?}"))
}

pub fn parse_value(spelled: &str) -> Value<'static> {
    let text = || spelled.trim_matches('"').to_owned().into();
    let bool = spelled.parse().map(Value::Bool).ok();
    let int = spelled.parse().map(Value::Int).ok();
    bool.or(int).or(spelled.parse().map(Value::Float).ok()).unwrap_or_else(text)
}

/// The first block of a language on a page of the manual.
pub fn fenced(page: &str, language: &str) -> String {
    let page = page.replace("\r\n", "\n");
    let (_, rest) = page.split_once(&format!("```{language}\n")).unwrap();
    rest.split_once("```").unwrap().0.to_owned()
}

pub fn messages(imported: &Imported) -> Vec<String> {
    imported.diagnostics.iter().map(ToString::to_string).collect()
}

/// Each message must hold the words that stand in its place, of which ` … ` parts several runs.
#[track_caller]
pub fn assert_tells(imported: &Imported, wanted: &[&str]) {
    let told = messages(imported);
    let fits = |(told, wanted): (&String, &&str)| wanted.split(" … ").all(|it| told.contains(it));
    assert!(told.len() == wanted.len() && told.iter().zip(wanted).all(fits), "{told:#?}");
}
