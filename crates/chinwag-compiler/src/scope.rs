//! Everything that the modules of one project can see of each other, and of their game.

use std::borrow::Cow;
use std::cell::Cell;

use chinwag::view::{Signature, SymbolKind, Type, forms};
use chinwag_syntax::closest;
use rustc_hash::FxHashMap;

use crate::interface::{Decl, Interface};
use crate::plural::PluralRules;

/// Each suggestion reads every name, so a flood of errors gets only so many.
const SUGGESTIONS: u32 = 300;

/// A declaration: its module's place in [`Scope::interfaces`], and its own in that.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct DeclId {
    pub module: usize,
    pub index: usize,
}

pub(crate) struct Scope<'a> {
    /// The project's own, then for a mod those of the game.
    pub interfaces: Vec<&'a Interface>,
    own_count: usize,
    /// By whether they are the game's, and by name.
    modules: FxHashMap<(bool, &'a str), usize>,
    globals: FxHashMap<(SymbolKind, &'a str), DeclId>,
    /// The enums that have each variant.
    variants: FxHashMap<&'a str, Vec<&'a str>>,
    /// The keys of characters' data.
    pub fields: FxHashMap<&'a str, Type<'a>>,
    pub has_characters: bool,
    pub inferred: FxHashMap<DeclId, Type<'a>>,
    pub plurals: PluralRules<'a>,
    suggestions_left: Cell<u32>,
}

impl<'a> Scope<'a> {
    pub fn new(
        own: impl Iterator<Item = &'a Interface>,
        game: &[&'a Interface],
        plurals: PluralRules<'a>,
    ) -> Self {
        let mut interfaces: Vec<_> = own.collect();
        let own_count = interfaces.len();
        interfaces.extend(game);
        let mut scope = Self {
            interfaces: interfaces.clone(),
            own_count,
            modules: FxHashMap::default(),
            globals: FxHashMap::default(),
            variants: FxHashMap::default(),
            fields: FxHashMap::default(),
            has_characters: false,
            inferred: FxHashMap::default(),
            plurals,
            suggestions_left: Cell::new(SUGGESTIONS),
        };
        for (module, interface) in interfaces.into_iter().enumerate() {
            scope.modules.insert((module >= own_count, &interface.module), module);
            for (index, decl) in interface.globals() {
                // The linker reports declarations that disagree.
                let id = DeclId { module, index };
                if *scope.globals.entry((decl.kind.global_namespace(), &decl.name)).or_insert(id)
                    == id
                {
                    scope.index_global(decl);
                }
            }
        }
        scope
    }

    fn index_global(&mut self, decl: &'a Decl) {
        for variant in decl.variants() {
            self.variants.entry(variant).or_default().push(&decl.name);
        }
        self.has_characters |= decl.kind == SymbolKind::Character;
        for &(ref key, ty) in &decl.fields {
            self.fields
                .entry(key)
                .and_modify(|known| *known = known.join(ty).unwrap_or(Type::Any))
                .or_insert(ty);
        }
    }

    pub fn decl(&self, id: DeclId) -> &'a Decl {
        &self.interfaces[id.module].decls[id.index]
    }

    /// The module that `user` means by a name.
    pub fn module(&self, user: usize, name: &str) -> Option<usize> {
        let modules: &FxHashMap<(bool, &str), usize> = &self.modules;
        let find = |is_games| forms::find(name, |name| modules.get(&(is_games, name)).copied());
        find(false).filter(|_| user < self.own_count).or_else(|| find(true))
    }

    /// The module that is reached from `user` through uses, given as `gossip.inner`.
    pub fn used(&self, user: usize, path: &str) -> Option<usize> {
        path.split('.').filter(|alias| !alias.is_empty()).try_fold(user, |user, alias| {
            let interface = self.interfaces[user];
            self.module(user, &interface.decls[interface.find(SymbolKind::Use, alias)?].signature)
        })
    }

    pub fn global_ids(&self) -> impl Iterator<Item = DeclId> {
        self.globals.values().copied()
    }

    pub fn module_names(&self) -> impl Iterator<Item = &'a str> + use<'a, '_> {
        self.interfaces.iter().map(|interface| interface.module.as_str())
    }

    pub fn global(&self, kind: SymbolKind, name: &str) -> Option<DeclId> {
        let globals: &FxHashMap<(SymbolKind, &str), DeclId> = &self.globals;
        globals.get(&(kind.global_namespace(), name)).copied()
    }

    pub fn global_names(&self, kind: SymbolKind) -> impl Iterator<Item = &'a str> + use<'a, '_> {
        self.globals.keys().filter(move |key| key.0 == kind.global_namespace()).map(|key| key.1)
    }

    pub fn enums_with(&self, variant: &str) -> &[&'a str] {
        self.variants.get(variant).map_or(&[], Vec::as_slice)
    }

    pub fn variant_names(&self) -> impl Iterator<Item = &'a str> + use<'a, '_> {
        self.variants.keys().copied()
    }

    pub fn variants_of(&self, name: &str) -> impl Iterator<Item = &'a str> + use<'a> {
        let declared = self.global(SymbolKind::Enum, name).map(|id| self.decl(id));
        declared.into_iter().flat_map(Decl::variants)
    }

    /// A type, unless there is no such thing. That is reported where it is named.
    pub fn known(&self, ty: Type<'a>) -> Type<'a> {
        let is_missing = match (ty, ty.item()) {
            (Type::Enum(name) | Type::Set(name), _) => {
                self.global(SymbolKind::Enum, name).is_none()
            }
            (_, Some(item)) => item.list().is_none() || self.known(item) == Type::Unknown,
            _ => false,
        };
        if is_missing { Type::Unknown } else { ty }
    }

    /// The type of a value, or of what a function or section gives.
    pub fn type_of(&self, id: DeclId) -> Type<'a> {
        match self.decl(id) {
            decl if decl.needs_inference() => {
                self.inferred.get(&id).copied().unwrap_or(Type::Unknown)
            }
            decl => self.known(Signature::parse(&decl.signature).answer),
        }
    }

    pub fn signature_of(&self, id: DeclId) -> Cow<'a, str> {
        match self.decl(id) {
            decl if !decl.needs_inference() => Cow::Borrowed(&decl.signature),
            decl if decl.is_function() => {
                format!("{} -> {}", decl.signature, self.type_of(id)).into()
            }
            _ => self.type_of(id).spelling(),
        }
    }

    pub fn is_own(&self, id: DeclId) -> bool {
        id.module < self.own_count
    }

    /// "did you mean `x`?", if a known name is close.
    pub fn suggest<'n>(
        &self,
        typed: &str,
        known: impl IntoIterator<Item = &'n str>,
    ) -> Option<String> {
        self.suggestions_left.set(self.suggestions_left.get().checked_sub(1)?);
        closest(typed, known)
            .filter(|&name| name != typed)
            .map(|name| format!("did you mean `{name}`?"))
    }
}
