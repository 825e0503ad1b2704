//! ink's lists, as variants and sets.

use super::family::Family;
use super::rules::Operation;
use super::shape::*;
use super::{Value, Values};
use crate::ink::model::{Builtin, ListId, Operator};
use crate::writer::{Expr, Op, Type};

fn function(name: &str, args: impl Into<Vec<Expr>>) -> Expr {
    Expr::call(name, args, Type::Any)
}

/// The items of `set(…)` or `list(…)`.
fn written_items(expr: &Expr) -> Option<&[Expr]> {
    match expr {
        Expr::Call(name, items, _) if name == "set" || name == "list" => Some(items),
        _ => None,
    }
}

impl Values<'_> {
    pub(super) fn family(&self, shape: Shape) -> &Family {
        self.families.among([shape])
    }

    pub(super) fn list_call(
        &self,
        family: &Family,
        stem: &str,
        args: impl Into<Vec<Expr>>,
    ) -> Expr {
        function(&self.helper(Some(family), stem), args)
    }

    pub(super) fn list_constant(&self, family: &Family, stem: &str) -> Expr {
        Expr::name(self.helper(Some(family), stem), Type::Any)
    }

    pub(super) fn list_literal(&self, items: &[(ListId, usize)], shape: Shape) -> Expr {
        let family = self.family(shape);
        let mut seen = std::collections::HashSet::new();
        let name = |&item| {
            Expr::name(family.spell(&family.variants[self.families.place(item)]), Type::Any)
        };
        let names = Vec::from_iter(items.iter().filter(|it| seen.insert(**it)).map(name));
        self.shaped(function(family.maker(), names), shape)
    }

    /// Items, as a value of that shape holds them.
    pub(super) fn shaped(&self, items: Expr, shape: Shape) -> Expr {
        match (shape.form(), written_items(&items)) {
            (Form::Item, Some([only])) => only.clone(),
            (Form::Item, _) => function("first", [items]),
            _ => items,
        }
    }

    /// The value's items, for a place that says what type they have.
    pub(super) fn items(&self, family: &Family, value: Value) -> Expr {
        let shape = value.shape();
        match shape.form() {
            _ if shape.from == Lists::None => function(family.maker(), []),
            Form::Item => function(family.maker(), [value.expr]),
            _ if shape.may(MARKED) => {
                value.expr.binary(Op::Subtract, self.list_constant(family, "marks"))
            }
            _ => value.expr,
        }
    }

    /// The same for any place.
    pub(super) fn typed_items(&self, family: &Family, value: Value) -> Expr {
        let items = self.items(family, value);
        if written_items(&items) == Some(&[]) { self.list_constant(family, "none") } else { items }
    }

    /// The same where one item will do as well.
    fn item_or_items(&self, family: &Family, value: Value) -> Expr {
        if value.shape().form() == Form::Item { value.expr } else { self.items(family, value) }
    }

    /// The value's items, or if it has none, the marks of the lists that it remembers.
    pub(super) fn marked(&self, family: &Family, value: Value) -> Expr {
        let shape = value.shape();
        let mark = shape.sure_list().filter(|_| shape.may(EMPTIED)).and_then(|it| family.mark(it));
        match mark.map(|mark| function(family.maker(), [Expr::name(mark, Type::Any)])) {
            _ if shape.may(MARKED) => value.expr,
            Some(mark) if !shape.may(FILLED) => mark,
            Some(mark) => self.list_call(family, "keep", [mark, value.expr]),
            None => self.items(family, value),
        }
    }

    /// The items in the order in which ink prints them.
    pub(super) fn printed_items(&self, value: Value) -> Expr {
        let (shape, family) = (value.shape(), self.family(value.shape()));
        let items = self.typed_items(family, value);
        if shape.may(SEVERAL) { self.sorted(family, items) } else { items }
    }

    fn sorted(&self, family: &Family, items: Expr) -> Expr {
        match family.keeps_order {
            true if family.has_twins => self.list_call(family, "sorted", [items]),
            true => function("common", [whole_enum(family), items]),
            false => items,
        }
    }

    pub(super) fn number_of(&self, family: &Family, item: Expr) -> Expr {
        match family.counts_from {
            Some(0) => Expr::call("int", [item], Type::Int),
            Some(first) => Expr::call("int", [item], Type::Int).binary(Op::Add, Expr::Int(first)),
            None => self.list_call(family, "number", [item]),
        }
    }

    pub(super) fn item_count(&self, value: Value) -> Expr {
        Expr::call("count", [self.typed_items(self.family(value.shape()), value)], Type::Int)
    }

    fn every(&self, family: &Family, list: ListId) -> Expr {
        match family.lists.len() == 1 && family.marks.is_empty() && !family.keeps_order {
            true => whole_enum(family),
            false => self.list_constant(family, &Self::every_stem(list)),
        }
    }

    /// `Colours(n)`
    pub(super) fn numbered_item(&self, list: ListId, number: Value) -> Expr {
        let (family, number) =
            (self.families.of_list(list), self.converted(number, Shape::of(INT)));
        match family.counts_from.filter(|_| family.lists.len() == 1) {
            Some(_) => self.list_call(family, "item", [number]),
            None => self.list_call(family, "item", [self.every(family, list), number]),
        }
    }

    /// An operation whose first operand is a list.
    pub(super) fn on_list(
        &self,
        operation: Operation,
        operands: Vec<Value>,
        result: Shape,
    ) -> Expr {
        if result.may(MARKED) && operation != Operation::Keep {
            let about = (
                "remembering",
                "If no item is left, this remembers the lists that they were from.",
            );
            let remembering = |operands: Vec<Value>| {
                let (family, first) = (self.family(result), operands[0].clone());
                let old = match operation {
                    Operation::Builtin(_) => self.items(family, first),
                    _ => self.marked(family, first),
                };
                let items = self.on_list(operation, operands, result.without(MARKED));
                Value::of(self.list_call(family, "keep", [old, items]), result)
            };
            return self.wrapped(about, operands, remembering).expr;
        }
        let mut operands = operands.into_iter();
        let (Some(list), second, third) = (operands.next(), operands.next(), operands.next())
        else {
            return Expr::Int(0);
        };
        match (operation, second, third) {
            (Operation::Keep, Some(new), _) => {
                let family = self.family(result);
                self.list_call(family, "keep", [self.marked(family, list), self.items(family, new)])
            }
            (Operation::Binary(operator), Some(other), _) if other.shape().may(LIST) => {
                self.on_two_lists(list, operator, other, result)
            }
            (Operation::Binary(operator), Some(steps), _) => {
                let (family, steps) = (self.family(result), self.converted(steps, Shape::of(INT)));
                let steps =
                    if operator == Operator::Add { steps } else { super::scalars::negative(steps) };
                self.list_call(family, "step", [self.items(family, list), steps])
            }
            (_, Some(low), Some(high)) => {
                let family = self.family(result);
                let (low, high) =
                    (self.bound(low, "lowest", 0), self.bound(high, "limit", i64::MAX));
                let stem = if family.has_twins { "range" } else { "between" };
                self.list_call(family, stem, [self.items(family, list), low, high])
            }
            (Operation::Builtin(builtin), ..) => self.on_one_list(builtin, list, result),
            _ => Expr::call("int", [self.truth(list).negated()], Type::Int),
        }
    }

    /// One end of a `LIST_RANGE`.
    fn bound(&self, end: Value, stem: &str, otherwise: i64) -> Expr {
        let family = self.family(end.shape());
        match end.shape().form() {
            Form::Int => end.expr,
            Form::Item => self.number_of(family, end.expr),
            Form::Items => self.list_call(family, stem, [self.items(family, end)]),
            _ => self.call("bound", [self.as_any(end), Expr::Int(otherwise)], Type::Int),
        }
    }

    fn on_one_list(&self, builtin: Builtin, list: Value, result: Shape) -> Expr {
        let (shape, family) = (list.shape(), self.family(list.shape()));
        let helped =
            |stem: &str, list: Value| self.list_call(family, stem, [self.items(family, list)]);
        match (builtin, shape.sure_list()) {
            (Builtin::ListCount, _) => self.item_count(list),
            (Builtin::ListValue, _) if shape.form() == Form::Item => {
                self.number_of(family, list.expr)
            }
            (Builtin::ListValue, _) => helped("value", list),
            (Builtin::ListAll, Some(own)) => self.every(family, own),
            (Builtin::ListInvert, Some(own)) => {
                self.every(family, own).binary(Op::Subtract, self.item_or_items(family, list))
            }
            (Builtin::ListAll, None) => self.list_call(family, "all", [self.marked(family, list)]),
            (Builtin::ListInvert, None) => {
                self.list_call(family, "invert", [self.marked(family, list)])
            }
            _ if shape.form() == Form::Item => list.expr,
            _ if !shape.may(SEVERAL) => self.items(family, list),
            (Builtin::ListMin, _) if family.keeps_order => self.shaped(helped("min", list), result),
            (Builtin::ListMax, _) if family.keeps_order => self.shaped(helped("max", list), result),
            _ => {
                let name = match builtin {
                    Builtin::ListMin => "first",
                    Builtin::ListMax => "last",
                    _ => "random",
                };
                if shape.may(EMPTY) { helped(name, list) } else { function(name, [list.expr]) }
            }
        }
    }

    fn on_two_lists(&self, left: Value, operator: Operator, right: Value, result: Shape) -> Expr {
        use Operator::*;
        let shapes = [left.shape(), right.shape()];
        let family = self.families.among(shapes);
        let are_items = shapes.iter().all(|it| it.form() == Form::Item);
        let helped = |stem: &str, left: Value, right: Value| {
            self.list_call(family, stem, [self.items(family, left), self.items(family, right)])
        };
        let infix = |left: Value, op: Op, right: Value| {
            self.typed_items(family, left).binary(op, self.item_or_items(family, right))
        };
        match operator {
            NotEqual => self.on_two_lists(left, Equal, right, result).negated(),
            Hasnt => self.on_two_lists(left, Has, right, result).negated(),
            Equal | Has if are_items => left.expr.binary(Op::Equal, right.expr),
            Equal if !shapes[1].may(FILLED) => self.truth(left).negated(),
            Equal if family.keeps_order && shapes.iter().all(|it| it.may(SEVERAL)) => {
                helped("same", left, right)
            }
            Equal => self.typed_items(family, left).binary(Op::Equal, self.items(family, right)),
            Has if shapes[1].may(EMPTY) => helped("has", left, right),
            Has => self.item_or_items(family, right).binary(Op::In, self.typed_items(family, left)),
            // What is always empty may be of another enum.
            Subtract | Intersect if shapes[0].from == Lists::None => function("set", []),
            Add if family.keeps_order => self.shaped(helped("with", left, right), result),
            Add => self.shaped(infix(left, Op::Add, right), result),
            Subtract => infix(left, Op::Subtract, right),
            Intersect => {
                function("common", [self.typed_items(family, left), self.items(family, right)])
            }
            _ if are_items => {
                let rank = |it: Value| {
                    if family.has_ties { self.number_of(family, it.expr) } else { it.expr }
                };
                rank(left).binary(super::scalars::spelled(operator), rank(right))
            }
            Greater => helped("above", left, right),
            Less => helped("above", right, left),
            GreaterOrEqual => helped("at_least", left, right),
            _ => helped("at_least", right, left),
        }
    }
}

fn whole_enum(family: &Family) -> Expr {
    function("all", [Expr::name(&family.name, Type::Any)])
}
