//! What each request does to the session.

use base64::prelude::{BASE64_STANDARD, Engine};
use chinwag::view::tags;
use chinwag::{Cast, Error, Save, Session, Talk, Value, Watcher, World};
use chinwag_project::LanguageSource;
use chinwag_syntax::Diagnostic;

use super::refusal;
use super::reply::{Held, Reply};
use super::request::{Request, SaveFormat, Verb, needed};
use crate::options::{PlayOptions, UNNAMED_TALK};

pub struct Host {
    session: Session,
    watcher: Watcher,
    defaults: PlayOptions,
    languages: LanguageSource,
}

impl Host {
    pub fn new(world: World, defaults: PlayOptions, languages: LanguageSource) -> Self {
        Self { session: world.into(), watcher: Watcher::default(), defaults, languages }
    }

    pub fn handle(&mut self, request: Request) -> Result<Reply<'_>, Error> {
        let name = request.talk.as_deref().unwrap_or(UNNAMED_TALK);
        match request.verb {
            Verb::Start => self.start(name, &request),
            Verb::Next => self.play(name, |_| Ok(())),
            Verb::Choose => self.play(name, |session| session.choose(name, request.index()?)),
            Verb::Answer => self.play(name, |session| session.answer(name, request.value()?)),
            Verb::Stop => self.play(name, |session| session.stop(name)),
            Verb::Get => self.get(name, &request),
            Verb::Set => self.set(name, &request),
            Verb::List => self.list(name, &request),
            Verb::Changes => {
                let changes = self.watcher.changes(self.session.world_mut());
                Ok(Reply::Changes { changes, world: self.session.world() })
            }
            Verb::Data => self
                .session
                .world()
                .story()
                .data(needed(request.at.as_deref(), "at")?)
                .map(Reply::Data),
            Verb::Save => self.save(request.format.unwrap_or_default()),
            Verb::Load => self.load(name, needed(request.save.as_deref(), "save")?),
            Verb::Language => self.switch_language(name, needed(request.lang.as_deref(), "lang")?),
        }
    }

    fn start(&mut self, name: &str, request: &Request) -> Result<Reply<'_>, Error> {
        let at = request.at.as_deref().or(self.defaults.at.as_deref()).unwrap_or_default();
        self.session.start(name, at, recast(self.defaults.cast(), request))?;
        self.session.next(name).map(Reply::Event)
    }

    /// Acts on a talk, and plays on to its next event.
    fn play(
        &mut self,
        name: &str,
        act: impl FnOnce(&mut Session) -> Result<(), Error>,
    ) -> Result<Reply<'_>, Error> {
        act(&mut self.session)?;
        self.session.next(name).map(Reply::Event)
    }

    fn read(&mut self, name: &str, request: &Request) -> Result<Held<'static>, Error> {
        let variable = needed(request.name.as_deref(), "name")?;
        let value = match viewpoint(self.session.talk(name), &self.defaults, request) {
            Viewpoint::Talk(talk) => talk.get(self.session.world(), variable),
            Viewpoint::Cast(cast) => self.session.world().get_for(variable, cast),
        }?;
        let is_tags = self.session.world().is_tags(variable);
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
            None if self.session.world().is_tags(variable) => request.tags()?,
            None => request.value()?,
        };
        match viewpoint(self.session.talk(name), &self.defaults, request) {
            Viewpoint::Talk(_) => self.session.set_in(name, variable, value)?,
            Viewpoint::Cast(cast) => {
                let (npc, player) = (cast.npc.to_owned(), cast.player.to_owned());
                let cast = Cast { npc: &npc, player: &player };
                self.session.world_mut().set_for(variable, value, cast)?;
            }
        }
        Ok(Reply::Ok)
    }

    fn list(&mut self, name: &str, request: &Request) -> Result<Reply<'_>, Error> {
        let variables = match viewpoint(self.session.talk(name), &self.defaults, request) {
            Viewpoint::Talk(talk) => talk.variables(self.session.world())?,
            Viewpoint::Cast(cast) => self.session.world().variables(cast),
        };
        let held = |(name, value): (String, Value<'static>)| {
            let held = Held::of(self.session.world(), &name, value);
            (name, held)
        };
        let variables = variables.into_iter().map(held).collect();
        let talks = self.session.talks().map(|(name, _)| name).collect();
        Ok(Reply::List { story: self.session.world().story(), variables, talks })
    }

    fn save(&self, format: SaveFormat) -> Result<Reply<'_>, Error> {
        let save = self.session.save()?;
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
        self.session.set_language(tag, &languages)?;
        Ok(Reply::Language {
            at: self.session.talk(name).and_then(Talk::waiting),
            notes: told(warnings),
        })
    }

    fn load(&mut self, name: &str, save: &str) -> Result<Reply<'_>, Error> {
        let save = save.trim_start_matches('\u{feff}').trim();
        let notes = if save.starts_with('{') {
            self.session.load(&Save::from_json(save)?)
        } else {
            let damaged = |_| refusal("this save is damaged: it is neither base64 nor JSON");
            self.session.load(&Save::from_bytes(&BASE64_STANDARD.decode(save).map_err(damaged)?)?)
        };
        let at = self.session.talk(name).and_then(Talk::waiting);
        Ok(Reply::Loaded { at, notes, session: &self.session })
    }
}

/// Whose variables a request means.
enum Viewpoint<'a> {
    Talk(&'a Talk),
    Cast(Cast<'a>),
}

fn viewpoint<'a>(
    talk: Option<&'a Talk>,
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
