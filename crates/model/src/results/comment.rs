//! What course staff wrote about one submission.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::points::Points;

/// A remark by course staff, on a line or on the work as a whole.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Comment {
    pub text: String,
    /// Added to the item, or to the total if it names none.
    pub points: Points,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub item: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub file: Option<String>,
    /// From 1.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub line: Option<usize>,
    /// That line as it was, without the blanks around it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub code: Option<String>,
    /// It was written for files that have since been replaced.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub earlier: bool,
    /// If so, the start of those files' key. `file` and `line` then say where its code stands today, unless it is `unsure`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub files: Option<String>,
    /// Its line has changed or is gone, or cannot be told from others like it. `file` and `line` are the old ones.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub unsure: bool,
}
