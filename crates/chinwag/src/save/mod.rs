//! Saves: a world and its talks, by name and id, so that they outlive edits to the story.

mod anchor;
mod capture;
mod ids;
#[cfg(feature = "json")]
mod json;
mod reopen;
mod restore;
mod resume;
mod schema;

use crate::format::envelope::SAVE;
use crate::state::Dice;
use crate::{Error, Story, Talk, World};
use schema::Contents;

/// A world and its open talks, at any event.
///
/// Loaded into the same story, play goes on exactly as it would have. Loaded into an edited one,
/// it resumes at the same statement or the first that followed it, and repeats no effect.
#[derive(Clone, Debug)]
pub struct Save<'a>(Contents<'a>);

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
        Ok(Self(Contents {
            dice: [(world.state.dice.0 >> 32) as u32, world.state.dice.0 as u32],
            world: capture::world(world),
            talks: talks.collect::<Result<_, _>>()?,
        }))
    }

    /// The compact form, with a version and a checksum.
    pub fn to_bytes(&self) -> Vec<u8> {
        let size = |record: &schema::Record| {
            let named = record.variables.0.len() + record.visits.0.len();
            record.seen.byte_len() + record.spent.byte_len() + named * 16
        };
        SAVE.seal(encode(&self.0, SAVE.begin(self.0.world.iter().map(size).sum::<usize>() + 2048)))
    }

    /// Reads the compact form, after checking that it is whole.
    pub fn from_bytes(bytes: &'a [u8]) -> Result<Self, Error> {
        postcard::from_bytes(SAVE.open(bytes)?)
            .map(Self)
            .map_err(|_| SAVE.damaged("its contents cannot be read"))
    }

    /// Makes a new world and talks in a story, which may have been edited since.
    pub fn load(&self, story: &Story) -> Loaded {
        let mut world = World::new(story, 0);
        world.state.dice = Dice(u64::from(self.0.dice[0]) << 32 | u64::from(self.0.dice[1]));
        let mut notes = Vec::new();
        let mut unknown = Vec::new();
        let mut restorer = restore::Restorer { story: story.linked(), notes: &mut notes };
        for record in &self.0.world {
            unknown.extend(restorer.world_record(record, &mut world.state));
        }
        world.kept = (!unknown.is_empty()).then(|| encode(&unknown, Vec::new()).into());
        let talk = |saved: &schema::SavedTalk| {
            let cursor = restorer.talk(saved, &mut world.state);
            (saved.name.clone(), Talk { story: story.clone(), cursor })
        };
        let talks = self.0.talks.iter().map(talk).collect();
        Loaded { world, talks, notes }
    }
}

fn encode(value: &impl serde::Serialize, bytes: Vec<u8>) -> Vec<u8> {
    /// Postcard's own `Extend` sink copies a byte at a time.
    struct Append(Vec<u8>);

    impl postcard::ser_flavors::Flavor for Append {
        type Output = Vec<u8>;

        #[inline]
        fn try_push(&mut self, byte: u8) -> postcard::Result<()> {
            self.try_extend(&[byte])
        }

        #[inline]
        fn try_extend(&mut self, bytes: &[u8]) -> postcard::Result<()> {
            self.0.extend_from_slice(bytes);
            Ok(())
        }

        fn finalize(self) -> postcard::Result<Vec<u8>> {
            Ok(self.0)
        }
    }

    postcard::serialize_with_flavor(value, Append(bytes))
        .expect("every length is known, and a vector has room")
}

impl World {
    /// Hot reload: moves this world and its open talks into a changed story, as a save and load
    /// would. Returns the notes of [`Loaded`]. Then show each talk's [`Talk::waiting`] again.
    pub fn reload<'t>(
        &mut self,
        story: &Story,
        talks: impl IntoIterator<Item = &'t mut Talk>,
    ) -> Result<Vec<String>, Error> {
        let talks: Vec<&mut Talk> = talks.into_iter().collect();
        let loaded = Save::new(self, talks.iter().map(|talk| ("", &**talk)))?.load(story);
        *self = World { budget: self.budget, ..loaded.world };
        talks.into_iter().zip(loaded.talks).for_each(|(talk, (_, moved))| *talk = moved);
        Ok(loaded.notes)
    }
}
