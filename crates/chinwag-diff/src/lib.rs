//! What has changed between two builds of a story, and what a save, translation, recording or mod
//! of the old one would lose in the new.

#![deny(clippy::wildcard_enum_match_arm, clippy::match_wildcard_for_single_variants)]
#![warn(missing_docs)]

mod logic;
mod loss;
mod mods;
mod recordings;
mod saves;
mod speakers;
mod texts;

pub use logic::{Rule, RuleChange, logic_changes};
pub use loss::{Kind, Loss};
pub use mods::mod_losses;
pub use recordings::Recordings;
pub use saves::save_losses;
pub use texts::{Change, Changed, Texts, Wording};
