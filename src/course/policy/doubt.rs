//! The policy's own reasons for a provisional score, as a stored result gives them.

use super::apply::{CHANGED, NO_GRADE, NOT_BUILT};
use crate::model::results::{Automatic, Patched, Status, Submission};

/// What one line of a result's `reason` is about.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Doubt<'a> {
    NoGrade,
    Changed,
    Untimed,
    /// Why the patch does not fit.
    Patch(&'a str),
    /// The compiler's message follows.
    NotBuilt,
    /// The grader itself is unsure.
    Other,
}

impl<'a> Doubt<'a> {
    pub fn of(line: &'a str) -> Self {
        match line.strip_prefix("The stored patch was not used: ") {
            Some(why) => Self::Patch(why.strip_suffix('.').unwrap_or(why)),
            None if line.ends_with(NO_GRADE) => Self::NoGrade,
            None if line.starts_with(CHANGED) => Self::Changed,
            None if line.starts_with("Marked late by the LMS") => Self::Untimed,
            None if line == NOT_BUILT => Self::NotBuilt,
            None => Self::Other,
        }
    }
}

/// What `result` was before its policy, where that is not stored, as in 0.1.0's details. A doubt of the grader that
/// a review settled stays settled until the next run.
pub(crate) fn before_policy(mut result: Submission) -> Automatic {
    let mut patched = Patched::No;
    // What a misnamed file costs is part of the automatic score.
    for made in result.adjustments.extract_if(.., |made| made.kind != "misnamed") {
        let item = result.items.iter_mut().find(|item| Some(&item.id) == made.item.as_ref());
        item.into_iter().for_each(|item| item.score = item.score.map(|score| score - made.change));
        patched = if made.kind == "patch" { Patched::Yes } else { patched };
    }
    result.score = result.automatic_score.take();
    result.notes.retain(|note| !["Reviewed by course staff.", "The deadline was "].iter().any(|s| note.starts_with(s)));
    if result.score.is_none() {
        result.status = Status::GraderError;
    } else if let Some(reason) = result.reason.take_if(|_| result.status == Status::NeedsReview) {
        let ours: Vec<Doubt> = reason.lines().map(Doubt::of).take_while(|doubt| *doubt != Doubt::Other).collect();
        result.reason = reason.splitn(ours.len() + 1, '\n').nth(ours.len()).map(Into::into);
        for doubt in ours {
            match doubt {
                Doubt::Patch(why) => patched = Patched::Failed(why.into()),
                Doubt::NotBuilt => result.status = Status::BuildFailed,
                _ => {}
            }
        }
        result.status = if result.reason.is_none() { Status::Graded } else { result.status };
    }
    Automatic { result, patched }
}
