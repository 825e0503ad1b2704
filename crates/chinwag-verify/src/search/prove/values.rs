//! Sets of values that are sure to hold the real one.

use std::sync::Arc;

use chinwag::Value;
use chinwag::format::{Binary, Pos};

use crate::search::reads::SMALL_STEP;

/// A larger set becomes a range, or anything.
const MAX_LISTED: usize = 64;

#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) enum Known {
    Bool(bool),
    Int(i64),
    Float(u64),
    Text(Arc<str>),
    Section(Pos),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Possible {
    /// Sorted. With none, working it out always faults.
    Listed(Vec<Known>),
    Ints(i64, i64),
    Anything,
}

/// What a condition may come to.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Truth {
    pub may_hold: bool,
    pub may_fail: bool,
}

impl Truth {
    pub const EITHER: Self = Self { may_hold: true, may_fail: true };

    pub fn of(holds: bool) -> Self {
        Self { may_hold: holds, may_fail: !holds }
    }

    pub fn not(self) -> Self {
        Self { may_hold: self.may_fail, may_fail: self.may_hold }
    }

    /// `other` is only worked out where it would be in play.
    pub fn and(self, other: impl FnOnce() -> Self) -> Self {
        if !self.may_hold {
            return self;
        }
        let other = other();
        Self { may_hold: other.may_hold, may_fail: self.may_fail || other.may_fail }
    }
}

impl From<Value<'_>> for Known {
    fn from(value: Value) -> Self {
        match value {
            Value::Bool(value) => Self::Bool(value),
            Value::Int(value) => Self::Int(value),
            Value::Float(value) => Self::Float(value.to_bits()),
            Value::Text(text) => Self::Text(chinwag::format::forms::composed(&text).into()),
        }
    }
}

impl Known {
    pub fn value(&self) -> Option<Value<'_>> {
        match self {
            Self::Bool(value) => Some((*value).into()),
            Self::Int(value) => Some((*value).into()),
            Self::Float(bits) => Some(f64::from_bits(*bits).into()),
            Self::Text(text) => Some((**text).into()),
            Self::Section(_) => None,
        }
    }
}

impl From<Truth> for Possible {
    fn from(truth: Truth) -> Self {
        Self::Listed(
            [(truth.may_fail, false), (truth.may_hold, true)]
                .into_iter()
                .filter(|it| it.0)
                .map(|it| Known::Bool(it.1))
                .collect(),
        )
    }
}

impl Possible {
    pub const NOTHING: Self = Self::Listed(Vec::new());

    pub fn just(value: impl Into<Known>) -> Self {
        Self::Listed(vec![value.into()])
    }

    pub fn any_of(values: impl IntoIterator<Item = Known>) -> Self {
        let mut values: Vec<Known> = values.into_iter().collect();
        values.sort_unstable();
        values.dedup();
        let is_small = values.len() <= MAX_LISTED;
        let listed = Self::Listed(values);
        if is_small {
            listed
        } else {
            listed.range().map_or(Self::Anything, |(low, high)| Self::Ints(low, high))
        }
    }

    /// The least and greatest, if all are whole numbers.
    pub fn range(&self) -> Option<(i64, i64)> {
        match self {
            Self::Ints(low, high) => Some((*low, *high)),
            Self::Listed(values) => match (values.first()?, values.last()?) {
                (Known::Int(low), Known::Int(high)) => Some((*low, *high)),
                _ => None,
            },
            Self::Anything => None,
        }
    }

    pub fn join(&self, other: &Self) -> Self {
        match (self, other, self.range().zip(other.range())) {
            (Self::Listed(a), Self::Listed(b), _) => Self::any_of(a.iter().chain(b).cloned()),
            (_, _, Some((a, b))) => Self::Ints(a.0.min(b.0), a.1.max(b.1)),
            (only, Self::Listed(none), _) | (Self::Listed(none), only, _) if none.is_empty() => {
                only.clone()
            }
            _ => Self::Anything,
        }
    }

    /// As [`Self::join`], but a range that grows goes all the way, so that growth comes to an end.
    pub fn widen(&self, other: &Self) -> Self {
        match (self, self.join(other)) {
            (&Self::Ints(old_low, old_high), Self::Ints(low, high)) => Self::Ints(
                if low < old_low { i64::MIN } else { low },
                if high > old_high { i64::MAX } else { high },
            ),
            (_, joined) => joined,
        }
    }

    pub fn truth(&self) -> Truth {
        let is_true = |known: &Known| match known {
            Known::Bool(value) => *value,
            Known::Int(value) => *value != 0,
            Known::Float(bits) => f64::from_bits(*bits) != 0.0,
            Known::Text(text) => !text.is_empty(),
            Known::Section(_) => true,
        };
        match self {
            Self::Listed(values) => Truth {
                may_hold: values.iter().any(is_true),
                may_fail: !values.iter().all(is_true),
            },
            _ => Truth::EITHER,
        }
    }

    /// Applies one of the runtime's own operations to every combination, if they are few.
    /// `may_fault` is set if it fails for any.
    pub fn combine(
        operands: &[Self],
        may_fault: &mut bool,
        operation: impl Fn(&[Value]) -> Result<Value<'static>, String>,
    ) -> Option<Self> {
        let (mut lists, mut count) = (Vec::with_capacity(operands.len()), 1);
        for operand in operands {
            let Self::Listed(known) = operand else { return None };
            count *= known.len();
            if count > MAX_LISTED * 4 || known.iter().any(|known| known.value().is_none()) {
                return None;
            }
            lists.push(known);
        }
        let (mut values, mut results) = (Vec::new(), Vec::with_capacity(count));
        for mut combination in 0..count {
            values.clear();
            for known in &lists {
                values.extend(known[combination % known.len()].value());
                combination /= known.len();
            }
            let result = operation(&values).inspect_err(|_| *may_fault = true);
            results.extend(result.map(Known::from));
        }
        // Text that keeps growing would otherwise fill the memory.
        let is_long =
            results.iter().any(|known| matches!(known, Known::Text(text) if text.len() > 4096));
        (!is_long).then(|| Self::any_of(results))
    }

    pub fn binary(operator: Binary, left: Self, right: Self, may_fault: &mut bool) -> Self {
        let operands = [left, right];
        if let Some(result) =
            Self::combine(&operands, may_fault, |values| operator.apply(&values[0], &values[1]))
        {
            return result;
        }
        let is_equality = matches!(operator, Binary::Equal | Binary::NotEqual);
        if let [Self::Listed(a), Self::Listed(b)] = &operands
            && is_equality
            && a.iter().chain(b).all(|known| known.value().is_none())
        {
            let same = Truth {
                may_hold: a.iter().any(|known| b.contains(known)),
                may_fail: a.len() > 1 || a != b,
            };
            return if operator == Binary::Equal { same } else { same.not() }.into();
        }
        let is_comparison = (Binary::Equal..=Binary::In).contains(&operator);
        let Some((a, b)) = operands[0].range().zip(operands[1].range()) else {
            *may_fault |= !is_equality && operator < Binary::In;
            return if is_comparison { Truth::EITHER.into() } else { Self::Anything };
        };
        let less =
            |a: (i64, i64), b: (i64, i64)| Truth { may_hold: a.0 < b.1, may_fail: a.1 >= b.0 };
        let equal = Truth { may_hold: a.0 <= b.1 && b.0 <= a.1, may_fail: a.0 != a.1 || a != b };
        match operator {
            Binary::Equal => equal.into(),
            Binary::NotEqual => equal.not().into(),
            Binary::Less => less(a, b).into(),
            Binary::Greater => less(b, a).into(),
            Binary::LessOrEqual => less(b, a).not().into(),
            Binary::GreaterOrEqual => less(a, b).not().into(),
            _ => range_arithmetic(operator, a, b, may_fault),
        }
    }
}

fn range_arithmetic(
    operator: Binary,
    a: (i64, i64),
    b: (i64, i64),
    may_fault: &mut bool,
) -> Possible {
    let is_small =
        |range: (i64, i64)| (range.0 as f64).abs().max((range.1 as f64).abs()) <= SMALL_STEP;
    let corners = |work: fn(i64, i64) -> i64| {
        let corners = [work(a.0, b.0), work(a.0, b.1), work(a.1, b.0), work(a.1, b.1)];
        Possible::Ints(
            corners.into_iter().fold(i64::MAX, i64::min),
            corners.into_iter().fold(i64::MIN, i64::max),
        )
    };
    let may_be_zero = b.0 <= 0 && 0 <= b.1;
    *may_fault |= match operator {
        Binary::Add | Binary::Subtract => !is_small(a) && !is_small(b),
        Binary::Multiply => !is_small(a) || !is_small(b),
        _ => may_be_zero,
    };
    match operator {
        Binary::Add => corners(i64::saturating_add),
        Binary::Subtract => corners(i64::saturating_sub),
        Binary::Multiply => corners(i64::saturating_mul),
        Binary::Divide if !may_be_zero => corners(i64::saturating_div),
        Binary::Remainder => {
            let most = b.0.saturating_abs().max(b.1.saturating_abs());
            let most = if most == i64::MAX { most } else { most - 1 };
            Possible::Ints(a.0.clamp(-most.max(0), 0), a.1.clamp(0, most.max(0)))
        }
        _ => Possible::Ints(i64::MIN, i64::MAX),
    }
}
