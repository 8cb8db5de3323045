//! What course staff wrote about one submission.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::points::Points;

/// A remark by course staff, on a line or on the work as a whole.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Comment {
    pub text: String,
    /// The points that the comment adds to its item, or to the total if it has no item. A negative number takes points
    /// off.
    pub points: Points,
    /// The id of the item that the comment is about.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub item: Option<String>,
    /// The source file that the comment is about.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub file: Option<String>,
    /// The number of the line that the comment is about, counted from 1.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub line: Option<usize>,
    /// The text of that line when the comment was written, without the blanks around it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub code: Option<String>,
    /// Whether the student has handed in other files since the comment was written. If so, `file` and `line` give the
    /// line's place in the new files, unless `unsure` is true.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub earlier: bool,
    /// If `earlier` is true, this identifies the files that the comment was written for. It is the start of the
    /// `files_key` that the submission had then.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub files: Option<String>,
    /// Whether the line could not be found in the new files, because it has changed, is gone, or looks like other
    /// lines. If so, `file` and `line` give its place in the old files.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub unsure: bool,
}
