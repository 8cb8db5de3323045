//! Rust.

mod build;

pub use self::build::*;
