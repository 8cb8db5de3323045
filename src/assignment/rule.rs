//! The `rule` settings of `assignment.toml`.
