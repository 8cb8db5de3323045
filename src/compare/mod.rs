//! Compares transcripts.

pub mod meaning;
