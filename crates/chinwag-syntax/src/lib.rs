//! The parser and formatter for Chinwag scripts.

mod arrows;
mod diagnostic;
mod format;
mod lookalike;
mod parser;
mod scan;
mod source;
mod spelling;
mod stamp;
mod tree;

pub use arrows::StrayJump;
pub use diagnostic::{Diagnostic, Severity, closest, did_you_mean};
pub use format::{format, rows_to_stamp};
pub use lookalike::is_break;
pub use parser::{parse, parse_piece, parse_text};
pub use scan::{
    ATTRIBUTE_KEYWORDS, ODDS_KEYWORDS, OVERRIDE_KEYWORDS, ROW_KEYWORDS, composed, is_name_char,
    opens_markup,
};
pub use source::{Origin, Place, Source, SourceFile, Span};
pub use spelling::{
    escape_case, escape_fragment, escape_text, guarded, guarded_choice, has_values, is_blank,
    is_id, is_keyword, is_name, quote, speaker_spelling, unescape_text, unguarded,
};
pub use stamp::{IdStore, Stamped, StoredIds, fresh_stamp, stamp};
pub use tree::*;

/// The first row of a `.layout` file, which lies beside a script and says where its nodes are drawn.
pub const LAYOUT_HEADER: &str = "chinwag layout 1";
