//! A policy that has been loaded and checked, with the queries that a run makes before any score is known.

use std::collections::BTreeMap;
use std::path::PathBuf;

use jiff::Timestamp;

use super::course_file::Accommodation;
use super::decisions::{BankComment, StudentDecisions};
use super::file::{AttemptRule, MissingScore};
use super::late::{DeadlineTerms, Extension, Late};
use super::repair::RepairRuling;
use super::{ruling, seen, time};
use crate::model::points::Points;
use crate::model::results::{Answers, Patched, RubricItem, Student, Submission};
use crate::support::error::Result;
use crate::support::escape::count;
use crate::support::files::{Files, Key};
use crate::support::patch;

/// A policy whose every id and item is known to exist.
#[derive(Debug, Default)]
pub(crate) struct Policy {
    pub(super) late: Option<Late>,
    pub(super) attempt: AttemptRule,
    pub(super) missing: MissingScore,
    pub(super) accommodations: Vec<Accommodation>,
    /// [`CourseFile::key_for`] this lab, if there is a course file.
    pub(super) course_key: Option<String>,
    /// A key that changes when the policy adds other work or the course names another roster.
    pub(super) class_key: String,
    pub(super) rulings: Vec<ruling::Ruling>,
    /// The ruling that repairs count for all programs that do not build, if there is one.
    pub(super) repair: Option<RepairRuling>,
    pub bank: Vec<BankComment>,
    /// By the id of the phrasing: the answer, and its file and line.
    pub(super) answers: BTreeMap<String, (bool, String)>,
    pub(super) release: Vec<String>,
    /// The files that it was read from, whether or not they exist.
    pub files: Vec<PathBuf>,
    pub(super) students: BTreeMap<String, StudentDecisions>,
    /// A key of the content of the policy's files. Moving the files does not change it.
    pub key: String,
    /// Like `key`, but without the course file.
    pub own_key: String,
    pub(super) seen_path: PathBuf,
    /// The decisions that `policy.seen` does not list yet. Each is a decision's key and the key of the files that it is
    /// for.
    pub(super) newly_seen: Vec<(String, String)>,
    pub(super) warnings: Vec<String>,
}

impl Policy {
    /// Ties this student's new decisions to `files_key`, and returns a key of all that bears on their score.
    pub fn pin(&mut self, id: &str, files_key: &str) -> String {
        let mut key = Key::default().part(&self.key);
        for pin in self.students.get_mut(id).into_iter().flat_map(StudentDecisions::pins) {
            if pin.files.is_none() && !files_key.is_empty() {
                self.newly_seen.push((pin.decision.clone(), files_key.into()));
            }
            key = key.part(pin.files.get_or_insert_with(|| files_key.into()));
        }
        key.finish()
    }

    /// Appends the ties that [`Self::pin`] made to `policy.seen`.
    pub fn remember(&self) -> Result<()> {
        seen::append(&self.seen_path, &self.newly_seen)
    }

    /// The files to grade: those handed in, with the student's stored patch if there is one.
    pub fn patch(&self, id: &str, files: Files) -> (Files, Patched) {
        let stored = self.students.get(id).and_then(|decisions| decisions.patch.as_ref());
        match stored.map(|stored| patch::apply(&stored.diff, &files)) {
            None => (files, Patched::No),
            Some(Ok(repaired)) => (repaired, Patched::Yes),
            Some(Err(why)) => (files, Patched::Failed(why)),
        }
    }

    /// The most that a misnamed file may cost, if a ruling allows such files to be graded.
    pub fn misnamed_cost(&self) -> Option<Points> {
        self.rulings.iter().filter(|ruling| ruling.is_on_names()).map(|ruling| ruling.cap).min()
    }

    /// The answers that are `kept` with the assignment, with this policy's in their place where it has any.
    pub fn answers_over(&self, mut kept: Answers) -> Answers {
        kept.extend(self.answers.iter().map(|(id, (same, _))| (id.clone(), *same)));
        kept
    }

    /// Whether the student has a comment on a line of their source.
    pub fn has_line_comments(&self, id: &str) -> bool {
        self.students.get(id).is_some_and(|own| own.comments.iter().any(|given| given.comment.line.is_some()))
    }

    /// How the instructor says to talk to this student's program.
    pub fn dialect(&self, id: &str) -> Option<&toml::Table> {
        self.students.get(id)?.dialect.as_ref()
    }

    /// The last deadline, if it keeps released items hidden because someone can still hand in on time at `now`.
    fn withheld_until(&self, now: Timestamp) -> Option<String> {
        let late = self.late.as_ref().filter(|_| !self.release.is_empty())?;
        let extended = self.students.values().filter_map(|decisions| decisions.extension.as_ref()?.until);
        let longer = self.accommodations.iter().map(|more| late.due(more.days).at);
        let last = extended.chain(longer).fold(late.deadline, Ord::max);
        (now.as_second() <= last.as_second() + late.grace_seconds).then(|| time::show(last, late.zone.as_ref()))
    }

    /// Shows the released items, unless someone can still hand in on time at `now`.
    pub fn release(&mut self, rubric: &mut [RubricItem], now: Timestamp) {
        if let Some(last) = self.withheld_until(now) {
            self.warnings.push(format!("hidden items stay hidden until the last deadline, {last}; grade again then"));
            return;
        }
        for item in rubric.iter_mut().filter(|item| self.release.contains(&item.id)) {
            item.hidden = false;
            item.criteria.iter_mut().for_each(|criterion| criterion.hidden_cases.clear());
        }
    }

    /// A key of the parts of the policy that need a new run to take effect: patches, dialects, released items and the
    /// choice of files. [`Self::apply`] handles all other parts without a run.
    pub fn runs_key(&self, now: Timestamp) -> String {
        let released = self.withheld_until(now).map_or(&self.release[..], |_| &[]);
        let own = self.students.iter().filter(|(_, own)| own.patch.is_some() || own.dialect.is_some());
        let own = own.map(|(id, own)| (id, own.patch.as_ref().map(|patch| &patch.diff), &own.dialect));
        own.fold(Key::default().value(&released).part(self.choice_key()), |key, own| key.value(&own)).finish()
    }

    /// For each ruling, a warning if none of `submissions` made its mistake.
    pub fn unused_rulings(&self, submissions: &[Submission]) -> Vec<Option<String>> {
        let idle = |ruling: &ruling::Ruling| {
            let concerns = |one: &Submission| {
                ruling.concerns(&one.mistakes)
                    || one.repair.as_ref().is_some_and(|repair| ruling.concerns(&repair.mistakes))
                    || ruling.is_on_names() && !one.misnamed.is_empty()
            };
            !submissions.iter().any(concerns)
        };
        let warning = |place| format!("{place}: nobody made the mistake that this ruling names");
        let is_asked = |id: &String| submissions.iter().flat_map(|s| &s.questions).any(|question| question.id == *id);
        let unasked = |(id, (_, place)): (&String, &(bool, String))| {
            (!is_asked(id)).then(|| format!("{place}: no program raises the question `{id}`"))
        };
        self.rulings
            .iter()
            .map(|ruling| idle(ruling).then(|| warning(&ruling.place)))
            .chain(self.answers.iter().map(unasked))
            .collect()
    }

    /// Warnings for the instructor: those from loading, and one if some submissions have no time to compare with the
    /// deadline.
    pub fn warnings<'a>(&self, class: impl Iterator<Item = (&'a str, &'a Student)>) -> Vec<String> {
        let untimed = |(id, student): &(&str, &Student)| {
            let is_told =
                |own: &StudentDecisions| own.handed_in.is_some() || own.extension.is_some() || own.added.is_some();
            !self.students.get(*id).is_some_and(is_told) && !student.marked_late && student.when().is_none()
        };
        let untimed = class.filter(untimed).count();
        let who = count(untimed, "submission");
        let warning = format!("{who} with no time and no late mark counted as on time; [[handed_in]] gives a time");
        self.warnings.iter().cloned().chain((self.late.is_some() && untimed > 0).then_some(warning)).collect()
    }

    pub(super) fn describe(&self, extension: &Extension) -> String {
        let zone = self.late.as_ref().and_then(|late| late.zone.as_ref());
        let what = match extension.until {
            Some(until) => format!("The deadline was extended to {}.", time::show(until, zone)),
            None => "The deadline was waived.".into(),
        };
        format!("{what} {}", extension.comment).trim().into()
    }

    /// The deadline, the extension and the hand-in time that apply to one attempt of a student.
    pub(super) fn terms(
        &self,
        late: &Late,
        id: &str,
        student: &Student,
        own: Option<&StudentDecisions>,
        is_last: bool,
    ) -> DeadlineTerms {
        let days = self.accommodations.iter().filter(|more| more.is_for(id, student)).map(|more| more.days).max();
        let handed_in = own.and_then(|own| own.time_of(student, is_last));
        let mut terms = late.terms(days, own.and_then(|own| own.extension.clone()), handed_in);
        terms.is_added = is_last && own.is_some_and(|own| own.added.is_some());
        terms
    }

    /// All that decides which files are graded.
    ///
    /// An output folder stores a key of this `Debug` output, so the names of those types and fields must not change.
    fn choice_key(&self) -> String {
        let named: Vec<_> = self.students.iter().filter_map(|(id, own)| Some((id, own.attempt.as_ref()?))).collect();
        let named: Vec<_> = named.iter().map(|(id, named)| (id, named.number, &named.comment)).collect();
        let dated = self.students.iter().filter(|(_, own)| own.extension.is_some() || own.handed_in.is_some());
        let dated: Vec<_> = dated.map(|(id, own)| (id, &own.extension, own.handed_in)).collect();
        let rulings: Vec<_> = self.rulings.iter().map(|one| (&one.criterion, &one.signature, one.cap)).collect();
        let by_score = (self.attempt != AttemptRule::Last).then_some((
            self.attempt,
            &self.late,
            dated,
            rulings,
            &self.accommodations,
        ));
        let corrected = self.students.values().filter(|_| by_score.is_some()).flat_map(|own| &own.timed.instead_of);
        let corrected: String = corrected.map(String::as_str).collect();
        format!("{named:?} {by_score:?} {:?} {}{corrected}", self.misnamed_cost(), self.class_key)
    }
}
