//! The game's side of a Strife conversation: the player's inventory, and what items do.

use std::collections::BTreeMap;

use chinwag::{Call, Story, Value, World};
use serde::{Deserialize, Serialize};

pub mod catalog;
mod effect;
mod items;
mod places;
mod playtest;
mod stand_ins;

pub use effect::Effect;

// The player's condition is counted among the items, so that it is shown and set like them.
pub const HEALTH: &str = "Health";
pub const ARMOR: &str = "Armor";
pub const STAMINA: &str = "Stamina";
pub const ACCURACY: &str = "Accuracy";
/// Its count is the number of pieces.
pub const SIGIL: &str = "Sigil";
const CONDITION: [&str; 5] = [HEALTH, ARMOR, STAMINA, ACCURACY, SIGIL];

/// The script's variable in which [`Host::store`] puts the host.
pub const SAVED_HOST: &str = "strife.saved_host";

pub const KILLED_SECTION: &str = "killed";
pub const GOODBYE_SET: &str = "GOODBYE";
pub const HAVE_ENOUGH_KEY: &str = "TXT_HAVEENOUGH";
pub const NAMELESS: &str = "Person";

/// How `strife.actor()` names an NPC that the map gave a conversation id.
pub fn id_key(id: i32) -> String {
    format!("id {id}")
}

/// Answers the queries and carries out the commands of Strife stories. It is plain data.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Host {
    pub rules: Rules,
    /// Who is being talked to, as `strife.actor()` answers. [`Self::meet`] sets it.
    pub actor: String,
    /// The number of the map. Two items do more on one map than on the others.
    pub map: i64,
    /// From 1, the easiest, to 5.
    pub skill: usize,
    /// The script that the latest talk started in.
    module: String,
    inventory: BTreeMap<String, u32>,
    #[serde(skip)]
    effects: Vec<Effect>,
}

/// Whose behaviour a script is played by.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Rules {
    Vanilla,
    GzDoom,
}

impl Host {
    /// A player in full health, with empty pockets, on the middle skill level.
    pub fn new(rules: Rules) -> Self {
        Self {
            rules,
            actor: String::new(),
            map: 0,
            skill: 3,
            module: String::new(),
            inventory: BTreeMap::from([(HEALTH.to_owned(), 100)]),
            effects: Vec::new(),
        }
    }

    /// A host for a story, if any of it was made from Strife scripts.
    pub fn of(story: &Story) -> Option<Self> {
        places::rules(story, places::modules(story).next()?).map(Self::new)
    }

    /// The answer to a query of Strife's; none for any other call.
    pub fn answer(&self, call: Call) -> Option<Value<'static>> {
        let (text, number) = (text_arg(call, 0), int_arg(call, 1));
        Some(match call.name() {
            "strife.actor" => self.actor.clone().into(),
            "strife.name" => catalog::default_name(&self.actor).unwrap_or(NAMELESS).into(),
            "strife.talks" => (!catalog::is_mute(&self.actor)).into(),
            "strife.has" => self.has(&text, number).into(),
            "strife.line" => stand_ins::random_line(&text, number).into(),
            "strife.text" => stand_ins::text(&text).into(),
            _ => return None,
        })
    }

    /// Carries out a command of Strife's, and gives the answer for those that need one. Any other
    /// call is left alone, and gives none. See [`Self::take_effects`].
    pub fn perform(&mut self, call: Call) -> Option<bool> {
        let text = text_arg(call, 0);
        match call.name() {
            "strife.give" => return Some(self.give(&text)),
            "strife.take" => self.take(&text, int_arg(call, 1)),
            "strife.drop" => self.drop_item(&text),
            "strife.merchant" => self.effects.push(Effect::Merchant(text)),
            "strife.clear_message" => self.effects.push(Effect::ClearMessage),
            "strife.log_text" => self.effects.push(Effect::LogText(text)),
            "strife.log" => {
                let number = text.strip_prefix("LOG").filter(|_| self.rules == Rules::GzDoom);
                let key = number.map(|number| format!("TXT_LOGTEXT{number}"));
                self.effects.push(Effect::Log { lump: text, voice: text_arg(call, 1), key });
            }
            "strife.special" => {
                let args = call.args().skip(1).filter_map(|arg| arg.as_int()).collect();
                self.effects.push(Effect::Special { special: text, args });
            }
            _ => return None,
        }
        Some(true)
    }

    /// What has happened since the last call, in order.
    pub fn take_effects(&mut self) -> Vec<Effect> {
        std::mem::take(&mut self.effects)
    }

    /// All that the player holds, with counts.
    pub fn inventory(&self) -> impl Iterator<Item = (&str, i64)> {
        self.inventory.iter().map(|(item, count)| (item.as_str(), i64::from(*count)))
    }

    /// How many of an item the player holds. It is named by its class, in any case, or number.
    pub fn count(&self, item: &str) -> i64 {
        self.inventory.get(&self.entry(item)).map_or(0, |count| i64::from(*count))
    }

    /// Sets a count, with no effect and no limit of the item's. Gives the item's proper name.
    pub fn set_count(&mut self, item: &str, count: i64) -> String {
        let entry = self.entry(item);
        match count.clamp(0, u32::MAX.into()) as u32 {
            0 => self.inventory.remove(&entry),
            count => self.inventory.insert(entry.clone(), count),
        };
        entry
    }

    /// Puts the host into a world, so that a save of that world holds both.
    pub fn store(&self, world: &mut World) -> Result<(), chinwag::Error> {
        world.set(SAVED_HOST, serde_json::to_string(self).expect("every key is text"))
    }

    /// The host that was stored in a world, if one was.
    pub fn stored(world: &World) -> Result<Option<Self>, serde_json::Error> {
        let stored = world.get(SAVED_HOST).map(|value| value.to_string()).unwrap_or_default();
        (!stored.is_empty()).then(|| serde_json::from_str(&stored)).transpose()
    }

    fn entry(&self, item: &str) -> String {
        let held = self.inventory.keys().map(String::as_str);
        let mut known = held.chain(CONDITION);
        let same = known.find(|name| name.eq_ignore_ascii_case(item));
        same.map_or_else(|| catalog::canonical(item), str::to_owned)
    }
}

fn text_arg(call: Call, index: usize) -> String {
    call.arg(index).map(|arg| arg.to_string()).unwrap_or_default()
}

fn int_arg(call: Call, index: usize) -> i64 {
    call.arg(index).and_then(|arg| arg.as_int()).unwrap_or_default()
}
