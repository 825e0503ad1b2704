//! The records that the linker writes: how modules are joined into one story.

use super::{BaseType, Code, NONE, Node, Run, Scope, Symbol, SymbolKind, byte_enums, records};

records! {
    /// How much state a world holds.
    Totals {
        mark_words: u32,
        sections: u32,
    }

    /// A module's place in the story. Members are sorted by name.
    Member {
        /// For a mod's module, `mod:module`.
        name: Run,
    }

    /// One use of a module. Instance `n` is the shared copy of module `n`.
    Instance {
        role: u8,
        module: u32,
        /// The instance that uses it, or that a layer patches.
        parent: u32,
        /// The `use` symbol in the parent's module.
        symbol: u32,
        /// The instances of its own uses lie together, in the order of their symbols.
        first_use: u32,
        first_binding: u32,
        first_variable: u32,
        first_mark_word: u32,
        first_section: u32,
        splices: Run,
    }

    /// A node, as one instance sees it.
    Pos {
        instance: u32,
        node: u32,
    }

    /// What an import means for one instance.
    Binding {
        kind: u8,
        ty: u8,
        scope: u8,
        a: u32,
        b: u32,
    }

    /// A declaration in some instance.
    Declared {
        instance: u32,
        symbol: u32,
    }

    /// The instance in which a module's patch runs, for one patched instance. Sorted.
    Layer {
        patched: u32,
        module: u32,
        instance: u32,
    }

    /// A `pick … from` or an `offer from`. They are sorted by module and node.
    Drawing {
        module: u32,
        /// Its pool's place among the pools.
        pool: u32,
        /// The number of its child for the first member. The others follow.
        first_seat: u32,
        /// What each of those children plays as. Its `parent` is the row itself.
        seat: Node,
    }

    /// What overrides have made of one node. An instance's splices are sorted by node.
    Splice {
        node: u32,
        first_child: Pos,
        next: Pos,
        parent: Pos,
        /// The node whose text is shown.
        wording: Pos,
        /// The jump to take instead.
        redirect: Pos,
        /// A `guard` to pass, whose own splice may name another.
        guard: Pos,
        /// The override that removed or replaced it. It stays among its siblings, and is skipped.
        removed_by: Pos,
        /// The first statement that replaced it.
        successor: Pos,
        /// The node under whose id it is marked and saved.
        identity: Pos,
    }
}

byte_enums! {
    Role {
        /// The shared copy of a module with a required param: it cannot play, and only holds the
        /// module's `per game` marks.
        Dormant,
        Shared,
        Used,
        /// A patch, as applied to one instance. It has its own marks, and its module's variables.
        Layer,
    }

    /// What a [`Binding`] is, and the meaning of its `a` and `b`.
    BindingKind {
        Unbound,
        /// Variable `a`, a scalar of the playthrough.
        Cell,
        /// Variable `a`, of any other type or scope.
        Stored,
        /// Expression `b` of instance `a`: a param.
        Constant,
        /// Symbol `b` of instance `a`: a `let`.
        Derived,
        /// Global `a`: a query, command, extern or enum.
        Host,
        /// Node `b` of instance `a`: a target or a phrase.
        Node,
        /// Parameter `b` of the running section, which an override borrows.
        Local,
        /// Temp `b` of instance `a`, likewise.
        Temp,
    }
}

/// The children that stand for a pool's members are in no module. They are numbered from here on.
pub(crate) const FIRST_SEAT: u32 = 1 << 30;

impl Pos {
    pub const NONE: Self = Self { instance: NONE, node: NONE };

    #[inline]
    pub fn is_some(self) -> bool {
        self.node != NONE
    }

    /// Another node of the same instance.
    #[inline]
    pub fn at(self, node: u32) -> Self {
        if node == NONE { Self::NONE } else { Self { instance: self.instance, node } }
    }
}

impl Instance {
    pub(crate) const DAMAGED: Self = Self::new(Role::Dormant, NONE, NONE, NONE);

    pub(crate) const fn new(role: Role, module: u32, parent: u32, symbol: u32) -> Self {
        Self {
            role: role as u8,
            module,
            parent,
            symbol,
            first_use: NONE,
            first_binding: 0,
            first_variable: 0,
            first_mark_word: 0,
            first_section: 0,
            splices: Run { start: 0, len: 0 },
        }
    }

    pub fn role(self) -> Role {
        Role::from_byte(self.role)
    }

    /// How many words of a world's seen bits are this instance's.
    pub(crate) fn mark_words(self, code: &Code) -> u32 {
        if self.role() == Role::Dormant { 0 } else { code.nodes.len().div_ceil(64) as u32 }
    }

    /// How many of a world's visit counts are this instance's.
    pub(crate) fn sections(self, code: &Code) -> u32 {
        if self.plays_sections() { code.symbols_of(SymbolKind::Section).len() as u32 } else { 0 }
    }

    pub fn plays_sections(self) -> bool {
        matches!(self.role(), Role::Shared | Role::Used)
    }
}

impl Binding {
    pub(crate) fn new(kind: BindingKind, a: u32, b: u32) -> Self {
        Self { kind: kind as u8, a, b, ..Self::default() }
    }

    /// A param of instance `owner`: what its user passes, or else the default.
    pub(crate) fn param(
        owner: u32,
        instance: Instance,
        user: Option<&Code>,
        name: &str,
        param: Symbol,
    ) -> Self {
        match user.and_then(|user| {
            user.use_arguments(instance.symbol).find(|passed| super::forms::same(passed.0, name))
        }) {
            Some((_, _, value)) => Self::new(BindingKind::Constant, instance.parent, value),
            None => Self::new(BindingKind::Constant, owner, param.value),
        }
    }

    #[inline]
    pub(crate) fn is_cell(ty: BaseType, scope: Scope) -> bool {
        ty.is_scalar() && scope == Scope::Playthrough
    }

    pub(crate) fn variable(variable: u32, symbol: Symbol) -> Self {
        let is_cell = Self::is_cell(symbol.ty(), symbol.scope());
        let kind = if is_cell { BindingKind::Cell } else { BindingKind::Stored };
        Self { ty: symbol.ty, scope: symbol.scope, ..Self::new(kind, variable, 0) }
    }

    #[inline]
    pub fn kind(self) -> BindingKind {
        BindingKind::from_byte(self.kind)
    }

    #[inline]
    pub fn pos(self) -> Pos {
        Pos { instance: self.a, node: self.b }
    }
}

impl Splice {
    /// A node just as its module has it.
    pub(crate) fn as_written(code: &Code, pos: Pos) -> Self {
        let node = code.nodes.at(pos.node);
        Self {
            node: pos.node,
            first_child: pos.at(node.first_child(pos.node)),
            next: pos.at(node.next()),
            parent: pos.at(node.parent),
            wording: pos,
            redirect: Pos::NONE,
            guard: Pos::NONE,
            removed_by: Pos::NONE,
            successor: Pos::NONE,
            identity: pos,
        }
    }
}
