//! Which of a student's attempts counts.

use serde::Deserialize;
use toml::Spanned;

use super::file::Id;
use super::late::Lateness;
use super::load::{Loader, once};
use super::sources::Source;
use super::{Patched, Personal, Policy};
use crate::course::intake::Entry;
use crate::model::points::Points;
use crate::model::results::{RubricItem, Status, Submission};
use crate::support::error::{Error, Result};
use crate::support::escape::count;

/// The course's rule.
#[derive(Debug, Clone, Copy, Default, PartialEq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(super) enum Rule {
    #[default]
    Last,
    /// After penalties; of equals, the last.
    Best,
    /// If none was on time, the last.
    LastOnTime,
}

/// A `[[counts]]` as it is written.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct CountsEntry {
    student: Spanned<Id>,
    attempt: Spanned<usize>,
    #[serde(default)]
    comment: String,
}

/// The attempt that was named for one student.
#[derive(Debug)]
pub(super) struct Named {
    number: usize,
    comment: String,
    /// Its file and line.
    place: String,
}

impl Loader<'_> {
    pub fn counts(&mut self, toml: &Source, entry: &CountsEntry) -> Result<()> {
        let (number, place) = (*entry.attempt.get_ref(), toml.at(&entry.student));
        let named = Named { number, comment: entry.comment.clone(), place: toml.at(&entry.attempt).name() };
        once(&mut self.student(&entry.student.get_ref().text(), place)?.attempt, named, place, "counts")
    }
}

impl Policy {
    fn named_attempt(&self, id: &str) -> Option<&Named> {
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
                let terms = self.terms(id, &attempts[at].student, self.students.get(id), at == last);
                matches!(late.judge(&attempts[at].student, &terms), Lateness::OnTime)
            }
            None => !attempts[at].student.marked_late,
        };
        match (self.named_attempt(id), self.attempt) {
            (Some(named), _) => Some(named.number.saturating_sub(1).min(last)),
            (_, Rule::Last) => Some(last),
            (_, Rule::LastOnTime) => (0..=last).rfind(on_time).or(Some(last)),
            (_, Rule::Best) => None,
        }
    }

    /// Ends the sentence that tells a student which attempt was graded.
    pub fn why_counted(&self, id: &str) -> String {
        match (self.named_attempt(id), self.attempt) {
            (Some(named), _) => format!(", as course staff decided. {}", named.comment).trim_end().into(),
            (_, Rule::Last) => ".".into(),
            (_, Rule::Best) => ": the best one counts.".into(),
            (_, Rule::LastOnTime) => ": the last one on time counts, if there is one.".into(),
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
        self.apply_as(&Personal { extension, handed_in, ..Personal::default() }, &mut result, &Patched::No, &rubric);
        let patch = own.and_then(|own| own.patch.as_ref()).filter(|_| *patched == Patched::Yes);
        let penalty =
            patch.map_or(Points::ZERO, |patch| patch.penalty.times(1, rubric.iter().map(|item| item.points).sum()));
        (result.score.map(|score| (score - penalty).max(Points::ZERO)), result.status != Status::NeedsReview)
    }

    /// All that decides which files are graded.
    pub(super) fn choice_key(&self) -> String {
        let named: Vec<_> = self.students.iter().filter_map(|(id, own)| Some((id, own.attempt.as_ref()?))).collect();
        let named: Vec<_> = named.iter().map(|(id, named)| (id, named.number, &named.comment)).collect();
        let dated = self.students.iter().filter(|(_, own)| own.extension.is_some() || own.handed_in.is_some());
        let dated: Vec<_> = dated.map(|(id, own)| (id, &own.extension, own.handed_in)).collect();
        let rulings: Vec<_> = self.rulings.iter().map(|one| (&one.criterion, &one.signature, one.cap)).collect();
        let by_score =
            (self.attempt != Rule::Last).then_some((self.attempt, &self.late, dated, rulings, &self.accommodations));
        format!("{named:?} {by_score:?} {:?} {}", self.misnamed_cost(), self.class_key)
    }
}
