//! Turns an automatic score into the final one: rulings, a repair, overrides and comments, penalties, then the total's override.

use super::checked::Policy;
use super::decisions::{Change, Override, StudentDecisions};
use super::late::Lateness;
use super::pin::Pin;
use super::ruling;
use crate::model::points::Points;
use crate::model::results::{
    Adjustment, AdjustmentKind, Automatic, Comment, Detail, Doubt, DoubtKind, Patched, RubricItem, Status, Submission,
};
use crate::support::escape::count;

/// A result that is being adjusted.
struct Adjuster<'a> {
    result: &'a mut Submission,
    /// Why the policy makes the score provisional.
    doubts: Vec<Doubt>,
    /// These files were reviewed, which confirms the decisions on earlier ones.
    reviewed: bool,
}

impl StudentDecisions {
    /// The override that sets an item, or the total: that for these files, or else the last one written.
    fn set(&self, item: Option<&String>, files_key: &str) -> Option<&Override> {
        let sets = self.overrides.iter().filter(|o| o.item.as_ref() == item && matches!(o.change, Change::Set(_)));
        sets.min_by_key(|set| !set.pin.fits(files_key))
    }

    fn added(&self, item: Option<&String>) -> impl Iterator<Item = &Override> {
        self.overrides.iter().filter(move |o| o.item.as_ref() == item && matches!(o.change, Change::Add(_)))
    }
}

impl Policy {
    /// Like [`Self::apply`], and keeps with the details what the result was before.
    pub(crate) fn apply_to(&self, detail: &mut Detail, patched: Patched, rubric: &[RubricItem]) {
        let automatic = Automatic { result: detail.result.clone(), patched };
        self.apply(&mut detail.result, &automatic.patched, rubric);
        detail.automatic = automatic.beside(&detail.result);
    }

    /// Adjusts an automatic result, whose id, student and files' key are set.
    pub(crate) fn apply(&self, result: &mut Submission, patched: &Patched, rubric: &[RubricItem]) {
        self.apply_as(self.students.get(&result.id).unwrap_or(&StudentDecisions::default()), result, patched, rubric);
    }

    pub(super) fn apply_as(
        &self,
        decisions: &StudentDecisions,
        result: &mut Submission,
        patched: &Patched,
        rubric: &[RubricItem],
    ) {
        result.handed_in = decisions.handed_in.filter(|_| result.is_last_attempt());
        let total = decisions.set(None, &result.files_key);
        let reviewed = decisions.reviewed.iter().max_by_key(|reviewed| reviewed.pin.fits(&result.files_key));
        result.automatic_score = result.score;
        let comments = decisions.comments.iter();
        result.comments = comments
            .map(|given| Comment { earlier: !given.pin.fits(&result.files_key), ..given.comment.clone() })
            .collect();
        if result.score.is_none() && total.is_none() {
            return;
        }
        result.reviewed = reviewed.is_some_and(|reviewed| reviewed.pin.fits(&result.files_key));
        let mut adjuster = Adjuster { reviewed: result.reviewed, result, doubts: Vec::new() };
        if adjuster.result.score.is_some() {
            self.adjust(&mut adjuster, decisions, patched, rubric);
        }
        if let Some(total) = total {
            adjuster.doubts.clear();
            adjuster.result.late_days.clear();
            adjuster.overrule(total, rubric);
            adjuster.settle();
        }
        if let Some(reviewed) = reviewed
            && adjuster.is_current(&reviewed.pin, "review")
        {
            adjuster.settle();
            adjuster.result.notes.push(format!("Reviewed by course staff. {}", reviewed.comment).trim().into());
        }
        adjuster.finish();
    }

    fn adjust(&self, adjuster: &mut Adjuster, decisions: &StudentDecisions, patched: &Patched, rubric: &[RubricItem]) {
        let maximum: Points = rubric.iter().map(|item| item.points).sum();
        for refund in ruling::refunds(&self.rulings, &adjuster.result.mistakes) {
            adjuster.add(refund);
        }
        let for_all = self.repair.as_ref().filter(|_| adjuster.result.status == Status::BuildFailed);
        if let Some(counted) = decisions.repair.as_ref().or(for_all) {
            adjuster.is_current(&counted.pin, "ruling on a repair");
            counted.adjustments(adjuster.result, rubric).into_iter().for_each(|made| adjuster.add(made));
        }
        for item in rubric.iter().map(Some).chain([None]) {
            let id = item.map(|item| &item.id);
            let set = item.and_then(|_| decisions.set(id, &adjuster.result.files_key));
            let waiting = |item: &&RubricItem| item.by_hand && item.points > Points::ZERO && set.is_none();
            if let Some(item) = item.filter(waiting).filter(|_| decisions.added(id).next().is_none()) {
                let message = format!("“{}” is graded by hand and has no grade yet.", item.title);
                adjuster.doubts.push(Doubt::new(DoubtKind::NoGrade, message));
                continue;
            }
            set.into_iter().for_each(|set| adjuster.overrule(set, rubric));
            adjuster.count_comments(id, item.map_or(maximum, |item| item.points), set);
            decisions.added(id).for_each(|added| adjuster.overrule(added, rubric));
        }
        match (&decisions.patch, patched) {
            (Some(patch), Patched::Yes) => {
                adjuster.is_current(&patch.pin, "patch");
                let comment = format!("Graded with a repair by course staff. {}", patch.comment);
                adjuster.take(AdjustmentKind::Patch, patch.penalty.times(1, maximum), comment);
            }
            (_, Patched::Failed(why)) => adjuster
                .doubts
                .push(Doubt::new(DoubtKind::PatchNotUsed, format!("The stored patch was not used: {why}."))),
            _ => {}
        }
        let Some(late) = &self.late else { return };
        let Submission { id, student, .. } = &*adjuster.result;
        let terms = self.terms(late, id, student, Some(decisions), adjuster.result.is_last_attempt());
        adjuster.result.notes.extend(terms.extension.as_ref().map(|extension| self.describe(extension)));
        match late.judge(&adjuster.result.student, &terms) {
            Lateness::OnTime => {}
            Lateness::Late(overdue, why) => {
                adjuster.result.late_days = late.refunds(overdue.as_ref(), adjuster.score(None), maximum);
                adjuster.take(AdjustmentKind::Late, late.cost(overdue.as_ref(), adjuster.score(None), maximum), why)
            }
            Lateness::Unknown(why) => adjuster.doubts.push(Doubt::new(DoubtKind::LateWithoutTime, why)),
        }
    }
}

impl Adjuster<'_> {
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

    fn take(&mut self, kind: AdjustmentKind, cost: Points, comment: String) {
        self.add(Adjustment { kind, item: None, change: -cost, comment: comment.trim().into() });
    }

    fn overrule(&mut self, by: &Override, rubric: &[RubricItem]) {
        let by_hand = rubric.iter().any(|item| item.by_hand && Some(&item.id) == by.item.as_ref());
        self.is_current(&by.pin, if by_hand { "grade by hand" } else { "override" });
        let change = match by.change {
            Change::Set(score) => score - self.score(by.item.as_ref()),
            Change::Add(points) => points,
        };
        let kind = if by_hand { AdjustmentKind::HandGraded } else { AdjustmentKind::Override };
        self.add(Adjustment { kind, item: by.item.clone(), change, comment: by.comment.clone() });
    }

    /// Counts the points of the comments on an item, or on the total. They lead no higher than `most`.
    fn count_comments(&mut self, item: Option<&String>, most: Points, set: Option<&Override>) {
        let own = self.result.comments.iter().filter(|c| c.item.as_ref() == item && c.points != Points::ZERO);
        let (points, earlier): (Vec<Points>, Vec<bool>) = own.map(|comment| (comment.points, comment.earlier)).unzip();
        if points.is_empty() {
            return;
        }
        // Whoever set the score for these files had the comments before them.
        if earlier.contains(&true) && !set.is_some_and(|set| set.pin.fits(&self.result.files_key)) {
            self.changed_since("comment");
        }
        let change = points.iter().copied().sum::<Points>().min((most - self.score(item)).max(Points::ZERO));
        let comment = format!("{} with points.", count(points.len(), "comment"));
        self.add(Adjustment { kind: AdjustmentKind::Comments, item: item.cloned(), change, comment });
    }

    fn changed_since(&mut self, what: &str) {
        let doubt =
            Doubt::new(DoubtKind::FilesChanged, format!("The submission has changed since its {what} was written."));
        if !self.reviewed && !self.doubts.contains(&doubt) {
            self.doubts.push(doubt);
        }
    }

    /// Whether a decision was made for these very files. If not, the score is in doubt.
    fn is_current(&mut self, pin: &Pin, what: &str) -> bool {
        let current = pin.fits(&self.result.files_key);
        if !current {
            self.changed_since(what);
        }
        current
    }

    /// A person has answered whatever the grader was unsure of.
    fn settle(&mut self) {
        if matches!(self.result.status, Status::NeedsReview | Status::GraderError) {
            self.result.set_doubts(Vec::new());
        }
    }

    fn finish(mut self) {
        if self.doubts.is_empty() {
            return;
        }
        self.doubts.extend(self.result.take_doubts());
        self.result.set_doubts(self.doubts);
    }
}
