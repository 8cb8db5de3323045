//! Who is enrolled, and which of them handed in nothing.

use std::collections::HashSet;
use std::path::Path;

use super::Entry;
use super::people::{Columns, Person, match_loosely};
use super::table::{Row, Table};
use crate::model::results::Student;
use crate::support::error::{Error, Result};

/// Reads a roster: a list with one student a line, or an LMS's gradebook.
///
/// A student's further ids, under which their files may come, are in `came_as`.
pub fn roster(path: &Path) -> Result<Vec<Student>> {
    let table = Table::read(path)?;
    let mut people = match Columns::find(&table, None) {
        Some(columns) => columns.people(&table),
        None => table.rows.iter().filter(|row| !row.get(0).starts_with('#')).map(listed).collect(),
    };
    let mut seen = HashSet::new();
    people.retain(|person| person.ids.is_empty() || seen.insert((person.ids.clone(), person.name.clone())));
    if people.is_empty() {
        return Err(Error::input(format!("{} names no student", path.display()))
            .help("give one id a line, or a table with a column titled ID, Username, Email or Name"));
    }
    let student = |Person { ids, email, name, group, .. }| {
        let mut ids = ids.into_iter();
        Student { id: ids.next().or(email.clone()), came_as: ids.collect(), name, email, group, ..Student::default() }
    };
    Ok(people.into_iter().map(student).collect())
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
    Person { ids: id.map(|&id| id.to_owned()).into_iter().collect(), email, name, ..Person::default() }
}

/// The students of `roster` who have no entry, in the roster's order.
pub fn missing(roster: &[Student], entries: &[Entry]) -> Vec<Student> {
    let person = |student: &Student| Person {
        row: 0,
        ids: student.id.iter().chain(&student.came_as).cloned().collect(),
        email: student.email.clone(),
        name: student.name.clone(),
        group: student.group.clone(),
    };
    let people: Vec<Person> = roster.iter().map(person).collect();
    let submissions: Vec<(&str, &Student)> = entries.iter().map(|entry| (entry.id.as_str(), &entry.student)).collect();
    let unmatched = roster.iter().zip(match_loosely(&people, &submissions)).filter(|(_, found)| found.is_none());
    unmatched.map(|(student, _)| Student { came_as: Vec::new(), ..student.clone() }).collect()
}
