//! State that threads share.

use std::sync::{Mutex, MutexGuard, PoisonError};

/// Locks `shared`, even if the mutex is poisoned. A panic while grading one submission must not fail the others.
pub fn lock<T>(shared: &Mutex<T>) -> MutexGuard<'_, T> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}
