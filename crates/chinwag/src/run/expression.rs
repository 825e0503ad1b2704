//! The values of expressions, and of the names in them.

use super::arithmetic::{self, Outcome};
use super::eval::{DAMAGED, Eval, Flow, MAX_TEXT, OPERATORS_IN_A_LEVEL, Stop};
use crate::Value;
use crate::format::*;
use crate::linked::At;
use crate::state::{Slot, section_index};
use crate::value::Val;

impl<'r> Eval<'r, '_> {
    /// A condition; an absent one holds.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub fn holds(&mut self, scope: &At<'r>, op: u32) -> Flow<bool> {
        if op == NONE { Ok(true) } else { self.test(scope, op) }
    }

    fn test(&mut self, scope: &At<'r>, op: u32) -> Flow<bool> {
        match self.value(scope, op)? {
            Val::Bool(holds) => Ok(holds),
            other => self.plain(other).map(|plain| arithmetic::is_true(&self.story.value(&plain))),
        }
    }

    /// An expression, whose names are those of the instance that `scope` is in.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub fn value(&mut self, scope: &At<'r>, op: u32) -> Flow<Val> {
        let op = scope.code.ops.at(op);
        match self.leaf(scope, op) {
            Some(value) => Ok(value),
            None => self.compound(scope, op),
        }
    }

    /// A constant, or a scalar variable of the playthrough.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    fn leaf(&self, scope: &At<'r>, op: Op) -> Option<Val> {
        if op.code == OpCode::Constant as u8 {
            return Some(Val::constant(scope.instance.module, op));
        }
        let binding =
            (op.code == OpCode::Read as u8).then(|| self.story.binding(scope.instance, op.a))?;
        let bits = || self.world.cell(binding.a);
        (binding.kind() == BindingKind::Cell)
            .then(|| Val::from_bits(Type::from_byte(binding.ty), bits()))
    }

    fn compound(&mut self, scope: &At<'r>, op: Op) -> Flow<Val> {
        self.deeper(1, |eval| match op.code() {
            OpCode::Not => Ok(Val::Bool(!eval.holds(scope, op.a)?)),
            OpCode::And => Ok(Val::Bool(eval.holds(scope, op.a)? && eval.holds(scope, op.b)?)),
            OpCode::Or => Ok(Val::Bool(eval.holds(scope, op.a)? || eval.holds(scope, op.b)?)),
            OpCode::Binary => {
                let (left, right) = (eval.value(scope, op.a)?, eval.value(scope, op.b)?);
                eval.binary(Binary::from_byte(op.mode), left, right)
            }
            _ => eval.deeper(OPERATORS_IN_A_LEVEL - 1, |eval| eval.uncommon(scope, op)),
        })
    }

    #[inline(never)]
    fn uncommon(&mut self, scope: &At<'r>, op: Op) -> Flow<Val> {
        Ok(match op.code() {
            OpCode::Read => self.read(self.story.binding(scope.instance, op.a), None)?,
            OpCode::ReadOf => {
                let whose = self.plain_value(scope, op.b)?;
                self.read(self.story.binding(scope.instance, op.a), Some(&whose))?
            }
            OpCode::Local => {
                let passed =
                    self.context.locals.get(self.context.base.saturating_add(op.a as usize));
                passed.cloned().unwrap_or_else(|| Val::from_bits(Type::from_byte(op.mode), 0))
            }
            OpCode::Npc => self.context.npc.clone(),
            OpCode::Player => self.context.player.clone(),
            OpCode::Speaker => self.speaker.clone().unwrap_or(Val::EMPTY),
            OpCode::Conditional => {
                let mut list = scope.code.list(op.b);
                let taken = usize::from(!self.holds(scope, list.next().unwrap_or(NONE))?);
                self.value(scope, list.nth(taken).unwrap_or(NONE))?
            }
            OpCode::Function => self.function(scope, op)?,
            OpCode::Fit => self.fit(scope, op)?,
            OpCode::Ask => {
                let base = self.push_args(scope, op.b)?;
                self.ask(self.story.binding(scope.instance, op.a).a, base)?
            }
            OpCode::Seen => match scope.resolve(op.a) {
                section if section.kind() == NodeKind::Section => {
                    Val::Bool(self.visits(section) > 0)
                }
                statement => Val::Bool(self.world.is_seen(statement)),
            },
            OpCode::Visits => Val::Int(self.visits(scope.resolve(op.a))),
            OpCode::Available => Val::Bool(self.is_available(scope.resolve(op.a))?),
            OpCode::Section => Val::Section(scope.resolve(op.a).pos),
            OpCode::Offered => Val::Int(self.offered.into()),
            OpCode::Name | OpCode::Field => self.character_value(scope, op)?,
            _ => return Err(self.fault(DAMAGED)),
        })
    }

    pub fn visits(&self, section: At) -> i64 {
        self.world.visits(section_index(section))
    }

    /// A variable, param, `let`, extern or phrase.
    pub fn read(&mut self, binding: Binding, whose: Option<&Val>) -> Flow<Val> {
        let within = |instance| self.story.at(Pos { instance, node: 0 });
        match binding.kind() {
            BindingKind::Cell => {
                Ok(Val::from_bits(Type::from_byte(binding.ty), self.world.cell(binding.a)))
            }
            BindingKind::Stored => {
                match self.recall(Scope::from_byte(binding.scope), whose, Slot::Variable(binding.a))
                {
                    Some(value) => Ok(value.clone()),
                    None => self.first_value(binding.a),
                }
            }
            BindingKind::Constant => self.value(&within(binding.a), binding.b),
            BindingKind::Derived => self.derived(within(binding.a), binding.b),
            BindingKind::Host => self.ask(binding.a, self.dialogue.stack.len()),
            BindingKind::Node => Ok(Val::Phrase(binding.pos())),
            BindingKind::Unbound => Err(self.fault(DAMAGED)),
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

    pub fn first_value(&mut self, variable: u32) -> Flow<Val> {
        let declared = self.story.links.variables.at(variable);
        let scope = self.story.at(Pos { instance: declared.instance, node: 0 });
        self.value(&scope, scope.code.symbols.at(declared.symbol).value)
    }

    fn derived(&mut self, scope: At<'r>, symbol: u32) -> Flow<Val> {
        const WITHIN: &str = ", while working out `";
        let declared = scope.code.symbols.at(symbol);
        self.value(&scope, declared.value).map_err(|mut stop| {
            if let Stop::Fault(fault) = &mut stop
                && !fault.message.contains(WITHIN)
            {
                let location = self.story.location_in(scope.instance.module, declared.line);
                fault.message +=
                    &format!("{WITHIN}{}` at {location}", scope.code.symbol_name(symbol));
            }
            stop
        })
    }

    /// A value that is no phrase or section.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub fn plain(&mut self, value: Val) -> Flow<Val> {
        match value {
            Val::Phrase(phrase) => self.phrase_text(phrase),
            Val::Section(section) => Ok(Val::text(self.story.section_name(section))),
            _ => Ok(value),
        }
    }

    /// The section that the braces of `-> {page}` give.
    #[inline(never)]
    pub fn computed_target(&mut self, way: At<'r>) -> Flow<Pos> {
        match self.value(&way, way.node.a)? {
            Val::Section(section) => Ok(section),
            _ => Err(self.fault("this value names no section")),
        }
    }

    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub fn plain_value(&mut self, scope: &At<'r>, op: u32) -> Flow<Val> {
        let value = self.value(scope, op)?;
        self.plain(value)
    }

    fn settle(&self, outcome: Outcome) -> Flow<Val> {
        match outcome {
            Ok(Value::Text(text)) if text.len() > MAX_TEXT => Err(self.too_long()),
            Ok(value) => Ok(value.into()),
            Err(cause) => Err(self.fault(cause)),
        }
    }

    #[cfg_attr(not(target_family = "wasm"), inline(always))]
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
        let (left, right) = (self.plain(left)?, self.plain(right)?);
        // Long texts cost more, or a loop that builds one would outlast the budget by hours.
        self.spend((self.story.text(&left).len() + self.story.text(&right).len()) as i64 / 256)?;
        self.settle(operator.apply(&self.story.value(&left), &self.story.value(&right)))
    }

    fn fit(&mut self, scope: &At<'r>, op: Op) -> Flow<Val> {
        let value = self.value(scope, op.a)?;
        self.fitted(value, Type::from_byte(op.mode))
    }

    pub fn fitted(&mut self, value: Val, ty: Type) -> Flow<Val> {
        if value.scalar().is_none() && !ty.is_scalar() {
            return Ok(value);
        }
        let value = self.plain(value)?;
        self.settle(arithmetic::fit(self.story.value(&value), ty))
    }

    fn function(&mut self, scope: &At<'r>, op: Op) -> Flow<Val> {
        let mut held = [Val::EMPTY, Val::EMPTY, Val::EMPTY];
        for (slot, arg) in held.iter_mut().zip(scope.code.list(op.b)) {
            *slot = self.plain_value(scope, arg)?;
        }
        let args = held.each_ref().map(|arg| self.story.value(arg));
        match (Function::from_byte(op.mode), &args) {
            (Function::Random, &[Value::Int(low), Value::Int(high), _]) if low <= high => {
                Ok(Val::Int(low.wrapping_add_unsigned(self.allowance.roll(high.abs_diff(low)))))
            }
            (Function::Random, [low, high, _]) => {
                Err(self.fault(format!("`random({low}, {high})` needs the lower number first")))
            }
            (Function::Text, [Value::Text(_), ..]) => Ok(held[0].clone()),
            (function, _) => self.settle(function.apply(&args)),
        }
    }

    fn character_value(&mut self, scope: &At<'r>, op: Op) -> Flow<Val> {
        let speaker = self.plain_value(scope, op.a)?;
        match op.code() {
            OpCode::Name => Ok(self.name_of(speaker)),
            _ => self.datum(&speaker, scope.code.constant_text(op.b), Type::from_byte(op.mode)),
        }
    }

    /// A speaker's name as scripts see it, which is always in the source language.
    pub(super) fn name_of(&self, speaker: Val) -> Val {
        match self.story.character(self.story.text(&speaker)) {
            Some((module, symbol)) => Val::Literal { module, text: symbol.signature },
            None => speaker,
        }
    }

    pub(super) fn datum(&mut self, speaker: &Val, key: &str, ty: Type) -> Flow<Val> {
        let found = self.story.character(self.story.text(speaker)).and_then(|(module, symbol)| {
            let code = self.story.code(module);
            let data = code.data.run(code.details.at(symbol.value).data);
            let datum = data.iter().find(|datum| forms::same(code.text.at(datum.key), key))?;
            Some(Val::constant(module, datum.value))
        });
        found.map_or(Ok(Val::from_bits(ty, 0)), |value| self.fitted(value, ty))
    }
}
