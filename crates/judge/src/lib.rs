//! Turns transcripts into verdicts and scores.
//!
//! Everything here is a pure function of an assignment and transcripts. It starts no process and reads no file or
//! clock, and `clippy.toml` beside this crate's manifest keeps it so.

pub mod compare;
pub mod end_of_input;
pub mod frames;
pub mod kept_files;
pub mod score;
pub mod values;

use framegrade_model as model;
use framegrade_support as support;
