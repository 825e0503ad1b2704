//! Results that the caller owns. Each is one arena, so one function frees them all.

use std::borrow::Cow;
use std::cell::OnceCell;
use std::ffi::c_void;
use std::mem::MaybeUninit;

use bumpalo::Bump;
use chinwag::Value;

use crate::value::{ChinwagText, ChinwagValue, Store};

/// A result: a list of texts.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct ChinwagTexts {
    items: *const ChinwagText,
    count: usize,
}

/// A key or a variable, with its value.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct ChinwagPair {
    name: ChinwagText,
    value: ChinwagValue,
}

/// A result: a list of names with values.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct ChinwagPairs {
    items: *const ChinwagPair,
    count: usize,
}

/// A result: a save.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct ChinwagBytes {
    ptr: *const u8,
    len: usize,
}

/// Aligned as strictly as any result, so that each lies straight after its arena.
#[repr(C, align(16))]
pub struct Arena(Bump, OnceCell<Vec<u8>>);

#[repr(C)]
struct Block<T> {
    arena: MaybeUninit<Arena>,
    result: T,
}

/// Builds a result for `chinwag_free`.
pub fn owned<T: Copy>(build: impl FnOnce(&Arena) -> T) -> *mut T {
    const { assert!(std::mem::offset_of!(Block<T>, result) == size_of::<Arena>()) };
    let arena = Arena(Bump::new(), OnceCell::new());
    let block: *mut Block<T> =
        arena.0.alloc(Block { arena: MaybeUninit::uninit(), result: build(&arena) });
    // SAFETY: the block lies in the arena's heap memory, which stays put when the arena moves.
    unsafe {
        (*block).arena.write(arena);
        &raw mut (*block).result
    }
}

impl Arena {
    pub fn list<T: Copy>(&self, items: impl IntoIterator<Item = T>) -> (*const T, usize) {
        let items = self.0.alloc_slice_copy(&items.into_iter().collect::<Vec<_>>());
        (items.as_ptr(), items.len())
    }

    /// Takes over a save, which is too large to be worth copying. An arena holds only one.
    pub fn bytes(&self, bytes: Vec<u8>) -> ChinwagBytes {
        let bytes = self.1.get_or_init(|| bytes);
        ChinwagBytes { ptr: bytes.as_ptr(), len: bytes.len() }
    }

    /// A copy that is followed by NUL.
    fn copy(&self, text: &str) -> &str {
        &self.0.alloc_str(&[text, "\0"].concat())[..text.len()]
    }

    pub fn text<'t>(&self, text: impl Into<Option<&'t str>>) -> ChinwagText {
        text.into().map(|text| self.copy(text)).into()
    }

    pub fn value(mut self: &Self, value: Option<Value>) -> ChinwagValue {
        ChinwagValue::lend_if_any(value, &mut self)
    }

    pub fn texts(&self, texts: impl IntoIterator<Item = impl AsRef<str>>) -> ChinwagTexts {
        let (items, count) = self.list(texts.into_iter().map(|text| self.text(text.as_ref())));
        ChinwagTexts { items, count }
    }

    pub fn pairs<'v>(
        &self,
        pairs: impl IntoIterator<Item = (impl AsRef<str>, Value<'v>)>,
    ) -> ChinwagPairs {
        let (items, count) = self.list(pairs.into_iter().map(|(name, value)| ChinwagPair {
            name: self.text(name.as_ref()),
            value: self.value(Some(value)),
        }));
        ChinwagPairs { items, count }
    }
}

impl Store for &Arena {
    fn text(&mut self, text: Cow<str>) -> ChinwagText {
        self.copy(&text).into()
    }

    fn items(&mut self, items: Vec<ChinwagValue>) -> *const ChinwagValue {
        self.0.alloc_slice_copy(&items).as_ptr()
    }
}

/// Frees a result, with all that it points to. Null is ignored.
///
/// # Safety
/// Pass only what a call wrote to its `out` or `notes`, and only once. Handles have their own functions.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn chinwag_free(result: *mut c_void) {
    if !result.is_null() {
        // SAFETY: `owned` put the arena just before the result. It is moved out before it frees itself.
        drop(unsafe { result.cast::<Arena>().sub(1).read() });
    }
}

/// Room for `len` bytes of arguments, aligned to 8, for a host outside the module's memory.
/// Free it with `chinwag_free`.
#[cfg(target_family = "wasm")]
#[unsafe(no_mangle)]
pub extern "C" fn chinwag_alloc(len: usize) -> *mut ChinwagBytes {
    owned(|arena| {
        let room = arena.0.alloc_slice_fill_copy(len.div_ceil(8), 0_u64);
        ChinwagBytes { ptr: room.as_mut_ptr().cast(), len }
    })
}
