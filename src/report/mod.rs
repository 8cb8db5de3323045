//! Views of stored results.

pub mod changes;
pub mod html;
mod overview;
pub mod table;
