//! The `dialogue` settings of `assignment.toml`.
