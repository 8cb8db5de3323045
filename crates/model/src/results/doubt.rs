//! Why a score is provisional.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Status, Submission};

/// One thing that a person must settle before a score is final.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Doubt {
    #[serde(flatten)]
    pub kind: DoubtKind,
    /// The doubt in words, for people. Any release may reword it.
    pub message: String,
}

/// What a doubt is about.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "kind", rename_all = "kebab-case")]
pub enum DoubtKind {
    /// The grader could not follow the program, or could not check a criterion.
    Unsure {
        /// The program's prompt that it did not understand, if there is one and its case is not hidden.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        prompt: Option<String>,
    },
    /// The question with this id has no answer yet.
    Question { id: String },
    /// An item that is graded by hand has no grade yet.
    NoGrade,
    /// The student has handed in other files since course staff made a decision on their work.
    FilesChanged,
    /// The LMS marked the work late, and gave no time.
    LateWithoutTime,
    /// The policy's patch does not fit the files.
    PatchNotUsed,
    /// The program does not build. Its status is `needs-review` and not `build-failed` only because it has other doubts
    /// too. The message is the compiler's.
    NotBuilt,
}

impl Doubt {
    pub fn new(kind: DoubtKind, message: impl Into<String>) -> Self {
        Self { kind, message: message.into() }
    }

    /// A doubt of the grader that concerns no prompt.
    pub fn unsure(message: impl Into<String>) -> Self {
        Self::new(DoubtKind::Unsure { prompt: None }, message)
    }

    fn in_reason(&self) -> String {
        match self.kind {
            DoubtKind::NotBuilt => format!("The program could not be built:\n{}", self.message),
            _ => self.message.clone(),
        }
    }
}

impl Submission {
    /// Makes the score provisional for one more reason.
    pub fn add_doubt(&mut self, doubt: Doubt) {
        let mut doubts = self.take_doubts();
        doubts.push(doubt);
        self.set_doubts(doubts);
    }

    /// Settles the doubts for which `keep` is false. Once none is left, the status is `graded` or `build-failed` again.
    pub fn retain_doubts(&mut self, keep: impl FnMut(&Doubt) -> bool) {
        if self.status == Status::NeedsReview {
            let mut doubts = self.take_doubts();
            doubts.retain(keep);
            self.set_doubts(doubts);
        }
    }

    pub fn has_doubt(&self, kind: &DoubtKind) -> bool {
        self.doubts.iter().any(|doubt| doubt.kind == *kind)
    }

    /// Takes the doubts out, for [`Self::set_doubts`]. A failed build is among them.
    pub fn take_doubts(&mut self) -> Vec<Doubt> {
        match self.status {
            Status::BuildFailed => vec![Doubt::new(DoubtKind::NotBuilt, self.reason.take().unwrap_or_default())],
            // A reason that was set without a doubt becomes one, so that it is not lost.
            Status::NeedsReview if self.doubts.is_empty() => {
                vec![Doubt::unsure(self.reason.take().unwrap_or_default())]
            }
            _ => std::mem::take(&mut self.doubts),
        }
    }

    /// Sets the doubts of a submission that has a score, and the status and the reason that follow from them.
    pub fn set_doubts(&mut self, doubts: Vec<Doubt>) {
        (self.status, self.reason, self.doubts) = match &doubts[..] {
            [] => (Status::Graded, None, doubts),
            [Doubt { kind: DoubtKind::NotBuilt, message }] => (Status::BuildFailed, Some(message.clone()), Vec::new()),
            _ => {
                let mut lines: Vec<String> = doubts.iter().map(Doubt::in_reason).collect();
                // All questions about hidden cases have the same words.
                lines.dedup();
                (Status::NeedsReview, Some(lines.join("\n")), doubts)
            }
        };
    }
}
