//! XLIFF: version 1.2 is written, and 1.2 and 2 are read. A unit's id is its key.

mod read;
mod state;
mod write;

pub use read::read;
pub use write::write;

const TRANSLATOR: &str = "translator";
const PREVIOUS: &str = "previous-version";
