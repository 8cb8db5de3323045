//! An assignment: the rubric, the cases, the reference.

pub mod build;
pub mod dialogue;
pub mod limits;
pub mod probe;
pub mod referee;
pub mod rule;

#[allow(unused_imports)]
pub use self::{build::*, dialogue::*, limits::*, probe::*, referee::*, rule::*};
