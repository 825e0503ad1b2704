//! Yarn has one type of number. A variable that can never hold a fraction becomes an `int`.

use std::collections::{HashMap, HashSet};

use super::builtins::gives_whole_number;
use crate::writer::Op;
use crate::yarn::model::{Expr, ExprKind, Kind, Statement};

/// Beyond this, a float cannot hold every whole number.
const LARGEST_WHOLE: f64 = 9e15;

pub fn is_whole(number: f64) -> bool {
    number.fract() == 0.0 && number.abs() < LARGEST_WHOLE
}

/// The variables that may hold a fraction.
pub fn fractional<'a>(statements: &[&'a Statement]) -> HashSet<&'a str> {
    let (mut waiting, mut feeds) = (Vec::new(), HashMap::<_, Vec<_>>::new());
    for statement in statements {
        let (variable, op, value) = match &statement.kind {
            Kind::Set(_, Some(Op::Remainder), _) => continue,
            Kind::Set(variable, op, value) => (variable.name(), *op, value),
            Kind::Declare(variable, value, _) => (variable.name(), None, value),
            _ => continue,
        };
        let mut sources = Vec::new();
        if op == Some(Op::Divide) || makes_fraction(value, &mut sources) {
            waiting.push(variable);
        }
        sources.into_iter().for_each(|source| feeds.entry(source).or_default().push(variable));
    }
    let mut found = HashSet::new();
    while let Some(variable) = waiting.pop() {
        found.insert(variable);
        waiting.extend(feeds.remove(variable).unwrap_or_default());
    }
    found
}

/// If not, it gathers the variables whose fractions it would pass on.
fn makes_fraction<'a>(expr: &'a Expr, sources: &mut Vec<&'a str>) -> bool {
    match &expr.kind {
        ExprKind::Number(number) => {
            // Whoever writes `0.0` expects fractions, if only from the game.
            !is_whole(*number) || expr.written().contains('.')
        }
        ExprKind::Variable(name) => {
            sources.push(name);
            false
        }
        ExprKind::Binary(Op::Divide, _) => true,
        ExprKind::Binary(Op::Remainder, _) => false,
        ExprKind::Call(name, _) if name != "min" && name != "max" => !gives_whole_number(name),
        _ => expr.operands().iter().any(|operand| makes_fraction(operand, sources)),
    }
}
