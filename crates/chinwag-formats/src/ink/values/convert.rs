//! A value as a condition, as text, and as another type.

use super::rules::{Operation, replaced};
use super::scalars::as_int;
use super::shape::*;
use super::{Ty, Value, Values};
use crate::writer::{Expr, Op, Type};

impl Values<'_> {
    pub(super) fn truth(&self, value: Value) -> Expr {
        let shape = value.shape();
        match (shape.form(), value.expr) {
            (_, expr) if shape.is_mixed() => {
                self.apply(Operation::Truth, vec![Value::of(expr, shape)], false).expr
            }
            (Form::Nothing | Form::Section, _) => Expr::Bool(false),
            (Form::Item, _) => Expr::Bool(true),
            (Form::Items, expr) => {
                self.item_count(Value::of(expr, shape)).binary(Op::Greater, Expr::Int(0))
            }
            (Form::Bool | Form::Any, expr) => expr,
            (Form::Text, expr) => expr.binary(Op::NotEqual, Expr::text("")),
            (_, Expr::Int(known)) => Expr::Bool(known != 0),
            (_, Expr::Call(name, mut args, _)) if name == "int" && args[0].ty() == Type::Bool => {
                args.remove(0)
            }
            (_, number) => number.binary(Op::NotEqual, Expr::Int(0)),
        }
    }

    /// What goes between braces in a line, to print as ink does.
    pub fn shown(&self, value: Value) -> Expr {
        let shape = value.shape();
        match shape.form() {
            _ if shape.is_mixed() => self.apply(Operation::Words, vec![value], false).expr,
            Form::Nothing => Expr::text(""),
            Form::Items => self.printed_items(value),
            Form::Section => self.as_any(value),
            _ if shape.may(LONG) => self.call("text", [value.expr], Type::Text),
            _ => value.expr,
        }
    }

    /// The same, of type text.
    pub fn as_text(&self, value: Value) -> Expr {
        let (shape, family) = (value.shape(), self.family(value.shape()));
        match shape.form() {
            Form::Items | Form::Item if shape.form() == Form::Items || family.has_renamed_items => {
                Expr::call(
                    self.helper(Some(family), "words"),
                    [self.printed_items(value)],
                    Type::Text,
                )
            }
            form if matches!(form, Form::Text | Form::Nothing)
                || shape.may(LONG)
                || shape.is_mixed() =>
            {
                self.shown(value)
            }
            _ => match self.shown(value) {
                known @ (Expr::Bool(_) | Expr::Int(_)) => Expr::text(known.to_string()),
                other => Expr::call("text", [other], Type::Text),
            },
        }
    }

    /// What a command is given. A list is an array of its items' names, or one name if it always
    /// has one item.
    pub fn for_game(&self, value: Value) -> Expr {
        match value.shape().form() {
            _ if value.shape().is_mixed() => {
                self.wrapped(
                    ("plain", "A list as the names of its items, and any other value as it is."),
                    vec![value],
                    |held| {
                        let [list, other] =
                            held[0].shape().parts().map(|it| self.narrowed(held[0].clone(), it));
                        let expr = Expr::choose(
                            self.is_list(&held[0]),
                            self.as_text(list),
                            held[0].expr.clone(),
                        );
                        Value::of(expr, other.shape().with(ANY))
                    },
                )
                .expr
            }
            Form::Items => self.printed_items(value),
            _ => self.as_any(value),
        }
    }

    /// A value that is no list, where any type will do.
    pub(super) fn as_any(&self, value: Value) -> Expr {
        match value.shape().form() {
            Form::Nothing => Expr::text(""),
            Form::Section => self.address_of(value.expr),
            _ => value.expr,
        }
    }

    /// Inference has seen to it that the type can hold the value, but for what the story cannot tell.
    pub(super) fn converted(&self, value: Value, to: Shape) -> Expr {
        let (from, family) = (value.shape(), self.family(to));
        let zero = || self.zero(Ty::of(to));
        match (from.form(), to.form()) {
            (_, Form::Nothing) => Expr::text(""),
            (_, Form::Any) if from.is_never() => value.expr,
            _ if from.is_never() => Expr::choose(value.expr, zero(), zero()),
            (Form::Nothing, _) => zero(),
            (Form::Any, Form::Section) if from.may(SECTION | TEXT) => self.section_at(value.expr),
            (_, Form::Any) if from.is_mixed() && !to.may(LIST) => self.for_game(value),
            (_, Form::Any)
                if from.is_mixed() && (from.kinds ^ to.kinds) & (MARKED | WHOLE) == 0 =>
            {
                value.expr
            }
            _ if from.is_mixed() => self.apply(Operation::Become(to), vec![value], false).expr,
            (Form::Item, Form::Item) => value.expr,
            (Form::Item | Form::Items, form) if to.may(LIST) => {
                let items = if to.may(MARKED) {
                    self.marked(family, value)
                } else {
                    self.items(family, value)
                };
                if form == Form::Any {
                    self.list_call(family, "pack", [items])
                } else {
                    self.shaped(items, to)
                }
            }
            (Form::Item | Form::Items, Form::Any) => self.for_game(value),
            (_, Form::Any) if to.may(WHOLE) => self.exact(value),
            (_, Form::Any) => self.as_any(value),
            (own, wanted) if own == wanted => value.expr,
            (_, Form::Item | Form::Items | Form::Section) => zero(),
            (_, Form::Bool) => self.truth(value),
            (_, Form::Text) => self.as_text(value),
            (_, Form::Int) | (Form::Bool, Form::Float) => as_int(value.expr),
            _ => value.expr,
        }
    }

    fn is_list(&self, value: &Value) -> Expr {
        self.call("is_list", [value.expr.clone()], Type::Bool)
    }

    /// A value that may be a list or not, once it is known which.
    fn narrowed(&self, value: Value, part: Shape) -> Value {
        let expr = match part.form() {
            Form::Item | Form::Items => {
                self.shaped(self.list_call(self.family(part), "unpack", [value.expr]), part)
            }
            Form::Bool => Expr::call("bool", [value.expr], Type::Bool),
            Form::Section => return Value::of(value.expr, part.with(TEXT)),
            _ => value.expr,
        };
        Value::of(expr, part)
    }

    /// An operation whose operand at `index` may be a list or not.
    pub(super) fn by_kind(
        &self,
        operation: Operation,
        operands: Vec<Value>,
        index: usize,
        is_exact: bool,
    ) -> Value {
        let shapes = Vec::from_iter(operands.iter().map(Value::shape));
        let (result, parts) = (operation.result(&shapes, is_exact), shapes[index].parts());
        let case = |operands: &[Value], part: Shape| {
            let operands = replaced(operands, index, self.narrowed(operands[index].clone(), part));
            self.converted(self.apply(operation, operands, is_exact), result)
        };
        let is_possible =
            |part| !operation.result(&replaced(&shapes, index, part), is_exact).is_never();
        if let [only] = Vec::from_iter(parts.into_iter().filter(|&it| is_possible(it)))[..] {
            return Value::of(case(&operands, only), result);
        }
        let about = ("either", "Does one thing with a list, and another with any other value.");
        self.wrapped(about, operands, |operands| {
            let [list, other] = parts.map(|part| case(&operands, part));
            Value::of(Expr::choose(self.is_list(&operands[index]), list, other), result)
        })
    }
}
