//! inkle's ink.
//!
//! A main file is read with all that it includes, and each file is then written as one module.

use crate::{Disk, Imported, Input};

mod lower;
mod main_file;
mod model;
mod read;
mod values;

pub(crate) use main_file::is_compiled;

pub(crate) fn import(inputs: &[&Input], disk: &dyn Disk, out: &mut Imported) {
    let main = match main_file::among(inputs, disk) {
        Ok(main) => main,
        Err(refusal) => return out.diagnostics.push(*refusal),
    };
    let mut log = Vec::new();
    let story = read::story(main, disk, &mut log);
    if story.as_ref().is_none_or(main_file::says_nothing) {
        out.diagnostics.extend(main_file::advice_for_part(main, disk));
    }
    out.diagnostics.extend(log);
    if let Some(story) = story {
        lower::project(&story, out);
        // ink starts again only with all its state reset, and to run out of content is an error.
        out.stated = vec![("one-talk", "true")];
        let may_run_out = out.sources.iter().any(|it| it.file.text.contains("end ran_out"));
        out.stated.extend(may_run_out.then_some(("never-outcome", "ran_out")));
    }
}
