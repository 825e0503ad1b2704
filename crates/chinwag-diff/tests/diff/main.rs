//! What `diff` says of an edit.

mod oracle;
mod random;
mod referents;
mod rewards;
mod saves;
mod texts;
