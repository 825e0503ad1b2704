//! UNFINISHED

use super::model::Story;
use crate::Imported;
use crate::report::refusal;

pub fn project(story: &Story, out: &mut Imported) {
    out.diagnostics.push(refusal(&story.files[0].source.path, "ink cannot be written yet"));
}
