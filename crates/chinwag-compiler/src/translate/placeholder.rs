//! The values that a translation may use.

use chinwag::format::{self, BaseType, Code, OpCode, Part, PartKind};

/// An expression without its blanks, by which source and translation are matched.
pub(super) fn squeezed(written: &str) -> String {
    written.split_whitespace().collect()
}

/// A value of the source text.
#[derive(Default)]
pub(super) struct Placeholder {
    pub written: String,
    /// Without its blanks.
    pub name: String,
    pub parts: Vec<u32>,
    /// Where it first stands among the source's values.
    pub place: usize,
    /// Its key, if it is a parameter of the phrase that the source does not name.
    pub parameter: Option<u32>,
    pub nature: Nature,
    pub is_shown: bool,
    pub is_used: bool,
}

/// What is known of a value's type.
#[derive(Clone, Copy, Default)]
pub(super) struct Nature {
    /// Or holds speakers.
    pub is_speaker: bool,
    pub is_no_number: bool,
    pub is_collection: bool,
    pub is_tags: bool,
}

impl Nature {
    pub fn of(ty: BaseType) -> Self {
        use BaseType::*;
        Self {
            is_speaker: ty == Speaker,
            is_no_number: !matches!(ty, Int | Float | Any),
            is_collection: matches!(ty, Set | List),
            is_tags: ty == Tags,
        }
    }

    pub fn of_part(part: Part, code: &Code) -> Self {
        use OpCode::*;
        let op = code.ops.at(part.a);
        let is_shown_by_name = op.code() == Name
            || op.code() == Collective && op.mode == format::Collective::Shown as u8;
        let ty = match part.kind() {
            PartKind::List => BaseType::List,
            // Format 1 left it out.
            PartKind::Value | PartKind::Grouped if part.b != 0 => BaseType::from_byte(part.b as u8),
            _ if matches!(op.code(), Read | Local | Temp | Argument | Apply) => {
                BaseType::from_byte(op.mode)
            }
            _ => BaseType::Any,
        };
        let named = Self {
            is_speaker: op.code() == Name,
            is_no_number: is_shown_by_name,
            ..Self::default()
        };
        Self::of(ty).with(named)
    }

    pub fn with(self, other: Self) -> Self {
        Self {
            is_speaker: self.is_speaker || other.is_speaker,
            is_no_number: self.is_no_number || other.is_no_number,
            is_collection: self.is_collection || other.is_collection,
            is_tags: self.is_tags || other.is_tags,
        }
    }
}
