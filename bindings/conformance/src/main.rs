//! The reference host: plays one play-through, and prints its transcript. See `README.md`.

mod transcript;

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};

use chinwag::{Cast, Language, Mod, Package, Save, Session, Story, Talk, Value, Watcher};

use transcript::{parse_value, print_call, print_data, print_event, value};

type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

#[derive(Default)]
struct Host {
    built: PathBuf,
    save_to: PathBuf,
    load_from: PathBuf,
    session: Option<Session>,
    snapshot: Option<Session>,
    watcher: Watcher,
    bound: HashMap<String, Value<'static>>,
}

fn main() -> Result {
    let args: Vec<PathBuf> = std::env::args_os().skip(1).map(PathBuf::from).collect();
    let Ok([play, built, save_to, load_from]) = <[PathBuf; 4]>::try_from(args) else {
        return Err("usage: chinwag-conformance PLAY BUILT SAVE_TO LOAD_FROM".into());
    };
    let mut host = Host { built, save_to, load_from, ..Host::default() };
    for row in fs::read_to_string(play)?.lines() {
        let Some(step) = row.strip_prefix("> ") else { continue };
        println!("{row}");
        if let Err(error) = host.step(&step.split(' ').collect::<Vec<_>>()) {
            let is_fault = matches!(error.downcast_ref(), Some(chinwag::Error::Fault(_)));
            println!("{} {error}", if is_fault { "fault" } else { "error" });
        }
    }
    Ok(())
}

impl Host {
    fn step(&mut self, words: &[&str]) -> Result {
        if let ["new", seed, game, mods @ ..] = words {
            self.session = Some(Session::new(&story(&self.built, game, mods)?, seed.parse()?));
            self.watcher = Watcher::default();
            return Ok(());
        }
        let session = self.session.as_mut().ok_or("a play-through starts with `new`")?;
        let given = |word| parse_value(word).ok_or("this is no value");
        let show = |held: Value| println!("value {}", value(&held));
        let tell = |notes: Vec<String>| notes.iter().for_each(|note| println!("note {note}"));
        match *words {
            ["start", talk, at, npc, player] => session.start(talk, at, Cast { npc, player })?,
            ["next", talk] => print_event(Some(session.next_with(talk, |query| {
                self.bound.get(query.name()).cloned().inspect(|_| print_call("asked", query))
            })?)),
            ["choose", talk, index] => session.choose(talk, index.parse()?)?,
            ["answer", talk, word] => session.answer(talk, given(word)?)?,
            ["stop", talk] => session.stop(talk)?,
            ["waiting", talk] => print_event(session.talk(talk).and_then(Talk::waiting)),
            ["talks"] => session.talks().for_each(|(name, _)| println!("talk {name}")),
            ["upcoming", talk, depth] => {
                let talk = session.talk(talk).ok_or("no such talk")?;
                let lines = talk.upcoming(session.world(), depth.parse()?)?;
                lines.iter().for_each(|line| println!("voice {}", line.voice));
            }
            ["bind", query, word] => drop(self.bound.insert(query.into(), given(word)?)),

            ["get", name] => show(session.world().get(name)?),
            ["set", name, word] => session.world_mut().set(name, given(word)?)?,
            ["get-for", npc, player, name] => {
                show(session.world().get_for(name, Cast { npc, player })?);
            }
            ["set-for", npc, player, name, word] => {
                session.world_mut().set_for(name, given(word)?, Cast { npc, player })?;
            }
            ["get-in", talk, name] => show(session.get_in(talk, name)?),
            ["set-in", talk, name, word] => session.set_in(talk, name, given(word)?)?,
            ["has-tag", name, tag] => show(session.world().has_tag(name, tag)?.into()),
            ["set-tag", name, tag, to] => session.world_mut().set_tag(name, tag, to == "true")?,
            ["changes"] => {
                for change in self.watcher.changes(session.world_mut()) {
                    let whose = change.whose.as_deref().unwrap_or("-");
                    let held = change.value.as_ref().map_or("-".into(), value);
                    println!("changed {} {whose} {held}", change.name);
                }
            }
            ["variables"] => {
                for (name, held) in session.world().variables(Cast::default()) {
                    println!("variable {name} {}", value(&held));
                }
            }

            ["modules"] => session.world().story().modules().for_each(|it| println!("module {it}")),
            ["issues"] => {
                session.world().story().issues().iter().for_each(|it| println!("issue {it}"));
            }
            ["data", at] => print_data("data", session.world().story().data(at)?),
            ["character", name] => {
                let data = session.world().story().character_data(name);
                data.into_iter().for_each(|data| print_data("data", data));
            }

            ["save", name] => fs::write(self.save_to.join(name), session.save()?.to_bytes())?,
            ["load", name] => {
                tell(session.load(&Save::from_bytes(&fs::read(self.load_from.join(name))?)?));
            }
            ["load-built", name] => {
                tell(session.load(&Save::from_bytes(&fs::read(self.built.join(name))?)?));
            }
            ["reload", game, ref mods @ ..] => {
                tell(session.reload(&story(&self.built, game, mods)?)?);
            }
            ["language", tag, ref files @ ..] => {
                let languages = files.iter().map(|file| language(&self.built, file));
                session.set_language(tag, &languages.collect::<Result<Vec<_>>>()?)?;
            }
            ["snapshot"] => self.snapshot = Some(session.clone()),
            ["rollback"] => tell(session.roll_back(self.snapshot.as_ref().ok_or("no snapshot")?)?),
            _ => return Err("this is no step".into()),
        }
        Ok(())
    }
}

fn story(built: &Path, game: &str, mods: &[&str]) -> Result<Story> {
    let read = |name: &str| fs::read(built.join(format!("{name}.wagc")));
    if mods.is_empty() {
        return Ok(Story::from_bytes(read(game)?)?);
    }
    let mods = mods.iter().map(|&name| -> Result<Mod> {
        Ok(Mod { name: name.into(), package: Package::from_bytes(read(name)?)? })
    });
    Ok(Story::link(&Package::from_bytes(read(game)?)?, &mods.collect::<Result<Vec<_>>>()?)?)
}

/// `FILE`, or for a mod's language `FILE:MOD`.
fn language(built: &Path, word: &str) -> Result<Language> {
    let (file, owner) = word.split_once(':').unzip();
    let language = Language::from_bytes(fs::read(built.join(file.unwrap_or(word)))?)?;
    Ok(owner.into_iter().fold(language, Language::of_mod))
}
