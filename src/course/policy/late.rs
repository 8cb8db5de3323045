//! Decides whether a submission was late, and what that costs.

use jiff::Timestamp;
use jiff::tz::TimeZone;

use super::amount::Amount;
use super::file::{Base, Period};
use super::time::{self, Deadline, WrittenTime};
use crate::model::points::Points;
use crate::model::results::Student;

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

/// The deadline and the hand-in time that apply to one attempt of one student.
pub(super) struct DeadlineTerms {
    pub extension: Option<Extension>,
    /// `None` if the deadline is waived.
    deadline: Option<Deadline>,
    handed_in: Option<Timestamp>,
    /// Course staff added this work, so no LMS has given it a time or a late mark.
    pub is_added: bool,
    /// Course staff gave a hand-in time, but for files that the student has since replaced.
    had_time: bool,
}

impl DeadlineTerms {
    /// Drops the time that course staff gave, since it was for other files.
    pub fn forget_time(&mut self) {
        self.had_time = self.handed_in.take().is_some();
    }
}

pub(super) enum Lateness {
    OnTime,
    /// The work is late. This holds the times if they are known, and a sentence for the student.
    Late(Option<Overdue>, String),
    /// It cannot be told whether the work is late. This holds the reason.
    Unknown(&'static str),
}

/// A deadline, and the later time at which the work came.
pub(super) struct Overdue {
    deadline: Deadline,
    handed_in: Timestamp,
}

impl Overdue {
    fn seconds(&self) -> i64 {
        self.handed_in.as_second() - self.deadline.at.as_second()
    }

    fn days_begun(&self) -> i64 {
        let (days, seconds) = self.deadline.days_until(self.handed_in);
        days + i64::from(seconds > 0)
    }
}

impl Late {
    /// The deadline for a student who has `days` extra days.
    pub fn due(&self, days: u16) -> Deadline {
        Deadline::new(self.deadline, self.zone.as_ref()).later_by(days.into())
    }

    /// The terms for a student who may have an accommodation of `days` extra days and an `extension`. If they have
    /// both, the later deadline applies.
    pub fn terms(
        &self,
        days: Option<u16>,
        extension: Option<Extension>,
        handed_in: Option<Timestamp>,
    ) -> DeadlineTerms {
        let usual = self.due(days.unwrap_or(0));
        let is_longer = |own: &Extension| days.is_none() || own.until.is_none_or(|until| until >= usual.at);
        match extension.filter(is_longer) {
            Some(own) => {
                let deadline = own.until.map(|until| Deadline::new(until, self.zone.as_ref()));
                DeadlineTerms { extension: Some(own), deadline, handed_in, is_added: false, had_time: false }
            }
            None => {
                let extension = days.map(|_| Extension { until: Some(usual.at), comment: String::new() });
                DeadlineTerms { extension, deadline: Some(usual), handed_in, is_added: false, had_time: false }
            }
        }
    }

    /// `None` if work that came at `handed_in` is on time.
    fn overdue(&self, deadline: Deadline, handed_in: Timestamp) -> Option<Overdue> {
        Some(Overdue { deadline, handed_in }).filter(|overdue| overdue.seconds() > self.grace_seconds)
    }

    pub fn judge(&self, student: &Student, terms: &DeadlineTerms) -> Lateness {
        let Some(deadline) = &terms.deadline else { return Lateness::OnTime };
        let zone = self.zone.as_ref();
        let local = student.submitted_local.and_then(|time| WrittenTime::Local(time, 0).hand_in_time_in(zone));
        let Some(handed_in) = terms.handed_in.or(student.submitted).or(local) else {
            return self.judge_without_time(student, terms);
        };
        let Some(overdue) = self.overdue(deadline.clone(), handed_in) else { return Lateness::OnTime };
        // Measure the delay as the penalty does: in elapsed hours or in calendar days. The two differ by an hour when
        // daylight saving time starts or ends.
        let (days, seconds) = match self.per {
            Period::Hour => (overdue.seconds() / 86_400, overdue.seconds() % 86_400),
            Period::Day | Period::Submission => deadline.days_until(handed_in),
        };
        let (at, due, span) = (time::show(handed_in, zone), time::show(deadline.at, zone), time::span(days, seconds));
        Lateness::Late(Some(overdue), format!("Handed in {at}, {span} after the deadline of {due}."))
    }

    fn judge_without_time(&self, student: &Student, terms: &DeadlineTerms) -> Lateness {
        let mark_suffices = self.per == Period::Submission && self.grace_seconds == 0 && terms.extension.is_none();
        match student.marked_late {
            false if terms.is_added && self.penalty != Amount::default() => {
                Lateness::Unknown("Course staff added this work, and gave no time. No late penalty is taken yet.")
            }
            false if terms.had_time && self.penalty != Amount::default() => {
                Lateness::Unknown("The work has changed since its time was given. No late penalty is taken yet.")
            }
            false => Lateness::OnTime,
            true if mark_suffices || self.penalty == Amount::default() => {
                Lateness::Late(None, "Marked late by the LMS.".into())
            }
            true => Lateness::Unknown("Marked late by the LMS, which gives no time. No late penalty is taken yet."),
        }
    }

    /// What one late day would give back, what two would, and so on until the work is on time.
    pub fn refunds(&self, overdue: Option<&Overdue>, score: Points, maximum: Points) -> Vec<Points> {
        let Some(overdue) = overdue else { return Vec::new() };
        let cost_after = |days: i64| {
            let left = self.overdue(overdue.deadline.later_by(days), overdue.handed_in);
            left.map_or(Points::ZERO, |left| self.cost(Some(&left), score, maximum).min(score))
        };
        let whole = cost_after(0);
        if whole == Points::ZERO {
            return Vec::new();
        }
        (1..=overdue.days_begun().min(MOST_LATE_DAYS)).map(|days| whole - cost_after(days)).collect()
    }

    /// What being late takes from `score`. Without times, the penalty is taken once.
    pub fn cost(&self, overdue: Option<&Overdue>, score: Points, maximum: Points) -> Points {
        let periods = match (self.per, overdue) {
            (Period::Day, Some(overdue)) => overdue.days_begun(),
            (Period::Hour, Some(overdue)) => (overdue.seconds() + 3599) / 3600,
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
