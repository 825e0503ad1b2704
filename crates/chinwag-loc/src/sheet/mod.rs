//! Rows of text as CSV and XLSX. No cell ever becomes a formula, number or date.

mod columns;
pub mod grid;
mod guard;
mod read_csv;
mod read_xlsx;
mod write;

pub(crate) use columns::of;
pub use guard::{guarded, unguarded};
pub(crate) use read_csv::read_csv;
pub(crate) use read_xlsx::read_xlsx;
pub use write::{Sheet, to_csv, to_xlsx, write_csv};
