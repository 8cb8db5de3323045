//! Decides whether a submission was late, and what that costs.

use jiff::Timestamp;
use jiff::tz::TimeZone;

use super::amount::Amount;
use super::file::{Base, Period};
use super::time::{self, Moment};
use super::{Personal, Policy};
use crate::model::points::Points;
use crate::model::results::Student;

const DAY: i64 = 86_400;
/// The most late days that one lab can take.
const MOST_LATE_DAYS: i64 = 60;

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
#[derive(Debug, Clone)]
pub(super) struct Extension {
    /// `None` waives the deadline.
    pub until: Option<Timestamp>,
    pub comment: String,
}

/// What holds for one attempt of one student.
pub(super) struct Terms {
    pub extension: Option<Extension>,
    handed_in: Option<Timestamp>,
}

impl Policy {
    /// Of an extension and an accommodation, the longer counts. A time in the policy is that of the last attempt.
    pub(super) fn terms(&self, id: &str, student: &Student, personal: Option<&Personal>, is_last: bool) -> Terms {
        let days = self.accommodations.iter().filter(|more| more.is_for(id, student)).map(|more| more.days).max();
        let standing = self
            .late
            .as_ref()
            .zip(days)
            .map(|(late, days)| Extension { until: Some(late.after(days)), comment: String::new() });
        let both = standing.into_iter().chain(personal.and_then(|own| own.extension.clone()));
        let extension = both.max_by_key(|extension| extension.until.unwrap_or(Timestamp::MAX));
        Terms { extension, handed_in: personal.and_then(|own| own.handed_in).filter(|_| is_last) }
    }
}

pub(super) enum Lateness {
    OnTime,
    /// By so many seconds, if that is known, with the sentence that says so.
    Late(Option<i64>, String),
    /// The download does not say enough; why.
    Unknown(&'static str),
}

impl Late {
    /// The deadline so many days later, by the same clock.
    pub fn after(&self, days: u16) -> Timestamp {
        let seconds = i64::from(days) * DAY;
        let zone = self.zone.clone().unwrap_or(TimeZone::UTC);
        let moved = Timestamp::from_second(self.deadline.as_second() + seconds).unwrap_or(Timestamp::MAX);
        let shift = zone.to_offset(self.deadline).seconds() - zone.to_offset(moved).seconds();
        Timestamp::from_second(moved.as_second() + i64::from(shift)).unwrap_or(moved)
    }

    pub fn judge(&self, student: &Student, terms: &Terms) -> Lateness {
        let deadline = match &terms.extension {
            Some(Extension { until: None, .. }) => return Lateness::OnTime,
            Some(Extension { until: Some(until), .. }) => *until,
            None => self.deadline,
        };
        let zone = self.zone.as_ref();
        let local = student.submitted_local.and_then(|time| Moment::Local(time, 0).hand_in_time_in(zone));
        let Some(handed_in) = terms.handed_in.or(student.submitted).or(local) else {
            return self.judge_without_time(student, terms);
        };
        let seconds = handed_in.as_second() - deadline.as_second();
        if seconds <= self.grace_seconds {
            return Lateness::OnTime;
        }
        let (at, due) = (time::show(handed_in, zone), time::show(deadline, zone));
        Lateness::Late(Some(seconds), format!("Handed in {at}, {} after the deadline of {due}.", time::span(seconds)))
    }

    fn judge_without_time(&self, student: &Student, terms: &Terms) -> Lateness {
        let mark_suffices = self.per == Period::Submission && self.grace_seconds == 0 && terms.extension.is_none();
        match student.marked_late {
            false => Lateness::OnTime,
            true if mark_suffices || self.penalty == Amount::default() => {
                Lateness::Late(None, "Marked late by the LMS.".into())
            }
            true => Lateness::Unknown("Marked late by the LMS, which gives no time. No late penalty is taken yet."),
        }
    }

    /// What one late day would give back, what two would, and so on until the work is on time.
    pub fn refunds(&self, seconds: Option<i64>, score: Points, maximum: Points) -> Vec<Points> {
        let cost = |seconds: i64| {
            if seconds > self.grace_seconds {
                self.cost(Some(seconds), score, maximum).min(score)
            } else {
                Points::ZERO
            }
        };
        let Some(seconds) = seconds.filter(|&seconds| cost(seconds) > Points::ZERO) else { return Vec::new() };
        let days = ((seconds + DAY - 1) / DAY).min(MOST_LATE_DAYS);
        (1..=days).map(|days| cost(seconds) - cost(seconds - days * DAY)).collect()
    }

    /// What being so many `seconds` late takes from `score`.
    pub fn cost(&self, seconds: Option<i64>, score: Points, maximum: Points) -> Points {
        let periods = match (self.per, seconds) {
            (Period::Day, Some(seconds)) => (seconds + DAY - 1) / DAY,
            (Period::Hour, Some(seconds)) => (seconds + 3599) / 3600,
            _ => 1,
        };
        let base = match self.percent_of {
            Base::Maximum => maximum,
            Base::Score => score,
        };
        let cost = self.penalty.times(periods, base);
        self.at_most.map_or(cost, |most| cost.min(most.times(1, base)))
    }
}
