//! A module as a whole: its header, its sections and its other declarations.

use chinwag::format::{Detail, Header, NONE, NodeKind, OpCode, Run, Scope, Symbol, SymbolKind};
use chinwag::view::{Signature, Type};
use chinwag_syntax::*;
use rustc_hash::FxHashSet;

use super::Emitter;
use crate::scope::DeclId;

impl<'a> Emitter<'_, 'a> {
    /// The type of a declaration's value, and the declarations that it reads.
    pub fn try_out(mut self, decl: usize) -> (Type<'a>, Vec<DeclId>) {
        let Some(RowKind::Variable(variable)) =
            self.script.sites[decl].row.map(|row| self.tree.rows[row].kind)
        else {
            return (Type::Unknown, Vec::new());
        };
        let Variable { kind, value, .. } = self.tree[variable];
        let hint = if kind == VariableKind::Let { Type::Unknown } else { Type::Speaker };
        (value.map_or(Type::Unknown, |value| self.expr(value, hint).ty), self.reads)
    }

    pub(super) fn emit_module(&mut self) {
        // Sections go in source order, so that neighbouring statements lie together.
        let mut sections: Vec<usize> = self.interface.range(SymbolKind::Section).collect();
        sections.sort_unstable_by_key(|&decl| self.script.sites[decl].row);
        let first_section = self.interface.range(SymbolKind::Section).start;
        sections.into_iter().for_each(|decl| self.section(decl, decl - first_section));
        (self.section, self.locals) = (0..0, Vec::new());

        let (mut on_ends, mut patches) = (Vec::new(), Vec::new());
        for (index, row) in
            self.tree.rows.iter().enumerate().filter(|(_, row)| row.kind.is_declaration())
        {
            self.move_to_row(index);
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
        self.set_attributes(node, attributes, Detail::BARE);
        if let Some(RowKind::Section { params, .. }) = header.map(|row| tree.rows[row].kind) {
            self.locals = tree[params]
                .iter()
                .map(|param| (self.source(param.name), self.check_type(param.ty)))
                .collect();
        }
        self.block(node, tree.siblings(self.section.clone()));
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
        self.out.text(&lines.join("\n"))
    }

    fn symbol(&mut self, index: usize) -> Symbol {
        let (id, row) = (DeclId { module: self.module, index }, self.script.sites[index].row);
        self.move_to_row(row.unwrap_or(0));
        let (decl, signature, line) = (self.scope.decl(id), self.scope.signature_of(id), self.line);
        let value = match row.filter(|_| decl.kind != SymbolKind::Section) {
            Some(row) => self.declared_value(id, row),
            None => self.node_of_decl[index],
        };
        Symbol {
            kind: decl.kind as u8,
            scope: decl.scope as u8,
            ty: Signature::parse(signature).answer.base() as u8,
            name: self.out.code.add_text(&decl.name),
            signature: self.out.text(signature),
            parameters: self.out.text(&decl.parameters),
            was: self
                .earlier_names(row.map(|row| self.tree.rows[row].attributes).unwrap_or_default()),
            value,
            line,
        }
    }

    fn declared_value(&mut self, id: DeclId, index: usize) -> u32 {
        let row = &self.tree.rows[index];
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
            RowKind::Character(_) => {
                let data = self.data(row.attributes);
                self.out.detail(Detail { data, ..Detail::BARE })
            }
            RowKind::Phrase { name, text } => {
                let node = self.out.open(
                    NodeKind::Phrase,
                    NONE,
                    &[":", self.source(name)].concat(),
                    self.line,
                );
                self.has_speaker = true;
                self.set_text(node, text, false);
                self.has_speaker = false;
                node
            }
            RowKind::Use(used) => self.use_node(index, self.tree[used]),
            _ => NONE,
        }
    }

    fn variable(&mut self, id: DeclId, variable: Variable) -> u32 {
        let ty = variable.ty.map_or(self.scope.type_of(id), |ty| self.check_type(ty));
        if self.scope.decl(id).scope == Scope::Game {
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
                if kind == VariableKind::Global && self.reads_kind(op) == Some(SymbolKind::Param) {
                    self.error(
                        self.tree[value].span,
                        "a global belongs to no use, so it cannot begin as a param",
                        "make it a `var`",
                    );
                } else if kind == VariableKind::Global
                    && self.out.op_at(op).code() == OpCode::Section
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

    fn check_type(&mut self, word: Span) -> Type<'a> {
        let (name, scope) = (self.source(word), self.scope);
        self.note_global(SymbolKind::Enum, word);
        let ty = scope.known(Type::named(name));
        if ty == Type::Unknown {
            let built_in = Vec::from_iter(Type::built_in());
            let help = match name {
                "string" | "str" => Some("did you mean `text`?".into()),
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

    /// The kind of declaration that an expression simply reads.
    fn reads_kind(&self, op: u32) -> Option<SymbolKind> {
        let op = Some(self.out.op_at(op)).filter(|op| op.code() == OpCode::Read)?;
        Some(SymbolKind::from_byte(self.out.code.imports[op.a as usize].kind))
    }

    /// A value that does not change during play. With `takes_cast` it may be `npc` or `player`.
    pub(super) fn constant_value(&mut self, expr: ExprId, ty: Type<'a>, takes_cast: bool) -> u32 {
        let errors = self.diagnostics.len();
        let op = self.expect(expr, ty);
        if self.diagnostics.len() == errors && op != NONE && !self.is_constant(op, takes_cast) {
            let help = "write a number, text, speaker, variant, phrase or param; for something that is worked out, use `let`";
            match self.certain_fault(op) {
                Some(cause) => self.error(self.tree[expr].span, cause, ()),
                None => self.error(self.tree[expr].span, "this must be a fixed value", help),
            };
        }
        op
    }

    /// Why arithmetic on plain numbers could not be folded.
    fn certain_fault(&self, index: u32) -> Option<String> {
        let op = Some(self.out.op_at(index)).filter(|op| op.code() == OpCode::Binary)?;
        match self.out.number(op.a).zip(self.out.number(op.b)) {
            Some((left, right)) => {
                chinwag::format::Binary::from_byte(op.mode).apply(&left, &right).err()
            }
            None => self.certain_fault(op.a).or_else(|| self.certain_fault(op.b)),
        }
    }

    fn is_constant(&self, index: u32, takes_cast: bool) -> bool {
        let op = self.out.op_at(index);
        match op.code() {
            OpCode::Constant | OpCode::Section => true,
            OpCode::Npc | OpCode::Player => takes_cast,
            OpCode::Fit => self.is_constant(op.a, takes_cast),
            _ => matches!(self.reads_kind(index), Some(SymbolKind::Param | SymbolKind::Phrase)),
        }
    }

    fn stand_in(&mut self, expr: ExprId, ty: Type<'a>) -> u32 {
        let op = self.expect(expr, ty);
        if op != NONE && self.out.op_at(op).code() != OpCode::Constant {
            self.error(
                self.tree[expr].span,
                "a stand-in must be a plain value",
                "write a number, text, speaker or variant",
            );
        }
        op
    }
}
