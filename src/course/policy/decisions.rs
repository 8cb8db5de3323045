//! What a policy decides about single students, once it has been checked.

use jiff::Timestamp;
use serde::Serialize;

use super::amount::Amount;
use super::late::Extension;
use super::pin::Pin;
use super::repair::RepairRuling;
use crate::model::points::Points;
use crate::model::results::Comment;

/// What a policy says of one student.
#[derive(Debug, Default)]
pub(super) struct StudentDecisions {
    pub extension: Option<Extension>,
    /// Of their last attempt.
    pub handed_in: Option<Timestamp>,
    pub attempt: Option<NamedAttempt>,
    pub overrides: Vec<Override>,
    /// One for each version of the files.
    pub reviewed: Vec<Reviewed>,
    pub comments: Vec<StudentComment>,
    pub repair: Option<RepairRuling>,
    pub patch: Option<Patch>,
    pub dialect: Option<toml::Table>,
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

/// An instructor's repair of one submission.
#[derive(Debug)]
pub(super) struct Patch {
    pub diff: String,
    pub penalty: Amount,
    pub comment: String,
    pub pin: Pin,
}

#[derive(Debug)]
pub(super) struct Reviewed {
    pub comment: String,
    pub pin: Pin,
}

impl StudentDecisions {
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
    pub comment: String,
    /// Its file and line.
    pub place: String,
}

/// A comment that many get. Each of them gets what it says now.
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
