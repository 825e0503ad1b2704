//! Turns the files of format 1 into those of format 2, as that was at its first revision.
//!
//! Format 1 is released, so this module is frozen. It names no record or field of today's, and so
//! stays right however those grow. A save as JSON has the same fields in both, and needs nothing.

mod save;
mod tables;

pub(super) use save::save;
pub(super) use tables::{compiled, language};
