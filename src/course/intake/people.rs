//! The people in a table, be it a roster or a gradebook.

use super::identity::{GROUPS, IdKind, Identity};
use super::table::{Row, Table, title_key};
use crate::model::results::Student;

/// Titles of columns that identify a student. The first one present gives their id on the roster.
pub(crate) const IDS: [&str; 18] = [
    "Identifier",
    "Username",
    "SID",
    "ID",
    "Student ID",
    "User ID",
    "Unique User ID",
    "SIS User ID",
    "SIS Login ID",
    "OrgDefinedId",
    "Display ID",
    "ID number",
    "Student number",
    "Login",
    "Login ID",
    "NetID",
    "UID",
    "GitHub username",
];
/// The column in which the instructor says under which id someone's work is in the download.
pub(crate) const DOWNLOAD_ID: &str = "Download ID";
pub(crate) const EMAILS: [&str; 3] = ["Email", "Email address", "Mail"];
pub(crate) const NAMES: [&str; 4] = ["Full name", "Student name", "Name", "Student"];
pub(crate) const FIRST_NAMES: [&str; 2] = ["First name", "Given name"];
pub(crate) const LAST_NAMES: [&str; 3] = ["Last name", "Surname", "Family name"];
/// Roles of those who hand nothing in.
const STAFF: [&str; 6] = ["teacher", "instructor", "ta", "hta", "teachingassistant", "observer"];

/// An id in a table.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Id {
    pub sort: IdKind,
    pub column: usize,
    pub text: String,
}

/// A row that stands for a person.
#[derive(Debug, Clone, Default)]
pub(crate) struct Person {
    /// The index of their row.
    pub row: usize,
    pub ids: Vec<Id>,
    pub email: Option<String>,
    pub name: Option<String>,
    /// The person's group. If the titles of a Moodle worksheet are in an unknown language, this has every cell that may
    /// name the group.
    pub teams: Vec<String>,
    pub is_staff: bool,
}

impl Person {
    /// Someone who is known only by what they handed in.
    pub fn of(id: &str, student: &Student) -> Self {
        let own = match Identity::of(id, student) {
            Identity::Plain | Identity::Course | Identity::User => Some(IdKind::Course),
            Identity::Lms(sort @ (IdKind::Canvas | IdKind::Brightspace), _) => Some(sort),
            // These ids hold for one assignment only.
            Identity::Lms(..) | Identity::Anonymous => None,
        };
        let listed = student.id.clone().map(|text| Id { sort: IdKind::Course, column: 0, text });
        let ids = listed
            .into_iter()
            .chain(own.map(|sort| Id { sort, column: usize::from(!sort.is_courses()), text: id.into() }))
            .collect();
        Self { ids, email: student.email.clone(), name: student.name.clone(), ..Self::default() }
    }

    /// Their id on the roster.
    pub fn id(&self) -> Option<&str> {
        self.ids.iter().find(|id| id.sort != IdKind::Download).map(|id| id.text.as_str()).or(self.email.as_deref())
    }

    pub fn group(&self) -> Option<&str> {
        if let [group] = &self.teams[..] { Some(group.as_str()).filter(|group| !group.is_empty()) } else { None }
    }

    pub fn student(&self) -> Student {
        let others = self.ids.iter().filter(|id| id.sort != IdKind::Download && Some(id.text.as_str()) != self.id());
        Student {
            id: self.id().map(Into::into),
            other_ids: others.map(|id| id.text.clone()).collect(),
            name: self.name.clone(),
            email: self.email.clone(),
            ..Student::default()
        }
    }
}

/// Which columns say who a row is about.
pub(crate) struct Columns {
    /// The index of the row of titles.
    pub header: usize,
    ids: Vec<(usize, IdKind)>,
    email: Option<usize>,
    names: Vec<usize>,
    teams: Vec<usize>,
    role: Option<usize>,
}

impl Columns {
    /// Finds the row of titles, below any heading. `id_title` names the column that holds the download's own ids.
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
        let (titles, rows) = (&table.rows[columns.header], &table.rows[columns.header + 1..]);
        if columns.ids.first().is_some_and(|&(column, _)| all_participants(rows, column)) {
            columns.ids[0].1 = IdKind::Moodle;
            if titles.find(&["Identifier"]).is_none() && columns.ids[0].0 == 0 {
                columns.read_by_position(titles, rows);
            }
        } else if titles.find(&["SIS Login ID", "SIS User ID"]).is_some()
            || titles.find(&["Student"]) == Some(0) && titles.find(&["Section"]) == Some(2)
        {
            columns.take_for_canvas(table);
        }
        Some(columns)
    }

    /// Treats the column `ID` as Canvas's own user numbers, which is what it holds in Canvas's gradebook.
    pub fn take_for_canvas(&mut self, table: &Table) {
        let own = table.rows[self.header].find(&["ID"]);
        self.ids
            .iter_mut()
            .filter(|id| Some(id.0) == own && id.1 == IdKind::Course)
            .for_each(|id| id.1 = IdKind::Canvas);
    }

    fn titled(header: usize, row: &Row, id_title: Option<&str>) -> Self {
        let usual = IDS
            .iter()
            .filter(|_| id_title.is_none())
            .map(|&title| (title, if title == "Username" { IdKind::User } else { IdKind::Course }));
        let titles = usual.chain([(id_title.unwrap_or(DOWNLOAD_ID), IdKind::Download)]);
        let ids = titles.filter_map(|(title, sort)| Some((row.find(&[title])?, sort))).collect();
        let halves: Vec<usize> = [row.find(&FIRST_NAMES), row.find(&LAST_NAMES)].into_iter().flatten().collect();
        let names = if halves.len() == 2 { halves } else { row.find(&NAMES).into_iter().collect() };
        let teams = row.find(&GROUPS).into_iter().collect();
        Self { header, ids, email: row.find(&EMAILS), names, teams, role: row.find(&["Role"]) }
    }

    /// Recognises a Moodle worksheet in another language by its first column, which has cells such as "Participant
    /// 7731".
    fn translated_worksheet(table: &Table) -> Option<Self> {
        let first = table.rows.iter().position(|row| participant(row.get(0)).is_some()).filter(|&first| first > 0)?;
        let rows = &table.rows[first..];
        let columns = Self { ids: vec![(0, IdKind::Moodle)], ..Self::titled(first - 1, &table.rows[first - 1], None) };
        (rows[0].iter().count() > 3 && all_participants(rows, 0)).then_some(columns)
    }

    /// Finds the columns of a translated Moodle worksheet by position. The names are in the second column. Any later
    /// column may hold the teams, so all are kept until they can be compared with the download.
    fn read_by_position(&mut self, titles: &Row, rows: &[Row]) {
        let width = titles.iter().count();
        if self.names.is_empty() && width > 3 {
            self.names = vec![1];
        }
        self.email = self.email.or_else(|| rows.first()?.iter().take(5).position(|cell| cell.contains('@')));
        if self.teams.is_empty() {
            self.teams = (2..width).filter(|&column| Some(column) != self.email).collect();
        }
    }

    /// Whether the column says who a row is about.
    pub fn identifies(&self, column: usize) -> bool {
        let ids = self.ids.iter().map(|(column, _)| column);
        self.teams == [column] || ids.chain(&self.names).chain(&self.email).any(|&known| known == column)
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
        let by_name = self.ids.iter().all(|id| id.1 == IdKind::Download);
        let known =
            |person: &Person| !person.ids.is_empty() || person.email.is_some() || by_name && person.name.is_some();
        rows.map(|(index, row)| self.person(index, row)).filter(known).collect()
    }

    fn person(&self, index: usize, row: &Row) -> Person {
        let filled = |text: &str| text.contains(char::is_alphanumeric).then(|| text.replace('\u{a0}', " "));
        let mut ids = Vec::new();
        for &(column, sort) in &self.ids {
            let cell = row.get(column);
            let (number, whole) = match sort {
                IdKind::Moodle => (participant(cell).map(|(_, number)| number.to_owned()), IdKind::Course),
                _ => (None, sort),
            };
            ids.extend(number.map(|text| Id { sort, column, text }));
            ids.extend(filled(plain_id(cell)).map(|text| Id { sort: whole, column, text }));
        }
        let name: Vec<&str> = self.names.iter().map(|&column| row.get(column)).collect();
        Person {
            row: index,
            ids,
            email: self.email.and_then(|column| filled(row.get(column))),
            name: filled(name.join(" ").trim()),
            teams: self.teams.iter().map(|&column| row.get(column).to_owned()).collect(),
            is_staff: self.role.is_some_and(|column| STAFF.contains(&&*title_key(row.get(column)))),
        }
    }
}

/// An id without what a spreadsheet or a script added: the apostrophe of `'0042`, the decimals of `4107.0`.
/// Brightspace puts `#` in front.
fn plain_id(cell: &str) -> &str {
    let id = cell.trim_start_matches(['\'', '#']);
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
