//! Checks a translation, and compiles it to a language file.

mod texts;

use chinwag_syntax::{Diagnostic, Place};
pub use texts::{Text, TextKind};

use crate::Compiler;

/// What the key of a speaker's name begins with.
const CHARACTER: &str = "character:";

/// One translated text.
#[derive(Clone, Debug)]
pub struct Entry {
    /// A [`Text::key`].
    pub key: String,
    /// The [`Text::source`] that was translated. If the script has changed since, the entry is
    /// stale and is not used.
    pub source: String,
    /// The translation, in the same syntax. An empty one is not used.
    pub text: String,
    /// Where it is written, for messages.
    pub place: Option<Place>,
}

impl Compiler {
    /// Checks a translation of the game, or of a mod, against the last build. Gives the bytes of
    /// a `.wagl` file, which leaves out every entry that has an error.
    pub fn translate(
        &self,
        _mod_name: Option<&str>,
        _language: &str,
        _entries: &[Entry],
    ) -> (Vec<u8>, Vec<Diagnostic>) {
        (Vec::new(), Vec::new())
    }
}
