//! Recording scripts for actors, and the state of their recordings.

mod manifest;
mod reading;
mod script;
mod takes;
mod values;
mod walk;
mod words;

pub use manifest::{Audit, Manifest, Outdated, Wanted};
pub use script::{Script, scripts};
pub use takes::{Casting, Concern, Plan, Take, plan};
