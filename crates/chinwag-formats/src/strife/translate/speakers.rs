//! Who speaks in a script, and which pages are theirs.

use std::collections::HashMap;

use chinwag_syntax::Place;

use super::needs::thing;
use crate::strife::host::{KILLED_SECTION, id_key};
use crate::strife::model::{Conversation, Dialect, Page, Role, Rules, Script};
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
    pub id: Option<i32>,
    /// Its first conversation; none for vanilla's fallback.
    pub conversation: Option<usize>,
    pub pages: Vec<PageId>,
    /// The section that picks what it drops, if any page that it can reach names something.
    pub drops: Option<String>,
}

impl Speaker {
    /// The answers to `strife.actor()` that mean this speaker.
    pub fn keys(&self) -> impl Iterator<Item = String> + use<> {
        self.actor.clone().into_iter().chain(self.id.map(id_key))
    }
}

/// The speakers of one script.
pub struct Cast {
    pub speakers: Vec<Speaker>,
    /// For each conversation, an index among the speakers.
    pub speaker_of: Vec<usize>,
    /// The first speaker with each actor, in lower case.
    by_actor: HashMap<String, usize>,
    pub names: Names,
}

impl Cast {
    pub fn of(scripts: &[Script], index: usize) -> Self {
        let script = &scripts[index];
        let mut cast = Self {
            speakers: Vec::new(),
            speaker_of: Vec::new(),
            by_actor: HashMap::new(),
            names: Names::new(),
        };
        OWN_NAMES.into_iter().for_each(|name| drop(cast.names.unique(name.into())));
        for (at, conversation) in script.conversations.iter().enumerate() {
            let speaker = cast.speaker_for(script, at, conversation);
            cast.speakers[speaker].pages.extend(PageId::all(scripts, (index, at)));
            cast.speaker_of.push(speaker);
        }
        if let Some(first) = first_page(scripts, index).filter(|_| is_vanilla_common(script)) {
            cast.speakers.push(Speaker {
                section: cast.names.fresh("anyone"),
                place: first.page(scripts).place.clone(),
                actor: None,
                id: None,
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

    fn speaker_for(&mut self, script: &Script, at: usize, conversation: &Conversation) -> usize {
        let actor = conversation.actor.as_ref().map(thing);
        let next = self.speakers.len();
        let first =
            actor.as_ref().map(|it| *self.by_actor.entry(it.to_lowercase()).or_insert(next));
        // Vanilla counts all of a speaker's pages together, adjacent or not.
        if let Some(first) = first.filter(|&it| it != next && script.rules == Rules::Vanilla) {
            return first;
        }
        let has_ids = matches!(script.dialect, Dialect::Zsdf | Dialect::Gzsdf);
        let id = conversation.id.filter(|_| has_ids);
        let name = match (&actor, id) {
            (Some(actor), _) if actor.parse::<i32>().is_ok() => format!("actor_{actor}"),
            (Some(actor), _) => actor.clone(),
            (None, Some(id)) => format!("id_{id}"),
            (None, None) => "nobody".to_owned(),
        };
        self.speakers.push(Speaker {
            section: self.names.fresh(&name),
            place: conversation.place.clone(),
            actor,
            id,
            conversation: Some(at),
            pages: Vec::new(),
            drops: None,
        });
        next
    }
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
