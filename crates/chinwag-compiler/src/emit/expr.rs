//! Expressions: their types, and the operations that work them out.

use chinwag::Value;
use chinwag::format::{Binary, OpCode};
use chinwag_syntax::{BinaryOp, ExprId, ExprKind, Span, Str};

use super::{Emitter, Typed};
use crate::types::Ty;

impl<'a> Emitter<'_, 'a> {
    /// An expression that must be of a type, or convert to it.
    pub(super) fn expect(&mut self, expr: ExprId, wanted: Ty<'a>) -> u32 {
        let found = self.expr(expr, wanted);
        self.convert(found, wanted, self.tree[expr].span)
    }

    pub(super) fn condition(&mut self, expr: ExprId) -> u32 {
        let found = self.expr(expr, Ty::Bool);
        if found.ty != Ty::Bool && !found.ty.is_open() {
            let (span, source) = (self.tree[expr].span, self.source(self.tree[expr].span));
            let help = match found.ty {
                Ty::Int | Ty::Float => format!("compare it with something, as in `{source} > 0`"),
                _ => format!("compare it with something, as in `{source} == …`"),
            };
            self.error(
                span,
                format!("a condition must be true or false, but this is {}", found.ty.described()),
                help,
            );
        }
        found.op
    }

    pub(super) fn convert(&mut self, found: Typed<'a>, wanted: Ty<'a>, span: Span) -> u32 {
        match (found.ty, wanted, self.out.number(found.op)) {
            _ if found.ty == wanted || wanted.is_open() => found.op,
            (Ty::Unknown, ..) | (Ty::Speaker, Ty::Text, _) => found.op,
            (Ty::Text | Ty::Any, Ty::Tags, _) => self.tags_from(found, span),
            (Ty::Int, Ty::Float, Some(Value::Int(int))) => self.out.constant(int as f64),
            (Ty::Int, Ty::Float, _)
            | (Ty::Any, Ty::Bool | Ty::Int | Ty::Float | Ty::Text | Ty::Speaker, _) => {
                self.typed(OpCode::Fit, wanted.base() as u8, found.op, 0, wanted).op
            }
            _ => {
                let help = match (found.ty, wanted) {
                    (Ty::Float, Ty::Int) => Some(
                        "use `round(…)`, `floor(…)` or `ceil(…)`, or declare it with `: float`"
                            .into(),
                    ),
                    (_, Ty::Text) => Some("`text(…)` turns a value into text".into()),
                    (Ty::Text, Ty::Speaker) => {
                        Some("`speaker(…)` turns text into a speaker".into())
                    }
                    (Ty::Text, Ty::Section) => Some("write its name without quotes".into()),
                    (_, Ty::Enum(name)) => Some(format!(
                        "write one of: {}",
                        self.scope.variants_of(name).collect::<Vec<_>>().join(", ")
                    )),
                    _ => None,
                };
                self.error(
                    span,
                    format!(
                        "this is {}, but {} is needed",
                        found.ty.described(),
                        describe_wanted(wanted)
                    ),
                    help,
                )
                .op
            }
        }
    }

    /// `hint` is the type that would fit. It decides what a bare word or a quoted name means.
    pub(super) fn expr(&mut self, expr: ExprId, hint: Ty<'a>) -> Typed<'a> {
        let span = self.tree[expr].span;
        match self.tree[expr].kind {
            ExprKind::Invalid => Typed::UNKNOWN,
            // `topics/old-shop.hub` was read as arithmetic.
            ExprKind::Binary { op: BinaryOp::Divide | BinaryOp::Subtract, .. }
                if hint == Ty::Section && !self.source(span).contains([' ', '(']) =>
            {
                self.section_value(span)
            }
            ExprKind::Path(path) if hint == Ty::Section && !self.holds_section(path) => {
                self.section_value(path)
            }
            ExprKind::Binary { op, left, right } => self.binary(op, left, right, span),
            ExprKind::Path(path) => self.value_named(path, hint),
            ExprKind::Call(call) => self.call(call, span),
            other => self.simple_expr(other, span, hint),
        }
    }

    // Apart from `expr`, to keep the stack frames of a long chain small.
    #[inline(never)]
    fn simple_expr(&mut self, kind: ExprKind, span: Span, hint: Ty<'a>) -> Typed<'a> {
        match kind {
            ExprKind::Bool(value) => self.constant(value.into(), Ty::Bool),
            ExprKind::Int(value) => self.constant(value.into(), Ty::Int),
            ExprKind::Float(value) => self.constant(value.into(), Ty::Float),
            ExprKind::Text(name) if hint == Ty::Speaker => self.literal_speaker(name),
            ExprKind::Text(text) => self.constant(Value::Text(text.value(self.text)), Ty::Text),
            ExprKind::Words(span) if hint == Ty::Speaker || self.scope.has_characters => {
                self.literal_speaker(Str { span, quoted: false })
            }
            ExprKind::Words(span) => self.error(
                span,
                format!("`{}` is not a name that is known here", self.source(span)),
                "text needs quotes around it",
            ),
            ExprKind::Not(operand) => {
                let operand = self.condition(operand);
                self.typed(OpCode::Not, 0, operand, 0, Ty::Bool)
            }
            ExprKind::Negate(operand) => {
                let (zero, operand) =
                    (self.constant(0.into(), Ty::Int), self.expr(operand, Ty::Int));
                self.arithmetic(Binary::Subtract, zero, operand, span)
            }
            ExprKind::If { condition, then, otherwise } => {
                let condition = self.condition(condition);
                let (first, second) = self.pair(then, otherwise, hint);
                let Some(ty) =
                    first.ty.join(second.ty).or(Some(hint).filter(|&hint| hint == Ty::Any))
                else {
                    let message = format!(
                        "one result is {} and the other is {}",
                        first.ty.described(),
                        second.ty.described()
                    );
                    return self.error(span, message, "make them the same type");
                };
                let results =
                    [condition, self.convert(first, ty, span), self.convert(second, ty, span)];
                let list = self.out.list(&results);
                self.typed(OpCode::Conditional, 0, 0, list, ty)
            }
            ExprKind::Of { variable, who } => self.variable_of(variable, who),
            ExprKind::Field { object, name } => {
                let speaker = self.expect(object, Ty::Speaker);
                self.field(speaker, name)
            }
            ExprKind::Seen(target) => self.about_target(OpCode::Seen, self.tree[target], Ty::Bool),
            ExprKind::Visits(target) => {
                self.about_target(OpCode::Visits, self.tree[target], Ty::Int)
            }
            ExprKind::Available(target) => {
                self.about_target(OpCode::Available, self.tree[target], Ty::Bool)
            }
            ExprKind::Invalid | ExprKind::Binary { .. } | ExprKind::Path(_) | ExprKind::Call(_) => {
                Typed::UNKNOWN
            }
        }
    }

    pub(super) fn constant(&mut self, value: Value, ty: Ty<'a>) -> Typed<'a> {
        Typed { op: self.out.constant(value), ty }
    }

    /// Two expressions that should be alike, so that each says what a bare word in the other means.
    fn pair(&mut self, left: ExprId, right: ExprId, hint: Ty<'a>) -> (Typed<'a>, Typed<'a>) {
        let or_hint = |ty: Ty<'a>| if hint == Ty::Unknown { ty } else { hint };
        if self.is_bare_word(left) {
            let right = self.expr(right, hint);
            (self.expr(left, or_hint(right.ty)), right)
        } else {
            let left = self.expr(left, hint);
            (left, self.expr(right, or_hint(left.ty)))
        }
    }

    fn binary(&mut self, op: BinaryOp, left: ExprId, right: ExprId, span: Span) -> Typed<'a> {
        let operator = match op {
            BinaryOp::And | BinaryOp::Or => {
                let (left, right) = (self.condition(left), self.condition(right));
                return self.typed(
                    if op == BinaryOp::And { OpCode::And } else { OpCode::Or },
                    0,
                    left,
                    right,
                    Ty::Bool,
                );
            }
            BinaryOp::In => return self.membership(left, right),
            BinaryOp::Equal => Binary::Equal,
            BinaryOp::NotEqual => Binary::NotEqual,
            BinaryOp::Less => Binary::Less,
            BinaryOp::LessOrEqual => Binary::LessOrEqual,
            BinaryOp::Greater => Binary::Greater,
            BinaryOp::GreaterOrEqual => Binary::GreaterOrEqual,
            BinaryOp::Add => Binary::Add,
            BinaryOp::Subtract => Binary::Subtract,
            BinaryOp::Multiply => Binary::Multiply,
            BinaryOp::Divide => Binary::Divide,
            BinaryOp::Remainder => Binary::Remainder,
        };
        let (left, right) = match operator {
            Binary::Equal | Binary::NotEqual => self.pair(left, right, Ty::Unknown),
            _ => (self.expr(left, Ty::Unknown), self.expr(right, Ty::Unknown)),
        };
        if operator < Binary::Equal {
            self.arithmetic(operator, left, right, span)
        } else {
            self.comparison(operator, left, right, span)
        }
    }

    #[inline(never)]
    fn comparison(
        &mut self,
        operator: Binary,
        left: Typed<'a>,
        right: Typed<'a>,
        span: Span,
    ) -> Typed<'a> {
        let is_ordered = |ty: Ty| ty.is_number() || ty.is_open() || ty == Ty::Text;
        match left.ty.join(right.ty) {
            Some(Ty::Tags) if operator <= Binary::NotEqual => {
                let [left, right] = [left, right].map(|side| self.convert(side, Ty::Tags, span));
                return self.typed(OpCode::Binary, operator as u8, left, right, Ty::Bool);
            }
            Some(ty) if operator <= Binary::NotEqual || is_ordered(ty) => {}
            Some(ty) => {
                _ = self.error(
                    span,
                    format!("{} is neither more nor less than another", ty.described()),
                    "use `==` or `!=`",
                )
            }
            None => {
                let help = [left.ty, right.ty]
                    .iter()
                    .any(|ty| matches!(ty, Ty::Enum(_)))
                    .then(|| "write an enum's variant without quotes".to_owned());
                self.error(
                    span,
                    format!(
                        "{} cannot be compared with {}",
                        left.ty.described(),
                        right.ty.described()
                    ),
                    help,
                );
            }
        }
        self.typed(OpCode::Binary, operator as u8, left.op, right.op, Ty::Bool)
    }

    #[inline(never)]
    pub(super) fn arithmetic(
        &mut self,
        operator: Binary,
        left: Typed<'a>,
        right: Typed<'a>,
        span: Span,
    ) -> Typed<'a> {
        if left.ty == Ty::Tags && matches!(operator, Binary::Add | Binary::Subtract) {
            return self.change_tags(operator, left, right, span);
        }
        let fits =
            |ty: Ty| ty.is_number() || ty.is_open() || ty == Ty::Text && operator == Binary::Add;
        let Some(ty) = left.ty.join(right.ty).filter(|_| fits(left.ty) && fits(right.ty)) else {
            let help = match (left.ty, right.ty) {
                _ if operator != Binary::Add => None,
                (Ty::Text, Ty::Speaker) | (Ty::Speaker, Ty::Text) => {
                    Some("a speaker's name is `….name`".to_owned())
                }
                (Ty::Text, _) | (_, Ty::Text) => {
                    Some("`text(…)` turns a value into text".to_owned())
                }
                _ => None,
            };
            return self.error(
                span,
                format!(
                    "this cannot be worked out from {} and {}",
                    left.ty.described(),
                    right.ty.described()
                ),
                help,
            );
        };
        // What would fault is left for play, which names the line if it ever gets there.
        match self
            .out
            .number(left.op)
            .zip(self.out.number(right.op))
            .map(|(left, right)| operator.apply(&left, &right))
        {
            Some(Ok(folded)) => self.constant(folded, ty),
            _ => self.typed(OpCode::Binary, operator as u8, left.op, right.op, ty),
        }
    }
}

fn describe_wanted(ty: Ty) -> String {
    if ty == Ty::Float { ty.base().described().into() } else { ty.described() }
}
