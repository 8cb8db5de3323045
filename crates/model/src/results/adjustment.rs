//! The changes that lead from an automatic score to the final one.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::points::Points;

/// A change that the course's policy makes to an automatic score.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Adjustment {
    pub kind: AdjustmentKind,
    /// The id of the item that it changes. It has no value if it changes the total.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub item: Option<String>,
    /// The points that it adds. A negative number takes points off.
    pub change: Points,
    pub comment: String,
}

/// What causes an adjustment.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum AdjustmentKind {
    /// The penalty for late work.
    Late,
    /// The part of the late penalty that the term's late days give back. Only a term's exports have it.
    LateDays,
    /// Course staff set or changed an automatic score.
    Override,
    /// The score of an item that is graded by hand.
    HandGraded,
    /// The points that comments by course staff add or take off.
    Comments,
    /// The penalty for a patch that course staff applied to the submission.
    Patch,
    /// The points that a repair gains, or its penalty, if the policy counts that repair.
    Repair,
    /// The points that a ruling on a mistake gives back.
    Ruling,
    /// The points that were given back when the instructor accepted a student's words. Only version 0.1.0 wrote this
    /// kind. Later versions count such an answer in the automatic score.
    Answer,
    /// The cost of a file with the wrong name. It is part of the automatic score.
    Misnamed,
    /// The points that were cut off to keep a score at its maximum.
    Maximum,
}

/// Points above the maximum that nobody has confirmed as extra credit.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Excess {
    /// The id of the item that is above its maximum. It has no value if the total is.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub item: Option<String>,
    /// How far above the maximum it is, before any penalty for a patch or for late work.
    pub points: Points,
}

impl AdjustmentKind {
    /// The kind as it is written in `results.json`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Late => "late",
            Self::LateDays => "late-days",
            Self::Override => "override",
            Self::HandGraded => "hand-graded",
            Self::Comments => "comments",
            Self::Patch => "patch",
            Self::Repair => "repair",
            Self::Ruling => "ruling",
            Self::Answer => "answer",
            Self::Misnamed => "misnamed",
            Self::Maximum => "maximum",
        }
    }

    /// Its heading on a student's page.
    pub fn title(self) -> &'static str {
        match self {
            Self::Late => "Late",
            Self::LateDays => "Late days",
            Self::Override => "Override",
            Self::HandGraded => "Graded by hand",
            Self::Comments => "Comments",
            Self::Patch => "Patch",
            Self::Repair => "Repair",
            Self::Ruling => "Ruling",
            Self::Answer => "Other words",
            Self::Misnamed => "File name",
            Self::Maximum => "Kept to the maximum",
        }
    }
}
