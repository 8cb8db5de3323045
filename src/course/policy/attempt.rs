//! Which of a student's attempts counts.

use super::checked::Policy;
use super::decisions::{NamedAttempt, StudentDecisions};
use super::file::AttemptRule;
use super::late::Lateness;
use crate::course::intake::Entry;
use crate::model::points::Points;
use crate::model::results::{Patched, RubricItem, Status, Submission};
use crate::support::error::{Error, Result};
use crate::support::escape::count;

impl Policy {
    fn named_attempt(&self, id: &str) -> Option<&NamedAttempt> {
        self.students.get(id)?.attempt.as_ref()
    }

    /// Fails if an attempt is named that `class` lacks.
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

    /// The place of the one that counts among one student's `attempts`; `None` if it is the best.
    pub fn counted(&self, attempts: &[&Entry]) -> Option<usize> {
        let (id, last) = (&attempts.first()?.id, attempts.len() - 1);
        let on_time = |&at: &usize| match &self.late {
            Some(late) => {
                let terms = self.terms(late, id, &attempts[at].student, self.students.get(id), at == last);
                matches!(late.judge(&attempts[at].student, &terms), Lateness::OnTime)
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

    /// What an automatic result is worth beside the student's other attempts, and whether that is settled.
    ///
    /// Overrides and comments are left out: they were written for one attempt, and must not decide which.
    pub fn worth(&self, result: &Submission, patched: &Patched, rubric: &[RubricItem]) -> (Option<Points>, bool) {
        let own = self.students.get(&result.id);
        let (extension, handed_in) = own.map(|own| (own.extension.clone(), own.handed_in)).unwrap_or_default();
        let rubric: Vec<RubricItem> = rubric.iter().map(|item| RubricItem { by_hand: false, ..item.clone() }).collect();
        let mut result = result.clone();
        self.apply_as(
            &StudentDecisions { extension, handed_in, ..StudentDecisions::default() },
            &mut result,
            &Patched::No,
            &rubric,
        );
        let patch = own.and_then(|own| own.patch.as_ref()).filter(|_| *patched == Patched::Yes);
        let penalty =
            patch.map_or(Points::ZERO, |patch| patch.penalty.times(1, rubric.iter().map(|item| item.points).sum()));
        (result.score.map(|score| (score - penalty).max(Points::ZERO)), result.status != Status::NeedsReview)
    }
}
