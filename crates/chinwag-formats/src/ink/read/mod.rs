//! Reads an ink story as ink's own compiler does, and refuses what that refuses.
//!
//! Each file is parsed into a tree that has names. Its weave is then made plain, and last the names
//! are resolved.

use chinwag_syntax::Diagnostic;

use super::model::Story;
use crate::{Disk, Input};

mod comments;
mod faults;
mod includes;
mod parse;
mod resolve;
#[cfg(test)]
mod tests;
mod tidy;
mod tree;
mod weave;

/// The story of a main file and all that it includes, or none if there is an error.
pub fn story(main: &Input, disk: &dyn Disk, log: &mut Vec<Diagnostic>) -> Option<Story> {
    let source = crate::report::open_text(main).map_err(|it| log.push(*it)).ok()?;
    let (mut story, mut faults) = (Story::default(), faults::Faults::default());
    let mut flows = includes::gather(source, disk, &mut story.files, &mut faults);
    if faults.is_clean() {
        weave::flatten(&mut flows, &mut story.places, &mut faults);
    }
    if faults.is_clean() {
        resolve::resolve(flows, &mut story, &mut faults);
    }
    let is_clean = faults.is_clean();
    log.extend(faults.into_diagnostics(&story));
    is_clean.then_some(story)
}
