//! `--record`: what was done in a sitting, to be written as a test.

use std::path::Path;

use chinwag::{Story, World};
use chinwag_project::TEST;
use chinwag_project::files::{Target, has_extension, unused_name};
use chinwag_verify::testing::{Act, transcribe};

use crate::options::PlayOptions;
use crate::report::Failure;

/// The new file that a recording goes to.
pub fn new_test(path: &Path) -> Result<Target, Failure> {
    if !has_extension(path, TEST) {
        return Err(Failure::about(path, format!("a test's name must end in .{TEST}")));
    }
    Target::vacant(path).map_err(|it| it.with_help("record under another name, or delete it first"))
}

/// What a recording begins with: the cast and each `--set`.
pub fn opening(story: &Story, options: &PlayOptions) -> Result<Vec<Act>, Failure> {
    let (mut acts, mut trial) = (vec![Act::cast(options.cast())], World::new(story, 0));
    for set in &options.sets {
        set.apply(|name, value| {
            trial.set_for(name, value.clone(), options.cast())?;
            acts.push(Act::Set(name.into(), value.into_owned()));
            Ok(())
        })?;
    }
    Ok(acts)
}

pub fn write(file: &mut Target, story: &Story, seed: u64, acts: &[Act]) -> Result<(), Failure> {
    let test = transcribe(story, Some(seed), acts)?;
    // Someone has written there during the play, which cannot be had again.
    if file.has_changed() {
        *file = Target::vacant(&unused_name(file.path()))?;
    }
    file.write(test)
}
