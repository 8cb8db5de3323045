//! Views of stored results.

pub mod html;
