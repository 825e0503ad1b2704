//! A host for tests: a world and its talks.

use std::collections::BTreeMap;

use chinwag::{Cast, Save, Story, Talk, World};

use super::{Project, show};

/// Ways to play a project, which must all give one transcript.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Mode {
    Plainly,
    /// With a save and load at every step.
    ThroughBytes,
    ThroughJson,
    FromCompiledFile,
    AfterFmt,
}

impl Mode {
    pub const ALL: [Self; 5] = [
        Self::Plainly,
        Self::ThroughBytes,
        Self::ThroughJson,
        Self::FromCompiledFile,
        Self::AfterFmt,
    ];

    pub fn story(self, project: &Project) -> Story {
        match self {
            Self::FromCompiledFile => Story::from_bytes(project.story().to_bytes()).unwrap(),
            Self::AfterFmt => project.formatted().story(),
            _ => project.story(),
        }
    }
}

#[derive(Clone)]
pub struct Game {
    pub world: World,
    pub talks: BTreeMap<String, Talk>,
    /// The name of the talk that is being played.
    pub current: String,
    /// Where [`Self::restart`] starts it.
    pub start: String,
    pub mode: Mode,
}

impl Game {
    pub fn new(story: &Story, seed: u64, mode: Mode) -> Self {
        Self {
            world: World::new(story, seed),
            talks: BTreeMap::new(),
            current: String::new(),
            start: "main".into(),
            mode,
        }
    }

    /// A new game with one talk, at `main`.
    pub fn started(story: &Story, seed: u64, mode: Mode) -> Self {
        let mut game = Self::new(story, seed, mode);
        game.restart(Cast::default());
        game
    }

    pub fn restart(&mut self, cast: Cast) {
        self.talks
            .insert(self.current.clone(), Talk::start(&self.world, &self.start, cast).unwrap());
    }

    pub fn talk(&mut self) -> (&mut Talk, &mut World) {
        (self.talks.get_mut(&self.current).expect("the talk is open"), &mut self.world)
    }

    pub fn save(&self) -> Save<'_> {
        Save::new(&self.world, self.talks.iter().map(|(name, talk)| (name.as_str(), talk))).unwrap()
    }

    /// Saves, loads into a story, and returns the notes.
    pub fn move_to(&mut self, story: &Story) -> Vec<String> {
        let loaded = match self.mode {
            Mode::ThroughJson => Save::from_json(&self.save().to_json()).unwrap().load(story),
            _ => Save::from_bytes(&self.save().to_bytes()).unwrap().load(story),
        };
        (self.world, self.talks) = (loaded.world, loaded.talks.into_iter().collect());
        loaded.notes
    }

    /// Saves and loads, if the mode does so at every step. That must change nothing.
    pub fn pause(&mut self) {
        if matches!(self.mode, Mode::ThroughBytes | Mode::ThroughJson) {
            let before = self.waiting();
            self.move_to(&self.world.story().clone());
            assert_eq!(self.waiting(), before, "a save and load changed what is waiting");
        }
    }

    fn waiting(&self) -> Vec<Option<String>> {
        self.talks.values().map(|talk| talk.waiting().map(show)).collect()
    }
}
