//! A game that hosts a story.

use std::fs::File;
use std::marker::PhantomData;
use std::path::Path;

use chinwag::{Buffer, Cast, Event, Save, Story, Talk, World};
use driver::{Engine, Player, Result};

use crate::project;

/// The module at which every generated story starts.
const START: &str = "story";

/// How a game gets at its built file.
pub trait Form {
    fn open(built: &Path) -> Result<Story>;
}

pub struct Read;
pub struct Mapped;

impl Form for Read {
    fn open(built: &Path) -> Result<Story> {
        let file = File::open(built)?;
        Ok(Story::from_bytes(Buffer::read(&file, file.metadata()?.len())?)?)
    }
}

impl Form for Mapped {
    fn open(built: &Path) -> Result<Story> {
        // SAFETY: nothing writes to the file while it is measured.
        Ok(Story::from_bytes(unsafe { memmap2::Mmap::map(&File::open(built)?) }?)?)
    }
}

/// Read, and shown in the language whose file lies beside it.
pub struct Translated;

impl Form for Translated {
    fn open(built: &Path) -> Result<Story> {
        let language =
            chinwag::Language::from_bytes(std::fs::read(built.with_extension("de.wagl"))?)?;
        Ok(Read::open(built)?.in_language("de", &[language]))
    }
}

pub struct Game<F> {
    pub world: World,
    pub talk: Talk,
    form: PhantomData<F>,
}

impl<F: Form> Engine for Game<F> {
    type Content = Story;

    fn compile(source: &Path, built: &Path) -> Result {
        project::compile(source, built)
    }

    fn load(built: &Path) -> Result<Story> {
        F::open(built)
    }

    fn start(story: &Story) -> Result<Self> {
        let world = World::new(story, 1);
        Ok(Self { talk: Talk::start(&world, START, Cast::default())?, world, form: PhantomData })
    }

    #[inline]
    fn step(&mut self, player: &mut Player) -> Result {
        match self.talk.next(&mut self.world)? {
            Event::Line(line) => player.line(line.speaker().unwrap_or_default(), line.text()),
            Event::Menu(menu) => {
                menu.choices().for_each(|choice| player.choice(choice.text()));
                let index = player.pick(menu.choices().len());
                self.talk.choose(&mut self.world, index)?;
            }
            _ => return Err("the plain story has only lines and menus".into()),
        }
        Ok(())
    }

    fn save(&mut self) -> Result<Option<Vec<u8>>> {
        Ok(Some(Save::new(&self.world, [("", &self.talk)])?.to_bytes()))
    }

    fn restore(&mut self, save: &[u8]) -> Result {
        let mut loaded = Save::from_bytes(save)?.load(self.world.story());
        self.talk = loaded.talks.pop().ok_or("the save has no talk")?.1;
        self.world = loaded.world;
        Ok(())
    }
}
