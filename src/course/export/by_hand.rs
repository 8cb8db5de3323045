//! Items that a person grades.

use crate::course::policy;
use crate::model::results::{Results, Status};

/// A platform has its own place for grades by hand, so waiting for one does not hold the automatic score back.
pub(super) fn leave_to_platform(results: &mut Results) {
    for submission in results.submissions.iter_mut().filter(|one| one.status == Status::NeedsReview) {
        let reason = submission.reason.as_deref().unwrap_or("");
        let mut rest = reason.lines().skip_while(|line| line.ends_with(policy::NO_GRADE));
        (submission.status, submission.reason) = match rest.next() {
            None if !reason.is_empty() => (Status::Graded, None),
            Some(policy::NOT_BUILT) => (Status::BuildFailed, Some(rest.collect::<Vec<_>>().join("\n"))),
            _ => continue,
        };
    }
}
