//! Reads a dialogue whose wording is free, for its player and for the criteria that judge it.

pub mod acts;
pub mod menu;
pub mod prompt;
