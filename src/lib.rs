//! An autograder for interactive console programs.
//!
//! Most work is done with the `framegrade` command. This library serves the `cargo test` of a Rust course or game, and
//! its interface is three types: open an [`Assignment`], and get a [`Grade`] or an [`Error`]. Nothing else is promised.
//!
//! ```
//! let bank = framegrade::Assignment::open("examples/bank")?;
//! let grade = bank.grade("examples/bank/bank.py")?;
//! assert!(grade.has_full_marks(), "{grade}");
//! assert_eq!((grade.score(), grade.item("statement")), (20.0, Some(5.0)));
//! # Ok::<(), framegrade::Error>(())
//! ```
//!
//! The features `cli`, `languages` and `archives` are on by default. A Rust course needs none of them; see
//! "With `cargo test`" in docs/snapshots.md.

// Without the feature `cli`, some code in the remaining modules is unused, since only the commands call it. The default
// build still warns of dead code.
#![cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports, unused_mut, unused_variables))]

mod api;
mod build;
#[cfg(feature = "cli")]
mod cli;
mod commands;
mod course;
mod features;
mod grade;
mod languages;
mod load;
mod play;
mod report;

#[doc(hidden)]
#[cfg(feature = "cli")]
pub mod internal;

use framegrade_judge::frames;
use framegrade_model as model;
use framegrade_sandbox as sandbox;
use framegrade_support as support;

pub use api::{Assignment, Grade};
pub use support::error::Error;
