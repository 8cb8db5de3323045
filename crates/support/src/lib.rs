//! Errors, escaping, files and the cache. Nothing here knows of grading.

pub mod cache;
pub mod error;
pub mod escape;
pub mod files;
pub mod lookalike;
pub mod patch;
pub mod saved;
pub mod sync;
pub mod testing;
