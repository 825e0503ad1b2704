//! The values of expressions, and of the names in them.

use super::eval::{DAMAGED, Eval, Flow, MAX_TEXT, OPERATORS_IN_A_LEVEL, Stop};
use crate::state::Slot;
use crate::value::{Joined, Outcome, Val, Value, is_true};
use crate::view::{
    At, BaseType, Binary, Declared, Destination, Expr, Exprs, Function, Leaf, Operation, Scope,
    Source, Term, Variable,
};

impl<'r> Eval<'r, '_> {
    /// A condition; an absent one holds.
    #[inline]
    pub fn holds(&mut self, condition: Option<Expr<'r>>) -> Flow<bool> {
        condition.map_or(Ok(true), |condition| self.test(condition))
    }

    pub(super) fn test(&mut self, condition: Expr<'r>) -> Flow<bool> {
        let value = self.value(condition)?;
        if let Val::Bool(holds) = value {
            return Ok(holds);
        }
        self.plain(value).map(|plain| is_true(&self.story.value(&plain)))
    }

    #[cfg_attr(not(any(debug_assertions, target_family = "wasm")), inline(always))]
    pub fn value(&mut self, expr: Expr<'r>) -> Flow<Val> {
        match expr.leaf() {
            Some(Leaf::Constant(value)) => Ok(value),
            Some(Leaf::Cell(variable, ty)) => Ok(Val::from_bits(ty, self.world.cell(variable))),
            None => self.compound(expr),
        }
    }

    /// Operators chain far deeper than all else, so their frame on the stack is kept small.
    fn compound(&mut self, expr: Expr<'r>) -> Flow<Val> {
        self.deeper(1, |eval| match expr.operation() {
            Some((Operation::Not, operand, _)) => Ok(Val::Bool(!eval.test(operand)?)),
            Some((Operation::And, left, right)) => {
                Ok(Val::Bool(eval.test(left)? && eval.test(right)?))
            }
            Some((Operation::Or, left, right)) => {
                Ok(Val::Bool(eval.test(left)? || eval.test(right)?))
            }
            Some((Operation::Binary(operator), left, right)) => {
                let (left, right) = (eval.value(left)?, eval.value(right)?);
                eval.binary(operator, left, right)
            }
            None => eval.deeper(OPERATORS_IN_A_LEVEL - 1, |eval| eval.uncommon(expr)),
        })
    }

    #[inline(never)]
    fn uncommon(&mut self, expr: Expr<'r>) -> Flow<Val> {
        match expr.term() {
            Term::Read { source, whose, .. } => {
                let whose = whose.map(|who| self.plain_value(who)).transpose()?;
                self.read(source, whose.as_ref())
            }
            Term::Local { index, ty } => {
                Ok(self.parameter(index).cloned().unwrap_or_else(|| Val::from_bits(ty, 0)))
            }
            Term::Temp(temp) => self.read_temp(temp),
            Term::Argument { index, .. } => self.argument(index),
            Term::Apply { function, args } => self.apply(function, args),
            Term::Collective { function, of, args } => self.collective(function, of, args),
            Term::Npc => Ok(self.context.npc.clone()),
            Term::Player => Ok(self.context.player.clone()),
            Term::Speaker => Ok(self.speaker.clone().unwrap_or(Val::EMPTY)),
            Term::Conditional { condition, then, otherwise } => self
                .test(condition)
                .and_then(|holds| self.value(if holds { then } else { otherwise })),
            Term::Function { function, args } => self.function(function, args),
            Term::Fit { value, ty } => self.value(value).and_then(|value| self.fitted(value, ty)),
            Term::Ask(call) => {
                self.push_args(call.args).and_then(|base| self.ask(call.global, base))
            }
            Term::Seen(target) => Ok(Val::Bool(self.is_seen(target))),
            Term::Visits(section) => Ok(Val::Int(self.world.visits(section.visit_index()))),
            Term::Available(target) => self.is_available(target).map(Val::Bool),
            Term::Offered => Ok(Val::Int(self.offered.into())),
            Term::Section(section) => Ok(Val::Section(section.pos)),
            Term::ShownName(speaker) => {
                self.plain_value(speaker).map(|who| self.joinable_name(who))
            }
            Term::Datum { speaker, key, ty } => {
                self.plain_value(speaker).and_then(|who| self.datum(&who, key, ty))
            }
            // The callers have dealt with all of these but damage.
            Term::Constant(_)
            | Term::Not(_)
            | Term::And(..)
            | Term::Or(..)
            | Term::Binary { .. }
            | Term::Damaged => Err(self.fault(DAMAGED)),
        }
    }

    /// Whether a statement has run, or a section been entered.
    #[inline]
    pub fn is_seen(&self, target: At) -> bool {
        if target.is_section() {
            self.world.visits(target.visit_index()) > 0
        } else {
            self.world.is_seen(target)
        }
    }

    pub fn read(&mut self, source: Source<'r>, whose: Option<&Val>) -> Flow<Val> {
        match source {
            Source::Variable(variable) if variable.is_cell() => {
                Ok(Val::from_bits(variable.ty, self.world.cell(variable.index)))
            }
            Source::Variable(variable) => {
                match self.recall(variable.scope, whose, Slot::Variable(variable.index)) {
                    Some(value) => Ok(value.clone()),
                    None => self.first_value(variable),
                }
            }
            Source::Param(value) => self.value(value),
            Source::Let { declared, value } => {
                self.value(value).map_err(|stop| naming_let(stop, declared))
            }
            Source::Extern(global) => self.ask(global, self.questions.stack.len()),
            Source::Phrase(phrase) => Ok(Val::Phrase(phrase.pos)),
            Source::Unbound => Err(self.fault(DAMAGED)),
        }
    }

    #[inline]
    pub fn recall<'a>(
        &'a self,
        scope: Scope,
        whose: Option<&'a Val>,
        slot: Slot,
    ) -> Option<&'a Val> {
        match self.context.keeper(self.story, scope, whose) {
            Some(keeper) => self.world.memory(keeper)?.get(&slot),
            None => self.context.memory.get(&slot),
        }
    }

    fn first_value(&mut self, variable: Variable) -> Flow<Val> {
        let first = self.story.declaration_of(variable.index).value();
        let fuel = self.allowance.fuel;
        let value = self.value(first.ok_or_else(|| self.fault(DAMAGED))?);
        // The two steps of one term are free, as they are once a load has stored the value.
        self.allowance.fuel = fuel.min(self.allowance.fuel + 2);
        value
    }

    /// A value that is, and holds, no phrase or section.
    #[inline]
    pub fn plain(&mut self, value: Val) -> Flow<Val> {
        match value {
            Val::Phrase(phrase) => self.phrase_text(phrase, &[]),
            Val::Section(section) => Ok(Val::text(self.story.section_name(section))),
            Val::Shared(_) => self.plain_shared(value),
            Val::Bool(_) | Val::Int(_) | Val::Float(_) | Val::Literal { .. } | Val::Set { .. } => {
                Ok(value)
            }
        }
    }

    fn plain_shared(&mut self, value: Val) -> Flow<Val> {
        if let Some((phrase, args)) = value.as_phrase() {
            return self.phrase_text(phrase, args);
        } else if let Some(joined) = value.as_joined() {
            return Ok(Val::text(&*joined.text));
        }
        let is_wrapped = |item: &Val| item.as_phrase().is_some() || matches!(item, Val::Section(_));
        let Some(items) = value.as_list().filter(|it| it.iter().any(is_wrapped)) else {
            return Ok(value);
        };
        items.iter().map(|item| self.plain(item.clone())).collect::<Flow<_>>().map(Val::list)
    }

    /// What a jump or call names, or the section that the braces of `-> {page}` give.
    #[inline]
    pub fn target(&mut self, destination: Destination<'r>) -> Flow<At<'r>> {
        match destination {
            Destination::Fixed(target) => Ok(target),
            Destination::Computed(section) => {
                let Val::Section(section) = self.value(section)? else {
                    return Err(self.fault("this value names no section"));
                };
                Ok(self.story.at(section))
            }
        }
    }

    #[inline]
    pub fn plain_value(&mut self, expr: Expr<'r>) -> Flow<Val> {
        let value = self.value(expr)?;
        self.plain(value)
    }

    fn settle(&self, outcome: Outcome) -> Flow<Val> {
        match outcome {
            Ok(Value::Text(text)) if text.len() > MAX_TEXT => Err(self.too_long()),
            Ok(value) => Ok(value.into()),
            Err(cause) => Err(self.fault(cause)),
        }
    }

    #[inline]
    fn binary(&mut self, operator: Binary, left: Val, right: Val) -> Flow<Val> {
        if let (&Val::Int(a), &Val::Int(b)) = (&left, &right) {
            let compared = operator.holds(a.cmp(&b)).map(Val::Bool);
            if let Some(result) = compared.or_else(|| operator.on_ints(a, b).map(Val::Int)) {
                return Ok(result);
            }
        }
        self.general_binary(operator, left, right)
    }

    #[inline(never)]
    fn general_binary(&mut self, operator: Binary, left: Val, right: Val) -> Flow<Val> {
        if let (Val::Section(a), Val::Section(b)) = (&left, &right)
            && let Some(holds) = operator.holds(a.cmp(b))
        {
            return Ok(Val::Bool(holds));
        }
        let ready = if operator == Binary::Add { Self::joinable } else { Self::plain };
        let (left, right) = (ready(self, left)?, ready(self, right)?);
        // Long texts cost more, or a loop that builds one would outlast the budget by hours.
        self.spend((self.story.text(&left).len() + self.story.text(&right).len()) as i64 / 256)?;
        match operator.apply(&self.story.value(&left), &self.story.value(&right)) {
            Ok(Value::Text(text)) if operator == Binary::Add && text.len() <= MAX_TEXT => {
                let insets = |side: &Val| side.as_joined().map_or(0, |it| it.insets.len());
                self.spend((insets(&left) + insets(&right)) as i64 / 8)?;
                Ok(self.joined(text.into(), &left, &right))
            }
            outcome => self.settle(outcome),
        }
    }

    pub fn fitted(&mut self, value: Val, ty: BaseType) -> Flow<Val> {
        if ty == BaseType::List {
            return self.as_list(value);
        } else if value.scalar().is_none() && !ty.is_scalar() {
            return Ok(value);
        }
        let value = self.plain(value)?;
        self.settle(ty.fit(self.story.value(&value)))
    }

    fn function(&mut self, function: Function, args: Exprs<'r>) -> Flow<Val> {
        let mut held = [Val::EMPTY, Val::EMPTY, Val::EMPTY];
        let ready = if function == Function::Text { Self::joinable } else { Self::plain };
        for (slot, arg) in held.iter_mut().zip(args) {
            *slot = self.value(arg).and_then(|value| ready(self, value))?;
        }
        let args = held.each_ref().map(|arg| self.story.value(arg));
        match (function, &args) {
            (Function::Random, &[Value::Int(low), Value::Int(high), _]) if low <= high => {
                Ok(Val::Int(low.wrapping_add_unsigned(self.allowance.roll(high.abs_diff(low)))))
            }
            (Function::Random, [low, high, _]) => {
                Err(self.fault(format!("`random({low}, {high})` needs the lower number first")))
            }
            (Function::Text, [Value::Text(_), ..]) => Ok(held[0].clone()),
            (Function::Text, [number @ Value::Float(_), ..]) if held[0].has_fraction() => {
                Ok(Joined::whole(number.to_string(), held[0].clone(), Vec::new()))
            }
            (function, _) => self.settle(function.apply(&args)),
        }
    }

    /// A speaker's name as scripts see it, which is always in the source language.
    pub(super) fn name_of(&self, speaker: Val) -> Val {
        self.story.held_name(self.story.text(&speaker)).unwrap_or(speaker)
    }

    pub(super) fn datum(&mut self, speaker: &Val, key: &str, ty: BaseType) -> Flow<Val> {
        let found = self.story.held_datum(self.story.text(speaker), key);
        found.map_or(Ok(Val::from_bits(ty, 0)), |value| self.fitted(value, ty))
    }
}

/// A fault is blamed on the statement that was running, so it also names the innermost `let`.
pub(super) fn naming_let(mut stop: Stop, declared: Declared) -> Stop {
    const WITHIN: &str = ", while working out `";
    if let Stop::Fault(blame) = &mut stop
        && let (fault, _) = &mut **blame
        && !fault.message.contains(WITHIN)
    {
        fault.message += &format!("{WITHIN}{}` at {}", declared.name(), declared.location());
    }
    stop
}
