//! Times as a policy writes them, and as a report shows them.

use jiff::civil::{Date, DateTime, Time};
use jiff::tz::TimeZone;
use jiff::{Span, Timestamp};
use serde::{Deserialize, Deserializer, de};
use toml::Spanned;

use super::location::SourceText;
use crate::support::error::Result;
use crate::support::escape::count;

pub(super) const ADD_ZONE: &str = "add a line such as `time_zone = \"America/Chicago\"` under `format = 1`";

/// The time zone and the term's first day, which are needed to read the times in a file.
#[derive(Debug, Clone, Default)]
pub(super) struct Calendar {
    pub zone: Option<TimeZone>,
    /// The first day of the term's first week.
    pub week_1: Option<Date>,
}

impl Calendar {
    /// This calendar with the time zone `name`, if one is given. `source` is the file that names it.
    pub fn in_zone(self, source: &SourceText, name: Option<&Spanned<String>>) -> Result<Self> {
        let Some(name) = name else { return Ok(self) };
        let zone = TimeZone::get(name.get_ref()).map_err(|_| {
            (source.at(name).error(format!("unknown time zone `{}`", name.get_ref())))
                .help("name a region and a city, as in \"America/Chicago\" or \"Europe/Berlin\", or \"UTC\"")
        })?;
        Ok(Self { zone: Some(zone), ..self })
    }

    pub fn deadline(&self, source: &SourceText, time: &Spanned<WrittenTime>) -> Result<Timestamp> {
        self.read(source, time, WrittenTime::deadline_in)
    }

    pub fn hand_in_time(&self, source: &SourceText, time: &Spanned<WrittenTime>) -> Result<Timestamp> {
        self.read(source, time, WrittenTime::hand_in_time_in)
    }

    fn read(
        &self,
        source: &SourceText,
        time: &Spanned<WrittenTime>,
        instant: fn(WrittenTime, Option<&TimeZone>) -> Option<Timestamp>,
    ) -> Result<Timestamp> {
        let dated = time.get_ref().dated(self.week_1).ok_or_else(|| {
            (source.at(time).error("this time counts weeks, and no course file says from when"))
                .help("give the course file a line such as `week_1 = 2026-01-12`")
        })?;
        instant(dated, self.zone.as_ref())
            .ok_or_else(|| source.at(time).error("this time has no time zone").help(ADD_ZONE))
    }
}

/// A time as it was written. The `i64` in each variant is the number of seconds to add if the time is a deadline. It is
/// 59 for `23:59`, which lasts until 23:59:59.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum WrittenTime {
    Exact(Timestamp, i64),
    /// It needs a time zone.
    Local(DateTime, i64),
    /// A week of the term, counted from 1, and a weekday, with Monday as 0. It needs a time zone and the term's first
    /// day.
    InWeek(u8, i8, Time, i64),
}

impl WrittenTime {
    /// A date alone means the last second of that day.
    fn parse(text: &str) -> Option<Self> {
        let text = text.trim();
        if let Some(rest) = text.to_lowercase().strip_prefix("week ") {
            return Self::in_week(&rest.replace(',', " ").split_whitespace().collect::<Vec<_>>());
        }
        let Some((_, minutes)) = text.split_once(':') else {
            return Some(Self::Local(text.parse::<Date>().ok().filter(|_| text.len() <= 10)?.at(23, 59, 59, 0), 0));
        };
        let rest = if minutes.get(2..3) == Some(":") { 0 } else { 59 };
        text.parse().map(|at| Self::Exact(at, rest)).or_else(|_| text.parse().map(|at| Self::Local(at, rest))).ok()
    }

    /// `3 tue 23:59`, or without the time.
    fn in_week(words: &[&str]) -> Option<Self> {
        const DAYS: [&str; 7] = ["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"];
        let [week, day, time @ ..] = words else { return None };
        let day = (0..).zip(DAYS).find(|(_, name)| day.len() >= 3 && name.starts_with(day))?.0;
        let Self::Local(time, rest) = Self::parse(&format!("2000-01-01 {}", time.join(" ")))? else { return None };
        Some(Self::InWeek(week.parse().ok().filter(|&week| week > 0)?, day, time.time(), rest))
    }

    /// Turns a time such as `week 3 Tue` into one with a date. Each week starts on the weekday of `week_1`.
    fn dated(self, week_1: Option<Date>) -> Option<Self> {
        let Self::InWeek(week, day, time, rest) = self else { return Some(self) };
        let days =
            (i64::from(week) - 1) * 7 + i64::from((day - week_1?.weekday().to_monday_zero_offset()).rem_euclid(7));
        let date = (0..days).try_fold(week_1?, |date, _| date.tomorrow().ok())?;
        Some(Self::Local(date.to_datetime(time), rest))
    }

    /// The last second of this time as a deadline, or `None` if the zone or the date is unknown. A time that occurs
    /// twice, when daylight saving time ends, is taken as the later one.
    pub fn deadline_in(self, zone: Option<&TimeZone>) -> Option<Timestamp> {
        let (start, rest) = match self {
            Self::Exact(instant, rest) => (instant, rest),
            Self::Local(time, rest) => (zone?.to_ambiguous_timestamp(time).later().ok()?, rest),
            Self::InWeek(..) => return None,
        };
        Timestamp::from_second(start.as_second() + rest).ok()
    }

    /// The instant of this time as a hand-in time. A time that occurs twice is taken as the earlier one, which favours
    /// the student.
    pub fn hand_in_time_in(self, zone: Option<&TimeZone>) -> Option<Timestamp> {
        match self {
            Self::Exact(instant, _) => Some(instant),
            Self::Local(time, _) => zone?.to_ambiguous_timestamp(time).earlier().ok(),
            Self::InWeek(..) => None,
        }
    }
}

impl<'de> Deserialize<'de> for WrittenTime {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        let moment = match toml::Value::deserialize(from)? {
            toml::Value::Datetime(time) => Self::parse(&time.to_string()),
            toml::Value::String(text) => Self::parse(&text),
            _ => None,
        };
        moment.ok_or_else(|| {
            de::Error::custom("write a time as \"2026-02-03 23:59\": year first, 24 hours; or as \"week 3 Tue 23:59\"")
        })
    }
}

/// A deadline that can be moved by calendar days. A day ends at the same time on the clock, so it has 23 or 25 hours
/// where the clocks change: work that is due on Saturday at 20:00 is one day late until Sunday at 20:00.
#[derive(Debug, Clone)]
pub(super) struct Deadline {
    pub at: Timestamp,
    /// The deadline's local time. It differs from `at` only if daylight saving time skips that local time.
    clock: DateTime,
    zone: TimeZone,
}

impl Deadline {
    /// Without a zone, every day has 24 hours.
    pub fn new(at: Timestamp, zone: Option<&TimeZone>) -> Self {
        let zone = zone.cloned().unwrap_or(TimeZone::UTC);
        Self { at, clock: zone.to_datetime(at), zone }
    }

    /// The same local time, `days` days later. If daylight saving time repeats or skips that time, the later instant is
    /// used.
    pub fn later_by(&self, days: i64) -> Self {
        if days == 0 {
            return self.clone();
        }
        let clock = Span::new().try_days(days).map_or(DateTime::MAX, |days| self.clock.saturating_add(days));
        let at = self.zone.to_ambiguous_timestamp(clock).later().unwrap_or(Timestamp::MAX);
        Self { at, clock, zone: self.zone.clone() }
    }

    /// The whole days from this to the later `time`, and the seconds that remain.
    pub fn days_until(&self, time: Timestamp) -> (i64, i64) {
        let rest = |days: i64| time.as_second() - self.later_by(days).at.as_second();
        // No change of the clocks is larger than a day, so the answer is within a day or two of this.
        let most = rest(0) / 86_400 + 1;
        let days = (0..=most).rfind(|&days| rest(days) >= 0).unwrap_or(0);
        (days, rest(days))
    }
}

/// An instant for people to read, with its zone.
pub(super) fn show(instant: Timestamp, zone: Option<&TimeZone>) -> String {
    let zone = zone.cloned().unwrap_or(TimeZone::UTC);
    let offset = zone.to_offset_info(instant);
    format!("{} {}", zone.to_datetime(instant).strftime("%Y-%m-%d %H:%M"), offset.abbreviation())
}

/// A length of time in its two largest units.
pub(super) fn span(days: i64, seconds: i64) -> String {
    let units = [(days, "day"), (seconds / 3600, "hour"), (seconds / 60 % 60, "minute")];
    let parts: Vec<String> =
        units.iter().filter(|(n, _)| *n > 0).take(2).map(|(n, unit)| count(*n as usize, unit)).collect();
    if parts.is_empty() { count(seconds as usize, "second") } else { parts.join(" ") }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_day_ends_at_the_same_time_on_the_clock() {
        let zone = TimeZone::get("America/New_York").unwrap();
        let at = |text: &str| WrittenTime::parse(text).unwrap().deadline_in(Some(&zone)).unwrap();
        let due = |text: &str| Deadline::new(at(text), Some(&zone));
        assert_eq!(due("2026-10-31 20:00").days_until(at("2026-11-01 19:30")), (0, 24 * 3600 + 1800));
        assert_eq!(due("2026-10-31 20:00").days_until(at("2026-11-01 20:00")), (1, 0));
        assert_eq!(due("2026-03-07 20:00").days_until(at("2026-03-08 20:30")), (1, 1800));
        assert_eq!(due("2026-01-01 20:00").days_until(at("2027-01-01 20:01")), (365, 60));

        let later = |text: &str, days| show(due(text).later_by(days).at, Some(&zone));
        assert_eq!(later("2026-03-07 02:30", 1), "2026-03-08 03:30 EDT");
        assert_eq!(later("2026-10-31 01:30", 1), "2026-11-01 01:30 EST");
        assert_eq!(due("2026-03-07 02:30").later_by(1).later_by(1).at, at("2026-03-09 02:30"));
    }

    #[test]
    fn times_are_read_in_the_courses_zone() {
        let chicago = TimeZone::get("America/Chicago").unwrap();
        let read =
            |text| WrittenTime::parse(text).and_then(|time| time.deadline_in(Some(&chicago))).map(|t| t.to_string());
        assert_eq!(read("2026-02-03 23:59").unwrap(), "2026-02-04T05:59:59Z");
        assert_eq!(read("2026-07-03").unwrap(), "2026-07-04T04:59:59Z");
        assert_eq!(read("2026-02-03T23:59:00+01:00").unwrap(), "2026-02-03T22:59:00Z");
        assert_eq!(read("2026-11-01 01:30").unwrap(), "2026-11-01T07:30:59Z");
        assert_eq!(read("2026-02-03T23:59+01:00").unwrap(), "2026-02-03T22:59:59Z");
        assert_eq!(read("01/02/2026"), None);
        assert_eq!(WrittenTime::parse("2026-02-03 23:59").unwrap().deadline_in(None), None);
    }
}
