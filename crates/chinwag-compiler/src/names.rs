//! What a project declares, and what each name in its scripts refers to: for editors.

use std::borrow::Cow;

use chinwag::view::{SymbolKind, Type};

use crate::Compiler;
use crate::emit::Emitter;
use crate::mentions::Mention;
use crate::scope::{DeclId, Scope};
use crate::script::Script;

/// A declaration, as other modules see it.
#[derive(Clone, Debug)]
#[allow(missing_docs)]
pub struct Declaration<'a> {
    pub kind: SymbolKind,
    pub name: &'a str,
    /// A type, a use's module, an enum's variants or a character's shown name.
    pub signature: Cow<'a, str>,
    /// The names of its parameters, with commas between.
    pub parameters: &'a str,
    /// Whether the whole project sees it.
    pub is_global: bool,
    /// Whether it is a `let` or phrase that is called with brackets.
    pub is_function: bool,
}

/// The names of a game or of a mod, as of the last build. It works in spite of errors.
pub struct Names<'a> {
    scope: Scope<'a>,
    scripts: Vec<&'a Script>,
    /// For each of the scope's interfaces.
    story_names: Vec<String>,
}

impl Compiler {
    /// The names that the game's scripts see, or a mod's. `None` if that came compiled.
    pub fn names(&self, mod_name: Option<&str>) -> Option<Names<'_>> {
        let (scope, scripts) = self.package(mod_name)?.scope();
        let story_names = scope.module_names().enumerate().map(|(index, name)| match mod_name {
            Some(origin) if index < scripts.len() => format!("{origin}:{name}"),
            _ => name.to_owned(),
        });
        Some(Names { story_names: story_names.collect(), scope, scripts })
    }
}

impl<'a> Names<'a> {
    fn index(&self, module: &str) -> Option<usize> {
        self.story_names.iter().position(|name| name == module)
    }

    fn declaration(&self, id: DeclId) -> Declaration<'a> {
        let decl = self.scope.decl(id);
        let signature = self.scope.signature_of(id);
        Declaration {
            kind: decl.kind,
            name: &decl.name,
            signature,
            parameters: &decl.parameters,
            is_global: decl.is_global(),
            is_function: decl.is_function(),
        }
    }

    /// Every name in one of its own scripts that means something, in order.
    pub fn mentions(&self, module: &str) -> Vec<Mention> {
        let Some(index) = self.index(module).filter(|&index| index < self.scripts.len()) else {
            return Vec::new();
        };
        Emitter::new(&self.scope, self.scripts[index], index).mentions(&self.story_names)
    }

    /// Each module, as a script would name it.
    pub fn modules(&self) -> impl Iterator<Item = &'a str> {
        self.scope.module_names()
    }

    /// What a module declares, by kind and name.
    pub fn declared_in(&self, module: &str) -> impl Iterator<Item = Declaration<'a>> {
        self.index(module).into_iter().flat_map(move |module| {
            let count = self.scope.interfaces[module].decls.len();
            (0..count).map(move |index| self.declaration(DeclId { module, index }))
        })
    }

    /// All that the whole project sees, in no order.
    pub fn globals(&self) -> impl Iterator<Item = Declaration<'a>> {
        self.scope.global_ids().map(|id| self.declaration(id))
    }

    /// The keys of characters' data.
    pub fn fields(&self) -> impl Iterator<Item = &'a str> {
        self.scope.fields.keys().copied()
    }

    /// The module that `user` means by a module's name.
    pub fn module(&self, user: &str, name: &str) -> Option<&str> {
        Some(&self.story_names[self.scope.module(self.index(user)?, name)?])
    }

    /// The module that is reached from another through uses: `shop.inner`, or nothing.
    pub fn used(&self, user: &str, path: &str) -> Option<&str> {
        Some(&self.story_names[self.scope.used(self.index(user)?, path)?])
    }

    /// The functions that need no declaring.
    pub fn built_in() -> impl Iterator<Item = &'static str> {
        crate::typing::built_in_functions()
    }

    /// The types that need no declaring.
    pub fn types() -> impl Iterator<Item = &'static str> {
        Type::built_in()
    }
}
