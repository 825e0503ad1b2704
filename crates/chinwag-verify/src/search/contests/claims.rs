//! What a term of a condition says, in a form that can be compared between scripts.

use std::fmt::Write;

use chinwag::Value;
use chinwag::view::{BaseType, Binary, Expr, Source, Term, forms};
use rustc_hash::FxHashMap;

use crate::search::reads::{held_as, is_any, number};

/// A subject that takes more to spell is known only within its own use of its module.
const LONGEST_SPELLING: usize = 400;
/// Past this, floats no longer tell whole numbers apart.
const LARGEST_EXACT: f64 = 1e15;

/// That something which is worked out passes a test.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(in crate::search) struct Claim {
    pub(super) subject: u32,
    pub(super) test: Test,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Test {
    Is(Point),
    IsNot(Point),
    /// These hold the bits of a float.
    AtLeast(u64),
    AtMost(u64),
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Point {
    Truth(bool),
    Number(u64),
    Text(u32),
}

impl Test {
    pub fn negated(self) -> Self {
        match self {
            Self::Is(Point::Truth(holds)) => Self::Is(Point::Truth(!holds)),
            Self::Is(point) => Self::IsNot(point),
            Self::IsNot(point) => Self::Is(point),
            Self::AtLeast(bits) => Self::AtMost(f64::from_bits(bits).next_down().to_bits()),
            Self::AtMost(bits) => Self::AtLeast(f64::from_bits(bits).next_up().to_bits()),
        }
    }

    /// Whether every value that passes it also passes another.
    pub fn implies(self, other: Self) -> bool {
        let (float, number) = (f64::from_bits, |point| match point {
            Point::Number(bits) => Some(f64::from_bits(bits)),
            Point::Truth(_) | Point::Text(_) => None,
        });
        let (least, most) = match self {
            Self::Is(point) => (number(point), number(point)),
            Self::IsNot(_) => (None, None),
            Self::AtLeast(bits) => (Some(float(bits)), None),
            Self::AtMost(bits) => (None, Some(float(bits))),
        };
        match (self, other) {
            (_, Self::Is(_)) | (Self::IsNot(_), _) => self == other,
            (Self::Is(own), Self::IsNot(point)) => own != point,
            (_, Self::IsNot(point)) => number(point).is_some_and(|barred| {
                least.is_some_and(|it| it > barred) || most.is_some_and(|it| it < barred)
            }),
            (_, Self::AtLeast(bits)) => least.is_some_and(|it| it >= float(bits)),
            (_, Self::AtMost(bits)) => most.is_some_and(|it| it <= float(bits)),
        }
    }
}

/// Numbers the subjects and texts of claims.
#[derive(Default)]
pub(super) struct Claims(FxHashMap<String, u32>);

impl Claims {
    /// That a term holds, or else that it fails.
    pub fn of(&mut self, term: Expr, holds: bool) -> Claim {
        let compared = self.comparison(term, holds);
        // A value's truth is a subject apart from the value.
        let (kind, subject, test) = match compared {
            Some((subject, test)) => ('=', subject, test),
            None => ('?', term, Test::Is(Point::Truth(holds))),
        };
        let mut spelling = String::from(kind);
        spell(subject, &mut spelling);
        Claim { subject: self.number(spelling), test }
    }

    fn number(&mut self, spelling: String) -> u32 {
        let next = self.0.len() as u32;
        *self.0.entry(spelling).or_insert(next)
    }

    fn comparison<'s>(&mut self, term: Expr<'s>, holds: bool) -> Option<(Expr<'s>, Test)> {
        use Binary::*;
        let Term::Binary { operator, left, right } = term.term() else { return None };
        let is_mirrored = right.constant().is_none();
        let (subject, value) = if is_mirrored { (right, left) } else { (left, right) };
        let value = value.constant()?;
        let (is_above, is_strict) = match operator {
            Equal | NotEqual => {
                let test = if holds == (operator == Equal) { Test::Is } else { Test::IsNot };
                return Some((subject, test(self.point(&value)?)));
            }
            Greater => (true, true),
            GreaterOrEqual => (true, false),
            Less => (false, true),
            LessOrEqual => (false, false),
            Add | Subtract | Multiply | Divide | Remainder | In | AddTags | RemoveTags => {
                return None;
            }
        };
        let (is_above, is_strict) = ((is_above != is_mirrored) == holds, is_strict == holds);
        let is_int = held_as(subject) == Some(BaseType::Int) && !is_any(subject);
        let is_whole = is_int && value.as_int().is_some();
        let limit = exact(&value)?;
        // A whole number's limit has one form, so that `n > 2` is `n >= 3`, and `n < 3` its negation.
        let test = match (is_above, is_strict) {
            (true, true) if is_whole => Test::AtLeast((limit + 1.0).to_bits()),
            (false, false) if is_whole => Test::AtLeast((limit + 1.0).to_bits()).negated(),
            (true, true) => Test::AtMost(limit.to_bits()).negated(),
            (false, false) => Test::AtMost(limit.to_bits()),
            (true, false) => Test::AtLeast(limit.to_bits()),
            (false, true) => Test::AtLeast(limit.to_bits()).negated(),
        };
        Some((subject, test))
    }

    fn point(&mut self, value: &Value) -> Option<Point> {
        Some(match value.as_text() {
            Some(text) => Point::Text(self.number(format!("'{}", forms::composed(text)))),
            None => Point::Number(exact(value)?.to_bits()),
        })
    }
}

/// A number, with no sign on a zero.
fn exact(value: &Value) -> Option<f64> {
    number(value).filter(|it| it.abs() < LARGEST_EXACT).map(|it| it + 0.0)
}

/// Two expressions that are spelled alike have one value within a statement, unless they roll.
fn spell(expr: Expr, out: &mut String) {
    let expr = expr.resolved();
    let own_key = |out: &mut String| _ = write!(out, "{:?}", expr.key());
    if out.len() > LONGEST_SPELLING {
        return own_key(out);
    }
    _ = match expr.term() {
        Term::Constant(value) => write!(out, "{value:?}"),
        Term::Read { source: Source::Variable(it), .. } => write!(out, "variable {}", it.index),
        Term::Read { source: Source::Extern(global), .. } => write!(out, "extern {global}"),
        Term::Ask(call) => write!(out, "ask {}", call.global),
        Term::Apply { function: Source::Let { declared, .. }, .. } => {
            write!(out, "let {} {}", declared.instance.index, declared.index)
        }
        Term::Collective { function, of, .. } => {
            write!(out, "{function:?} of {:?}", of.map(|it| it.declared().name()))
        }
        Term::Npc => write!(out, "npc"),
        Term::Player => write!(out, "player"),
        Term::Not(_) => write!(out, "not"),
        Term::And(..) => write!(out, "and"),
        Term::Or(..) => write!(out, "or"),
        Term::Conditional { .. } => write!(out, "if"),
        Term::Binary { operator, .. } => write!(out, "binary {operator:?}"),
        Term::Function { function, .. } => write!(out, "function {function:?}"),
        Term::Fit { ty, .. } => write!(out, "fit {ty:?}"),
        Term::Seen(target) => write!(out, "seen {:?}", target.pos),
        Term::Visits(section) => write!(out, "visits {:?}", section.pos),
        Term::Available(target) => write!(out, "available {:?}", target.pos),
        Term::ShownName(_) => write!(out, "name"),
        Term::Datum { key, ty, .. } => write!(out, "datum {key:?} {ty:?}"),
        Term::Read { .. } | Term::Apply { .. } | Term::Section(_) | Term::Offered => {
            return own_key(out);
        }
        Term::Local { .. } | Term::Temp(_) | Term::Argument { .. } => return own_key(out),
        Term::Speaker | Term::Damaged => return own_key(out),
    };
    out.push('(');
    for operand in expr.operands() {
        spell(operand, out);
        out.push(',');
    }
    out.push(')');
}
