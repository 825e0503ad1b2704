//! XLIFF: version 1.2 is written, and 1.2 and 2 are read. A unit's id is its key.

mod read;
mod write;

pub use read::read;
pub use write::write;

/// Version 1.2's state for a stale translation that an edit makes fresh.
const STALE: &str = "needs-review-translation";
const REMOVED: &str = "x-removed";
const TRANSLATOR: &str = "translator";
const PREVIOUS: &str = "previous-version";
