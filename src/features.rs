//! The errors of a library that was built without a Cargo feature that its work needs.

use crate::support::error::{Error, Result};

/// `what` completes "cannot ...".
pub fn missing(feature: &str, what: &str) -> Error {
    Error::grader(format!("cannot {what}: framegrade was built without its feature `{feature}`"))
        .help(format!("add `features = [\"{feature}\"]` to the dependency on framegrade in Cargo.toml"))
}

/// Fails unless the grammars are built in. Without them a score could differ from the one that the command gives.
pub fn require_languages(what: &str) -> Result<()> {
    if cfg!(feature = "languages") { Ok(()) } else { Err(missing("languages", what)) }
}
