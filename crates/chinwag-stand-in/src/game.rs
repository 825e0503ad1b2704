//! What the tools ask of a stand-in.

use chinwag::{Call, Error, Story, Value, World};
use chinwag_compiler::HostUses;

const NO_ITEMS: &str = "only a Strife story has an inventory and NPCs to kill";

/// A game's side of a talk. Each default is right for a story that needs no game.
pub trait StandIn: Send {
    /// For going back.
    fn copy(&self) -> Box<dyn StandIn>;

    /// Adds the parts of a story that only the game uses, so that no lint calls them unused.
    fn add_uses(&self, _story: &Story, _uses: &mut HostUses) {}

    /// Where talks can start.
    fn places(&self, story: &Story) -> Vec<String> {
        story.modules().map(Into::into).collect()
    }

    /// Where to start unasked.
    fn default_start(&self, story: &Story) -> Option<String> {
        story.default_start().map(Into::into)
    }

    /// Who speaks at a place whose own name does not say.
    fn name_at(&self, _story: &Story, _place: &str) -> Option<String> {
        None
    }

    /// Turns to an NPC, by any name that the game has for it, and gives the place of its talk.
    fn meet(&mut self, _story: &Story, _who: &str) -> Option<String> {
        None
    }

    /// The answer to a query, if it is the game's.
    fn answer(&self, _query: Call) -> Option<Value<'static>> {
        None
    }

    /// Carries out a call if it is the game's. Gives its answer, and what to tell of it.
    fn perform(&mut self, _call: Call) -> Option<(Value<'static>, Vec<String>)> {
        None
    }

    /// What the player holds, with counts.
    fn items(&self) -> Result<Vec<(&str, i64)>, String> {
        Err(NO_ITEMS.into())
    }

    /// Sets a count as it was typed, and tells of it.
    fn set_item(&mut self, _story: &Story, _item: &str, _count: &str) -> Result<String, String> {
        Err(NO_ITEMS.into())
    }

    /// The NPC who was last met, and the place that says what it drops when it is killed.
    fn victim(&self) -> Result<(String, String), String> {
        Err(NO_ITEMS.into())
    }

    /// Puts the game's state into a world, so that a save of that world holds both.
    fn store(&self, _world: &mut World) -> Result<(), Error> {
        Ok(())
    }

    /// Takes up the state that was stored in a world, if any was.
    fn restore(&mut self, _world: &World) -> Result<(), String> {
        Ok(())
    }

    /// Whether [`Self::store`] uses a variable, which is then of no interest to a writer.
    fn is_stored_in(&self, _variable: &str) -> bool {
        false
    }
}

impl Clone for Box<dyn StandIn> {
    fn clone(&self) -> Self {
        self.copy()
    }
}

pub struct NoGame;

impl StandIn for NoGame {
    fn copy(&self) -> Box<dyn StandIn> {
        Box::new(Self)
    }
}
