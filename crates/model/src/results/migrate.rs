//! Brings the results and details of earlier releases up to date, as they are loaded.
//!
//! Those releases stored some facts only as sentences. This is the one place that reads such sentences back. The
//! texts below are what was released, so they stay as they are when today's messages are reworded.

use super::{AdjustmentKind, Automatic, Detail, Doubt, DoubtKind, Patched, Results, Status, Submission};

const NOT_BUILT: &str = "The program could not be built:";
const PATCH_NOT_USED: &str = "The stored patch was not used: ";
const QUESTION: &str = "Course staff will decide whether ";
const NOT_FOLLOWED: &str = "The program could not be followed in the case ";
/// The starts of the notes that a policy added to a result.
const POLICY_NOTES: [&str; 2] = ["Reviewed by course staff.", "The deadline was "];

/// Brings a `results.json` up to date.
pub fn results(results: &mut Results) {
    results.submissions.iter_mut().for_each(add_doubts);
}

/// Brings a submission's details up to date.
pub fn detail(detail: &mut Detail) {
    scores(&mut detail.result, &mut detail.automatic);
    if detail.result.status == Status::GraderError && detail.fault_case.is_none() {
        let named = detail.result.reason.as_deref().and_then(|reason| reason.split_once("case `")?.1.split_once('`'));
        detail.fault_case = named.map(|(case, _)| case.into());
    }
}

/// Brings only a detail's `result` and `automatic` up to date, for a caller that loads no other field.
pub fn scores(result: &mut Submission, automatic: &mut Option<Box<Automatic>>) {
    add_doubts(result);
    match automatic {
        Some(automatic) => {
            add_doubts(&mut automatic.result);
            move_answers_into(&mut automatic.result, result);
        }
        None => *automatic = before_policy(result.clone()).beside(result),
    }
}

/// The second release applied answers with the rest of the policy. Today they are part of the `automatic` result, so
/// what they did to the `last` result is carried over.
fn move_answers_into(automatic: &mut Submission, last: &Submission) {
    // Today's policy may add the questions of a repair after the program's own.
    if last.questions.starts_with(&automatic.questions) {
        return;
    }
    for made in last.adjustments.iter().filter(|made| made.kind == AdjustmentKind::Answer) {
        if let Some(item) = automatic.items.iter_mut().find(|item| Some(&item.id) == made.item.as_ref()) {
            item.score = item.score.map(|score| score + made.change);
        }
        automatic.score = automatic.score.map(|score| score + made.change);
        automatic.adjustments.push(made.clone());
    }
    automatic.questions.clone_from(&last.questions);
    automatic.mistakes.clone_from(&last.mistakes);
    automatic.failed_cases.clone_from(&last.failed_cases);
    automatic.retain_doubts(|doubt| match &doubt.kind {
        DoubtKind::Question { id } => last.questions.iter().any(|it| it.id == *id && it.same.is_none()),
        _ => true,
    });
}

/// Rebuilds `doubts` from `reason`. The first two releases stored only the reason, with one line for each doubt.
fn add_doubts(result: &mut Submission) {
    if result.status != Status::NeedsReview || !result.doubts.is_empty() {
        return;
    }
    let mut doubts: Vec<Doubt> = Vec::new();
    let mut lines = result.reason.as_deref().unwrap_or("").lines();
    while let Some(line) = lines.next() {
        if line == NOT_BUILT {
            doubts.push(Doubt::new(DoubtKind::NotBuilt, lines.by_ref().collect::<Vec<_>>().join("\n")));
        } else if !line.starts_with(QUESTION) {
            doubts.push(Doubt::new(kind_of(line), line));
        }
    }
    let open = result.questions.iter().filter(|question| question.same.is_none());
    doubts.extend(open.map(|question| question.doubt()));
    if doubts.is_empty() {
        doubts.push(Doubt::unsure(result.reason.clone().unwrap_or_default()));
    }
    result.doubts = doubts;
}

fn kind_of(line: &str) -> DoubtKind {
    if line.starts_with(PATCH_NOT_USED) {
        DoubtKind::PatchNotUsed
    } else if line.ends_with("is graded by hand and has no grade yet.") {
        DoubtKind::NoGrade
    } else if line.starts_with("The submission has changed since its") {
        DoubtKind::FilesChanged
    } else if line.starts_with("Marked late by the LMS") {
        DoubtKind::LateWithoutTime
    } else {
        // Such a line quotes the case, and then the prompt.
        let prompt = line.strip_prefix(NOT_FOLLOWED).and_then(|rest| rest.split('`').nth(3));
        DoubtKind::Unsure { prompt: prompt.map(Into::into) }
    }
}

/// The first release did not store what a result was before its policy, so this takes the policy's changes back.
/// A doubt of the grader that a review settled stays settled until the next run.
fn before_policy(mut result: Submission) -> Automatic {
    let is_automatic = |kind| matches!(kind, AdjustmentKind::Misnamed | AdjustmentKind::Answer);
    let mut patched = Patched::No;
    for made in result.adjustments.extract_if(.., |made| !is_automatic(made.kind)) {
        if let Some(item) = result.items.iter_mut().find(|item| Some(&item.id) == made.item.as_ref()) {
            item.score = item.score.map(|score| score - made.change);
        }
        if made.kind == AdjustmentKind::Patch {
            patched = Patched::Yes;
        }
    }
    if let Some(doubt) = result.doubts.iter().find(|doubt| doubt.kind == DoubtKind::PatchNotUsed) {
        let why = doubt.message.strip_prefix(PATCH_NOT_USED).unwrap_or(&doubt.message);
        patched = Patched::Failed(why.strip_suffix('.').unwrap_or(why).into());
    }
    result.notes.retain(|note| !POLICY_NOTES.iter().any(|start| note.starts_with(start)));
    result.retain_doubts(|doubt| {
        matches!(doubt.kind, DoubtKind::Unsure { .. } | DoubtKind::Question { .. } | DoubtKind::NotBuilt)
    });
    result.score = result.automatic_score.take();
    if result.score.is_none() {
        result.status = Status::GraderError;
    }
    Automatic::new(result, patched)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::points::Points;

    fn migrated(status: Status, reason: &str) -> Detail {
        let score = (status != Status::GraderError).then_some(Points::ZERO);
        let result =
            Submission { status, score, automatic_score: score, reason: Some(reason.into()), ..Submission::default() };
        let mut stored = Detail { result, ..Detail::default() };
        detail(&mut stored);
        stored
    }

    #[test]
    fn each_released_sentence_becomes_its_doubt() {
        let reason = "“Style” is graded by hand and has no grade yet.\n\
            The submission has changed since its override was written.\n\
            The stored patch was not used: a.py has changed.\n\
            Marked late by the LMS, which gives no time. No late penalty is taken yet.\n\
            The program could not be built:\na.py:2: error\n  Marked late by the LMS";
        let Detail { result, automatic, .. } = migrated(Status::NeedsReview, reason);
        use DoubtKind::*;
        let kinds = result.doubts.iter().map(|doubt| doubt.kind.clone());
        assert!(kinds.eq([NoGrade, FilesChanged, PatchNotUsed, LateWithoutTime, NotBuilt]));
        let Automatic { result, patched, .. } = *automatic.unwrap();
        assert_eq!(patched, Patched::Failed("a.py has changed".into()));
        assert_eq!(result.status, Status::BuildFailed);
        assert_eq!(result.reason.unwrap(), "a.py:2: error\n  Marked late by the LMS");
    }

    #[test]
    fn the_prompt_of_a_doubt_and_the_case_of_a_fault_are_recovered() {
        let reason = "The program could not be followed in the case `win`: it keeps asking `Name?`.";
        let unsure = migrated(Status::NeedsReview, reason);
        assert_eq!(unsure.result.doubts, [Doubt::new(DoubtKind::Unsure { prompt: Some("Name?".into()) }, reason)]);
        assert_eq!(unsure.automatic, None);
        let fault = migrated(Status::GraderError, "in turn 1 of the case `secret`, the referee crashed");
        assert_eq!(fault.fault_case.as_deref(), Some("secret"));
    }
}
