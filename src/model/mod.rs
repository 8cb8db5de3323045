//! Plain data: what an assignment says, what a run showed, and what was scored. Nothing here reads a file.

pub mod assignment;
pub mod points;
pub mod results;
pub mod snapshot;
pub mod term;
pub mod transcript;
