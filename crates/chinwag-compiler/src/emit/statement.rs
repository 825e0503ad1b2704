//! Statements, and the menus and `if` chains that neighbouring rows form.

use chinwag::format::{self, Binary, Detail, NONE, Node, NodeKind, Once, OpCode, Run, SymbolKind};
use chinwag_syntax::*;

use super::target::Lookup;
use super::{Emitter, Fixup, Typed};
use crate::interface::scope_of;
use crate::types::Ty;

impl<'a> Emitter<'_, 'a> {
    /// Compiles rows as the children of a node.
    pub(super) fn block(&mut self, parent: u32, rows: impl Iterator<Item = usize>) {
        let tree = self.tree;
        let is_in_pick = self.out.node(parent).kind() == NodeKind::Pick;
        let mut rows = rows.filter(|&row| !tree.rows[row].kind.is_declaration()).peekable();
        while let Some(row) = rows.next() {
            if matches!(tree.rows[row].kind, RowKind::Menu) || self.is_menu_item(row) {
                let (menu, first) = match tree.rows[row].kind {
                    RowKind::Menu => (self.open_statement(NodeKind::Menu, parent, row, NONE), None),
                    _ => (self.open_implied(NodeKind::Menu, parent, "", row), Some(row)),
                };
                first.into_iter().for_each(|item| self.menu_item(menu, menu, item));
                while let Some(item) = rows.next_if(|&row| !is_in_pick && self.is_menu_item(row)) {
                    self.menu_item(menu, menu, item);
                }
                self.out.close(menu);
                if self.out.node(menu).end == menu + 1 && tree.errors.is_empty() {
                    self.error(
                        tree.rows[row].span,
                        "this menu has no choices",
                        "put them on the lines below, indented as far as `menu`",
                    );
                }
            } else if let RowKind::If(condition) = tree.rows[row].kind {
                let first = self.branch(NodeKind::If, parent, row, Some(condition));
                let mut last = first;
                while let Some(row) = rows.next_if(|&row| {
                    matches!(tree.rows[row].kind, RowKind::Else | RowKind::ElseIf(_))
                }) {
                    let condition = if let RowKind::ElseIf(condition) = tree.rows[row].kind {
                        Some(condition)
                    } else {
                        None
                    };
                    let branch = self.branch(NodeKind::Else, first, row, condition);
                    self.out.node(std::mem::replace(&mut last, branch)).a = branch;
                }
                self.out.close(first);
            } else {
                self.statement(parent, row);
            }
        }
    }

    fn statements_in(&self, row: usize) -> impl Iterator<Item = usize> + use<'a> {
        let tree = self.tree;
        tree.children(row).filter(|&child| tree.rows[child].kind.is_statement())
    }

    fn is_menu_item(&self, row: usize) -> bool {
        match self.tree.rows[row].kind {
            RowKind::Choice { .. } | RowKind::Offer(_) => true,
            // An `offer` may also be one alternative among other statements.
            RowKind::Pick(_) => {
                let mut others = self
                    .statements_in(row)
                    .filter(|&child| !matches!(self.tree.rows[child].kind, RowKind::Offer(_)));
                others.next().map_or(self.statements_in(row).next().is_some(), |first| {
                    self.is_menu_item(first)
                })
            }
            _ => false,
        }
    }

    fn menu_item(&mut self, menu: u32, parent: u32, row: usize) {
        let node = match self.tree.rows[row].kind {
            RowKind::Choice { text, target } => {
                let node = self.open_statement(NodeKind::Choice, parent, row, NONE);
                let common = self.out.node(menu).detail;
                if self.once_of(node).is_none() {
                    self.note_once(node, self.out.code.details[common as usize].once);
                }
                self.spoken_text(node, text);
                self.block(node, self.tree.children(row));
                if let Some(target) = target {
                    let id = format!(
                        ">{}",
                        self.tree.rows[row].id(self.text).as_deref().unwrap_or_default()
                    );
                    self.implied_jump(node, &id, row, self.tree[target]);
                }
                node
            }
            RowKind::Offer(target) => {
                let node = self.open_statement(NodeKind::Offer, parent, row, NONE);
                self.offer(node, self.tree[target]);
                node
            }
            RowKind::Pick(mode) if self.is_menu_item(row) => {
                let node = self.open_pick(parent, row, mode);
                self.statements_in(row).for_each(|child| self.menu_item(menu, node, child));
                node
            }
            _ => return self.mixed_pick(row),
        };
        self.out.close(node);
    }

    fn mixed_pick(&mut self, row: usize) {
        let help = "a `pick` of choices is one place in a menu; give the other statements a `pick` of their own";
        self.error(
            self.tree.rows[row].span,
            "a `pick` cannot hold both choices and other statements",
            help,
        );
    }

    fn open_pick(&mut self, parent: u32, row: usize, mode: PickMode) -> u32 {
        let node = self.open_statement(NodeKind::Pick, parent, row, NONE);
        self.out.node(node).a = match mode {
            PickMode::First => format::PickMode::First,
            PickMode::Random => format::PickMode::Random,
            PickMode::Sequence => format::PickMode::Sequence,
            PickMode::Cycle => format::PickMode::Cycle,
            PickMode::Shuffle => format::PickMode::Shuffle,
            PickMode::Best => format::PickMode::Best,
        } as u32;
        node
    }

    fn offer(&mut self, node: u32, target: Target) {
        match self.resolve(target, true) {
            Some(resolved)
                if resolved.section.is_some_and(|section| section.parameters.is_empty()) =>
            {
                self.out.node(node).a = self.link(&resolved, Fixup::Node(node));
                self.offers.push(node);
            }
            Some(_) => {
                _ = self.error(target.span, "only a section with no parameters can be offered", ())
            }
            None => {}
        }
    }

    fn branch(
        &mut self,
        kind: NodeKind,
        parent: u32,
        row: usize,
        condition: Option<ExprId>,
    ) -> u32 {
        self.move_to_row(row);
        let condition = condition.map_or(NONE, |condition| self.condition(condition));
        let node = self.open_with(kind, parent, row, Detail { condition, ..Detail::BARE });
        self.block(node, self.tree.children(row));
        self.out.close(node);
        node
    }

    fn statement(&mut self, parent: u32, index: usize) {
        self.move_to_row(index);
        let row = &self.tree.rows[index];
        let node = match row.kind {
            RowKind::Line { speaker, continues, text } => {
                let errors = self.diagnostics.len();
                let speaker = self.speaker(speaker);
                if continues {
                    self.diagnostics.truncate(errors);
                }
                let node = self.open_statement(NodeKind::Line, parent, index, speaker);
                self.spoken_text(node, text);
                node
            }
            RowKind::Pick(mode) => {
                let is_choice = |&child: &usize| {
                    !matches!(self.tree.rows[child].kind, RowKind::Offer(_))
                        && self.is_menu_item(child)
                };
                self.statements_in(index)
                    .find(is_choice)
                    .into_iter()
                    .for_each(|choice| self.mixed_pick(choice));
                self.open_pick(parent, index, mode)
            }
            RowKind::Jump(target) => self.leap(NodeKind::Jump, parent, index, self.tree[target]),
            RowKind::Call(target) => self.leap(NodeKind::Call, parent, index, self.tree[target]),
            RowKind::Return => self.open_statement(NodeKind::Return, parent, index, NONE),
            RowKind::End { outcome } => {
                let outcome =
                    outcome.map_or(NONE, |outcome| self.out.constant(&*outcome.value(self.text)));
                self.action(NodeKind::End, parent, index, outcome, NONE)
            }
            RowKind::Do(call) if !row.broken => {
                let command = self.host_call(call, SymbolKind::Command, row.span);
                self.action(NodeKind::Do, parent, index, command.op, NONE)
            }
            RowKind::Set(assignment) if !row.broken => {
                self.assignment(parent, index, self.tree[assignment])
            }
            // The row has an error, but its block may have others to report.
            _ => self.open_statement(NodeKind::Damaged, parent, index, NONE),
        };
        if row.end as usize > index + 1 {
            self.block(node, self.tree.children(index));
            self.out.close(node);
        }
    }

    fn speaker(&mut self, speaker: Speaker) -> u32 {
        match speaker {
            Speaker::Narrator => NONE,
            Speaker::Named(name) => self.line_speaker(name),
            Speaker::Value(expr) => match self.expr(expr, Ty::Speaker) {
                value if value.ty == Ty::Text => value.op,
                value => self.convert(value, Ty::Speaker, self.tree[expr].span),
            },
        }
    }

    pub(super) fn spoken_text(&mut self, node: u32, text: Text) {
        self.has_speaker = true;
        self.set_text(node, text, true);
        self.has_speaker = false;
    }

    fn action(&mut self, kind: NodeKind, parent: u32, row: usize, a: u32, operand: u32) -> u32 {
        let node = self.open_statement(kind, parent, row, operand);
        self.out.node(node).a = a;
        node
    }

    /// Resolves the target of a node that is about to be opened, and returns it with its arguments.
    fn destination(&mut self, target: Target) -> (u32, u32) {
        if let Some(value) = target.value {
            return (self.expect(value, Ty::Section), NONE);
        }
        let Some(resolved) = self.resolve(target, true) else { return (NONE, NONE) };
        let args = match resolved.section {
            Some(section) => self.arguments(section, &self.tree[target.args], target.span),
            None if target.args.is_empty() => 0,
            None => {
                self.error(target.span, "only a section takes values, and this is a statement", ())
                    .op
            }
        };
        let node = self.out.code.nodes.len() as u32;
        (self.link(&resolved, Fixup::Node(node)), if args == 0 { NONE } else { args })
    }

    fn leap(&mut self, kind: NodeKind, parent: u32, row: usize, target: Target) -> u32 {
        let (way, args) = self.destination(target);
        let node = self.action(kind, parent, row, way, args);
        self.out.node(node).flags |= flags_of(target);
        node
    }

    /// A jump that shares a row with the choice or `redirect` that it ends.
    pub(super) fn implied_jump(&mut self, parent: u32, id: &str, row: usize, target: Target) {
        self.move_to_row(row);
        let (way, args) = self.destination(target);
        let node = self.open_implied(NodeKind::Jump, parent, id, row);
        let detail = self.out.detail(Detail { operand: args, ..Detail::BARE });
        let node = self.out.node(node);
        (node.a, node.detail, node.flags) = (way, detail, node.flags | flags_of(target));
    }

    fn assignment(&mut self, parent: u32, row: usize, assignment: Assignment) -> u32 {
        let span = self.tree.rows[row].span;
        let (place, is_extern) = self.place(assignment);
        let expr = match assignment.value {
            Assigned::Value(expr) => expr,
            Assigned::Answer(call) => {
                let command = self.host_call(call, SymbolKind::Command, span);
                if command.ty == Ty::Nothing {
                    self.error(
                        call.name,
                        format!("`{}` gives no answer", self.source(call.name)),
                        "declare one, as in `-> bool`",
                    );
                } else if is_extern {
                    self.error(
                        assignment.name,
                        "an answer cannot go straight into an `extern`",
                        "keep it in a `var` first",
                    );
                } else {
                    // Only for the check: an answer is made to fit when it is stored.
                    self.convert(command, place.ty, call.name);
                }
                return self.action(NodeKind::Do, parent, row, command.op, place.op);
            }
        };
        let mut value = self.expr(expr, place.ty);
        if assignment.op != AssignOp::Set {
            value = self.arithmetic(
                if assignment.op == AssignOp::Add { Binary::Add } else { Binary::Subtract },
                place,
                value,
                span,
            );
        }
        let value = self.convert(value, place.ty, self.tree[expr].span);
        let (kind, op) = if is_extern {
            let (import, args) = (self.out.op_at(place.op).a, self.out.list(&[value]));
            (NodeKind::Do, self.typed(OpCode::Ask, 0, import, args, Ty::Nothing))
        } else {
            (NodeKind::Set, self.typed(OpCode::Assign, 0, place.op, value, Ty::Nothing))
        };
        self.action(kind, parent, row, op.op, NONE)
    }

    /// What a `set` writes to, and whether the host owns it.
    fn place(&mut self, Assignment { name, of, .. }: Assignment) -> (Typed<'a>, bool) {
        if let Some(place) =
            of.map(|who| self.variable_of(name, who)).or_else(|| self.local(self.source(name)))
        {
            self.note_read(name, place.op);
            return (place, false);
        }
        let found = match self.find_value(self.source(name)) {
            Lookup::Found(found) => found,
            Lookup::Missing => return (self.unknown_value(name, Ty::Unknown), false),
            Lookup::Refused(refusal) => return (self.refuse(name, refusal), false),
        };
        match self.scope.decl(found.id).kind {
            kind @ (SymbolKind::Global | SymbolKind::Var | SymbolKind::Extern) => {
                (self.value_named(name, Ty::Unknown), kind == SymbolKind::Extern)
            }
            kind => {
                let message =
                    format!("`{}` is a `{}`, so it cannot be set", self.source(name), kind.word());
                (self.error(name, message, "only a `var` or `global` can change"), false)
            }
        }
    }

    fn open_implied(&mut self, kind: NodeKind, parent: u32, id: &str, row: usize) -> u32 {
        self.move_to_row(row);
        let node = self.out.open(kind, parent, id, self.line);
        self.out.node(node).flags = Node::IMPLIED;
        node
    }

    pub(super) fn open_statement(
        &mut self,
        kind: NodeKind,
        parent: u32,
        row: usize,
        operand: u32,
    ) -> u32 {
        self.open_with(kind, parent, row, Detail { operand, ..Detail::BARE })
    }

    /// Opens the node of a row, and adds the row's attributes to `detail`.
    fn open_with(&mut self, kind: NodeKind, parent: u32, index: usize, detail: Detail) -> u32 {
        self.move_to_row(index);
        let row = &self.tree.rows[index];
        let node = self.out.open(
            kind,
            parent,
            row.id(self.text).as_deref().unwrap_or_default(),
            self.line,
        );
        self.node_of_row[index] = node;
        if kind.has_text() || row.has_explicit_id() {
            self.out.node(node).flags =
                if kind.has_text() { Node::TRACKED } else { Node::TRACKED | Node::NAMED };
        }
        self.set_attributes(node, row.attributes, detail);
        node
    }

    pub(super) fn set_attributes(
        &mut self,
        node: u32,
        attributes: List<Attribute>,
        mut detail: Detail,
    ) {
        detail.data = self.data(attributes);
        for attribute in &self.tree[attributes] {
            match attribute.kind {
                AttributeKind::If(condition) => {
                    let added = self.condition(condition);
                    detail.condition = match detail.condition {
                        NONE => added,
                        own => self.typed(OpCode::And, 0, added, own, Ty::Bool).op,
                    };
                }
                AttributeKind::Once { shown, per } => {
                    detail.once = Once { scope: scope_of(per), when_shown: shown }.to_byte()
                }
                AttributeKind::Needs(condition) => detail.operand = self.condition(condition),
                AttributeKind::Fallback => self.out.node(node).flags |= Node::FALLBACK,
                AttributeKind::Say(Some(condition)) => detail.say = self.condition(condition),
                AttributeKind::Say(None) => detail.say = self.out.constant(true),
                AttributeKind::Priority(priority) => detail.priority = priority,
                AttributeKind::Over(stamp) => detail.say = self.out.constant(i64::from(stamp)),
                AttributeKind::Data(_) | AttributeKind::Id(_) | AttributeKind::Was(_) => {}
            }
        }
        if detail.condition != NONE || detail.once != 0 {
            self.out.node(node).flags |= Node::GUARDED;
        }
        if !matches!(self.out.node(node).kind(), NodeKind::Menu | NodeKind::Section) {
            self.note_once(node, detail.once);
        }
        self.out.node(node).detail = self.out.detail(detail);
    }

    fn once_of(&mut self, node: u32) -> Option<Once> {
        let detail = self.out.node(node).detail;
        Once::from_byte(self.out.code.details[detail as usize].once)
    }

    fn note_once(&mut self, node: u32, once: u8) {
        let Some(once) = Once::from_byte(once) else { return };
        self.out.node(node).flags |= Node::TRACKED;
        if !once.needs_mark() {
            self.out.mark_spent_when_seen(node);
        }
    }

    pub(super) fn data(&mut self, attributes: List<Attribute>) -> Run {
        let start = self.out.code.data.len();
        for attribute in &self.tree[attributes] {
            if let AttributeKind::Data(pair) = attribute.kind {
                self.out.push_datum(pair.key, Some(pair.value), self.text);
            }
        }
        if self.out.code.data.len() == start {
            Run::default()
        } else {
            Run::new(start, self.out.code.data.len())
        }
    }
}

fn flags_of(target: Target) -> u8 {
    if target.value.is_some() { Node::COMPUTED } else { 0 }
}
