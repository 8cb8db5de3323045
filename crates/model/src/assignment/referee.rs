//! The `[referee]` table of `assignment.toml`.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Name;

/// A program of yours that sees each turn, and replies with the next input or with verdicts. Give either `source` or
/// `command`.
#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct RefereeSettings {
    /// A file or folder in any language that framegrade builds.
    pub source: Option<Name>,
    /// A program that needs no build, with its arguments. An argument may name a file of the assignment.
    pub command: Option<Vec<String>>,
}
