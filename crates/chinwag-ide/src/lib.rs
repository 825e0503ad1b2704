//! What the editor and the language server know about a project. It does no IO: a [`Workspace`] is
//! told each file's text, and answers with data and with edits for its caller to write.
//!
//! A file is named by its path in the project, with `/` between folders: `topics/shop.wag`.
//! Offsets are in bytes, and count any byte-order mark.

mod census;
pub mod edit;
pub mod graph;
pub mod language;
pub mod layout;
mod locals;
mod pool;
mod row;
mod script;
mod text_edit;
mod workspace;

pub use pool::{Member, Members, pool_key, pool_named};
pub use script::{Script, module_of, stem_of};
pub use text_edit::{TextEdit, apply_edits};
pub use workspace::{Game, Workspace};
