//! Views of stored results.

#[cfg(feature = "cli")]
pub mod changes;
pub mod columns;
#[cfg(feature = "cli")]
pub mod counterexamples;
#[cfg(feature = "cli")]
pub mod exceptions;
pub mod github;
#[cfg(feature = "cli")]
pub mod html;
#[cfg(feature = "cli")]
pub mod overview;
#[cfg(feature = "cli")]
pub mod questions;
#[cfg(feature = "cli")]
pub mod table;
pub mod text;
