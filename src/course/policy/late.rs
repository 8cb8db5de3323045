//! Decides whether a submission was late, and what that costs.

use jiff::Timestamp;
use jiff::tz::TimeZone;

use super::Personal;
use super::amount::Amount;
use super::file::{Base, Period};
use super::time::{self, Moment};
use crate::model::points::Points;
use crate::model::results::Student;

/// The course's rule for late work.
#[derive(Debug)]
pub(super) struct Late {
    pub zone: Option<TimeZone>,
    pub deadline: Timestamp,
    pub grace_seconds: i64,
    pub penalty: Amount,
    pub per: Period,
    pub at_most: Option<Amount>,
    pub percent_of: Base,
}

/// One student's own deadline.
#[derive(Debug)]
pub(super) struct Extension {
    /// `None` waives the deadline.
    pub until: Option<Timestamp>,
    pub comment: String,
}

pub(super) enum Lateness {
    OnTime,
    /// By so many periods, with the sentence that says so.
    Late(i64, String),
    /// The download does not say enough; why.
    Unknown(&'static str),
}

impl Late {
    pub fn judge(&self, student: &Student, personal: &Personal) -> Lateness {
        let deadline = match &personal.extension {
            Some(Extension { until: None, .. }) => return Lateness::OnTime,
            Some(Extension { until: Some(until), .. }) => *until,
            None => self.deadline,
        };
        let zone = self.zone.as_ref();
        let local = student.submitted_local.and_then(|time| Moment::Local(time, 0).hand_in_time_in(zone));
        let Some(handed_in) = personal.handed_in.or(student.submitted).or(local) else {
            return self.judge_without_time(student, personal);
        };
        let seconds = handed_in.as_second() - deadline.as_second();
        if seconds <= self.grace_seconds {
            return Lateness::OnTime;
        }
        let periods = match self.per {
            Period::Day => (seconds + 86_399) / 86_400,
            Period::Hour => (seconds + 3599) / 3600,
            Period::Submission => 1,
        };
        let (at, due) = (time::show(handed_in, zone), time::show(deadline, zone));
        Lateness::Late(periods, format!("Handed in {at}, {} after the deadline of {due}.", time::span(seconds)))
    }

    fn judge_without_time(&self, student: &Student, personal: &Personal) -> Lateness {
        let mark_suffices = self.per == Period::Submission && self.grace_seconds == 0 && personal.extension.is_none();
        match student.marked_late {
            false => Lateness::OnTime,
            true if mark_suffices || self.penalty == Amount::default() => {
                Lateness::Late(1, "Marked late by the LMS.".into())
            }
            true => Lateness::Unknown("Marked late by the LMS, which gives no time. No late penalty is taken yet."),
        }
    }

    /// What `periods` of lateness take from `score`.
    pub fn cost(&self, periods: i64, score: Points, maximum: Points) -> Points {
        let base = match self.percent_of {
            Base::Maximum => maximum,
            Base::Score => score,
        };
        let cost = self.penalty.times(periods, base);
        self.at_most.map_or(cost, |most| cost.min(most.times(1, base)))
    }
}
