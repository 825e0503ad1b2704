//! Texts and values, laid out for C.

use std::ffi::c_char;

use chinwag::Value;

use crate::input::{given, slice, utf8};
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

    /// It points into `value`'s text.
    #[inline]
    pub(crate) fn lend(value: &Value) -> Self {
        match *value {
            Value::Bool(boolean) => Self { r#type: CHINWAG_BOOL, boolean, ..Self::NONE },
            Value::Int(integer) => Self { r#type: CHINWAG_INT, integer, ..Self::NONE },
            Value::Float(real) => Self { r#type: CHINWAG_FLOAT, real, ..Self::NONE },
            Value::List(_) => Self::NONE, // UNFINISHED
            Value::Text(ref text) => {
                Self { r#type: CHINWAG_TEXT, text: (&**text).into(), ..Self::NONE }
            }
        }
    }
}

/// A `const ChinwagValue *` from the caller. Only a foreign caller can make one, so a value that
/// this library lent, whose text may be gone, cannot be read back by mistake.
#[repr(transparent)]
pub struct GivenValue<'a>(Option<&'a ChinwagValue>);

impl GivenValue<'_> {
    /// A copy, since its text may be lent by the session or event that the call will change.
    pub fn read(self) -> Result<Value<'static>> {
        let value = given(self.0, "value")?;
        Ok(match value.r#type {
            CHINWAG_BOOL => Value::Bool(value.boolean),
            CHINWAG_INT => Value::Int(value.integer),
            CHINWAG_FLOAT => Value::Float(value.real),
            CHINWAG_TEXT => {
                // SAFETY: the header asks that a text's bytes outlast the call.
                let bytes = unsafe { slice(value.text.ptr.cast(), value.text.len, "value.text") }?;
                Value::Text(utf8(bytes, "value.text")?.to_owned().into())
            }
            _ => return Err(invalid("value.type", "is not bool, int, float or text")),
        })
    }
}
