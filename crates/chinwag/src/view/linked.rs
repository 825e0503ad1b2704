//! The modules of a story with the link tables over them, and what is visible everywhere.

use std::sync::OnceLock;

use super::{Declared, Instance, Translation, Variable, census, enumeration, ranking, renames};
use crate::error::Location;
use crate::format::module::Module;
use crate::format::{self as raw, *};

/// The most instances that a story may have.
pub(crate) const MAX_INSTANCES: usize = 1_000_000;
/// The most statements, variables or imports that a story may have, counted once for each use.
pub(crate) const MAX_LINKED_ITEMS: usize = 100_000_000;

/// A whole story, from [`Story::linked`](crate::Story::linked).
pub struct Linked<'a> {
    modules: &'a [Module],
    pub(super) codes: Vec<Code<'a>>,
    no_code: Code<'a>,
    pub(super) links: Links<'a>,
    /// No walk over siblings or parents is longer, unless the tables are damaged.
    pub(crate) longest_walk: usize,
    /// Those among the globals.
    characters: &'a [raw::Declared],
    pub(crate) translation: Option<Translation<'a>>,
    pub(super) renames: OnceLock<renames::Renames>,
    pub(super) orders: enumeration::Orders,
    pub(super) census: OnceLock<census::Census>,
    /// For each pool.
    pub(super) rankings: Vec<ranking::Rankings>,
    /// Whether any row has a `[cooldown]`, which spares most picks a look-up.
    pub(crate) has_cooldowns: bool,
}

impl<'a> Linked<'a> {
    pub(crate) fn new(modules: &'a [Module], links: Links<'a>) -> Option<Self> {
        let codes: Vec<_> = modules.iter().map(|module| *module.code()).collect();
        let nodes: usize = codes.iter().map(|code| code.nodes.len()).sum();
        let members = |it: &Drawing| links.pooled.run(links.pools.at(it.pool)).len();
        let seats = links.drawings.iter().map(members).fold(0, usize::saturating_add);
        let seats = seats.min(MAX_LINKED_ITEMS);
        let mut linked = Self {
            has_cooldowns: codes.iter().any(|code| code.header().has_cooldowns != 0),
            rankings: links.pools.iter().map(|_| Default::default()).collect(),
            modules,
            codes,
            no_code: Code::default(),
            links,
            longest_walk: (nodes + seats) * 2,
            characters: &[],
            translation: None,
            renames: OnceLock::new(),
            orders: OnceLock::new(),
            census: OnceLock::new(),
        };
        let kind = |global: &raw::Declared| {
            let code = linked.code(linked.instance_record(global.instance).module);
            code.symbols.at(global.symbol).kind()
        };
        let globals = links.globals.all();
        let onwards = &globals[globals.partition_point(|it| kind(it) < SymbolKind::Character)..];
        linked.characters =
            &onwards[..onwards.partition_point(|it| kind(it) == SymbolKind::Character)];
        // A world is allocated from these numbers, so they alone are checked ahead of use.
        let totals = links.totals.at(0);
        let is_sane = totals.mark_words as usize <= MAX_LINKED_ITEMS / 64 + MAX_INSTANCES
            && totals.sections as usize <= MAX_LINKED_ITEMS
            && links.members.len() == modules.len();
        is_sane.then_some(linked)
    }

    /// How many modules it has. They are numbered in the order of their names.
    pub fn module_count(&self) -> u32 {
        self.codes.len() as u32
    }

    /// A module, by its number.
    pub fn module(&self, module: u32) -> Option<&'a Module> {
        self.modules.get(module as usize)
    }

    /// For a mod's module, `mod:module`.
    pub fn module_name(&self, module: u32) -> &'a str {
        self.links.text.at(self.links.members.at(module).name)
    }

    #[inline]
    pub(super) fn code(&self, module: u32) -> &Code<'a> {
        self.codes.get(module as usize).unwrap_or(&self.no_code)
    }

    #[inline]
    pub(super) fn instance_record(&self, instance: u32) -> &'a raw::Instance {
        static NO_INSTANCE: raw::Instance = raw::Instance::DAMAGED;
        self.links.instances.all().get(instance as usize).unwrap_or(&NO_INSTANCE)
    }

    #[inline]
    pub(super) fn binding(&self, instance: &raw::Instance, import: u32) -> Binding {
        self.links.bindings.at(instance.first_binding.wrapping_add(import))
    }

    /// An instance, by its number.
    #[inline]
    pub fn instance(&'a self, index: u32) -> Instance<'a> {
        Instance { story: self, index }
    }

    /// Every instance, by number.
    pub fn instances(&'a self) -> impl ExactSizeIterator<Item = Instance<'a>> + Clone {
        (0..self.links.instances.len() as u32).map(|index| self.instance(index))
    }

    /// The shared copy of each module, by number.
    pub fn shared_copies(&'a self) -> impl Iterator<Item = Instance<'a>> {
        self.instances().take(self.codes.len())
    }

    #[inline]
    pub(super) fn declared(&'a self, declared: raw::Declared) -> Declared<'a> {
        self.instance(declared.instance).declaration(declared.symbol)
    }

    /// Something that is visible everywhere, by its number.
    #[inline]
    pub fn global(&'a self, index: u32) -> Declared<'a> {
        self.declared(self.links.globals.at(index))
    }

    /// All that is visible everywhere, by number: sorted by kind and then by name.
    pub fn globals(&'a self) -> impl ExactSizeIterator<Item = Declared<'a>> + Clone {
        self.links.globals.all().iter().map(|&global| self.declared(global))
    }

    /// A variable, by its number.
    #[inline]
    pub fn variable(&'a self, index: u32) -> Variable {
        let symbol = self.declaration_of(index).symbol();
        Variable { index, ty: symbol.ty(), scope: symbol.scope() }
    }

    /// Every variable, by number: the `global`s, then the `var`s of each instance.
    pub fn variables(&'a self) -> impl ExactSizeIterator<Item = Variable> + Clone {
        (0..self.links.variables.len() as u32).map(|index| self.variable(index))
    }

    /// The declaration of a variable, by that one's number.
    #[inline]
    pub fn declaration_of(&'a self, variable: u32) -> Declared<'a> {
        self.declared(self.links.variables.at(variable))
    }

    /// The declaration of a speaker, if there is one.
    #[inline]
    pub fn character(&'a self, name: &str) -> Option<Declared<'a>> {
        let characters = Some(self.characters).filter(|it| !it.is_empty())?;
        let found = forms::find(name, |name| {
            characters.binary_search_by(|&other| self.declared(other).name().cmp(name)).ok()
        });
        Some(self.declared(characters[found?]))
    }

    /// What a speaker is called on screen.
    #[inline]
    pub fn display_name(&'a self, speaker: &'a str) -> &'a str {
        let translated = self.translation.as_ref().and_then(|it| it.name(speaker));
        translated.unwrap_or_else(|| self.source_name(speaker))
    }

    /// The same in the source language.
    #[inline]
    pub fn source_name(&'a self, speaker: &'a str) -> &'a str {
        self.character(speaker).map_or(speaker, |character| character.definition())
    }

    /// The variants of an enum.
    pub fn variants(&'a self, name: &str) -> impl Iterator<Item = &'a str> + use<'a> {
        let declared = self.find_global(SymbolKind::Enum, name).map(|index| self.global(index));
        declared.into_iter().flat_map(|declared| declared.variants())
    }

    /// Where a statement is written.
    pub fn location(&self, pos: Pos) -> Location {
        let module = self.instance_record(pos.instance).module;
        let node = self.drawing_of(pos.node).map_or(pos.node, |it| it.seat.parent);
        self.location_in(module, self.module(module).map_or(1, |module| module.line_of(node)))
    }

    /// A line of a module's script.
    pub fn location_in(&self, module: u32, line: u32) -> Location {
        self.code(module).location(self.module_name(module), line)
    }
}
