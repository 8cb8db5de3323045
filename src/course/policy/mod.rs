//! Deadlines, overrides, patches and rulings: what a course decides beyond the rubric.
//!
//! A policy is `policy.toml` and, beside it, `overrides.csv`. Only the desk writes to the first.

mod amount;
mod answer;
mod apply;
mod attempt;
mod comment;
mod deadline;
pub(crate) mod edit;
mod file;
mod identity;
mod late;
mod load;
mod missing;
mod repair;
mod ruling;
mod seen;
mod shared;
mod sheet;
mod sources;
mod strays;
mod time;

use std::collections::BTreeMap;
use std::path::PathBuf;

use jiff::Timestamp;

pub(crate) use crate::model::results::Patched;
pub(crate) use comment::Banked;
pub(crate) use load::Course;
pub(crate) use missing::{Absent, enrol};
pub(crate) use shared::{Lab, Shared};
pub(crate) use sources::{files, has_key, key_on_disk};

use crate::course::intake::Entry;
use crate::model::points::Points;
use crate::model::results::{RubricItem, Submission};
use crate::support::error::Result;
use crate::support::escape::count;
use crate::support::files::{Files, Key};
use crate::support::patch;
use late::{Extension, Late};

/// The name under which an output folder's own policy is found.
pub(crate) const FILE_NAME: &str = "policy.toml";
/// The sheet of overrides beside it.
pub(crate) const SHEET_NAME: &str = "overrides.csv";

/// A policy whose every id and item is known to exist.
#[derive(Debug, Default)]
pub(crate) struct Policy {
    late: Option<Late>,
    attempt: attempt::Rule,
    missing: Absent,
    accommodations: Vec<shared::Accommodation>,
    /// [`Shared::key_for`] this lab, if there is a course file.
    course_key: Option<String>,
    /// Changes with who is in the class.
    class_key: String,
    rulings: Vec<ruling::Ruling>,
    /// For all programs that do not build.
    repair: Option<repair::Counted>,
    pub bank: Vec<Banked>,
    answers: answer::Answers,
    release: Vec<String>,
    /// The files that it was read from, whether or not they exist.
    pub files: Vec<PathBuf>,
    students: BTreeMap<String, Personal>,
    /// Changes with the content of the policy's files, and not with where they lie.
    pub key: String,
    /// The same, without the course file.
    pub own_key: String,
    seen_path: PathBuf,
    /// Decisions that this run saw first, with the files that they are for.
    newly_seen: Vec<(String, String)>,
    warnings: Vec<String>,
}

/// What a policy says of one student.
#[derive(Debug, Default)]
struct Personal {
    extension: Option<Extension>,
    /// Of their last attempt.
    handed_in: Option<Timestamp>,
    attempt: Option<attempt::Named>,
    overrides: Vec<Override>,
    /// One for each version of the files.
    reviewed: Vec<Reviewed>,
    comments: Vec<comment::Given>,
    repair: Option<repair::Counted>,
    patch: Option<Patch>,
    dialect: Option<toml::Table>,
}

#[derive(Debug)]
struct Override {
    /// `None` for the total.
    item: Option<String>,
    change: Change,
    comment: String,
    pin: Pin,
}

#[derive(Debug, Clone, Copy, PartialEq)]
enum Change {
    Set(Points),
    Add(Points),
}

/// An instructor's repair of one submission.
#[derive(Debug)]
struct Patch {
    diff: String,
    penalty: amount::Amount,
    comment: String,
    pin: Pin,
}

#[derive(Debug)]
struct Reviewed {
    comment: String,
    pin: Pin,
}

/// Ties a decision to the files that it was made for.
#[derive(Debug)]
struct Pin {
    /// Changes when the decision is reworded.
    decision: String,
    /// The start of those files' key.
    files: Option<String>,
}

impl Pin {
    /// Whether the decision was made for the files with this key.
    fn fits(&self, files_key: &str) -> bool {
        self.files.as_ref().is_none_or(|files| files_key.starts_with(files))
    }

    /// Whether the two are known to be for different files.
    fn differs_from(&self, other: &Self) -> bool {
        self.files
            .as_ref()
            .zip(other.files.as_ref())
            .is_some_and(|(own, theirs)| !self.fits(theirs) && !other.fits(own))
    }
}

impl Personal {
    fn pins(&mut self) -> impl Iterator<Item = &mut Pin> {
        let overrides = self.overrides.iter_mut().map(|entry| &mut entry.pin);
        (overrides.chain(self.reviewed.iter_mut().map(|r| &mut r.pin)).chain(self.patch.iter_mut().map(|p| &mut p.pin)))
            .chain(self.comments.iter_mut().map(|given| &mut given.pin))
            .chain(self.repair.iter_mut().map(|counted| &mut counted.pin))
    }
}

impl Policy {
    /// Ties this student's new decisions to `files_key`, and returns a key of all that bears on their score.
    pub fn pin(&mut self, id: &str, files_key: &str) -> String {
        let mut key = Key::default().part(&self.key);
        for pin in self.students.get_mut(id).into_iter().flat_map(Personal::pins) {
            if pin.files.is_none() && !files_key.is_empty() {
                self.newly_seen.push((pin.decision.clone(), files_key.into()));
            }
            key = key.part(pin.files.get_or_insert_with(|| files_key.into()));
        }
        key.finish()
    }

    /// Stores what [`Self::pin`] learnt.
    pub fn remember(&self) -> Result<()> {
        seen::append(&self.seen_path, &self.newly_seen)
    }

    /// The files to grade: those handed in, with the student's stored patch if there is one.
    pub fn patch(&self, id: &str, files: Files) -> (Files, Patched) {
        let stored = self.students.get(id).and_then(|personal| personal.patch.as_ref());
        match stored.map(|stored| patch::apply(&stored.diff, &files)) {
            None => (files, Patched::No),
            Some(Ok(repaired)) => (repaired, Patched::Yes),
            Some(Err(why)) => (files, Patched::Failed(why)),
        }
    }

    /// The most that a misnamed file may cost, if a ruling has it graded.
    pub fn misnamed_cost(&self) -> Option<Points> {
        self.rulings.iter().filter(|ruling| ruling.is_on_names()).map(|ruling| ruling.cap).min()
    }

    /// How the instructor says to talk to this student's program.
    pub fn dialect(&self, id: &str) -> Option<&toml::Table> {
        self.students.get(id)?.dialect.as_ref()
    }

    /// The last deadline, if it keeps released items hidden because someone can still hand in on time at `now`.
    fn withheld_until(&self, now: Timestamp) -> Option<String> {
        let late = self.late.as_ref().filter(|_| !self.release.is_empty())?;
        let extended = self.students.values().filter_map(|personal| personal.extension.as_ref()?.until);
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

    /// Changes with all that only a new run can bring about. The rest of a policy is [`Self::apply`].
    pub fn runs_key(&self, now: Timestamp) -> String {
        let released = self.withheld_until(now).map_or(&self.release[..], |_| &[]);
        let own = self.students.iter().filter(|(_, own)| own.patch.is_some() || own.dialect.is_some());
        let own = own.map(|(id, own)| (id, own.patch.as_ref().map(|patch| &patch.diff), &own.dialect));
        own.fold(Key::default().value(&released).part(self.choice_key()), |key, own| key.value(&own)).finish()
    }

    /// For each ruling, a warning if none of `submissions` made its mistake.
    pub fn idle_rulings(&self, submissions: &[Submission]) -> Vec<Option<String>> {
        let idle = |ruling: &ruling::Ruling| {
            !submissions.iter().any(|s| ruling.concerns(&s.mistakes) || ruling.is_on_names() && !s.misnamed.is_empty())
        };
        let warning = |place| format!("{place}: nobody made the mistake that this ruling names");
        let is_asked = |id: &String| submissions.iter().flat_map(|s| &s.questions).any(|question| question.id == *id);
        let unasked = |(id, (_, place)): (&String, &(bool, String))| {
            (!is_asked(id)).then(|| format!("{place}: no program raises this question"))
        };
        self.rulings
            .iter()
            .map(|ruling| idle(ruling).then(|| warning(&ruling.place)))
            .chain(self.answers.iter().map(unasked))
            .collect()
    }

    /// What the instructor should know of how the policy meets this class.
    pub fn warnings(&self, class: &[Entry]) -> Vec<String> {
        let untimed = |s: &&Entry| {
            let told = self.students.get(&s.id).is_some_and(|p| p.handed_in.is_some() || p.extension.is_some());
            !told && !s.student.marked_late && s.student.submitted.is_none() && s.student.submitted_local.is_none()
        };
        let untimed = class.iter().filter(untimed).count();
        let who = count(untimed, "submission");
        let warning = format!("{who} with no time and no late mark counted as on time; [[handed_in]] gives a time");
        self.warnings.iter().cloned().chain((self.late.is_some() && untimed > 0).then_some(warning)).collect()
    }

    fn describe(&self, extension: &Extension) -> String {
        let zone = self.late.as_ref().and_then(|late| late.zone.as_ref());
        let what = match extension.until {
            Some(until) => format!("The deadline was extended to {}.", time::show(until, zone)),
            None => "The deadline was waived.".into(),
        };
        format!("{what} {}", extension.comment).trim().into()
    }
}
