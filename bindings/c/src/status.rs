//! How a call fails: with a code and a message, and never by unwinding.

use std::any::Any;
use std::cell::RefCell;
use std::ffi::{CString, c_char};
use std::mem::MaybeUninit;
use std::panic::{AssertUnwindSafe, catch_unwind};

use chinwag::Error;

/// What became of a call. After any but `CHINWAG_OK`, `chinwag_error` says why.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ChinwagStatus {
    /// It worked.
    ChinwagOk = 0,
    /// An argument is null, out of range or not UTF-8. Nothing has changed.
    ChinwagInvalid = 1,
    /// The call was out of turn, named something unknown or gave a wrong type. Nothing has changed.
    ChinwagRefused = 2,
    /// The script went wrong. That talk is over, and the session stays usable.
    ChinwagFault = 3,
    /// The bytes are not a whole compiled file or save.
    ChinwagDamaged = 4,
    /// The game's modules do not fit together.
    ChinwagLink = 5,
    /// A bug in Chinwag. The session is safe to free, but its state may be wrong.
    ChinwagPanic = 6,
}

/// Its message is already in [`MESSAGE`], which keeps a result to one register.
#[derive(Debug)]
pub struct Failure(ChinwagStatus);

pub type Result<T = ()> = std::result::Result<T, Failure>;

thread_local! {
    static MESSAGE: RefCell<CString> = RefCell::default();
}

#[cold]
pub fn fail(status: ChinwagStatus, message: &str) -> Failure {
    let message = CString::new(message.replace('\0', "\\0")).unwrap_or_default();
    // While its thread ends, a caller gets the code alone.
    _ = MESSAGE.try_with(|held| held.replace(message));
    Failure(status)
}

#[cold]
pub fn invalid(argument: &str, why: &str) -> Failure {
    fail(ChinwagStatus::ChinwagInvalid, &format!("`{argument}` {why}"))
}

impl From<Error> for Failure {
    #[cold]
    fn from(error: Error) -> Self {
        let status = match error {
            Error::Damaged(_) => ChinwagStatus::ChinwagDamaged,
            Error::Link(_) => ChinwagStatus::ChinwagLink,
            Error::Fault(_) => ChinwagStatus::ChinwagFault,
            _ => ChinwagStatus::ChinwagRefused,
        };
        fail(status, &error.to_string())
    }
}

/// The body of every exported function.
#[inline(always)]
pub fn guard(work: impl FnOnce() -> Result) -> ChinwagStatus {
    match catch_unwind(AssertUnwindSafe(work)) {
        Ok(Ok(())) => ChinwagStatus::ChinwagOk,
        Ok(Err(failure)) => failure.0,
        Err(payload) => panicked(payload).0,
    }
}

/// The body of a function that makes something. `out` is null until then, so that a failed call
/// leaves no stale pointer.
pub fn making<T>(
    out: Option<&mut MaybeUninit<*mut T>>,
    make: impl FnOnce() -> Result<*mut T>,
) -> ChinwagStatus {
    guard(|| {
        let out = out.ok_or_else(|| invalid("out", "is null"))?.write(std::ptr::null_mut());
        make().map(|made| *out = made)
    })
}

#[cold]
fn panicked(payload: Box<dyn Any + Send>) -> Failure {
    let written = payload.downcast_ref::<String>().map(String::as_str);
    let cause = written.or(payload.downcast_ref::<&str>().copied()).unwrap_or("no cause given");
    fail(ChinwagStatus::ChinwagPanic, &format!("a bug in Chinwag: {cause}"))
}

/// Why the last call that failed on this thread did so. Never null; valid until another fails.
#[unsafe(no_mangle)]
pub extern "C" fn chinwag_error() -> *const c_char {
    MESSAGE.try_with(|held| held.borrow().as_ptr()).unwrap_or(c"".as_ptr())
}

/// The library's version, such as "0.1.0".
#[unsafe(no_mangle)]
pub extern "C" fn chinwag_version() -> *const c_char {
    concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_becomes_a_code_and_a_message() {
        assert_eq!(guard(|| panic!("out of {}", "eels\0")), ChinwagStatus::ChinwagPanic);
        assert_eq!(MESSAGE.take().to_str(), Ok("a bug in Chinwag: out of eels\\0"));
    }
}
