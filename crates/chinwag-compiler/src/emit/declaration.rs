//! A module as a whole: its header, its sections and its other declarations.

use chinwag::format::{Detail, Header, NONE, NodeKind, Run, Symbol, SymbolKind};
use chinwag::view::{Signature, Type};
use chinwag_syntax::*;
use rustc_hash::FxHashSet;

use super::Emitter;
use super::local::LocalKind;
use crate::scope::DeclId;

impl<'a> Emitter<'_, 'a> {
    /// The type of a declaration's value, and the declarations that it reads.
    pub fn try_out(mut self, decl: usize) -> (Type<'a>, Vec<DeclId>) {
        self.move_to_row(self.script.sites[decl].row.unwrap_or(0));
        let RowKind::Variable(variable) = self.tree.rows[self.row].kind else {
            return (Type::Unknown, Vec::new());
        };
        let Variable { kind, value, params, .. } = self.tree[variable];
        self.begin_locals(params.unwrap_or_default(), LocalKind::Argument);
        let hint = value.filter(|_| kind != VariableKind::Let).map(|value| self.hint_for(value));
        let found = value.map(|value| self.expr(value, hint.unwrap_or(Type::Unknown)).ty);
        (found.unwrap_or(Type::Unknown), self.reads)
    }

    pub(super) fn emit_module(&mut self) {
        // Sections go in source order, so that neighbouring statements lie together.
        let mut sections: Vec<usize> = self.interface.range(SymbolKind::Section).collect();
        sections.sort_unstable_by_key(|&decl| self.script.sites[decl].row);
        let first_section = self.interface.range(SymbolKind::Section).start;
        sections.into_iter().for_each(|decl| self.section(decl, decl - first_section));
        self.section = 0..0;

        let (mut on_ends, mut patches) = (Vec::new(), Vec::new());
        for (index, row) in
            self.tree.rows.iter().enumerate().filter(|(_, row)| row.kind.is_declaration())
        {
            self.move_to_row(index);
            self.locals.clear();
            self.gives = Type::Nothing;
            match row.kind {
                RowKind::OnEnd => {
                    let node = self.out.open(NodeKind::OnEnd, NONE, "", self.line);
                    self.block(node, self.tree.children(index));
                    self.out.close(node);
                    on_ends.push(node);
                }
                RowKind::Patch(patch) => patches.push(self.patch_node(index, self.tree[patch])),
                _ => {}
            }
        }
        self.out.code.symbols =
            (0..self.interface.decls.len()).map(|decl| self.symbol(decl)).collect();

        let source = &self.script.source;
        let file = match &source.origin {
            Some(origin) => {
                origin.file.path.rsplit(['/', '\\']).next().unwrap_or_default().to_owned()
            }
            None => format!("{}.wag", source.module),
        };
        let data = self.data(self.tree.module_attributes);
        let offers = std::mem::take(&mut self.offers);
        let header = Header {
            name: self.out.text(&source.module),
            file: self.out.text(&file),
            was: self.earlier_names_and_ids(),
            start: self.interface.start().map_or(NONE, |decl| self.node_of_decl[decl]),
            detail: self.out.detail(Detail { data, ..Detail::BARE }),
            on_ends: self.out.list(&on_ends),
            patches: self.out.list(&patches),
            offers: self.out.list(&offers),
            symbol_ends: std::array::from_fn(|kind| {
                self.interface.range(SymbolKind::ALL[kind]).end as u32
            }),
            pooling: self.out.list(&self.pooling),
            has_cooldowns: self.out.code.details.iter().any(|it| it.cooldown > 1).into(),
            keys_phrases: 1,
        };
        self.out.code.header.push(header);
    }

    fn section(&mut self, decl: usize, number: usize) {
        let (tree, header) = (self.tree, self.script.sites[decl].row);
        let is_header = |&row: &usize| matches!(tree.rows[row].kind, RowKind::Section { .. });
        self.section = match header {
            Some(row) => row + 1..tree.rows[row].end as usize,
            None => 0..tree.siblings(0..tree.rows.len()).find(is_header).unwrap_or(tree.rows.len()),
        };
        self.move_to_row(header.unwrap_or(0));
        let attributes = header.map(|row| tree.rows[row].attributes).unwrap_or_default();
        let first_name = tree.former_names(attributes, self.text).next();
        let id = ["=", first_name.as_deref().unwrap_or(&self.interface.decls[decl].name)].concat();
        let node = self.out.open(NodeKind::Section, NONE, &id, self.line);
        self.out.node(node).a = number as u32;
        self.node_of_decl[decl] = node;
        // A section's conditions are tested before it has any parameters.
        self.locals.clear();
        let operand = header.map_or(NONE, |row| self.join_pools(node, row));
        let detail = Detail { operand, ..Detail::BARE };
        self.set_attributes(node, header.map(|row| &tree.rows[row]), detail);
        let (mut name, mut ty) = Default::default();
        if let Some(RowKind::Section { name: own, params, gives }) =
            header.map(|row| tree.rows[row].kind)
        {
            self.begin_locals(params, LocalKind::Parameter);
            (name, ty) = (own, gives.non_empty());
        }
        self.gives = ty.map_or(Type::Nothing, |ty| self.check_type(ty));
        self.block(node, tree.siblings(self.section.clone()));
        self.check_every_way_gives(name);
        self.out.close(node);
    }

    fn earlier_names(&mut self, attributes: List<Attribute>) -> Run {
        self.out.text(&Vec::from_iter(self.tree.former_names(attributes, self.text)).join("\n"))
    }

    /// The module's earlier names, and then `@old new` or `inn@old new` for each earlier id of a statement.
    fn earlier_names_and_ids(&mut self) -> Run {
        let (tree, text) = (self.tree, self.text);
        let mut lines = Vec::from_iter(tree.former_names(tree.module_attributes, text));
        let mut taken = None::<FxHashSet<String>>;
        for row in &tree.rows {
            for attribute in &tree[row.attributes] {
                let (AttributeKind::FormerId(span), Some(id)) = (attribute.kind, row.id(text))
                else {
                    continue;
                };
                let ids = || tree.rows.iter().filter_map(|it| Some(composed(&it.id(text)?).into()));
                let old = composed(&text[span.range()]);
                if !taken.get_or_insert_with(|| ids().collect()).insert(old.to_string()) {
                    let message =
                        format!("a statement of this module has or had the id `@{old}` too");
                    self.error(span, message, "old saves can mean only one: delete this `[was]`");
                }
                lines.push(format!("@{old} {}", &*id).into());
            }
        }
        for row in self.script.rows_with_former_ids.iter().map(|&row| &tree.rows[row]) {
            let Some(id) = row.id(text) else { continue };
            lines.extend(
                tree.former_names(row.attributes, text).map(|old| format!("{old} {id}").into()),
            );
        }
        for row in &tree.rows {
            lines.extend(former_phrase_ids(tree, text, row).into_iter().map(Into::into));
        }
        self.out.text(&lines.join("\n"))
    }

    fn symbol(&mut self, index: usize) -> Symbol {
        let (id, row) = (DeclId { module: self.module, index }, self.script.sites[index].row);
        self.move_to_row(row.unwrap_or(0));
        let (decl, signature, line) = (self.scope.decl(id), self.scope.signature_of(id), self.line);
        self.locals.clear();
        let value = match row.filter(|_| decl.kind != SymbolKind::Section) {
            Some(row) => self.declared_value(id, row),
            None => self.node_of_decl[index],
        };
        Symbol {
            kind: decl.kind as u8,
            scope: decl.scope as u8,
            ty: Signature::parse(&signature).answer.base() as u8,
            name: self.out.code.add_text(&decl.name),
            signature: self.out.text(&signature),
            parameters: self.out.text(&decl.parameters),
            was: self
                .earlier_names(row.map(|row| self.tree.rows[row].attributes).unwrap_or_default()),
            value,
            line,
            is_grammar: row.is_some_and(|row| self.is_grammar(id, row)).into(),
        }
    }

    /// Whether a row is a variable that is marked `[#grammar]`. It can have no other data.
    fn is_grammar(&mut self, id: DeclId, row: usize) -> bool {
        let (row, mut is_marked) = (&self.tree.rows[row], false);
        let RowKind::Variable(variable) = row.kind else { return false };
        for attribute in &self.tree[row.attributes] {
            let AttributeKind::Data(pair) = attribute.kind else { continue };
            let ty = self.scope.type_of(id);
            let (message, help) =
                if self.source(pair.key) != "grammar" || pair.value != Constant::Flag {
                    (
                        "a variable takes no data but `[#grammar]`",
                        "that lets any translation choose by it",
                    )
                } else if self.tree[variable].params.is_some()
                    || ty.item().is_some()
                    || ty == Type::Tags
                {
                    (
                        "a translation chooses by one value, so this cannot be `[#grammar]`",
                        "mark a `global let` that gives a variant, bool, number or text",
                    )
                } else {
                    is_marked = true;
                    continue;
                };
            self.error(attribute.span, message, help);
        }
        is_marked
    }

    fn declared_value(&mut self, id: DeclId, index: usize) -> u32 {
        let row = &self.tree.rows[index];
        self.check_function(id);
        match row.kind {
            RowKind::Variable(variable) => self.variable(id, self.tree[variable]),
            RowKind::Function(function) => {
                let Function { params, answer, stand_in, .. } = self.tree[function];
                for param in &self.tree[params] {
                    self.check_type(param.ty);
                }
                let answer = answer.map_or(Type::Unknown, |answer| self.check_type(answer));
                stand_in.map_or(NONE, |value| self.stand_in(value, answer))
            }
            RowKind::Enum { name, .. } if Type::built_in().any(|it| it == self.source(name)) => {
                self.error(
                    name,
                    format!("`{}` is a type already", self.source(name)),
                    "give the enum another name",
                )
                .op
            }
            RowKind::Enum { name, variants, shown } if !shown.is_empty() => {
                let mut shown = self.tree[shown].iter().peekable();
                let nodes = self.tree[variants].iter().map(|&variant| {
                    shown
                        .next_if(|it| it.variant == variant)
                        .map_or(NONE, |it| self.shown_name(name, *it))
                });
                let nodes = Vec::from_iter(nodes);
                self.out.list(&nodes)
            }
            RowKind::Character(_) => {
                let data = self.data(row.attributes);
                self.out.detail(Detail { data, ..Detail::BARE })
            }
            RowKind::Phrase { name, params, text, .. } => {
                self.begin_locals(params.unwrap_or_default(), LocalKind::Argument);
                let node = self.out.open(
                    NodeKind::Phrase,
                    NONE,
                    &[":", self.source(name)].concat(),
                    self.line,
                );
                self.has_speaker = true;
                self.set_text(node, text, false);
                self.has_speaker = false;
                self.offer_parameters(node);
                node
            }
            RowKind::Use(used) => self.use_node(index, self.tree[used]),
            _ => NONE,
        }
    }

    /// A variant's shown name is a phrase, whose id is `:Enum.variant`.
    fn shown_name(&mut self, of: Span, ShownName { variant, shown }: ShownName) -> u32 {
        let id = format!(":{}.{}", self.source(of), self.source(variant));
        let (node, words) =
            (self.out.open(NodeKind::Phrase, NONE, &id, self.line), shown.value(self.text));
        // Files of translations do not keep those.
        let is_edge = |letter: char| letter.is_whitespace() || is_blank(&letter.to_string());
        if is_blank(&words) || words.len() > u16::MAX.into() {
            self.error(
                shown.span,
                format!("a shown name needs some words, and at most {} bytes", u16::MAX),
                (),
            );
        } else if [words.chars().next(), words.chars().next_back()]
            .into_iter()
            .flatten()
            .any(is_edge)
        {
            let help = "put the blank in the text that shows it";
            self.error(shown.span, "a shown name cannot begin or end with a blank", help);
        }
        let run = self.out.code.add_text(&words);
        let phrase = self.out.node(node);
        (phrase.a, phrase.len) = (run.start, run.len as u16);
        node
    }

    /// What a `let` or phrase must keep to if it is global, or is called with brackets.
    fn check_function(&mut self, id: DeclId) {
        let (decl, name) = (self.scope.decl(id), self.script.sites[id.index].name);
        if decl.is_function() && self.scope.global(SymbolKind::Query, &decl.name).is_some() {
            let message = format!("`{}` is a query or command already", decl.name);
            self.error(name, message, "choose another name");
        } else if let Some(param) = self.interface.required_param()
            && decl.is_global()
            && !decl.kind.is_global()
        {
            let message = format!(
                "a `global {}` belongs to no use, and this module needs its param `{}`",
                decl.kind.word(),
                param.name
            );
            self.error(name, message, "declare it in another module");
        }
    }

    fn variable(&mut self, id: DeclId, variable: Variable) -> u32 {
        self.begin_locals(variable.params.unwrap_or_default(), LocalKind::Argument);
        let ty = variable.ty.map_or(self.scope.type_of(id), |ty| self.check_type(ty));
        if variable.per == Some(Per::Game) {
            self.error(
                variable.name,
                "a variable cannot be `per game`",
                "a `global` is shared by all uses of a module",
            );
        }
        match (variable.kind, variable.value) {
            (_, None) => NONE,
            (VariableKind::Let, Some(value)) => self.expect(value, ty),
            (VariableKind::Extern, Some(value)) => self.stand_in(value, ty),
            (kind, Some(value)) => {
                let op = self.constant_value(value, ty, kind == VariableKind::Param);
                if kind == VariableKind::Global && self.holds_param(op) {
                    self.error(
                        self.tree[value].span,
                        "a global belongs to no use, so it cannot begin as a param",
                        "make it a `var`",
                    );
                } else if kind == VariableKind::Global
                    && self.holds_fixed_section(op)
                    && self.interface.required_param().is_some()
                {
                    self.error(
                        self.tree[value].span,
                        "a global belongs to no use, and this module only plays as one",
                        "make it a `var`, or declare it in another module",
                    );
                }
                op
            }
        }
    }

    /// The type that is written, which may be `set of` or `list of` another.
    pub(super) fn check_type(&mut self, written: Span) -> Type<'a> {
        let text = &self.text[written.range()];
        let mut words =
            text.split(|c: char| !is_id(c.encode_utf8(&mut [0; 4]))).filter(|it| !it.is_empty());
        let last = words.next_back().unwrap_or_default();
        let item =
            self.check_plain_type(Span { start: written.end - last.len() as u32, ..written });
        match (words.next(), words.nth(1), item) {
            (None, ..) | (.., Type::Unknown) => item,
            (Some("set"), None, Type::Enum(name)) => Type::Set(name),
            (Some("list"), None, _) if let Some(list) = item.list() => list,
            (Some("set"), None, _) => {
                let help = format!("write `list of {item}`, or declare an enum");
                self.error(written, "a set holds the variants of an enum", help).ty
            }
            _ => self.error(written, "a set or list cannot hold sets, lists or tags", ()).ty,
        }
    }

    fn check_plain_type(&mut self, word: Span) -> Type<'a> {
        let (name, scope) = (self.source(word), self.scope);
        self.note_global(SymbolKind::Enum, word);
        let ty = scope.known(Type::named(name));
        if ty == Type::Unknown {
            let built_in = Vec::from_iter(Type::built_in());
            let help = match name {
                "string" | "str" => Some("did you mean `text`?".into()),
                "set" => Some("say of what, as in `set of Item`".into()),
                "list" | "array" => Some("write `list of` and a type, as in `list of text`".into()),
                _ => scope
                    .suggest(name, scope.global_names(SymbolKind::Enum).chain(Type::built_in())),
            };
            let help = help.unwrap_or_else(|| {
                format!("a type is an enum, or one of: {}", built_in.join(", "))
            });
            self.error(word, format!("there is no type `{name}`"), help);
        }
        ty
    }
}

/// As `@old new` or `inn@old new`, the earlier ids of a phrase or of an enum's shown names.
fn former_phrase_ids(tree: &Tree, text: &str, row: &Row) -> Vec<String> {
    let olds = tree.former_names(row.attributes, text);
    let typed = |span: Span| composed(&text[span.range()]);
    match row.kind {
        RowKind::Phrase { name, .. } => Vec::from_iter(olds.map(|old| {
            let (module, old) = old.rsplit_once('.').unwrap_or(("", &old));
            format!("{module}@:{old} :{}", typed(name))
        })),
        RowKind::Enum { name, shown, .. } => Vec::from_iter(olds.filter_map(|was| {
            let (old, new) = (was.split_whitespace().next()?, was.split_whitespace().last()?);
            let is_shown = tree[shown].iter().any(|it| typed(it.variant) == composed(new));
            is_shown.then(|| format!("@:{0}.{old} :{0}.{new}", typed(name)))
        })),
        _ => Vec::new(),
    }
}
