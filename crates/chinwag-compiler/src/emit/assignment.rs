//! `set`.

#![deny(clippy::wildcard_enum_match_arm, clippy::match_wildcard_for_single_variants)]

use chinwag::format::{Binary, NONE, NodeKind, OpCode, SymbolKind};
use chinwag::view::Type;
use chinwag_syntax::{AssignOp, Assigned, Assignment};

use super::target::Lookup;
use super::{Emitter, Typed};

impl<'a> Emitter<'_, 'a> {
    pub(super) fn assignment(&mut self, parent: u32, row: usize, assignment: Assignment) -> u32 {
        let span = self.tree.rows[row].span;
        let (place, is_extern) = self.place(assignment);
        let expr = match assignment.value {
            Assigned::Value(expr) => expr,
            Assigned::Answer(call) => {
                let command = self.host_call(call, SymbolKind::Command, span);
                if command.ty == Type::Nothing {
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
            (NodeKind::Do, self.typed(OpCode::Ask, 0, import, args, Type::Nothing))
        } else {
            (NodeKind::Set, self.typed(OpCode::Assign, 0, place.op, value, Type::Nothing))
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
            Lookup::Missing => return (self.unknown_value(name, Type::Unknown), false),
            Lookup::Refused(refusal) => return (self.refuse(name, refusal), false),
        };
        let kind = self.scope.decl(found.id).kind;
        if matches!(kind, SymbolKind::Global | SymbolKind::Var | SymbolKind::Extern) {
            return (self.value_named(name, Type::Unknown), kind == SymbolKind::Extern);
        }
        let message =
            format!("`{}` is a `{}`, so it cannot be set", self.source(name), kind.word());
        (self.error(name, message, "only a `var` or `global` can change"), false)
    }
}
