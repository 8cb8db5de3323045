//! Turns an automatic score into the final one: rulings, items' overrides, penalties, then the total's override.

use super::late::Lateness;
use super::{Change, Override, Personal, Pin, Policy, ruling};
use crate::model::points::Points;
use crate::model::results::{Adjustment, RubricItem, Status, Submission};

/// What became of a student's stored patch.
#[derive(Debug, Clone, Default)]
pub(crate) enum Patched {
    #[default]
    No,
    Yes,
    /// It does not fit; why.
    Failed(String),
}

/// A result that is being adjusted.
struct Adjusting<'a> {
    result: &'a mut Submission,
    /// Why the score is provisional.
    doubts: Vec<String>,
}

impl Policy {
    /// Adjusts an automatic result, whose id, student and files' key are set.
    pub(crate) fn apply(&self, result: &mut Submission, patched: &Patched, rubric: &[RubricItem]) {
        let nothing = Personal::default();
        let personal = self.students.get(&result.id).unwrap_or(&nothing);
        let total = personal.overrides.iter().find(|o| o.item.is_none() && matches!(o.change, Change::Set(_)));
        result.automatic_score = result.score;
        if result.score.is_none() && total.is_none() {
            return;
        }
        let mut adjusting = Adjusting { result, doubts: Vec::new() };
        if adjusting.result.score.is_some() {
            self.adjust(&mut adjusting, personal, patched, rubric);
        }
        if let Some(total) = total {
            adjusting.doubts.clear();
            adjusting.overrule(total, rubric);
            adjusting.settle();
        }
        if let Some(reviewed) = &personal.reviewed
            && adjusting.is_current(&reviewed.pin, "review")
        {
            adjusting.settle();
            adjusting.result.notes.push(format!("Reviewed by course staff. {}", reviewed.comment).trim().into());
        }
        adjusting.finish();
    }

    fn adjust(&self, adjusting: &mut Adjusting, personal: &Personal, patched: &Patched, rubric: &[RubricItem]) {
        let maximum: Points = rubric.iter().map(|item| item.points).sum();
        for refund in ruling::refunds(&self.rulings, &adjusting.result.mistakes) {
            adjusting.add(refund);
        }
        for item in rubric {
            let own: Vec<&Override> = personal.overrides.iter().filter(|o| o.item.as_ref() == Some(&item.id)).collect();
            if item.by_hand && item.points > Points::ZERO && own.is_empty() {
                adjusting.doubts.push(format!("“{}” is graded by hand and has no grade yet.", item.title));
            }
            own.into_iter().for_each(|change| adjusting.overrule(change, rubric));
        }
        for bonus in personal.overrides.iter().filter(|o| o.item.is_none() && matches!(o.change, Change::Add(_))) {
            adjusting.overrule(bonus, rubric);
        }
        match (&personal.patch, patched) {
            (Some(patch), Patched::Yes) => {
                adjusting.is_current(&patch.pin, "patch");
                let comment = format!("Graded with a repair by course staff. {}", patch.comment);
                adjusting.take("patch", patch.penalty.times(1, maximum), comment);
            }
            (_, Patched::Failed(why)) => adjusting.doubts.push(format!("The stored patch was not used: {why}.")),
            _ => {}
        }
        let Some(late) = &self.late else { return };
        if let Some(extension) = &personal.extension {
            adjusting.result.notes.push(self.describe(extension));
        }
        match late.judge(&adjusting.result.student, personal) {
            Lateness::OnTime => {}
            Lateness::Late(periods, why) => {
                adjusting.take("late", late.cost(periods, adjusting.score(None), maximum), why)
            }
            Lateness::Unknown(why) => adjusting.doubts.push(why.into()),
        }
    }
}

impl Adjusting<'_> {
    /// The score so far of an item, or the total.
    fn score(&self, item: Option<&String>) -> Points {
        let of_item = |id| self.result.items.iter().find(|item| item.id == id).and_then(|item| item.score);
        item.map_or(self.result.score, |id| of_item(id.as_str())).unwrap_or_default()
    }

    /// Makes an adjustment, as far as it leaves no score below zero.
    fn add(&mut self, mut adjustment: Adjustment) {
        adjustment.change = adjustment.change.max(-self.score(adjustment.item.as_ref()));
        if let Some(item) = self.result.items.iter_mut().find(|item| Some(&item.id) == adjustment.item.as_ref()) {
            item.score = Some(item.score.unwrap_or_default() + adjustment.change);
        }
        self.result.score = Some(self.score(None) + adjustment.change);
        self.result.adjustments.push(adjustment);
    }

    fn take(&mut self, kind: &str, cost: Points, comment: String) {
        self.add(Adjustment { kind: kind.into(), item: None, change: -cost, comment: comment.trim().into() });
    }

    fn overrule(&mut self, by: &Override, rubric: &[RubricItem]) {
        let by_hand = rubric.iter().any(|item| item.by_hand && Some(&item.id) == by.item.as_ref());
        self.is_current(&by.pin, if by_hand { "grade by hand" } else { "override" });
        let change = match by.change {
            Change::Set(score) => score - self.score(by.item.as_ref()),
            Change::Add(points) => points,
        };
        let kind = if by_hand { "hand-graded" } else { "override" };
        self.add(Adjustment { kind: kind.into(), item: by.item.clone(), change, comment: by.comment.clone() });
    }

    /// Whether a decision was made for these very files. If not, the score is in doubt.
    fn is_current(&mut self, pin: &Pin, what: &str) -> bool {
        let current = pin.files.as_ref().is_none_or(|files| self.result.files_key.starts_with(files));
        let doubt = format!("The submission has changed since its {what} was written.");
        if !current && !self.doubts.contains(&doubt) {
            self.doubts.push(doubt);
        }
        current
    }

    /// A person has answered whatever the grader was unsure of.
    fn settle(&mut self) {
        if matches!(self.result.status, Status::NeedsReview | Status::GraderError) {
            (self.result.status, self.result.reason) = (Status::Graded, None);
        }
    }

    fn finish(mut self) {
        if self.doubts.is_empty() {
            return;
        }
        if self.result.status == Status::BuildFailed {
            self.doubts.push("The program could not be built:".into());
        }
        self.doubts.extend(self.result.reason.take());
        (self.result.status, self.result.reason) = (Status::NeedsReview, Some(self.doubts.join("\n")));
    }
}
