//! The records of one compiled module.

use super::{NONE, Run, byte_enums, records};

records! {
    /// What is known of the module as a whole.
    Header {
        name: Run,
        /// The file that faults name.
        file: Run,
        /// Earlier names, one to a line.
        was: Run,
        /// The section at which a talk starts.
        start: u32,
        /// The [`Detail`] with the module's data.
        detail: u32,
        /// Lists of nodes that would otherwise need a search.
        on_ends: u32,
        patches: u32,
        offers: u32,
        /// For each [`SymbolKind`], where its symbols end.
        symbol_ends: [u32; 12],
    }

    /// A statement, or the root of a section, `on end`, phrase, use or patch.
    /// Nodes are in source order, so a node's first child follows it.
    Node {
        kind: u8,
        flags: u8,
        /// The length of plain text.
        len: u16,
        parent: u32,
        /// The index after the node's last descendant.
        end: u32,
        /// See [`NodeKind`].
        a: u32,
        detail: u32,
    }

    /// A node's attributes. Nodes with equal attributes share one.
    Detail {
        condition: u32,
        /// A line's speaker, a choice's or menu's `needs`, the argument list of a jump or call,
        /// the place for a command's answer, or the import that an override targets.
        operand: u32,
        /// Whether a picked choice is spoken. On a `reword` or `replace`, its `over` stamp.
        say: u32,
        priority: i32,
        data: Run,
        once: u8,
    }

    /// One step of an expression.
    Op {
        code: u8,
        /// A [`Type`], [`Binary`] or [`Function`]; see [`OpCode`].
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

    /// A statement's id: up to eight bytes padded with zeros, or `0xFF` and a place in the pool.
    Id {
        bytes: [u8; 8],
    }

    /// Something that the module declares. Symbols are sorted by kind, then by name.
    Symbol {
        kind: u8,
        scope: u8,
        /// The type of a value or of an answer.
        ty: u8,
        name: Run,
        /// A value's type, `(int, text) -> bool`, an enum's variants, a character's display
        /// name, or the module that a use refers to.
        signature: Run,
        /// The names of parameters, separated by `, `.
        parameters: Run,
        /// Earlier names, one to a line.
        was: Run,
        /// The node of a section, phrase or use, a character's [`Detail`], or else an expression:
        /// the first value, definition, default or stand-in.
        value: u32,
        line: u32,
    }

    /// A name that the linker resolves for each instance of the module.
    Import {
        /// A [`SymbolKind`], or [`Import::STATEMENT`].
        kind: u8,
        root: u8,
        /// Nonzero for the target of an override, which is looked up when that is applied.
        overridden: u8,
        /// For [`Root::Module`] and [`Root::Patched`].
        module: Run,
        /// The uses to go down through, separated by dots.
        path: Run,
        /// Empty for the section at which a module starts.
        name: Run,
        /// What the importer was compiled against.
        signature: Run,
        line: u32,
    }
}

byte_enums! {
    /// What a node is, and the meaning of [`Node::a`].
    NodeKind {
        Damaged,
        /// Its number among the module's section symbols.
        Section,
        OnEnd,
        /// Its text: an offset in the pool, or with [`Node::RICH`] its first part.
        Line,
        /// Its text.
        Choice,
        /// Its text.
        Phrase,
        Menu,
        /// Its [`PickMode`].
        Pick,
        /// The first `else`. Each `else` is a child of its `if`, after the block.
        If,
        /// The next `else`.
        Else,
        /// Its target: a node, with [`IMPORTED`] an import, or see [`Node::COMPUTED`].
        Jump,
        /// Its target.
        Call,
        /// Its target.
        Offer,
        Return,
        /// The outcome's expression.
        End,
        /// An [`OpCode::Assign`].
        Set,
        /// An [`OpCode::Ask`].
        Do,
        /// A list of each argument's name, type and value. Its children are overrides.
        Use,
        /// The constant that names the patched module. Its children are overrides.
        Patch,
        /// Its text.
        Reword,
        Replace,
        Before,
        After,
        Extend,
        Guard,
        /// Its one child is the new jump.
        Redirect,
        Remove,
    }

    PickMode {
        First,
        Random,
        Sequence,
        Cycle,
        Shuffle,
        Best,
    }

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

    /// The type of a value.
    Type {
        Any,
        Bool,
        Int,
        Float,
        Text,
        Speaker,
        Enum,
        /// The answer of a command that has none.
        Nothing,
        Section,
        Tags,
    }

    /// For how long, or for whom, a variable or once-mark is kept.
    Scope {
        Playthrough,
        Talk,
        Npc,
        Player,
        /// Shared by all uses of the module.
        Game,
    }

    SymbolKind {
        Global,
        Extern,
        Query,
        Command,
        Enum,
        Character,
        Var,
        Let,
        Param,
        Phrase,
        Section,
        Use,
    }

    /// Where the search for an [`Import`] begins.
    Root {
        /// Among what is visible everywhere.
        Global,
        /// At the importing module.
        Home,
        /// At the shared copy of a module.
        Module,
        /// At whichever use of a patched module is playing.
        Patched,
    }
}

/// Set in a target that is an import, not a node of the same module.
pub const IMPORTED: u32 = 1 << 31;

impl Node {
    /// The text is a run of parts.
    pub const RICH: u8 = 1;
    /// It has a condition or a once-mark.
    pub const GUARDED: u8 = 2;
    /// The world remembers that it was seen.
    pub const TRACKED: u8 = 4;
    pub const FALLBACK: u8 = 8;
    /// It has no row of its own: a menu with no `menu` line, or the `->` at the end of a choice.
    pub const IMPLIED: u8 = 16;
    /// It has no later sibling.
    pub const LAST: u8 = 32;
    /// It is a menu, `pick` or `if` whose id the writer gave.
    pub const NAMED: u8 = 64;
    /// It is a jump or call whose target is an expression.
    pub const COMPUTED: u8 = 128;

    pub(crate) const DAMAGED: Self =
        Self { kind: 0, flags: Self::LAST, len: 0, parent: NONE, end: 0, a: NONE, detail: 0 };

    #[inline(always)]
    pub fn kind(self) -> NodeKind {
        NodeKind::from_byte(self.kind)
    }

    /// Given the node's own index.
    #[inline(always)]
    pub(crate) fn first_child(self, own: u32) -> u32 {
        if self.end > own.saturating_add(1) { own + 1 } else { NONE }
    }

    #[inline(always)]
    pub(crate) fn next(self) -> u32 {
        if self.has(Self::LAST) { NONE } else { self.end }
    }

    #[inline(always)]
    pub fn has(self, flag: u8) -> bool {
        self.flags & flag != 0
    }
}

impl NodeKind {
    pub fn has_text(self) -> bool {
        matches!(self, Self::Line | Self::Choice)
    }

    /// Whether play never goes on to the next statement.
    pub fn leaves(self) -> bool {
        matches!(self, Self::Jump | Self::Return | Self::End)
    }
}

impl Detail {
    /// No attributes. Every module's first detail is this one.
    pub const BARE: Self = Self {
        condition: NONE,
        operand: NONE,
        say: NONE,
        priority: 0,
        data: Run { start: 0, len: 0 },
        once: 0,
    };
}

/// When, and for whom, a statement is spent.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Once {
    pub scope: Scope,
    pub when_shown: bool,
}

impl Once {
    /// Whether having been seen does not tell the whole story.
    #[inline]
    pub fn needs_mark(self) -> bool {
        self.when_shown || self.scope != Scope::Playthrough
    }

    pub fn to_byte(self) -> u8 {
        (self.scope as u8) << 2 | u8::from(self.when_shown) << 1 | 1
    }

    #[inline]
    pub fn from_byte(byte: u8) -> Option<Self> {
        (byte != 0).then(|| Self { scope: Scope::from_byte(byte >> 2), when_shown: byte & 2 != 0 })
    }
}

impl Op {
    pub fn new(code: OpCode, mode: u8, a: u32, b: u32) -> Self {
        Self { code: code as u8, mode, a, b }
    }

    /// A bool, int or float, given as its 64 bits.
    pub fn number(ty: Type, bits: u64) -> Self {
        Self::new(OpCode::Constant, ty as u8, bits as u32, (bits >> 32) as u32)
    }

    pub fn text(text: Run) -> Self {
        Self::new(OpCode::Constant, Type::Text as u8, text.start, text.len)
    }

    #[inline(always)]
    pub fn code(self) -> OpCode {
        OpCode::from_byte(self.code)
    }

    #[inline(always)]
    pub fn bits(self) -> u64 {
        u64::from(self.a) | u64::from(self.b) << 32
    }

    #[inline(always)]
    pub fn run(self) -> Run {
        Run { start: self.a, len: self.b }
    }
}

impl Part {
    #[inline(always)]
    pub fn kind(self) -> PartKind {
        PartKind::from_byte(self.kind)
    }

    #[inline(always)]
    pub fn run(self) -> Run {
        Run { start: self.a, len: self.b }
    }
}

impl Id {
    const POOLED: u8 = 0xFF;

    /// The id itself, if it is short enough.
    pub fn inline(id: &[u8]) -> Option<Self> {
        let mut bytes = [0; 8];
        bytes.get_mut(..id.len())?.copy_from_slice(id);
        Some(Self { bytes })
    }

    pub fn pooled(place: Run) -> Self {
        let bits = u64::from(place.start) << 32 | u64::from(place.len & 0xFF_FFFF) << 8;
        Self { bytes: (bits | u64::from(Self::POOLED)).to_le_bytes() }
    }

    #[inline]
    pub fn place(self) -> Option<Run> {
        let bits = u64::from_le_bytes(self.bytes);
        (self.bytes[0] == Self::POOLED)
            .then_some(Run { start: (bits >> 32) as u32, len: bits as u32 >> 8 })
    }

    /// The bytes of an inline id, without their padding.
    #[inline]
    pub fn unpadded(bytes: &[u8; 8]) -> &[u8] {
        &bytes[..8 - u64::from_le_bytes(*bytes).leading_zeros() as usize / 8]
    }
}

impl Symbol {
    pub fn kind(self) -> SymbolKind {
        SymbolKind::from_byte(self.kind)
    }

    pub fn scope(self) -> Scope {
        Scope::from_byte(self.scope)
    }

    pub fn ty(self) -> Type {
        Type::from_byte(self.ty)
    }
}

impl SymbolKind {
    /// Whether it is visible in every module.
    pub fn is_global(self) -> bool {
        self <= Self::Character
    }

    /// The first of the kinds that cannot share a name.
    pub fn namespace(self) -> Self {
        match self {
            Self::Extern => Self::Global,
            Self::Command => Self::Query,
            Self::Let | Self::Param | Self::Phrase => Self::Var,
            other => other,
        }
    }

    /// The word that declares it.
    pub fn word(self) -> &'static str {
        const WORDS: [&str; 12] = [
            "global",
            "extern",
            "query",
            "command",
            "enum",
            "character",
            "var",
            "let",
            "param",
            "phrase",
            "section",
            "use",
        ];
        WORDS[self as usize]
    }
}

impl Import {
    /// The `kind` of an import that names a statement by its id.
    pub const STATEMENT: u8 = u8::MAX;
}

impl Type {
    /// The type that a signature spells. Any other word names an enum.
    pub fn named(word: &str) -> Self {
        let plain = Self::ALL.iter().find(|&&ty| ty != Self::Enum && ty.word() == word);
        plain.copied().unwrap_or(Self::Enum)
    }

    pub fn word(self) -> &'static str {
        ["any", "bool", "int", "float", "text", "speaker", "enum", "", "section", "tags"]
            [self as usize]
    }

    /// What fits the type, in a writer's words.
    pub fn described(self) -> &'static str {
        match self {
            Self::Any => "any value",
            Self::Bool => "true or false",
            Self::Int => "a whole number",
            Self::Float => "a number",
            Self::Text => "text",
            Self::Speaker => "a speaker",
            Self::Enum => "an enum's variant",
            Self::Nothing => "nothing",
            Self::Section => "a section",
            Self::Tags => "a set of tags",
        }
    }

    /// Whether a value fits in 64 bits.
    pub fn is_scalar(self) -> bool {
        matches!(self, Self::Bool | Self::Int | Self::Float)
    }
}

/// The parameter types and the answer type in `(int, text) -> bool`.
/// A value's signature is all answer.
pub fn split_signature(signature: &str) -> (impl Iterator<Item = &str>, &str) {
    let callable = signature.strip_prefix('(').and_then(|rest| rest.split_once(')'));
    let (parameters, answer) = callable.unwrap_or(("", signature));
    (split_names(parameters), answer.trim_start_matches(" -> "))
}

/// The items of a list that is separated by `, `.
pub fn split_names(names: &str) -> impl Iterator<Item = &str> {
    names.split(", ").filter(|name| !name.is_empty())
}
