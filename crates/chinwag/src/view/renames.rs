//! Finds things by the names that they had before, so that old saves and mods keep working.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use rustc_hash::FxHashMap;

use super::{At, Linked};
use crate::format::*;

/// What an earlier name is looked for among.
#[derive(Clone, Copy, Hash)]
pub(crate) enum Among<'a> {
    /// Those of a mod, given as `mod:`, or with no name those of the game.
    Modules(&'a str),
    Globals,
    Characters,
    Pools,
    /// The `global phrase`s.
    Phrases,
    /// Those of one enum.
    Variants(&'a str),
    /// Those of one kind in one module.
    Symbols(u32, SymbolKind),
    /// The sections, variables or phrases that name another module, as in `[was inn.hub]`, within one mod.
    Moved(&'a str, SymbolKind),
    /// The statements of one mod, as in `[was inn@hello]`.
    Statements(&'a str),
}

/// The module of each renamed thing, and its symbol or [new id](Code::heir_id) there, under a hash of each earlier
/// name. It holds no text, so a damaged file whose names overlap cannot make it huge.
pub(crate) struct Renames(FxHashMap<u64, (u32, u32)>);

fn key(among: Among, name: &str) -> u64 {
    BuildHasherDefault::<DefaultHasher>::default().hash_one((among, forms::composed(name)))
}

/// The old and new names in `angry as cross`.
pub(crate) fn variant_names(was: &str) -> Option<(&str, &str)> {
    let mut words = was.split_whitespace();
    words.next().zip(words.nth(1))
}

impl Renames {
    /// From each module's name in the story, and its code.
    pub fn of<'a>(modules: impl Iterator<Item = (&'a str, &'a Code<'a>)>) -> Self {
        let mut renames = FxHashMap::default();
        for (module, (name, code)) in (0..).zip(modules) {
            let mut add = |among: Among, old: &str, index| {
                renames.entry(key(among, old)).or_insert((module, index));
            };
            let origin = name.strip_suffix(code.name()).unwrap_or_default();
            let was = code.text.at(code.header().was);
            for line in was.lines() {
                let Some((old, new)) = line.rsplit_once(' ').filter(|_| line.contains('@')) else {
                    add(Among::Modules(origin), line, 0);
                    continue;
                };
                let home = if old.starts_with('@') { code.name() } else { "" };
                let start = new.as_ptr().addr() - was.as_ptr().addr();
                add(Among::Statements(origin), &[home, old].concat(), start as u32);
            }
            for (index, symbol) in (0..).zip(code.symbols.iter()).filter(|it| it.1.was.len > 0) {
                let kind = symbol.kind();
                for old in code.text.at(symbol.was).lines() {
                    add(Among::Symbols(module, kind), old, index);
                    if kind == SymbolKind::Global {
                        add(Among::Globals, old, index);
                        add(Among::Moved(origin, SymbolKind::Var), old, index);
                    } else if kind == SymbolKind::Character {
                        add(Among::Characters, old, index);
                    } else if kind == SymbolKind::Pool {
                        add(Among::Pools, old, index);
                    } else if let Some((old, _)) = variant_names(old) {
                        add(Among::Variants(&forms::composed(code.symbol_name(index))), old, index);
                    } else {
                        add(Among::Moved(origin, kind), old, index);
                    }
                    if kind == SymbolKind::Phrase && symbol.is_global() {
                        add(Among::Phrases, old.rsplit_once('.').map_or(old, |it| it.1), index);
                    }
                }
            }
        }
        Self(renames)
    }

    pub fn find(&self, among: Among, name: &str) -> Option<(u32, u32)> {
        if self.0.is_empty() { None } else { self.0.get(&key(among, name)).copied() }
    }
}

impl<'a> Linked<'a> {
    fn renames(&self) -> &Renames {
        let named = |(module, code)| (self.module_name(module), code);
        self.renames.get_or_init(|| Renames::of((0..).zip(&self.codes).map(named)))
    }

    /// The number of a module, of a global, or within a module of a symbol.
    pub(super) fn find_renamed(&'a self, among: Among, name: &str) -> Option<u32> {
        let (module, index) = self.renames().find(among, name)?;
        let as_global = |kind| self.find_global(kind, self.code(module).symbol_name(index));
        match among {
            Among::Modules(_) | Among::Moved(..) | Among::Statements(_) => Some(module),
            Among::Globals => as_global(SymbolKind::Global),
            Among::Characters => as_global(SymbolKind::Character),
            Among::Pools => as_global(SymbolKind::Pool),
            Among::Symbols(..) | Among::Variants(_) | Among::Phrases => Some(index),
        }
    }

    /// The statement, in a shared copy, whose `[was]` says that it had this id in this module.
    pub fn find_moved_statement(&'a self, module: &str, id: &str) -> Option<At<'a>> {
        let present = self.find_module(module).map(|found| self.module_name(found));
        let (home, start) = [module].into_iter().chain(present).find_map(|name| {
            let (origin, name) = name.split_at(name.find(':').map_or(0, |colon| colon + 1));
            self.renames().find(Among::Statements(origin), &[name, "@", id].concat())
        })?;
        let node = self.module(home)?.find_id(self.code(home).heir_id(start).as_bytes())?;
        Some(self.instance(home).at(node))
    }

    /// What a character has been renamed to, unless another has its name now.
    pub fn renamed_character(&'a self, name: &str) -> Option<&'a str> {
        let found = self.find_renamed(Among::Characters, name)?;
        let is_free = self.find_global(SymbolKind::Character, name).is_none();
        is_free.then(|| self.global(found).name())
    }

    /// What a variant has been renamed to. An enum says so as `[was angry as cross]`.
    pub(crate) fn renamed_variant(&'a self, of: &str, name: &str) -> Option<&'a str> {
        let (module, index) = self.renames().find(Among::Variants(&forms::composed(of)), name)?;
        let mut pairs =
            self.instance(module).declaration(index).former_names().filter_map(variant_names);
        let (_, new) = pairs.find(|(old, _)| forms::same(old, name))?;
        self.variants(of).all(|it| !forms::same(it, name)).then_some(new)
    }
}
