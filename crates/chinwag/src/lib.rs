//! The Chinwag dialogue runtime: what a game links.
//!
//! A [`Story`] is loaded once and never changes. A [`World`] is one playthrough of it, and a
//! [`Talk`] is one conversation in that world. The game pulls [`Event`]s from the talk:
//!
//! ```no_run
#![doc = include_str!("../examples/play.rs")]
//! ```
//!
//! A [`Save`] holds a world and its talks, and can be loaded into an edited story.
//! The runtime has no threads, clocks, files or randomness of its own.

#![warn(missing_docs)]

mod buffer;
mod error;
mod event;
#[doc(hidden)]
pub mod explore;
#[doc(hidden)]
pub mod format;
mod link;
mod order;
mod run;
mod save;
mod session;
mod state;
mod story;
mod talk;
mod upcoming;
mod value;
pub mod view;
mod watcher;
mod world;

pub use buffer::Buffer;
pub use error::{Error, Fault, Issue, IssueKind, Location};
pub use event::{Call, Choice, Event, Line, Markup, Menu, Passage, Units};
pub use format::language_file::Language;
pub use format::module::{Mod, Module, Package};
#[doc(hidden)]
pub use save::trial;
pub use save::{Loaded, Save};
pub use session::Session;
pub use story::Story;
pub use talk::Talk;
pub use upcoming::Upcoming;
pub use value::Value;
pub use view::Data;
pub use watcher::{Change, Watcher};
pub use world::{Cast, World};
