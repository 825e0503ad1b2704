//! The Chinwag runtime as a C library. `include/chinwag.h` is generated from this crate, and its
//! opening comment gives the rules of ownership.
//!
//! Pointers arrive as `Option<&T>`, or as types that only a foreign caller can make. So `unsafe` is
//! needed just to export a name, to read such a type, and to free.

#![allow(unsafe_code, reason = "an exported name counts as unsafe")]
#![allow(clippy::enum_variant_names, reason = "C has one namespace")]
#![deny(clippy::undocumented_unsafe_blocks)]

mod details;
mod event;
mod files;
mod input;
mod owned;
mod readings;
mod session;
mod status;
mod story;
mod talk;
mod value;
mod variables;

/// For the few exports that the JavaScript binding adds.
#[cfg(target_family = "wasm")]
#[doc(hidden)]
pub use {
    event::ChinwagCall,
    input::Name,
    session::{ChinwagSession, reading},
    status::{ChinwagStatus, guard},
    talk::{ChinwagAsk, ChinwagReply},
};
