//! State that threads share.

use std::sync::{Mutex, MutexGuard, PoisonError};

/// Locks `shared`, also after a thread has panicked with it: a panic costs one submission its result, not the others.
pub fn lock<T>(shared: &Mutex<T>) -> MutexGuard<'_, T> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}
