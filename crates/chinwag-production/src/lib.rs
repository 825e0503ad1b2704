//! The pages that a production needs: counts to budget from, and the story as a screenplay.

#![warn(missing_docs)]

mod screenplay;
mod stats;

pub use screenplay::{Layout, Screenplay};
pub use stats::{Amount, Character, Counts, Edition, Kept, Module, Progress, Texts, Translated};
