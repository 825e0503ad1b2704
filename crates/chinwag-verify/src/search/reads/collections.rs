//! What the functions of sets and lists read. Each variant of a set is a cell of its own.

use chinwag::Value;
use chinwag::view::{BaseType, Collective, Expr, Exprs, Linked, Term};

use super::{Reader, Use, held_as, is_collection};
use crate::search::cells::Cell;

impl Reader {
    pub(super) fn variable(&mut self, story: &Linked, variable: u32, used: &Use) {
        let whole = Cell::Variable(variable);
        self.note(whole, used);
        if let Use::Holding(Value::Text(variant)) = used
            && let Some(place) = whole.set_of(story).and_then(|of| of.place(variant))
        {
            self.cells.pop();
            self.cells.push(Cell::Member(variable, place));
        }
    }

    /// The constants that an operand names, if it is one of them or a set of them.
    pub fn named_items(&self, operand: Expr) -> Option<Vec<Value<'static>>> {
        if let Term::Collective { function: Collective::Set, args, .. } = operand.resolved().term()
        {
            return args.map(|arg| self.constant(arg)).collect();
        }
        Some(vec![self.constant(operand)?])
    }

    pub(super) fn collective(&mut self, function: Collective, args: Exprs, used: &Use) {
        use Collective::*;
        let (first, second) = ({ args }.next(), { args }.nth(1));
        // In a `[for]`, a list's length decides whether the budget is used up.
        self.may_fault |= self.is_repeated && { args }.any(|arg| goes_through(function, arg));
        match function {
            Within => {
                let items = first.and_then(|it| self.named_items(it)).filter(|it| !it.is_empty());
                if let Some(items) = items {
                    return items.into_iter().for_each(|it| self.all(second, &Use::Holding(it)));
                }
            }
            First | Last | At | Random => self.may_fault = true,
            Range => self.may_fault |= { args }.any(|end| end.constant().is_none()),
            // One item at a time takes too long to fill a list, unless a `[for]` adds them.
            Add => {
                self.may_fault |= first.and_then(held_as) != Some(BaseType::Set)
                    && (self.is_repeated || second.is_some_and(is_collection))
            }
            Set | List | All | Count | Common | Remove | Equal | Place | Variant | Shown => {}
        }
        self.rolls |= function == Random;
        // This only tells which items and lengths are worth trying.
        if matches!((function, used), (First | Last | At | Random | Count, Use::Against(_))) {
            self.all(first.filter(|it| it.operands().is_empty() || is_asked(*it)), used);
        }
        self.all(args, used.of_parts());
    }
}

/// Whether an operand is a list that costs the runtime more fuel the longer it is.
pub(in crate::search) fn goes_through(function: Collective, operand: Expr) -> bool {
    use Collective::*;
    matches!(function, Add | Remove | Common | Within | Equal)
        && held_as(operand) == Some(BaseType::List)
}

fn is_asked(expr: Expr) -> bool {
    matches!(expr.term(), Term::Ask(call) if { call.args }.all(|arg| arg.operands().is_empty()))
}
