//! A playthrough, from which a script pulls events.

use chinwag::{Cast, Error, Language, Mod, Package, Save, Session, Story, Value, Watcher};
use godot::prelude::*;

use crate::events::object;
use crate::pieces::is_continued;
use crate::values::{bytes, data, strings, table, value, variant};

/// A method that fails gives false, null or nothing, and leaves the cause in `error`.
#[derive(GodotClass)]
#[class(init)]
pub struct ChinwagSession {
    session: Option<Session>,
    /// It outlasts a playthrough, so that a restart is reported like any other change.
    watcher: Watcher,
    /// Empty if the last call succeeded.
    #[var]
    error: GString,
    /// Whether that error was a mistake in a script, which ended its talk.
    #[var]
    is_fault: bool,
    /// What had to change in the last load, reload or rollback.
    #[var]
    notes: PackedStringArray,
}

#[godot_api]
impl ChinwagSession {
    /// Starts a playthrough of a `.wagc` file. `mods` holds each mod's name and file, in load order.
    #[func]
    fn open(&mut self, game: PackedByteArray, mods: VarDictionary, seed: i64) -> bool {
        let opened = link(&game, &mods).map(|story| Session::new(&story, seed as u64));
        self.settle(opened).map(|session| self.session = Some(session)).is_some()
    }

    #[func]
    fn is_open(&self) -> bool {
        self.session.is_some()
    }

    #[func]
    fn reload(&mut self, game: PackedByteArray, mods: VarDictionary) -> bool {
        self.noting(|session| session.reload(&link(&game, &mods)?))
    }

    /// Each translation holds a `.wagl` file as `bytes`, and the name of its `mod` if it has one.
    #[func]
    fn set_language(&mut self, tag: String, translations: Array<VarDictionary>) -> bool {
        let read = |entry: VarDictionary| {
            let language = Language::from_bytes(bytes(&entry.get("bytes").unwrap_or_default()))?;
            let owner = entry.get("mod").map(|name| name.to_string()).filter(|it| !it.is_empty());
            Ok(owner.iter().fold(language, |language, name| language.of_mod(name)))
        };
        let languages = translations.iter_shared().map(read).collect::<Result<Vec<_>, Error>>();
        self.attempt(|session| session.set_language(&tag, &languages?)).is_some()
    }

    /// The tags of the translations that are in use, the closest first.
    #[func]
    fn translations(&self) -> PackedStringArray {
        strings(self.story().into_iter().flat_map(Story::translations).map(Language::tag))
    }

    #[func]
    fn start(&mut self, talk: String, at: String, npc: String, player: String) -> bool {
        self.attempt(|it| it.start(&talk, &at, Cast { npc: &npc, player: &player })).is_some()
    }

    #[func]
    fn next(&mut self, talk: GString) -> Option<Gd<RefCounted>> {
        let name = talk.to_string();
        self.attempt(|session| Ok(object(talk, session.next(&name)?)))
    }

    #[func]
    fn waiting(&self, talk: GString) -> Option<Gd<RefCounted>> {
        let event = self.session.as_ref()?.talk(&talk.to_string())?.waiting()?;
        Some(object(talk, event))
    }

    /// What a talk was waiting at in a snapshot, in the present story and language.
    #[func]
    fn waiting_in(&self, snapshot: Gd<ChinwagSnapshot>, talk: GString) -> Option<Gd<RefCounted>> {
        let mut past = self.session.clone()?;
        past.roll_back(&snapshot.bind().session).ok()?;
        let event = past.talk(&talk.to_string())?.waiting()?;
        Some(object(talk, event))
    }

    /// Whether the talk is at a line, and a piece of it comes next whatever the game answers.
    #[func]
    fn is_continued(&self, talk: String) -> bool {
        let session = self.session.as_ref();
        session.and_then(|it| Some(is_continued(it.world(), it.talk(&talk)?))).unwrap_or_default()
    }

    #[func]
    fn choose(&mut self, talk: String, index: i64) -> bool {
        let index = usize::try_from(index)
            .map_err(|_| Error::Refused(format!("there is no choice {index}: they count from 0")));
        self.attempt(|session| session.choose(&talk, index?)).is_some()
    }

    #[func]
    fn answer(&mut self, talk: String, answer: Variant) -> bool {
        self.attempt(|session| session.answer(&talk, value(&answer)?)).is_some()
    }

    #[func]
    fn stop(&mut self, talk: String) -> bool {
        self.attempt(|session| session.stop(&talk)).is_some()
    }

    #[func]
    fn talks(&self) -> PackedStringArray {
        strings(self.session.iter().flat_map(Session::talks).map(|(name, _)| name))
    }

    /// The lines that may come soon, each with `voice`, `character`, `text` and `distance`.
    #[func]
    fn upcoming(&mut self, talk: String, lines_ahead: i64) -> Array<VarDictionary> {
        let lines = self.attempt(|session| {
            let closed = || Error::Refused(format!("the talk `{talk}` is not open"));
            session
                .talk(&talk)
                .ok_or_else(closed)?
                .upcoming(session.world(), lines_ahead.max(0) as _)
        });
        let entries = lines.into_iter().flatten().map(|line| {
            table([
                ("voice", line.voice.into()),
                ("character", line.character.unwrap_or_default().into()),
                ("text", line.text.into()),
                ("distance", Value::Int(line.distance as i64)),
            ])
        });
        entries.collect()
    }

    #[func]
    fn get_variable(&mut self, name: String) -> Variant {
        self.read(|session| session.world().get(&name))
    }

    #[func]
    fn set_variable(&mut self, name: String, to: Variant) -> bool {
        self.attempt(|session| session.world_mut().set(&name, value(&to)?)).is_some()
    }

    #[func]
    fn get_for(&mut self, name: String, npc: String, player: String) -> Variant {
        self.read(|session| session.world().get_for(&name, Cast { npc: &npc, player: &player }))
    }

    #[func]
    fn set_for(&mut self, name: String, to: Variant, npc: String, player: String) -> bool {
        let cast = Cast { npc: &npc, player: &player };
        self.attempt(|session| session.world_mut().set_for(&name, value(&to)?, cast)).is_some()
    }

    #[func]
    fn get_in(&mut self, talk: String, name: String) -> Variant {
        self.read(|session| session.get_in(&talk, &name))
    }

    #[func]
    fn set_in(&mut self, talk: String, name: String, to: Variant) -> bool {
        self.attempt(|session| session.set_in(&talk, &name, value(&to)?)).is_some()
    }

    #[func]
    fn variables(&mut self) -> VarDictionary {
        table(self.attempt(|it| Ok(it.world().variables(Cast::default()))).unwrap_or_default())
    }

    /// The variables that have changed since the last call, each as `[name, value, whose]`.
    #[func]
    fn changes(&mut self) -> Array<VarArray> {
        let Some(session) = &mut self.session else { return Array::new() };
        let changes = self.watcher.changes(session.world_mut()).into_iter().map(|change| {
            let value = change.value.as_ref().map(variant).unwrap_or_default();
            let whose = change.whose.unwrap_or_default();
            VarArray::from_iter([change.name.to_variant(), value, whose.to_variant()])
        });
        changes.collect()
    }

    #[func]
    fn tags(&mut self, name: String) -> PackedStringArray {
        strings(self.attempt(|session| session.world().tags(&name)).unwrap_or_default())
    }

    #[func]
    fn has_tag(&mut self, name: String, tag: String) -> bool {
        self.attempt(|session| session.world().has_tag(&name, &tag)).unwrap_or_default()
    }

    #[func]
    fn set_tag(&mut self, name: String, tag: String, is_set: bool) -> bool {
        self.attempt(|session| session.world_mut().set_tag(&name, &tag, is_set)).is_some()
    }

    #[func]
    fn modules(&self) -> PackedStringArray {
        strings(self.story().into_iter().flat_map(Story::modules))
    }

    /// Overrides that were skipped, conflicts, and mods that were left out.
    #[func]
    fn issues(&self) -> PackedStringArray {
        strings(self.story().into_iter().flat_map(Story::issues).map(ToString::to_string))
    }

    #[func]
    fn data(&mut self, at: String) -> VarDictionary {
        self.attempt(|session| session.world().story().data(&at).map(data)).unwrap_or_default()
    }

    #[func]
    fn character_data(&self, character: String) -> VarDictionary {
        self.story()
            .and_then(|story| story.character_data(&character))
            .map(data)
            .unwrap_or_default()
    }

    #[func]
    fn save(&mut self) -> PackedByteArray {
        self.attempt(|session| Ok(session.save()?.to_bytes())).unwrap_or_default().into()
    }

    #[func]
    fn load_save(&mut self, save: PackedByteArray) -> bool {
        self.noting(|session| Ok(session.load(&Save::from_bytes(save.as_slice())?)))
    }

    #[func]
    fn snapshot(&mut self) -> Option<Gd<ChinwagSnapshot>> {
        self.attempt(|session| Ok(Gd::from_object(ChinwagSnapshot { session: session.clone() })))
    }

    #[func]
    fn roll_back(&mut self, snapshot: Option<Gd<ChinwagSnapshot>>) -> bool {
        let snapshot = snapshot.ok_or_else(|| Error::Refused("the snapshot is null".into()));
        self.noting(|session| session.roll_back(&snapshot?.bind().session))
    }

    /// Why some bytes are not a `.wagc` file; empty if they are one.
    #[func]
    fn check_story(file: PackedByteArray) -> String {
        Package::from_bytes(file.to_vec()).err().map(|it| it.to_string()).unwrap_or_default()
    }

    /// Why some bytes are not a `.wagl` file; empty if they are one.
    #[func]
    fn check_translation(file: PackedByteArray) -> String {
        Language::from_bytes(file.to_vec()).err().map(|it| it.to_string()).unwrap_or_default()
    }
}

impl ChinwagSession {
    fn story(&self) -> Option<&Story> {
        Some(self.session.as_ref()?.world().story())
    }

    fn attempt<T>(&mut self, act: impl FnOnce(&mut Session) -> Result<T, Error>) -> Option<T> {
        let closed = || Error::Refused("no story is loaded: `story` is unset or has errors".into());
        let result = self.session.as_mut().ok_or_else(closed).and_then(act);
        self.settle(result)
    }

    fn read(&mut self, get: impl FnOnce(&mut Session) -> Result<Value<'static>, Error>) -> Variant {
        self.attempt(get).as_ref().map(variant).unwrap_or_default()
    }

    fn noting(&mut self, act: impl FnOnce(&mut Session) -> Result<Vec<String>, Error>) -> bool {
        self.attempt(act).map(|notes| self.notes = strings(notes)).is_some()
    }

    fn settle<T>(&mut self, result: Result<T, Error>) -> Option<T> {
        self.is_fault = matches!(result, Err(Error::Fault(_)));
        self.error =
            result.as_ref().err().map(|it| it.to_string().as_str().into()).unwrap_or_default();
        result.ok()
    }
}

/// A moment to roll back to.
#[derive(GodotClass)]
#[class(no_init)]
pub struct ChinwagSnapshot {
    session: Session,
}

fn link(game: &PackedByteArray, mods: &VarDictionary) -> Result<Story, Error> {
    if mods.is_empty() {
        return Story::from_bytes(game.to_vec());
    }
    let mods = mods.iter_shared().map(|(name, file)| {
        Ok(Mod { name: name.to_string(), package: Package::from_bytes(bytes(&file))? })
    });
    Story::link(&Package::from_bytes(game.to_vec())?, &mods.collect::<Result<Vec<_>, Error>>()?)
}
