//! Sections that give a value: `return`, and that every way out has one.

use chinwag::format::{NONE, NodeKind};
use chinwag::view::{Signature, Type};
use chinwag_syntax::{AttributeKind, ExprId, RowKind, Span, Target};

use super::Emitter;
use super::target::Resolved;

impl<'a> Emitter<'_, 'a> {
    pub(super) fn return_row(&mut self, parent: u32, row: usize, value: Option<ExprId>) -> u32 {
        let (span, gives) = (self.tree.rows[row].span, self.gives);
        let (value, ty) = match (value, gives) {
            (None, Type::Nothing | Type::Unknown) => (NONE, None),
            (None, _) => {
                let message = format!(
                    "this section gives {}, but this `return` has no value",
                    gives.described()
                );
                (self.error(span, message, "write the value after it").op, None)
            }
            (Some(_), Type::Nothing) => {
                let help = "state its type in the section's header, as in `== check -> bool`";
                (
                    self.error(span, "this `return` has a value, but its section gives none", help)
                        .op,
                    None,
                )
            }
            (Some(value), Type::Unknown) => {
                let found = self.expr(value, gives);
                (found.op, Some(found.ty))
            }
            (Some(value), _) => (self.expect(value, gives), Some(gives)),
        };
        let ty = ty.map_or(NONE, |ty| self.out.constant(&*ty.spelling()));
        self.action(NodeKind::Return, parent, row, value, ty)
    }

    /// The type of what a target gives.
    pub(super) fn result_of(&self, target: &Resolved<'a>) -> Type<'a> {
        let answer = target.section.map(|section| Signature::parse(&section.signature).answer);
        self.scope.known(answer.unwrap_or(Type::Nothing))
    }

    /// A jump out of a section that gives a value must lead to one that gives it instead.
    pub(super) fn check_jump(&mut self, target: Target, resolved: Option<&Resolved<'a>>) {
        let is_within =
            resolved.and_then(Resolved::row).is_some_and(|row| self.section.contains(&row));
        let found = resolved.map_or(Type::Nothing, |it| self.result_of(it));
        if matches!(self.gives, Type::Nothing | Type::Unknown) || is_within {
            return;
        }
        if found != self.gives && found != Type::Unknown {
            let message =
                format!("this leaves a section that gives {}, without one", self.gives.described());
            let help = "write `return` and a value, and jump after the call; or lead to a section that gives the same type";
            self.error(target.span, message, help);
        }
    }

    pub(super) fn check_every_way_gives(&mut self, header: Span) {
        let is_checked =
            !matches!(self.gives, Type::Nothing | Type::Unknown) && self.tree.errors.is_empty();
        if is_checked && !self.always_leaves(self.tree.siblings(self.section.clone())) {
            let message = format!(
                "this section can come to its end without giving {}",
                self.gives.described()
            );
            self.error(header, message, "end it with a `return` that has no condition");
        }
    }

    /// Whether play never gets past the end of a block.
    fn always_leaves(&self, rows: impl Iterator<Item = usize>) -> bool {
        let tree = self.tree;
        let mut rows = rows.filter(|&row| tree.rows[row].kind.is_statement()).peekable();
        while let Some(row) = rows.next() {
            let is_branch =
                |&row: &usize| matches!(tree.rows[row].kind, RowKind::Else | RowKind::ElseIf(_));
            let kind = tree.rows[row].kind;
            let leaves = if let RowKind::If(_) = kind {
                let all = Vec::from_iter(
                    [row].into_iter().chain(std::iter::from_fn(|| rows.next_if(is_branch))),
                );
                let is_else = |&row: &usize| {
                    matches!(tree.rows[row].kind, RowKind::Else) && self.is_certain(row)
                };
                tree.each(tree.rows[row].attributes).is_none()
                    && all.iter().any(is_else)
                    && all.iter().all(|&branch| self.leaves_if_run(branch))
            } else if matches!(kind, RowKind::Menu) || tree.is_menu_item(row) {
                let first = tree.is_menu_item(row).then_some(row);
                let more = std::iter::from_fn(|| rows.next_if(|&row| tree.is_menu_item(row)));
                self.one_leaves(&Vec::from_iter(first.into_iter().chain(more)))
                    && (first.is_some() || self.is_certain(row))
            } else {
                self.is_certain(row) && self.leaves_if_run(row)
            };
            if leaves {
                return true;
            }
        }
        false
    }

    /// Whether one of some alternatives always plays, and none goes on below them.
    fn one_leaves(&self, rows: &[usize]) -> bool {
        rows.iter().any(|&row| self.is_certain(row))
            && rows.iter().all(|&row| self.leaves_if_run(row))
    }

    fn leaves_if_run(&self, row: usize) -> bool {
        match self.tree.rows[row].kind {
            RowKind::Jump(_) | RowKind::Return(_) | RowKind::End { .. } => true,
            RowKind::Choice { target: Some(_), .. } => true,
            RowKind::Pick(_) => self.one_leaves(&Vec::from_iter(self.tree.statements_in(row))),
            _ => self.always_leaves(self.tree.children(row)),
        }
    }

    fn is_certain(&self, row: usize) -> bool {
        use AttributeKind::*;
        let mut attributes = self.tree[self.tree.rows[row].attributes].iter();
        !attributes.any(|it| matches!(it.kind, If(_) | Once { .. } | Needs(_) | For { .. }))
    }
}
