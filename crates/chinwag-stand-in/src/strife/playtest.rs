//! The host as the tools see it.

use chinwag::{Call, Error, Story, Value, World};
use chinwag_compiler::HostUses;

use super::{Host, KILLED_SECTION, SAVED_HOST, places};
use crate::StandIn;

impl StandIn for Host {
    fn copy(&self) -> Box<dyn StandIn> {
        Box::new(self.clone())
    }

    fn add_uses(&self, story: &Story, uses: &mut HostUses) {
        uses.starts.extend(places::modules(story).map(|it| format!("{it}.{KILLED_SECTION}")));
        uses.changes.push(SAVED_HOST.into());
    }

    /// Each speaker of a Strife script, and every other module.
    fn places(&self, story: &Story) -> Vec<String> {
        let mut places = Self::speakers(story);
        places.extend(story.modules().filter(|it| !Self::plays(story, it)).map(Into::into));
        if places.is_empty() { story.modules().map(Into::into).collect() } else { places }
    }

    /// Among several speakers, none comes first.
    fn default_start(&self, story: &Story) -> Option<String> {
        match story.default_start() {
            Some(start) if !Self::plays(story, start) => Some(start.into()),
            _ => <[String; 1]>::try_from(self.places(story)).ok().map(|[only]| only),
        }
    }

    fn name_at(&self, story: &Story, place: &str) -> Option<String> {
        Self::name_at(story, place)
    }

    fn meet(&mut self, story: &Story, who: &str) -> Option<String> {
        self.meet(story, who)
    }

    fn answer(&self, query: Call) -> Option<Value<'static>> {
        self.answer(query)
    }

    fn perform(&mut self, call: Call) -> Option<(Value<'static>, Vec<String>)> {
        let answer = Self::answer(self, call).or_else(|| self.perform(call).map(Into::into))?;
        let mut told: Vec<_> = self.take_effects().iter().map(ToString::to_string).collect();
        if told.is_empty() && call.name() == "strife.drop" {
            told.push("drops nothing".into());
        }
        Some((answer, told))
    }

    fn items(&self) -> Result<Vec<(&str, i64)>, String> {
        Ok(self.inventory().collect())
    }

    fn set_item(&mut self, story: &Story, item: &str, typed: &str) -> Result<String, String> {
        if !Self::knows_item(story, item) {
            return Err(format!(
                "no item is called `{item}`; give a class name, as `Coin` for gold"
            ));
        }
        let count: u32 = (typed.parse())
            .map_err(|_| format!("`{typed}` is not a count; give a whole number, such as 50"))?;
        Ok(format!("{} is now {count}", self.set_count(item, count.into())))
    }

    fn victim(&self) -> Result<(String, String), String> {
        Ok((self.actor.clone(), self.killing().ok_or("talk to someone first")?))
    }

    fn store(&self, world: &mut World) -> Result<(), Error> {
        self.store(world)
    }

    fn restore(&mut self, world: &World) -> Result<(), String> {
        let damaged = |cause| format!("its inventory is damaged: {cause}");
        if let Some(stored) = Self::stored(world).map_err(damaged)? {
            *self = stored;
        }
        Ok(())
    }

    fn is_stored_in(&self, variable: &str) -> bool {
        variable == SAVED_HOST
    }
}
