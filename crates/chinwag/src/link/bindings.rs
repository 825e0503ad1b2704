//! Resolves each instance's imports, and checks them against what it was compiled with.

use super::moved::{Reach, Reference};
use super::{Issue, IssueKind, Linker};
use crate::format::*;

/// Why an import has no meaning.
pub(super) enum Unbound {
    /// It leads through something whose fault is reported elsewhere, or belongs to another patch.
    Quietly,
    Because(IssueKind, String),
}

fn unresolved(message: String) -> Unbound {
    Unbound::Because(IssueKind::Unresolved, message)
}

impl<'a> Linker<'a> {
    pub(super) fn bind_imports(&mut self) {
        for index in 0..self.out.instances.len() as u32 {
            let instance = self.instance(index);
            // A module that cannot play may still declare a global that begins as its phrase.
            let is_dormant = instance.role() == Role::Dormant;
            if is_dormant && instance.parent != NONE {
                continue;
            }
            self.out.instances[index as usize].first_binding = self.out.bindings.len() as u32;
            for (number, &import) in (0..).zip(self.code(instance.module).imports.iter()) {
                let bound = if import.overridden == 0 {
                    self.bind(index, import)
                } else {
                    self.loans.binding(index, number).ok_or(Unbound::Quietly)
                };
                let binding = bound.unwrap_or_else(|unbound| {
                    if let (Unbound::Because(kind, message), false) = (unbound, is_dormant) {
                        self.report(Issue::error(
                            kind,
                            self.line_in(instance.module, import.line),
                            message,
                        ));
                    }
                    Binding::new(BindingKind::Unbound, NONE, NONE)
                });
                self.out.bindings.push(binding);
            }
        }
    }

    fn bind(&self, importer: u32, import: Import) -> Result<Binding, Unbound> {
        let (bound, user) =
            (self.bind_as_written(importer, import), self.instance(importer).module);
        if !self.may_have_moved(user, &bound) {
            return bound;
        }
        let followed =
            Reference::of_import(self.code(user), import).and_then(|(reference, alias)| {
                let root = match (alias, Root::from_byte(import.root)) {
                    (Some(alias), _) => self.used(importer, alias)?,
                    (None, Root::Patched) => self.instance(importer).parent,
                    (None, _) => self
                        .shared_copy(user, reference.root)
                        .ok()
                        .or_else(|| self.find_module(user, reference.root))?,
                };
                self.follow_reference(user, reference, root, Reach::Shared)
            });
        let Some((owner, index)) = followed.transpose()? else { return bound };
        if import.kind == Import::STATEMENT {
            return Ok(Binding::new(BindingKind::Node, owner, index));
        }
        self.bind_symbol(user, import, owner, index)
    }

    fn bind_as_written(&self, importer: u32, import: Import) -> Result<Binding, Unbound> {
        let instance = self.instance(importer);
        let (user, text) = (instance.module, self.code(instance.module).text);
        let is_layer = instance.role() == Role::Layer;
        let named_module = || self.find_module(user, text.at(import.module));
        let root = match Root::from_byte(import.root) {
            Root::Global => return self.bind_global(user, import, text.at(import.name)),
            Root::Home if is_layer => user,
            Root::Home => importer,
            Root::Patched
                if is_layer && named_module() == Some(self.instance(instance.parent).module) =>
            {
                instance.parent
            }
            Root::Patched => return Err(Unbound::Quietly),
            Root::Module => self.shared_copy(user, text.at(import.module))?,
        };
        let is_own_phrase = import.kind == SymbolKind::Phrase as u8 && import.path.len == 0;
        let owner = if is_own_phrase { root } else { self.descend(root, text.at(import.path))? };
        let (module, name) = (self.instance(owner).module, text.at(import.name));
        // Only what a patch adds plays in its layer. The rest of its module is the shared copy's.
        let is_added = import.kind == Import::STATEMENT
            && self
                .find_target(owner, import.kind, name)
                .is_ok_and(|target| self.node(self.written_root(target)).kind() == NodeKind::Patch);
        let owner =
            if self.instance(owner).role() == Role::Layer && !is_added { module } else { owner };
        let kind = SymbolKind::from_byte(import.kind);
        if import.kind == Import::STATEMENT || kind == SymbolKind::Section {
            let target = self.find_target(owner, import.kind, name)?;
            let node = self.node(target);
            if node.kind() == NodeKind::Section {
                self.check_signature(user, import, module, self.code(module).section_symbol(node))?;
            }
            return Ok(Binding::new(BindingKind::Node, owner, target.node));
        }
        let code = self.code(module);
        let what = || format!("the {} `{name}` of `{}`", kind.word(), self.name(module));
        let index = code
            .find_symbol(kind, name)
            .ok_or_else(|| unresolved(self.not_found(user, &what())))?;
        self.bind_symbol(user, import, owner, index)
    }

    fn bind_symbol(
        &self,
        user: u32,
        import: Import,
        owner: u32,
        index: u32,
    ) -> Result<Binding, Unbound> {
        let module = self.instance(owner).module;
        let code = self.code(module);
        let (symbol, name) = (code.symbols.at(index), code.symbol_name(index));
        if symbol.is_global() {
            return self.bind_global(user, Import { kind: symbol.kind, ..import }, name);
        }
        self.check_signature(user, import, module, symbol)?;
        Ok(match symbol.kind() {
            SymbolKind::Var => {
                let first = code.symbols_of(SymbolKind::Var).start;
                Binding::variable(self.instance(owner).first_variable + index - first, symbol)
            }
            SymbolKind::Let => Binding::new(BindingKind::Derived, owner, index),
            SymbolKind::Param => {
                let instance = self.instance(owner);
                let user = (instance.role() == Role::Used)
                    .then(|| self.code(self.instance(instance.parent).module));
                Binding::param(owner, instance, user, name, symbol)
            }
            _ => Binding::new(BindingKind::Node, owner, symbol.value),
        })
    }

    fn bind_global(&self, user: u32, import: Import, name: &'a str) -> Result<Binding, Unbound> {
        let kind = SymbolKind::from_byte(import.kind);
        let missing = || unresolved(self.not_found(user, &format!("the {} `{name}`", kind.word())));
        let renamed = || self.globals.find(kind, self.renamed_global(user, kind, name)?);
        let global = self.globals.find(kind, name).or_else(renamed).ok_or_else(missing)?;
        let declared = self.out.globals[global as usize];
        let symbol = self.code(declared.instance).symbols.at(declared.symbol);
        self.check_signature(user, import, declared.instance, symbol).map_err(|why| {
            if self.globals.is_disputed(kind, name) { Unbound::Quietly } else { why }
        })?;
        Ok(match kind {
            SymbolKind::Global => Binding::variable(global, symbol),
            SymbolKind::Let => {
                Binding::new(BindingKind::Derived, declared.instance, declared.symbol)
            }
            SymbolKind::Phrase => Binding::new(BindingKind::Node, declared.instance, symbol.value),
            _ => Binding::new(BindingKind::Host, global, 0),
        })
    }

    fn check_signature(
        &self,
        user: u32,
        import: Import,
        owner: u32,
        symbol: Symbol,
    ) -> Result<(), Unbound> {
        let expected = self.code(user).text.at(import.signature);
        let found = self.code(owner).text.at(symbol.signature);
        // An enum's variants are looked up by name in play, so they may come and go.
        let is_alike = symbol.kind() == SymbolKind::Enum || forms::same(expected, found);
        if is_alike && import.kind == symbol.kind {
            return Ok(());
        }
        let name = self.code(owner).text.at(symbol.name);
        let (expected_kind, found_kind) =
            (SymbolKind::from_byte(import.kind).word(), symbol.kind().word());
        Err(unresolved(format!(
            "`{}` was compiled against `{expected_kind} {name}: {expected}`, \
             but `{}` declares `{found_kind} {name}: {found}`",
            self.name(user),
            self.name(owner),
        )))
    }

    fn shared_copy(&self, user: u32, name: &str) -> Result<u32, Unbound> {
        let module = self.find_module(user, name);
        match module.map(|it| self.use_for_shared_copy(user, name, it).unwrap_or(it)) {
            None => Err(unresolved(self.not_found(user, &format!("the module `{name}`")))),
            Some(module) if self.instance(module).role() == Role::Dormant => {
                Err(unresolved(format!(
                    "`{}` needs the shared copy of `{name}`, which has none because it has a required param",
                    self.name(user)
                )))
            }
            Some(module) => Ok(module),
        }
    }

    /// Goes down through uses, given as `gossip.inner`.
    pub(super) fn descend(&self, root: u32, path: &str) -> Result<u32, Unbound> {
        let mut aliases = path.split('.').filter(|alias| !alias.is_empty());
        let found = aliases.try_fold(root, |user, alias| {
            self.used(user, alias).ok_or_else(|| self.missing_target(user, "use", alias.to_owned()))
        })?;
        if self.instance(found).role() == Role::Dormant { Err(Unbound::Quietly) } else { Ok(found) }
    }

    /// A statement by its id, or a section by its name.
    pub(super) fn find_target(&self, owner: u32, kind: u8, name: &str) -> Result<Pos, Unbound> {
        let module = self.instance(owner).module;
        let code = self.code(module);
        let node = if kind == Import::STATEMENT {
            let node = self.units[module as usize].module.find_id(name.as_bytes());
            node.ok_or_else(|| self.missing_target(owner, "statement", format!("@{name}")))?
        } else if name.is_empty() {
            let start = Some(code.header().start).filter(|&start| start != NONE);
            start.ok_or_else(|| self.missing_target(owner, "section", "start".into()))?
        } else {
            let symbol = code.find_symbol(SymbolKind::Section, name);
            code.symbols
                .at(symbol.ok_or_else(|| self.missing_target(owner, "section", name.into()))?)
                .value
        };
        Ok(Pos { instance: owner, node })
    }

    fn missing_target(&self, owner: u32, noun: &str, target: String) -> Unbound {
        let module = self.name(self.instance(owner).module).to_owned();
        let message = format!("the module `{module}` has no {noun} `{target}`");
        Unbound::Because(IssueKind::MissingTarget { module, target }, message)
    }
}
