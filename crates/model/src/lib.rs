//! Plain data: what an assignment says, what a run showed, and what was scored. `load` reads an assignment's folder.

pub mod answers;
pub mod assignment;
pub mod load;
pub mod points;
pub mod results;
pub mod snapshot;
pub mod term;
pub mod transcript;

use framegrade_support as support;
