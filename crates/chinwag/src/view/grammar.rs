//! The globals by which a translation may choose, though its source does not name them.

use super::renames::Among;
use super::{Declared, Enumeration, Linked, Source, SymbolKind, Type};

impl<'s> Linked<'s> {
    /// The `global`, `extern` or `global let` that a language file knows by a name.
    pub(super) fn find_grammar(&'s self, name: &str) -> Option<Declared<'s>> {
        let kinds = [SymbolKind::Global, SymbolKind::Extern, SymbolKind::Let];
        let found = kinds.into_iter().find_map(|kind| self.find_global(kind, name));
        Some(self.global(found.or_else(|| self.find_renamed(Among::Globals, name))?))
    }
}

impl<'s> Declared<'s> {
    /// Where the value of a `global`, `extern` or `global let` comes from.
    pub fn global_source(self) -> Source<'s> {
        let (story, kind) = (self.instance.story, self.kind());
        match (story.find_global(kind, self.name()), self.value()) {
            (Some(index), _) if kind == SymbolKind::Global => {
                Source::Variable(story.variable(index))
            }
            (Some(index), _) if kind == SymbolKind::Extern => Source::Extern(index),
            (_, Some(value)) if kind == SymbolKind::Let => Source::Let { declared: self, value },
            _ => Source::Unbound,
        }
    }

    /// The enum whose variant it holds.
    pub(super) fn variant_of(self) -> Option<Enumeration<'s>> {
        let Type::Enum(name) = self.ty() else { return None };
        self.instance.story.find_enum(name)
    }
}
