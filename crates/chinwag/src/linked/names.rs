//! The names by which hosts and saves know the parts of a story.
//!
//! An instance is `orloth`, `orloth.gossip`, or for a patch `orloth.gossip|mod:module`.
//! Lookups fall back on the names that things had before, so that old saves keep working.

use std::borrow::Cow;
use std::ops::Range;

use super::renames::Among;
use super::{Linked, MAX_INSTANCES};
use crate::Error;
use crate::error::refuse;
use crate::format::*;

fn has_parent(instance: &Instance) -> bool {
    matches!(instance.role(), Role::Used | Role::Layer)
}

impl<'a> Linked<'a> {
    pub fn instance_path(&self, instance: u32) -> Cow<'a, str> {
        if !has_parent(self.instance(instance)) {
            return self.module_name(self.instance(instance).module).into();
        }
        let mut pieces: Vec<_> = self.path_backwards(instance).flatten().collect();
        pieces.reverse();
        pieces.concat().into()
    }

    pub(crate) fn has_path(&self, instance: u32, path: &str) -> bool {
        let rest = self
            .path_backwards(instance)
            .try_fold(path, |rest, [name, joint]| rest.strip_suffix(name)?.strip_suffix(joint));
        rest == Some("")
    }

    /// Each name in an instance's path with the joint before it, from the last to the first.
    fn path_backwards(&self, instance: u32) -> impl Iterator<Item = [&'a str; 2]> {
        let lineage = std::iter::successors(Some(self.instance(instance)), |instance| {
            has_parent(instance).then(|| self.instance(instance.parent))
        });
        lineage.take(MAX_INSTANCES).map(|instance| match instance.role() {
            Role::Used => [self.code_of(instance.parent).symbol_name(instance.symbol), "."],
            Role::Layer => [self.module_name(instance.module), "|"],
            _ => [self.module_name(instance.module), ""],
        })
    }

    /// A statement as `instance@id`.
    pub fn place_name(&self, pos: Pos) -> String {
        [&self.instance_path(pos.instance), "@", self.code_of(pos.instance).id(pos.node)].concat()
    }

    /// A section as `instance.name`.
    pub fn section_name(&self, pos: Pos) -> String {
        let section = self.at(pos);
        let name = section.code.text.at(section.code.section_symbol(*section.node).name);
        [&self.instance_path(pos.instance), ".", name].concat()
    }

    /// A variable as `gold` or `orloth.asked`.
    pub(crate) fn variable_name(&self, variable: u32) -> Cow<'a, str> {
        let declared = self.links.variables.at(variable);
        let name = self.symbol_name(declared);
        match self.symbol(declared).kind() {
            SymbolKind::Global => name.into(),
            _ => [&self.instance_path(declared.instance), ".", name].concat().into(),
        }
    }

    pub(super) fn find_module_named(&self, name: &str) -> Option<u32> {
        let found = forms::find(name, |name| {
            self.links.members.binary_search_by(|it| self.links.text.at(it.name).cmp(name)).ok()
        });
        found.map(|module| module as u32)
    }

    fn find_renamed_module(&self, name: &str) -> Option<u32> {
        let (origin, old) = name.split_at(name.find(':').map_or(0, |colon| colon + 1));
        self.find_renamed(Among::Modules(origin), old)
    }

    /// A symbol by its present name, or else by an earlier one.
    pub fn find_symbol(&self, instance: u32, kind: SymbolKind, name: &str) -> Option<u32> {
        let module = self.instance(instance).module;
        let renamed = || self.find_renamed(Among::Symbols(module, kind), name);
        self.code(module).find_symbol(kind, name).or_else(renamed)
    }

    /// The instance that a `use` symbol stands for.
    pub fn used_instance(&self, user: u32, symbol: u32) -> u32 {
        let first_symbol = self.code_of(user).symbols_of(SymbolKind::Use).start;
        self.instance(user).first_use.wrapping_add(symbol - first_symbol)
    }

    pub fn find_instance(&self, path: &str) -> Option<u32> {
        let mut layers = path.split('|');
        let uses = layers.next()?;
        let module = |name| self.find_module_named(name).or_else(|| self.find_renamed_module(name));
        // A module's name may hold dots too, so the longest that exists is taken.
        let ends = [uses.len()].into_iter().chain(uses.rmatch_indices('.').map(|(dot, _)| dot));
        let starting_with = |find: &dyn Fn(&str) -> Option<u32>| {
            ends.clone().find_map(|end| Some((find(&uses[..end])?, &uses[end..])))
        };
        let (shared, aliases) = starting_with(&|name| self.find_module_named(name))
            .or_else(|| starting_with(&|name| self.find_renamed_module(name)))?;
        let used = aliases.split('.').skip(1).try_fold(shared, |user, alias| {
            let symbol = self.find_symbol(user, SymbolKind::Use, alias)?;
            (self.instance(user).role() != Role::Dormant).then(|| self.used_instance(user, symbol))
        })?;
        layers.try_fold(used, |patched, name| {
            let (wanted, layers) = ((patched, module(name)?), self.links.layers);
            let found = layers.binary_search_by_key(&wanted, |layer| (layer.patched, layer.module));
            Some(layers[found.ok()?].instance)
        })
    }

    /// A statement that is named as `instance@id`.
    pub fn find_statement(&self, name: &str) -> Option<Pos> {
        let (path, id) = name.rsplit_once('@')?;
        let instance = self.find_instance(path)?;
        let node = self.module(self.instance(instance).module)?.find_id(id.as_bytes())?;
        Some(Pos { instance, node })
    }

    fn find_target(&self, name: &str) -> Option<Pos> {
        let start = || self.find_instance(name).map(|instance| self.start_of(instance));
        start().or_else(|| self.find_section(name)).or_else(|| self.find_statement(name))
    }

    fn find_section(&self, name: &str) -> Option<Pos> {
        let (path, section) = name.rsplit_once('.')?;
        let instance = self.find_instance(path)?;
        let symbol = self.find_symbol(instance, SymbolKind::Section, section)?;
        Some(Pos { instance, node: self.symbol(Declared { instance, symbol }).value })
    }

    /// A section that can be a value.
    pub(crate) fn find_plain_section(&self, name: &str) -> Option<Pos> {
        let section = self.at(self.find_section(name).or_else(|| self.find_place(name).ok())?);
        let is_plain = section.kind() == NodeKind::Section && section.parameters().next().is_none();
        (is_plain && section.instance.plays_sections()).then_some(section.pos)
    }

    /// The module, section or statement that a host names. It may leave out a mod's name, and the
    /// module's name if the game has only one.
    pub fn find_place(&self, name: &str) -> Result<Pos, Error> {
        let modules = || (0..self.module_count()).map(|module| self.module_name(module));
        let in_mod = || {
            let mods = modules().rev().filter_map(|module| module.split_once(':'));
            mods.into_iter().find_map(|(origin, _)| self.find_target(&format!("{origin}:{name}")))
        };
        let in_only_module = || {
            let joint = if name.starts_with('@') { "" } else { "." };
            self.find_target(&[self.only_module()?, joint, name].concat())
        };
        match self.find_target(name).or_else(in_only_module).or_else(in_mod) {
            Some(pos) if pos.is_some() => Ok(pos),
            Some(_) => refuse!("`{name}` has nothing to play"),
            None => refuse!("the story has no module, section or statement named `{name}`"),
        }
    }

    /// The name of the game's module, if it has just one, whatever its mods add.
    pub(crate) fn only_module(&self) -> Option<&'a str> {
        let names = (0..self.module_count()).map(|module| self.module_name(module));
        let mut own = names.filter(|name| !name.contains(':'));
        own.next().filter(|_| own.next().is_none())
    }

    pub fn find_global(&self, kind: SymbolKind, name: &str) -> Option<u32> {
        let key = |&global: &Declared| (self.symbol(global).kind(), self.symbol_name(global));
        let found = forms::find(name, |name| {
            self.links.globals.binary_search_by(|global| key(global).cmp(&(kind, name))).ok()
        });
        found.map(|global| global as u32)
    }

    /// The `var`s of an instance, or with no instance the `global`s.
    pub(crate) fn variables_of(&self, instance: Option<u32>) -> Range<u32> {
        let Some(instance) = instance.map(|instance| self.instance(instance)) else {
            let is_variable = |&global: &Declared| self.symbol(global).kind() == SymbolKind::Global;
            return 0..self.links.globals.partition_point(is_variable) as u32;
        };
        let count = self.code(instance.module).symbols_of(SymbolKind::Var).len() as u32;
        let first = instance.first_variable;
        first..first.saturating_add(if instance.role() == Role::Dormant { 0 } else { count })
    }

    /// One of [`Self::variables_of`].
    pub(crate) fn find_variable(&self, instance: Option<u32>, name: &str) -> Option<u32> {
        let Some(instance) = instance else {
            let renamed = || self.find_renamed(Among::Globals, name);
            return self.find_global(SymbolKind::Global, name).or_else(renamed);
        };
        let first_symbol = self.code_of(instance).symbols_of(SymbolKind::Var).start;
        let symbol = self.find_symbol(instance, SymbolKind::Var, name)?;
        self.variables_of(Some(instance)).nth((symbol - first_symbol) as usize)
    }

    /// How to read a `let` or `param`.
    pub fn constant_binding(&self, owner: u32, name: &str) -> Option<Binding> {
        let (instance, code) = (self.instance(owner), self.code_of(owner));
        let derived = code
            .find_symbol(SymbolKind::Let, name)
            .map(|symbol| Binding::new(BindingKind::Derived, owner, symbol));
        let param = || {
            let param = code.symbols.at(code.find_symbol(SymbolKind::Param, name)?);
            let user = (instance.role() == Role::Used).then(|| self.code_of(instance.parent));
            Some(Binding::param(owner, *instance, user, name, param))
        };
        derived.or_else(param).filter(|_| instance.plays_sections())
    }

    /// How to read or write a variable.
    pub fn variable_binding(&self, variable: u32) -> Binding {
        Binding::variable(variable, self.symbol(self.links.variables.at(variable)))
    }
}
