//! What a download says about who handed in what.

use jiff::Timestamp;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// What is known of a student beside their id.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Student {
    /// Their id on the roster, for a student who has no submission.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub id: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub email: Option<String>,
    /// When they handed in, if the download says so with a time zone.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(with = "Option<String>")]
    pub submitted: Option<Timestamp>,
    /// When they handed in, if the download gives the time without a zone.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(with = "Option<String>")]
    pub submitted_local: Option<jiff::civil::DateTime>,
    /// The LMS marked the submission late.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub marked_late: bool,
    /// The group that handed in, if one did.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub group: Option<String>,
    /// The names under which their files came in the download.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub came_as: Vec<String>,
}

impl Student {
    pub fn is_unknown(&self) -> bool {
        *self == Self::default()
    }
}

/// A file of the download that was not graded.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Ignored {
    pub file: String,
    pub reason: String,
}
