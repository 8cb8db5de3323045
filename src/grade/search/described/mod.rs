//! Makes up input from what the assignment says of it: its `[probe]` table, or else the lines of its cases.

mod explore;
mod lines;
mod novelty;
mod repetition;

pub use explore::{Explorer, output_matches};
