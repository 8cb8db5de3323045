//! The deduction for differences of wording. It is charged once, however many there are.

use std::collections::HashSet;

use super::Evidence;
use super::ledger::Ledger;
use crate::model::assignment::{Assignment, Check};
use crate::model::points::Points;
use crate::model::results::{Finding, ItemScore, Mistake, Submission};
use crate::support::escape::{count, quote};
use crate::support::lookalike;
use crate::values::Reworded;

/// The name of the mistake's criterion, which the rubric does not have.
const WORDING: &str = "wording";
const MOST_SHOWN: usize = 8;

/// Takes the wording's share from what the values have earned.
pub fn charge(assignment: &Assignment, evidence: &Evidence, ledger: &Ledger<'_>, result: &mut Submission) {
    let mut differences: Vec<(bool, &Reworded)> = Vec::new();
    for (case, compared) in &evidence.cases {
        differences.extend(compared.wording.values().flatten().map(|it| (assignment.is_hidden(case), it)));
    }
    let costs = costs(assignment, ledger);
    if !differences.is_empty() {
        tell(assignment, &differences, &costs, result);
    }
}

/// For each item, its part of the cost as `score`. They are rounded so that the sum is right.
fn costs(assignment: &Assignment, ledger: &Ledger<'_>) -> Vec<ItemScore> {
    let mut so_far = Points::ZERO;
    let costs = assignment.items.iter().enumerate().map(|(index, item)| {
        let values = assignment
            .criteria()
            .filter(|(id, it)| id.item == index && matches!(it.check, Check::Values | Check::Calls));
        let before = so_far;
        so_far += values.map(|(id, criterion)| criterion.points - ledger.cost(id)).sum();
        let score = Some(assignment.wording_cost(so_far) - assignment.wording_cost(before));
        ItemScore { id: item.id.to_string(), score, max_score: item.points }
    });
    costs.filter(|cost| cost.score > Some(Points::ZERO)).collect()
}

fn sentence(difference: &Reworded) -> String {
    match (&difference.expected, &difference.actual) {
        (Some(a), Some(b)) => format!("Expected {}, and yours is {}{}.", quote(a), quote(b), lookalike::note(a, b)),
        (Some(a), None) => format!("Expected {}, which your program leaves out.", quote(a)),
        (None, b) => format!("Your program also prints {}.", quote(b.as_deref().unwrap_or_default())),
    }
}

fn tell(assignment: &Assignment, differences: &[(bool, &Reworded)], costs: &[ItemScore], result: &mut Submission) {
    let mut seen = HashSet::new();
    let visible: Vec<&Reworded> =
        differences.iter().filter(|(hidden, it)| !hidden && seen.insert(&it.key)).map(|(_, it)| *it).collect();
    let mut lines: Vec<String> = visible.iter().take(MOST_SHOWN).map(|it| sentence(it)).collect();
    lines.extend(
        (visible.len() > MOST_SHOWN).then(|| format!("And {} more.", count(visible.len() - MOST_SHOWN, "line"))),
    );
    lines.extend(visible.is_empty().then(|| "The wording differs in a hidden case.".into()));
    if costs.is_empty() && result.score == Some(Points::ZERO) {
        return;
    }
    if costs.is_empty() {
        return result
            .notes
            .push(format!("The wording differs from what is expected. That costs nothing.\n{}", lines.join("\n")));
    }
    let mistake = Mistake {
        criterion: WORDING.into(),
        title: "The wording differs".into(),
        summary: lines[0].clone(),
        hint: Some("All differences of wording together cost this much, once.".into()),
        findings: lines.into_iter().map(|message| Finding { message, ..Finding::default() }).collect(),
        ..Mistake::default()
    };
    super::share::take(assignment, costs, mistake, result);
}
