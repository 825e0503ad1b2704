//! Finds things by the names that they had before, so that old saves keep working.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use rustc_hash::FxHashMap;

use super::Linked;
use crate::format::*;

/// What an earlier name is looked for among.
#[derive(Clone, Copy, Hash)]
pub(super) enum Among<'a> {
    /// Those of a mod, given as `mod:`, or with no name those of the game.
    Modules(&'a str),
    Globals,
    Characters,
    /// Those of one kind in one module.
    Symbols(u32, SymbolKind),
    /// The sections or variables that name another module, as in `[was inn.hub]`, within one mod.
    Moved(&'a str, SymbolKind),
}

/// The index of each renamed thing, under a hash of each earlier name. It holds no text, so a
/// damaged file whose names overlap cannot make it huge.
pub(super) type Renames = FxHashMap<u64, u32>;

fn key(among: Among, name: &str) -> u64 {
    BuildHasherDefault::<DefaultHasher>::default().hash_one((among, forms::composed(name)))
}

impl<'a> Linked<'a> {
    pub(super) fn find_renamed(&'a self, among: Among, name: &str) -> Option<u32> {
        let renames = self.renames.get_or_init(|| self.list_renames());
        if renames.is_empty() { None } else { renames.get(&key(among, name)).copied() }
    }

    /// What a character has been renamed to, unless another has its name now.
    pub fn renamed_character(&'a self, name: &str) -> Option<&'a str> {
        let found = self.find_renamed(Among::Characters, name)?;
        let is_free = self.find_global(SymbolKind::Character, name).is_none();
        is_free.then(|| self.declared(self.links.globals.at(found)).name())
    }

    /// What a variant has been renamed to. An enum says so as `[was angry as cross]`.
    pub(crate) fn renamed_variant(&'a self, of: &str, name: &str) -> Option<&'a str> {
        let declared =
            self.declared(self.links.globals.at(self.find_global(SymbolKind::Enum, of)?));
        let mut pairs = declared.former_names().filter_map(|it| {
            let mut words = it.split_whitespace();
            words.next().zip(words.nth(1))
        });
        let (_, new) = pairs.find(|(old, _)| forms::same(old, name))?;
        self.variants(of).all(|it| !forms::same(it, name)).then_some(new)
    }

    fn list_renames(&'a self) -> Renames {
        let mut renames = Renames::default();
        let mut add = |among: Among, code: &Code, was: Run, index| {
            for name in code.text.at(was).lines() {
                renames.entry(key(among, name)).or_insert(index);
            }
        };
        for (module, code) in (0..).zip(&self.codes) {
            let origin = self.module_name(module).strip_suffix(code.name()).unwrap_or_default();
            add(Among::Modules(origin), code, code.header().was, module);
            for (index, symbol) in (0..).zip(code.symbols.iter()).filter(|it| it.1.was.len > 0) {
                add(Among::Symbols(module, symbol.kind()), code, symbol.was, index);
                let kind = if symbol.kind() == SymbolKind::Global {
                    SymbolKind::Var
                } else {
                    symbol.kind()
                };
                add(Among::Moved(origin, kind), code, symbol.was, module);
            }
        }
        for variable in self.variables_of(None) {
            let declared = self.declaration_of(variable);
            add(Among::Globals, declared.code, declared.symbol().was, variable);
        }
        for (index, &global) in (0..).zip(self.links.globals.iter()) {
            let declared = self.declared(global);
            if declared.kind() == SymbolKind::Character {
                add(Among::Characters, declared.code, declared.symbol().was, index);
            }
        }
        renames
    }
}
