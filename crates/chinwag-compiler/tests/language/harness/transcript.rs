//! Follows a transcript, in which each row is the next event or, after `>`, what the host does.
//!
//! Events are `Ann: text`, `: text`, `Ann+ a piece`, `menu One | (Disabled)`, `do give("ale")`, `ask has("key")`,
//! `end`, `end outcome` and `fault some words`. A talk starts at `main` if none is open.
//!
//! | row | the host |
//! |---|---|
//! | `> pick One`, `> answer true`, `> stop` | acts on the talk |
//! | `> start`, `> start main.hub npc=Ann player=Bo` | starts it anew |
//! | `> talk other` | turns to the talk of that name |
//! | `> set gold = 5`, `> get gold = 5` | writes or reads a variable |
//! | `> edit old => new` | changes a script, with `\n` for a line break; edits in a row are loaded together |
//! | `> … ! some words` | is refused |
//!
//! After a load, each of its notes must stand as `note some words`. Then `again` and an event
//! (or `again nothing`) says what is to be shown again.

use std::collections::VecDeque;

use chinwag::{Cast, Error, Event, Talk, Value};

use super::{Game, Mode, Project, mentions, show};

const SEED: u64 = 1;

/// `Err` holds the transcript up to the first row that is wrong.
pub fn follow(
    transcript: &str,
    project: &mut Project,
    game: &mut Option<Game>,
    mode: Mode,
) -> Result<(), String> {
    let story = mode.story(project);
    let mut notes: VecDeque<_> = game.iter_mut().flat_map(|game| game.move_to(&story)).collect();
    let game = game.get_or_insert_with(|| Game::new(&story, SEED, mode));
    let rows: Vec<_> = transcript.lines().map(str::trim).filter(|row| !row.is_empty()).collect();
    for (index, row) in rows.iter().enumerate() {
        let outcome = if let Some(words) = row.strip_prefix("note ") {
            let note = notes.pop_front().unwrap_or_else(|| "no note".into());
            mentions(&note, words).then_some(()).ok_or(note)
        } else if !notes.is_empty() {
            Err(format!("the notes {notes:?}"))
        } else if let Some(edit) = row.strip_prefix("> edit ") {
            let (old, new) = edit.split_once(" =>").expect("`old => new`");
            let new = new.strip_prefix(' ').unwrap_or(new);
            project.edit(&old.replace("\\n", "\n"), &new.replace("\\n", "\n"));
            if !rows.get(index + 1).is_some_and(|next| next.starts_with("> edit ")) {
                notes = game.move_to(&mode.story(project)).into();
            }
            Ok(())
        } else {
            game.pause();
            follow_row(row, game)
        };
        outcome.map_err(|found| format!("{}\n  but got: {found}", rows[..=index].join("\n")))?;
    }
    notes.is_empty().then_some(()).ok_or_else(|| format!("more notes: {notes:?}"))
}

fn follow_row(row: &str, game: &mut Game) -> Result<(), String> {
    if let Some(action) = row.strip_prefix("> ") {
        return match action.split_once(" ! ") {
            None => act(action, game),
            Some((action, words)) => match act(action, game) {
                Err(refusal) => mentions(&refusal, words).then_some(()).ok_or(refusal),
                Ok(()) => Err("no refusal".into()),
            },
        };
    }
    if !game.talks.contains_key(&game.current) {
        act("start", game)?;
        game.pause();
    }
    let (talk, world) = game.talk();
    let found = if row.starts_with("again ") {
        format!("again {}", talk.waiting().map_or("nothing".into(), show))
    } else {
        match (talk.next(world), row.strip_prefix("fault ")) {
            (Ok(event), _) => show(event),
            (Err(error @ Error::Fault(_)), Some(words)) if mentions(&error.to_string(), words) => {
                return Ok(());
            }
            (Err(error), _) => return Err(error.to_string()),
        }
    };
    (found.trim_end() == row).then_some(()).ok_or(found)
}

fn act(action: &str, game: &mut Game) -> Result<(), String> {
    let (verb, rest) = action.split_once(' ').unwrap_or((action, ""));
    let done = match verb {
        "start" => start(rest, game),
        "talk" => {
            game.current = rest.to_owned();
            Ok(())
        }
        "stop" => {
            game.talk().0.stop();
            Ok(())
        }
        "answer" => game.talk().0.answer(value(rest)),
        "pick" => {
            let (talk, world) = game.talk();
            let Some(Event::Menu(menu)) = talk.waiting() else { return Err("no menu".into()) };
            let index = menu.choices().position(|choice| choice.text() == rest);
            talk.choose(world, index.ok_or("no such choice")?)
        }
        "set" | "get" => return access(verb, rest, game),
        _ => panic!("unknown action `{action}`"),
    };
    done.map_err(|error| error.to_string())
}

fn start(words: &str, game: &mut Game) -> Result<(), Error> {
    let (mut at, mut cast) = ("main", Cast::default());
    for word in words.split_whitespace() {
        match word.split_once('=') {
            Some(("npc", name)) => cast.npc = name,
            Some(("player", name)) => cast.player = name,
            _ => at = word,
        }
    }
    game.talks.insert(game.current.clone(), Talk::start(&game.world, at, cast)?);
    Ok(())
}

fn access(verb: &str, assignment: &str, game: &mut Game) -> Result<(), String> {
    let (name, spelled) = assignment.split_once(" = ").expect("`name = value`");
    let (world, stated) = (&mut game.world, value(spelled));
    let found = match (verb, game.talks.get_mut(&game.current)) {
        ("set", Some(talk)) => talk.set(world, name, stated.clone()).map(|()| stated.clone()),
        ("set", None) => world.set(name, stated.clone()).map(|()| stated.clone()),
        (_, Some(talk)) => talk.get(world, name),
        (_, None) => world.get(name),
    };
    let found = found.map_err(|error| error.to_string())?;
    (found == stated).then_some(()).ok_or_else(|| format!("{found:?}"))
}

fn value(spelled: &str) -> Value<'static> {
    of_json(serde_json::from_str(spelled).expect("a value is written as in JSON"))
}

fn of_json(json: serde_json::Value) -> Value<'static> {
    match json {
        serde_json::Value::Array(items) => items.into_iter().map(of_json).collect(),
        serde_json::Value::Bool(value) => value.into(),
        serde_json::Value::String(text) => text.into(),
        number => number.as_i64().map_or_else(|| number.as_f64().unwrap().into(), Value::Int),
    }
}
