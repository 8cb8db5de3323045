//! One verdict for each criterion. Points are worked out from verdicts alone, so what was not checked earns none.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::Evidence;
use crate::compare::{Compared, Degree};
use crate::model::assignment::{Assignment, Criterion, CriterionId};
use crate::model::results::Finding;
use crate::support::error::{Error, Result};

/// What all the evidence says of one criterion.
#[derive(Debug, Clone)]
pub enum Verdict<'a> {
    Passed,
    /// `case` is the shortest of those that show the mistake at its worst, a visible one first.
    FailedIn {
        case: &'a str,
        degree: Degree,
    },
    /// The source, a suite or a tool shows these faults.
    Found(&'a [Finding]),
    /// The check ran but could not decide. The text says why.
    CannotCheck(String),
}

/// A verdict for every criterion of an assignment: there is no way to make one that lacks any.
pub struct Verdicts<'a>(BTreeMap<CriterionId, Verdict<'a>>);

impl<'a> Verdicts<'a> {
    /// A criterion that the evidence does not cover, in any one of its cases, is a fault of the grader.
    pub fn of(assignment: &'a Assignment, evidence: &'a Evidence) -> Result<Self> {
        let each = assignment.criteria().map(|(id, criterion)| {
            let verdict = verdict(assignment, evidence, id, criterion).ok_or_else(|| {
                let item = &assignment.items[id.item].id;
                Error::grader(format!("a criterion of the item `{item}` was not checked, so there is no score"))
                    .help("this is a bug in framegrade; please report it with the assignment")
            })?;
            Ok((id, verdict))
        });
        each.collect::<Result<_>>().map(Self)
    }

    /// As if all that the evidence does not cover had passed. Only [`super::at_best`] uses this, and never for a grade.
    pub fn at_best(assignment: &'a Assignment, evidence: &'a Evidence) -> Self {
        let or_passed = |(id, criterion)| (id, verdict(assignment, evidence, id, criterion).unwrap_or(Verdict::Passed));
        Self(assignment.criteria().map(or_passed).collect())
    }

    pub fn iter(&self) -> impl Iterator<Item = (CriterionId, &Verdict<'a>)> {
        self.0.iter().map(|(id, verdict)| (*id, verdict))
    }
}

fn verdict<'a>(
    assignment: &Assignment,
    evidence: &'a Evidence,
    id: CriterionId,
    criterion: &'a Criterion,
) -> Option<Verdict<'a>> {
    if !criterion.check.is_played() {
        return Some(match evidence.findings.get(&id)? {
            Ok(findings) if findings.is_empty() => Verdict::Passed,
            Ok(findings) => Verdict::Found(findings),
            Err(why) => Verdict::CannotCheck(why.clone()),
        });
    }
    let failures = criterion.cases.iter().filter_map(|case| {
        let compared = evidence.cases.get(case.as_str())?;
        let degree = compared.differences.get(&id)?.0.degree;
        let is_hidden = assignment.cases.get(case.as_str()).is_some_and(|case| case.hidden);
        let losses = compared.losses.get(&id).into_iter().flatten();
        let lost = (1e9 * losses.clone().map(|(loss, _)| loss.share).sum::<f64>()) as u64;
        let is_open = losses.into_iter().any(|(loss, _)| loss.is_open);
        let rank = (Reverse((lost, degree)), is_hidden, is_open, compared.length);
        Some((rank, Verdict::FailedIn { case, degree }))
    });
    if let Some((_, failed)) = failures.min_by_key(|(rank, _)| *rank) {
        return Some(failed);
    }
    let runs: Vec<&Compared> =
        criterion.cases.iter().map(|case| evidence.cases.get(case.as_str())).collect::<Option<_>>()?;
    let (passing, others): (Vec<&Compared>, Vec<&Compared>) = runs.iter().partition(|run| run.passed.contains(&id));
    let reasons: Vec<&&str> = others.iter().map(|run| run.unchecked.get(&id)).collect::<Option<_>>()?;
    if passing.is_empty() {
        return Some(Verdict::CannotCheck(format!("In its cases, {}", reasons.first()?)));
    }
    Some(Verdict::Passed)
}
