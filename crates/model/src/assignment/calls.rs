//! The `.calls` cases of an assignment, as a build must know them.

use serde::Serialize;

/// The most lines of one `.calls` case.
pub const MOST_CALLS: usize = 1000;

/// The function calls that an assignment makes. A submission whose functions are called needs no `main`.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize)]
pub struct Calls {
    pub scripts: Vec<CallScript>,
    /// The functions that students must write themselves. A library function of the same name does not count.
    pub own: Vec<String>,
    /// The assignment also has `.in` cases, which run the whole program.
    pub beside_console: bool,
}

/// The lines of a `.calls` case.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct CallScript {
    pub lines: Vec<String>,
    pub hidden: bool,
}

/// What a line calls: all that stands before its first bracket, such as `Lab.half`.
pub fn callee(line: &str) -> &str {
    line.split('(').next().unwrap_or(line).trim()
}
