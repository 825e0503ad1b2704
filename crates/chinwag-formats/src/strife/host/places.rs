//! Where in a story the talk with an actor starts.

use chinwag::Story;
use chinwag::format::SymbolKind;

use super::{Host, KILLED_SECTION, catalog, id_key};
use crate::strife::model::Rules;

impl Host {
    /// Whether a module was made from a Strife script.
    pub fn plays(story: &Story, module: &str) -> bool {
        rules(story, module).is_some()
    }

    /// Every section at which a speaker's conversation opens, as `module.section`.
    pub fn speakers(story: &Story) -> Vec<String> {
        let linked = story.linked();
        let sections = |module| {
            let code = linked.find_instance(module).map(|instance| linked.code_of(instance));
            code.into_iter().flat_map(move |code| {
                let place = move |section| format!("{module}.{}", code.symbol_name(section));
                code.symbols_of(SymbolKind::Section).map(place)
            })
        };
        let all = modules(story).flat_map(sections);
        all.filter(|place| !keys(story, place).is_empty()).collect()
    }

    /// Turns to an NPC, and gives the place at which to start the talk.
    ///
    /// `who` is a place, or an actor's class name, number or conversation id. Those may follow
    /// the module of the map's script: `SCRIPT02.Medic`, `SCRIPT02.5`.
    pub fn meet(&mut self, story: &Story, who: &str) -> Option<String> {
        let (named, actor) = who.rsplit_once('.').unwrap_or(("", who));
        let place = if story.data(who).is_ok() {
            // A script's start leads to its first speaker.
            let first = || Self::speakers(story).into_iter().find(|it| module_of(it) == who);
            let own = keys(story, who).into_iter().next();
            if let Some(key) = own.or_else(|| keys(story, &first()?).into_iter().next()) {
                self.actor = key;
            }
            who.to_owned()
        } else {
            self.look_up(story, named, actor)?
        };
        let module = modules(story).find(|&it| it == module_of(&place)).or(story.default_start());
        self.module = module.unwrap_or_default().to_owned();
        self.rules = rules(story, &self.module).unwrap_or(self.rules);
        if let Some(map) = datum(story, &self.module, "map") {
            self.map = map.parse().unwrap_or_default();
        }
        Some(place)
    }

    /// The place at which to start a talk that has the NPC whom we last met drop its item.
    pub fn killing(&self) -> Option<String> {
        (!self.actor.is_empty()).then(|| format!("{}.{KILLED_SECTION}", self.module))
    }

    /// Sets the actor, and gives the module whose `start` finds its conversation.
    fn look_up(&mut self, story: &Story, module: &str, actor: &str) -> Option<String> {
        let mut scripts: Vec<_> = modules(story)
            .filter(|name| module.is_empty() || name.eq_ignore_ascii_case(module))
            .collect();
        // A map's own script is searched first, and leads on to the others.
        scripts.sort_by_key(|name| (datum(story, name, "map").is_none(), *name != self.module));
        let speakers = Self::speakers(story);
        let wanted = [actor.parse().map(id_key).unwrap_or_default(), catalog::canonical(actor)];
        let key_in = |module: &str| {
            let own = speakers.iter().filter(|it| module_of(it) == module);
            let keys: Vec<_> = own.flat_map(|place| keys(story, place)).collect();
            wanted
                .iter()
                .find_map(|it| keys.iter().find(|key| key.eq_ignore_ascii_case(it)))
                .cloned()
        };
        let first = *scripts.first()?;
        let (module, key) = (scripts.iter().find_map(|&it| Some((it, key_in(it)?))))
            .or_else(|| modules(story).find_map(key_in).map(|key| (first, key)))
            .or_else(|| catalog::number(actor).map(|number| (first, catalog::name(number))))?;
        self.actor = key;
        let has = |module, key| datum(story, module, key).is_some();
        Some(if has(module, "common") && has(first, "map") { first } else { module }.to_owned())
    }
}

/// The modules that were made from Strife scripts.
pub fn modules(story: &Story) -> impl Iterator<Item = &str> {
    story.modules().filter(|module| Host::plays(story, module))
}

pub fn rules(story: &Story, module: &str) -> Option<Rules> {
    let is_vanilla = datum(story, module, "strife")? == "vanilla";
    Some(if is_vanilla { Rules::Vanilla } else { Rules::GzDoom })
}

fn module_of(place: &str) -> &str {
    place.split(['.', '@']).next().unwrap_or_default()
}

/// The answers to `strife.actor()` that lead to a section.
fn keys(story: &Story, place: &str) -> Vec<String> {
    let id = datum(story, place, "id").and_then(|id| id.parse().ok()).map(id_key);
    datum(story, place, "actor").into_iter().chain(id).collect()
}

fn datum(story: &Story, place: &str, key: &str) -> Option<String> {
    Some(story.data(place).ok()?.get(key)?.to_string())
}
