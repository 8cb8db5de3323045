//! Turns an automatic result into the final one. This is the only place that works out a score under a policy.
//!
//! It is a pure function, and always starts from what the judge found. The steps are: rulings; for each item the score
//! that was set, comments and added points; the same for the total; penalties; and the override of the total. Where a
//! repair counts, the repaired copy goes through the same steps, and the higher result stands.

use super::checked::Policy;
use super::decisions::{AboveMaximum, Change, HandGrade, Override, Reviewed, StudentDecisions};
use super::findings::Findings;
use super::late::Lateness;
use super::pin::Pin;
use super::repair::{self, RepairRuling};
use super::ruling;
use crate::model::points::Points;
use crate::model::results::{
    Adjustment, AdjustmentKind, Automatic, Comment, Doubt, DoubtKind, Excess, Patched, Repair, RubricItem, Status,
    Submission,
};
use crate::support::escape::count;

/// A result that is being adjusted.
struct Adjuster<'a> {
    result: Submission,
    decisions: &'a StudentDecisions,
    rubric: &'a [RubricItem],
    /// Why the policy makes the score provisional.
    doubts: Vec<Doubt>,
}

impl Policy {
    /// The final result of one attempt under these `decisions`.
    pub(super) fn score(&self, decisions: &StudentDecisions, attempt: &Automatic, rubric: &[RubricItem]) -> Submission {
        let as_it_is = self.score_version(decisions, attempt, None, rubric);
        let counted = self.repair_ruling(Some(decisions), &attempt.result).zip(attempt.result.repair.as_ref());
        if counted.is_none() {
            return as_it_is;
        }
        let repaired = self.score_version(decisions, attempt, counted, rubric);
        if repaired.score > as_it_is.score { repaired } else { as_it_is }
    }

    fn repair_ruling<'a>(
        &'a self,
        own: Option<&'a StudentDecisions>,
        automatic: &Submission,
    ) -> Option<&'a RepairRuling> {
        let for_all = self.repair.as_ref().filter(|_| automatic.status == Status::BuildFailed);
        own.and_then(|own| own.repair.as_ref()).or(for_all)
    }

    /// Whether a repair of the student `id`'s `automatic` result would count, and so is part of their score.
    pub fn counts_repair(&self, id: &str, automatic: &Submission) -> bool {
        self.repair_ruling(self.students.get(id), automatic).is_some()
    }

    /// What a review of this `automatic` result would settle.
    pub fn findings(&self, automatic: &Submission) -> Findings {
        Findings::of(automatic, self.counts_repair(&automatic.id, automatic))
    }

    /// Whether the student has reviews and all of them have lapsed, because the files or the findings have changed
    /// since. `result` is their final result.
    pub fn has_lapsed_review(&self, result: &Submission) -> bool {
        !result.reviewed && self.students.get(&result.id).is_some_and(|own| !own.reviewed.is_empty())
    }

    /// The student's current grade in an `item` that is graded by hand. `result` is their final result.
    pub fn hand_grade(&self, result: &Submission, item: &RubricItem) -> HandGrade {
        let Some(own) = self.students.get(&result.id) else { return HandGrade::default() };
        let set = own.set(Some(&item.id), &result.files_key);
        let additions = || own.additions(Some(&item.id));
        let given = set.or_else(|| additions().next());
        HandGrade {
            score: set.map(|set| set.change.points()),
            added: additions().map(|added| added.change.points()).reduce(|sum, points| sum + points),
            is_outdated: given.is_some_and(|given| !given.pin.fits(&result.files_key)) && !result.reviewed,
            is_given: own.has_grade(&item.id),
        }
    }

    /// The result of the program as it was handed in, or else of its `repaired` copy.
    fn score_version(
        &self,
        decisions: &StudentDecisions,
        attempt: &Automatic,
        repaired: Option<(&RepairRuling, &Repair)>,
        rubric: &[RubricItem],
    ) -> Submission {
        let mut result = attempt.result.clone();
        let handed_in = decisions.time_of(&result.student, result.is_last_attempt());
        result.handed_in = handed_in.filter(|_| !decisions.timed.is_other_than(&result.files_key));
        result.automatic_score = result.score;
        let comments = decisions.comments.iter().map(|given| {
            let earlier = !given.pin.fits(&result.files_key);
            Comment { earlier, files: given.pin.files.clone().filter(|_| earlier), ..given.comment.clone() }
        });
        result.comments = comments.collect();
        let reason = decisions.added.as_ref().filter(|reason| !reason.is_empty() && result.is_last_attempt());
        result.notes.extend(reason.map(|reason| format!("Why this work was added: {reason}")));
        let total = decisions.set(None, &result.files_key);
        let holds = |review: &&Reviewed| {
            let saw = review.saw.as_ref().filter(|_| review.pin.fits(&result.files_key));
            saw.is_none_or(|saw| saw.cover(&self.findings(&attempt.result)))
        };
        let review = decisions.reviewed.iter().filter(holds).max_by_key(|review| review.pin.fits(&result.files_key));
        let has_score = result.score.is_some() || total.is_some();
        result.reviewed = has_score && review.is_some_and(|review| review.pin.fits(&result.files_key));

        let mut adjuster = Adjuster { result, decisions, rubric, doubts: Vec::new() };
        if attempt.result.score.is_some() {
            adjuster.await_repair(self.repair_ruling(Some(decisions), &attempt.result));
            self.adjust(&mut adjuster, repaired);
            self.take_penalties(&mut adjuster, &attempt.patched);
        }
        if let Some(total) = total {
            adjuster.forget_what_is_open();
            adjuster.overrule(total);
            adjuster.settle();
        }
        // If an earlier attempt counts, a review of a later attempt's files does not put this one in doubt.
        if let Some(review) = review.filter(|_| has_score)
            && (adjuster.result.reviewed || adjuster.result.is_last_attempt())
            && adjuster.is_current(&review.pin, "review")
        {
            adjuster.settle();
            adjuster.result.notes.push(format!("Reviewed by course staff. {}", review.comment).trim().into());
        }
        if let Some(reason) = &decisions.excused {
            adjuster.excuse(reason);
        }
        adjuster.finish()
    }

    /// Applies every step except the penalties and the override of the total.
    fn adjust(&self, adjuster: &mut Adjuster, repaired: Option<(&RepairRuling, &Repair)>) {
        let (decisions, rubric) = (adjuster.decisions, adjuster.rubric);
        if let Some((_, repair)) = repaired {
            repair::gains(repair, &adjuster.result).into_iter().for_each(|gain| adjuster.add(gain));
            adjuster.result.mistakes = repair::mistakes(repair, &adjuster.result.mistakes);
        }
        for refund in ruling::refunds(self.rulings.iter().chain(&decisions.rulings), &mut adjuster.result.mistakes) {
            adjuster.add(refund);
        }
        for item in rubric {
            let id = Some(&item.id);
            let set = decisions.set(id, &adjuster.result.files_key);
            if item.by_hand && item.points > Points::ZERO && !decisions.has_grade(&item.id) {
                let message = format!("“{}” is graded by hand and has no grade yet.", item.title);
                adjuster.doubts.push(Doubt::new(DoubtKind::NoGrade, message));
                continue;
            }
            set.into_iter().for_each(|set| adjuster.overrule(set));
            adjuster.add_points(id, item.points);
        }
        if let Some((ruling, _)) = repaired {
            adjuster.add(ruling.cost(adjuster.maximum()));
        }
        // Points above an item's maximum were handled with that item. Raise the total's maximum by that much, so that
        // they are not handled twice.
        let above_items = adjuster.result.items.iter().filter_map(|item| Some(item.score? - item.max_score));
        let above_items: Points = above_items.map(|points| points.max(Points::ZERO)).sum();
        adjuster.add_points(None, adjuster.maximum() + above_items);
    }

    fn take_penalties(&self, adjuster: &mut Adjuster, patched: &Patched) {
        let (decisions, maximum) = (adjuster.decisions, adjuster.maximum());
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
        let Submission { id, student, files_key, .. } = &adjuster.result;
        let mut terms = self.terms(late, id, student, Some(decisions), adjuster.result.is_last_attempt());
        if decisions.timed.is_other_than(files_key) {
            terms.forget_time();
        }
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
    fn maximum(&self) -> Points {
        self.rubric.iter().map(|item| item.points).sum()
    }

    /// The score so far of an item, or the total.
    fn score(&self, item: Option<&String>) -> Points {
        let of_item = |id| self.result.items.iter().find(|item| item.id == id).and_then(|item| item.score);
        item.map_or(self.result.score, |id| of_item(id.as_str())).unwrap_or_default()
    }

    /// Applies an adjustment. A deduction is reduced if it would take the score below zero.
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

    /// If a repair counts, the questions that the repaired copy raises are the student's too.
    fn await_repair(&mut self, ruling: Option<&RepairRuling>) {
        let Some(ruling) = ruling else { return };
        self.is_current(&ruling.pin, "ruling on a repair");
        for question in self.result.repair.as_ref().map(|repair| repair.questions.clone()).unwrap_or_default() {
            if self.result.questions.iter().all(|own| own.id != question.id) {
                if question.same.is_none() {
                    self.result.add_doubt(question.doubt());
                }
                self.result.questions.push(question);
            }
        }
    }

    fn overrule(&mut self, by: &Override) {
        let by_hand = self.rubric.iter().any(|item| item.by_hand && Some(&item.id) == by.item.as_ref());
        // A grade by hand for the current files confirms any points that were added to that item earlier, since the
        // grader saw them.
        if !(by_hand && self.is_set_for_these_files(by.item.as_ref())) {
            self.is_current(&by.pin, if by_hand { "grade by hand" } else { "override" });
        }
        let change = match by.change {
            Change::Set(score) => score - self.score(by.item.as_ref()),
            Change::Add(points) => points,
        };
        let kind = if by_hand { AdjustmentKind::HandGraded } else { AdjustmentKind::Override };
        self.add(Adjustment { kind, item: by.item.clone(), change, comment: by.comment.clone() });
    }

    fn is_set_for_these_files(&self, item: Option<&String>) -> bool {
        self.decisions.set(item, &self.result.files_key).is_some_and(|set| set.pin.fits(&self.result.files_key))
    }

    /// Counts the comments and the added points of an item, or of the total, whose maximum is `most`.
    fn add_points(&mut self, item: Option<&String>, most: Points) {
        self.count_comments(item, most);
        let decisions = self.decisions;
        decisions.additions(item).for_each(|added| self.overrule(added));
        let (points, item) = (self.score(item) - most, item.cloned());
        match decisions.above_maximum.get(&item) {
            _ if points <= Points::ZERO => {}
            Some(AboveMaximum::Cut) => {
                self.add(Adjustment { kind: AdjustmentKind::Maximum, item, change: -points, comment: String::new() });
            }
            Some(AboveMaximum::ExtraCredit(meant)) if points <= *meant => {}
            _ => self.result.above_maximum.push(Excess { item, points }),
        }
    }

    /// Adds the points of the comments on an item, or on the total. Comments never raise a score above `most`.
    fn count_comments(&mut self, item: Option<&String>, most: Points) {
        let own = self.result.comments.iter().filter(|c| c.item.as_ref() == item && c.points != Points::ZERO);
        let (points, earlier): (Vec<Points>, Vec<bool>) = own.map(|comment| (comment.points, comment.earlier)).unzip();
        if points.is_empty() {
            return;
        }
        // A score that was set for these very files confirms the comments on earlier files, since its author saw them.
        let mut by_hand = self.rubric.iter().filter(|item| item.by_hand);
        let were_seen =
            self.is_set_for_these_files(item) || by_hand.any(|it| self.is_set_for_these_files(Some(&it.id)));
        if earlier.contains(&true) && !were_seen {
            self.changed_since("comment");
        }
        let change = points.iter().copied().sum::<Points>().min((most - self.score(item)).max(Points::ZERO));
        let comment = format!("{} with points.", count(points.len(), "comment"));
        self.add(Adjustment { kind: AdjustmentKind::Comments, item: item.cloned(), change, comment });
    }

    fn changed_since(&mut self, what: &str) {
        let message = match self.result.is_last_attempt() {
            true => format!("The submission has changed since its {what} was written."),
            false => format!("An earlier attempt counts, and the {what} was written for another."),
        };
        let doubt = Doubt::new(DoubtKind::FilesChanged, message);
        if !self.result.reviewed && !self.doubts.contains(&doubt) {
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

    /// Clears the grader's doubts, because a person has decided the score. Only `NotBuilt` can remain.
    fn settle(&mut self) {
        if self.result.status == Status::GraderError && self.result.score.is_some() {
            self.result.set_doubts(Vec::new());
        }
        self.result.retain_doubts(|doubt| doubt.kind == DoubtKind::NotBuilt);
    }

    /// Clears the doubts, late days and excess points of the earlier steps, once a final decision has replaced their
    /// result.
    fn forget_what_is_open(&mut self) {
        (self.doubts, self.result.late_days, self.result.above_maximum) = Default::default();
    }

    fn excuse(&mut self, reason: &str) {
        self.forget_what_is_open();
        self.settle();
        self.result.excused = true;
        self.result
            .notes
            .insert(0, format!("Excused from this lab, so its score does not count. {reason}").trim().into());
    }

    fn finish(mut self) -> Submission {
        if !self.doubts.is_empty() {
            self.doubts.extend(self.result.take_doubts());
            self.result.set_doubts(self.doubts);
        }
        self.result
    }
}
