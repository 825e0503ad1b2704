//! What the spelling check finds.

use chinwag_ide::language::TextRange;

use super::Problem;

shared! {
    #[derive(Default)]
    pub struct SpellingState {
        /// That of the project which was checked.
        pub version: u32,
        /// Empty if nothing is checked.
        pub dictionaries: Vec<String>,
        /// What stops the check.
        pub problems: Vec<Problem>,
        /// How many different words are unknown in the project.
        pub unknown: u32,
        /// The first two hundred of those.
        pub words: Vec<UnknownWord>,
        /// Those in the files that were asked for, up to five thousand.
        pub misspelt: Vec<Misspelt>,
    }

    pub struct UnknownWord {
        pub first: Misspelt,
        pub count: u32,
    }

    /// An unknown word at one place.
    pub struct Misspelt {
        pub word: String,
        /// As the script has it, with any markup inside it.
        pub written: String,
        pub file: String,
        pub range: TextRange,
        /// The start of its row, which tells it from one that has moved to the same place.
        pub row: String,
    }

    /// To make a word read `word`, put `text` in place of `range`.
    pub struct Respelling {
        pub word: String,
        pub range: TextRange,
        pub text: String,
    }
}
