//! The `feedback` settings of `assignment.toml`.

use schemars::JsonSchema;
use serde::Deserialize;

/// How much feedback says about the cause of a mistake. None of this changes a score.
#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct FeedbackSettings {
    /// Name the line that causes a mistake, and explain a failed build.
    pub lines: bool,
    /// How many small edits are tried on each program in search of a repair. 0 turns repairs off.
    pub tries: u16,
    /// Show students the repair itself, and not only its line.
    pub show_repair: bool,
}

impl Default for FeedbackSettings {
    fn default() -> Self {
        Self { lines: true, tries: 300, show_repair: false }
    }
}
