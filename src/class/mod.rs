//! Grades a class into an output folder.

mod read;

pub use read::{read_detail, read_results};
