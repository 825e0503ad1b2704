//! What `diff` says of an edit.

mod oracle;
mod random;
mod saves;
