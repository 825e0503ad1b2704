//! Translation files. Every translation format is read into, and written from, one
//! [`Catalogue`].

mod catalogue;
mod format;
mod merge;
pub mod po;
pub mod pseudo;
mod revision;
#[cfg(feature = "sheets")]
pub mod sheet;
mod shortfall;
mod template;
mod xliff;

pub use catalogue::{Catalogue, Entry, LARGEST_FILE, Status};
pub use format::{Format, decode};
pub use merge::{Imported, Side};
pub use revision::Revision;
pub use shortfall::Shortfall;
pub use template::Template;
