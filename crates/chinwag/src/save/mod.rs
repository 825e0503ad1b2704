//! Saves: a world and its talks, by name and id, so that they outlive edits to the story.

mod anchor;
mod approach;
mod asker;
mod capture;
mod compact;
mod finder;
mod former;
mod future;
mod growable;
mod heirs;
mod in_step;
#[cfg(feature = "json")]
mod json;
mod locals;
mod loops;
mod losses;
mod marks;
mod played;
mod records;
mod relocate;
mod reopen;
mod restore;
mod resume;
mod routes;
mod schema;
mod spent_items;
mod stack;
pub mod trial;
mod value;
mod varieties;

use std::borrow::Cow;

use crate::format::envelope::SAVE;
use crate::state::Dice;
use crate::{Error, Story, Talk, World};
use schema::Contents;

/// A world and its open talks, at any event.
///
/// Loaded into the same story, play goes on exactly as it would have. Loaded into an edited one,
/// it resumes at the same statement or the first that followed it, and repeats no effect.
#[derive(Clone, Debug)]
pub struct Save<'a>(Held<'a>);

#[derive(Clone, Debug)]
enum Held<'a> {
    Read(Contents<'a>),
    /// The bytes that an old save has become. Contents borrow from theirs, so cannot be kept here.
    Upgraded(Vec<u8>),
}

/// What a save becomes in a story.
#[derive(Debug)]
#[non_exhaustive]
pub struct Loaded {
    /// The playthrough.
    pub world: World,
    /// The talks, under the names that they were saved with. See [`Talk::waiting`].
    pub talks: Vec<(String, Talk)>,
    /// A sentence for each position that had to move, and for state that the story no longer
    /// knows. That state is kept for the next save.
    pub notes: Vec<String>,
}

impl<'a> Save<'a> {
    /// Captures a world and its open talks, each under a name of the host's choosing.
    pub fn new<'n>(
        world: &'a World,
        talks: impl IntoIterator<Item = (&'n str, &'a Talk)>,
    ) -> Result<Self, Error> {
        let talks = talks.into_iter().map(|(name, talk)| {
            talk.check_world(world)?;
            Ok(capture::talk(world, name, &talk.cursor))
        });
        Ok(Self(Held::Read(Contents {
            dice: [(world.state.dice.0 >> 32) as u32, world.state.dice.0 as u32],
            world: capture::world(world),
            talks: talks.collect::<Result<_, _>>()?,
            story: Some(capture::outline(world)),
        })))
    }

    fn contents(&self) -> Cow<'_, Contents<'_>> {
        match &self.0 {
            Held::Read(contents) => Cow::Borrowed(contents),
            Held::Upgraded(bytes) => Cow::Owned(compact::decode(bytes).unwrap_or_default()),
        }
    }

    /// The compact form, with a version and a checksum.
    pub fn to_bytes(&self) -> Vec<u8> {
        let contents = self.contents();
        SAVE.seal(compact::encode(&contents, SAVE.begin(compact::likely_len(&contents))))
    }

    /// Reads the compact form, after checking that it is whole.
    pub fn from_bytes(bytes: &'a [u8]) -> Result<Self, Error> {
        let held = match SAVE.open(bytes)? {
            Cow::Borrowed(bytes) => compact::decode(bytes).map(Held::Read),
            Cow::Owned(bytes) => compact::decode(&bytes).is_some().then_some(Held::Upgraded(bytes)),
        };
        held.map(Self).ok_or_else(|| SAVE.unreadable())
    }

    /// Makes a new world and talks in a story, which may have been edited since.
    /// They are in the language of that story, whichever the save was made in.
    pub fn load(&self, story: &Story) -> Loaded {
        let (mut world, contents) = (World::new(story, 0), self.contents());
        world.state.dice = Dice(u64::from(contents.dice[0]) << 32 | u64::from(contents.dice[1]));
        let mut restorer = restore::Restorer::new(story.linked(), &contents);
        let unknown = restorer.world(&contents.world, &mut world.state);
        world.kept = (!unknown.is_empty()).then(|| {
            compact::encode(&Contents { world: unknown, ..Contents::default() }, Vec::new()).into()
        });
        let talk = |saved| {
            let cursor = restorer.talk(saved, &mut world.state);
            let mut talk = Talk { story: story.clone(), cursor };
            // Only a host that was being asked something expects a query in place of its line.
            let was_asking = saved.questions.last().is_some_and(|it| it.answer.is_none());
            talk.retell(&world, 0, was_asking.then_some(&mut |_| None));
            (String::clone(&saved.name), talk)
        };
        let talks = contents.talks.iter().map(talk).collect();
        Loaded { world, talks, notes: restorer.notes }
    }
}

impl World {
    /// Hot reload: moves this world and its open talks into a changed story, as a save and load
    /// would. Returns the notes of [`Loaded`]. Then show each talk's [`Talk::waiting`] again.
    /// The world keeps its language, unless `story` has been given one.
    pub fn reload<'t>(
        &mut self,
        story: &Story,
        talks: impl IntoIterator<Item = &'t mut Talk>,
    ) -> Result<Vec<String>, Error> {
        let talks: Vec<&mut Talk> = talks.into_iter().collect();
        let story = story.following(&self.story);
        let loaded = Save::new(self, talks.iter().map(|talk| ("", &**talk)))?.load(&story);
        *self = World { budget: self.budget, ..loaded.world };
        talks.into_iter().zip(loaded.talks).for_each(|(talk, (_, moved))| *talk = moved);
        Ok(loaded.notes)
    }
}
