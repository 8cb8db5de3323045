//! Grades in outside formats.
