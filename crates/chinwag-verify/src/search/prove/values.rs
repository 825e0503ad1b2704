//! Sets of values that are sure to hold the real one.

use std::sync::Arc;

use chinwag::Value;
use chinwag::explore::Bounds;
use chinwag::view::{BaseType, Binary, MAX_ITEMS, Pos, forms};

use crate::search::reads::SMALL_STEP;

/// A larger set becomes a range, or anything.
const MAX_LISTED: usize = 64;
/// As that, for short texts, since an enum may have many variants.
const MAX_NAMES: usize = 256;
/// Of a longer list, only its length and what any item may be are kept.
pub(super) const MAX_KNOWN_ITEMS: usize = 32;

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
    /// The number of its enum, and whether it holds each variant.
    Set(u32, Arc<[Truth]>),
    /// What each item may be.
    List(Arc<[Possible]>),
    /// A list, with what any item may be and how many there are.
    Items(Arc<Possible>, Bounds),
    Anything,
}

/// What a condition may come to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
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

    pub fn or(self, other: Self) -> Self {
        self.not().and(|| other.not()).not()
    }

    /// It is one or the other.
    pub fn join(self, other: Self) -> Self {
        Self {
            may_hold: self.may_hold || other.may_hold,
            may_fail: self.may_fail || other.may_fail,
        }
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

impl From<Value<'_>> for Possible {
    fn from(value: Value) -> Self {
        Self::just(match value {
            Value::Bool(value) => Known::Bool(value),
            Value::Int(value) => Known::Int(value),
            Value::Float(value) => Known::Float(value.to_bits()),
            Value::Text(text) => Known::Text(forms::composed(&text).into()),
            Value::List(items) => return Self::list(items.into_iter().map(Self::from).collect()),
        })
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
        let values = [truth.may_fail.then_some(false), truth.may_hold.then_some(true)];
        Self::Listed(values.into_iter().flatten().map(Known::Bool).collect())
    }
}

impl Possible {
    pub const NOTHING: Self = Self::Listed(Vec::new());

    pub fn just(value: Known) -> Self {
        Self::Listed(vec![value])
    }

    pub fn int(value: i64) -> Self {
        Self::just(Known::Int(value))
    }

    pub fn between(low: i64, high: i64) -> Self {
        let is_narrow = high.saturating_sub(low) < MAX_LISTED as i64;
        if is_narrow { Self::any_of((low..=high).map(Known::Int)) } else { Self::Ints(low, high) }
    }

    pub fn list(items: Vec<Self>) -> Self {
        // Only in a damaged file does one list hold another.
        let flat = |item: Self| if item.is_collection() { Self::Anything } else { item };
        let list = Self::List(items.into_iter().map(flat).collect());
        match list.summary() {
            Some((item, count)) if count.0 > MAX_KNOWN_ITEMS as i64 => Self::items(item, count),
            _ => list,
        }
    }

    pub fn items(item: Self, (least, most): Bounds) -> Self {
        let item = if item.is_collection() { Self::Anything } else { item };
        let within = |count: i64| count.clamp(0, MAX_ITEMS as i64);
        Self::Items(item.into(), (within(least), within(most)))
    }

    pub fn is_collection(&self) -> bool {
        matches!(self, Self::Set(..) | Self::List(_) | Self::Items(..))
    }

    /// If it is a list, what any item may be, and how many there are.
    pub fn summary(&self) -> Option<(Self, Bounds)> {
        match self {
            Self::List(items) => {
                let count = items.len() as i64;
                Some((items.iter().fold(Self::NOTHING, |all, it| all.join(it)), (count, count)))
            }
            Self::Items(item, count) => Some(((**item).clone(), *count)),
            Self::Listed(_) | Self::Ints(..) | Self::Set(..) | Self::Anything => None,
        }
    }

    pub fn of_type(ty: BaseType) -> Self {
        use BaseType::*;
        match ty {
            Bool => Truth::EITHER.into(),
            Int => Self::Ints(i64::MIN, i64::MAX),
            Any | Float | Text | Speaker | Enum | Nothing | Section | Tags | Set | List => {
                Self::Anything
            }
        }
    }

    pub fn any_of(values: impl IntoIterator<Item = Known>) -> Self {
        let mut values: Vec<Known> = values.into_iter().collect();
        values.sort_unstable();
        values.dedup();
        let is_name = |known: &Known| matches!(known, Known::Text(text) if text.len() <= 64);
        let is_small =
            values.len() <= MAX_LISTED || values.len() <= MAX_NAMES && values.iter().all(is_name);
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
            Self::Set(..) | Self::List(_) | Self::Items(..) | Self::Anything => None,
        }
    }

    pub fn join(&self, other: &Self) -> Self {
        match (self, other, self.range().zip(other.range())) {
            (Self::Listed(a), Self::Listed(b), _) => Self::any_of(a.iter().chain(b).cloned()),
            (_, _, Some((a, b))) => Self::Ints(a.0.min(b.0), a.1.max(b.1)),
            (only, Self::Listed(none), _) | (Self::Listed(none), only, _) if none.is_empty() => {
                only.clone()
            }
            (Self::Set(of, a), Self::Set(same, b), _) if of == same => {
                Self::Set(*of, a.iter().zip(b.iter()).map(|(a, &b)| a.join(b)).collect())
            }
            (Self::List(a), Self::List(b), _) if a.len() == b.len() => {
                Self::List(a.iter().zip(b.iter()).map(|(a, b)| a.join(b)).collect())
            }
            _ => self.summary().zip(other.summary()).map_or(Self::Anything, |(a, b)| {
                Self::items(a.0.join(&b.0), (a.1.0.min(b.1.0), a.1.1.max(b.1.1)))
            }),
        }
    }

    /// As [`Self::join`], but a range that grows goes all the way, so that growth comes to an end.
    pub fn widen(&self, other: &Self) -> Self {
        match (self, self.join(other)) {
            (&Self::Ints(old_low, old_high), Self::Ints(low, high)) => Self::Ints(
                if low < old_low { i64::MIN } else { low },
                if high > old_high { i64::MAX } else { high },
            ),
            (Self::List(old), Self::List(new)) => {
                Self::List(old.iter().zip(new.iter()).map(|(old, new)| old.widen(new)).collect())
            }
            (Self::Items(old, (least, most)), Self::Items(new, count)) => {
                let least = if count.0 < *least { count.0.min(1) } else { count.0 };
                let is_growing = count.1 > *most && count.1 > MAX_KNOWN_ITEMS as i64;
                Self::items(old.widen(&new), (least, if is_growing { i64::MAX } else { count.1 }))
            }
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
        let Self::Listed(values) = self else { return Truth::EITHER };
        Truth { may_hold: values.iter().any(is_true), may_fail: !values.iter().all(is_true) }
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
            let Self::Listed(known) = result.map_or(Self::NOTHING, Self::from) else { return None };
            results.extend(known);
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
        match operands[0].range().zip(operands[1].range()) {
            Some((a, b)) => on_ranges(operator, a, b, may_fault),
            None => on_anything(operator, may_fault),
        }
    }
}

fn on_anything(operator: Binary, may_fault: &mut bool) -> Possible {
    use Binary::*;
    let (result, is_total) = match operator {
        Equal | NotEqual | In => (Truth::EITHER.into(), true),
        Less | LessOrEqual | Greater | GreaterOrEqual => (Truth::EITHER.into(), false),
        AddTags | RemoveTags => (Possible::Anything, true),
        Add | Subtract | Multiply | Divide | Remainder => (Possible::Anything, false),
    };
    *may_fault |= !is_total;
    result
}

fn on_ranges(operator: Binary, a: Bounds, b: Bounds, may_fault: &mut bool) -> Possible {
    let less = |a: Bounds, b: Bounds| Truth { may_hold: a.0 < b.1, may_fail: a.1 >= b.0 };
    let equal = Truth { may_hold: a.0 <= b.1 && b.0 <= a.1, may_fail: a.0 != a.1 || a != b };
    let is_large = |range: Bounds| (range.0 as f64).abs().max((range.1 as f64).abs()) > SMALL_STEP;
    let corners = |work: fn(i64, i64) -> i64| {
        let mut corners = [work(a.0, b.0), work(a.0, b.1), work(a.1, b.0), work(a.1, b.1)];
        corners.sort_unstable();
        Possible::Ints(corners[0], corners[3])
    };
    let may_be_zero = b.0 <= 0 && 0 <= b.1;
    let (result, is_risky) = match operator {
        Binary::Equal => (equal.into(), false),
        Binary::NotEqual => (equal.not().into(), false),
        Binary::Less => (less(a, b).into(), false),
        Binary::Greater => (less(b, a).into(), false),
        Binary::LessOrEqual => (less(b, a).not().into(), false),
        Binary::GreaterOrEqual => (less(a, b).not().into(), false),
        Binary::Add => (corners(i64::saturating_add), is_large(a) && is_large(b)),
        Binary::Subtract => (corners(i64::saturating_sub), is_large(a) && is_large(b)),
        Binary::Multiply => (corners(i64::saturating_mul), is_large(a) || is_large(b)),
        Binary::Divide if may_be_zero => (Possible::of_type(BaseType::Int), true),
        Binary::Divide => (corners(i64::saturating_div), false),
        Binary::Remainder => {
            let most = b.0.saturating_abs().max(b.1.saturating_abs());
            let most = if most == i64::MAX { most } else { (most - 1).max(0) };
            (Possible::Ints(a.0.clamp(-most, 0), a.1.clamp(0, most)), may_be_zero)
        }
        Binary::In | Binary::AddTags | Binary::RemoveTags => (Possible::Anything, true),
    };
    *may_fault |= is_risky;
    result
}
