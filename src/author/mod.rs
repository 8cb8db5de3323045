//! Helps to write an assignment.
