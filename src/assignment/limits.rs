//! The `limits` settings of `assignment.toml`.
