//! Gives everything in the flattened script a readable name that means nothing else there.

use chinwag::view::{At, Declared, Instance, SymbolKind, Temp};
use chinwag_syntax::{is_id, is_keyword, is_name};
use rustc_hash::FxHashMap;

use super::page::Page;
use crate::emit::{Meaning, is_built_in};

/// A name holds no more of the aliases that lead to its use, however deep that is.
const MOST_ALIASES: usize = 3;

/// What is named within an instance.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Key {
    Declaration(u32),
    Id(u32),
    /// A parameter, or a temp or item that is written in a section.
    Local,
    /// A temp or item of an override, which knows nothing of the names around it.
    Temp(u32),
    /// Something that only the flattened script has. The number tells several apart.
    Helper(u32),
}

pub(super) struct Names<'s> {
    root: Instance<'s>,
    given: FxHashMap<(u32, Key, &'s str), String>,
    /// Each name, or `@` and an id, with how often it has been wished for. Sections and variables
    /// are kept apart too, since a section may be a value.
    taken: FxHashMap<String, u32>,
}

impl<'s> Names<'s> {
    pub fn new(root: Instance<'s>, pages: &[Option<Page>]) -> Self {
        let mut names = Self { root, given: FxHashMap::default(), taken: FxHashMap::default() };
        // The module's own sections go first, so that a host finds them where they were.
        root.declarations(SymbolKind::Section).for_each(|section| drop(names.of(section)));
        // A variable hides whatever else has its name, which another module may need.
        let is_apart = |it: &Declared| {
            matches!(it.kind(), SymbolKind::Query | SymbolKind::Command | SymbolKind::Pool)
        };
        let globals = root.story.globals().filter(|global| !is_apart(global));
        let speakers = pages.iter().flatten().flat_map(|page| {
            let named = page.names.values().filter(|name| matches!(name.1, Meaning::Speaker));
            named.map(|name| page.source(name.0).trim_matches('"'))
        });
        for name in globals.flat_map(|it| it.variants().chain([it.name()])).chain(speakers) {
            names.taken.insert(name.split('.').next().unwrap_or(name).into(), 1);
        }
        values(root).for_each(|value| drop(names.of(value)));
        root.written().filter(|at| is_id(at.id())).for_each(|at| drop(names.id(at)));
        names
    }

    /// The same for the same arguments, and different for all others.
    pub fn give(&mut self, instance: Instance, key: Key, word: &'s str) -> String {
        if let Some(name) = self.given.get(&(instance.index, key, word)) {
            return name.clone();
        }
        let sign = if matches!(key, Key::Id(_)) { "@" } else { "" };
        let wish = [sign, &self.prefix(instance), word].concat();
        let mut name = wish.clone();
        while is_keyword(&name) || self.taken.contains_key(&name) {
            let count = self.taken.entry(wish.clone()).or_insert(1);
            *count += 1;
            name = format!("{wish}_{count}");
        }
        self.taken.insert(name.clone(), 1);
        self.given.insert((instance.index, key, word), name.clone());
        name
    }

    /// What the names of an instance begin with: `day_way_`.
    pub fn prefix(&self, instance: Instance) -> String {
        let mut prefix = String::new();
        let lineage = instance.lineage().take_while(|it| it.index != self.root.index);
        for step in lineage.take(MOST_ALIASES) {
            let module = step.module_name().rsplit(['/', ':']).next().unwrap_or_default();
            prefix = format!("{}_{prefix}", step.made_by().map_or(module, |used| used.name()));
        }
        let prefix = prefix.replace(|letter: char| !is_id(letter.encode_utf8(&mut [0; 4])), "_");
        if prefix.is_empty() || is_name(&prefix) { prefix } else { format!("use_{prefix}") }
    }

    /// A section, variable, `let`, param or phrase.
    pub fn of(&mut self, declared: Declared<'s>) -> String {
        let (key, story) = (Key::Declaration(declared.index), self.root.story);
        if declared.is_function() {
            // It would take the calls that other modules make to what has this name.
            let wish = self.prefix(declared.instance) + declared.name();
            let kinds = [SymbolKind::Query, SymbolKind::Command];
            if is_built_in(&wish) || kinds.iter().any(|&it| story.find_global(it, &wish).is_some())
            {
                self.taken.entry(wish).or_insert(1);
            }
        }
        self.give(declared.instance, key, declared.name())
    }

    pub fn temp(&mut self, temp: Temp<'s>) -> String {
        match temp.declared_at().enclosing_override() {
            Some(by) => self.give(by.at.instance(), Key::Temp(by.at.pos.node), temp.name()),
            None => self.give(self.root, Key::Local, temp.name()),
        }
    }

    /// With its `@`.
    pub fn id(&mut self, at: At<'s>) -> String {
        let id = Some(at.id()).filter(|id| is_id(id)).unwrap_or("here");
        self.give(at.instance(), Key::Id(at.pos.node), id)
    }

    /// Something that the script keeps for an instance.
    pub fn helper(&mut self, instance: Instance, word: &'static str) -> String {
        self.give(instance, Key::Helper(0), word)
    }

    /// Something that the script keeps for a statement.
    pub fn helper_at(&mut self, at: At, word: &'static str) -> String {
        self.give(at.instance(), Key::Helper(at.pos.node), word)
    }
}

/// The declarations of which each instance has its own, but for sections and uses.
pub(super) fn values(instance: Instance<'_>) -> impl Iterator<Item = Declared<'_>> {
    let kinds = [SymbolKind::Var, SymbolKind::Let, SymbolKind::Param, SymbolKind::Phrase];
    kinds.into_iter().flat_map(move |kind| instance.declarations(kind)).filter(|it| !it.is_global())
}
