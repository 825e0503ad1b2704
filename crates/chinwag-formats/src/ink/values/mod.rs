//! The types of a story's values, and its expressions as `.wag` ones that give what inkjs gives.

mod convert;
mod family;
mod graph;
mod guess;
mod helpers;
mod infer;
mod list_helpers;
mod lists;
mod needs;
mod places;
mod rules;
mod scalars;
mod shape;

use std::cell::{Cell, RefCell};
use std::collections::BTreeSet;

use chinwag_syntax::Diagnostic;

use self::family::Families;
use self::helpers::Helpers;
use self::infer::Inference;
use self::rules::{Operation, fixed_shape, plain_words};
pub use self::shape::Ty;
use self::shape::*;
use super::model::{
    self, At, ExternalId, FlowId, ListId, Operator, PlaceId, Story, VariableId, VariableKind,
};
use crate::writer::{Expr, Names, Op, Type, Writer};

#[derive(Clone, Debug, PartialEq)]
pub struct Value {
    pub expr: Expr,
    pub ty: Ty,
}

impl Value {
    fn of(expr: Expr, shape: Shape) -> Self {
        Value { expr, ty: Ty::of(shape) }
    }

    fn shape(&self) -> Shape {
        self.ty.shape()
    }
}

/// Translates what depends on the story's flow and storage. It is asked in ink's order of
/// evaluation, once for each occurrence.
pub trait Scope {
    fn leaf(&mut self, expr: &model::Expr) -> Value;
    /// A read count of which only the truth matters.
    fn seen(&mut self, place: PlaceId) -> Expr;
}

/// What there is to say about a line.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Remark {
    Fault,
    WholeDivision,
}

pub struct Values<'a> {
    story: &'a Story,
    inference: Inference<'a>,
    families: Families,
    helpers: RefCell<Helpers>,
    remarks: RefCell<BTreeSet<(At, Remark)>>,
    nowhere: RefCell<Expr>,
    /// Whether the enum of a story that has no `LIST` is needed.
    has_spelled_list: Cell<bool>,
}

impl<'a> Values<'a> {
    pub fn of(story: &'a Story, names: &mut Names) -> Self {
        let inference = Inference::of(story);
        let families = Families::of(&inference, names);
        let mut remarks = BTreeSet::new();
        let is_loose = |it: &Shape| it.is_mixed() || it.may(SECTION) && it.form() == Form::Any;
        let mut needs_functions = inference.shapes.iter().any(is_loose);
        for &(at, expr) in &inference.graph.exprs {
            let model::Expr::Binary(_, operator, _) = expr else { continue };
            let operands = inference.operands(expr);
            let are = |kinds| operands.iter().all(|it| it.may(kinds));
            let has = |kinds| operands.iter().any(|it| it.may(kinds));
            if *operator == Operator::Divide && are(INT | BOOL) && has(DOTTED) {
                remarks.insert((at, Remark::WholeDivision));
            }
            needs_functions |= matches!(operator, Operator::Has | Operator::Hasnt) && has(TEXT);
        }
        // A function of the story's would hide the built-in one of its name.
        for name in ["contains", "list", "at"].into_iter().filter(|_| needs_functions) {
            if !names.contains(name) {
                names.unique(name.into());
            }
        }
        Values {
            story,
            inference,
            families,
            helpers: Helpers::new(story, names).into(),
            remarks: remarks.into(),
            nowhere: Expr::name("start", Type::Any).into(),
            has_spelled_list: false.into(),
        }
    }

    /// Names the section that stands in where ink has no place yet, as after `VAR next = 0`.
    pub fn set_nowhere(&self, section: Expr) {
        self.nowhere.replace(section);
    }

    pub fn variable(&self, id: VariableId) -> Ty {
        Ty::of(self.inference.shapes[self.inference.graph.variable(id)])
    }

    /// Functions that one variable may call have the same result, and the same parameters.
    pub fn result(&self, function: FlowId) -> Ty {
        Ty::of(self.inference.shapes[self.inference.graph.result(function)])
    }

    pub fn answer(&self, external: ExternalId) -> Ty {
        Ty::of(self.inference.shapes[self.inference.graph.answer(external)])
    }

    /// The places that the variable may point to.
    pub fn targets(&self, variable: VariableId) -> Vec<PlaceId> {
        self.inference.graph.targets[variable].iter().copied().collect()
    }

    pub fn spell(&self, ty: Ty) -> String {
        let (shape, family) = (ty.shape(), self.family(ty.shape()));
        self.has_spelled_list.update(|it| it || shape.may(LIST));
        match shape.form() {
            Form::Section => "section".into(),
            Form::Item => family.name.clone(),
            Form::Items => family.ty(),
            _ => self.written_type(ty).to_string(),
        }
    }

    /// The writer knows nothing of sections and lists, which are `any` to it.
    pub fn written_type(&self, ty: Ty) -> Type {
        match ty.shape().form() {
            Form::Bool => Type::Bool,
            Form::Int => Type::Int,
            Form::Float => Type::Float,
            Form::Text | Form::Nothing => Type::Text,
            Form::Section | Form::Item | Form::Items | Form::Any => Type::Any,
        }
    }

    /// A constant of the type. For a function's result, it is what a bare `return` gives.
    pub fn zero(&self, ty: Ty) -> Expr {
        let (shape, family) = (ty.shape(), self.family(ty.shape()));
        match shape.form() {
            Form::Section => self.nowhere.borrow().clone(),
            Form::Item => Expr::name(family.spell(&family.variants[0]), Type::Any),
            Form::Items => Expr::call(family.maker(), [], Type::Any),
            _ if shape.may(VOID) => Expr::text(""),
            _ => self.written_type(ty).zero(),
        }
    }

    /// Whether an `any` cannot hold it.
    pub fn is_collection(&self, ty: Ty) -> bool {
        ty.shape().form() == Form::Items
    }

    pub fn translate(&self, expr: &model::Expr, at: At, scope: &mut dyn Scope) -> Value {
        use model::Expr::*;
        let shape = fixed_shape(expr);
        let written = match expr {
            Bool(value) => Expr::Bool(*value),
            Int(value) => Expr::Int(*value),
            Float(value) if shape.may(INT) => Expr::Int(*value as i64),
            Float(value) => Expr::Float(*value),
            Text(_) if let Some(words) = plain_words(expr) => Expr::Text(words),
            Items(items) => self.list_literal(items, shape),
            FromList(_, None) => self.list_constant(self.family(shape), "none"),
            _ if let Some(condition) = self.logic(expr, at, scope) => {
                return Value { expr: condition, ty: Ty::Bool };
            }
            _ => {
                let Some(operation) = Operation::of(expr) else { return scope.leaf(expr) };
                let operands = expr.operands().into_iter().map(|it| self.translate(it, at, scope));
                return self.noting_faults(
                    operation,
                    operands.collect(),
                    self.inference.is_exact(expr),
                    at,
                );
            }
        };
        Value::of(written, shape)
    }

    /// An expression that needs no more than the truth of its operands, or is known already.
    fn logic(&self, expr: &model::Expr, at: At, scope: &mut dyn Scope) -> Option<Expr> {
        use Operator::*;
        use model::Expr::{Address, Binary, Count, Int, Not};
        Some(match expr {
            Not(inner) if matches!(**inner, Count(_)) => self.test(inner, at, scope).negated(),
            Binary(left, operator, right) => match (&**left, operator, &**right) {
                (_, And, _) => {
                    self.test(left, at, scope).binary(Op::And, self.test(right, at, scope))
                }
                (_, Or, _) => {
                    self.test(left, at, scope).binary(Op::Or, self.test(right, at, scope))
                }
                (Count(place), Greater | NotEqual, Int(0))
                | (Count(place), GreaterOrEqual, Int(1)) => scope.seen(*place),
                (Count(place), Equal, Int(0)) | (Count(place), Less, Int(1)) => {
                    scope.seen(*place).negated()
                }
                (Address(one), Equal | NotEqual, Address(other)) => {
                    Expr::Bool((one == other) == (*operator == Equal))
                }
                _ => return None,
            },
            _ => return None,
        })
    }

    /// The expression as a condition.
    pub fn test(&self, expr: &model::Expr, at: At, scope: &mut dyn Scope) -> Expr {
        match expr {
            model::Expr::Count(place) => scope.seen(*place),
            model::Expr::Not(inner) => self.test(inner, at, scope).negated(),
            _ => self.truth(self.translate(expr, at, scope)),
        }
    }

    pub fn binary(&self, left: Value, op: Operator, right: Value, at: At) -> Value {
        self.noting_faults(Operation::Binary(op), vec![left, right], false, at)
    }

    pub fn condition(&self, value: Value, _at: At) -> Expr {
        self.truth(value)
    }

    /// For an argument, a result, or a temp where it is declared.
    pub fn convert(&self, value: Value, to: Ty, _at: At) -> Expr {
        self.converted(value, to.shape())
    }

    /// For an assignment to a variable that has a value already: an emptied list remembers what it
    /// held. `old` reads the variable.
    pub fn assigned(&self, variable: VariableId, old: Expr, value: Value, at: At) -> Expr {
        let ty = self.variable(variable);
        if ty.shape().may(MARKED) && value.shape().may(EMPTY) {
            let kept = self.apply(Operation::Keep, vec![Value { expr: old, ty }, value], true);
            return self.converted(kept, ty.shape());
        }
        self.convert(value, ty, at)
    }

    /// What a `VAR` or `LIST` starts as, which is a constant.
    pub fn first_value(&self, variable: VariableId, scope: &mut dyn Scope) -> Expr {
        let (graph, ty) = (&self.inference.graph, self.variable(variable));
        let model::Variable { kind, at, .. } = &self.story.variables[variable];
        let VariableKind::Global(first) = kind else { return self.zero(ty) };
        let (first, family) = (graph.resolved(first), self.family(ty.shape()));
        let shape = graph.empty_start(variable).unwrap_or_else(|| fixed_shape(first));
        match first {
            model::Expr::Items(items) if ty.shape().is_mixed() => {
                let mark = shape.sure_list().filter(|_| items.is_empty() && ty.shape().may(MARKED));
                let mark = mark.and_then(|list| family.lists.binary_search(&list).ok());
                let places = items.iter().map(|&item| self.families.place(item));
                let places = places.chain(mark.map(|it| family.variants.len() + it));
                Expr::Text(list_helpers::packed(places))
            }
            model::Expr::Items(items) => {
                self.converted(Value::of(self.list_literal(items, shape), shape), ty.shape())
            }
            model::Expr::Address(place) if ty != Ty::Section => Expr::Text(self.address(*place)),
            _ => self.convert(self.translate(first, *at, scope), ty, *at),
        }
    }

    fn noting_faults(
        &self,
        operation: Operation,
        operands: Vec<Value>,
        is_exact: bool,
        at: At,
    ) -> Value {
        let is_reached = operands.iter().all(|it| !it.shape().is_never());
        let value = self.apply(operation, operands, is_exact);
        if is_reached && value.shape().is_never() {
            self.remarks.borrow_mut().insert((at, Remark::Fault));
        }
        value
    }

    fn apply(&self, operation: Operation, mut operands: Vec<Value>, is_exact: bool) -> Value {
        let shapes = Vec::from_iter(operands.iter().map(Value::shape));
        let result = operation.result(&shapes, is_exact);
        self.has_spelled_list.update(|it| it || shapes.iter().any(|it| it.may(LIST)));
        if let Some(index) = shapes.iter().position(|it| it.is_never()) {
            return operands.swap_remove(index);
        } else if result.is_never() {
            let cause = Expr::text("what ink makes of these values");
            return Value::of(self.call("fault", [cause], Type::Any), result);
        } else if let Some(index) = shapes.iter().position(|it| it.is_mixed()) {
            return self.by_kind(operation, operands, index, is_exact);
        }
        let expr = match operation {
            Operation::Truth => self.truth(operands.remove(0)),
            Operation::Words => self.as_text(operands.remove(0)),
            Operation::Become(to) => self.converted(operands.remove(0), to),
            Operation::Keep if !result.may(MARKED) || !shapes[0].may(LIST) => {
                self.converted(operands.remove(1), result)
            }
            Operation::Binary(operator @ (Operator::And | Operator::Or)) => {
                let [left, right] =
                    [operands.remove(0), operands.remove(0)].map(|it| self.truth(it));
                left.binary(scalars::spelled(operator), right)
            }
            _ if shapes[0].may(LIST) => self.on_list(operation, operands, result),
            _ => self.on_scalars(operation, operands, result),
        };
        Value::of(expr, result)
    }

    /// The enum, if this is the first of its lists.
    pub fn declare_list(&self, list: ListId, out: &mut Writer) {
        let family = self.families.of_list(list);
        if family.lists[0] != list {
            return;
        }
        if family.lists.len() > 1 {
            let names = family.lists.iter().map(|&it| self.families.list_names[it].as_str());
            let names = Vec::from_iter(names).join(", ");
            out.comment(&format!("The items of {names}, in the order of their numbers."));
        }
        out.row(family.declaration());
    }

    /// `section` spells the section that `-> place` is, as the module of the helpers sees it.
    pub fn helpers(&self, out: &mut Writer, section: &mut dyn FnMut(PlaceId) -> Expr) {
        if self.story.lists.is_empty() && self.has_spelled_list.get() {
            out.blank();
            self.declare_list(0, out);
        }
        self.helpers.borrow().write(out);
        self.write_place_helpers(out, section);
    }

    pub fn diagnostics(&self) -> Vec<Diagnostic> {
        let diagnostic = |&(at, remark): &(At, Remark)| {
            let place = self.story.locate(at);
            match remark {
                Remark::Fault => {
                    Diagnostic::warning(place, "ink cannot work this out from values of these types")
                        .with_help("ink stops with an error if it gets here, and the talk ends with a fault")
                }
                Remark::WholeDivision => Diagnostic::warning(
                    place,
                    "this division rounds down if both numbers are whole, since inkjs compiles a number such as `2.0` as `2`",
                )
                .with_help("to keep the fraction, as inklecate does, write `FLOAT(…)` around one side"),
            }
        };
        self.remarks.borrow().iter().map(diagnostic).collect()
    }
}
