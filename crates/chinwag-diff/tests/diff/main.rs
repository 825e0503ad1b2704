//! What `diff` says of an edit.

mod locals;
mod logic;
mod oracle;
mod prose;
mod random;
mod referents;
mod rewards;
mod saves;
mod texts;
