//! Cuts output into frames.

pub mod numbers;
