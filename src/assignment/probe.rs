//! The `probe` settings of `assignment.toml`.
