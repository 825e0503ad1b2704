//! Which of ink's fine distinctions a story can tell. The rest are dropped, for plainer types.

use super::graph::Source;
use super::infer::Inference;
use super::rules::{Operation, replaced};
use super::shape::*;
use crate::ink::model::{Builtin, Expr, Operator};

impl<'a> Inference<'a> {
    /// For each slot, whether its value may get to one of these uses. `step` is told of each
    /// expression on the way, and names any operand whose value goes on through it.
    fn reaching(
        &self,
        uses: Vec<&'a Expr>,
        is_followed: impl Fn(Shape, Source) -> bool,
        mut step: impl FnMut(&'a Expr) -> Option<&'a Expr>,
    ) -> Vec<bool> {
        let mut is_reaching = vec![false; self.shapes.len()];
        let mut waiting = Vec::from_iter(uses.into_iter().map(Source::Expr));
        while let Some(source) = waiting.pop() {
            waiting.extend(source.expr().and_then(&mut step).map(Source::Expr));
            let slot = match source {
                Source::Slot(slot) => Some(slot),
                _ => source.expr().and_then(|it| self.graph.slot(it)),
            };
            if let Some(slot) = slot.filter(|&slot| !is_reaching[slot]) {
                is_reaching[slot] = true;
                let sources = self.graph.sources[slot].iter();
                waiting.extend(sources.filter(|&&it| is_followed(self.shapes[slot], it)));
            }
        }
        is_reaching
    }

    /// A function that gives nothing on some path may give its type's zero there, unless that is
    /// printed. And `VAR x = 0` may start as an empty list or as some place, if it only holds
    /// the 0 until it is given one of those.
    pub(super) fn drop_what_is_never_seen(&mut self) {
        let (mut used, mut tested) = (self.graph.shown.clone(), self.graph.tested.clone());
        for (operation, operands) in self.operations() {
            let shapes = Vec::from_iter(operands.iter().map(|it| self.shape(it)));
            for (index, operand) in operands.into_iter().enumerate() {
                let as_scalar = replaced(&shapes, index, shapes[index].without(LIST | SECTION));
                match operation {
                    Operation::Not | Operation::Binary(Operator::And | Operator::Or) => {
                        tested.push(operand);
                    }
                    Operation::Builtin(Builtin::ListAll | Builtin::ListInvert) => {
                        used.push(operand)
                    }
                    _ if !operation.result(&as_scalar, false).is_never() => used.push(operand),
                    _ => {}
                }
            }
        }
        let [is_shown, is_used, is_tested] = [self.graph.shown.clone(), used, tested]
            .map(|uses| self.reaching(uses, |_, _| true, |_| None));
        for (slot, shape) in self.shapes.iter().enumerate() {
            let is_void = |it: &Source| matches!(it, Source::Fixed(Shape { kinds: VOID, .. }));
            let mut sources = std::mem::take(&mut self.graph.sources[slot]);
            if !is_shown[slot] && shape.kinds != VOID && sources.iter().any(is_void) {
                sources.retain(|it| !is_void(it));
                sources.extend(shape.may(LIST).then_some(Source::Fixed(Shape::of(BLANK))));
            }
            for source in sources.iter_mut().filter(|_| !is_used[slot]) {
                match source.expr().and_then(|it| self.graph.literal_truth(it)) {
                    Some(is_true) if shape.may(LIST) && !(is_true && is_tested[slot]) => {
                        *source = Source::Fixed(Shape::of(BLANK));
                    }
                    Some(_) if shape.may(SECTION) && !is_tested[slot] => {
                        *source = Source::Fixed(Shape::of(SECTION));
                    }
                    _ => {}
                }
            }
            self.graph.sources[slot] = sources;
        }
    }

    pub(super) fn keep_whole_floats(&mut self) {
        let mut divided = Vec::new();
        for (operation, operands) in self.operations() {
            let is_fraction = |it: &&Expr| self.shape(it).without(LONG | DOTTED).kinds == FRACTION;
            if operation == Operation::Binary(Operator::Divide) && !operands.iter().any(is_fraction)
            {
                divided.extend(operands);
            }
        }
        let mut exact = Vec::new();
        let step = |expr: &'a Expr| match expr {
            Expr::Negate(inner) => Some(&**inner),
            Expr::Builtin(
                kind @ (Builtin::Floor | Builtin::Ceiling | Builtin::Float),
                operands,
            ) => {
                exact.push(expr);
                operands.first().filter(|_| *kind != Builtin::Float)
            }
            _ => None,
        };
        self.reaching(divided, |_, _| true, step);
        self.make_exact(&exact);
    }

    pub(super) fn mark_emptied_lists(&mut self) {
        let asked = self.operations().into_iter().filter(|(operation, _)| {
            matches!(operation, Operation::Builtin(Builtin::ListAll | Builtin::ListInvert))
        });
        let asked = asked.flat_map(|(_, operands)| operands).collect();
        let mut exact = Vec::new();
        let step = |expr: &'a Expr| match expr {
            _ if !self.shape(expr).needs_marks() => None,
            Expr::Binary(left, ..) => {
                exact.push(expr);
                Some(&**left)
            }
            Expr::Builtin(..) => {
                exact.push(expr);
                None
            }
            _ => None,
        };
        // An assignment over a list keeps what the old value remembered, not the new.
        let is_followed = |held: Shape, source: Source| {
            held.needs_marks() && (held.is_mixed() || !matches!(source, Source::Assigned(_)))
        };
        let is_asked = self.reaching(asked, is_followed, step);
        self.make_exact(&exact);
        for (shape, is_asked) in self.shapes.iter_mut().zip(is_asked) {
            if is_asked && shape.needs_marks() {
                *shape = shape.with(MARKED);
            }
        }
    }
}
