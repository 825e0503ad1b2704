//! Translation and voice files. Every translation format is read into, and written from, one
//! [`Catalogue`].

mod catalogue;
pub mod po;
pub mod sheet;

pub use catalogue::{Catalogue, Entry, Status};
