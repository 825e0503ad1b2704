//! inkle's ink.

#![allow(dead_code)] // UNFINISHED

mod model;
mod read;
