//! Special cases in a class that only a person can decide: students who are not on the roster, several attempts,
//! misnamed files, and identical submissions.

use std::collections::{BTreeMap, BTreeSet};

use crate::model::results::{MISNAMED, Submission};

/// Sets of submissions whose own sources are the same byte for byte, whatever their file names. A set is left out if
/// all its submissions come from one student group.
pub fn identical(submissions: &[Submission]) -> Vec<Vec<&Submission>> {
    let mut by_work: BTreeMap<&String, Vec<&Submission>> = BTreeMap::new();
    for (key, submission) in submissions.iter().filter_map(|one| Some((one.work_key.as_ref()?, one))) {
        by_work.entry(key).or_default().push(submission);
    }
    let authors = |same: &[&Submission]| {
        same.iter().map(|one| one.student.group.as_ref().unwrap_or(&one.id)).collect::<BTreeSet<_>>().len()
    };
    let mut sets: Vec<Vec<&Submission>> = by_work.into_values().filter(|same| authors(same) > 1).collect();
    sets.sort_by_key(|same| &same[0].id);
    sets
}

/// A title and its lines for each kind of exception that the class has.
pub fn sections(submissions: &[Submission]) -> Vec<(String, Vec<String>)> {
    let higher = submissions.iter().filter_map(|submission| {
        let (counted, best) = submission.higher_attempt()?;
        let (score, other) = (super::table::figure(counted.score), super::table::figure(best.score));
        let when = if best.when.is_empty() { String::new() } else { format!(" ({})", best.when) };
        Some(format!(
            "{}: attempt {}{when} would score {other}; attempt {} counts, with {score}",
            submission.id, best.number, counted.number
        ))
    });
    let misnamed = |taken: bool| {
        let each =
            submissions.iter().flat_map(|submission| submission.misnamed.iter().map(move |one| (&submission.id, one)));
        each.filter(|(_, one)| one.taken == taken)
            .map(|(id, one)| format!("{id}: {} for {}", one.file, one.wanted))
            .collect()
    };
    let same = identical(submissions)
        .into_iter()
        .map(|same| same.iter().map(|one| one.id.as_str()).collect::<Vec<_>>().join(", "));
    let is_listed = |one: &&Submission| one.student.id.is_some() || !one.student.members.is_empty();
    let has_roster = submissions.iter().any(|one| one.student.id.is_some());
    let strangers = submissions.iter().filter(|one| has_roster && !is_listed(one)).map(super::overview::label);
    let all: [(String, Vec<String>); 5] = [
        ("Handed in, but not found on the roster".into(), strangers.collect()),
        (
            "Another attempt would score higher; [[counts]] with `student` and `attempt` chooses one".into(),
            higher.collect(),
        ),
        (
            format!(
                "Misnamed, and not graded; a [[ruling]] with mistake = \"{MISNAMED}\" and accept = true grades them"
            ),
            misnamed(false),
        ),
        ("Misnamed, and graded under the required name".into(), misnamed(true)),
        ("The same source, byte for byte, starter files apart".into(), same.collect()),
    ];
    all.into_iter().filter(|(_, lines)| !lines.is_empty()).collect()
}
