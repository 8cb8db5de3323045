//! Views of stored results.

pub mod changes;
pub mod columns;
pub mod exceptions;
pub mod html;
pub mod overview;
pub mod questions;
pub mod table;
pub mod text;
