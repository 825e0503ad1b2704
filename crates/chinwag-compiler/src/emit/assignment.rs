//! `set` and `temp`.

#![deny(clippy::wildcard_enum_match_arm, clippy::match_wildcard_for_single_variants)]

use chinwag::format::{Binary, Detail, NONE, NodeKind, OpCode, SymbolKind};
use chinwag::view::Type;
use chinwag_syntax::{AssignOp, Assigned, Assignment, Span, Target};

use super::local::LocalKind;
use super::target::Lookup;
use super::{Emitter, Typed};

impl<'a> Emitter<'_, 'a> {
    pub(super) fn assignment(&mut self, parent: u32, row: usize, assignment: Assignment) -> u32 {
        let span = self.tree.rows[row].span;
        self.note_borrowed_is_set(assignment.name);
        let known = (!assignment.is_temp).then(|| self.place(assignment));
        let earlier = || self.find_local(self.source(assignment.name)).map(|local| local.ty);
        let wanted = known.map(|(place, _)| place.ty).or_else(earlier);
        let wanted = assignment.ty.map(|ty| self.check_type(ty)).or(wanted);
        // A `temp` has no name yet in its own first value.
        let settle = |emitter: &mut Self, found: Type<'a>| {
            let found = if found == Type::Nothing { Type::Unknown } else { found };
            known.unwrap_or_else(|| {
                (emitter.declare_temp(assignment.name, wanted.unwrap_or(found)), false)
            })
        };
        let expr = match assignment.value {
            Assigned::Value(expr) => expr,
            Assigned::Answer(call) => {
                let command = self.host_call(call, SymbolKind::Command, span);
                let (place, is_extern) = settle(self, command.ty);
                self.check_kept(assignment, command.ty, call.name, (place, is_extern));
                return self.action(NodeKind::Do, parent, row, command.op, place.op);
            }
            Assigned::Result(target) => {
                return self.kept_call(parent, row, assignment, self.tree[target], settle);
            }
        };
        let hint = match wanted {
            Some(ty) if assignment.op != AssignOp::Set => ty.item().unwrap_or(ty),
            Some(ty) => ty,
            None => self.hint_for(expr),
        };
        let mut value = self.expr(expr, hint);
        let (place, is_extern) = settle(self, value.ty);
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

    /// `set place = call target`
    fn kept_call(
        &mut self,
        parent: u32,
        row: usize,
        assignment: Assignment,
        target: Target,
        settle: impl FnOnce(&mut Self, Type<'a>) -> (Typed<'a>, bool),
    ) -> u32 {
        let (way, operand, gives) = self.destination(target, NodeKind::Call);
        let (place, is_extern) = settle(self, gives);
        self.check_kept(assignment, gives, target.path, (place, is_extern));
        let wanted = self.out.constant(&*gives.spelling());
        let say = self.typed(OpCode::Assign, 0, place.op, wanted, Type::Nothing).op;
        let node =
            self.open_with(NodeKind::Call, parent, row, Detail { operand, say, ..Detail::BARE });
        self.out.node(node).a = way;
        node
    }

    /// Checks that what a command or section gives can be stored. It is made to fit when it is.
    fn check_kept(
        &mut self,
        assignment: Assignment,
        gives: Type<'a>,
        giver: Span,
        (place, is_extern): (Typed<'a>, bool),
    ) {
        let is_call = matches!(assignment.value, Assigned::Result(_));
        let (one, noun) = if is_call { ("a", "value") } else { ("an", "answer") };
        if gives == Type::Nothing {
            self.error(
                giver,
                format!("`{}` gives no {noun}", self.source(giver)),
                "declare one, as in `-> bool`",
            );
        } else if is_extern || is_call && assignment.of.is_some() {
            let whose = if is_extern { "an `extern`" } else { "another's variable" };
            self.error(
                assignment.name,
                format!("{one} {noun} cannot go straight into {whose}"),
                "keep it in a `temp` first",
            );
        } else {
            self.convert(Typed { op: NONE, ty: gives }, place.ty, giver);
        }
    }

    /// What a `set` writes to, and whether the host owns it.
    fn place(&mut self, Assignment { name, of, .. }: Assignment) -> (Typed<'a>, bool) {
        if self.find_local(self.source(name)).is_some_and(|local| local.kind == LocalKind::Item) {
            let message =
                format!("`{}` is the item of a `[for]`, so it cannot be set", self.source(name));
            return (self.error(name, message, "copy it into a `temp`"), false);
        }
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
