//! Scores each of a student's attempts, and says which one counts.

use super::checked::Policy;
use super::decisions::{NamedAttempt, StudentDecisions};
use super::file::AttemptRule;
use super::late::Lateness;
use crate::course::intake::Entry;
use crate::model::points::Points;
use crate::model::results::{Automatic, Doubt, DoubtKind, RubricItem, Status, Submission};
use crate::support::error::{Error, Result};
use crate::support::escape::count;

impl Policy {
    fn named_attempt(&self, id: &str) -> Option<&NamedAttempt> {
        self.students.get(id)?.attempt.as_ref()
    }

    /// Whether course staff have chosen which attempt counts, and the student has made no further attempt since.
    pub fn has_chosen_attempt(&self, result: &Submission) -> bool {
        self.named_attempt(&result.id).is_some_and(|named| named.of.is_none_or(|of| of >= result.attempts.len()))
    }

    /// Fails if a `[[counts]]` entry names an attempt that the student did not make.
    pub fn check_attempts(&self, class: &[Entry]) -> Result<()> {
        for (entry, named) in class.iter().filter_map(|entry| Some((entry, self.named_attempt(&entry.id)?))) {
            let made = entry.earlier.len() + 1;
            if !(1..=made).contains(&named.number) {
                let message = format!("{}: `{}` has {} with files", named.place, entry.id, count(made, "attempt"));
                return Err(Error::input(message).help("attempts count from 1, the oldest first"));
            }
        }
        Ok(())
    }

    /// The index of the attempt that counts. `None` under `attempt = "best"`, where that depends on the scores.
    pub fn counted(&self, attempts: &[&Entry]) -> Option<usize> {
        let (id, last) = (&attempts.first()?.id, attempts.len() - 1);
        let on_time = |&at: &usize| match &self.late {
            Some(late) => {
                let terms = self.terms(late, id, &attempts[at].student, self.students.get(id), at == last);
                match late.judge(&attempts[at].student, &terms) {
                    Lateness::OnTime => true,
                    // Work that staff added without a time counts as on time here. They are asked for the time
                    // elsewhere.
                    Lateness::Unknown(_) => terms.is_added,
                    Lateness::Late(..) => false,
                }
            }
            None => !attempts[at].student.marked_late,
        };
        match (self.named_attempt(id), self.attempt) {
            (Some(named), _) => Some(named.number.saturating_sub(1).min(last)),
            (_, AttemptRule::Last) => Some(last),
            (_, AttemptRule::LastOnTime) => (0..=last).rfind(on_time).or(Some(last)),
            (_, AttemptRule::Best) => None,
        }
    }

    /// Ends the sentence that tells a student which attempt was graded.
    pub fn why_counted(&self, id: &str) -> String {
        match (self.named_attempt(id), self.attempt) {
            (Some(named), _) => format!(", as course staff decided. {}", named.comment).trim_end().into(),
            (_, AttemptRule::Last) => ".".into(),
            (_, AttemptRule::Best) => ": the best one counts.".into(),
            (_, AttemptRule::LastOnTime) => ": the last one on time counts, if there is one.".into(),
        }
    }

    /// A student's final result, with what each of their attempts is worth.
    pub fn apply(&self, automatic: &Automatic, rubric: &[RubricItem]) -> Submission {
        let own = self.students.get(&automatic.result.id);
        let mut result = self.score(own.unwrap_or(&StudentDecisions::default()), automatic, rubric);
        for attempt in [automatic].into_iter().chain(&automatic.other_attempts) {
            if let Some(listed) = result.attempts.get_mut(attempt.result.attempt_index()) {
                listed.score = self.worth(attempt, rubric).0;
            }
        }
        result
    }

    /// The score by which an attempt is compared with the student's other attempts, and whether that score is free of
    /// doubts.
    ///
    /// Overrides and comments are left out. They were written for one attempt, and must not influence which attempt
    /// counts.
    fn worth(&self, attempt: &Automatic, rubric: &[RubricItem]) -> (Option<Points>, bool) {
        let files_key = &attempt.result.files_key;
        let decisions = self.students.get(&attempt.result.id).map(|own| StudentDecisions {
            extension: own.extension.clone(),
            handed_in: own.handed_in,
            timed: own.timed.clone(),
            added: own.added.clone(),
            rulings: own.rulings.clone(),
            repair: own.repair.clone().filter(|repair| repair.pin.fits(files_key)),
            patch: own.patch.clone(),
            ..StudentDecisions::default()
        });
        let result = self.score(&decisions.unwrap_or_default(), attempt, rubric);
        let is_open = |doubt: &Doubt| {
            !matches!(
                doubt.kind,
                DoubtKind::NoGrade | DoubtKind::FilesChanged | DoubtKind::PatchNotUsed | DoubtKind::NotBuilt
            )
        };
        (result.score, !result.doubts.iter().any(is_open))
    }

    /// Whether another attempt could be worth more than this one.
    pub fn can_be_beaten(&self, attempt: &Automatic, rubric: &[RubricItem]) -> bool {
        let most: Points = rubric.iter().filter(|item| !item.by_hand).map(|item| item.points).sum();
        attempt.result.attempts.len() > 1 && self.worth(attempt, rubric).0 < Some(most)
    }

    /// The index of the best of `attempts`, or of the last among equals. An attempt on which the grader failed wins, so
    /// that the student gets no score until all attempts are graded.
    pub fn best_attempt<'a>(&self, attempts: impl Iterator<Item = &'a Automatic>, rubric: &[RubricItem]) -> usize {
        let rank = |attempt: &Automatic| {
            (attempt.result.status == Status::GraderError, self.worth(attempt, rubric), attempt.result.attempt_index())
        };
        attempts.map(rank).max().map_or(0, |(.., index)| index)
    }

    /// Whether this policy needs an attempt that the last run did not grade, or counts another one than that run did.
    pub fn needs_other_attempt(&self, automatic: &Automatic, rubric: &[RubricItem]) -> bool {
        let Automatic { result, other_attempts, .. } = automatic;
        if other_attempts.is_empty() {
            // Version 0.1.0 stored only the scores of the other attempts, and not their results.
            let are_scored = result.attempts.iter().any(|attempt| !attempt.counts && attempt.score.is_some());
            return !are_scored && self.can_be_beaten(automatic, rubric);
        }
        self.attempt == AttemptRule::Best
            && self.named_attempt(&result.id).is_none()
            && self.best_attempt(other_attempts.iter().chain([automatic]), rubric) != result.attempt_index()
    }
}
