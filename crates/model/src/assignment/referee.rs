//! The `[referee]` table of `assignment.toml`.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Name;

/// A program that sees each turn, and answers with the next input or with verdicts. Give `source` or `command`.
#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct RefereeSettings {
    /// A file or folder in any language that is built with no configuration.
    pub source: Option<Name>,
    /// A ready program and its arguments. A word that names a file of the assignment stands for that file.
    pub command: Option<Vec<String>>,
}
