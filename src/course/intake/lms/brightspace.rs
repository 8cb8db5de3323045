//! Brightspace: `<user>-<assignment> - <Name> - <time>` for each attempt, as a folder or in front of each file's name.

use std::sync::LazyLock;

use jiff::civil::{Date, DateTime};
use regex::Regex;

use super::{Attempts, add_all, attempt_of, original};
use crate::course::intake::node::Node;
use crate::course::intake::{Class, names};
use crate::support::error::{Error, Result};

/// How the months' names start in English, French, Spanish, Portuguese, Dutch and German, without accents.
const MONTHS: [&str; 12] = [
    "jan ene",
    "feb fev",
    "mar mrt maa",
    "apr avr abr",
    "may mai mei",
    "jun juin",
    "jul juil",
    "aug aou ago",
    "sep set",
    "oct out okt",
    "nov",
    "dec dic dez",
];

/// What Brightspace put in a file's or folder's name.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Name<'a> {
    pub user: &'a str,
    pub student: &'a str,
    /// In the teacher's time zone. None if the date could be read in several ways, or in none.
    pub time: Option<DateTime>,
    /// Empty for a folder that holds the files.
    pub file: &'a str,
    when: &'a str,
}

/// Reads a name of the download.
pub fn parse(name: &str) -> Option<Name<'_>> {
    static FORM: LazyLock<Regex> = LazyLock::new(|| {
        let date = r"(?<date>[0-9]{4}-[0-9]{2}-[0-9]{2}|[^-]{0,24}[0-9]{4}[^-0-9]{0,6}?)";
        let time = r"(?<hour>[0-9]{1,2})\s?[:_.h]?\s?(?<minute>[0-9]{2})(?:\s?(?<half>[AaPp])\.?\s?[Mm]\.?)?";
        Regex::new(&format!(
            r"(?s)^(?<user>[0-9]+)-[0-9]+ - (?<name>.+?) - (?<when>{date}\s{time})(?: - (?<file>.+))?$"
        ))
        .expect("a valid pattern")
    });
    let found = FORM.captures(name)?;
    let part = |name| found.name(name).map_or("", |part| part.as_str());
    let (hour, minute) = (part("hour").parse::<i8>().ok()?, part("minute").parse().ok()?);
    let hour = match part("half") {
        "" => hour,
        "a" | "A" => hour % 12,
        _ => hour % 12 + 12,
    };
    let time = date(part("date")).zip(jiff::civil::Time::new(hour, minute, 0, 0).ok());
    let time = time.map(|(date, time)| date.to_datetime(time));
    Some(Name { user: part("user"), student: part("name"), time, file: part("file"), when: part("when") })
}

fn date(text: &str) -> Option<Date> {
    let key = names::person_key(text);
    let words = || key.split(' ');
    let is_named = |starts: &&str| starts.split(' ').any(|start| words().any(|word| word.starts_with(start)));
    let number = |digits: std::ops::Range<usize>| {
        words().filter(|word| digits.contains(&word.len())).find_map(|word| word.parse::<i16>().ok())
    };
    let in_words = || {
        let month = MONTHS.iter().position(is_named)? + 1;
        Date::new(number(4..5)?, month.try_into().ok()?, number(1..3)?.try_into().ok()?).ok()
    };
    text.parse().ok().or_else(in_words)
}

pub(super) fn list(children: Vec<Node>, class: &mut Class) -> Result<()> {
    let mut attempts = Attempts::new();
    for child in &children {
        let Some(name) = parse(&child.name) else {
            class.stray(child, "Brightspace");
            continue;
        };
        let attempt = attempt_of(&mut attempts, name.user, (name.time, name.when), &child.name);
        (attempt.student.name, attempt.student.submitted_local) = (Some(name.student.into()), name.time);
        attempt.parts.push(original(child, name.file).into_part());
    }
    let mut resubmitted = attempts.values().filter(|theirs| theirs.len() > 1).flat_map(|theirs| theirs.keys());
    if let Some((_, when)) = resubmitted.find(|(time, _)| time.is_none()) {
        return Err(Error::input(format!(
            "cannot read the time `{when}`, and so cannot tell which attempt is the last"
        ))
        .help("set Brightspace to English, with the month in words, and download the submissions again"));
    }
    add_all(attempts, class);
    Ok(())
}
