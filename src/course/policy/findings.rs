//! Records what the grader had found when someone reviewed a score. The review settles those findings, and no later
//! ones.

use serde::{Deserialize, Serialize};

use crate::model::points::Points;
use crate::model::results::{DoubtKind, Status, Submission};

/// A review's `saw`.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Findings {
    /// The automatic score.
    #[serde(skip_serializing_if = "Option::is_none")]
    score: Option<Points>,
    /// A name for each finding that needs a person's attention, such as `counterexample` or `attempt 2`.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    open: Vec<String>,
}

impl Findings {
    /// Those of an `automatic` result. If its repair counts, the repaired copy's questions are among them.
    pub(super) fn of(automatic: &Submission, counts_repair: bool) -> Self {
        let Submission { doubts, questions, repair, counterexample, attempts, .. } = automatic;
        let of_repair = repair.iter().filter(|_| counts_repair).flat_map(|repair| &repair.questions);
        let unanswered = questions.iter().chain(of_repair).filter(|question| question.same.is_none());
        let mut open: Vec<String> = unanswered.map(|question| format!("question {}", question.id)).collect();
        let others = [
            ("unsure", doubts.iter().any(|doubt| matches!(doubt.kind, DoubtKind::Unsure { .. }))),
            ("repair", automatic.status == Status::BuildFailed && repair.is_some()),
            ("counterexample", counterexample.is_some()),
        ];
        open.extend(others.into_iter().filter(|(_, is_found)| *is_found).map(|(name, _)| name.into()));
        open.extend(attempts.iter().skip(1).map(|attempt| format!("attempt {}", attempt.number)));
        Self { score: automatic.score, open }
    }

    /// Whether a review of these findings also covers the findings `now`. It does if nothing new is open and the score
    /// is no lower.
    pub(super) fn cover(&self, now: &Self) -> bool {
        now.score >= self.score && now.open.iter().all(|name| self.open.contains(name))
    }
}
