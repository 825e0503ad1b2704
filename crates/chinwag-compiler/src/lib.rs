//! Checks Chinwag scripts and compiles them to modules.
//!
//! ```
//! use chinwag::{Cast, Event, Talk, World};
//! use chinwag_compiler::{Source, compile};
//!
//! let story = compile(vec![Source::new("inn", "Ann: Come in.")]).story.unwrap();
//! let mut world = World::new(&story, 1);
//! let mut talk = Talk::start(&world, "inn", Cast::default())?;
//! assert!(matches!(talk.next(&mut world)?, Event::Line(line) if line.text() == "Come in."));
//! # Ok::<(), chinwag::Error>(())
//! ```

#![warn(missing_docs)]

mod compiler;
mod composed;
mod emit;
mod explain;
mod flatten;
mod foreign_marks;
mod formatting;
mod former;
pub mod formula;
mod gist;
mod infer;
mod interface;
mod lead_ins;
mod lint;
pub mod locale;
mod mentions;
mod names;
mod outline;
mod package;
mod plural;
mod rewording;
mod scope;
mod script;
mod speakers;
mod translate;
mod typing;

pub use chinwag_syntax::{Diagnostic, Source};
pub use compiler::{Build, Compiler, Input, compile};
pub use explain::suggest_place;
pub use formatting::Formatted;
pub use gist::{gist, respelled};
pub use lead_ins::{LeadIn, LeadIns};
pub use lint::HostUses;
pub use mentions::{LocalRole, Mention, Symbol};
pub use names::{Declaration, Names};
pub use package::Settings;
pub use rewording::Rewording;
pub use speakers::undeclared_speakers;
pub use translate::{Entry, Text, TextKind};

/// Runs the manual's Rust examples, through a link so that the packaged crate has them too.
#[cfg(doctest)]
#[doc = include_str!("../runtime.md")]
struct RuntimeManual;
pub use flatten::{Flattened, Notes, ShownIds};
pub use outline::{Change, Outline, Tie, outline};
