//! The `feedback` settings of `assignment.toml`.

use schemars::JsonSchema;
use serde::Deserialize;

/// What is found out about a program that loses points. None of it changes a score.
#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct FeedbackSettings {
    /// Name the line that crashed, looped or printed what differs.
    pub lines: bool,
    /// How many small edits are tried on each program. 0 turns repairs off.
    pub tries: u16,
    /// Show students the edit, and not only its line.
    pub show_repair: bool,
}

impl Default for FeedbackSettings {
    fn default() -> Self {
        Self { lines: true, tries: 300, show_repair: false }
    }
}
