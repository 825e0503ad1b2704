//! Who speaks in a script, and which pages are theirs.

use std::collections::HashMap;

use chinwag_syntax::Place;

use super::Report;
use super::needs::thing;
use crate::strife::host::{KILLED_SECTION, id_key};
use crate::strife::model::{Conversation, Dialect, Page, Role, Rules, Script, load_order};
use crate::writer::Names;

/// The names that every module may need for itself.
const OWN_NAMES: [&str; 9] = [
    "start",
    KILLED_SECTION,
    "strife",
    "actor",
    "given",
    "worked",
    "waiting",
    "goodbye",
    "have_enough",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct PageId {
    pub script: usize,
    pub conversation: usize,
    pub page: usize,
}

impl PageId {
    /// The pages of a conversation, given as [`load_order`](crate::strife::model::load_order) does.
    pub fn all(
        scripts: &[Script],
        (script, conversation): (usize, usize),
    ) -> impl Iterator<Item = Self> + use<> {
        let count = scripts[script].conversations[conversation].pages.len();
        (0..count).map(move |page| Self { script, conversation, page })
    }

    pub fn conversation(self, scripts: &[Script]) -> &Conversation {
        &scripts[self.script].conversations[self.conversation]
    }

    pub fn page(self, scripts: &[Script]) -> &Page {
        &self.conversation(scripts).pages[self.page]
    }
}

pub struct Speaker {
    /// The section at which a talk opens.
    pub section: String,
    pub place: Place,
    pub actor: Option<String>,
    /// Whether a later conversation is that actor's.
    has_lost_actor: bool,
    /// None if a later conversation has the same.
    pub id: Option<i32>,
    /// In vanilla's text, an actor's pages are numbered on through its conversations, as a lump's
    /// are. This is the section of the first, and how many pages come before this one's.
    pub follows: Option<(String, usize)>,
    /// Its first conversation; none for vanilla's fallback.
    pub conversation: Option<usize>,
    pub pages: Vec<PageId>,
    /// The section that picks what it drops, if any page that it can reach names something.
    pub drops: Option<String>,
}

impl Speaker {
    /// The actor that has this conversation unless the map gives it another.
    pub fn own_actor(&self) -> Option<&str> {
        self.actor.as_deref().filter(|_| !self.has_lost_actor)
    }

    /// The answers to `strife.actor()` that mean this speaker.
    pub fn keys(&self) -> impl Iterator<Item = String> + use<> {
        self.own_actor().map(str::to_owned).into_iter().chain(self.id.map(id_key))
    }
}

/// The speakers of one script.
pub struct Cast {
    pub speakers: Vec<Speaker>,
    /// For each conversation, an index among the speakers.
    pub speaker_of: Vec<usize>,
    /// The speaker of each actor, in lower case.
    by_actor: HashMap<String, usize>,
    pub names: Names,
}

impl Cast {
    pub fn of(scripts: &[Script], index: usize, report: &mut Report) -> Self {
        let script = &scripts[index];
        let mut cast = Self {
            speakers: Vec::new(),
            speaker_of: Vec::new(),
            by_actor: HashMap::new(),
            names: Names::new(),
        };
        OWN_NAMES.into_iter().for_each(|name| drop(cast.names.unique(name.into())));
        let holders = holders(scripts, index);
        for at in 0..script.conversations.len() {
            let speaker = cast.speaker_for(script, at, &holders, report);
            cast.speakers[speaker].pages.extend(PageId::all(scripts, (index, at)));
            cast.speaker_of.push(speaker);
        }
        if let Some(first) = first_page(scripts, index).filter(|_| is_vanilla_common(script)) {
            cast.speakers.push(Speaker {
                section: cast.names.fresh("anyone"),
                place: first.page(scripts).place.clone(),
                actor: None,
                has_lost_actor: false,
                id: None,
                follows: None,
                conversation: None,
                pages: Vec::new(),
                drops: None,
            });
        }
        cast
    }

    pub fn with_actor(&self, actor: &str) -> Option<&Speaker> {
        self.by_actor.get(&actor.to_lowercase()).map(|&index| &self.speakers[index])
    }

    fn speaker_for(
        &mut self,
        script: &Script,
        at: usize,
        holders: &HashMap<String, &Conversation>,
        report: &mut Report,
    ) -> usize {
        let (conversation, next) = (&script.conversations[at], self.speakers.len());
        let actor = conversation.actor.as_ref().map(thing);
        // In a lump, vanilla counts all of a speaker's pages together, adjacent or not.
        let joins = script.rules == Rules::Vanilla && matches!(script.dialect, Dialect::Binary(_));
        let mut earlier = None;
        if let Some(actor) = &actor {
            earlier = match self.by_actor.get(&actor.to_lowercase()) {
                Some(&first) if joins => return first,
                _ => self.by_actor.insert(actor.to_lowercase(), next),
            };
        }
        let follows = earlier.filter(|_| script.rules == Rules::Vanilla).map(|earlier| {
            let Speaker { section, follows, pages, .. } = &self.speakers[earlier];
            let (first, before) = follows.clone().unwrap_or((section.clone(), 0));
            (first, before + pages.len())
        });
        let later = |key: String| {
            let holder = holders.get(&key.to_lowercase()).filter(|_| !joins)?;
            (!std::ptr::eq(*holder, conversation)).then_some((key, &holder.place))
        };
        let (lost_actor, lost_id) =
            (actor.clone().and_then(later), conversation.id.map(id_key).and_then(later));
        let has_lost_actor = lost_actor.is_some();
        let id = conversation.id.filter(|_| lost_id.is_none());
        let is_reached = id.is_some() || (actor.is_some() && !has_lost_actor);
        // Several conversations with ids of their own may well name one actor.
        if let Some((key, place)) = lost_id.or(lost_actor.filter(|_| !is_reached)) {
            let cause = match is_reached {
                true => format!("a later conversation takes `{key}` from this one"),
                false => format!("a later conversation for `{key}` replaces this one"),
            };
            let help = format!("that one is at {}:{}", place.file.path, place.line());
            report.warn(&conversation.place, cause, help);
        }
        // Saves and translations go by these names, so none may depend on a later conversation.
        let mut name = match (&actor, conversation.id) {
            (Some(actor), _) if actor.parse::<i32>().is_ok() => format!("actor_{actor}"),
            (Some(actor), _) => actor.clone(),
            (None, Some(id)) => format!("id_{id}"),
            (None, None) => "nobody".to_owned(),
        };
        if follows.is_some() {
            name += "_later";
        }
        self.speakers.push(Speaker {
            section: self.names.fresh(&name),
            place: conversation.place.clone(),
            actor,
            has_lost_actor,
            id,
            follows,
            conversation: Some(at),
            pages: Vec::new(),
            drops: None,
        });
        next
    }
}

/// The last conversation that a script loads for each actor and id, in lower case.
fn holders(scripts: &[Script], index: usize) -> HashMap<String, &Conversation> {
    let (mut holders, common) = (HashMap::new(), common_behind(scripts, index));
    for (script, at) in load_order(scripts, index) {
        let conversation = &scripts[script].conversations[at];
        let keys = conversation.actor.iter().map(thing).chain(conversation.id.map(id_key));
        if Some(script) != common {
            holders.extend(keys.map(|key| (key.to_lowercase(), conversation)));
        }
    }
    holders
}

pub fn is_vanilla_common(script: &Script) -> bool {
    script.role == Role::Common && script.rules == Rules::Vanilla
}

/// The SCRIPT00 that is searched after a script. Vanilla's may be named by an `include`.
pub fn common_behind(scripts: &[Script], index: usize) -> Option<usize> {
    let script = &scripts[index];
    let mut included = script.includes.iter().filter_map(|include| include.script);
    let is_common = |&at: &usize| script.rules == Rules::Vanilla && is_vanilla_common(&scripts[at]);
    script.common.or_else(|| included.find(is_common)).filter(|&common| common != index)
}

pub fn first_page(scripts: &[Script], script: usize) -> Option<PageId> {
    (0..scripts[script].conversations.len())
        .find_map(|at| PageId::all(scripts, (script, at)).next())
}
