//! Operators and functions on plain values. The compiler folds constants with the same code.

use std::cmp::Ordering;

use super::Value;
use crate::format::forms;
use crate::format::{BaseType, Binary, Function, tags};

/// A value, or the cause of a fault.
pub type Outcome<'a> = Result<Value<'a>, String>;

const OVERFLOW: &str = "the number is too large to hold";
const BY_ZERO: &str = "cannot divide by zero";

#[derive(Clone, Copy)]
enum Number {
    Int(i64),
    Float(f64),
}

impl Number {
    /// Only `any` lets a bool or a text get here.
    fn of(value: &Value) -> Result<Self, String> {
        match *value {
            Value::Bool(value) => Ok(Self::Int(value.into())),
            Value::Int(value) => Ok(Self::Int(value)),
            Value::Float(value) => Ok(Self::Float(value)),
            Value::Text(_) | Value::List(_) => {
                Err(format!("a number is needed here, but this is {}", value.spelled()))
            }
        }
    }

    fn float(self) -> f64 {
        match self {
            Self::Int(value) => value as f64,
            Self::Float(value) => value,
        }
    }

    fn compare(self, other: Self) -> Ordering {
        match (self, other) {
            (Self::Int(a), Self::Int(b)) => a.cmp(&b),
            _ => self.float().partial_cmp(&other.float()).unwrap_or(Ordering::Equal),
        }
    }

    fn value(self) -> Value<'static> {
        match self {
            Self::Int(value) => Value::Int(value),
            Self::Float(value) => Value::Float(value),
        }
    }

    fn rounded(self, round: fn(f64) -> f64) -> Result<i64, String> {
        match self {
            Self::Int(value) => Ok(value),
            Self::Float(value) if value.abs() < i64::MAX as f64 => Ok(round(value) as i64),
            Self::Float(_) => Err(OVERFLOW.into()),
        }
    }
}

fn finite(value: f64) -> Outcome<'static> {
    match value {
        _ if value.is_nan() => Err("this has no answer among the real numbers".into()),
        _ if value.is_infinite() => Err(OVERFLOW.into()),
        _ => Ok(Value::Float(value)),
    }
}

impl Binary {
    /// For a comparison, whether it holds.
    #[inline]
    pub(crate) fn holds(self, order: Ordering) -> Option<bool> {
        Some(match self {
            Self::Equal => order.is_eq(),
            Self::NotEqual => order.is_ne(),
            Self::Less => order.is_lt(),
            Self::LessOrEqual => order.is_le(),
            Self::Greater => order.is_gt(),
            Self::GreaterOrEqual => order.is_ge(),
            _ => return None,
        })
    }

    /// For arithmetic, the result unless it faults.
    #[inline]
    pub(crate) fn on_ints(self, a: i64, b: i64) -> Option<i64> {
        match self {
            Self::Add => a.checked_add(b),
            Self::Subtract => a.checked_sub(b),
            Self::Multiply => a.checked_mul(b),
            Self::Divide => a.checked_div(b),
            _ => a.checked_rem(b),
        }
    }

    /// The result, or the cause of a fault.
    pub fn apply(self, left: &Value, right: &Value) -> Outcome<'static> {
        let [first, second] = [left, right].map(|value| value.as_text().unwrap_or_default());
        match self {
            Self::In => return Ok(tags::has(second, first).into()),
            Self::AddTags | Self::RemoveTags => {
                return Ok(tags::changed(first, second, self == Self::AddTags).into());
            }
            _ => {}
        }
        let has_text = left.as_text().or(right.as_text()).is_some();
        let order = match (left, right) {
            (Value::Text(a), Value::Text(b)) => forms::composed(a).cmp(&forms::composed(b)),
            _ if has_text && matches!(self, Self::Equal | Self::NotEqual | Self::Add) => {
                Ordering::Less
            }
            _ => Number::of(left)?.compare(Number::of(right)?),
        };
        if let Some(holds) = self.holds(order) {
            return Ok(holds.into());
        }
        if self == Self::Add && has_text {
            return Ok(format!("{left}{right}").into());
        }
        match (Number::of(left)?, Number::of(right)?) {
            (_, b) if b.float() == 0.0 && matches!(self, Self::Divide | Self::Remainder) => {
                Err(BY_ZERO.into())
            }
            (Number::Int(a), Number::Int(b)) => {
                self.on_ints(a, b).map(Value::Int).ok_or_else(|| OVERFLOW.into())
            }
            (a, b) => finite(match self {
                Self::Add => a.float() + b.float(),
                Self::Subtract => a.float() - b.float(),
                Self::Multiply => a.float() * b.float(),
                Self::Divide => a.float() / b.float(),
                _ => libm::fmod(a.float(), b.float()),
            }),
        }
    }
}

/// Whether a value counts as true.
pub(crate) fn is_true(value: &Value) -> bool {
    Number::of(value).map_or_else(|_| value.as_text() != Some(""), |number| number.float() != 0.0)
}

impl BaseType {
    /// Converts a value of type `any`, where nothing is lost by that; or gives the cause of a fault.
    pub fn fit(self, value: Value<'_>) -> Outcome<'_> {
        let number = Number::of(&value).ok();
        let wrong =
            || format!("{} is needed here, but this is {}", self.described(), value.spelled());
        match self {
            Self::Any => Ok(value),
            Self::Text | Self::Speaker if number.is_none() => Ok(value),
            Self::Bool => Ok(is_true(&value).into()),
            Self::Float => Ok(number.ok_or_else(wrong)?.float().into()),
            Self::Int => {
                let whole = number.filter(|number| number.float().fract() == 0.0);
                Ok(whole.ok_or_else(wrong)?.rounded(libm::trunc)?.into())
            }
            Self::Text
            | Self::Speaker
            | Self::Enum
            | Self::Nothing
            | Self::Section
            | Self::Tags
            | Self::Set
            | Self::List => Err(wrong()),
        }
    }
}

impl Function {
    /// Works out any function but `random`.
    pub fn apply(self, args: &[Value]) -> Outcome<'static> {
        let first = args.first().unwrap_or(&Value::Int(0));
        let number = |index: usize| Number::of(args.get(index).unwrap_or(first));
        let int = |index: usize| number(index)?.rounded(libm::trunc);
        let least = |a: Number, b: Number| std::cmp::min_by(a, b, |a, b| a.compare(*b));
        let most = |a: Number, b: Number| std::cmp::max_by(a, b, |a, b| a.compare(*b));
        Ok(match (self, first) {
            (Self::Text, _) => first.to_string().into(),
            (Self::Bool, _) => is_true(first).into(),
            (Self::Int | Self::Float, Value::Text(text)) => {
                let whole = text.trim().parse().map(Value::Int).ok();
                let any = || finite(text.trim().parse().ok()?).ok();
                let parsed =
                    whole.or_else(any).ok_or_else(|| format!("{text:?} is not a number"))?;
                return self.apply(&[parsed]);
            }
            (Self::Int | Self::Random, _) => int(0)?.into(),
            (Self::Float, _) => number(0)?.float().into(),
            (Self::Min, _) => least(number(0)?, number(1)?).value(),
            (Self::Max, _) => most(number(0)?, number(1)?).value(),
            (Self::Clamp, _) => least(most(number(0)?, number(1)?), number(2)?).value(),
            (Self::Abs, Value::Float(value)) => value.abs().into(),
            (Self::Abs, _) => int(0)?.checked_abs().ok_or(OVERFLOW)?.into(),
            (Self::Floor, _) => number(0)?.rounded(libm::floor)?.into(),
            (Self::Ceil, _) => number(0)?.rounded(libm::ceil)?.into(),
            (Self::Round, _) => number(0)?.rounded(libm::round)?.into(),
            (Self::Sqrt, _) => finite(libm::sqrt(number(0)?.float()))?,
            (Self::Pow, _) => match (number(0)?, number(1)?) {
                (Number::Int(_), Number::Int(..0)) => {
                    return Err("a negative power needs a float, as in `pow(2.0, -1)`".into());
                }
                (Number::Int(base), Number::Int(power)) => u32::try_from(power)
                    .ok()
                    .and_then(|power| base.checked_pow(power))
                    .ok_or(OVERFLOW)?
                    .into(),
                (base, power) => finite(libm::pow(base.float(), power.float()))?,
            },
            (Self::BitAnd, _) => (int(0)? & int(1)?).into(),
            (Self::BitOr, _) => (int(0)? | int(1)?).into(),
            (Self::BitXor, _) => (int(0)? ^ int(1)?).into(),
            (Self::Contains, _) => {
                let text = |at: usize| args.get(at).and_then(Value::as_text).unwrap_or_default();
                forms::composed(text(0)).contains(&*forms::composed(text(1))).into()
            }
        })
    }
}
