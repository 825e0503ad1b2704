//! The server behind `chinwag edit`. It owns the files, and answers the page's calls from
//! `chinwag-ide`, the runtime and `chinwag-verify`.

pub mod api;
mod app;
mod calls;
mod gate;
mod page;
mod play;
mod project;
mod server;
mod threads;
mod written;

pub use page::check_page;
pub use server::Server;
