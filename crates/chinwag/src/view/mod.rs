//! A compiled story as typed values: the one way in for the interpreter and for every tool.
//!
//! The tables of a compiled file are packed records whose fields mean something else for each kind.
//! Only this module decodes them. It lends small `Copy` handles that borrow from the tables, and
//! each handle opens into an enum with named fields:
//!
//! | handle | opens, with | into |
//! |---|---|---|
//! | [`At`], a statement as it plays, with its overrides applied | [`At::statement`] | [`Statement`] |
//! | [`Expr`] | [`Expr::term`] | [`Term`] |
//! | [`Text`] | [`Text::pieces`] | [`Piece`] |
//! | [`Declaration`] | [`Declaration::ty`] | [`Type`] |
//!
//! Match these enums in full. A lint denies `_ =>`, so that a new kind lists every place that must
//! decide what it means. A tool that took a new kind for a harmless one would be silently wrong.
//!
//! ```
//! use chinwag::view::{Linked, Statement};
//!
//! /// Every command that a story's own sections send at their top level.
//! fn commands<'s>(story: &'s Linked<'s>) -> Vec<&'s str> {
//!     let statements = story.instances().flat_map(|it| it.roots()).flat_map(|root| root.children());
//!     let sent = statements.filter_map(|at| match at.statement() {
//!         Statement::Do { call, .. } => Some(story.global(call.global).name()),
//!         _ => None,
//!     });
//!     sent.collect()
//! }
//! ```
//!
//! Files are untrusted. Damage opens as [`Statement::Inert`], [`Term::Damaged`] or
//! [`Piece::Damaged`], and no iterator here runs for ever. Damage can still make a statement or
//! expression contain itself, so whatever recurses must bound its own depth.
//!
//! The view follows the compiled format, and may change in any release.

#![deny(clippy::wildcard_enum_match_arm, clippy::match_wildcard_for_single_variants)]

pub(crate) mod census;
mod data;
mod declaration;
mod enumeration;
mod expr;
mod flow;
mod grammar;
mod instance;
mod keying;
mod linked;
mod moves;
mod names;
mod numerals;
mod pool;
mod ranking;
pub(crate) mod renames;
mod shortcuts;
mod soundness;
mod statement;
mod temp;
mod text;
mod ties;
mod translation;
mod tree;
mod types;
mod values;
mod variety;
mod voice;
mod wording;

pub use census::Homes;
pub use data::{Data, RECORDED_IN};
pub use declaration::{Declaration, Declared};
pub use enumeration::Enumeration;
pub use expr::{Expr, Exprs, HostCall, Place, Source, Term, Variable};
pub use flow::{Arrival, ChoiceRules, Leap, Offered, Showing};
pub use instance::Instance;
pub use keying::Keying;
pub use linked::Linked;
pub(crate) use linked::{MAX_INSTANCES, MAX_LINKED_ITEMS};
pub use moves::Trace;
pub(crate) use names::{LONGEST_PATH, module_name_ends};
pub use numerals::Numerals;
pub use pool::Pool;
pub(crate) use pool::split_seat_key;
pub(crate) use ranking::{Entrant, Ranking, Subjects};
pub(crate) use shortcuts::{Leaf, Operation};
pub use statement::{Destination, RunOn, Statement, Way};
pub use temp::{Each, Temp};
pub use text::{Aspect, Case, Form, FormKind, Hole, Listing, Origin, Piece, Pieces, Tag, Text};
pub use ties::{Action, Import, Override, Tie};
pub(crate) use translation::Translation;
pub use tree::{At, Children};
pub use types::{Signature, Type};
pub use variety::{VARIETY_MODES, Variety};
pub use voice::Taken;

pub use crate::format::{
    BaseType, Binary, Collective, Function, Joint, MAX_BRANCHES, MAX_VARIETIES, Once, PickMode,
    Pos, Role, Scope, SymbolKind, TempRole, fingerprint, forms, language_tag, stamps, tags,
};
pub use crate::value::MAX_ITEMS;
