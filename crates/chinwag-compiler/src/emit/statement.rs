//! Blocks of statements, and the `if` chains that neighbouring rows form.

#![deny(clippy::wildcard_enum_match_arm, clippy::match_wildcard_for_single_variants)]

use std::iter::Peekable;

use chinwag::format::{Detail, NONE, Node, NodeKind, SymbolKind};
use chinwag::view::Type;
use chinwag_syntax::*;

use super::{Emitter, Fixup};

impl<'a> Emitter<'_, 'a> {
    /// Compiles rows as the children of a node.
    pub(super) fn block(&mut self, parent: u32, rows: impl Iterator<Item = usize>) {
        let tree = self.tree;
        let mut rows = rows.filter(|&row| !tree.rows[row].kind.is_declaration()).peekable();
        let (mut follows_menu, mut above) = (false, [None; 2]);
        while let Some(row) = rows.next() {
            if let RowKind::Line { speaker: Speaker::Last, .. } = tree.rows[row].kind {
                self.check_piece(row, follows_menu);
                if self.out.node(parent).kind() != NodeKind::Pick {
                    self.check_opener(row, std::mem::take(&mut above));
                }
            } else {
                above = [Some(row), above[0]];
            }
            follows_menu = matches!(tree.rows[row].kind, RowKind::Menu) || tree.is_menu_item(row);
            if follows_menu {
                self.menu(parent, row, &mut rows);
            } else if let RowKind::If(condition) = tree.rows[row].kind {
                self.with_item(row, |emitter| emitter.chain(parent, row, condition, &mut rows));
            } else {
                self.with_item(row, |emitter| emitter.statement(parent, row));
            }
        }
    }

    /// An `if`, with those of the next `rows` that are its `else`s.
    fn chain(
        &mut self,
        parent: u32,
        row: usize,
        condition: ExprId,
        rows: &mut Peekable<impl Iterator<Item = usize>>,
    ) {
        let (tree, first) = (self.tree, self.branch(NodeKind::If, parent, row, Some(condition)));
        let mut last = first;
        let is_else =
            |&row: &usize| matches!(tree.rows[row].kind, RowKind::Else | RowKind::ElseIf(_));
        while let Some(row) = rows.next_if(is_else) {
            let condition = if let RowKind::ElseIf(condition) = tree.rows[row].kind {
                Some(condition)
            } else {
                None
            };
            let branch = self.branch(NodeKind::Else, first, row, condition);
            self.out.node(std::mem::replace(&mut last, branch)).a = branch;
        }
        self.out.close(first);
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
        use RowKind::*;
        self.move_to_row(index);
        let row = &self.tree.rows[index];
        let node = match row.kind {
            Line { speaker, is_ditto, text, .. } => {
                let errors = self.diagnostics.len();
                let speaker = self.speaker(speaker);
                // The line that it continues has reported it, unless the speaker was that one's item.
                if is_ditto && self.diagnostics[..errors].iter().any(Diagnostic::is_error) {
                    self.diagnostics.truncate(errors);
                }
                let node = self.open_statement(NodeKind::Line, parent, index, speaker);
                self.note_piece(node, index);
                self.spoken_text(node, text);
                self.check_stray_jump(text, false);
                node
            }
            Pick(mode) => self.pick_of_statements(parent, index, mode),
            PickFrom { mode, pool } => self.drawing(parent, index, mode, pool),
            Jump(target) => self.leap(NodeKind::Jump, parent, index, self.tree[target]),
            Call(target) => self.leap(NodeKind::Call, parent, index, self.tree[target]),
            Return(value) => self.return_row(parent, index, value),
            End { outcome } => {
                let outcome =
                    outcome.map_or(NONE, |outcome| self.out.constant(&*outcome.value(self.text)));
                self.action(NodeKind::End, parent, index, outcome, NONE)
            }
            Do(call) if !row.broken => {
                let command = self.host_call(call, SymbolKind::Command, row.span);
                self.action(NodeKind::Do, parent, index, command.op, NONE)
            }
            Set(assignment) if !row.broken => self.assignment(parent, index, self.tree[assignment]),
            // The row has an error, but its block may have others to report.
            Invalid | Do(_) | Set(_) | Else | ElseIf(_) | Override { .. } | Section { .. } => {
                self.open_statement(NodeKind::Damaged, parent, index, NONE)
            }
            // `block` takes these in groups, or leaves them out.
            If(_) | Menu | Choice { .. } | Offer(_) | OnEnd | Variable(_) | Function(_) => return,
            Enum { .. } | Character(_) | Phrase { .. } | Use(_) | Patch(_) => return,
            OfferFrom(_) | Pool(_) => return,
        };
        if row.end as usize > index + 1 {
            self.block(node, self.tree.children(index));
            self.out.close(node);
        }
    }

    fn speaker(&mut self, speaker: Speaker) -> u32 {
        match speaker {
            Speaker::Narrator => NONE,
            Speaker::Last => self.last_speaker(),
            Speaker::Named(name) => self.line_speaker(name),
            Speaker::Value(expr) => match self.expr(expr, Type::Speaker) {
                value if value.ty == Type::Text => value.op,
                value => self.convert(value, Type::Speaker, self.tree[expr].span),
            },
        }
    }

    pub(super) fn spoken_text(&mut self, node: u32, text: Text) {
        self.has_speaker = true;
        self.set_text(node, text, true);
        self.has_speaker = false;
        let node = *self.out.node(node);
        let is_part = node.has(Node::CONTINUES | Node::RUNS_ON) && node.kind() != NodeKind::Choice;
        if !is_part {
            self.check_never_empty(text);
        }
    }

    pub(super) fn action(
        &mut self,
        kind: NodeKind,
        parent: u32,
        row: usize,
        a: u32,
        operand: u32,
    ) -> u32 {
        let node = self.open_statement(kind, parent, row, operand);
        self.out.node(node).a = a;
        node
    }

    /// Resolves the target of a node that is about to be opened, and returns it with its arguments
    /// and the type that it gives.
    pub(super) fn destination(&mut self, target: Target, kind: NodeKind) -> (u32, u32, Type<'a>) {
        let resolved = target.value.is_none().then(|| self.resolve(target, true)).flatten();
        if kind == NodeKind::Jump && (resolved.is_some() || target.value.is_some()) {
            self.check_jump(target, resolved.as_ref());
        }
        if let Some(value) = target.value {
            return (self.expect(value, Type::Section), NONE, Type::Nothing);
        }
        let Some(resolved) = resolved else { return (NONE, NONE, Type::Unknown) };
        let args = match resolved.section {
            Some(section) => self.arguments(section, &self.tree[target.args], target.span),
            None if target.args.is_empty() => 0,
            None => {
                self.error(target.span, "only a section takes values, and this is a statement", ())
                    .op
            }
        };
        let node = self.out.code.nodes.len() as u32;
        (
            self.link(&resolved, Fixup::Node(node)),
            if args == 0 { NONE } else { args },
            self.result_of(&resolved),
        )
    }

    fn leap(&mut self, kind: NodeKind, parent: u32, row: usize, target: Target) -> u32 {
        let (way, args, _) = self.destination(target, kind);
        let node = self.action(kind, parent, row, way, args);
        self.out.node(node).flags |= flags_of(target);
        node
    }

    /// A jump that shares a row with the choice or `redirect` that it ends.
    pub(super) fn implied_jump(&mut self, parent: u32, id: &str, row: usize, target: Target) {
        self.move_to_row(row);
        let (way, args, _) = self.destination(target, NodeKind::Jump);
        let node = self.open_implied(NodeKind::Jump, parent, id, row);
        let detail = self.out.detail(Detail { operand: args, ..Detail::BARE });
        let node = self.out.node(node);
        (node.a, node.detail, node.flags) = (way, detail, node.flags | flags_of(target));
    }

    pub(super) fn open_implied(
        &mut self,
        kind: NodeKind,
        parent: u32,
        id: &str,
        row: usize,
    ) -> u32 {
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
    pub(super) fn open_with(
        &mut self,
        kind: NodeKind,
        parent: u32,
        index: usize,
        detail: Detail,
    ) -> u32 {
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
        self.set_attributes(node, Some(row), detail);
        node
    }
}

fn flags_of(target: Target) -> u16 {
    if target.value.is_some() { Node::COMPUTED } else { 0 }
}
