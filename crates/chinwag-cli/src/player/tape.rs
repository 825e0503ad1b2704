//! `--record`: what was done in a sitting, to be written as a test.

use std::cell::RefCell;
use std::path::Path;
use std::rc::Rc;

use chinwag::{Story, Talk, Value, World};
use chinwag_project::TEST;
use chinwag_project::files::{Target, has_extension, unused_name};
use chinwag_verify::testing::{Act, transcribe};

use crate::options::PlayOptions;
use crate::report::Failure;

/// A clone is a place on the same tape. The default one records nothing.
#[derive(Clone, Default)]
pub struct Tape {
    acts: Option<Rc<RefCell<Vec<Act>>>>,
    len: usize,
}

/// The new file that a recording goes to.
pub fn new_test(path: &Path) -> Result<Target, Failure> {
    if !has_extension(path, TEST) {
        return Err(Failure::about(path, format!("a test's name must end in .{TEST}")));
    }
    Target::vacant(path).map_err(|it| it.with_help("record under another name, or delete it first"))
}

impl Tape {
    /// A tape that begins with the cast and each `--set`.
    pub fn new(story: &Story, options: &PlayOptions) -> Result<Self, Failure> {
        if options.record.is_none() {
            return Ok(Self::default());
        }
        let mut tape = Self { acts: Some(Rc::default()), len: 0 };
        tape.push(|| Act::cast(options.cast()));
        let mut trial = World::new(story, 0);
        for set in &options.sets {
            set.apply(|name, value| {
                trial.set_for(name, value.clone(), options.cast()).map(|()| tape.set(name, value))
            })?;
        }
        Ok(tape)
    }

    pub fn push(&mut self, act: impl FnOnce() -> Act) {
        if let Some(acts) = &self.acts {
            acts.borrow_mut().push(act());
            self.len += 1;
        }
    }

    pub fn set(&mut self, name: &str, value: Value) {
        self.push(|| Act::Set(name.into(), value.into_owned()));
    }

    pub fn answer(&mut self, value: &Value) {
        self.push(|| Act::Answer(value.clone().into_owned()));
    }

    /// Notes that play goes on from a state that it did not lead to.
    pub fn load(&mut self, world: &World, talk: Option<&Talk>) {
        self.push(|| Act::load(world, talk).expect("the talk is one of this world"));
    }

    /// Forgets all that came after this place.
    pub fn rewind(&self) {
        self.acts.iter().for_each(|acts| acts.borrow_mut().truncate(self.len));
    }

    pub fn write(&self, file: &mut Target, story: &Story, seed: u64) -> Result<(), Failure> {
        let Some(acts) = &self.acts else { return Ok(()) };
        let test = transcribe(story, Some(seed), &acts.borrow())?;
        // Someone has written there during the play, which cannot be had again.
        if file.has_changed() {
            *file = Target::vacant(&unused_name(file.path()))?;
        }
        file.write(test)
    }
}
