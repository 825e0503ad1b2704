//! The parser and formatter for Chinwag scripts.

mod diagnostic;
mod ids;
mod scan;
mod source;
mod spelling;
mod tree;

pub use diagnostic::{Diagnostic, Severity, closest};
pub use ids::Id;
pub use source::{Origin, Place, Source, SourceFile, Span};
pub use spelling::{
    escape_case, escape_fragment, escape_text, is_id, is_keyword, is_name, quote, speaker_spelling,
    unescape_quoted, unescape_text,
};
pub use tree::*;
