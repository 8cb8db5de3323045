//! What must hold for every assignment, whatever its kind and its language.

#[path = "../common/mod.rs"]
mod common;
mod scoring;
mod table;
