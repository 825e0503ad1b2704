//! Expressions: their types, and the operations that work them out.

#![deny(clippy::wildcard_enum_match_arm, clippy::match_wildcard_for_single_variants)]

use chinwag::Value;
use chinwag::format::{Binary, Collective, OpCode};
use chinwag::view::Type;
use chinwag_syntax::{BinaryOp, ExprId, ExprKind, Span, Str};

use super::{Emitter, Typed};
use crate::typing::{self, Conversion, Mistake};

impl<'a> Emitter<'_, 'a> {
    /// An expression that must be of a type, or convert to it.
    pub(super) fn expect(&mut self, expr: ExprId, wanted: Type<'a>) -> u32 {
        let found = self.expr(expr, wanted);
        self.convert(found, wanted, self.tree[expr].span)
    }

    pub(super) fn condition(&mut self, expr: ExprId) -> u32 {
        let (found, span) = (self.expr(expr, Type::Bool), self.tree[expr].span);
        self.checked(typing::condition(found.ty, self.source(span)), span);
        found.op
    }

    /// What a rule of types gives, or else nothing once its mistake is reported.
    fn checked<T>(&mut self, outcome: Result<T, Mistake>, span: Span) -> Option<T> {
        outcome.map_err(|(message, help)| self.error(span, message, help)).ok()
    }

    pub(super) fn convert(&mut self, found: Typed<'a>, wanted: Type<'a>, span: Span) -> u32 {
        match self.checked(typing::conversion(found.ty, wanted, self.scope), span) {
            None => Typed::UNKNOWN.op,
            Some(Conversion::Needless) => found.op,
            Some(Conversion::ToTags) => self.tags_from(found, span),
            Some(Conversion::Fit) => match (found.ty, self.out.number(found.op)) {
                (Type::Int, Some(Value::Int(int))) => self.out.constant(int as f64),
                _ => self.typed(OpCode::Fit, wanted.base() as u8, found.op, 0, wanted).op,
            },
        }
    }

    /// `hint` is the type that would fit. It decides what a bare word or a quoted name means.
    pub(super) fn expr(&mut self, expr: ExprId, hint: Type<'a>) -> Typed<'a> {
        let span = self.tree[expr].span;
        match (self.tree[expr].kind, hint) {
            // `topics/old-shop.hub` was read as arithmetic.
            (ExprKind::Binary { op: BinaryOp::Divide | BinaryOp::Subtract, .. }, Type::Section)
                if !self.source(span).contains([' ', '(']) =>
            {
                self.section_value(span)
            }
            (ExprKind::Path(path), Type::Section) if !self.holds_section(path) => {
                self.section_value(path)
            }
            (ExprKind::Binary { op, left, right }, _) => self.binary(op, left, right, span),
            (ExprKind::Path(path), _) => self.value_named(path, hint),
            (ExprKind::Call(call), _) => self.call(call, span, hint),
            (other, _) => self.simple_expr(other, span, hint),
        }
    }

    // Apart from `expr`, to keep the stack frames of a long chain small.
    #[inline(never)]
    fn simple_expr(&mut self, kind: ExprKind, span: Span, hint: Type<'a>) -> Typed<'a> {
        match kind {
            ExprKind::Bool(value) => self.constant(value.into(), Type::Bool),
            ExprKind::Int(value) => self.constant(value.into(), Type::Int),
            ExprKind::Float(value) => self.constant(value.into(), Type::Float),
            ExprKind::Text(name) if hint == Type::Speaker => self.literal_speaker(name),
            ExprKind::Text(text) => self.constant(Value::Text(text.value(self.text)), Type::Text),
            ExprKind::Words(span) if hint == Type::Speaker || self.scope.has_characters => {
                self.literal_speaker(Str { span, quoted: false })
            }
            ExprKind::Words(span) => self.error(
                span,
                format!("`{}` is not a name that is known here", self.source(span)),
                "text needs quotes around it",
            ),
            ExprKind::Not(operand) => {
                let operand = self.condition(operand);
                self.typed(OpCode::Not, 0, operand, 0, Type::Bool)
            }
            ExprKind::Negate(operand) => {
                let (zero, operand) =
                    (self.constant(0.into(), Type::Int), self.expr(operand, Type::Int));
                self.arithmetic(Binary::Subtract, zero, operand, span)
            }
            ExprKind::If { condition, then, otherwise } => {
                let condition = self.condition(condition);
                let (first, second) = self.pair(then, otherwise, hint);
                let ty = self.checked(typing::either(first.ty, second.ty, hint), span);
                let Some(ty) = ty else { return Typed::UNKNOWN };
                let results =
                    [condition, self.convert(first, ty, span), self.convert(second, ty, span)];
                let list = self.out.list(&results);
                self.typed(OpCode::Conditional, 0, 0, list, ty)
            }
            ExprKind::Of { variable, who } => self.variable_of(variable, who),
            ExprKind::Field { object, name } => {
                let speaker = self.expect(object, Type::Speaker);
                self.field(speaker, name)
            }
            ExprKind::Seen(target) => {
                self.about_target(OpCode::Seen, self.tree[target], Type::Bool)
            }
            ExprKind::Visits(target) => {
                self.about_target(OpCode::Visits, self.tree[target], Type::Int)
            }
            ExprKind::Available(target) => {
                self.about_target(OpCode::Available, self.tree[target], Type::Bool)
            }
            ExprKind::Invalid | ExprKind::Binary { .. } | ExprKind::Path(_) | ExprKind::Call(_) => {
                Typed::UNKNOWN
            }
        }
    }

    pub(super) fn constant(&mut self, value: Value, ty: Type<'a>) -> Typed<'a> {
        Typed { op: self.out.constant(value), ty }
    }

    /// Two expressions that should be alike, so that each says what a bare word in the other means.
    fn pair(&mut self, left: ExprId, right: ExprId, hint: Type<'a>) -> (Typed<'a>, Typed<'a>) {
        let or_hint = |ty: Type<'a>| if hint == Type::Unknown { ty } else { hint };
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
                    Type::Bool,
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
        if operator < Binary::Equal {
            let left = self.expr(left, Type::Unknown);
            let right = self.expr(right, left.ty.item().unwrap_or(Type::Unknown));
            return self.arithmetic(operator, left, right, span);
        }
        let (left, right) = self.pair(left, right, Type::Unknown);
        self.comparison(operator, left, right, span)
    }

    #[inline(never)]
    fn comparison(
        &mut self,
        operator: Binary,
        left: Typed<'a>,
        right: Typed<'a>,
        span: Span,
    ) -> Typed<'a> {
        // What is of any type has no order of its own, so it takes that of a variant beside it.
        let is_ordering = operator > Binary::NotEqual;
        let like = |side: Typed<'a>, other: Type<'a>| match (side.ty, other) {
            (Type::Any, Type::Enum(_)) if is_ordering => Typed { ty: other, ..side },
            _ => side,
        };
        let (left, right) = (like(left, right.ty), like(right, left.ty));
        let [left, right] = match self
            .checked(typing::comparison(operator, left.ty, right.ty), span)
        {
            Some(Type::Tags) => [left, right].map(|side| self.convert(side, Type::Tags, span)),
            Some(Type::Enum(_)) if is_ordering => [left, right].map(|side| self.ranked(side).op),
            Some(Type::Set(_) | Type::List(_)) => {
                let equal =
                    self.collective(Collective::Equal, None, &[left.op, right.op], Type::Bool);
                let is_negated = operator == Binary::NotEqual;
                return if is_negated {
                    self.typed(OpCode::Not, 0, equal.op, 0, Type::Bool)
                } else {
                    equal
                };
            }
            _ => [left.op, right.op],
        };
        self.typed(OpCode::Binary, operator as u8, left, right, Type::Bool)
    }

    #[inline(never)]
    pub(super) fn arithmetic(
        &mut self,
        operator: Binary,
        left: Typed<'a>,
        right: Typed<'a>,
        span: Span,
    ) -> Typed<'a> {
        let is_change = matches!(operator, Binary::Add | Binary::Subtract);
        if is_change && left.ty == Type::Tags {
            return self.change_tags(operator, left, right, span);
        } else if is_change && left.ty.item().is_some() {
            return self.change_collection(operator, left, right, span);
        } else if left.ty == Type::Unknown {
            return Typed::UNKNOWN;
        }
        let ty = self.checked(typing::arithmetic(operator, left.ty, right.ty), span);
        let Some(ty) = ty else { return Typed::UNKNOWN };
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
