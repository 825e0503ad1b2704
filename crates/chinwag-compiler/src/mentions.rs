//! What each name in a script refers to, for editors.
//!
//! The emitter tells [`Notes`] of each name at the moment when it works that out, so that an editor
//! and the compiler cannot disagree. The names that it never looks up are read from the rows here.

use std::collections::BTreeMap;

use chinwag::view::{SymbolKind, Type, forms};
use chinwag_syntax::{AttributeKind, Row, RowKind, Span, Str, Target, Use};

use crate::interface::speaker_name;
use crate::scope::{DeclId, Scope};
use crate::script::Script;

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
    /// A parameter, a `temp`, the item of a `[for]` or a patch's alias, by the row that declares it.
    Local {
        module: String,
        row: usize,
        name: String,
        role: LocalRole,
    },
    Variant {
        of: String,
        name: String,
    },
    /// A key of characters' data.
    Field(String),
}

/// What a [`Symbol::Local`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs)]
pub enum LocalRole {
    Parameter,
    Temp,
    Item,
    Alias,
}

impl LocalRole {
    /// One word for it.
    pub fn word(self) -> &'static str {
        match self {
            Self::Parameter => "parameter",
            Self::Temp => "temp",
            Self::Item => "item",
            Self::Alias => "alias",
        }
    }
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
    /// The type of a parameter, temp or item, if that is known.
    pub local_type: Option<String>,
}

/// The mentions of one script, as they are found.
pub(crate) struct Notes<'s, 'a> {
    pub scope: &'s Scope<'a>,
    pub script: &'a Script,
    /// The script's place among the scope's interfaces.
    pub module: usize,
    /// For each of those interfaces.
    pub story_names: &'s [String],
    /// By where each starts.
    pub found: BTreeMap<u32, Mention>,
}

impl Notes<'_, '_> {
    /// Adds the names that the script declares, and gives them all in order.
    pub fn finish(mut self) -> Vec<Mention> {
        for (index, row) in self.script.tree.rows.iter().enumerate() {
            self.note_row(index, row);
        }
        for (index, site) in self.script.sites.iter().enumerate().filter(|it| it.1.row.is_some()) {
            self.declaration(site.name, DeclId { module: self.module, index }, true);
        }
        self.found.into_values().collect()
    }

    fn add(&mut self, span: Span, symbol: Symbol, declares: bool) {
        self.insert(Mention { span, symbol, declares, local_type: None });
    }

    fn insert(&mut self, mention: Mention) {
        // A `use` with no alias declares one by its module's name, and both mentions are kept.
        let key = mention.span.start * 2 + u32::from(!matches!(mention.symbol, Symbol::Module(_)));
        if !mention.span.is_empty() {
            self.found.insert(key, mention);
        }
    }

    pub fn declaration(&mut self, name: Span, id: DeclId, declares: bool) {
        let (decl, module) = (self.scope.decl(id), &self.story_names[id.module]);
        let module = (!decl.is_global()).then(|| module.clone());
        let symbol = Symbol::Declared { module, kind: decl.kind, name: decl.name.clone() };
        self.add(name, symbol, declares);
    }

    pub fn module(&mut self, name: Span, module: usize) {
        self.add(name, Symbol::Module(self.story_names[module].clone()), false);
    }

    pub fn speaker(&mut self, span: Span) {
        let quoted = self.script.name(span).starts_with('"');
        let name = speaker_name(Str { span, quoted }, &self.script.source.file.text);
        let (kind, name) = (SymbolKind::Character, forms::composed(&name).into_owned());
        self.add(span, Symbol::Declared { module: None, kind, name }, false);
    }

    /// A name that `row` declares.
    pub fn local(&mut self, span: Span, row: usize, role: LocalRole, ty: Type, declares: bool) {
        let (module, name) = (self.story_names[self.module].clone(), self.script.name(span).into());
        let local_type = (ty != Type::Unknown).then(|| ty.spelling().into_owned());
        let symbol = Symbol::Local { module, row, name, role };
        self.insert(Mention { span, symbol, declares, local_type });
    }

    /// The alias of the `patch` at `row`.
    pub fn alias(&mut self, span: Span, row: usize, declares: bool) {
        self.local(span, row, LocalRole::Alias, Type::Unknown, declares);
    }

    /// The key of a case, in a `select` on a value of an enum.
    pub fn case(&mut self, Str { span, quoted }: Str, of: &str) {
        let inside = || Span { start: span.start + 1, end: span.end - 1 };
        let is_closed = self.script.name(span).len() > 1 && self.script.name(span).ends_with('"');
        self.variant(if quoted && is_closed { inside() } else { span }, of, false);
    }

    pub fn statement(&mut self, span: Span, module: usize, declares: bool) {
        let (module, id) = (self.story_names[module].clone(), self.script.name(span).into());
        self.add(span, Symbol::Statement { module, id }, declares);
    }

    pub fn variant(&mut self, span: Span, of: &str, declares: bool) {
        let name = self.script.name(span).into();
        self.add(span, Symbol::Variant { of: of.into(), name }, declares);
    }

    pub fn field(&mut self, key: Span, declares: bool) {
        self.add(key, Symbol::Field(self.script.name(key).into()), declares);
    }

    /// The names that compiling does not look up.
    fn note_row(&mut self, index: usize, row: &Row) {
        let (script, tree) = (self.script, &self.script.tree);
        for attribute in &tree[row.attributes] {
            match (attribute.kind, row.kind) {
                (AttributeKind::Id(id), _) => self.statement(id, self.module, true),
                (AttributeKind::Data(pair), RowKind::Character(_)) => self.field(pair.key, true),
                _ => {}
            }
        }
        match row.kind {
            RowKind::Enum { name, variants, .. } => {
                tree[variants].iter().for_each(|&it| self.variant(it, script.name(name), true));
            }
            RowKind::Use(used) => self.note_use(index, tree[used]),
            RowKind::Patch(patch) => {
                tree[patch].alias.into_iter().for_each(|alias| self.alias(alias, index, true));
                self.note_use(index, tree[patch]);
            }
            _ => {}
        }
    }

    fn note_use(&mut self, row: usize, used: Use) {
        let (tree, name) = (&self.script.tree, used.module.value(&self.script.source.file.text));
        let Some(module) = self.scope.module(self.module, &name) else { return };
        self.module(used.module.span, module);
        for binding in &tree[used.bindings] {
            self.note_member(binding.name, module, SymbolKind::Param);
        }
        for child in tree.children(row) {
            if let RowKind::Override { target, .. } = tree.rows[child].kind {
                self.note_overridden(tree[target], module);
            }
        }
    }

    fn note_member(&mut self, name: Span, module: usize, kind: SymbolKind) {
        if let Some(index) = self.scope.interfaces[module].find(kind, self.script.name(name)) {
            self.declaration(name, DeclId { module, index }, false);
        }
    }

    fn note_overridden(&mut self, target: Target, mut module: usize) {
        let path = &self.script.source.file.text[target.path.range()];
        let mut start = target.path.start as usize;
        for step in path.split('.').filter(|step| !step.is_empty()) {
            let span = Span::new(start, start + step.len());
            if span.end == target.path.end && target.id.is_none() {
                return self.note_member(span, module, SymbolKind::Section);
            }
            let Some(inner) = self.scope.used(module, self.script.name(span)) else { return };
            self.note_member(span, module, SymbolKind::Use);
            (module, start) = (inner, span.end as usize + 1);
        }
        target.id.into_iter().for_each(|id| self.statement(id, module, false));
    }
}
