//! Playing and searching a story with no game attached, for the terminal and the editor alike.

mod answers;
mod locks;
mod moment;
mod plan;
mod playtest;
mod transcript;
pub mod typed;
pub mod wording;

pub use answers::Answers;
pub use locks::{LockedEnding, locked_endings};
pub use moment::Moment;
pub use plan::Plan;
pub use playtest::{EVENTS_BETWEEN_PAUSES, Luck, Pace, Playtest};
pub use transcript::{Answer, Happening, Transcript};
