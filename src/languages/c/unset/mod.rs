//! The places at which a C or C++ program gets memory without a value in it. `grade/unset.rs` tries what depends on them.

pub mod advice;
pub mod fill;
pub mod sites;
mod types;
