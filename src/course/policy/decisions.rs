//! What a policy decides about single students, once it has been checked.

use std::collections::BTreeMap;

use jiff::Timestamp;
use serde::Serialize;

use super::amount::Amount;
use super::findings::Findings;
use super::late::Extension;
use super::pin::Pin;
use super::repair::RepairRuling;
use super::ruling::Ruling;
use crate::model::points::Points;
use crate::model::results::{Comment, Student};

/// What a policy says of one student.
#[derive(Debug, Default)]
pub(super) struct StudentDecisions {
    pub extension: Option<Extension>,
    /// The time that course staff gave for the `timed` work.
    pub handed_in: Option<Timestamp>,
    pub timed: TimedWork,
    /// If course staff added their last attempt, the reason that they gave.
    pub added: Option<String>,
    /// If they are excused from the lab, the reason.
    pub excused: Option<String>,
    pub attempt: Option<NamedAttempt>,
    pub rulings: Vec<Ruling>,
    /// By the id of the item, or `None` for the total.
    pub above_maximum: BTreeMap<Option<String>, AboveMaximum>,
    pub overrides: Vec<Override>,
    /// One for each version of the files.
    pub reviewed: Vec<Reviewed>,
    pub comments: Vec<StudentComment>,
    pub repair: Option<RepairRuling>,
    pub patch: Option<Patch>,
    pub dialect: Option<toml::Table>,
}

/// Identifies the attempt that a `[[handed_in]]` time was given for. If neither field is set, that is whichever attempt
/// is the last.
#[derive(Debug, Clone, Default)]
pub(super) struct TimedWork {
    /// The time that the download gives for that attempt.
    pub instead_of: Option<String>,
    /// A prefix of the key of that attempt's files.
    pub files: Option<String>,
}

impl TimedWork {
    /// Whether the time is known to be for other files than those with this key.
    pub fn is_other_than(&self, files_key: &str) -> bool {
        self.files.as_ref().is_some_and(|files| !files_key.starts_with(files))
    }
}

#[derive(Debug)]
pub(super) struct Override {
    /// `None` for the total.
    pub item: Option<String>,
    pub change: Change,
    pub comment: String,
    pub pin: Pin,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Change {
    Set(Points),
    Add(Points),
}

impl Change {
    pub fn points(self) -> Points {
        let (Self::Set(points) | Self::Add(points)) = self;
        points
    }
}

/// What becomes of added points that lead above the maximum.
#[derive(Debug, Clone, Copy)]
pub(super) enum AboveMaximum {
    /// This many points above the maximum are confirmed as extra credit.
    ExtraCredit(Points),
    Cut,
}

/// A student's current grade in an item that is graded by hand.
#[derive(Debug, Default, Serialize)]
pub(crate) struct HandGrade {
    /// The score that was set, before comments and added points.
    pub score: Option<Points>,
    pub added: Option<Points>,
    /// The grade was given for an earlier version of the files, and nobody has confirmed it for the current ones.
    pub is_outdated: bool,
    /// See [`StudentDecisions::has_grade`].
    pub is_given: bool,
}

/// An instructor's repair of one submission.
#[derive(Debug, Clone)]
pub(super) struct Patch {
    pub diff: String,
    pub penalty: Amount,
    pub comment: String,
    pub pin: Pin,
}

#[derive(Debug)]
pub(super) struct Reviewed {
    pub comment: String,
    /// The findings that the reviewer saw. If this is `None`, the review settles any findings, even later ones.
    pub saw: Option<Findings>,
    pub pin: Pin,
}

impl StudentDecisions {
    /// The override that sets the score of an item, or of the total. One that was made for the files with this key is
    /// preferred. Otherwise it is the last one written.
    pub fn set(&self, item: Option<&String>, files_key: &str) -> Option<&Override> {
        let sets = self.overrides.iter().filter(|o| o.item.as_ref() == item && matches!(o.change, Change::Set(_)));
        sets.min_by_key(|set| !set.pin.fits(files_key))
    }

    /// The overrides that add points to an item or to the total, or deduct them. Deductions come last. A score stops at
    /// 0, so the result would otherwise depend on the order in which they were written.
    pub fn additions(&self, item: Option<&String>) -> impl Iterator<Item = &Override> {
        let own = self.overrides.iter().filter(|o| o.item.as_ref() == item && matches!(o.change, Change::Add(_)));
        let (taking, giving): (Vec<_>, Vec<_>) = own.partition(|added| added.change.points() < Points::ZERO);
        giving.into_iter().chain(taking)
    }

    /// Whether an item that is graded by hand has a grade: a score that was set, or points that were added. A deduction
    /// alone is not a grade.
    pub fn has_grade(&self, item: &String) -> bool {
        let grades = |change| !matches!(change, Change::Add(points) if points < Points::ZERO);
        self.overrides.iter().any(|o| o.item.as_ref() == Some(item) && grades(o.change))
    }

    /// The time that course staff gave for the attempt that `student` describes.
    pub fn time_of(&self, student: &Student, is_last: bool) -> Option<Timestamp> {
        let is_timed = self.timed.instead_of.as_ref().map_or(is_last, |time| student.when().as_ref() == Some(time));
        self.handed_in.filter(|_| is_timed)
    }

    pub fn pins(&mut self) -> impl Iterator<Item = &mut Pin> {
        let overrides = self.overrides.iter_mut().map(|entry| &mut entry.pin);
        (overrides.chain(self.reviewed.iter_mut().map(|r| &mut r.pin)).chain(self.patch.iter_mut().map(|p| &mut p.pin)))
            .chain(self.comments.iter_mut().map(|given| &mut given.pin))
            .chain(self.repair.iter_mut().map(|counted| &mut counted.pin))
    }
}

/// The attempt that was named for one student.
#[derive(Debug)]
pub(super) struct NamedAttempt {
    pub number: usize,
    /// How many attempts it was chosen from.
    pub of: Option<usize>,
    pub comment: String,
    /// Its file and line.
    pub place: String,
}

/// A reusable comment from a `[[bank]]` entry. Editing it changes the comment for every student who was given it.
#[derive(Debug, Clone, Serialize)]
pub(crate) struct BankComment {
    pub id: String,
    pub text: String,
    pub item: Option<String>,
    pub points: Points,
    /// How many times it was given.
    pub uses: usize,
}

/// A comment that one student was given.
#[derive(Debug)]
pub(super) struct StudentComment {
    pub comment: Comment,
    pub pin: Pin,
}
