//! Operations on bools, numbers, texts and places.

use super::rules::Operation;
use super::shape::*;
use super::{Ty, Value, Values};
use crate::ink::model::{Builtin, Operator};
use crate::writer::{Expr, Op, Type};

pub(super) fn spelled(operator: Operator) -> Op {
    match operator {
        Operator::And => Op::And,
        Operator::Or => Op::Or,
        Operator::Equal => Op::Equal,
        Operator::NotEqual => Op::NotEqual,
        Operator::Less => Op::Less,
        Operator::LessOrEqual => Op::LessOrEqual,
        Operator::Greater => Op::Greater,
        Operator::GreaterOrEqual => Op::GreaterOrEqual,
        Operator::Has | Operator::Hasnt | Operator::Intersect => Op::In,
        Operator::Add => Op::Add,
        Operator::Subtract => Op::Subtract,
        Operator::Multiply => Op::Multiply,
        Operator::Divide => Op::Divide,
        Operator::Remainder => Op::Remainder,
    }
}

pub(super) fn negative(number: Expr) -> Expr {
    match number {
        Expr::Int(value) => Expr::Int(value.saturating_neg()),
        Expr::Float(value) => Expr::Float(-value),
        other => Expr::Negate(other.into()),
    }
}

pub(super) fn as_int(value: Expr) -> Expr {
    match value {
        Expr::Bool(known) => Expr::Int(known.into()),
        Expr::Call(name, mut args, _) if name == "float" && args[0].ty() == Type::Int => {
            args.remove(0)
        }
        other => Expr::call("int", [other], Type::Int),
    }
}

fn as_float(number: Expr) -> Expr {
    match number {
        Expr::Int(value) => Expr::Float(value as f64),
        other => Expr::call("float", [other], Type::Float),
    }
}

/// The value as an operand of arithmetic.
fn number(value: Value) -> Expr {
    let shape = value.shape();
    match shape.form() == Form::Bool || shape.may(WHOLE) && !shape.may(FRACTION | TEXT) {
        true => as_int(value.expr),
        false => value.expr,
    }
}

fn is_never_negative(number: &Expr) -> bool {
    match number {
        Expr::Int(value) => *value >= 0,
        Expr::Call(name, ..) => name == "visits" || name == "count",
        Expr::Binary(left, op, right) => {
            *op != Op::Subtract && is_never_negative(left) && is_never_negative(right)
        }
        _ => false,
    }
}

/// Whether ink would print a bool or a number as this text.
fn could_be_printed(text: &Expr) -> bool {
    !matches!(text, Expr::Text(text) if text != "true" && text != "false" && text.parse::<f64>().is_err())
}

impl Values<'_> {
    pub(super) fn on_scalars(
        &self,
        operation: Operation,
        operands: Vec<Value>,
        result: Shape,
    ) -> Expr {
        let mut operands = operands.into_iter();
        let Some(first) = operands.next() else { return Expr::Int(0) };
        let (shape, ty) = (first.shape(), self.written_type(Ty::of(result)));
        let Some(second) = operands.next() else {
            let has_fraction = shape.may(FRACTION);
            let name =
                if operation == Operation::Builtin(Builtin::Ceiling) { "ceil" } else { "floor" };
            return match operation {
                Operation::Not => self.truth(first).negated(),
                Operation::FromList(list) => self.numbered_item(list, first),
                Operation::Negate if shape.form() == Form::Bool => negative(as_int(first.expr)),
                Operation::Negate => negative(first.expr),
                Operation::Builtin(Builtin::Float) if result.may(WHOLE) => as_float(first.expr),
                _ if result.may(WHOLE) && result.may(INT) => {
                    self.call(name, [self.exact(first)], ty)
                }
                _ if result.may(WHOLE) => as_float(Expr::call(name, [first.expr], Type::Int)),
                Operation::Builtin(Builtin::Float) if has_fraction && shape.form() == Form::Any => {
                    as_float(first.expr)
                }
                Operation::Builtin(Builtin::Float) if has_fraction => first.expr,
                _ if has_fraction => Expr::call(name, [first.expr], ty),
                _ => self.converted(first, result),
            };
        };
        match operation {
            Operation::Binary(operator) => self.on_two_scalars(first, operator, second, result),
            Operation::Builtin(Builtin::Random) => {
                Expr::call("random", [first, second].map(|it| self.converted(it, result)), ty)
            }
            Operation::Builtin(Builtin::Min) => Expr::call("min", [first, second].map(number), ty),
            Operation::Builtin(Builtin::Max) => Expr::call("max", [first, second].map(number), ty),
            Operation::Power => Expr::call("pow", [first, second].map(number), ty),
            _ => Expr::call("pow", [as_float(number(first)), number(second)], ty),
        }
    }

    fn on_two_scalars(&self, left: Value, operator: Operator, right: Value, result: Shape) -> Expr {
        let either = left.shape().join(right.shape());
        let has_text = [&left, &right].iter().any(|it| it.shape().form() == Form::Text);
        match operator {
            Operator::NotEqual => self.equal(left, right).negated(),
            Operator::Equal => self.equal(left, right),
            Operator::Has | Operator::Hasnt => {
                let has =
                    Expr::call("contains", [left, right].map(|it| self.as_text(it)), Type::Bool);
                if operator == Operator::Has { has } else { has.negated() }
            }
            Operator::Add if has_text => self.as_text(left).binary(Op::Add, self.as_text(right)),
            Operator::Add if result.may(TEXT) && either.may(LONG) => {
                self.call("add", [left.expr, right.expr], Type::Any)
            }
            // A bool must stay one, since it joins a text as a word.
            Operator::Add if result.may(TEXT) && [left.ty, right.ty].contains(&Ty::Bool) => {
                self.call("join", [left.expr, right.expr], Type::Any)
            }
            Operator::Add if result.may(TEXT) => left.expr.binary(Op::Add, right.expr),
            Operator::Divide => self.divide(left, right),
            _ => number(left).binary(spelled(operator), number(right)),
        }
    }

    fn divide(&self, left: Value, right: Value) -> Expr {
        let either = left.shape().join(right.shape());
        if left.shape().is_always_float() || right.shape().is_always_float() {
            let [left, right] = [left, right]
                .map(|it| if it.shape().form() == Form::Bool { as_int(it.expr) } else { it.expr });
            return left.binary(Op::Divide, right);
        } else if either.may(WHOLE) {
            return self.call("divide_any", [left, right].map(|it| self.exact(it)), Type::Float);
        }
        // ink rounds down, where `/` rounds towards zero.
        match [left, right].map(number) {
            operands if either.may(FRACTION) => self.call("divide", operands, Type::Float),
            [left, right] if is_never_negative(&left) && is_never_negative(&right) => {
                left.binary(Op::Divide, right)
            }
            [left, right] => {
                Expr::call("floor", [left.binary(Op::Divide, as_float(right))], Type::Int)
            }
        }
    }

    fn equal(&self, left: Value, right: Value) -> Expr {
        let either = left.shape().join(right.shape());
        let is_words = |it: &Value| !could_be_printed(&it.expr);
        let (left, right) = match (left.shape().form(), right.shape().form()) {
            (Form::Section, Form::Section) => (left.expr, right.expr),
            _ if either.may(SECTION) => (self.as_any(left), self.as_any(right)),
            (Form::Any, _) if is_words(&right) => (left.expr, right.expr),
            (Form::Text, _) | (_, Form::Text) => (self.as_text(left), self.as_text(right)),
            _ if either.may(TEXT) => {
                return self.call("equal", [left.expr, right.expr], Type::Bool);
            }
            (Form::Bool, _) if matches!(right.expr, Expr::Bool(true) | Expr::Int(1)) => {
                return left.expr;
            }
            (Form::Bool, _) if matches!(right.expr, Expr::Bool(false) | Expr::Int(0)) => {
                return left.expr.negated();
            }
            (Form::Bool, Form::Bool) | (Form::Any, _) | (_, Form::Any) => (left.expr, right.expr),
            _ => (number(left), number(right)),
        };
        left.binary(Op::Equal, right)
    }

    /// The value, as an `any` in which only what ink takes for a float is one.
    pub(super) fn exact(&self, value: Value) -> Expr {
        let shape = value.shape();
        match shape.may(INT) && shape.may(FRACTION) && !shape.may(WHOLE) {
            true => self.call("whole", [value.expr], Type::Any),
            false => self.as_any(value),
        }
    }
}
