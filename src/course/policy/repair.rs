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

/// What brings each item of `result` to the repaired copy's score.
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

/// The mistakes of a program whose repair counts: those of the repaired copy, and then at no cost those that it mends.
pub(super) fn mistakes(repair: &Repair, own: &[Mistake]) -> Vec<Mistake> {
    let same = |a: &Mistake, b: &Mistake| a.signature == b.signature;
    // Only the program's own runs are stored, so only its own mistakes can be shown in them.
    let remaining = repair.mistakes.iter().cloned().map(|left| match own.iter().find(|own| same(own, &left)) {
        Some(own) => Mistake { cost: left.cost, unchecked: left.unchecked, item: left.item, ..own.clone() },
        None => Mistake { at: None, ..left },
    });
    let mended = own.iter().filter(|own| !repair.mistakes.iter().any(|left| same(own, left)));
    remaining.chain(mended.map(|own| Mistake { cost: Points::ZERO, unchecked: Vec::new(), ..own.clone() })).collect()
}
