//! Recording scripts for actors, and the state of their recordings.

mod audit;
mod cues;
mod filed;
mod key;
mod manifest;
mod moves;
mod outline;
mod pins;
mod printed;
mod reading;
mod refresh;
mod script;
mod shifts;
mod speakers;
mod takes;
mod values;
mod walk;
mod words;

pub use audit::{Audio, Audit, Outdated, Recording, Wanted};
pub use filed::{Filed, endings_of, is_audio};
pub use key::{Stem, split_key};
pub use manifest::Manifest;
pub use moves::Moved;
pub use outline::{Call, Given, Mark, Outline};
pub use pins::{Pins, pin};
pub use printed::Printed;
pub use reading::outline;
pub use refresh::Refreshed;
pub use script::{Script, scripts};
pub use shifts::Renaming;
pub use speakers::{Assignments, Speakers};
pub use takes::{Casting, Concern, Plan, Take, plan, takes_of, uncast_takes};
pub use words::{count_words, written_words};

/// What the name of a recording may end in.
pub const AUDIO_EXTENSIONS: [&str; 12] =
    ["wav", "ogg", "oga", "opus", "mp3", "flac", "m4a", "aac", "aif", "aiff", "wem", "lmp"];
