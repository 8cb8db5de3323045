//! Work that threads take piece by piece.

use std::collections::VecDeque;
use std::sync::{Mutex, MutexGuard, PoisonError};

pub(super) struct Queue<T>(Mutex<VecDeque<T>>);

impl<T> Queue<T> {
    pub fn new(work: Vec<T>) -> Self {
        Self(Mutex::new(work.into()))
    }

    pub fn is_empty(&self) -> bool {
        self.left().is_empty()
    }

    pub fn take_first(&self) -> Option<T> {
        self.left().pop_front()
    }

    pub fn take_last(&self) -> Option<T> {
        self.left().pop_back()
    }

    pub fn clear(&self) {
        self.left().clear();
    }

    fn left(&self) -> MutexGuard<'_, VecDeque<T>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
