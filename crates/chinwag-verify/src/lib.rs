//! Recorded tests, coverage and state search for Chinwag stories.

mod search;
pub mod testing;

pub use search::*;
