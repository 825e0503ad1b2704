//! What the server's threads have in common.

use std::sync::{Mutex, MutexGuard, PoisonError};

/// As much as a main thread has, which is what the compiler's limits of nesting assume.
pub const STACK_BYTES: usize = 8 << 20;

pub fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
