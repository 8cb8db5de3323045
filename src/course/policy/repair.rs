//! The ruling that the score of a repaired copy counts, less a cost.

use super::amount::Amount;
use super::pin::Pin;
use crate::model::points::Points;
use crate::model::results::{Adjustment, AdjustmentKind, Mistake, Repair, Submission};

#[derive(Debug, Clone)]
pub(super) struct RepairRuling {
    pub penalty: Amount,
    pub comment: String,
    pub pin: Pin,
}

impl RepairRuling {
    /// What counting the repair costs, in an assignment of `maximum` points.
    pub fn cost(&self, maximum: Points) -> Adjustment {
        let comment = format!("The cost of the repair. {}", self.comment).trim().into();
        Adjustment { kind: AdjustmentKind::Repair, item: None, change: -self.penalty.times(1, maximum), comment }
    }
}

/// The adjustments that bring each item of `result` to the score of the repaired copy.
pub(super) fn gains(repair: &Repair, result: &Submission) -> Vec<Adjustment> {
    let places: Vec<String> = repair.edits.iter().map(|edit| format!("{}:{}", edit.file, edit.line)).collect();
    let comment = format!("As scored after a small repair at {}.", places.join(" and "));
    let changes = result.items.iter().filter_map(|own| {
        let change = repair.items.iter().find(|item| item.id == own.id)?.score? - own.score?;
        let (kind, item) = (AdjustmentKind::Repair, Some(own.id.clone()));
        (change != Points::ZERO).then(|| Adjustment { kind, item, change, comment: comment.clone() })
    });
    changes.collect()
}

/// The mistakes to report for a program whose repair counts. Those of the repaired copy come first. Those that the
/// repair fixes follow, at no cost.
pub(super) fn mistakes(repair: &Repair, own: &[Mistake]) -> Vec<Mistake> {
    let same = |a: &Mistake, b: &Mistake| a.signature == b.signature;
    // The repaired copy's runs are not stored, so only a mistake that the original makes too can point into a run.
    let remaining = repair.mistakes.iter().cloned().map(|left| match own.iter().find(|own| same(own, &left)) {
        Some(own) => Mistake { cost: left.cost, unchecked: left.unchecked, item: left.item, ..own.clone() },
        None => Mistake { at: None, ..left },
    });
    let mended = own.iter().filter(|own| !repair.mistakes.iter().any(|left| same(own, left)));
    remaining.chain(mended.map(|own| Mistake { cost: Points::ZERO, unchecked: Vec::new(), ..own.clone() })).collect()
}
