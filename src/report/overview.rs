//! What a class's results say as a whole: who needs a look, and which mistakes are common.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use crate::model::points::Points;
use crate::model::results::{Mistake, Status, Submission};

/// A case is suspect when this percentage of the programs that ran, and at least so many, fail it in one way.
const NEARLY_ALL: usize = 80;
const AT_LEAST: usize = 4;

/// Those who need a look for one reason.
pub(super) struct Look<'a> {
    pub status: Status,
    pub why: &'a str,
    pub who: Vec<&'a Submission>,
}

/// Those who missed one criterion.
pub(super) struct Group<'a> {
    pub count: usize,
    /// The commonest first; never empty.
    pub ways: Vec<Way<'a>>,
}

/// Those who missed it in one way.
pub(super) struct Way<'a> {
    /// As the first of them made it.
    pub mistake: &'a Mistake,
    pub who: Vec<&'a Submission>,
}

/// A student's id, with their name if that is known.
pub(super) fn label(submission: &Submission) -> String {
    match &submission.student.name {
        Some(name) if *name != submission.id => format!("{} ({name})", submission.id),
        _ => submission.id.clone(),
    }
}

/// Whether the program was built and played, whatever the policy made of its status.
pub(super) fn ran(submission: &Submission) -> bool {
    let earned = submission.automatic_score.is_some_and(|score| score > Points::ZERO);
    earned || !submission.mistakes.is_empty() || !submission.failed_cases.is_empty()
}

/// Faults of the grader first, then provisional scores, then failed builds.
pub(super) fn looks(submissions: &[Submission]) -> Vec<Look<'_>> {
    let mut by_reason: BTreeMap<(u8, &str), Look> = BTreeMap::new();
    for submission in submissions {
        let (status, reason) = (submission.status, submission.reason.as_deref().unwrap_or("").trim());
        let (rank, why) = match status {
            Status::Graded | Status::Missing => continue,
            Status::GraderError => (0, reason),
            Status::NeedsReview => (1, reason),
            // A compiler starts with where it was, and only then says what is wrong.
            Status::BuildFailed => {
                let error = reason.lines().find(|line| line.to_lowercase().contains("error"));
                (2, error.or(reason.lines().next()).unwrap_or(""))
            }
        };
        by_reason.entry((rank, why)).or_insert(Look { status, why, who: Vec::new() }).who.push(submission);
    }
    let mut looks: Vec<_> = by_reason.into_iter().collect();
    looks.sort_by_key(|((rank, _), look)| (*rank, look.who.len() > 1, &look.who[0].id));
    looks.into_iter().map(|(_, look)| look).collect()
}

/// The class's mistakes by criterion and signature, the commonest first.
pub(super) fn mistakes(submissions: &[Submission]) -> Vec<Group<'_>> {
    let mut by_criterion: BTreeMap<(&str, &str), BTreeMap<&str, Way>> = BTreeMap::new();
    for submission in submissions {
        for mistake in &submission.mistakes {
            let ways = by_criterion.entry((&mistake.item, &mistake.criterion)).or_default();
            let way = ways.entry(&mistake.signature).or_insert(Way { mistake, who: Vec::new() });
            if way.who.last().is_none_or(|last| last.id != submission.id) {
                way.who.push(submission);
            }
        }
    }
    let groups = by_criterion.into_values().map(|ways| {
        let mut ways: Vec<Way> = ways.into_values().collect();
        ways.sort_by_key(|way| Reverse(way.who.len()));
        let students: BTreeSet<&str> = ways.iter().flat_map(|way| &way.who).map(|s| s.id.as_str()).collect();
        Group { count: students.len(), ways }
    });
    let mut groups: Vec<Group> = groups.collect();
    groups.sort_by_key(|group| Reverse(group.count));
    groups
}

/// A sentence on each case that nearly everyone fails in the same way.
pub(super) fn suspect_cases(submissions: &[Submission]) -> Vec<String> {
    let ran = submissions.iter().filter(|submission| ran(submission)).count();
    let suspect = |way: &Way| {
        let (count, Mistake { item, criterion, case, .. }) = (way.who.len(), way.mistake);
        let case = case.as_ref().filter(|_| count >= AT_LEAST && count * 100 >= ran * NEARLY_ALL)?;
        Some(format!(
            "{count} of {ran} programs fail the case {case} in the same way ({item}.{criterion}); \
             the case or the spec may be wrong"
        ))
    };
    mistakes(submissions).iter().flat_map(|group| &group.ways).filter_map(suspect).collect()
}
