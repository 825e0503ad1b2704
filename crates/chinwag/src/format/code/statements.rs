//! The records of statements.

use super::Scope;
use crate::format::{NONE, Run, byte_enums, records};

records! {
    /// A statement, or the root of a section, `on end`, phrase, use or patch.
    /// Nodes are in source order, so a node's first child follows it.
    Node {
        kind: u8,
        flags: u16,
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
        /// A line's speaker, a choice's or menu's `needs`, the argument list of a jump, call or
        /// offer, the place for a command's answer, the constant that spells the type of a
        /// `return`, the import that an override targets, the import of a pick's pool, or the list of
        /// those of a section's pools.
        operand: u32,
        /// Whether a picked choice is spoken. On a `reword` or `replace`, its `over` stamp. On a
        /// call that keeps a value, an `OpCode::Assign` of the place and of the spelled type.
        say: u32,
        priority: i32,
        data: Run,
        once: u8,
        /// With [`Node::EACH`], the temp that is its item.
        item: u32,
        /// One more than its `[cooldown]`, or 0 if it has none.
        cooldown: u32,
        /// Likewise for its `[weight]`.
        weight: u32,
    }

    /// A statement's id: up to eight bytes padded with zeros, or `0xFF` and a place in the pool.
    Id {
        bytes: [u8; 8],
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
        /// The expression that it gives.
        Return,
        /// The outcome's expression.
        End,
        /// An `OpCode::Assign`.
        Set,
        /// An `OpCode::Ask`.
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
        Rarest,
        Specific,
        /// That of `offer from`, which stands in a menu and takes all its children.
        Every,
    }
}

impl PickMode {
    /// Whether its choice depends on what it has chosen before.
    pub fn has_memory(self) -> bool {
        !matches!(self, Self::First | Self::Random | Self::Every)
    }

    /// Whether it takes the highest priority, and leaves nothing to chance.
    pub fn goes_by_standing(self) -> bool {
        matches!(self, Self::Best | Self::Specific)
    }
}

/// Set in a target that is an import, not a node of the same module.
pub const IMPORTED: u32 = 1 << 31;

impl Node {
    /// The text is a run of parts.
    pub const RICH: u16 = 1;
    /// It has a condition, a once-mark or a `[for]`.
    pub const GUARDED: u16 = 2;
    /// The world remembers that it was seen.
    pub const TRACKED: u16 = 4;
    pub const FALLBACK: u16 = 8;
    /// It has no row of its own: a menu with no `menu` line, or the `->` at the end of a choice.
    pub const IMPLIED: u16 = 16;
    /// It has no later sibling.
    pub const LAST: u16 = 32;
    /// It is a menu, `pick` or `if` whose id the writer gave.
    pub const NAMED: u16 = 64;
    /// It is a jump or call whose target is an expression.
    pub const COMPUTED: u16 = 128;
    /// It has a `[for]`.
    pub const EACH: u16 = 256;
    /// It has a `[for]`, and is no choice.
    pub const REPEATS: u16 = 512;
    /// Some of its data is worked out.
    pub const LIVE_DATA: u16 = 1024;
    /// The next line is added to it.
    pub const RUNS_ON: u16 = 2048;
    /// With [`Self::RUNS_ON`]: no blank goes between the two.
    pub const TIGHT: u16 = 4096;
    /// It is a `+` row, whose speaker is an `OpCode::Speaker`; or the `reword` of one.
    pub const CONTINUES: u16 = 32768;

    pub(crate) const DAMAGED: Self =
        Self { kind: 0, flags: Self::LAST, len: 0, parent: NONE, end: 0, a: NONE, detail: 0 };

    /// What a `replace` with guards plays as: an `if` that has no condition of its own.
    pub(crate) const GROUP: Self =
        Self { kind: NodeKind::If as u8, flags: Self::IMPLIED, ..Self::DAMAGED };

    #[inline]
    pub fn kind(self) -> NodeKind {
        NodeKind::from_byte(self.kind)
    }

    /// Given the node's own index.
    #[inline]
    pub(crate) fn first_child(self, own: u32) -> u32 {
        if self.end > own.saturating_add(1) { own + 1 } else { NONE }
    }

    #[inline]
    pub(crate) fn next(self) -> u32 {
        if self.has(Self::LAST) { NONE } else { self.end }
    }

    #[inline]
    pub fn has(self, flag: u16) -> bool {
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
        item: 0,
        cooldown: 0,
        weight: 0,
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

    /// Whether having run at all spends it, for whoever that was.
    #[inline]
    pub fn is_lasting(self) -> bool {
        self.scope.is_for_all()
    }

    pub fn to_byte(self) -> u8 {
        (self.scope as u8) << 2 | u8::from(self.when_shown) << 1 | 1
    }

    #[inline]
    pub fn from_byte(byte: u8) -> Option<Self> {
        (byte != 0).then(|| Self { scope: Scope::from_byte(byte >> 2), when_shown: byte & 2 != 0 })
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
    pub(crate) fn unpadded(bytes: &[u8; 8]) -> &[u8] {
        &bytes[..8 - u64::from_le_bytes(*bytes).leading_zeros() as usize / 8]
    }
}
