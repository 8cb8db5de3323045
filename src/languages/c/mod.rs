//! C and C++.

mod assume;
mod build;
pub mod calls;
mod compile;
mod leading;
mod make;
mod plan;
mod precompiled;
mod repair;
mod standard;
mod steps;

pub use self::build::{build, repaired_folder};
pub use self::make::make;
pub use self::precompiled::Headers;
