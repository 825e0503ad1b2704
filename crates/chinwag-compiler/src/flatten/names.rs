//! Gives everything in the flattened script a readable name that means nothing else there.

use chinwag::format::{Declared, Pos, Role, SymbolKind, split_names};
use chinwag::view::Linked;
use chinwag_syntax::{is_id, is_keyword, is_name};
use rustc_hash::{FxHashMap, FxHashSet};

use super::page::Page;
use crate::emit::Meaning;

/// A name holds no more of the aliases that lead to its use, however deep that is.
const MOST_ALIASES: usize = 3;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Space {
    Value,
    Section,
    Id,
    Prefix,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Key<'s> {
    Prefix(u32),
    Symbol(Declared),
    Statement(Pos),
    Local(&'s str),
    /// Something that only the flattened script has.
    Helper(Pos, &'static str),
}

pub(super) struct Names<'s> {
    story: &'s Linked<'s>,
    root: u32,
    given: FxHashMap<Key<'s>, String>,
    taken: FxHashSet<(Space, String)>,
    last_number: FxHashMap<(Space, String), u32>,
}

impl<'s> Names<'s> {
    pub fn new(story: &'s Linked<'s>, pages: &[Option<Page>], root: u32) -> Self {
        let (given, taken, last_number) = Default::default();
        let mut names = Self { story, root, given, taken, last_number };
        // A variable hides whatever else has its name, which another module may need.
        for &global in story.links.globals.iter() {
            match story.symbol(global).kind() {
                SymbolKind::Query | SymbolKind::Command => continue,
                SymbolKind::Enum => {
                    split_names(story.signature(global)).for_each(|name| names.reserve(name));
                }
                _ => {}
            }
            names.reserve(story.symbol_name(global));
        }
        for page in pages.iter().flatten() {
            for &(span, meaning) in page.trace.names.values() {
                if let Meaning::Speaker = meaning {
                    names.reserve(page.source(span).trim_matches('"'));
                }
            }
        }
        // The module's own names go first, and so stay as they are.
        let code = story.code_of(root);
        for symbol in
            code.symbols_of(SymbolKind::Var).start..code.symbols_of(SymbolKind::Section).end
        {
            names.symbol(Declared { instance: root, symbol });
        }
        for node in (0..code.nodes.len() as u32).filter(|&node| is_id(code.id(node))) {
            names.id(Pos { instance: root, node });
        }
        names
    }

    fn reserve(&mut self, name: &str) {
        let head = name.split('.').next().unwrap_or(name);
        self.taken.insert((Space::Value, head.to_owned()));
    }

    fn give(
        &mut self,
        key: Key<'s>,
        space: Space,
        wish: impl FnOnce(&mut Self) -> String,
    ) -> String {
        if let Some(name) = self.given.get(&key) {
            return name.clone();
        }
        let wish = wish(self);
        let mut name = wish.clone();
        while space != Space::Id && is_keyword(&name) || !self.taken.insert((space, name.clone())) {
            let number = self.last_number.entry((space, wish.clone())).or_insert(1);
            *number += 1;
            name = format!("{wish}_{number}");
        }
        self.given.insert(key, name.clone());
        name
    }

    /// What the names of an instance begin with.
    pub fn prefix(&mut self, instance: u32) -> String {
        let (story, root) = (self.story, self.root);
        self.give(Key::Prefix(instance), Space::Prefix, |_| {
            let (mut words, mut current) = (Vec::new(), instance);
            while current != root && words.len() < MOST_ALIASES {
                let own = story.instance_record(current);
                if own.role() == Role::Used {
                    words.push(story.code_of(own.parent).symbol_name(own.symbol));
                } else {
                    words.extend(story.module_name(own.module).rsplit(['/', ':']).next());
                }
                let (Role::Used | Role::Layer) = own.role() else { break };
                current = own.parent;
            }
            words.reverse();
            let is_unfit = |letter: char| !is_id(letter.encode_utf8(&mut [0; 4]));
            let prefix = words.join("_").replace(is_unfit, "_");
            if is_name(&prefix) { prefix } else { format!("use_{prefix}") }
        })
    }

    fn within(&mut self, instance: u32, name: &str) -> String {
        if instance == self.root {
            name.into()
        } else {
            format!("{}_{name}", self.prefix(instance))
        }
    }

    /// A section, variable, `let`, param or phrase.
    pub fn symbol(&mut self, declared: Declared) -> String {
        let (story, is_section) =
            (self.story, self.story.symbol(declared).kind() == SymbolKind::Section);
        let space = if is_section { Space::Section } else { Space::Value };
        self.give(Key::Symbol(declared), space, |names| {
            names.within(declared.instance, story.symbol_name(declared))
        })
    }

    pub fn id(&mut self, pos: Pos) -> String {
        let id = Some(self.story.at(pos).id()).filter(|id| is_id(id)).unwrap_or("here");
        self.give(Key::Statement(pos), Space::Id, |names| names.within(pos.instance, id))
    }

    /// A section's parameter.
    pub fn local(&mut self, name: &'s str) -> String {
        self.give(Key::Local(name), Space::Value, |_| name.into())
    }

    /// Something that the flattened script keeps for a statement.
    pub fn for_statement(&mut self, pos: Pos, space: Space, word: &'static str) -> String {
        self.give(Key::Helper(pos, word), space, |names| {
            let id = names.story.at(pos).id().trim_start_matches('=');
            let name = format!("{word}_{}", names.within(pos.instance, id));
            if is_name(&name) { name } else { word.into() }
        })
    }

    /// Something that the flattened script keeps for an instance; `number` tells several apart.
    pub fn for_instance(
        &mut self,
        instance: u32,
        number: u32,
        space: Space,
        word: &'static str,
    ) -> String {
        let key = Key::Helper(Pos { instance, node: number }, word);
        self.give(key, space, |names| names.within(instance, word))
    }
}
