//! Notes what each name refers to, at the moment when the compiler works that out.

use std::collections::BTreeMap;

use chinwag::format::{SymbolKind, forms};
use chinwag_syntax::{AttributeKind, Row, RowKind, Span, Str, Target, Use};

use super::target::Lookup;
use super::{Emitter, Meaning, Trace};
use crate::interface::speaker_name;
use crate::scope::DeclId;

/// Something that has a name. Modules are named as in the story, so a mod's begin with `mod:`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs)]
pub enum Symbol {
    Module(String),
    /// It has no module if the whole project sees it. Any speaker is a character, declared or not.
    Declared {
        module: Option<String>,
        kind: SymbolKind,
        name: String,
    },
    Statement {
        module: String,
        id: String,
    },
    /// A section's parameter, or a patch's alias, by the row that declares it.
    Local {
        module: String,
        row: usize,
        name: String,
    },
    Variant {
        of: String,
        name: String,
    },
    /// A key of characters' data.
    Field(String),
}

/// A place where a symbol is named.
#[derive(Clone, Debug)]
pub struct Mention {
    /// Only the symbol's own name, not the path that leads to it.
    pub span: Span,
    /// What is named.
    pub symbol: Symbol,
    /// Whether it is declared here.
    pub declares: bool,
}

pub(super) struct Notes<'s> {
    story_names: &'s [String],
    /// By where each starts.
    found: BTreeMap<u32, Mention>,
}

impl<'s, 'a> Emitter<'s, 'a> {
    pub fn mentions(mut self, story_names: &'s [String]) -> Vec<Mention> {
        self.trace = Some(Trace::default());
        self.notes = Some(Notes { story_names, found: BTreeMap::new() });
        self.emit_nodes();
        for (index, row) in self.tree.rows.iter().enumerate() {
            self.note_row(index, row);
        }
        for (index, site) in self.script.sites.iter().enumerate() {
            if site.row.is_some() {
                self.add(site.name, self.symbol_of(DeclId { module: self.module, index }), true);
            }
        }
        self.notes.into_iter().flat_map(|notes| notes.found.into_values()).collect()
    }

    fn story_name(&self, module: usize) -> String {
        self.notes.as_ref().map(|notes| notes.story_names[module].clone()).unwrap_or_default()
    }

    fn add(&mut self, span: Span, symbol: Symbol, declares: bool) {
        // A `use` with no alias declares one by its module's name, and both mentions are kept.
        let key = span.start * 2 + u32::from(!matches!(symbol, Symbol::Module(_)));
        if let Some(notes) = self.notes.as_mut().filter(|_| !span.is_empty()) {
            notes.found.insert(key, Mention { span, symbol, declares });
        }
    }

    fn symbol_of(&self, id: DeclId) -> Symbol {
        let decl = self.scope.decl(id);
        let module = (!decl.kind.is_global()).then(|| self.story_name(id.module));
        Symbol::Declared { module, kind: decl.kind, name: decl.name.clone() }
    }

    /// A path that ends in the name of a declaration.
    #[inline]
    pub(super) fn note_declared(&mut self, path: Span, id: DeclId) {
        if self.notes.is_some() {
            let (owner, name) = self.split_path(path, self.scope.decl(id).name.split('.').count());
            self.note_owner(owner);
            self.add(name, self.symbol_of(id), false);
        }
    }

    #[inline]
    pub(super) fn note_global(&mut self, kind: SymbolKind, span: Span) {
        if self.notes.is_some()
            && let Some(id) = self.scope.global(kind, self.source(span))
        {
            self.note_declared(span, id);
        }
    }

    pub(super) fn note_mention(&mut self, span: Span, meaning: Meaning) {
        let written = self.source(span);
        match meaning {
            Meaning::Import(import) => {
                let kind = SymbolKind::from_byte(self.out.code.imports[import as usize].kind);
                if matches!(kind, SymbolKind::Query | SymbolKind::Command) {
                    self.note_global(kind, span);
                } else if let Lookup::Found(found) = self.find_value(written) {
                    self.note_declared(span, found.id);
                }
            }
            Meaning::Local => {
                self.add(span, self.local_symbol(self.section.start - 1, span), false)
            }
            Meaning::Speaker => {
                let name = speaker_name(Str { span, quoted: written.starts_with('"') }, self.text);
                let (kind, name) = (SymbolKind::Character, forms::composed(&name).into_owned());
                self.add(span, Symbol::Declared { module: None, kind, name }, false);
            }
            Meaning::Asked(_) => {}
        }
    }

    fn local_symbol(&self, row: usize, name: Span) -> Symbol {
        Symbol::Local { module: self.story_name(self.module), row, name: self.source(name).into() }
    }

    /// Each step of a path to an instance.
    pub(super) fn note_owner(&mut self, path: Span) {
        if self.notes.is_none() || path.is_empty() {
            return;
        }
        let written = self.source(path);
        let Lookup::Found(owner) = self.find_owner(written) else { return };
        if owner.path.is_empty() {
            let symbol = match &self.patching {
                Some(patch) if patch.alias == Some(written) => self.local_symbol(patch.row, path),
                _ => Symbol::Module(self.story_name(owner.module)),
            };
            return self.add(path, symbol, false);
        }
        let (outer, alias) = written.rsplit_once('.').unwrap_or(("", written));
        let user = match self.find_owner(outer) {
            Lookup::Found(user) if !outer.is_empty() => user.module,
            _ => self.module,
        };
        if let Some(index) = self.scope.interfaces[user].find(SymbolKind::Use, alias) {
            self.note_declared(path, DeclId { module: user, index });
        }
    }

    #[inline]
    pub(super) fn note_statement(&mut self, id: Span, module: usize) {
        if self.notes.is_some() {
            let (module, name) = (self.story_name(module), self.source(id).to_owned());
            self.add(id, Symbol::Statement { module, id: name }, false);
        }
    }

    #[inline]
    pub(super) fn note_variant(&mut self, path: Span, of: &str, name: &str) {
        if self.notes.is_some() {
            let (owner, variant) = self.split_path(path, 1);
            self.note_global(SymbolKind::Enum, owner);
            self.add(variant, Symbol::Variant { of: of.into(), name: name.into() }, false);
        }
    }

    #[inline]
    pub(super) fn note_field(&mut self, key: Span) {
        if self.notes.is_some() {
            self.add(key, Symbol::Field(self.source(key).into()), false);
        }
    }

    /// The names that compiling does not look up.
    fn note_row(&mut self, index: usize, row: &Row) {
        let tree = self.tree;
        for attribute in &tree[row.attributes] {
            match (attribute.kind, row.kind) {
                (AttributeKind::Id(span), _) => {
                    let (module, id) = (self.story_name(self.module), self.source(span).into());
                    self.add(span, Symbol::Statement { module, id }, true);
                }
                (AttributeKind::Data(pair), RowKind::Character(_)) => {
                    self.add(pair.key, Symbol::Field(self.source(pair.key).into()), true);
                }
                _ => {}
            }
        }
        match row.kind {
            RowKind::Section { params, .. } => {
                for param in &tree[params] {
                    self.add(param.name, self.local_symbol(index, param.name), true);
                }
            }
            RowKind::Enum { name, variants } => {
                for &variant in &tree[variants] {
                    let (of, name) = (self.source(name).into(), self.source(variant).into());
                    self.add(variant, Symbol::Variant { of, name }, true);
                }
            }
            RowKind::Use(used) => self.note_use(index, tree[used]),
            RowKind::Patch(patch) => {
                if let Some(alias) = tree[patch].alias {
                    self.add(alias, self.local_symbol(index, alias), true);
                }
                self.note_use(index, tree[patch]);
            }
            _ => {}
        }
    }

    fn note_use(&mut self, row: usize, used: Use) {
        let Some(module) = self.scope.module(self.module, &used.module.value(self.text)) else {
            return;
        };
        self.add(used.module.span, Symbol::Module(self.story_name(module)), false);
        for binding in &self.tree[used.bindings] {
            self.note_member(binding.name, module, SymbolKind::Param);
        }
        for child in self.tree.children(row) {
            if let RowKind::Override { target, .. } = self.tree.rows[child].kind {
                self.note_overridden(self.tree[target], module);
            }
        }
    }

    fn note_member(&mut self, name: Span, module: usize, kind: SymbolKind) {
        if let Some(index) = self.scope.interfaces[module].find(kind, self.source(name)) {
            self.add(name, self.symbol_of(DeclId { module, index }), false);
        }
    }

    fn note_overridden(&mut self, target: Target, mut module: usize) {
        let mut start = target.path.start as usize;
        for step in self.text[target.path.range()].split('.').filter(|step| !step.is_empty()) {
            let span = Span::new(start, start + step.len());
            if span.end == target.path.end && target.id.is_none() {
                return self.note_member(span, module, SymbolKind::Section);
            }
            let Some(inner) = self.scope.used(module, self.source(span)) else {
                return;
            };
            self.note_member(span, module, SymbolKind::Use);
            (module, start) = (inner, span.end as usize + 1);
        }
        target.id.into_iter().for_each(|id| self.note_statement(id, module));
    }
}
