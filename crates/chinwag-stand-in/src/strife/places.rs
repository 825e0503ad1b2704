//! Where in a story the talk with an actor starts.

use chinwag::Story;
use chinwag::view::SymbolKind;

use super::{CONDITION, Host, KILLED_SECTION, Rules, catalog, id_key};

impl Host {
    /// Whether a module was made from a Strife script.
    pub fn plays(story: &Story, module: &str) -> bool {
        rules(story, module).is_some()
    }

    /// Every section at which a speaker's conversation opens, as `module.section`.
    pub fn speakers(story: &Story) -> Vec<String> {
        let linked = story.linked();
        let sections = |module| {
            let instance = linked.find_instance(module).map(|index| linked.instance(index));
            let sections = instance.into_iter().flat_map(|it| it.declarations(SymbolKind::Section));
            sections.map(move |section| format!("{module}.{}", section.name()))
        };
        let in_order = |module| {
            let mut own: Vec<_> =
                sections(module).filter(|it| !keys(story, it).is_empty()).collect();
            own.sort_by_cached_key(|place| id(story, place));
            own
        };
        modules(story).flat_map(in_order).collect()
    }

    /// The name on the pages of a speaker whose section has only a number.
    pub fn name_at(story: &Story, place: &str) -> Option<String> {
        datum(story, place, "name").filter(|_| Self::plays(story, module_of(place)))
    }

    /// Whether an item is one of Strife's, or a mod's that the story names.
    pub fn knows_item(story: &Story, item: &str) -> bool {
        let (linked, is_it) = (story.linked(), |name: &str| name.eq_ignore_ascii_case(item));
        let names_it = |index| linked.instance(index).text_constants().any(is_it);
        catalog::number(item).is_some()
            || CONDITION.into_iter().any(is_it)
            || story.modules().filter_map(|module| linked.find_instance(module)).any(names_it)
    }

    /// Turns to an NPC, and gives the place at which to start the talk.
    ///
    /// `who` is a place, or an actor's class name, number, conversation id or name. Those may
    /// follow the module of the map's script: `SCRIPT02.Medic`, `SCRIPT02.5`.
    pub fn meet(&mut self, story: &Story, who: &str) -> Option<String> {
        let (named, actor) = who.rsplit_once('.').unwrap_or(("", who));
        let place = if story.data(who).is_ok() && !is_contested(story, who) {
            // A script's start leads to its first speaker.
            let first = || Self::speakers(story).into_iter().find(|it| module_of(it) == who);
            let own = keys(story, who).into_iter().next();
            if let Some(key) = own.or_else(|| keys(story, &first()?).into_iter().next()) {
                self.actor = key;
            }
            who.to_owned()
        } else {
            match self.look_up(story, named, actor) {
                Some(place) => place,
                None => return self.meet(story, &called(story, named, actor)?),
            }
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
        // Of several scripts that a map loads, only its own `start` knows which has the last word.
        let linked = story.linked();
        let loads_it = |map: &&str| {
            let instance = linked.find_instance(map).map(|index| linked.instance(index));
            datum(story, map, "map").is_some()
                && instance.is_some_and(|it| it.text_constants().any(|text| text == key))
        };
        let is_shared = datum(story, module, "map").is_none() && owners(story, &key).len() > 1;
        let module = scripts.iter().copied().find(|it| is_shared && loads_it(it)).unwrap_or(module);
        self.actor = key;
        let has = |module, key| datum(story, module, key).is_some();
        Some(if has(module, "common") && has(first, "map") { first } else { module }.to_owned())
    }
}

/// Whether a place is named after an actor who may have another conversation.
fn is_contested(story: &Story, place: &str) -> bool {
    let keys = keys(story, place);
    match place.rsplit_once('.') {
        // One that is still a speaker's has no other name to be started by.
        Some((_, actor)) => keys.is_empty() && !owners(story, actor).is_empty(),
        None => {
            let is_its_own = keys.iter().any(|key| key.eq_ignore_ascii_case(place))
                || story.modules().any(|module| module == place);
            owners(story, place).len() > usize::from(is_its_own)
        }
    }
}

/// The sections of the speakers that an answer to `strife.actor()` leads to.
fn owners(story: &Story, key: &str) -> Vec<String> {
    let mut speakers = Host::speakers(story);
    speakers.retain(|place| keys(story, place).iter().any(|it| it.eq_ignore_ascii_case(key)));
    speakers
}

/// The first speaker with this name on its pages, in one module or in any.
fn called(story: &Story, module: &str, name: &str) -> Option<String> {
    Host::speakers(story).into_iter().find(|place| {
        (module.is_empty() || module_of(place).eq_ignore_ascii_case(module))
            && Host::name_at(story, place).is_some_and(|it| it.eq_ignore_ascii_case(name))
    })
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
    datum(story, place, "actor").into_iter().chain(id(story, place).map(id_key)).collect()
}

fn id(story: &Story, place: &str) -> Option<i32> {
    datum(story, place, "id")?.parse().ok()
}

fn datum(story: &Story, place: &str, key: &str) -> Option<String> {
    Some(story.data(place).ok()?.get(key)?.to_string())
}
