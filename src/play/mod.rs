//! Plays a case.

pub mod dialogue;
pub mod referee;
