//! Tests: play-throughs that are written down, and played again.

mod align;
mod coverage;
mod file;
mod moved;
mod path;
mod playthrough;
mod record;
mod respell;
mod run;
mod spelling;

pub use coverage::Coverage;
pub use file::Test;
pub use record::{Act, transcribe};
pub use respell::Named;
pub use run::{Edit, Misfit, Outcome};
pub use spelling::read_scalar;
