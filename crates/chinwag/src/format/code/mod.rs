//! The records of one compiled module.

mod expressions;
mod statements;
mod symbols;

pub use expressions::*;
pub use statements::*;
pub use symbols::*;
