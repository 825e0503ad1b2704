//! Playing and searching a story with no game attached, for the terminal and the editor alike.

mod moment;
mod plan;
pub mod strife;
pub mod typed;
pub mod wording;

pub use moment::{Moment, Moved, leads_to_menu};
pub use plan::Plan;
