//! The changes that lead from an automatic score to the final one.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::points::Points;

/// A change that the course's policy makes to an automatic score.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Adjustment {
    pub kind: AdjustmentKind,
    /// The item that it changes; none for the total.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub item: Option<String>,
    /// Points added, or taken if negative.
    pub change: Points,
    pub comment: String,
}

/// What causes an adjustment.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum AdjustmentKind {
    /// The penalty for late work.
    Late,
    /// The part of that penalty which the term's late days give back. Only a term's exports have it.
    LateDays,
    /// Course staff set or changed an automatic score.
    Override,
    /// The score of an item that is graded by hand.
    HandGraded,
    /// The points of the comments by course staff.
    Comments,
    /// The cost of a patch by course staff.
    Patch,
    /// The gain or the cost of a repair that counts.
    Repair,
    /// What a ruling on a mistake gives back.
    Ruling,
    /// What the answer to a question gave back in 0.1.0. Today answers are part of the automatic score.
    Answer,
    /// The cost of a file with the wrong name. It is part of the automatic score.
    Misnamed,
    /// What was cut off to keep a score to its maximum.
    Maximum,
}

/// Points above the maximum that nobody has confirmed as extra credit.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Excess {
    /// The item that is above its maximum; none for the total.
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
