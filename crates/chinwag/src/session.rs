//! A world together with its open talks, for hosts that would rather not keep the two in step.

use crate::error::refuse;
use crate::event::{Call, Event};
use crate::order;
use crate::{Cast, Error, Language, Save, Story, Talk, Value, World};

/// A [`World`] that owns its open [`Talk`]s, each under a name. With one talk at a time, `""` will do.
///
/// Saving, loading, reloading and switching language take every talk along, and a clone is a
/// snapshot of them all. A talk is open from [`Self::start`] until it delivers its end or a fault.
#[derive(Clone, Debug)]
pub struct Session {
    world: World,
    /// Sorted by name. One that is over stays until the next start, since its last event borrows it.
    talks: Vec<(String, Talk)>,
}

impl From<World> for Session {
    fn from(world: World) -> Self {
        Self { world, talks: Vec::new() }
    }
}

impl Session {
    /// A new playthrough, as [`World::new`].
    pub fn new(story: &Story, seed: u64) -> Self {
        World::new(story, seed).into()
    }

    /// The playthrough's state.
    pub fn world(&self) -> &World {
        &self.world
    }

    /// The playthrough's state, to change.
    pub fn world_mut(&mut self) -> &mut World {
        &mut self.world
    }

    /// The open talks, sorted by name.
    pub fn talks(&self) -> impl Iterator<Item = (&str, &Talk)> {
        let all = self.talks.iter().map(|(name, talk)| (name.as_str(), talk));
        all.filter(|(_, talk)| !talk.is_over())
    }

    /// The open talk of this name.
    #[inline]
    pub fn talk(&self, name: &str) -> Option<&Talk> {
        self.index_of(name).map(|index| &self.talks[index].1)
    }

    /// As [`Self::talk`], but a name that is not open is an error.
    pub fn open_talk(&self, name: &str) -> Result<&Talk, Error> {
        self.talk(name).ok_or_else(|| not_open(name))
    }

    /// Opens a talk under a name, as [`Talk::start`]. Nothing is played until [`Self::next`].
    pub fn start(&mut self, name: &str, at: &str, cast: Cast) -> Result<(), Error> {
        if self.talk(name).is_some() {
            refuse!("{} is already open; `stop` it first", titled(name));
        }
        let talk = Talk::start(&self.world, at, cast)?;
        self.talks.retain(|(_, talk)| !talk.is_over());
        let index = self.talks.partition_point(|(other, _)| other.as_str() < name);
        self.talks.insert(index, (name.to_owned(), talk));
        Ok(())
    }

    /// See [`Talk::next`].
    #[inline]
    pub fn next(&mut self, name: &str) -> Result<Event<'_>, Error> {
        self.next_with(name, |_| None)
    }

    /// See [`Talk::next_with`].
    #[inline]
    pub fn next_with(
        &mut self,
        name: &str,
        answer: impl FnMut(Call<'_>) -> Option<Value<'static>>,
    ) -> Result<Event<'_>, Error> {
        let (talk, world) = self.open(name)?;
        talk.next_with(world, answer)
    }

    /// See [`Talk::choose`].
    #[inline]
    pub fn choose(&mut self, name: &str, index: usize) -> Result<(), Error> {
        let (talk, world) = self.open(name)?;
        talk.choose(world, index)
    }

    /// See [`Talk::answer`].
    pub fn answer<'v>(&mut self, name: &str, value: impl Into<Value<'v>>) -> Result<(), Error> {
        self.open(name)?.0.answer(value)
    }

    /// See [`Talk::stop`].
    pub fn stop(&mut self, name: &str) -> Result<(), Error> {
        self.open(name).map(|(talk, _)| talk.stop())
    }

    /// The event that a talk delivered last, until the host acts on it. Unlike [`Talk::waiting`]
    /// that may be a command already carried out, or the end.
    #[inline]
    pub fn delivered(&self, name: &str) -> Option<Event<'_>> {
        self.talks[self.slot_of(name)?].1.event()
    }

    /// A variable as an open talk sees it; see [`Talk::get`].
    pub fn get_in(&self, name: &str, variable: &str) -> Result<Value<'static>, Error> {
        self.open_talk(name)?.get(&self.world, variable)
    }

    /// Changes a variable as an open talk sees it; see [`Talk::set`].
    pub fn set_in<'v>(
        &mut self,
        name: &str,
        variable: &str,
        value: impl Into<Value<'v>>,
    ) -> Result<(), Error> {
        let (talk, world) = self.open(name)?;
        talk.set(world, variable, value)
    }

    /// Captures the world and every open talk.
    pub fn save(&self) -> Result<Save<'_>, Error> {
        Save::new(&self.world, self.talks())
    }

    /// Replaces the world and the talks with those of a save, in the present story and language.
    /// Returns the notes of [`Loaded`](crate::Loaded).
    pub fn load(&mut self, save: &Save) -> Vec<String> {
        let mut loaded = save.load(self.world.story());
        loaded.talks.retain(|(_, talk)| !talk.is_over());
        order::sort(&mut loaded.talks, |a, b| a.0.cmp(&b.0));
        self.world = World { budget: self.world.budget, ..loaded.world };
        self.talks = loaded.talks;
        loaded.notes
    }

    /// See [`World::reload`].
    pub fn reload(&mut self, story: &Story) -> Result<Vec<String>, Error> {
        self.talks.retain(|(_, talk)| !talk.is_over());
        self.world.reload(story, self.talks.iter_mut().map(|(_, talk)| talk))
    }

    /// See [`World::set_language`].
    pub fn set_language(&mut self, tag: &str, languages: &[Language]) -> Result<(), Error> {
        self.world.set_language(tag, languages, self.talks.iter_mut().map(|(_, talk)| talk))
    }

    /// Goes back to an earlier clone, but stays in the present story and language.
    /// Returns the notes of [`World::reload`], if the story has changed since.
    pub fn roll_back(&mut self, snapshot: &Session) -> Result<Vec<String>, Error> {
        if snapshot.world.story.is(&self.world.story) {
            self.clone_from(snapshot);
            return Ok(Vec::new());
        }
        Ok(self.load(&snapshot.save()?))
    }

    #[inline]
    fn slot_of(&self, name: &str) -> Option<usize> {
        match &self.talks[..] {
            // Comparing two empty names would still call into the C library.
            [(only, _)] if only.is_empty() && name.is_empty() => Some(0),
            talks => talks.binary_search_by(|(other, _)| other.as_str().cmp(name)).ok(),
        }
    }

    #[inline]
    fn index_of(&self, name: &str) -> Option<usize> {
        self.slot_of(name).filter(|&index| !self.talks[index].1.is_over())
    }

    #[inline]
    fn open(&mut self, name: &str) -> Result<(&mut Talk, &mut World), Error> {
        let index = self.index_of(name).ok_or_else(|| not_open(name))?;
        Ok((&mut self.talks[index].1, &mut self.world))
    }
}

#[cold]
fn not_open(name: &str) -> Error {
    Error::Refused(format!("{} is not open; `start` it first", titled(name)))
}

fn titled(name: &str) -> String {
    if name.is_empty() { "the talk".to_owned() } else { format!("the talk `{name}`") }
}
