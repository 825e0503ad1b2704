//! Recorded tests, coverage and state search for Chinwag stories.

pub mod testing;
