//! Rows of text as CSV and XLSX. No cell ever becomes a formula, number or date.

mod guard;
mod write;

pub use write::{Sheet, to_csv, to_xlsx};
