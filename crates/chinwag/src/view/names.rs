//! The names by which hosts and saves know the parts of a story.
//!
//! An instance is `orloth`, `orloth.gossip`, or for a patch `orloth.gossip|mod:module`.
//! Lookups fall back on the names that things had before, so that old saves keep working.

use std::borrow::Cow;
use std::ops::Range;

use super::renames::Among;
use super::{At, Declared, Linked, Source};
use crate::error::{Error, refuse};
use crate::format::{Binding, Pos, Role, SymbolKind, forms};

/// No real instance has a longer path, and a forged one must not take long to look for.
pub(crate) const LONGEST_PATH: usize = 1000;

/// Where the module's name may end in the path of a use, longest first: it may hold dots too.
pub(crate) fn module_name_ends(path: &str) -> impl Iterator<Item = usize> + Clone {
    let dots = path.rmatch_indices('.').map(|(dot, _)| dot);
    [path.len()].into_iter().chain(dots.filter(|&dot| dot <= LONGEST_PATH))
}

impl<'a> Linked<'a> {
    /// A statement as `instance@id`.
    pub fn place_name(&'a self, pos: Pos) -> String {
        let statement = self.at(pos);
        [&statement.instance().path(), "@", &statement.key()].concat()
    }

    /// A section as `instance.name`.
    pub fn section_name(&'a self, pos: Pos) -> String {
        let section = self.at(pos);
        [&*section.instance().path(), ".", section.section().map_or("", |it| it.name())].concat()
    }

    /// A variable as `gold` or `orloth.asked`.
    pub fn variable_name(&'a self, variable: u32) -> Cow<'a, str> {
        let declared = self.declaration_of(variable);
        if declared.kind() == SymbolKind::Global {
            return declared.name().into();
        }
        [&declared.instance.path(), ".", declared.name()].concat().into()
    }

    pub(super) fn find_module_named(&self, name: &str) -> Option<u32> {
        let found = forms::find(name, |name| {
            self.links.members.binary_search_by(|it| self.links.text.at(it.name).cmp(name)).ok()
        });
        found.map(|module| module as u32)
    }

    fn find_renamed_module(&'a self, name: &str) -> Option<u32> {
        let (origin, old) = name.split_at(name.find(':').map_or(0, |colon| colon + 1));
        self.find_renamed(Among::Modules(origin), old)
    }

    /// A module by its present name, or else by an earlier one.
    pub fn find_module(&'a self, name: &str) -> Option<u32> {
        self.find_module_named(name).or_else(|| self.find_renamed_module(name))
    }

    /// The section or variable, in a shared copy, whose `[was]` says that it has come from another
    /// module. A `var` may have become a `global`.
    pub fn find_moved(
        &'a self,
        module: &str,
        kind: SymbolKind,
        name: &str,
    ) -> Option<Declared<'a>> {
        let (origin, module) = module.split_at(module.find(':').map_or(0, |colon| colon + 1));
        let former = [module, ".", name].concat();
        let home = self.find_renamed(Among::Moved(origin, kind), &former)?;
        let as_global = || {
            self.find_declared(home, SymbolKind::Global, &former)
                .filter(|_| kind == SymbolKind::Var)
        };
        self.find_declared(home, kind, &former).or_else(as_global)
    }

    /// A declaration by its present name, or else by an earlier one.
    pub fn find_declared(
        &'a self,
        instance: u32,
        kind: SymbolKind,
        name: &str,
    ) -> Option<Declared<'a>> {
        let instance = self.instance(instance);
        let renamed = || self.find_renamed(Among::Symbols(instance.module(), kind), name);
        Some(instance.declaration(instance.code().find_symbol(kind, name).or_else(renamed)?))
    }

    /// An instance by its [path](super::Instance::path).
    pub fn find_instance(&'a self, path: &str) -> Option<u32> {
        let mut layers = path.split('|');
        let uses = layers.next()?;
        let ends = module_name_ends(uses);
        let starting_with = |find: &dyn Fn(&str) -> Option<u32>| {
            ends.clone().find_map(|end| Some((find(&uses[..end])?, &uses[end..])))
        };
        let (shared, aliases) = starting_with(&|name| self.find_module_named(name))
            .or_else(|| starting_with(&|name| self.find_renamed_module(name)))?;
        let used = aliases.split('.').skip(1).try_fold(shared, |user, alias| {
            let used = self.find_declared(user, SymbolKind::Use, alias)?;
            (used.instance.role() != Role::Dormant).then(|| used.used().index)
        })?;
        layers.try_fold(used, |patched, name| {
            let (wanted, layers) = ((patched, self.find_module(name)?), self.links.layers);
            let found = layers.binary_search_by_key(&wanted, |layer| (layer.patched, layer.module));
            Some(layers[found.ok()?].instance)
        })
    }

    /// A statement that is named as `instance@id`.
    pub fn find_statement(&'a self, name: &str) -> Option<Pos> {
        let (path, id) = name.rsplit_once('@')?;
        if let Some((row, member)) = super::split_seat_key(id) {
            let row = self.at(self.find_statement(&[path, "@", row].concat())?);
            return Some(row.seat_for(self.at(self.find_section(member)?))?.pos);
        }
        let in_place = self.find_instance(path).and_then(|instance| {
            let node = self.module(self.instance(instance).module())?.find_id(id.as_bytes())?;
            Some(Pos { instance, node })
        });
        let moved =
            || self.find_moved_statement(path, id).filter(|it| it.instance().plays_sections());
        in_place.or_else(|| Some(moved()?.pos))
    }

    fn find_target(&'a self, name: &str) -> Option<Pos> {
        let start_of = |instance| self.instance(instance).start().map_or(Pos::NONE, |it| it.pos);
        let start = || self.find_instance(name).map(start_of);
        start().or_else(|| self.find_section(name)).or_else(|| self.find_statement(name))
    }

    fn find_section(&'a self, name: &str) -> Option<Pos> {
        let (path, section) = name.rsplit_once('.')?;
        let in_place = self
            .find_instance(path)
            .and_then(|it| self.find_declared(it, SymbolKind::Section, section));
        Some(
            in_place
                .or_else(|| self.find_moved(path, SymbolKind::Section, section))?
                .statement()
                .pos,
        )
    }

    /// A section that can be a value.
    pub(crate) fn find_plain_section(&'a self, name: &str) -> Option<Pos> {
        let found = self.find_section(name).or_else(|| self.find_place(name).ok());
        found.filter(|&section| self.at(section).is_plain_section())
    }

    /// The module, section or statement that a host names. It may leave out a mod's name, and the
    /// module's name if the game has only one.
    pub fn find_place(&'a self, name: &str) -> Result<Pos, Error> {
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

    /// The number of something that is visible everywhere.
    pub fn find_global(&'a self, kind: SymbolKind, name: &str) -> Option<u32> {
        let key = |global: Declared<'a>| (global.kind(), global.name());
        let found = forms::find(name, |name| {
            self.links
                .globals
                .binary_search_by(|&it| key(self.declared(it)).cmp(&(kind, name)))
                .ok()
        });
        found.map(|global| global as u32)
    }

    /// The `var`s of an instance, or with no instance the `global`s.
    pub(crate) fn variables_of(&'a self, instance: Option<u32>) -> Range<u32> {
        let Some(instance) = instance.map(|instance| self.instance(instance)) else {
            let globals = self.links.globals;
            return 0
                ..globals.partition_point(|&it| self.declared(it).kind() == SymbolKind::Global)
                    as u32;
        };
        let count = instance.declarations(SymbolKind::Var).len() as u32;
        let first = instance.record().first_variable;
        first..first.saturating_add(if instance.role() == Role::Dormant { 0 } else { count })
    }

    /// One of [`Self::variables_of`].
    pub(crate) fn find_variable(&'a self, instance: Option<u32>, name: &str) -> Option<u32> {
        let Some(instance) = instance else {
            let renamed = || self.find_renamed(Among::Globals, name);
            return self.find_global(SymbolKind::Global, name).or_else(renamed);
        };
        let declared = self.find_declared(instance, SymbolKind::Var, name)?;
        let first = declared.code.symbols_of(SymbolKind::Var).start;
        self.variables_of(Some(instance)).nth((declared.index - first) as usize)
    }

    /// A `global` (`gold`), or a module's `var`, `let` or param (`orloth.asked`). The module may be
    /// left out if the game has only one.
    pub fn find_value(&'a self, name: &str) -> Result<Source<'a>, Error> {
        let variable = |instance, name: &str| {
            self.find_variable(instance, name).map(|index| Source::Variable(self.variable(index)))
        };
        let in_module = |path: &str, name: &str| {
            let instance = self.find_instance(path)?;
            variable(Some(instance), name).or_else(|| self.find_constant(instance, name))
        };
        let moved = || {
            let (module, name) = name.rsplit_once('.')?;
            let declared = self.find_moved(module, SymbolKind::Var, name)?;
            variable(Some(declared.instance.index), declared.name())
        };
        let derived = || {
            let declared = self.global(self.find_global(SymbolKind::Let, name)?);
            self.find_constant(declared.instance.index, declared.name())
        };
        let found = variable(None, name)
            .or_else(derived)
            .or_else(|| name.rsplit_once('.').and_then(|(path, name)| in_module(path, name)))
            .or_else(|| in_module(self.only_module()?, name))
            .or_else(moved);
        found.ok_or_else(|| Error::Refused(format!("the story has no variable named `{name}`")))
    }

    /// A `let` or param.
    fn find_constant(&'a self, owner: u32, name: &str) -> Option<Source<'a>> {
        let owner = Some(self.instance(owner)).filter(|owner| owner.plays_sections())?;
        let code = owner.code();
        if let Some(declared) =
            code.find_symbol(SymbolKind::Let, name).map(|it| owner.declaration(it))
        {
            let value = declared.value().filter(|_| !declared.is_function())?;
            return Some(Source::Let { declared, value });
        }
        let param = code.symbols.at(code.find_symbol(SymbolKind::Param, name)?);
        let user = owner.made_by().map(|used| used.code);
        Some(self.source(Binding::param(owner.index, *owner.record(), user, name, param)))
    }
}

impl At<'_> {
    /// Whether it is a section that a value can hold: one that plays, and has no parameters.
    pub fn is_plain_section(self) -> bool {
        self.is_section() && self.parameters().next().is_none() && self.instance().plays_sections()
    }
}
