//! What `diff` says of an edit.

mod saves;
