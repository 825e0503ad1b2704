//! Yarn's expressions as Chinwag's.

use super::Translator;
use super::declarations::plain_type;
use super::rounding::Rounding;
use crate::writer::{Expr, Op, Type};
use crate::yarn::error;
use crate::yarn::model::{self, ExprKind, Part};
use crate::yarn::types::{Ty, is_whole};

pub fn number(number: f64) -> Expr {
    if is_whole(number) { Expr::Int(number as i64) } else { Expr::Float(number) }
}

pub fn converted(value: Expr, ty: Type) -> Expr {
    match (value, ty) {
        (value, _) if value.ty() == ty => value,
        (Expr::Int(whole), Type::Float) => Expr::Float(whole as f64),
        (value, _) => Expr::call(ty.to_string(), [value], ty),
    }
}

/// Yarn's `/` keeps the fraction, and its `%` rounds both sides first.
pub fn arithmetic(left: Expr, op: Op, right: Expr, rounding: &Rounding) -> Expr {
    match (op, left.ty(), &right) {
        (Op::Divide, Type::Int, Expr::Int(_)) => left.binary(op, converted(right, Type::Float)),
        (Op::Divide, Type::Int, _) if right.ty() == Type::Int => {
            converted(left, Type::Float).binary(op, right)
        }
        (Op::Remainder, ..) => rounding.nearest(left).binary(op, rounding.nearest(right)),
        _ => left.binary(op, right),
    }
}

/// A value as Yarn spells it.
pub fn spelled(value: Expr) -> Expr {
    match value.ty() {
        Type::Bool => Expr::choose(value, Expr::text("True"), Expr::text("False")),
        _ => converted(value, Type::Text),
    }
}

/// Words and values as one text.
pub fn joined<'a>(parts: impl IntoIterator<Item = &'a Part>, values: &[Expr]) -> Expr {
    let mut pieces = Vec::new();
    for part in parts {
        match (part, pieces.last_mut()) {
            (Part::Words(words), Some(Expr::Text(last))) => last.push_str(words),
            (Part::Words(words), _) if !words.is_empty() => pieces.push(Expr::text(words)),
            (Part::Value(index), _) => pieces.push(spelled(values[*index].clone())),
            _ => {}
        }
    }
    chain(pieces, Op::Add).unwrap_or(Expr::text(""))
}

/// Any number of operands, in a tree that stays shallow.
pub fn chain(mut operands: Vec<Expr>, op: Op) -> Option<Expr> {
    const LONGEST_RUN: usize = 64;
    if operands.len() > LONGEST_RUN {
        let later = operands.split_off(operands.len() / 2);
        return Some(chain(operands, op)?.binary(op, chain(later, op)?));
    }
    operands.into_iter().reduce(|all, next| all.binary(op, next))
}

impl Translator<'_> {
    pub(super) fn value(&mut self, expr: &model::Expr) -> Expr {
        if self.types.is_loose
            && let Some(value) = self.loose_value(expr)
        {
            return value;
        }
        let ty = self.types.of_expr(expr);
        match &expr.kind {
            ExprKind::Null => Expr::Int(0),
            ExprKind::Bool(value) => Expr::Bool(*value),
            ExprKind::Number(value) => number(*value),
            ExprKind::Text(text) => Expr::text(text),
            ExprKind::Variable(old) => {
                let (name, module) = &self.symbols.variables[&**old];
                let is_smart = self.types.variables[&**old].is_smart();
                let is_int = ty == Some(Ty::Number) && !self.types.fractional.contains(&**old);
                let name = if is_smart { self.path(*module, name) } else { name.clone() };
                Expr::name(name, if is_int { Type::Int } else { plain_type(ty) })
            }
            ExprKind::Case(_, name) => match ty {
                Some(Ty::Enum(own)) => self.case(own, self.types.enums[own].positions[&**name]),
                _ => unreachable!("a case with no enum was refused"),
            },
            ExprKind::Call(name, args) => self.function(expr, name, args),
            ExprKind::Not(inner) => self.value(inner).negated(),
            ExprKind::Negate(inner) => Expr::Negate(self.value(inner).into()),
            ExprKind::Xor(pair) => self.value(&pair[0]).binary(Op::NotEqual, self.value(&pair[1])),
            ExprKind::Binary(op, pair) => {
                arithmetic(self.value(&pair[0]), *op, self.value(&pair[1]), &self.symbols.rounding)
            }
        }
    }

    pub(super) fn case(&self, own: usize, position: usize) -> Expr {
        let (name, cases) = &self.symbols.enums[own];
        Expr::name(format!("{name}.{}", cases[position]), Type::Text)
    }

    /// The value as text and the game get it: for a case, the number or string that it stands for.
    pub(super) fn raw(&mut self, expr: &model::Expr) -> Expr {
        let Some(Ty::Enum(index)) = self.types.of_expr(expr) else { return self.value(expr) };
        let (own, value) = (&self.types.enums[index], self.value(expr));
        let names = self.symbols.enums[index].1.iter();
        let is_named_alike = own.cases.iter().zip(names).all(|(case, name)| {
            case.raw.as_ref().and_then(model::Expr::fixed_text).as_ref() == Some(name)
        });
        match &expr.kind {
            ExprKind::Case(_, name) => self.raw_of_case(index, own.positions[&**name]),
            _ if is_named_alike => Expr::call("text", [value], Type::Text),
            ExprKind::Variable(_) if own.cases.len() <= MOST_CASES => {
                let last = own.cases.len() - 1;
                (0..last).rev().fold(self.raw_of_case(index, last), |others, position| {
                    let is_it = value.clone().binary(Op::Equal, self.case(index, position));
                    Expr::choose(is_it, self.raw_of_case(index, position), others)
                })
            }
            _ => {
                let cause = format!(
                    "a raw value can be taken only from a variable, of an enum of up to {MOST_CASES} cases"
                );
                let help = "give each case its own name as its raw value";
                self.log.push(error(&expr.place, cause).with_help(help));
                value
            }
        }
    }

    fn raw_of_case(&mut self, own: usize, position: usize) -> Expr {
        match &self.types.enums[own].cases[position].raw {
            Some(raw) => self.value(raw),
            None => Expr::Int(position as i64),
        }
    }
}

/// Each case is one more level of `if`.
const MOST_CASES: usize = 64;
