//! Python.

mod build;

pub use self::build::*;
