//! Recorded tests, coverage and state search for Chinwag stories.

// A new kind of statement, term or type that was taken for a harmless one would be a false proof.
#![deny(clippy::wildcard_enum_match_arm, clippy::match_wildcard_for_single_variants)]

mod search;
pub mod testing;

pub use search::*;
