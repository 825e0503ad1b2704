//! The records of expressions, and of the texts that hold them.

use super::BaseType;
use crate::format::{Run, byte_enums, records};

records! {
    /// One step of an expression.
    Op {
        code: u8,
        /// A [`BaseType`], [`Binary`] or [`Function`]; see [`OpCode`].
        mode: u8,
        a: u32,
        b: u32,
    }

    /// One piece of a text that is not plain.
    Part {
        kind: u8,
        a: u32,
        b: u32,
    }

    /// A key with a constant: data for the host, or part of a markup tag.
    Datum {
        key: Run,
        value: Op,
    }
}

byte_enums! {
    /// What an [`Op`] does with its `a` and `b`.
    OpCode {
        Damaged,
        /// Of the type in `mode`: the low and high half of a number, or a place in the pool.
        Constant,
        /// The value of import `a`, whose type is in `mode`.
        Read,
        /// The value of import `a`, as kept for the speaker that `b` gives.
        ReadOf,
        /// Parameter `a` of the running section.
        Local,
        Npc,
        Player,
        /// Whoever speaks the line being worked out.
        Speaker,
        Not,
        And,
        Or,
        Binary,
        /// The list `b` holds the condition and the two results.
        Conditional,
        /// Called with the list `b`.
        Function,
        /// Makes `a` fit the type in `mode`, or faults.
        Fit,
        /// The query or command of import `a`, with the list `b`.
        Ask,
        /// Of target `a`.
        Seen,
        Visits,
        Available,
        Offered,
        /// The display name of speaker `a`.
        Name,
        /// The datum of speaker `a` whose key is constant `b`.
        Field,
        /// Stores `b` in the place that `a` reads.
        Assign,
        /// Target `a`, as a value.
        Section,
    }

    Binary {
        Add,
        Subtract,
        Multiply,
        Divide,
        Remainder,
        Equal,
        NotEqual,
        Less,
        LessOrEqual,
        Greater,
        GreaterOrEqual,
        In,
        AddTags,
        RemoveTags,
    }

    Function {
        Random,
        Min,
        Max,
        Abs,
        Clamp,
        Floor,
        Ceil,
        Round,
        Sqrt,
        Pow,
        Int,
        Float,
        Text,
        Bool,
        BitAnd,
        BitOr,
        BitXor,
    }

    /// What a [`Part`] is, and the meaning of its `a` and `b`.
    PartKind {
        /// Opens a text: the index after its last part, and a fingerprint of its source.
        Start,
        /// A place in the pool.
        Literal,
        /// An expression.
        Value,
        /// A run of data: the tag's name and value, then its attributes.
        Open,
        Close,
        /// An expression, and the index after the last case.
        Plural,
        Ordinal,
        Select,
        /// Follows a plural at once: `a` is taken from the number.
        Offset,
        /// The constant to match, and the index after the case's parts. A plural's categories
        /// and `other` are text.
        Case,
        /// The `#` of the nearest plural.
        Number,
    }
}

impl Op {
    pub fn new(code: OpCode, mode: u8, a: u32, b: u32) -> Self {
        Self { code: code as u8, mode, a, b }
    }

    /// A bool, int or float, given as its 64 bits.
    pub fn number(ty: BaseType, bits: u64) -> Self {
        Self::new(OpCode::Constant, ty as u8, bits as u32, (bits >> 32) as u32)
    }

    pub fn text(text: Run) -> Self {
        Self::new(OpCode::Constant, BaseType::Text as u8, text.start, text.len)
    }

    #[inline]
    pub fn code(self) -> OpCode {
        OpCode::from_byte(self.code)
    }

    #[inline]
    pub fn bits(self) -> u64 {
        u64::from(self.a) | u64::from(self.b) << 32
    }

    #[inline]
    pub fn run(self) -> Run {
        Run { start: self.a, len: self.b }
    }
}

impl Part {
    /// Whether its `a` is an expression, or in a language file a blank.
    pub fn has_value(self) -> bool {
        use PartKind::*;
        matches!(self.kind(), Value | Plural | Ordinal | Select)
    }

    #[inline]
    pub fn kind(self) -> PartKind {
        PartKind::from_byte(self.kind)
    }

    #[inline]
    pub fn run(self) -> Run {
        Run { start: self.a, len: self.b }
    }
}
