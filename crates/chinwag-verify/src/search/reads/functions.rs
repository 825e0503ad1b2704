//! Reads through a `let` or phrase that has parameters, to learn how it uses each argument.

use chinwag::Value;
use chinwag::view::{Expr, Exprs, Source, Term};

use super::{Named, Reader, Use};
use crate::search::cells::may_be_phrase;

/// So often in one statement a function is read for its own arguments, and then once for any.
const EXACT_READINGS: u32 = 12;

pub(super) struct Frame {
    function: Named,
    /// Each argument's value if that is constant, and its uses so far.
    args: Vec<(Option<Value<'static>>, Vec<Use>)>,
}

impl Reader {
    pub(super) fn constant(&self, expr: Expr) -> Option<Value<'static>> {
        let Term::Argument { index, .. } = expr.term() else {
            return expr.constant().map(Value::into_owned);
        };
        self.frames.last()?.args.get(index as usize)?.0.clone()
    }

    pub(super) fn argument(&mut self, index: u32, used: &Use) {
        match self.frames.last_mut().and_then(|frame| frame.args.get_mut(index as usize)) {
            Some((_, uses)) => uses.extend((!uses.contains(used)).then(|| used.clone())),
            None => self.may_fault = true,
        }
    }

    pub(super) fn apply(&mut self, function: Source, args: Exprs, used: &Use) {
        let named = match function {
            Source::Let { value, .. } => Named::Function(value.key()),
            Source::Phrase(phrase) => {
                // A phrase that is kept may be given to itself, until it nests too deep.
                let nests = phrase.parameters().zip(args).any(|((_, ty), arg)| {
                    may_be_phrase(ty) && self.constant(arg).is_none() && !used.is_only_shown()
                });
                self.passes_risky_phrase |= nests;
                self.may_fault |= nests;
                Named::Phrase(phrase.pos, false)
            }
            Source::Variable(_) | Source::Param(_) | Source::Extern(_) | Source::Unbound => {
                return self.may_fault = true;
            }
        };
        if self.frames.iter().any(|frame| frame.function == named) {
            // It may call itself too often.
            self.may_fault = true;
            self.met.entry(named).and_modify(|count| *count = EXACT_READINGS.max(*count));
        }
        let readings = self.meet(named);
        if readings > EXACT_READINGS {
            if readings == EXACT_READINGS + 1 {
                self.body(function, named, args.map(|_| None).collect(), &Use::Opaque);
            }
            return self.all(args, &Use::Opaque);
        }
        let constants = args.map(|arg| self.constant(arg)).collect();
        for (arg, uses) in args.zip(self.body(function, named, constants, used)) {
            // One that is not used is still worked out.
            let unused = uses.is_empty().then_some(&Use::Shown);
            uses.iter().chain(unused).for_each(|used| self.expression(arg, used));
        }
    }

    /// Returns the uses of each argument.
    fn body(
        &mut self,
        source: Source,
        function: Named,
        constants: Vec<Option<Value<'static>>>,
        used: &Use,
    ) -> Vec<Vec<Use>> {
        let args = constants.into_iter().map(|constant| (constant, Vec::new())).collect();
        self.frames.push(Frame { function, args });
        if let Source::Let { value, .. } = source {
            self.expression(value, used);
        } else if let Source::Phrase(phrase) = source {
            self.phrase(phrase, used);
        }
        self.frames.pop().into_iter().flat_map(|frame| frame.args).map(|arg| arg.1).collect()
    }
}
