//! The ruling that the score of a repaired copy counts, less a cost.

use serde::Deserialize;
use toml::Spanned;

use super::Pin;
use super::amount::Amount;
use super::file::Id;
use super::load::{Loader, once};
use super::sources::Source;
use crate::model::points::Points;
use crate::model::results::{Adjustment, AdjustmentKind, RubricItem, Submission};
use crate::support::error::Result;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct RepairEntry {
    /// Without one, it holds for all programs that do not build.
    student: Option<Spanned<Id>>,
    #[serde(default)]
    penalty: Amount,
    #[serde(default)]
    comment: String,
    files: Option<String>,
}

#[derive(Debug)]
pub(super) struct Counted {
    penalty: Amount,
    comment: String,
    pub pin: Pin,
}

impl Loader<'_> {
    pub fn repair(&mut self, toml: &Source, entry: &Spanned<RepairEntry>) -> Result<()> {
        let (place, RepairEntry { student, penalty, comment, files }) = (toml.at(entry), entry.get_ref());
        let id = student.as_ref().map(|id| id.get_ref().text());
        let pin =
            self.pin(&[id.as_deref().unwrap_or(""), "repair", comment], files.as_deref().filter(|_| id.is_some()));
        let counted = Counted { penalty: *penalty, comment: comment.clone(), pin };
        match id {
            Some(id) => once(&mut self.student(&id, place)?.repair, counted, place, "repair"),
            None if self.policy.repair.replace(counted).is_none() => Ok(()),
            None => Err(place.error("this is a second [[repair]] for all").help("keep one of the two")),
        }
    }
}

impl Counted {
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
