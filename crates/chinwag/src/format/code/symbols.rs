//! The records of what a module declares and imports.

use crate::format::{Run, byte_enums, records};

records! {
    /// What is known of the module as a whole.
    Header {
        name: Run,
        /// The file that faults name.
        file: Run,
        /// Earlier names, one to a line; then `@old new` or `module@old new` for each earlier id of a
        /// statement.
        was: Run,
        /// The section at which a talk starts.
        start: u32,
        /// The `Detail` with the module's data.
        detail: u32,
        /// Lists of nodes that would otherwise need a search.
        on_ends: u32,
        patches: u32,
        offers: u32,
        /// For each [`SymbolKind`], where its symbols end.
        symbol_ends: [u32; 13],
        /// The list of the sections that are in a pool, and of the rows that take from one.
        pooling: u32,
        /// Nonzero if any row has a `[cooldown]`.
        has_cooldowns: u8,
        /// Nonzero if the cases of phrases go into voice keys. In format 1 they did not.
        keys_phrases: u8,
    }

    /// Something that the module declares. Symbols are sorted by kind, then by name.
    Symbol {
        kind: u8,
        /// A `global let` or `global phrase` has [`Scope::Game`].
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
        /// The node of a section, phrase or use, a character's `Detail`, the list of an enum's shown
        /// names as phrases, or else an expression: the first value, definition, default or stand-in.
        value: u32,
        line: u32,
        /// Nonzero if it is marked `[#grammar]`.
        is_grammar: u8,
    }

    /// A name that the linker resolves for each instance of the module.
    Import {
        /// A [`SymbolKind`], or [`Import::STATEMENT`].
        kind: u8,
        root: u8,
        /// Nonzero for what is looked up when an override is applied: see [`Import::TARGET`].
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
    /// What a value is held as: its [`Type`](crate::view::Type), less any name or arguments.
    BaseType {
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
        Set,
        List,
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
        Pool,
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

impl Symbol {
    pub fn kind(self) -> SymbolKind {
        SymbolKind::from_byte(self.kind)
    }

    pub fn scope(self) -> Scope {
        Scope::from_byte(self.scope)
    }

    /// Whether it is visible in every module.
    pub fn is_global(self) -> bool {
        self.kind().is_global_in(self.scope())
    }

    pub fn ty(self) -> BaseType {
        BaseType::from_byte(self.ty)
    }
}

impl Scope {
    /// Whether it lasts for the playthrough, and is the same whoever is talking.
    #[inline]
    pub fn is_for_all(self) -> bool {
        matches!(self, Self::Playthrough | Self::Game)
    }
}

impl SymbolKind {
    /// Whether all of its kind are visible in every module.
    pub fn is_global(self) -> bool {
        self <= Self::Character || self == Self::Pool
    }

    /// Whether one with this scope is visible in every module.
    pub fn is_global_in(self, scope: Scope) -> bool {
        self.is_global() || matches!(self, Self::Let | Self::Phrase) && scope == Scope::Game
    }

    /// As [`Self::namespace`], among what is visible in every module.
    pub fn global_namespace(self) -> Self {
        if self.namespace() == Self::Var { Self::Global } else { self.namespace() }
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
        const WORDS: [&str; 13] = [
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
            "pool",
        ];
        WORDS[self as usize]
    }
}

impl Import {
    /// The `kind` of an import that names a statement by its id.
    pub const STATEMENT: u8 = u8::MAX;
    /// The `overridden` of an override's target. What the override borrows comes straight after it.
    pub const TARGET: u8 = 1;
    /// That of a parameter, temp or item that is borrowed.
    pub const BORROWED: u8 = 2;
    pub const BORROWED_AND_SET: u8 = 3;
}

impl BaseType {
    /// The type that a signature spells. Any other word names an enum.
    pub fn named(word: &str) -> Self {
        // The first letters tell most apart, and each query's answer is checked through here.
        let is_it = |ty: &&Self| {
            let own = ty.word();
            own.bytes().next() == word.bytes().next()
                && if ty.is_collection() {
                    word.starts_with(own)
                } else {
                    own == word && **ty != Self::Enum
                }
        };
        Self::ALL.iter().find(is_it).copied().unwrap_or(Self::Enum)
    }

    /// Whether it is a set or a list.
    pub fn is_collection(self) -> bool {
        matches!(self, Self::Set | Self::List)
    }

    pub fn word(self) -> &'static str {
        match self {
            Self::Any => "any",
            Self::Bool => "bool",
            Self::Int => "int",
            Self::Float => "float",
            Self::Text => "text",
            Self::Speaker => "speaker",
            Self::Enum => "enum",
            Self::Nothing => "",
            Self::Section => "section",
            Self::Tags => "tags",
            Self::Set => "set of ",
            Self::List => "list of ",
        }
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
            Self::Set => "a set",
            Self::List => "a list",
        }
    }

    /// Whether a value fits in 64 bits.
    pub fn is_scalar(self) -> bool {
        match self {
            Self::Bool | Self::Int | Self::Float => true,
            Self::Any | Self::Text | Self::Speaker | Self::Enum => false,
            Self::Nothing | Self::Section | Self::Tags | Self::Set | Self::List => false,
        }
    }
}

/// The items of a list that is separated by `, `. A comma within `<…>` is part of its item, so that
/// a type can have arguments.
pub fn split_list(mut rest: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let mut depth = 0u32;
        let end = rest.bytes().position(|byte| {
            depth = (depth + u32::from(byte == b'<')).saturating_sub(u32::from(byte == b'>'));
            byte == b',' && depth == 0
        });
        let (item, after) = rest.split_at(end.unwrap_or(rest.len()));
        rest = after.strip_prefix(',').unwrap_or(after).trim_start();
        Some(item).filter(|item| !item.is_empty())
    })
}
