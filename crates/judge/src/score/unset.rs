//! The deduction for a program whose output depends on uninitialised memory. It is charged once.

use super::share;
use crate::model::assignment::Assignment;
use crate::model::points::Points;
use crate::model::results::{Detail, Finding, ItemScore, Mistake};

/// The name of the mistake's criterion, which the rubric does not have.
const CRITERION: &str = "unset-memory";

/// Uninitialised memory that affects the output.
pub struct Dependence {
    /// Where it is declared or allocated, and then where it is first used.
    pub findings: Vec<Finding>,
    /// The program fails a case that it would pass if the memory held other bytes, so this mistake has already cost
    /// points.
    pub has_cost_points: bool,
}

/// Takes the assignment's share from what each item has earned. If the mistake has cost points already, in a case or as a
/// warning of the compiler, its lines are only advice.
pub fn charge_unset(assignment: &Assignment, dependences: Vec<Dependence>, detail: &mut Detail) {
    let result = &mut detail.result;
    let is_warning = |finding: &Finding| finding.message.contains("uninitialized");
    let is_charged = dependences.iter().all(|dependence| dependence.has_cost_points)
        || result.mistakes.iter().flat_map(|mistake| &mistake.findings).any(is_warning);
    let findings: Vec<Finding> = dependences.into_iter().flat_map(|dependence| dependence.findings).collect();
    // Each item's part is rounded so that the sum is right.
    let mut so_far = Points::ZERO;
    let part = |item: &ItemScore| {
        let before = so_far;
        so_far += item.score.unwrap_or_default();
        ItemScore { score: Some(assignment.unset_cost(so_far) - assignment.unset_cost(before)), ..item.clone() }
    };
    let costs: Vec<ItemScore> = result.items.iter().map(part).filter(|cost| cost.score > Some(Points::ZERO)).collect();
    match findings.first() {
        Some(first) if !is_charged && !costs.is_empty() => {
            let mistake = Mistake {
                criterion: CRITERION.into(),
                title: "The output depends on memory that was never set".into(),
                summary: first.message.clone(),
                hint: Some(
                    "Give every variable a value before you read it. This costs once, however often it happens.".into(),
                ),
                findings,
                ..Mistake::default()
            };
            share::take(assignment, &costs, mistake, result);
        }
        _ => drop(detail.advice.splice(0..0, findings)),
    }
}
