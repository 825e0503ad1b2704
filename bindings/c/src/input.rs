//! Reading and checking what a caller passes.

use std::ffi::{CStr, c_char};
use std::marker::PhantomData;

use chinwag::Cast;

use crate::status::{Result, invalid};

/// A `const char *` from the caller: null, or ending in NUL.
#[repr(transparent)]
#[derive(Clone, Copy)]
pub struct Name<'a>(*const c_char, PhantomData<&'a CStr>);

impl Name<'_> {
    #[inline]
    pub fn optional(&self, argument: &str) -> Result<Option<&str>> {
        // SAFETY: the header asks for null or a string that ends in NUL and outlasts the call.
        match unsafe { self.0.as_ref() } {
            None => Ok(None),
            // The usual name of a talk.
            Some(0) => Ok(Some("")),
            // SAFETY: as above.
            Some(_) => utf8(unsafe { CStr::from_ptr(self.0) }.to_bytes(), argument).map(Some),
        }
    }

    #[inline]
    pub fn get(&self, argument: &str) -> Result<&str> {
        given(self.optional(argument)?, argument)
    }
}

pub fn cast<'a>(npc: &'a Name, player: &'a Name) -> Result<Cast<'a>> {
    let anonymous = Cast::default();
    Ok(Cast {
        npc: npc.optional("npc")?.unwrap_or(anonymous.npc),
        player: player.optional("player")?.unwrap_or(anonymous.player),
    })
}

fn utf8<'a>(bytes: &'a [u8], argument: &str) -> Result<&'a str> {
    str::from_utf8(bytes).map_err(|_| invalid(argument, "is not UTF-8"))
}

#[inline]
pub fn given<T>(pointer: Option<T>, argument: &str) -> Result<T> {
    pointer.ok_or_else(|| invalid(argument, "is null"))
}

/// # Safety
/// `items` must be null, or point to `count` items that last and stay unchanged for `'a`.
pub unsafe fn slice<'a, T>(items: *const T, count: usize, argument: &str) -> Result<&'a [T]> {
    // SAFETY: the caller's promise.
    unsafe { checked_slice(items, count) }.map_err(|why| invalid(argument, why))
}

/// # Safety
/// As for [`slice()`].
pub unsafe fn checked_slice<'a, T>(
    items: *const T,
    count: usize,
) -> std::result::Result<&'a [T], &'static str> {
    if count == 0 {
        Ok(&[])
    } else if items.is_null() {
        Err("is null")
    } else if count > isize::MAX as usize / size_of::<T>() {
        Err("has an impossible length")
    } else {
        // SAFETY: the caller's promise.
        Ok(unsafe { std::slice::from_raw_parts(items, count) })
    }
}
