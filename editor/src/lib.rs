//! The editor's server.

pub mod api;
