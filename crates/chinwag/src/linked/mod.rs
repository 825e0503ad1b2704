//! A story as the runtime and tools read it: modules, with the link tables over them.

mod names;
mod renames;
mod translation;
mod tree;

use std::sync::OnceLock;

pub(crate) use translation::Translation;
pub use tree::At;

use crate::format::*;
use crate::value::{Val, Value};
use crate::{Location, Module};

/// The most instances that a story may have.
pub(crate) const MAX_INSTANCES: usize = 1_000_000;
/// The most statements, variables or imports that a story may have, counted once for each use.
pub(crate) const MAX_LINKED_ITEMS: usize = 100_000_000;

/// The modules of a story, and the tables that join them.
pub struct Linked<'a> {
    modules: &'a [Module],
    codes: Vec<Code<'a>>,
    no_code: Code<'a>,
    pub links: Links<'a>,
    /// No walk over siblings or parents is longer, unless the tables are damaged.
    pub(crate) longest_walk: usize,
    characters: &'a [Declared],
    pub(crate) translation: Option<Translation<'a>>,
    renames: OnceLock<renames::Renames>,
}

impl<'a> Linked<'a> {
    pub(crate) fn new(modules: &'a [Module], links: Links<'a>) -> Option<Self> {
        let codes: Vec<_> = modules.iter().map(|module| *module.code()).collect();
        let nodes: usize = codes.iter().map(|code| code.nodes.len()).sum();
        let mut linked = Self {
            modules,
            codes,
            no_code: Code::default(),
            links,
            longest_walk: nodes * 2,
            characters: &[],
            translation: None,
            renames: OnceLock::new(),
        };
        let globals = links.globals.all();
        let is_before = |global: &Declared| linked.symbol(*global).kind() < SymbolKind::Character;
        linked.characters = &globals[globals.partition_point(is_before)..];
        // A world is allocated from these numbers, so they alone are checked ahead of use.
        let totals = links.totals.at(0);
        let is_sane = totals.mark_words as usize <= MAX_LINKED_ITEMS / 64 + MAX_INSTANCES
            && totals.sections as usize <= MAX_LINKED_ITEMS
            && links.members.len() == modules.len();
        is_sane.then_some(linked)
    }

    pub fn module_count(&self) -> u32 {
        self.codes.len() as u32
    }

    pub fn module(&self, module: u32) -> Option<&'a Module> {
        self.modules.get(module as usize)
    }

    /// For a mod's module, `mod:module`.
    pub fn module_name(&self, module: u32) -> &'a str {
        self.links.text.at(self.links.members.at(module).name)
    }

    #[inline(always)]
    pub fn code(&self, module: u32) -> &Code<'a> {
        self.codes.get(module as usize).unwrap_or(&self.no_code)
    }

    #[inline(always)]
    pub fn instance(&self, instance: u32) -> &'a Instance {
        static NO_INSTANCE: Instance = Instance::DAMAGED;
        self.links.instances.all().get(instance as usize).unwrap_or(&NO_INSTANCE)
    }

    #[inline(always)]
    pub fn code_of(&self, instance: u32) -> &Code<'a> {
        self.code(self.instance(instance).module)
    }

    #[inline(always)]
    pub fn binding(&self, instance: &Instance, import: u32) -> Binding {
        self.links.bindings.at(instance.first_binding.wrapping_add(import))
    }

    pub fn symbol(&self, declared: Declared) -> Symbol {
        self.code_of(declared.instance).symbols.at(declared.symbol)
    }

    pub fn symbol_name(&self, declared: Declared) -> &'a str {
        self.code_of(declared.instance).symbol_name(declared.symbol)
    }

    pub fn signature(&self, declared: Declared) -> &'a str {
        self.code_of(declared.instance).text.at(self.symbol(declared).signature)
    }

    /// A character's module and symbol.
    #[inline]
    pub(crate) fn character(&self, name: &str) -> Option<(u32, Symbol)> {
        let characters = Some(&self.characters).filter(|all| !all.is_empty())?;
        let found = forms::find(name, |name| {
            characters.binary_search_by(|&other| self.symbol_name(other).cmp(name)).ok()
        });
        let character = characters[found?];
        Some((character.instance, self.symbol(character)))
    }

    /// What a speaker is called on screen.
    #[inline]
    pub fn display_name<'s>(&'s self, speaker: &'s str) -> &'s str {
        let translated = self.translation.as_ref().and_then(|it| it.name(speaker));
        translated.unwrap_or_else(|| self.source_name(speaker))
    }

    /// The same in the source language.
    #[inline]
    pub(crate) fn source_name<'s>(&'s self, speaker: &'s str) -> &'s str {
        self.character(speaker)
            .map_or(speaker, |(module, symbol)| self.code(module).text.at(symbol.signature))
    }

    /// The variants of an enum.
    pub fn variants(&self, name: &str) -> impl Iterator<Item = &'a str> + use<'a> {
        let declared = self.find_global(SymbolKind::Enum, name);
        split_names(declared.map_or("", |global| self.signature(self.links.globals.at(global))))
    }

    /// The text of a value that is no scalar or phrase.
    #[inline(always)]
    pub(crate) fn text<'s>(&'s self, value: &'s Val) -> &'s str {
        match value {
            Val::Literal { module, text } => self.code(*module).text.at(*text),
            Val::Text(text) => text,
            _ => "",
        }
    }

    /// A value that is no phrase, as the host sees it.
    #[inline]
    pub(crate) fn value<'s>(&'s self, value: &'s Val) -> Value<'s> {
        value.scalar().unwrap_or_else(|| self.text(value).into())
    }

    /// Checks a value from outside against a type as a signature spells it.
    /// The error says what would fit.
    pub(crate) fn admit(&self, value: Val, type_name: &str) -> Result<Val, String> {
        let is_text = value.scalar().is_none();
        match (Type::named(type_name), &value) {
            (_, Val::Float(float)) if !float.is_finite() => Err("a finite number".into()),
            (Type::Float, &Val::Int(int)) => Ok(Val::Float(int as f64)),
            // JavaScript and Lua have one kind of number.
            (Type::Int, &Val::Float(float)) if float.fract() == 0.0 && float.abs() < 9e15 => {
                Ok(Val::Int(float as i64))
            }
            (Type::Any, _)
            | (Type::Bool, Val::Bool(_))
            | (Type::Int, Val::Int(_))
            | (Type::Float, Val::Float(_)) => Ok(value),
            (Type::Text | Type::Speaker, _) if is_text => Ok(value),
            (Type::Tags, _) if is_text => Ok(Val::text(tags::from_list(self.text(&value)))),
            (Type::Section, _) => match self.find_plain_section(self.text(&value)) {
                Some(section) if is_text => Ok(Val::Section(section)),
                _ => Err("the name of a section that has no parameters".into()),
            },
            (Type::Enum, _) => {
                let variants = || self.variants(type_name);
                match variants().find(|name| forms::same(name, self.text(&value))) {
                    Some(name) if name == self.text(&value) => Ok(value),
                    Some(name) => Ok(Val::text(name)),
                    None => Err(format!("one of {}", variants().collect::<Vec<_>>().join(", "))),
                }
            }
            (ty, _) => Err(ty.described().into()),
        }
    }

    pub fn location(&self, pos: Pos) -> Location {
        let module = self.instance(pos.instance).module;
        self.location_in(module, self.module(module).map_or(1, |module| module.line_of(pos.node)))
    }

    pub fn location_in(&self, module: u32, line: u32) -> Location {
        Location::new(self.module_name(module), self.code(module), line)
    }
}
