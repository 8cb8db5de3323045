//! The people in a table, be it a roster or a gradebook, and which of them handed in what.

use std::collections::{HashMap, HashSet};

use super::names::person_key;
use super::table::{Row, Table, title_key};
use crate::model::results::Student;

/// Titles of columns that identify a student. The first one present is the id that the LMS's download uses.
const IDS: [&str; 14] = [
    "Identifier",
    "Username",
    "SID",
    "ID",
    "Student ID",
    "User ID",
    "SIS User ID",
    "SIS Login ID",
    "ID number",
    "Student number",
    "Login",
    "Login ID",
    "NetID",
    "UID",
];
const EMAILS: [&str; 3] = ["Email", "Email address", "Mail"];
const NAMES: [&str; 4] = ["Full name", "Student name", "Name", "Student"];
const FIRST_NAMES: [&str; 2] = ["First name", "Given name"];
const LAST_NAMES: [&str; 3] = ["Last name", "Surname", "Family name"];

/// A row that stands for a person.
#[derive(Debug, Clone, Default)]
pub(crate) struct Person {
    /// The index of their row.
    pub row: usize,
    /// In the order of trust.
    pub ids: Vec<String>,
    pub email: Option<String>,
    pub name: Option<String>,
    pub group: Option<String>,
}

/// Which columns say who a row is about.
pub(crate) struct Columns {
    /// The index of the row of titles.
    pub header: usize,
    pub ids: Vec<usize>,
    /// The column of Moodle's "Participant 7731".
    pub participant: Option<usize>,
    email: Option<usize>,
    names: Vec<usize>,
    group: Option<usize>,
}

impl Columns {
    /// Finds the row of titles, below any heading. `id_title` names the id column where its title is not a usual one.
    pub fn find(table: &Table, id_title: Option<&str>) -> Option<Self> {
        let candidates = table.rows.iter().enumerate().take(20).map(|(index, row)| Self::titled(index, row, id_title));
        let known = |columns: &Self| columns.ids.len() + columns.names.len() + usize::from(columns.email.is_some());
        let usable = |columns: &Self| if id_title.is_some() { !columns.ids.is_empty() } else { known(columns) > 0 };
        let best = candidates.filter(usable).min_by_key(|columns| std::cmp::Reverse(known(columns)));
        let mut columns = match best {
            Some(columns) if !columns.ids.is_empty() => columns,
            other if id_title.is_none() => Self::translated_worksheet(table).or(other)?,
            _ => return None,
        };
        let rows = &table.rows[columns.header + 1..];
        columns.participant = columns.ids.first().copied().filter(|&column| all_participants(rows, column));
        Some(columns)
    }

    fn titled(header: usize, row: &Row, id_title: Option<&str>) -> Self {
        let ids =
            id_title.map_or(IDS.to_vec(), |title| vec![title]).iter().filter_map(|title| row.find(&[title])).collect();
        let halves: Vec<usize> = [row.find(&FIRST_NAMES), row.find(&LAST_NAMES)].into_iter().flatten().collect();
        let names = if halves.len() == 2 { halves } else { row.find(&NAMES).into_iter().collect() };
        Self { header, ids, participant: None, email: row.find(&EMAILS), names, group: row.find(&["Group", "Team"]) }
    }

    /// Moodle's worksheet in another language: participants in the first column, and their names in the second.
    fn translated_worksheet(table: &Table) -> Option<Self> {
        let first = table.rows.iter().position(|row| participant(row.get(0)).is_some()).filter(|&first| first > 0)?;
        let rows = &table.rows[first..];
        let email = rows[0].iter().position(|cell| cell.contains('@'));
        (rows[0].iter().count() > 3 && all_participants(rows, 0)).then(|| Self {
            header: first - 1,
            ids: vec![0],
            participant: None,
            email,
            names: vec![1],
            group: None,
        })
    }

    /// Whether the column says who a row is about.
    pub fn identifies(&self, column: usize) -> bool {
        self.ids.iter().chain(&self.names).chain(&self.email).chain(&self.group).any(|&known| known == column)
    }

    /// Everyone below the titles.
    pub fn people(&self, table: &Table) -> Vec<Person> {
        let titles = &table.rows[self.header];
        let is_person = |row: &Row| {
            let about_columns =
                row.iter().any(|cell| ["pointspossible", "manualposting", "muted"].contains(&&*title_key(cell)));
            !about_columns && !row.iter().eq(titles.iter())
        };
        let rows = table.rows.iter().enumerate().skip(self.header + 1).filter(|(_, row)| is_person(row));
        let known = |person: &Person| {
            !person.ids.is_empty() || person.email.is_some() || self.ids.is_empty() && person.name.is_some()
        };
        rows.map(|(index, row)| self.person(index, row)).filter(known).collect()
    }

    fn person(&self, index: usize, row: &Row) -> Person {
        let filled = |text: &str| text.contains(char::is_alphanumeric).then(|| text.replace('\u{a0}', " "));
        let id = |&column: &usize| match self.participant == Some(column) {
            true => participant(row.get(column)).map(|(_, number)| number.to_owned()),
            false => filled(plain_id(row.get(column))),
        };
        let name: Vec<&str> = self.names.iter().map(|&column| row.get(column)).collect();
        Person {
            row: index,
            ids: self.ids.iter().filter_map(id).collect(),
            email: self.email.and_then(|column| filled(row.get(column))),
            name: filled(name.join(" ").trim()),
            group: self.group.and_then(|column| filled(row.get(column))),
        }
    }
}

/// An id without what a spreadsheet or a script added: the apostrophe of `'0042`, the decimals of `4107.0`.
fn plain_id(cell: &str) -> &str {
    let id = cell.trim_start_matches('\'');
    match id.split_once(['.', ',']) {
        Some((whole, "0" | "00")) if whole.bytes().all(|byte| byte.is_ascii_digit()) => whole,
        _ => id,
    }
}

/// The word and the number of a cell such as "Participant 7731". Some languages put no space between them.
fn participant(cell: &str) -> Option<(&str, &str)> {
    let word = cell.trim_end_matches(|c: char| c.is_ascii_digit());
    let is_word = (word.ends_with(char::is_whitespace) || word.chars().count() > 8 || !word.is_ascii())
        && !word.contains(|c: char| c.is_ascii_digit() || c == '@' || c == '_');
    (is_word && word.len() < cell.len()).then(|| (word.trim(), &cell[word.len()..]))
}

fn all_participants(rows: &[Row], column: usize) -> bool {
    let words: Vec<String> =
        rows.iter().filter_map(|row| participant(row.get(column))).map(|(word, _)| title_key(word)).collect();
    words.len() * 2 > rows.len() && words.iter().all(|word| *word == words[0])
}

/// For each person, the index of the submission that is theirs. Where two could be meant, none is.
///
/// A submission named after a group goes to all its members. Else the surest evidence is used first: the LMS's id, another
/// id, the address, an id that lost its leading zeros in a spreadsheet, and last the name, if the class is named by it.
pub(crate) fn match_up(people: &[Person], submissions: &[(&str, &Student)]) -> Vec<Option<usize>> {
    let mut found = by_group(people, submissions);
    let lower = |text: &String| text.to_lowercase();
    let unpadded =
        |id: &str| id.bytes().all(|byte| byte.is_ascii_digit()).then(|| id.trim_start_matches('0').to_owned());
    let mut pass = |of_person: &dyn Fn(&Person) -> Vec<String>,
                    of_submission: &dyn Fn(&str, &Student) -> Option<String>| {
        let taken: HashSet<usize> = found.iter().flatten().copied().collect();
        let free = submissions.iter().enumerate().filter(|(index, _)| !taken.contains(index));
        let theirs = unique(free.filter_map(|(index, (id, student))| Some((of_submission(id, student)?, index))));
        let keys = people
            .iter()
            .enumerate()
            .flat_map(|(index, person)| of_person(person).into_iter().map(move |key| (key, index)));
        let mut pairs: Vec<(usize, usize)> =
            unique(keys).into_iter().filter_map(|(key, person)| Some((person?, (*theirs.get(&key)?)?))).collect();
        pairs.sort_unstable();
        for (person, submission) in pairs {
            found[person].get_or_insert(submission);
        }
    };
    pass(&|person| person.ids.iter().take(1).cloned().collect(), &|id, _| Some(id.into()));
    // A number that an LMS gave means nothing in any other column.
    let own_id = |id: &str, student: &Student| {
        (student.came_as.is_empty() || unpadded(id).is_none() || student.email.is_some()).then(|| id.to_lowercase())
    };
    pass(&|person| person.ids.iter().chain(&person.email).map(lower).collect(), &own_id);
    pass(&|person| person.email.iter().map(lower).collect(), &|_, student| student.email.as_ref().map(lower));
    pass(
        &|person| person.email.iter().filter_map(|email| Some(email.split_once('@')?.0.to_lowercase())).collect(),
        &own_id,
    );
    pass(&|person| person.ids.iter().filter_map(|id| unpadded(id)).collect(), &|id, student| {
        unpadded(&own_id(id, student)?)
    });
    pass(&|person| person.name.iter().map(|name| person_key(name)).collect(), &|id, _| Some(person_key(id)));
    found
}

/// Like [`match_up`], and then by the name that the download gives. That is good enough to say who handed in, not for a grade.
pub(crate) fn match_loosely(people: &[Person], submissions: &[(&str, &Student)]) -> Vec<Option<usize>> {
    let mut found = match_up(people, submissions);
    let taken: HashSet<usize> = found.iter().flatten().copied().collect();
    let free = submissions.iter().enumerate().filter(|(index, _)| !taken.contains(index));
    let theirs = unique(free.filter_map(|(index, (_, student))| Some((person_key(student.name.as_ref()?), index))));
    let unmatched = people.iter().enumerate().filter(|(index, _)| found[*index].is_none());
    let names = unmatched.filter_map(|(index, person)| Some((index, person.name.as_ref().or(person.ids.first())?)));
    // Canvas runs the words together, with the family name first.
    let forms = |name: &str| {
        let (given, family) = name.rsplit_once(' ').unwrap_or(("", name));
        [person_key(name), person_key(&title_key(name)), person_key(&title_key(&format!("{family}{given}")))]
    };
    for (key, person) in unique(names.flat_map(|(index, name)| forms(name).map(|key| (key, index)))) {
        if let (Some(person), Some(&Some(submission))) = (person, theirs.get(&key)) {
            found[person] = Some(submission);
        }
    }
    found
}

fn by_group(people: &[Person], submissions: &[(&str, &Student)]) -> Vec<Option<usize>> {
    let named = submissions
        .iter()
        .enumerate()
        .map(|(index, (id, student))| (title_key(student.name.as_deref().unwrap_or(id)), index));
    let named = unique(named);
    // A group that is only a number could be anyone's id.
    let key = |person: &Person| Some(title_key(person.group.as_ref()?)).filter(|key| key.contains(char::is_alphabetic));
    people.iter().map(|person| *named.get(&key(person)?)?).collect()
}

/// Each key's index, or `None` for a key that several have.
fn unique(pairs: impl Iterator<Item = (String, usize)>) -> HashMap<String, Option<usize>> {
    let mut indexes = HashMap::new();
    for (key, index) in pairs.filter(|(key, _)| !key.is_empty()) {
        let known = indexes.entry(key).or_insert(Some(index));
        *known = known.filter(|&first| first == index);
    }
    indexes
}
