//! The expressions of Yarn 1, whose operators convert their sides.

use chinwag_syntax::Place;

use super::Translator;
use super::values::{arithmetic, converted, number, spelled};
use crate::writer::{Expr, Names, Op, Type};
use crate::yarn::model::{self, ExprKind};
use crate::yarn::{error, warning};

fn counted(value: Expr) -> Expr {
    match value {
        Expr::Bool(known) => Expr::Int(known.into()),
        _ if value.ty() == Type::Bool => Expr::choose(value, Expr::Int(1), Expr::Int(0)),
        _ => value,
    }
}

/// The right side is converted to the type of the left.
fn equal(left: Expr, right: Expr) -> Expr {
    let (left, right) = match (left.ty(), right) {
        (Type::Bool, right) => match converted(right.truthy(), Type::Bool) {
            Expr::Bool(true) => return left,
            Expr::Bool(false) => return left.negated(),
            right => (left, right),
        },
        (Type::Text, right) => (left, spelled(right)),
        (Type::Any, right) => (left, right),
        (_, Expr::Text(text)) => (
            left,
            number(text.trim().parse().ok().filter(|it: &f64| it.is_finite()).unwrap_or(0.0)),
        ),
        (_, right) if right.ty() == Type::Text => (spelled(left), right),
        (_, right) => (left, counted(right)),
    };
    left.binary(Op::Equal, right)
}

impl Translator<'_> {
    /// None for what later versions read alike.
    pub(super) fn loose_value(&mut self, expr: &model::Expr) -> Option<Expr> {
        Some(match &expr.kind {
            ExprKind::Not(inner) => self.condition(inner).negated(),
            ExprKind::Xor(pair) => {
                let [left, right] =
                    [0, 1].map(|it| converted(self.condition(&pair[it]), Type::Bool));
                left.binary(Op::NotEqual, right)
            }
            ExprKind::Binary(op, pair) => self.loose_pair(&pair[0], *op, &pair[1], &expr.place),
            ExprKind::Call(name, args) => self.loose_call(expr, name, args),
            _ => return None,
        })
    }

    pub(super) fn condition(&mut self, expr: &model::Expr) -> Expr {
        self.value(expr).truthy()
    }

    /// `null` is what a variable of the other side's type starts as.
    pub(super) fn value_beside(&mut self, expr: &model::Expr, other: Type) -> Expr {
        if matches!(expr.kind, ExprKind::Null) { other.zero() } else { self.value(expr) }
    }

    pub(super) fn loose_pair(
        &mut self,
        left: &model::Expr,
        op: Op,
        right: &model::Expr,
        place: &Place,
    ) -> Expr {
        let (left, right) = if matches!(left.kind, ExprKind::Null) {
            let right = self.value(right);
            (right.ty().zero(), right)
        } else {
            let left = self.value(left);
            let right = self.value_beside(right, left.ty());
            (left, right)
        };
        let has = |ty| left.ty() == ty || right.ty() == ty;
        if has(Type::Any) && has(Type::Text) && matches!(op, Op::Equal | Op::NotEqual) {
            let cause = "this compares text with a value of several types; Yarn 1 would convert \
                a number or bool, but in Chinwag neither equals any text";
            self.log.push(warning(place, cause));
        }
        match op {
            Op::And | Op::Or => left.truthy().binary(op, right.truthy()),
            Op::Equal => equal(left, right),
            Op::NotEqual => equal(left, right).negated(),
            Op::Add if has(Type::Text) => spelled(left).binary(op, spelled(right)),
            _ if has(Type::Text) || has(Type::Bool) && op != Op::Add => {
                let cause = format!("`{op}` needs numbers, but a side here is text or a bool");
                self.log.push(error(place, cause));
                left
            }
            Op::Divide if has(Type::Any) => {
                converted(left, Type::Float).binary(op, converted(right, Type::Float))
            }
            Op::Divide => arithmetic(left, op, right, &self.symbols.rounding),
            _ => counted(left).binary(op, counted(right)),
        }
    }

    /// Yarn 1 has no functions but those about visits, so `dice` and its like are the game's.
    fn loose_call(&mut self, call: &model::Expr, name: &str, args: &[model::Expr]) -> Expr {
        let title = match args {
            [] => self.flow.title_of(self.section).map(str::to_owned),
            [only] => only.fixed_text(),
            _ => None,
        };
        match (name, title) {
            ("visited", Some(title)) => self.about_node(name, &title, &call.place),
            ("visitCount", Some(title)) => self.about_node("visited_count", &title, &call.place),
            _ => {
                let args = args.iter().map(|arg| self.value(arg)).collect();
                let key = ("query", self.function_name(name, Names::query, &call.place));
                let answer = self.game_call(key, args, self.types.of_expr(call), &call.place);
                if name == "visitCount" { converted(answer, Type::Int) } else { answer }
            }
        }
    }
}
