//! The `referee` settings of `assignment.toml`.
