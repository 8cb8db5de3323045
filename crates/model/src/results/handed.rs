//! Facts about how a student handed in: their attempts, and files that have the wrong name.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Submission;
use crate::points::Points;

/// The name by which a ruling refers to a misnamed file, in place of a mistake's signature.
pub const MISNAMED: &str = "misnamed-file";

/// One of several times that a student handed in.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Attempt {
    /// From 1, the oldest first.
    pub number: usize,
    /// Its time, `late`, or nothing, as the download has it.
    pub when: String,
    /// After rulings and penalties, without overrides. Null if it was not graded, as when the one that counts has all points.
    pub score: Option<Points>,
    pub counts: bool,
    /// The names under which its files came in the download.
    pub came_as: Vec<String>,
}

/// The only file that can be meant for one that the assignment requires.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Misnamed {
    pub file: String,
    pub wanted: String,
    /// It was graded under that name.
    pub taken: bool,
}

impl Submission {
    /// The attempt that counts, and the best of those that would score higher.
    pub fn higher_attempt(&self) -> Option<(&Attempt, &Attempt)> {
        let counted = self.attempts.iter().find(|attempt| attempt.counts)?;
        let best = self.attempts.iter().max_by_key(|attempt| attempt.score)?;
        (best.score > counted.score).then_some((counted, best))
    }

    /// Where this result's own attempt stands in `attempts`.
    pub fn attempt_index(&self) -> usize {
        self.attempts.iter().position(|attempt| attempt.counts).unwrap_or(0)
    }

    /// Whether no attempt came after this one.
    pub fn is_last_attempt(&self) -> bool {
        self.attempts.last().is_none_or(|attempt| attempt.counts)
    }
}
