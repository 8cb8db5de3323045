//! Reads a grid of numbers out of any layout.
