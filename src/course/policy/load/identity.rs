//! Checks that the names, addresses and ids in one row of a sheet all mean the same student.
//!
//! If one column of a sheet was sorted alone, each row has one student's id beside another's name.

use std::cell::OnceCell;
use std::collections::{BTreeMap, HashMap};

use crate::course::intake::matching::name_keys;
use crate::course::intake::people::{EMAILS, FIRST_NAMES, IDS, LAST_NAMES, NAMES};
use crate::course::intake::person_key;
use crate::course::intake::table::Row;
use crate::model::results::Student;

/// The columns of a sheet that describe the student, beside the one that holds their id.
pub(super) struct IdentityColumns {
    /// One column with the whole name, or two with its halves.
    name: Vec<usize>,
    /// Columns with an address or another id.
    ids: Vec<usize>,
}

impl IdentityColumns {
    /// Finds these columns in `header`. Only columns for which `free` returns true are considered.
    pub fn find(header: &Row, free: impl Fn(usize) -> bool) -> Self {
        let titled = |titles: &[&str]| -> Vec<usize> {
            titles.iter().filter_map(|title| header.find(&[title])).filter(|&column| free(column)).collect()
        };
        let halves = [titled(&FIRST_NAMES), titled(&LAST_NAMES)].concat();
        let name = if halves.len() == 2 { halves } else { titled(&NAMES).into_iter().take(1).collect() };
        Self { name, ids: [titled(&EMAILS), titled(&IDS)].concat() }
    }

    pub fn contains(&self, column: usize) -> bool {
        self.name.contains(&column) || self.ids.contains(&column)
    }
}

/// A cell that does not fit the student whose id is in its row.
pub(super) enum Mismatch<'a> {
    /// The text belongs to the student with the id `owner`.
    SomeoneElse { text: String, owner: &'a str },
    /// The name belongs to nobody, and has no word in common with the student's `known` name.
    UnknownName { text: String, known: &'a str },
}

/// An index of a class, for finding a student by any id, address or name.
pub(super) struct Directory<'a> {
    students: &'a BTreeMap<&'a str, &'a Student>,
    /// Maps each key to the id of a student who has it. It is built on first use, since most sheets do not need it.
    owners: OnceCell<HashMap<String, &'a str>>,
}

impl<'a> Directory<'a> {
    pub fn new(students: &'a BTreeMap<&'a str, &'a Student>) -> Self {
        Self { students, owners: OnceCell::new() }
    }

    /// The worst way in which `row` fails to describe the student `id`.
    pub fn mismatch(&self, id: &str, row: &Row, columns: &IdentityColumns) -> Option<Mismatch<'a>> {
        let student = *self.students.get(id)?;
        let name = columns.name.iter().map(|&column| row.get(column)).collect::<Vec<_>>().join(" ").trim().to_owned();
        let is_known_name = name.is_empty() || student.name.as_ref() == Some(&name);
        let mut cells: Vec<(&str, Vec<String>)> =
            columns.ids.iter().map(|&column| (row.get(column), vec![id_key(row.get(column))])).collect();
        if !is_known_name {
            // A column of names may hold addresses instead.
            cells.push((&name, name_keys(&name).chain(name.contains('@').then(|| id_key(&name))).collect()));
        }
        cells.retain(|(text, _)| !text.is_empty());
        if cells.is_empty() {
            return None;
        }
        let own = keys(id, student);
        cells.retain(|(_, keys)| !keys.iter().any(|key| own.contains(key)));
        for (text, keys) in &cells {
            if let Some(owner) = keys.iter().find_map(|key| self.owners().get(key)) {
                return Some(Mismatch::SomeoneElse { text: (*text).into(), owner });
            }
        }
        // `Bob Lee` may well be `Robert Lee`, and Canvas writes `leerobert`.
        let known = student.name.as_deref().filter(|_| student.members.is_empty())?;
        let known_words = person_key(known);
        let shares_a_word = person_key(&name).split(' ').any(|word| known_words.contains(word));
        let is_unknown = cells.iter().any(|(text, _)| *text == name) && !shares_a_word;
        is_unknown.then_some(Mismatch::UnknownName { text: name, known })
    }

    fn owners(&self) -> &HashMap<String, &'a str> {
        let of_student =
            |(&id, student): (&&'a str, &&Student)| keys(id, student).into_iter().map(move |key| (key, id));
        self.owners.get_or_init(|| self.students.iter().flat_map(of_student).collect())
    }
}

/// The key of an id or an address. It starts with `#`, so it never equals the key of a name. Leading zeros and letter
/// case are ignored, since spreadsheets and people change those.
pub(super) fn id_key(id: &str) -> String {
    format!("#{}", id.trim_start_matches(['0', '\'']).to_lowercase())
}

/// The keys of all that the submission `id` goes by, with those of its team's members.
fn keys(id: &str, student: &Student) -> Vec<String> {
    let people = || student.members.iter().chain([student]);
    let ids = people().flat_map(|person| person.id.iter().chain(&person.email)).map(String::as_str).chain([id]);
    let names = people().filter_map(|person| person.name.as_deref());
    // A class's folders may be called `Ann Lee`.
    let names = names.chain(id.contains(' ').then_some(id));
    ids.map(id_key).chain(names.flat_map(name_keys)).collect()
}
