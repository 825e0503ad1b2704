//! `let`s and phrases that take parameters.

use super::eval::{DAMAGED, Eval, Flow};
use super::expression::naming_let;
use crate::value::{Applied, Val};
use crate::view::{Expr, Exprs, Source, Term};

impl<'r> Eval<'r, '_> {
    pub(super) fn argument(&self, index: u32) -> Flow<Val> {
        let value = self.questions.stack.get(self.arguments.saturating_add(index as usize));
        value.cloned().ok_or_else(|| self.fault(DAMAGED))
    }

    #[inline(never)]
    pub(super) fn apply(&mut self, function: Source<'r>, args: Exprs<'r>) -> Flow<Val> {
        let base = self.questions.stack.len();
        for arg in args {
            let value = self.value(arg)?;
            self.questions.stack.push(value);
        }
        if let Source::Let { declared, value } = function {
            return self
                .given(base, |eval| eval.body(value))
                .map_err(|it| naming_let(it, declared));
        }
        let Source::Phrase(phrase) = function else { return Err(self.fault(DAMAGED)) };
        let args = self.questions.stack.split_off(base);
        if args.is_empty() {
            return Ok(Val::Phrase(phrase.pos));
        }
        self.spend(args.iter().filter_map(Val::as_list).map(|it| it.len() as i64 / 8).sum())?;
        Applied::new(phrase.pos, args).map(Val::from).ok_or_else(|| {
            self.fault(format!(
                "this phrase is given phrases that nest more than {} deep, or hold too many values",
                Applied::MAX_DEPTH
            ))
        })
    }

    /// Does some work with the arguments that are on the stack from `base` on, and drops them.
    #[inline]
    pub(super) fn given<T>(
        &mut self,
        base: usize,
        work: impl FnOnce(&mut Self) -> Flow<T>,
    ) -> Flow<T> {
        let outer = std::mem::replace(&mut self.arguments, base);
        let result = work(self);
        self.arguments = outer;
        self.questions.stack.truncate(base);
        result
    }

    /// The `if` that ends a recursion costs no depth of its own.
    fn body(&mut self, mut value: Expr<'r>) -> Flow<Val> {
        while let Term::Conditional { condition, then, otherwise } = value.term() {
            self.spend(1)?;
            value = if self.test(condition)? { then } else { otherwise };
        }
        self.value(value)
    }
}
