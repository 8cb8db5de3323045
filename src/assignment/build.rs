//! The `build` settings of `assignment.toml`.
