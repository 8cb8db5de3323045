//! The ruling that the score of a repaired copy counts, less a cost.

use super::amount::Amount;
use super::pin::Pin;
use crate::model::points::Points;
use crate::model::results::{Adjustment, AdjustmentKind, RubricItem, Submission};

#[derive(Debug)]
pub(super) struct RepairRuling {
    pub penalty: Amount,
    pub comment: String,
    pub pin: Pin,
}

impl RepairRuling {
    /// What brings each item to the repaired copy's score, and then the cost; nothing, unless the student gains by it.
    /// What a ruling gave back is neither given again nor taken away.
    pub fn adjustments(&self, result: &Submission, rubric: &[RubricItem]) -> Vec<Adjustment> {
        let Some(repair) = &result.repair else { return Vec::new() };
        let places: Vec<String> = repair.edits.iter().map(|edit| format!("{}:{}", edit.file, edit.line)).collect();
        let scored = format!("As scored after a small repair at {}.", places.join(" and "));
        let adjustment = |item, change, comment| Adjustment { kind: AdjustmentKind::Repair, item, change, comment };
        let changes = result.items.iter().filter_map(|own| {
            let change = repair.items.iter().find(|item| item.id == own.id)?.score? - own.score?;
            let refunded = result.adjustments.iter().any(|made| made.item.as_ref() == Some(&own.id));
            let counts = change > Points::ZERO || (change < Points::ZERO && !refunded);
            counts.then(|| adjustment(Some(own.id.clone()), change, scored.clone()))
        });
        let mut all: Vec<Adjustment> = changes.collect();
        let cost = self.penalty.times(1, rubric.iter().map(|item| item.points).sum());
        if all.iter().map(|made| made.change).sum::<Points>() <= cost {
            return Vec::new();
        }
        all.push(adjustment(None, -cost, format!("The cost of the repair. {}", self.comment).trim().into()));
        all
    }
}
