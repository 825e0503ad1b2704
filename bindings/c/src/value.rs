//! Texts and values, laid out for C.

use std::borrow::Cow;
use std::ffi::c_char;

use chinwag::Value;

use crate::input::{checked_slice, given, slice};
use crate::status::{Result, invalid};

/// `len` bytes of UTF-8. Where a text may be absent, `ptr` is then null.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct ChinwagText {
    ptr: *const c_char,
    len: usize,
}

impl ChinwagText {
    pub(crate) const NONE: Self = Self { ptr: std::ptr::null(), len: 0 };
}

impl From<&str> for ChinwagText {
    #[inline]
    fn from(text: &str) -> Self {
        Self { ptr: text.as_ptr().cast(), len: text.len() }
    }
}

impl From<Option<&str>> for ChinwagText {
    #[inline]
    fn from(text: Option<&str>) -> Self {
        text.map_or(Self::NONE, Self::from)
    }
}

/// Which field of a `ChinwagValue` counts.
pub type ChinwagType = u32;
/// There is no value.
pub const CHINWAG_NONE: ChinwagType = 0;
/// `boolean`.
pub const CHINWAG_BOOL: ChinwagType = 1;
/// `integer`.
pub const CHINWAG_INT: ChinwagType = 2;
/// `real`.
pub const CHINWAG_FLOAT: ChinwagType = 3;
/// `text`. Speakers, enum variants, sections and tags are text too.
pub const CHINWAG_TEXT: ChinwagType = 4;
/// A set or list. Read it with `chinwag_count` and `chinwag_items`, and make one with `chinwag_list`.
pub const CHINWAG_LIST: ChinwagType = 5;

/// A value that passes between a script and the game.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct ChinwagValue {
    r#type: ChinwagType,
    boolean: bool,
    integer: i64,
    real: f64,
    text: ChinwagText,
}

impl ChinwagValue {
    pub(crate) const NONE: Self = Self {
        r#type: CHINWAG_NONE,
        boolean: false,
        integer: 0,
        real: 0.0,
        text: ChinwagText::NONE,
    };

    /// It points to where `store` keeps its text or items.
    #[inline]
    pub(crate) fn lend(value: Value, store: &mut dyn Store) -> Self {
        match value {
            Value::Bool(boolean) => Self { r#type: CHINWAG_BOOL, boolean, ..Self::NONE },
            Value::Int(integer) => Self { r#type: CHINWAG_INT, integer, ..Self::NONE },
            Value::Float(real) => Self { r#type: CHINWAG_FLOAT, real, ..Self::NONE },
            Value::Text(text) => {
                Self { r#type: CHINWAG_TEXT, text: store.text(text), ..Self::NONE }
            }
            Value::List(items) => Self::lend_list(items, store),
        }
    }

    pub(crate) fn lend_if_any(value: Option<Value>, store: &mut dyn Store) -> Self {
        value.map_or(Self::NONE, |value| Self::lend(value, store))
    }

    /// A list has no fields of its own, so that the struct is laid out as in release 0.1. Its text
    /// is empty, so a program that knows no lists reads nothing by mistake.
    #[inline(never)]
    fn lend_list(items: Vec<Value>, store: &mut dyn Store) -> Self {
        let mut lent = Vec::with_capacity(items.len());
        for item in items {
            lent.push(Self::lend(item, store));
        }
        let integer = lent.len() as i64;
        let text = ChinwagText { ptr: store.items(lent).cast(), len: 0 };
        Self { r#type: CHINWAG_LIST, integer, text, ..Self::NONE }
    }

    /// Two values with the same fields may stand in for each other.
    pub(crate) fn fields(&self) -> [u64; 6] {
        let Self { r#type, boolean, integer, real, text: ChinwagText { ptr, len } } = *self;
        [
            r#type.into(),
            boolean.into(),
            integer as u64,
            real.to_bits(),
            ptr.addr() as u64,
            len as u64,
        ]
    }

    /// Any value but a list. The error says which field is wrong, and how.
    fn read_single(&self) -> std::result::Result<Value<'static>, (&'static str, &'static str)> {
        Ok(match self.r#type {
            CHINWAG_BOOL => Value::Bool(self.boolean),
            CHINWAG_INT => Value::Int(self.integer),
            CHINWAG_FLOAT => Value::Float(self.real),
            CHINWAG_TEXT => {
                // SAFETY: the header asks that a text's bytes outlast the call.
                let bytes = unsafe { checked_slice(self.text.ptr.cast(), self.text.len) };
                let text = str::from_utf8(bytes.map_err(|why| (".text", why))?);
                text.map_err(|_| (".text", "is not UTF-8"))?.to_owned().into()
            }
            CHINWAG_LIST => return Err(("", "is a list, but lists do not nest")),
            _ => return Err((".type", "is not bool, int, float, text or list")),
        })
    }
}

/// Keeps the parts of a lent value that are not of a fixed size.
pub trait Store {
    fn text(&mut self, text: Cow<str>) -> ChinwagText;
    fn items(&mut self, items: Vec<ChinwagValue>) -> *const ChinwagValue;
}

/// A `const ChinwagValue *` from the caller. Only a foreign caller can make one, so a value that
/// this library lent, whose text may be gone, cannot be read back by mistake.
#[repr(transparent)]
pub struct GivenValue<'a>(Option<&'a ChinwagValue>);

impl GivenValue<'_> {
    /// A copy, since its parts may be lent by the session or event that the call will change.
    pub fn read(self) -> Result<Value<'static>> {
        let value = given(self.0, "value")?;
        if value.r#type != CHINWAG_LIST {
            let wrong = |(field, why)| invalid(&["value", field].concat(), why);
            return value.read_single().map_err(wrong);
        }
        let count = usize::try_from(value.integer).unwrap_or(usize::MAX);
        // SAFETY: the header asks that a list's items outlast the call.
        let items = unsafe { slice::<ChinwagValue>(value.text.ptr.cast(), count, "items") }?;
        let mut list = Vec::new();
        for (index, item) in items.iter().enumerate() {
            let wrong = |(field, why)| invalid(&format!("items[{index}]{field}"), why);
            list.push(item.read_single().map_err(wrong)?);
        }
        Ok(Value::List(list))
    }
}
