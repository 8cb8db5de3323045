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

mod api;
mod patch;
mod policy;
mod sync;

pub use api::{Assignment, Grade};
#[doc(inline)]
pub use error::Error;

// These are public only for the project's own binaries, tests, benchmarks and fuzzers. Any release may change them.
#[doc(hidden)]
pub mod assignment;
#[doc(hidden)]
pub mod audit;
#[doc(hidden)]
pub mod author;
#[doc(hidden)]
pub mod build;
#[doc(hidden)]
pub mod bundle;
#[doc(hidden)]
pub mod cache;
#[doc(hidden)]
pub mod class;
#[doc(hidden)]
pub mod compare;
#[doc(hidden)]
pub mod doctor;
#[doc(hidden)]
pub mod error;
#[doc(hidden)]
pub mod escape;
#[doc(hidden)]
pub mod export;
#[doc(hidden)]
pub mod files;
#[doc(hidden)]
pub mod frames;
#[doc(hidden)]
pub mod grader;
#[doc(hidden)]
pub mod intake;
#[doc(hidden)]
pub mod play;
#[doc(hidden)]
pub mod points;
#[doc(hidden)]
pub mod probe;
#[doc(hidden)]
pub mod report;
#[doc(hidden)]
pub mod results;
#[doc(hidden)]
pub mod review;
#[doc(hidden)]
pub mod sandbox;
#[doc(hidden)]
pub mod saved;
#[doc(hidden)]
pub mod score;
#[doc(hidden)]
pub mod snapshot;
#[doc(hidden)]
pub mod source;
#[doc(hidden)]
pub mod transcript;
