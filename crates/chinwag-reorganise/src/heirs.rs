//! What each name that is written outside the scripts has become.

use std::cell::OnceCell;

use chinwag::Story;
use chinwag::view::{Source, SymbolKind, Type, forms};
use chinwag_compiler::Symbol;
use chinwag_ide::language::{Renaming, name_of};
use chinwag_ide::{Workspace, module_of};
use chinwag_loc::Template;
use chinwag_project::Failure;
use chinwag_verify::testing::Named;
use rustc_hash::FxHashMap;

pub(crate) struct Heirs<'a> {
    pub old: &'a Workspace,
    pub new: &'a Workspace,
    pub renaming: &'a Renaming,
    pub before: &'a Story,
    pub after: &'a Story,
    names: FxHashMap<&'a Symbol, &'a Symbol>,
    templates: OnceCell<[Template; 2]>,
    sources: OnceCell<[FxHashMap<String, String>; 2]>,
    grammar: OnceCell<FxHashMap<&'a str, Type<'a>>>,
}

impl<'a> Heirs<'a> {
    pub fn new(
        old: &'a Workspace,
        new: &'a Workspace,
        renaming: &'a Renaming,
    ) -> Result<Self, Failure> {
        let unlinked =
            || Failure::new("first mend the errors that keep the scripts from being linked");
        let (before, after) = old.linked().zip(new.linked()).ok_or_else(unlinked)?;
        let names = renaming.names.iter().map(|(old, new)| (old, new)).collect();
        let (templates, sources, grammar) = Default::default();
        Ok(Self { old, new, renaming, before, after, names, templates, sources, grammar })
    }

    /// What there is to translate: before, and after.
    pub fn templates(&self) -> &[Template; 2] {
        let template = |it: &Workspace| Template::new(it.compiler(), it.mod_name(), it.package());
        self.templates.get_or_init(|| [self.old, self.new].map(template))
    }

    /// Each text by its key: before, and after.
    pub fn sources(&self) -> &[FxHashMap<String, String>; 2] {
        let sources = |it: &Template| {
            it.entries.iter().map(|it| (it.key.clone(), it.source.clone())).collect()
        };
        self.sources.get_or_init(|| self.templates().each_ref().map(sources))
    }

    /// The type of each `[#grammar]` global, as they were.
    pub fn grammar(&self) -> &FxHashMap<&'a str, Type<'a>> {
        self.grammar.get_or_init(|| {
            let story = self.before.linked();
            let modules = (0..story.module_count()).filter_map(|it| story.module(it));
            let marked = modules.flat_map(|it| it.declarations()).filter(|it| it.is_grammar());
            marked.map(|it| (it.name(), it.ty())).collect()
        })
    }

    /// `None` if the name still serves.
    pub fn of(&self, kind: Named, name: &str) -> Option<String> {
        use SymbolKind::*;
        let heir = match kind {
            Named::Place | Named::Choice => self.place(name),
            Named::Variable => self.variable(name),
            Named::Speaker => self.global(&[Character], name),
            Named::Call => self.global(&[Query, Command, Extern], name),
            Named::Value => match self.word() {
                Some((old, new)) => forms::same(old, name).then(|| new.into()),
                None => self.place(name).filter(|_| name.contains('.')),
            },
        };
        heir.filter(|it| it != name)
    }

    /// The module that was the start by being the only one, if there is now a second.
    pub fn lost_start(&self) -> Option<&'a str> {
        self.before.default_start().filter(|_| self.after.default_start().is_none())
    }

    /// The old and new name, if it is a character or a variant that is renamed. Play shows those.
    pub fn word(&self) -> Option<(&'a str, &'a str)> {
        use Symbol::*;
        match &self.renaming.names[..] {
            [(Variant { name: old, .. }, Variant { name: new, .. })]
            | [
                (
                    Declared { kind: SymbolKind::Character, name: old, .. },
                    Declared { name: new, .. },
                ),
            ] => Some((old, new)),
            _ => None,
        }
    }

    pub fn module<'n>(&self, name: &'n str) -> &'n str
    where
        'a: 'n,
    {
        match self.names.get(&Symbol::Module(name.into())) {
            Some(Symbol::Module(heir)) => heir,
            _ => name,
        }
    }

    /// The module and id of a statement, as the story names them.
    pub fn statement(&self, module: &str, id: &str) -> (String, String) {
        match self.names.get(&Symbol::Statement { module: module.into(), id: id.into() }) {
            Some(Symbol::Statement { module, id }) => (module.clone(), id.clone()),
            _ => (self.module(module).into(), id.into()),
        }
    }

    /// The module and name of a declaration.
    pub fn member(&self, module: &str, kinds: &[SymbolKind], name: &str) -> (String, String) {
        let symbol =
            |&kind| Symbol::Declared { module: Some(module.into()), kind, name: name.into() };
        match kinds.iter().find_map(|kind| self.names.get(&symbol(kind))) {
            Some(Symbol::Declared { module: Some(module), name, .. }) => {
                (module.clone(), name.clone())
            }
            _ => (self.module(module).into(), name.into()),
        }
    }

    /// The module and name of a phrase. A variant's shown name is one, called `Enum.variant`.
    pub fn phrase(&self, module: &str, name: &str) -> (String, String) {
        let heir = match name.split_once('.') {
            Some((of, variant)) => {
                let symbol = Symbol::Variant { of: of.into(), name: variant.into() };
                let variant = self.names.get(&symbol).map_or(variant, |heir| name_of(heir));
                let of = self.global(&[SymbolKind::Enum], of).unwrap_or_else(|| of.into());
                Some(format!("{of}.{variant}"))
            }
            None => {
                self.global(&[SymbolKind::Phrase], name).filter(|_| self.is_global_in(module, name))
            }
        };
        match heir {
            Some(heir) => (self.module(module).into(), heir),
            None => self.member(module, &[SymbolKind::Phrase], name),
        }
    }

    /// Another module may have a phrase of its own with the name of a global one.
    fn is_global_in(&self, module: &str, phrase: &str) -> bool {
        let names = self.old.compiler().names(self.old.mod_name());
        names.is_some_and(|it| it.declared_in(module).any(|it| it.is_global && it.name == phrase))
    }

    /// The story's name for a module that the project's own files name without the mod's.
    pub fn in_story(&self, module: &str) -> String {
        self.old.story_name(&format!("{module}.wag"))
    }

    /// The file that a module has, or will have.
    pub fn file_after(&self, module: &str) -> Option<&'a str> {
        self.new.files().find(|file| self.in_story(&module_of(file)) == module)
    }

    pub fn global(&self, kinds: &[SymbolKind], name: &str) -> Option<String> {
        let symbol =
            |&kind| Symbol::Declared { module: None, kind, name: forms::composed(name).into() };
        match kinds.iter().find_map(|kind| self.names.get(&symbol(kind)))? {
            Symbol::Declared { name, .. } => Some(name.clone()),
            _ => None,
        }
    }

    /// The path of an instance, which `[was]` gives.
    pub fn instance(&self, path: &str) -> Option<String> {
        let after = self.after.linked();
        Some(after.instance(after.find_instance(path)?).path().into())
    }

    /// The whole name of something in an instance, given its new module and last part.
    fn within(
        &self,
        path: &str,
        joint: &str,
        heir: impl FnOnce(&str) -> (String, String),
    ) -> Option<String> {
        let before = self.before.linked();
        let module = before.instance(before.find_instance(path)?).module_name();
        let (home, name) = heir(module);
        let path = if home == self.module(module) { self.instance(path)? } else { home };
        Some([&path, joint, &name].concat())
    }

    fn place(&self, name: &str) -> Option<String> {
        let before = self.before.linked();
        if name.is_empty() {
            return None;
        } else if let Some(index) = before.find_instance(name) {
            return self.instance(name).filter(|it| *it != before.instance(index).path());
        }
        let pos = before.find_place(name).ok()?;
        let (whole, joint) = if name.contains('@') {
            (before.place_name(pos), "@")
        } else {
            (before.section_name(pos), ".")
        };
        let (path, last) = whole.rsplit_once(joint)?;
        let heir = self.within(path, joint, |module| match joint {
            "@" => self.statement(module, last),
            _ => self.member(module, &[SymbolKind::Section], last),
        })?;
        // A name may leave out the only module, until there is a second.
        (heir != whole || self.after.linked().find_place(name).is_err()).then_some(heir)
    }

    fn variable(&self, name: &str) -> Option<String> {
        use SymbolKind::*;
        let before = self.before.linked();
        let source = before.find_value(name).ok()?;
        if before.find_global(Global, name).is_some() {
            return self.global(&[Global, Let, Phrase], name);
        }
        let whole = if let Source::Variable(it) = source {
            before.variable_name(it.index).into_owned()
        } else if name.contains('.') {
            name.into()
        } else {
            format!("{}.{name}", self.before.modules().find(|it| !it.contains(':'))?)
        };
        let Some((path, last)) = whole.rsplit_once('.') else {
            return self.global(&[Global, Let, Phrase], &whole);
        };
        let heir =
            self.within(path, ".", |module| self.member(module, &[Var, Let, Param, Phrase], last))?;
        (heir != whole || self.after.linked().find_value(name).is_err()).then_some(heir)
    }
}
