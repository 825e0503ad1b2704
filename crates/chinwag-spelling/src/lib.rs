//! The spelling check that the command, the language server and the editor share.

mod dictionary;
mod lexicon;
mod misspelling;
mod passage;
mod reading;
mod search;
mod settings;
mod speller;
mod word_list;
mod words;

use std::path::Path;

use chinwag_project::files::has_extension;

pub use misspelling::{Correction, Misspelling};
pub use speller::Speller;
pub use word_list::WORD_LIST;

/// Whether a change to a project's file, other than a script or the settings, may change a verdict.
pub fn depends_on(file: &Path) -> bool {
    file.ends_with(WORD_LIST) || has_extension(file, "dic") || has_extension(file, "aff")
}
