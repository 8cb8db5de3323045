//! A small edit of a submission that was run and scores higher.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{ItemScore, Mistake, Question};
use crate::points::Points;

/// What a submission would earn after one or two small edits. Its own score is unchanged.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Repair {
    /// The automatic score of the edited program, on all cases.
    pub score: Points,
    pub items: Vec<ItemScore>,
    pub edits: Vec<Edit>,
    /// The mistakes that the edited program still makes. Rulings apply to them if the repair counts.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub mistakes: Vec<Mistake>,
    /// The questions that the edited program raises. Its score can rise while one has no answer.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub questions: Vec<Question>,
    /// Whether students are shown the edits, and not only their lines.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub shown: bool,
    /// Whether only hidden cases failed. Students are then told nothing of the repair.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub hidden: bool,
    /// Whether the edits may raise the score by luck, as when they fix no mistake completely. Students are then not
    /// sent to their lines.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub may_be_luck: bool,
}

/// The change of one line.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Edit {
    pub file: String,
    /// The number of the line, counted from 1.
    pub line: usize,
    /// What kind of thing was changed: `semicolon`, `operator`, `bound`, `constant`, `initial value` and so on.
    pub what: String,
    /// The line as it was handed in.
    pub before: String,
    /// The line after the edit.
    pub after: String,
}

impl Repair {
    /// For staff: "changing one semicolon gives 55 of 55".
    pub fn summary(&self, max_score: Points) -> String {
        let edits = match &self.edits[..] {
            [edit] => format!("one {}", edit.what),
            edits => format!("{} places", edits.len()),
        };
        let open = if self.waits_for_an_answer() { " or more, once a question is answered" } else { "" };
        format!("changing {edits} gives {} of {max_score}{open}", self.score)
    }

    pub fn waits_for_an_answer(&self) -> bool {
        self.questions.iter().any(|question| question.same.is_none())
    }

    /// Removes what a student may not see. The line numbers stay. The edits stay only if the assignment sets
    /// `show_repair`.
    pub(super) fn withhold(&mut self) {
        (self.items, self.mistakes, self.questions) = Default::default();
        for edit in self.edits.iter_mut().filter(|_| !self.shown) {
            (edit.what, edit.after) = Default::default();
        }
    }
}
