//! The parser and formatter for Chinwag scripts.

mod diagnostic;
mod source;

pub use diagnostic::{Diagnostic, Severity, closest};
pub use source::{Origin, Place, Source, SourceFile, Span};
