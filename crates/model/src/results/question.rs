//! Doubts about a program's output, which the instructor answers once for the whole class.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Doubt, DoubtKind};
use crate::support::escape::quote;

/// The instructor's answers, by the `id` of each question. `true` accepts the student's words.
pub type Answers = std::collections::BTreeMap<String, bool>;

/// A question for the instructor: do a student's words say the same as the reference's?
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Question {
    /// Identifies this phrasing, and is the same for all programs that print it. An `[[answer]]` of the policy names
    /// it.
    pub id: String,
    /// Identifies the group of phrasings that the instructor is asked about together, as one question.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub choice: String,
    /// The reference's words. The text is empty if the reference prints nothing there.
    pub expected: String,
    /// The student's words.
    pub printed: String,
    /// Whether only hidden cases raise the question.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub hidden: bool,
    /// The instructor's answer that the submission was graded with, if there was one. `true` accepts the words.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub same: Option<bool>,
}

impl Question {
    /// Whether the submission was graded with the current answer to this question, or with none if `answers` has none.
    pub fn follows(&self, answers: &Answers) -> bool {
        self.same == answers.get(&self.id).copied()
    }

    /// The reference's words in backquotes, or "nothing", for use in a sentence.
    pub fn quoted(&self) -> String {
        if self.expected.is_empty() { "nothing".into() } else { quote(&self.expected) }
    }

    /// The program's words in backquotes, or "nothing", for use in a sentence.
    pub fn quoted_printed(&self) -> String {
        if self.printed.is_empty() { "nothing".into() } else { quote(&self.printed) }
    }

    /// The doubt that keeps a score provisional while this question has no answer. The student reads its message.
    pub fn doubt(&self) -> Doubt {
        let message = match self.hidden {
            true => "Course staff will decide whether your words in a hidden case say the right thing.".into(),
            false if self.printed.is_empty() => {
                format!("Course staff will decide whether your program may leave out {}.", self.quoted())
            }
            false => format!(
                "Course staff will decide whether {} is right where {} is expected.",
                quote(&self.printed),
                self.quoted()
            ),
        };
        Doubt::new(DoubtKind::Question { id: self.id.clone() }, message)
    }
}
