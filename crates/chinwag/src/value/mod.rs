//! Values, as the host sees them and as the runtime holds them.

mod arithmetic;
mod collection;
mod joined;

use std::borrow::Cow;
use std::fmt::{self, Write};
use std::sync::Arc;

pub(crate) use arithmetic::{Outcome, is_true};
pub use collection::MAX_ITEMS;
pub(crate) use collection::{Applied, Variants};
pub(crate) use joined::{Inset, Joined};

use crate::format::{BaseType, Code, Op, Pos, Run};

/// A value that passes between a script and its host. Speakers, enum variants, sections
/// (`module.section`) and tags (`a, b`) are text. A set is a list, in the order of its enum.
#[derive(Clone, Debug, PartialEq)]
#[allow(missing_docs)]
pub enum Value<'a> {
    Bool(bool),
    Int(i64),
    Float(f64),
    Text(Cow<'a, str>),
    List(Vec<Value<'a>>),
}

impl Value<'_> {
    /// The value, if it is a bool.
    pub fn as_bool(&self) -> Option<bool> {
        if let Self::Bool(value) = *self { Some(value) } else { None }
    }

    /// The value, if it is an int.
    pub fn as_int(&self) -> Option<i64> {
        if let Self::Int(value) = *self { Some(value) } else { None }
    }

    /// The value, if it is a number of either kind.
    pub fn as_float(&self) -> Option<f64> {
        if let Self::Float(value) = *self {
            Some(value)
        } else {
            self.as_int().map(|int| int as f64)
        }
    }

    /// The value, if it is text.
    pub fn as_text(&self) -> Option<&str> {
        if let Self::Text(text) = self { Some(text) } else { None }
    }

    /// The same value, borrowing nothing.
    pub fn into_owned(self) -> Value<'static> {
        match self {
            Self::Bool(value) => Value::Bool(value),
            Self::Int(value) => Value::Int(value),
            Self::Float(value) => Value::Float(value),
            Self::Text(text) => Value::Text(Cow::Owned(text.into_owned())),
            Self::List(items) => items.into_iter().map(Value::into_owned).collect(),
        }
    }

    /// The value as a script would spell it, for messages.
    pub(crate) fn spelled(&self) -> String {
        match self {
            Self::Text(text) => format!("{text:?}"),
            Self::List(items) => {
                format!("list({})", Vec::from_iter(items.iter().map(Self::spelled)).join(", "))
            }
            Self::Bool(_) | Self::Int(_) | Self::Float(_) => self.to_string(),
        }
    }
}

impl<'a> Value<'a> {
    /// The items, if it is a set or a list.
    pub fn as_list(&self) -> Option<&[Value<'a>]> {
        if let Self::List(items) = self { Some(items) } else { None }
    }

    #[doc(hidden)]
    pub fn constant(code: &Code<'a>, op: Op) -> Self {
        match Val::from_bits(BaseType::from_byte(op.mode), op.bits()).scalar() {
            Some(scalar) => scalar,
            None => code.text.at(op.run()).into(),
        }
    }
}

impl BaseType {
    /// What a character has for a datum that it lacks.
    pub fn zero(self) -> Value<'static> {
        Val::from_bits(self, 0).scalar().unwrap_or("".into())
    }
}

/// As it would appear in a line. A float has at most six decimals, and no trailing zeros.
impl fmt::Display for Value<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Bool(value) => value.fmt(out),
            Self::Int(value) => value.fmt(out),
            Self::Text(text) => out.pad(text),
            Self::Float(value) => {
                let mut digits = String::new();
                push_float(&mut digits, *value);
                out.pad(&digits)
            }
            Self::List(items) => {
                out.pad(&Vec::from_iter(items.iter().map(Self::to_string)).join(", "))
            }
        }
    }
}

pub(crate) fn push_float(out: &mut String, value: f64) {
    let shown = if value.abs() <= 0.000_000_5 { 0.0 } else { value };
    let _ = write!(out, "{shown:.6}");
    out.truncate(out.trim_end_matches('0').trim_end_matches('.').len());
}

macro_rules! value_from {
    ($($ty:ty => $variant:ident),*) => {$(
        impl<'a> From<$ty> for Value<'a> {
            fn from(value: $ty) -> Self {
                Self::$variant(value.into())
            }
        }
    )*};
}
value_from!(bool => Bool, i32 => Int, i64 => Int, f64 => Float, &'a str => Text, String => Text);

impl<'a, T: Into<Value<'a>>> FromIterator<T> for Value<'a> {
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Self {
        Self::List(items.into_iter().map(Into::into).collect())
    }
}

impl<'a, T: Into<Value<'a>>> From<Vec<T>> for Value<'a> {
    fn from(items: Vec<T>) -> Self {
        Self::from_iter(items)
    }
}

impl<'a, T: Into<Value<'a>>, const N: usize> From<[T; N]> for Value<'a> {
    fn from(items: [T; N]) -> Self {
        Self::from_iter(items)
    }
}

/// A value at run time. Text from the script stays in the story, so copying it is free.
#[derive(Clone, Debug, PartialEq)]
#[repr(u32)]
pub(crate) enum Val {
    Bool(bool),
    Int(i64),
    Float(f64),
    Literal {
        module: u32,
        text: Run,
    },
    /// Worked out only when it is shown, so that it follows edits to its wording.
    Phrase(Pos),
    /// Becomes its name when it is shown, saved or given to the host.
    Section(Pos),
    /// A set of the enum with this number among the globals, if that has at most 64 variants.
    Set {
        of: u32,
        bits: u64,
    },
    // One thin pointer for all the rest keeps every value at 16 bytes, and quick to drop.
    Shared(Arc<Shared>),
}

/// A value that went into a delivered text or its data, kept so that a translation can show it too.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Noted {
    /// Which of the text's values it is.
    pub key: u32,
    pub value: Val,
}

/// A value that is too large to copy.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Shared {
    Text(String),
    /// A set of an enum that has more than 64 variants.
    Set {
        of: u32,
        words: Vec<u64>,
    },
    /// None of its items is a collection.
    List(Vec<Val>),
    Phrase(Applied),
    Joined(Joined),
}

impl Val {
    pub const EMPTY: Self = Self::Literal { module: 0, text: Run { start: 0, len: 0 } };

    /// A scalar of this type; for any other type, empty text.
    #[inline]
    pub fn from_bits(ty: BaseType, bits: u64) -> Self {
        match ty {
            BaseType::Bool => Self::Bool(bits != 0),
            BaseType::Int => Self::Int(bits as i64),
            BaseType::Float => Self::Float(f64::from_bits(bits)),
            BaseType::Any
            | BaseType::Text
            | BaseType::Speaker
            | BaseType::Enum
            | BaseType::Nothing
            | BaseType::Section
            | BaseType::Tags
            | BaseType::Set
            | BaseType::List => Self::EMPTY,
        }
    }

    #[inline]
    pub fn to_bits(&self) -> u64 {
        match *self {
            Self::Bool(value) => value.into(),
            Self::Int(value) => value as u64,
            Self::Float(value) => value.to_bits(),
            _ => 0,
        }
    }

    #[inline]
    pub fn constant(module: u32, op: Op) -> Self {
        match BaseType::from_byte(op.mode) {
            ty if ty.is_scalar() => Self::from_bits(ty, op.bits()),
            _ => Self::Literal { module, text: op.run() },
        }
    }

    pub fn text(text: impl Into<String>) -> Self {
        Self::Shared(Arc::new(Shared::Text(text.into())))
    }

    #[inline]
    pub fn scalar(&self) -> Option<Value<'static>> {
        match *self {
            Self::Bool(value) => Some(Value::Bool(value)),
            Self::Int(value) => Some(Value::Int(value)),
            Self::Float(value) => Some(Value::Float(value)),
            _ => None,
        }
    }
}

impl From<Value<'_>> for Val {
    #[inline]
    fn from(value: Value) -> Self {
        match value {
            Value::Bool(value) => Self::Bool(value),
            Value::Int(value) => Self::Int(value),
            Value::Float(value) => Self::Float(value),
            Value::Text(text) => Self::text(text),
            Value::List(items) => Self::list(items.into_iter().map(Self::from).collect()),
        }
    }
}
