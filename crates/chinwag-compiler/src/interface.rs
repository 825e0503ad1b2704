//! What a module shows to the others. Each is compiled against these, and never against a body.

use chinwag::Module;
use chinwag::view::{Scope, SymbolKind, Type, forms};
use chinwag_syntax::*;

/// The name of the section that the statements before any header form.
pub(crate) const START: &str = "start";

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Decl {
    pub kind: SymbolKind,
    pub name: String,
    /// As in a compiled symbol. It lacks a type that is to be inferred.
    pub signature: String,
    pub parameters: String,
    pub scope: Scope,
    /// For a param, that it has no default. For a section, that talks start there.
    pub is_primary: bool,
    /// A character's name as it is declared. Voice keys hold it, so it is not composed.
    pub spelling: String,
    /// A character's data.
    pub fields: Vec<(String, Type<'static>)>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Interface {
    pub module: String,
    /// Sorted by kind, then by name.
    pub decls: Vec<Decl>,
}

/// Where a declaration is written.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Site {
    /// Absent for a `start` section with no header.
    pub row: Option<usize>,
    pub name: Span,
}

impl Interface {
    pub fn of_module(module: &Module) -> Self {
        let decls = module.declarations().map(|it| Decl {
            parameters: Vec::from_iter(it.parameters().map(|(name, _)| name)).join(", "),
            scope: it.scope(),
            is_primary: it.is_required() || it.is_start(),
            fields: it.data().iter().map(|(key, value)| (key.into(), Type::of(&value))).collect(),
            ..Decl::new(it.kind(), it.name()).with_signature(it.definition())
        });
        let mut decls = Vec::from_iter(decls.map(Decl::composed));
        decls.sort_by(|a, b| (a.kind, &a.name).cmp(&(b.kind, &b.name)));
        Self { module: module.name().to_owned(), decls }
    }

    /// Also returns where each declaration is, and reports those that are made twice.
    pub fn of_script(
        source: &Source,
        tree: &Tree,
        errors: &mut Vec<Diagnostic>,
    ) -> (Self, Vec<Site>) {
        let text = &source.file.text;
        let mut opening = tree.siblings(0..tree.rows.len()).map(|row| &tree.rows[row]);
        let mut found = Vec::new();
        if let Some(first) = opening.find(|row| row.kind.is_statement()) {
            found.push((
                Decl::new(SymbolKind::Section, START),
                Site { row: None, name: first.span },
            ));
        }
        for (index, row) in tree.rows.iter().enumerate().filter(|(_, row)| !row.kind.is_statement())
        {
            let declared = declared_by(row, tree, text).filter(|(decl, _)| !decl.name.is_empty());
            found.extend(
                declared.map(|(decl, name)| (decl.composed(), Site { row: Some(index), name })),
            );
        }
        let is_section = |entry: &(Decl, Site)| entry.0.kind == SymbolKind::Section;
        let start = found.iter().position(|entry| is_section(entry) && entry.0.name == START);
        if let Some(start) = start.or_else(|| found.iter().position(is_section)) {
            found[start].0.is_primary = true;
        }

        let mut first_of_name = rustc_hash::FxHashMap::default();
        first_of_name.reserve(found.len());
        let mut order: Vec<usize> = Vec::with_capacity(found.len());
        for (index, (decl, site)) in found.iter().enumerate() {
            match *first_of_name.entry((rivals(decl.kind), decl.name.as_str())).or_insert(index) {
                first if first == index => order.push(index),
                first => errors.push(declared_twice(source, decl, *site, found[first].1)),
            }
        }
        order.sort_unstable_by_key(|&index| (found[index].0.kind, found[index].0.name.as_str()));
        let mut found: Vec<_> = found.into_iter().map(Some).collect();
        let (decls, sites) = order.into_iter().filter_map(|index| found[index].take()).unzip();
        (Self { module: source.module.clone(), decls }, sites)
    }

    pub fn range(&self, kind: SymbolKind) -> std::ops::Range<usize> {
        self.decls.partition_point(|decl| decl.kind < kind)
            ..self.decls.partition_point(|decl| decl.kind <= kind)
    }

    pub fn of_kind(&self, kind: SymbolKind) -> &[Decl] {
        &self.decls[self.range(kind)]
    }

    pub fn find(&self, kind: SymbolKind, name: &str) -> Option<usize> {
        self.decls.binary_search_by(|decl| (decl.kind, decl.name.as_str()).cmp(&(kind, name))).ok()
    }

    /// The `var`s, `let`s, params and phrases.
    pub fn values(&self) -> &[Decl] {
        &self.decls[self.range(SymbolKind::Var).start..self.range(SymbolKind::Phrase).end]
    }

    pub fn find_value(&self, name: &str) -> Option<usize> {
        use SymbolKind::*;
        [Var, Let, Param, Phrase].into_iter().find_map(|kind| self.find(kind, name))
    }

    /// What it makes visible everywhere, each with its place.
    pub fn globals(&self) -> impl Iterator<Item = (usize, &Decl)> {
        let places = (0..self.range(SymbolKind::Phrase).end).chain(self.range(SymbolKind::Pool));
        places.map(|index| (index, &self.decls[index])).filter(|it| it.1.is_global())
    }

    pub fn start(&self) -> Option<usize> {
        self.range(SymbolKind::Section).find(|&section| self.decls[section].is_primary)
    }

    pub fn required_param(&self) -> Option<&Decl> {
        self.of_kind(SymbolKind::Param).iter().find(|param| param.is_primary)
    }
}

impl Decl {
    fn new(kind: SymbolKind, name: impl Into<String>) -> Self {
        Self {
            kind,
            name: name.into(),
            signature: String::new(),
            parameters: String::new(),
            scope: Scope::Playthrough,
            is_primary: false,
            spelling: String::new(),
            fields: Vec::new(),
        }
    }

    /// With every name in it in the form in which names are compared.
    fn composed(mut self) -> Self {
        let is_character = self.kind == SymbolKind::Character;
        if is_character {
            self.spelling.clone_from(&self.name);
        }
        // A character's signature is the name to show, which is text.
        let signature = (!is_character).then_some(&mut self.signature);
        let keys = self.fields.iter_mut().map(|field| &mut field.0);
        for name in [&mut self.name, &mut self.parameters].into_iter().chain(signature).chain(keys)
        {
            if let std::borrow::Cow::Owned(composed) = forms::composed(name) {
                *name = composed;
            }
        }
        self
    }

    fn with_signature(self, signature: impl Into<String>) -> Self {
        Self { signature: signature.into(), ..self }
    }

    fn with_parameters(self, params: &[Param], answer: Option<&str>, text: &str) -> Self {
        let list = |spell: &dyn Fn(&Param) -> String| {
            params.iter().map(spell).collect::<Vec<_>>().join(", ")
        };
        let types = list(&|param| spelled(param.ty, text) + if param.rest { "..." } else { "" });
        let answer = answer.map_or(String::new(), |answer| format!(" -> {answer}"));
        Self {
            parameters: list(&|param| text[param.name.range()].into()),
            signature: format!("({types}){answer}"),
            ..self
        }
    }

    fn visible_everywhere(self, is_global: bool) -> Self {
        if is_global { Self { scope: Scope::Game, ..self } } else { self }
    }

    pub fn is_global(&self) -> bool {
        self.kind.is_global_in(self.scope)
    }

    /// Whether it is a `let` or phrase that is called with brackets.
    pub fn is_function(&self) -> bool {
        matches!(self.kind, SymbolKind::Let | SymbolKind::Phrase) && self.signature.starts_with('(')
    }

    /// An enum's variants, in order.
    pub fn variants(&self) -> impl Iterator<Item = &str> {
        if self.kind == SymbolKind::Enum { &self.signature } else { "" }.split_terminator(", ")
    }

    /// Whether its type comes from its value.
    pub fn needs_inference(&self) -> bool {
        (self.signature.is_empty() || self.signature.ends_with(')'))
            && rivals(self.kind) == SymbolKind::Global
    }
}

/// A type as it is compared: with single spaces between its words.
fn spelled(ty: Span, text: &str) -> String {
    let words = text[ty.range()].split(|c: char| is_blank(c.encode_utf8(&mut [0; 4])));
    let spelled = Vec::from_iter(words.filter(|word| !word.is_empty())).join(" ");
    if spelled.is_empty() { Type::Unknown.to_string() } else { spelled }
}

/// One kind for all those that cannot share a name within a module.
fn rivals(kind: SymbolKind) -> SymbolKind {
    match kind.namespace() {
        SymbolKind::Var => SymbolKind::Global,
        SymbolKind::Use => SymbolKind::Section,
        other => other,
    }
}

fn declared_twice(source: &Source, decl: &Decl, site: Site, first: Site) -> Diagnostic {
    let error = Diagnostic::error(
        source.place(site.name),
        format!("`{}` is already taken in this file", decl.name),
    );
    match first.row {
        None => error
            .with_related(source.place(first.name), "statements before any section form `start`")
            .with_help("move them into a section, or rename this one"),
        Some(_) if decl.kind == SymbolKind::Use => error
            .with_related(source.place(first.name), "first named here")
            .with_help("give this use a name of its own with `as`"),
        Some(_) => error
            .with_related(source.place(first.name), "first named here")
            .with_help("rename one of them"),
    }
}

pub(crate) fn scope_of(per: Option<Per>) -> Scope {
    match per {
        None => Scope::Playthrough,
        Some(Per::Talk) => Scope::Talk,
        Some(Per::Npc) => Scope::Npc,
        Some(Per::Player) => Scope::Player,
        Some(Per::Game) => Scope::Game,
    }
}

/// A speaker's name. Between bare words, any run of blanks is one space.
pub(crate) fn speaker_name(name: Str, text: &str) -> std::borrow::Cow<'_, str> {
    let written = name.value(text);
    let is_tidy = name.quoted
        || !written.contains("  ") && !written.contains(|c: char| c.is_whitespace() && c != ' ');
    if is_tidy { written } else { written.split_whitespace().collect::<Vec<_>>().join(" ").into() }
}

fn constant_type(constant: Constant) -> Type<'static> {
    match constant {
        Constant::Flag | Constant::Bool(_) => Type::Bool,
        Constant::Int(_) => Type::Int,
        Constant::Float(_) => Type::Float,
        Constant::Text(_) => Type::Text,
    }
}

fn declared_by(row: &Row, tree: &Tree, text: &str) -> Option<(Decl, Span)> {
    let named = |kind, name: Span| Decl::new(kind, &text[name.range()]);
    Some(match row.kind {
        RowKind::Section { name, params, gives } if params.is_empty() && gives.is_empty() => {
            (named(SymbolKind::Section, name), name)
        }
        RowKind::Section { name, params, gives } => {
            let gives = gives.non_empty().map(|ty| spelled(ty, text));
            (
                named(SymbolKind::Section, name).with_parameters(
                    &tree[params],
                    gives.as_deref(),
                    text,
                ),
                name,
            )
        }
        RowKind::Variable(variable) => {
            (variable_decl(tree[variable], tree, text), tree[variable].name)
        }
        RowKind::Function(function) => {
            let Function { kind, name, params, answer, .. } = tree[function];
            let kind =
                if kind == FunctionKind::Query { SymbolKind::Query } else { SymbolKind::Command };
            let answer = answer.map(|ty| spelled(ty, text));
            let decl = named(kind, name).with_parameters(&tree[params], answer.as_deref(), text);
            (if row.broken { decl.with_signature("(?...) -> ?") } else { decl }, name)
        }
        RowKind::Enum { name, variants, .. } => {
            let variants: Vec<_> =
                tree[variants].iter().map(|variant| &text[variant.range()]).collect();
            (named(SymbolKind::Enum, name).with_signature(variants.join(", ")), name)
        }
        RowKind::Character(character) => {
            let Character { name, display } = tree[character];
            let own_name = speaker_name(name, text);
            let fields = tree[row.attributes].iter().filter_map(|attribute| match attribute.kind {
                AttributeKind::Data(pair) => {
                    Some((text[pair.key.range()].to_owned(), constant_type(pair.value)))
                }
                _ => None,
            });
            let display = display.map_or(own_name.clone(), |display| display.value(text));
            (
                Decl {
                    fields: fields.collect(),
                    ..Decl::new(SymbolKind::Character, own_name).with_signature(display)
                },
                name.span,
            )
        }
        RowKind::Phrase { name, params, is_global, .. } => {
            let (decl, gives) = (named(SymbolKind::Phrase, name), Type::Text.spelling());
            let decl = match params {
                Some(params) => decl.with_parameters(&tree[params], Some(&gives), text),
                None => decl.with_signature(gives),
            };
            (decl.visible_everywhere(is_global), name)
        }
        RowKind::Pool(name) => (named(SymbolKind::Pool, name), name),
        RowKind::Use(used) => {
            let (module, alias) = (tree[used].module, tree[used].alias);
            let path = module.value(text);
            let name = alias.map_or_else(
                || path.rsplit('/').next().unwrap_or_default(),
                |alias| &text[alias.range()],
            );
            (Decl::new(SymbolKind::Use, name).with_signature(&*path), alias.unwrap_or(module.span))
        }
        _ => return None,
    })
}

fn variable_decl(variable: Variable, tree: &Tree, text: &str) -> Decl {
    let kind = match variable.kind {
        VariableKind::Global => SymbolKind::Global,
        VariableKind::Var => SymbolKind::Var,
        VariableKind::Let => SymbolKind::Let,
        VariableKind::Param => SymbolKind::Param,
        VariableKind::Extern => SymbolKind::Extern,
    };
    let signature = match (variable.ty, variable.value.map(|value| tree[value].kind)) {
        (Some(ty), _) => spelled(ty, text).into(),
        (_, Some(ExprKind::Bool(_))) => Type::Bool.spelling(),
        (_, Some(ExprKind::Int(_))) => Type::Int.spelling(),
        (_, Some(ExprKind::Float(_))) => Type::Float.spelling(),
        (_, Some(ExprKind::Text(_))) => Type::Text.spelling(),
        (_, Some(_)) => "".into(),
        (_, None) => Type::Unknown.spelling(),
    };
    let decl = Decl::new(kind, &text[variable.name.range()]);
    let decl = match variable.params {
        Some(params) => {
            decl.with_parameters(&tree[params], Some(&*signature).filter(|it| !it.is_empty()), text)
        }
        None => decl.with_signature(signature),
    };
    Decl {
        scope: scope_of(variable.per),
        is_primary: kind == SymbolKind::Param && variable.value.is_none(),
        ..decl
    }
    .visible_everywhere(variable.is_global_let)
}
