//! One world and its talks, and what each request does to them.

use std::collections::BTreeMap;

use base64::prelude::{BASE64_STANDARD, Engine};
use chinwag::format::tags;
use chinwag::{Cast, Error, Save, Talk, Value, World};
use chinwag_syntax::Diagnostic;

use super::refusal;
use super::reply::{Held, Reply};
use super::request::{Request, SaveFormat, Verb, needed};
use crate::options::{PlayOptions, UNNAMED_TALK};
use crate::project::LanguageSource;

pub struct Session {
    world: World,
    talks: BTreeMap<String, Talk>,
    /// The talk that was played last. It is dropped, if over, once its reply has been written.
    played: Option<String>,
    defaults: PlayOptions,
    languages: LanguageSource,
}

impl Session {
    pub fn new(world: World, defaults: PlayOptions, languages: LanguageSource) -> Self {
        Self { world, talks: BTreeMap::new(), played: None, defaults, languages }
    }

    pub fn handle(&mut self, request: Request) -> Result<Reply<'_>, Error> {
        if let Some(name) = self.played.take()
            && self.talks.get(&name).is_some_and(Talk::is_over)
        {
            self.talks.remove(&name);
        }
        let name = request.talk.as_deref().unwrap_or(UNNAMED_TALK);
        match request.verb {
            Verb::Start => self.start(name, &request),
            Verb::Next => self.play(name, |_, _| Ok(())),
            Verb::Choose => self.play(name, |talk, world| talk.choose(world, request.index()?)),
            Verb::Answer => self.play(name, |talk, _| talk.answer(request.value()?)),
            Verb::Stop => self.play(name, |talk, _| {
                talk.stop();
                Ok(())
            }),
            Verb::Get => self.get(name, &request),
            Verb::Set => self.set(name, &request),
            Verb::List => self.list(name, &request),
            Verb::Data => {
                self.world.story().data(needed(request.at.as_deref(), "at")?).map(Reply::Data)
            }
            Verb::Save => self.save(request.format.unwrap_or_default()),
            Verb::Load => self.load(name, needed(request.save.as_deref(), "save")?),
            Verb::Language => self.switch_language(name, needed(request.lang.as_deref(), "lang")?),
        }
    }

    fn start(&mut self, name: &str, request: &Request) -> Result<Reply<'_>, Error> {
        if self.talks.get(name).is_some_and(|talk| !talk.is_over()) {
            return Err(refusal(format!("{} is already open; `stop` it first", titled(name))));
        }
        let at = request.at.as_deref().or(self.defaults.at.as_deref()).unwrap_or_default();
        let talk = Talk::start(&self.world, at, recast(self.defaults.cast(), request))?;
        self.talks.insert(name.to_owned(), talk);
        self.play(name, |_, _| Ok(()))
    }

    /// Acts on a talk, and plays on to its next event.
    fn play(
        &mut self,
        name: &str,
        act: impl FnOnce(&mut Talk, &mut World) -> Result<(), Error>,
    ) -> Result<Reply<'_>, Error> {
        let closed = || refusal(format!("{} is not open; `start` it first", titled(name)));
        let talk = self.talks.get_mut(name).ok_or_else(closed)?;
        act(talk, &mut self.world)?;
        self.played = Some(name.to_owned());
        talk.next(&mut self.world).map(Reply::Event)
    }

    fn read(&mut self, name: &str, request: &Request) -> Result<Held<'static>, Error> {
        let variable = needed(request.name.as_deref(), "name")?;
        let value = match viewpoint(self.talks.get_mut(name), &self.defaults, request) {
            Viewpoint::Talk(talk) => talk.get(&self.world, variable),
            Viewpoint::Cast(cast) => self.world.get_for(variable, cast),
        }?;
        let is_tags = self.world.is_tags(variable);
        if request.tag.is_some() && !is_tags {
            return Err(refusal(format!("`{variable}` is not of type `tags`, so it has no `tag`")));
        }
        Ok(Held { value, is_tags })
    }

    fn get(&mut self, name: &str, request: &Request) -> Result<Reply<'_>, Error> {
        let held = self.read(name, request)?;
        Ok(Reply::Value(match request.tag.as_ref().zip(held.value.as_text()) {
            Some((tag, set)) => Held { value: tags::has(set, tag).into(), is_tags: false },
            None => held,
        }))
    }

    fn set(&mut self, name: &str, request: &Request) -> Result<Reply<'_>, Error> {
        let variable = needed(request.name.as_deref(), "name")?;
        let value: Value = match &request.tag {
            Some(tag) => {
                let set = self.read(name, request)?.value.to_string();
                let is_set = request.value().ok().and_then(|value| value.as_bool());
                let wrong = || refusal("with `tag`, the `value` must be true or false");
                tags::changed(&set, tag, is_set.ok_or_else(wrong)?).into()
            }
            None if self.world.is_tags(variable) => request.tags()?,
            None => request.value()?,
        };
        match viewpoint(self.talks.get_mut(name), &self.defaults, request) {
            Viewpoint::Talk(talk) => talk.set(&mut self.world, variable, value)?,
            Viewpoint::Cast(cast) => self.world.set_for(variable, value, cast)?,
        }
        Ok(Reply::Ok)
    }

    fn list(&mut self, name: &str, request: &Request) -> Result<Reply<'_>, Error> {
        let variables = match viewpoint(self.talks.get_mut(name), &self.defaults, request) {
            Viewpoint::Talk(talk) => talk.variables(&self.world)?,
            Viewpoint::Cast(cast) => self.world.variables(cast),
        };
        let held = |(name, value): (String, Value<'static>)| {
            let is_tags = value.as_text().is_some() && self.world.is_tags(&name);
            (name, Held { value, is_tags })
        };
        let variables = variables.into_iter().map(held).collect();
        let talks = self.talks.keys().map(String::as_str).collect();
        Ok(Reply::List { story: self.world.story(), variables, talks })
    }

    fn save(&self, format: SaveFormat) -> Result<Reply<'_>, Error> {
        let talks = self.talks.iter().map(|(name, talk)| (name.as_str(), talk));
        let save = Save::new(&self.world, talks)?;
        Ok(Reply::Saved(match format {
            SaveFormat::Base64 => BASE64_STANDARD.encode(save.to_bytes()),
            SaveFormat::Json => save.to_json(),
        }))
    }

    fn switch_language(&mut self, name: &str, tag: &str) -> Result<Reply<'_>, Error> {
        let told = |messages: Vec<Diagnostic>| {
            messages.iter().map(Diagnostic::to_string).collect::<Vec<_>>()
        };
        let (languages, warnings) =
            (self.languages)(tag).map_err(|failure| refusal(told(failure.0).join("\n")))?;
        self.world.set_language(tag, &languages, self.talks.values_mut())?;
        Ok(Reply::Language {
            at: self.talks.get(name).and_then(Talk::waiting),
            notes: told(warnings),
        })
    }

    fn load(&mut self, name: &str, save: &str) -> Result<Reply<'_>, Error> {
        let (story, save) = (self.world.story(), save.trim_start_matches('\u{feff}').trim());
        let loaded = if save.starts_with('{') {
            Save::from_json(save)?.load(story)
        } else {
            let damaged = |_| refusal("this save is damaged: it is neither base64 nor JSON");
            Save::from_bytes(&BASE64_STANDARD.decode(save).map_err(damaged)?)?.load(story)
        };
        self.world = loaded.world;
        self.talks = loaded.talks.into_iter().collect();
        let at = self.talks.get(name).and_then(Talk::waiting);
        Ok(Reply::Loaded { at, notes: loaded.notes, talks: &self.talks })
    }
}

/// Whose variables a request means.
enum Viewpoint<'a> {
    Talk(&'a mut Talk),
    Cast(Cast<'a>),
}

fn viewpoint<'a>(
    talk: Option<&'a mut Talk>,
    defaults: &'a PlayOptions,
    request: &'a Request,
) -> Viewpoint<'a> {
    let Some(talk) = talk else { return Viewpoint::Cast(recast(defaults.cast(), request)) };
    if recast(talk.cast(), request) == talk.cast() {
        return Viewpoint::Talk(talk);
    }
    Viewpoint::Cast(recast(talk.cast(), request))
}

fn recast<'a>(cast: Cast<'a>, request: &'a Request) -> Cast<'a> {
    Cast {
        npc: request.npc.as_deref().unwrap_or(cast.npc),
        player: request.player.as_deref().unwrap_or(cast.player),
    }
}

fn titled(name: &str) -> String {
    if name == UNNAMED_TALK { "the talk".to_owned() } else { format!("the talk `{name}`") }
}
