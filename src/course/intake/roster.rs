//! Reads the roster, and matches a class to it. That gives the submissions their students' names, and shows who handed
//! in nothing.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::Path;

use super::Class;
use super::identity::IdKind;
use super::matching::{HandIn, Rows, match_up};
use super::people::{Columns, DOWNLOAD_ID, Id, Person};
use super::table::{Row, Table};
use crate::model::results::{Missing, Student};
use crate::support::error::{Error, Result};
use crate::support::escape::{self, first_few};

/// The students of a course.
#[derive(Debug, Clone, Default)]
pub struct Roster {
    pub(crate) people: Vec<Person>,
    /// A warning, if the file was read in a legacy encoding.
    pub(crate) encoding_warning: Option<String>,
}

/// Reads a roster: a list with one student a line, or an LMS's gradebook.
pub fn roster(path: &Path) -> Result<Roster> {
    let table = Table::read(path)?;
    let mut people = match Columns::find(&table, None) {
        Some(columns) => columns.people(&table),
        None => table.rows.iter().filter(|row| !row.get(0).starts_with('#')).map(listed).collect(),
    };
    let mut seen = HashSet::new();
    people.retain(|person| {
        !person.is_staff && person.id().is_none_or(|id| seen.insert((id.to_owned(), person.name.clone())))
    });
    if people.is_empty() {
        return Err(Error::input(format!("{} names no student", path.display()))
            .help("give one id a line, or a table with a column titled ID, Username, Email or Name"));
    }
    Ok(Roster { people, encoding_warning: table.encoding_warning() })
}

/// A line of a list without titles: an id or an address, or a name, or several of these.
fn listed(row: &Row) -> Person {
    let cells: Vec<&str> = row.iter().filter(|cell| !cell.is_empty()).collect();
    let email = cells.iter().find(|cell| cell.contains('@')).map(|&cell| cell.to_owned());
    let id = cells
        .iter()
        .find(|cell| cell.contains(|c: char| c.is_ascii_digit()) && !cell.contains(['@', ' ']))
        .or(cells.first());
    let name: Vec<&str> = cells.iter().copied().filter(|cell| !cell.contains('@') && Some(cell) != id).collect();
    let name = (!name.is_empty()).then(|| name.join(" "));
    let ids = id.map(|&id| Id { sort: IdKind::Course, column: 0, text: id.into() }).into_iter().collect();
    Person { ids, email, name, ..Person::default() }
}

impl Roster {
    /// How many people it lists.
    pub fn size(&self) -> usize {
        self.people.len()
    }

    /// Gives the class's entries their names, addresses and ids on the roster.
    ///
    /// Returns those who have no entry, in the roster's order, and what the instructor should know.
    pub fn match_class(&self, class: &mut Class) -> (Vec<Missing>, Vec<String>) {
        if self.people.is_empty() {
            return Default::default();
        }
        let handed: Vec<HandIn> = class.entries.iter().map(|entry| (entry.id.as_str(), &entry.student)).collect();
        let matching = match_up(&self.people, &handed, Rows::Roster);
        for (at, rows) in matching.owners(class.entries.len()).into_iter().enumerate() {
            let entry = &mut class.entries[at];
            let people: Vec<Student> = rows.iter().map(|&row| self.people[row].student()).collect();
            let team =
                matching.teams.get(&at).or(entry.student.group.as_ref().filter(|_| !entry.student.members.is_empty()));
            let team = team.cloned();
            entry.earlier.iter_mut().for_each(|attempt| enrol(&mut attempt.student, &people, &team));
            enrol(&mut entry.student, &people, &team);
        }
        let ids: HashMap<&str, usize> = class.entries.iter().map(|entry| entry.id.as_str()).zip(0..).collect();
        let absent = self.people.iter().enumerate().filter(|(row, _)| matching.of_person[*row].is_none());
        let missing = absent.map(|(row, person)| {
            let mut student = Student { group: person.group().map(Into::into), ..person.student() };
            // A missing student must not share an id with a submission, as Moodle's participant 7 would with its team
            // 7.
            if let Some(id) = student.id.take_if(|id| ids.contains_key(id.as_str())) {
                student.id = Some(person.email.clone().unwrap_or(format!("{id} (roster)")));
            }
            Missing { student, doubtful: matching.maybe.contains(&row), ..Missing::default() }
        });
        let missing: Vec<Missing> = missing.collect();
        let clash = |(row, person): (usize, &Person)| {
            ids.get(person.id()?).copied().filter(|&at| matching.of_person[row] != Some(at))
        };
        let clashes: BTreeSet<usize> = self.people.iter().enumerate().filter_map(clash).collect();
        let warning = |what: &str, who: &BTreeSet<usize>| {
            let ids: Vec<String> = who.iter().map(|&at| escape::line(&class.entries[at].id)).collect();
            (!ids.is_empty()).then(|| format!("{what}: {}", first_few(&ids, 20)))
        };
        let settle = format!("to settle it, give the roster a column titled `{DOWNLOAD_ID}`");
        // Warn of an unmatched `Download ID` only if some submission is unmatched too. Otherwise that student just
        // handed in nothing.
        let has_left_over = matching.owners(class.entries.len()).iter().any(Vec::is_empty);
        let absent = self.people.iter().zip(&matching.of_person).filter(|(_, found)| has_left_over && found.is_none());
        let given = absent.flat_map(|(person, _)| &person.ids).filter(|id| id.sort == IdKind::Download);
        let given: Vec<String> = given.map(|id| escape::line(&id.text)).collect();
        let warnings = [
            self.encoding_warning.clone(),
            (!given.is_empty())
                .then(|| format!("no submission was found by the roster's `{DOWNLOAD_ID}`: {}", first_few(&given, 20))),
            warning(&format!("could not be matched to one student on the roster ({settle})"), &matching.doubtful),
            (missing.len() == self.people.len()).then(|| format!("no submission was found on the roster ({settle})")),
            warning("someone else's ids on the roster, which in a policy mean the download's", &clashes),
            warning("matched to the roster by their names alone", &matching.by_name),
        ];
        (missing, warnings.into_iter().flatten().collect())
    }
}

/// Adds what the roster says of the `people` who handed in.
fn enrol(student: &mut Student, people: &[Student], team: &Option<String>) {
    match people {
        [] => {}
        [person] if team.is_none() => {
            student.id.clone_from(&person.id);
            student.other_ids.clone_from(&person.other_ids);
            student.name = person.name.clone().or(student.name.take());
            student.email = person.email.clone().or(student.email.take());
        }
        _ => (student.group, student.members) = (team.clone(), people.into()),
    }
}
