//! What the server sends to the page. `examples/types.rs` describes it all in TypeScript.

/// Gives each type the derives with which it reaches the page.
macro_rules! shared {
    ($($(#[$attribute:meta])* pub $keyword:ident $name:ident $body:tt)*) => {$(
        #[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
        #[cfg_attr(feature = "ts", derive(ts_rs::TS))]
        #[serde(rename_all = "camelCase")]
        $(#[$attribute])*
        pub $keyword $name $body
    )*};
}

mod checks;
mod play;
mod project;

pub use checks::*;
pub use play::*;
pub use project::*;
