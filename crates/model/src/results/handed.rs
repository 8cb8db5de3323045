//! Facts about how a student handed in: their attempts, and files that have the wrong name.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Submission;
use crate::points::Points;

/// The name by which a ruling refers to a misnamed file, in place of a mistake's signature.
pub const MISNAMED: &str = "misnamed-file";

/// One of the attempts of a student who handed in more than once.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Attempt {
    /// The number of this attempt. The oldest is 1.
    pub number: usize,
    /// When it was handed in, as far as the download says: a time, the word `late`, or an empty text.
    pub when: String,
    /// Its score after rulings and penalties, without overrides. Null if it was not graded, as when the attempt that
    /// counts has full marks.
    pub score: Option<Points>,
    /// Whether this is the attempt that gives the student's score.
    pub counts: bool,
    /// The names under which its files came in the download.
    pub came_as: Vec<String>,
}

/// A file that has the wrong name, but is the only one that can be meant for a file that the assignment requires.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Misnamed {
    /// The name under which it was handed in.
    pub file: String,
    /// The name that the assignment requires.
    pub wanted: String,
    /// Whether it was graded as if it had the required name.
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
