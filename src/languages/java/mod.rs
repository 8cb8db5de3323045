//! Java.

mod build;
pub mod calls;
mod class_file;
mod pinned;
pub mod warm_javac;

pub use self::build::*;
