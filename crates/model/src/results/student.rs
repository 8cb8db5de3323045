//! What a download says about who handed in what.

use jiff::Timestamp;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Adjustment, Excess, ItemScore, Status, Submission};
use crate::points::Points;

/// What is known of a student beside their id.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Student {
    /// Their id on the roster.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub id: Option<String>,
    /// The other ids in their row of the roster, such as a login or a student number.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub other_ids: Vec<String>,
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
    /// Whether the LMS marked the submission as late.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub marked_late: bool,
    /// The group that handed in, if one did.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub group: Option<String>,
    /// The group's members, if the download names only the group.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub members: Vec<Student>,
    /// The names under which their files came in the download.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub came_as: Vec<String>,
}

impl Student {
    /// When they handed in, with `Z` if the download gives a zone.
    pub fn when(&self) -> Option<String> {
        let exact = self.submitted.map(|time| time.strftime("%Y-%m-%dT%H:%M:%SZ").to_string());
        exact.or(self.submitted_local.map(|time| time.to_string()))
    }

    pub fn is_unknown(&self) -> bool {
        *self == Self::default()
    }
}

/// Someone on the roster who has no submission.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Missing {
    #[serde(flatten)]
    pub student: Student,
    /// Whether a submission that matches nobody on the roster may be this student's. If so, they are not given a zero.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub doubtful: bool,
    /// The score that overrides give them. Without an override, it is zero if the policy has `missing = "zero"`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub score: Option<Points>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub items: Vec<ItemScore>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub adjustments: Vec<Adjustment>,
    /// Whether they are excused from this lab.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub excused: bool,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub above_maximum: Vec<Excess>,
}

impl std::ops::Deref for Missing {
    type Target = Student;
    fn deref(&self) -> &Student {
        &self.student
    }
}

impl Missing {
    /// How a policy names this student: by their id on the roster, or by their name if the roster has no id.
    pub fn called(&self) -> &str {
        self.id.as_ref().or(self.name.as_ref()).map_or("", String::as_str)
    }

    /// Their row in a table of scores.
    pub fn row(&self) -> Submission {
        let Self { student, score, items, adjustments, excused, above_maximum, .. } = self.clone();
        let (id, status) = (self.called().into(), Status::Missing);
        Submission { id, status, score, items, adjustments, excused, above_maximum, student, ..Submission::default() }
    }
}

/// A file of the download that was not graded.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Ignored {
    pub file: String,
    pub reason: String,
}
