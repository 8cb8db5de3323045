//! The course file: what the policies of a term's labs share.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use jiff::Timestamp;
use jiff::civil::Date;
use serde::Deserialize;
use toml::Spanned;

use super::file::{AttemptRule, Id, LateEntry, MissingScore};
use super::location::SourceText;
use super::time::{Calendar, WrittenTime};
use crate::course::intake::{self, identity::Identity};
use crate::model::points::Points;
use crate::model::results::Student;
use crate::support::error::{Result, nearest, suggest};
use crate::support::files::Key;
use crate::support::saved;

/// The version of the course file.
const FORMAT: u32 = 1;
/// The most days that an accommodation gives.
const MOST_DAYS: u16 = 366;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct CourseToml {
    #[serde(rename = "format")]
    _format: u32,
    title: Option<String>,
    time_zone: Option<Spanned<String>>,
    week_1: Option<Spanned<WrittenTime>>,
    roster: Option<Spanned<String>>,
    attempt: Option<AttemptRule>,
    missing: Option<MissingScore>,
    #[serde(default)]
    late_days: u16,
    #[serde(default)]
    drop_lowest: u16,
    late: Option<LateEntry>,
    #[serde(default)]
    lab: Vec<LabEntry>,
    #[serde(default)]
    accommodation: Vec<AccommodationEntry>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct LabEntry {
    name: Spanned<String>,
    deadline: Option<Spanned<WrittenTime>>,
    weight: Option<Spanned<Points>>,
    #[serde(default)]
    keep: bool,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct AccommodationEntry {
    student: Spanned<Id>,
    days: Spanned<u16>,
    /// For staff only.
    #[serde(default, rename = "comment")]
    _comment: String,
}

/// A course file that has been checked.
pub(crate) struct CourseFile {
    pub(super) source: SourceText,
    pub title: Option<String>,
    pub roster: Option<PathBuf>,
    pub missing: Option<MissingScore>,
    pub late_days: usize,
    pub drop_lowest: usize,
    pub labs: Vec<Lab>,
    pub(super) calendar: Calendar,
    pub(super) attempt: Option<AttemptRule>,
    pub(super) late: Option<LateEntry>,
    pub(super) accommodations: Vec<Accommodation>,
    /// For each accommodation, the student as written, with the file and line.
    accommodated: Vec<(String, String)>,
}

pub(crate) struct Lab {
    /// The name of the lab's assignment.
    pub name: String,
    pub deadline: Option<Timestamp>,
    pub weight: Option<Points>,
    pub keep: bool,
}

/// Extra days that one student gets on every lab.
#[derive(Debug, Clone)]
pub(super) struct Accommodation {
    /// All the ids by which the student is known.
    ids: Vec<String>,
    email: Option<String>,
    pub days: u16,
}

impl Accommodation {
    /// Whether it is for someone who handed in the submission `id`.
    pub fn is_for(&self, id: &str, student: &Student) -> bool {
        // An LMS's own number could be anyone's id on the roster.
        let own = !matches!(Identity::of(id, student), Identity::Lms(..) | Identity::Anonymous);
        let is_theirs = |student: &Student, id: Option<&str>| match (&self.email, &student.email) {
            (Some(own), Some(theirs)) => own.eq_ignore_ascii_case(theirs),
            _ => student.id.as_deref().or(id).is_some_and(|id| self.ids.iter().any(|own| own == id)),
        };
        is_theirs(student, own.then_some(id)) || student.members.iter().any(|member| is_theirs(member, None))
    }
}

impl CourseFile {
    pub fn read(path: &Path) -> Result<Self> {
        let source = SourceText::read(path.into())?;
        let file: CourseToml = saved::parse_toml(path, &source.text, FORMAT)?;
        let week_1 = file.week_1.as_ref().map(|day| first_day(&source, day)).transpose()?;
        let calendar = Calendar { zone: None, week_1 }.in_zone(&source, file.time_zone.as_ref())?;
        if let Some(deadline) = file.late.as_ref().and_then(|late| late.deadline.as_ref()) {
            return Err(source.at(deadline).error("each lab has its own deadline").help("move this line to a [[lab]]"));
        }
        let roster = file.roster.as_ref().map(|name| path.with_file_name(name.get_ref().replace('\\', "/")));
        if let Some((name, roster)) = file.roster.as_ref().zip(roster.as_ref()).filter(|(_, roster)| !roster.is_file())
        {
            return Err((source.at(name).error(format!("there is no file {}", roster.display())))
                .help("give its path from the folder that holds the course file"));
        }
        Ok(Self {
            labs: labs(&source, &file, &calendar)?,
            accommodations: accommodations(&source, &file, roster.as_deref())?,
            accommodated: (file.accommodation.iter())
                .map(|entry| (entry.student.get_ref().text(), source.at(&entry.student).name()))
                .collect(),
            late_days: file.late_days.into(),
            drop_lowest: file.drop_lowest.into(),
            title: file.title,
            missing: file.missing,
            attempt: file.attempt,
            late: file.late,
            source,
            roster,
            calendar,
        })
    }

    pub fn path(&self) -> &Path {
        &self.source.path
    }

    pub fn lab(&self, name: &str) -> Option<&Lab> {
        self.labs.iter().find(|lab| lab.name == name)
    }

    /// A warning for each accommodation that is for none of `students`, who are given with their ids.
    pub fn unmatched_accommodations<'a>(
        &self,
        students: impl Iterator<Item = (&'a str, &'a Student)> + Clone,
    ) -> Vec<String> {
        let mut warnings = Vec::new();
        for (accommodation, (written, place)) in self.accommodations.iter().zip(&self.accommodated) {
            if students.clone().any(|(id, student)| accommodation.is_for(id, student)) {
                continue;
            }
            // An accommodation goes by the id on the roster, where there is one.
            let known = students.clone().map(|(id, student)| student.id.as_deref().unwrap_or(id));
            let fix = match nearest(written, known.filter(|id| id != written)) {
                Some(id) => format!("did you mean `{id}`?"),
                None => "give the course a roster, and use an id or an address from it".into(),
            };
            warnings.push(format!("{place}: the accommodation for `{written}` matches nobody in this class; {fix}"));
        }
        warnings
    }

    /// Whether the course file affects any deadline of the lab `name`, by setting it or through an accommodation.
    pub fn gives_time_for(&self, name: &str) -> bool {
        !self.accommodations.is_empty() || self.lab(name).is_some_and(|lab| lab.deadline.is_some())
    }

    /// A key of the settings that take effect only when the lab `name` is graded, such as its deadline and the late
    /// penalty.
    ///
    /// Results store this key. It is made of `Debug` output, so the names of those types and fields must not change.
    pub fn key_for(&self, name: &str) -> String {
        let deadline = self.lab(name).and_then(|lab| lab.deadline);
        let zone = self.calendar.zone.as_ref().and_then(|zone| zone.iana_name());
        let used = (deadline, zone, self.calendar.week_1, &self.late, self.attempt, self.missing, &self.accommodations);
        Key::default().part(format!("{used:?}")).finish()
    }
}

fn first_day(source: &SourceText, day: &Spanned<WrittenTime>) -> Result<Date> {
    match day.get_ref() {
        WrittenTime::Local(time, _) => Ok(time.date()),
        _ => Err(source.at(day).error("this must be a date").help("write the term's first day, as in 2026-01-12")),
    }
}

fn labs(source: &SourceText, file: &CourseToml, calendar: &Calendar) -> Result<Vec<Lab>> {
    let mut names = BTreeSet::new();
    let lab = |entry: &LabEntry| {
        if !names.insert(entry.name.get_ref().clone()) {
            return Err(source.at(&entry.name).error("this lab is listed twice").help("keep one of the two"));
        }
        if let Some(weight) = entry.weight.as_ref().filter(|weight| *weight.get_ref() < Points::ZERO) {
            return Err(source.at(weight).error("a weight cannot be negative").help("0 leaves a lab out of the total"));
        }
        Ok(Lab {
            name: entry.name.get_ref().clone(),
            deadline: entry.deadline.as_ref().map(|time| calendar.deadline(source, time)).transpose()?,
            weight: entry.weight.as_ref().map(|weight| *weight.get_ref()),
            keep: entry.keep,
        })
    };
    file.lab.iter().map(lab).collect()
}

fn accommodations(source: &SourceText, file: &CourseToml, roster: Option<&Path>) -> Result<Vec<Accommodation>> {
    let people =
        roster.filter(|_| !file.accommodation.is_empty()).map(intake::roster).transpose()?.map(|roster| roster.people);
    let one = |entry: &AccommodationEntry| {
        let (id, days) = (entry.student.get_ref().text(), *entry.days.get_ref());
        if days > MOST_DAYS {
            return Err((source.at(&entry.days).error(format!("an accommodation gives {MOST_DAYS} days at most")))
                .help("an [[extension]] without `until`, in a lab's policy, waives its deadline"));
        }
        let Some(people) = &people else {
            return Ok(Accommodation { email: id.contains('@').then(|| id.clone()), ids: vec![id], days });
        };
        let by_id = people.iter().filter(|person| person.id() == Some(&id));
        let by_other = people
            .iter()
            .filter(|person| person.email.as_ref() == Some(&id) || person.ids.iter().any(|own| own.text == id));
        let found = [by_id.collect::<Vec<_>>(), by_other.collect()].into_iter().find(|found| !found.is_empty());
        let Some(&[person]) = found.as_deref() else {
            return Err((source.at(&entry.student).error(format!("no one student on the roster has the id `{id}`")))
                .help(suggest(&id, people.iter().filter_map(|person| person.id()))));
        };
        let names = person.ids.iter().map(|id| id.text.as_str()).filter(|id| id.contains(char::is_alphabetic));
        let ids = person.id().into_iter().chain(names).map(Into::into).collect();
        Ok(Accommodation { ids, email: person.email.clone(), days })
    };
    file.accommodation.iter().map(one).collect()
}
