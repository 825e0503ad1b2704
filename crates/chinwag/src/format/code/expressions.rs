//! The records of expressions, and of the texts that hold them.

use super::{BaseType, PickMode};
use crate::format::{Run, byte_enums, records};

records! {
    /// One step of an expression.
    Op {
        code: u8,
        /// A [`BaseType`], [`Binary`], [`Function`] or [`Collective`]; see [`OpCode`].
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

    /// A key with a constant: data for the host, or part of a markup tag. Data that is worked out
    /// has an [`OpCode::Fit`] of its expression instead.
    Datum {
        key: Run,
        value: Op,
    }

    /// A `temp`, or the item of a `[for]`. After an item comes one for the items that are left.
    Temp {
        name: Run,
        ty: Run,
        /// The first statement to declare it.
        node: u32,
        /// For an item, the expression that gives them all.
        items: u32,
        /// A [`TempRole`].
        role: u8,
    }

    /// The words after an item of a list, and after all that follow it. A language has four for each [`Joint`]: for a list
    /// of two, and for the start, middle and end of a longer one.
    ListPattern {
        between: Run,
        after: Run,
    }

    /// Other words to put before the last item of a list, if that sorts in a range: Spanish has
    /// `e` for `y` before an `i`.
    ListChange {
        joint: u8,
        from: Run,
        until: Run,
        between: Run,
    }

    /// How a language writes numbers.
    NumberStyle {
        decimal: Run,
        group: Run,
        minus: Run,
        /// How many digits are in the last group of the whole part, and in each of the others.
        last_group: u8,
        other_groups: u8,
        /// With fewer digits than this before the last group, a number is not grouped.
        least_before: u8,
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
        /// Temp `a`, whose type is in `mode`.
        Temp,
        /// Parameter `a` of the `let` or phrase that is being worked out.
        Argument,
        /// The `let` or phrase of import `a`, with the list `b`.
        Apply,
        /// Called with the list `b`. Import `a` is the enum, if it needs one.
        Collective,
        /// The parameter, temp or item that an override borrows as import `a`. Its type is in `mode`.
        Borrowed,
    }

    /// What a [`Temp`] holds.
    TempRole {
        Declared,
        Item,
        /// The items that a `[for]` has yet to take, the next one last.
        Rest,
    }

    /// A function of sets, lists or the order of an enum.
    Collective {
        /// `set(a, b)`.
        Set,
        /// `list(a, b)`.
        List,
        All,
        Range,
        Count,
        First,
        Last,
        At,
        Random,
        Common,
        /// A collection, and then an item or another collection.
        Add,
        /// Likewise. From a list it takes the first of each.
        Remove,
        /// An item or collection, and then the collection that may hold it.
        Within,
        Equal,
        /// A variant's place in its enum.
        Place,
        /// The variant at a place.
        Variant,
        /// Its argument, which is a variant or holds some. A text shows those by their shown names.
        Shown,
    }

    /// The word between the items of a list in prose.
    Joint {
        And,
        Or,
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
        Contains,
    }

    /// What a [`Part`] is, and the meaning of its `a` and `b`.
    PartKind {
        /// Opens a text: the index after its last part, and a fingerprint of its source.
        Start,
        /// A place in the pool.
        Literal,
        /// An expression, and the [`BaseType`] of its value.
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
        /// An expression, and a [`Joint`].
        List,
        /// As `Select`, by whether the expression holds. Its cases are `true` and `other`.
        If,
        /// See [`Part::variety`]; and the index after the last branch. Each branch is a `Case` whose
        /// constant is its number from 1, as text.
        Variety,
        /// As `Value`, for `{n, number}`.
        Grouped,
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

/// How many branches one `{cycle …}` or the like may have.
pub const MAX_BRANCHES: usize = 64;
/// How many of those one text may have.
pub const MAX_VARIETIES: usize = 100;

impl Part {
    /// The `a` of a variety. `number` is its place among those of its text, or in a language file a blank.
    pub fn variety(mode: PickMode, number: u32) -> u32 {
        number << 8 | mode as u32
    }

    /// What [`Self::variety`] was given.
    #[inline]
    pub fn as_variety(self) -> (PickMode, u32) {
        (PickMode::from_byte(self.a as u8), self.a >> 8)
    }

    /// Whether its `a` is an expression, or in a language file a blank.
    pub fn has_value(self) -> bool {
        use PartKind::*;
        matches!(self.kind(), Value | Plural | Ordinal | Select | List | If | Grouped)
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
