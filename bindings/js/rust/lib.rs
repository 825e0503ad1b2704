//! Chinwag on the web. Built for WebAssembly, this crate is the runtime inside the npm package.
//! Built for anything else, it embeds that build, and writes pages that play a story.

#[cfg(target_arch = "wasm32")]
mod exports;
#[cfg(not(target_arch = "wasm32"))]
mod identity;
#[cfg(not(target_arch = "wasm32"))]
mod page;

#[cfg(not(target_arch = "wasm32"))]
pub use page::{Page, Parts, Recordings, Texts};
