//! What a text editor asks about scripts. Every query works while they have errors, and a file or
//! position that does not exist gives nothing.

/// Gives each type the derives with which it reaches the page.
macro_rules! shared {
    ($($(#[$attribute:meta])* pub $keyword:ident $name:ident $body:tt)*) => {$(
        #[derive(Clone, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
        #[cfg_attr(feature = "ts", derive(ts_rs::TS))]
        #[serde(rename_all = "camelCase")]
        $(#[$attribute])*
        pub $keyword $name $body
    )*};
}

mod completion;
mod format;
mod highlight;
mod hover;
mod index;
mod layers;
mod navigation;
mod outline;
mod position;
mod problems;
mod rename;
mod signature;

pub use completion::{Completion, Completions, complete};
pub use format::format;
pub use highlight::{Token, TokenKind, highlight, prose};
pub use hover::{Hover, HoverPart, hover};
pub use index::name_of;
pub(crate) use navigation::{declared_by, locals_named, rows_naming, type_of_local};
pub use navigation::{definition, references};
pub use outline::{Heading, outline};
pub use position::{TextLocation, TextPosition, TextRange};
pub use problems::{TextProblem, problems};
pub use rename::{
    Renaming, holders_of_variants, move_symbol, noun_of, renamable, rename, rename_symbol,
    symbols_named,
};
pub use signature::{CallHelp, call_help};
