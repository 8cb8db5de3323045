//! What a class's results say as a whole: who needs a look, and which mistakes are common.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use crate::model::points::Points;
use crate::model::results::{AdjustmentKind, Mistake, Results, RubricItem, Status, Submission};

/// A case is suspect if `NEARLY_ALL` percent of the programs that ran, and `AT_LEAST` programs, fail it in the same
/// way.
const NEARLY_ALL: usize = 80;
const AT_LEAST: usize = 4;
/// A score is near zero up to this percentage of the points that the grader gives.
const NEAR_ZERO: i64 = 20;

/// The submissions that need a person's attention for the same reason.
pub struct ReviewGroup<'a> {
    pub status: Status,
    pub why: &'a str,
    pub who: Vec<&'a Submission>,
}

/// The submissions that missed one criterion, grouped by how they missed it.
pub struct MissedCriterion<'a> {
    pub count: usize,
    /// The commonest first; never empty.
    pub ways: Vec<MistakeGroup<'a>>,
}

/// The submissions that missed a criterion in the same way.
pub struct MistakeGroup<'a> {
    /// The mistake of the first submission in `who`.
    pub mistake: &'a Mistake,
    pub who: Vec<&'a Submission>,
}

/// A student's id, with their name if that is known.
pub fn label(submission: &Submission) -> String {
    match &submission.student.name {
        Some(name) if *name != submission.id => format!("{} ({name})", submission.id),
        _ => submission.id.clone(),
    }
}

/// Whether the program was built and played, whatever the policy made of its status.
pub fn ran(submission: &Submission) -> bool {
    let earned = submission.automatic_score.is_some_and(|score| score > Points::ZERO);
    earned || !submission.mistakes.is_empty() || !submission.failed_cases.is_empty()
}

/// Whether course staff have looked at this very score, or decided on it.
pub fn was_seen(submission: &Submission) -> bool {
    submission.reviewed
        || submission.excused
        || submission
            .adjustments
            .iter()
            .any(|made| matches!(made.kind, AdjustmentKind::Override | AdjustmentKind::Repair))
}

/// Whether a program earned next to nothing, and nobody has looked at it yet. Such a score may mean that the grader
/// misread the program.
pub fn is_near_zero(submission: &Submission, rubric: &[RubricItem]) -> bool {
    let automatic = || submission.items.iter().zip(rubric).filter(|(_, item)| !item.by_hand).map(|(own, _)| own);
    let most: Points = automatic().map(|item| item.max_score).sum();
    let earned: Option<Points> = automatic().map(|item| item.score).sum();
    most > Points::ZERO && earned.is_some_and(|earned| earned <= most.share(NEAR_ZERO, 100)) && !was_seen(submission)
}

/// The first line of a compiler's message that states an error. It skips context such as `In function 'main':`.
pub fn first_error(message: &str) -> &str {
    let says_what = |line: &&str| line.to_lowercase().contains("error") || line.contains("undefined reference");
    message.lines().find(says_what).or(message.lines().next()).unwrap_or("")
}

/// Faults of the grader first, then provisional scores, then failed builds, then scores near zero.
pub fn review_groups(results: &Results) -> Vec<ReviewGroup<'_>> {
    let mut by_reason: BTreeMap<(u8, &str), ReviewGroup> = BTreeMap::new();
    for submission in &results.submissions {
        let (status, reason) = (submission.status, submission.reason.as_deref().unwrap_or("").trim());
        let (rank, why) = match status {
            Status::Graded if is_near_zero(submission, &results.rubric) => (3, "The score is near zero."),
            Status::Graded | Status::Missing => continue,
            Status::GraderError => (0, reason),
            Status::NeedsReview => (1, reason),
            Status::BuildFailed if was_seen(submission) => continue,
            Status::BuildFailed => (2, first_error(reason)),
        };
        by_reason.entry((rank, why)).or_insert(ReviewGroup { status, why, who: Vec::new() }).who.push(submission);
    }
    let mut looks: Vec<_> = by_reason.into_iter().collect();
    looks.sort_by_key(|((rank, _), look)| (*rank, look.who.len() > 1, &look.who[0].id));
    looks.into_iter().map(|(_, look)| look).collect()
}

/// The class's mistakes by criterion and signature, the commonest first.
pub fn mistakes(submissions: &[Submission]) -> Vec<MissedCriterion<'_>> {
    let mut by_criterion: BTreeMap<(&str, &str), BTreeMap<&str, MistakeGroup>> = BTreeMap::new();
    for submission in submissions {
        for mistake in &submission.mistakes {
            let item = if mistake.is_spread() { "" } else { mistake.item.as_str() };
            let ways = by_criterion.entry((item, &mistake.criterion)).or_default();
            let way = ways.entry(mistake.signature.as_str()).or_insert(MistakeGroup { mistake, who: Vec::new() });
            if way.who.last().is_none_or(|last| last.id != submission.id) {
                way.who.push(submission);
            }
        }
    }
    let groups = by_criterion.into_values().map(|ways| {
        let mut ways: Vec<MistakeGroup> = ways.into_values().collect();
        ways.sort_by_key(|way| Reverse(way.who.len()));
        let students: BTreeSet<&str> = ways.iter().flat_map(|way| &way.who).map(|s| s.id.as_str()).collect();
        MissedCriterion { count: students.len(), ways }
    });
    let mut groups: Vec<MissedCriterion> = groups.collect();
    groups.sort_by_key(|group| Reverse(group.count));
    groups
}

/// A sentence on each case that nearly everyone fails in the same way.
pub fn suspect_cases(submissions: &[Submission]) -> Vec<String> {
    let ran = submissions.iter().filter(|submission| ran(submission)).count();
    let suspect = |way: &MistakeGroup| {
        let (count, Mistake { item, criterion, case, .. }) = (way.who.len(), way.mistake);
        let case = case.as_ref().filter(|_| count >= AT_LEAST && count * 100 >= ran * NEARLY_ALL)?;
        Some(format!(
            "{count} of {ran} programs fail the case {case} in the same way ({item}.{criterion}); \
             the case or the spec may be wrong"
        ))
    };
    mistakes(submissions).iter().flat_map(|group| &group.ways).filter_map(suspect).collect()
}
