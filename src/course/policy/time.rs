//! Times as a policy writes them, and as a report shows them.

use jiff::Timestamp;
use jiff::civil::{Date, DateTime};
use jiff::tz::TimeZone;
use serde::{Deserialize, Deserializer, de};

use crate::support::escape::count;

/// A time as it was written, with the seconds that a deadline adds: `23:59` lasts until 23:59:59.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Moment {
    Exact(Timestamp, i64),
    /// It needs a time zone.
    Local(DateTime, i64),
}

impl Moment {
    /// A date alone means the last second of that day.
    fn parse(text: &str) -> Option<Self> {
        let text = text.trim();
        let Some((_, minutes)) = text.split_once(':') else {
            return Some(Self::Local(text.parse::<Date>().ok().filter(|_| text.len() <= 10)?.at(23, 59, 59, 0), 0));
        };
        let rest = if minutes.get(2..3) == Some(":") { 0 } else { 59 };
        text.parse().map(|at| Self::Exact(at, rest)).or_else(|_| text.parse().map(|at| Self::Local(at, rest))).ok()
    }

    /// The last instant, if it can be known. A time that the clocks show twice is taken as the later one.
    pub fn deadline_in(self, zone: Option<&TimeZone>) -> Option<Timestamp> {
        let (start, rest) = match self {
            Self::Exact(instant, rest) => (instant, rest),
            Self::Local(time, rest) => (zone?.to_ambiguous_timestamp(time).later().ok()?, rest),
        };
        Timestamp::from_second(start.as_second() + rest).ok()
    }

    /// Like [`Self::deadline_in`], but the earlier one: doubt favours the student.
    pub fn hand_in_time_in(self, zone: Option<&TimeZone>) -> Option<Timestamp> {
        match self {
            Self::Exact(instant, _) => Some(instant),
            Self::Local(time, _) => zone?.to_ambiguous_timestamp(time).earlier().ok(),
        }
    }
}

impl<'de> Deserialize<'de> for Moment {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        let moment = match toml::Value::deserialize(from)? {
            toml::Value::Datetime(time) => Self::parse(&time.to_string()),
            toml::Value::String(text) => Self::parse(&text),
            _ => None,
        };
        moment.ok_or_else(|| de::Error::custom("write a time as \"2026-02-03 23:59\": year first, 24 hours"))
    }
}

/// An instant for people to read, with its zone.
pub(super) fn show(instant: Timestamp, zone: Option<&TimeZone>) -> String {
    let zone = zone.cloned().unwrap_or(TimeZone::UTC);
    let offset = zone.to_offset_info(instant);
    format!("{} {}", zone.to_datetime(instant).strftime("%Y-%m-%d %H:%M"), offset.abbreviation())
}

/// A length of time in its two largest units.
pub(super) fn span(seconds: i64) -> String {
    let units = [(seconds / 86_400, "day"), (seconds / 3600 % 24, "hour"), (seconds / 60 % 60, "minute")];
    let parts: Vec<String> =
        units.iter().filter(|(n, _)| *n > 0).take(2).map(|(n, unit)| count(*n as usize, unit)).collect();
    if parts.is_empty() { count(seconds as usize, "second") } else { parts.join(" ") }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn times_are_read_in_the_courses_zone() {
        let chicago = TimeZone::get("America/Chicago").unwrap();
        let read = |text| Moment::parse(text).and_then(|time| time.deadline_in(Some(&chicago))).map(|t| t.to_string());
        assert_eq!(read("2026-02-03 23:59").unwrap(), "2026-02-04T05:59:59Z");
        assert_eq!(read("2026-07-03").unwrap(), "2026-07-04T04:59:59Z");
        assert_eq!(read("2026-02-03T23:59:00+01:00").unwrap(), "2026-02-03T22:59:00Z");
        assert_eq!(read("2026-11-01 01:30").unwrap(), "2026-11-01T07:30:59Z");
        assert_eq!(read("2026-02-03T23:59+01:00").unwrap(), "2026-02-03T22:59:59Z");
        assert_eq!(read("01/02/2026"), None);
        assert_eq!(Moment::parse("2026-02-03 23:59").unwrap().deadline_in(None), None);
    }
}
