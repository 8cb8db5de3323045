//! Finds and instruments the places where a C or C++ program gets uninitialised memory. `grade/unset.rs` then tests
//! whether the output depends on that memory.

pub mod advice;
pub mod fill;
pub mod sites;
mod types;
