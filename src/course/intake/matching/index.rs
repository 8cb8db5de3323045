//! A table's people by each thing that could identify them. Every look-up gives all the rows that fit.

use std::cell::OnceCell;
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::hash::Hash;

use super::{Evidence, Found, person};
use crate::course::intake::identity::IdKind;
use crate::course::intake::lms::moodle;
use crate::course::intake::names::person_key;
use crate::course::intake::people::{Id, Person};
use crate::course::intake::table::title_key;

/// A pseudo-column for the part of each email address before the `@`.
const MAILBOXES: usize = usize::MAX;

#[derive(Default)]
pub(super) struct Index<'a> {
    people: &'a [Person],
    sorts: HashSet<IdKind>,
    /// By [`id_key`].
    ids: HashMap<String, Vec<(usize, Id)>>,
    emails: HashMap<String, Vec<usize>>,
    /// The rows by name. This is built on first use, since most classes are matched by ids alone.
    names: OnceCell<HashMap<String, Vec<usize>>>,
    /// The rows by the index into a person's `teams` and the team's name as Moodle would write it.
    moodle_teams: HashMap<(usize, String), Vec<usize>>,
    teams: HashMap<String, Vec<usize>>,
}

fn is_number(id: &str) -> bool {
    id.bytes().all(|byte| byte.is_ascii_digit())
}

/// Normalises an id for comparison, since spreadsheets drop leading zeros and people change letter case.
fn id_key(id: &str) -> String {
    if is_number(id) { id.trim_start_matches('0').into() } else { id.to_lowercase() }
}

/// The keys under which a name is indexed. One has its words in sorted order. The others run the words together in each
/// rotation, as Canvas does: `Ann Lee` gives `annlee` and `leeann`.
pub(crate) fn name_keys(name: &str) -> impl Iterator<Item = String> {
    let words: Vec<&str> = name.split([' ', ',']).filter(|word| !word.is_empty()).take(8).collect();
    let count = words.len();
    let from = move |at: usize| person_key(&title_key(&[&words[at..], &words[..at]].concat().concat()));
    (0..count).map(from).chain(std::iter::once_with(|| person_key(name))).filter(|key| !key.is_empty())
}

fn add<K: Hash + Eq, V>(index: &mut HashMap<K, Vec<V>>, key: K, value: V) {
    index.entry(key).or_default().push(value);
}

fn rows<'a>(hits: impl IntoIterator<Item = &'a (usize, Id)>) -> Vec<usize> {
    hits.into_iter().map(|hit| hit.0).collect::<BTreeSet<_>>().into_iter().collect()
}

impl<'a> Index<'a> {
    pub fn new(people: &'a [Person]) -> Self {
        let mut index = Self { people, ..Self::default() };
        for (row, person) in people.iter().enumerate() {
            let mailbox = person.email.as_ref().and_then(|email| email.split_once('@'));
            let mailbox = mailbox.map(|(text, _)| Id { sort: IdKind::Course, column: MAILBOXES, text: text.into() });
            for id in person.ids.iter().cloned().chain(mailbox) {
                index.sorts.insert(id.sort);
                add(&mut index.ids, id_key(&id.text), (row, id));
            }
            if let Some(email) = &person.email {
                add(&mut index.emails, email.to_lowercase(), row);
            }
            for (column, team) in person.teams.iter().enumerate().filter(|(_, team)| !team.is_empty()) {
                add(&mut index.moodle_teams, (column, moodle::team_key(team)), row);
            }
            // A group that is only a number could be anyone's id.
            if let Some(key) = person.group().map(title_key).filter(|key| key.contains(char::is_alphabetic)) {
                add(&mut index.teams, key, row);
            }
        }
        index
    }

    pub fn has(&self, sort: IdKind) -> bool {
        self.sorts.contains(&sort)
    }

    pub fn count(&self) -> usize {
        self.people.len()
    }

    pub fn has_teams(&self) -> bool {
        !self.moodle_teams.is_empty()
    }

    fn hits(&self, id: &str) -> impl Iterator<Item = &(usize, Id)> + Clone + use<'_> {
        self.ids.get(&id_key(id)).into_iter().flatten()
    }

    /// The rows of those `hits` that are spelt exactly as `id`, or of all `hits` if none is.
    fn closest<'h>(id: &str, hits: impl Iterator<Item = &'h (usize, Id)> + Clone) -> Vec<usize> {
        let exact = rows(hits.clone().filter(|hit| hit.1.text == id));
        if exact.is_empty() { rows(hits) } else { exact }
    }

    pub fn given(&self, id: &str) -> Vec<usize> {
        Self::closest(id, self.hits(id).filter(|hit| hit.1.sort == IdKind::Download))
    }

    pub fn user(&self, id: &str) -> Vec<usize> {
        Self::closest(id, self.hits(id).filter(|hit| hit.1.sort == IdKind::User))
    }

    /// The rows that have an LMS's `number`. It is looked for in that LMS's column, or else in the first column of ids.
    pub fn numbered(&self, sort: IdKind, number: &str) -> Vec<usize> {
        let fits = |(row, id): &&(usize, Id)| match self.has(sort) {
            true => id.sort == sort,
            false => sort != IdKind::Brightspace && id.sort.is_courses() && self.people[*row].ids.first() == Some(id),
        };
        rows(self.hits(number).filter(fits))
    }

    /// The columns that hold the most of the numeric `ids`. Each id comes with a flag that says whether it may be an
    /// LMS's own number.
    pub fn columns_of<'i>(&self, ids: impl Iterator<Item = (&'i str, bool)>) -> Vec<usize> {
        let (mut found, mut numbers) = (BTreeMap::<(usize, bool), usize>::new(), 0);
        for (id, any_sort) in ids.filter(|(id, _)| is_number(id)) {
            numbers += 1;
            let places = self.hits(id).map(|(_, id)| (id.column, id.sort.is_courses()));
            let places: BTreeSet<_> = places.filter(|&(_, courses)| courses || any_sort).collect();
            places.into_iter().for_each(|place| *found.entry(place).or_default() += 1);
        }
        // A few student numbers may equal an LMS's numbers by chance. So a column of LMS numbers counts only if it
        // holds more than half of the ids.
        found.retain(|&(_, courses), count| courses || *count * 2 > numbers.min(self.people.len()));
        let most = found.values().max();
        found.iter().filter(|(_, count)| Some(*count) == most).map(|((column, _), _)| *column).collect()
    }

    /// The rows with an id of the course. A number counts only in `columns`.
    pub fn course_id(&self, id: &str, columns: &[usize], evidence: Evidence) -> Option<Found> {
        let hits = self.hits(id);
        if is_number(id) {
            let elsewhere = rows(hits.clone().filter(|hit| hit.1.sort.is_courses()));
            let found = person(evidence, Self::closest(id, hits.filter(|hit| columns.contains(&hit.1.column))));
            return found.or((!elsewhere.is_empty()).then_some(Found::Doubt(elsewhere)));
        }
        let in_a_column = Self::closest(id, hits.clone().filter(|hit| hit.1.column != MAILBOXES));
        [in_a_column, self.addressed(id), rows(hits)].into_iter().find_map(|rows| person(evidence, rows))
    }

    pub fn addressed(&self, email: &str) -> Vec<usize> {
        self.emails.get(&email.to_lowercase()).cloned().unwrap_or_default()
    }

    pub fn named(&self, name: &str) -> Vec<usize> {
        let by_name = || {
            let mut names = HashMap::new();
            for (row, person) in self.people.iter().enumerate() {
                let name = person.name.as_deref().or(person.id().filter(|id| id.contains(' ')));
                let keys: BTreeSet<String> = name.into_iter().flat_map(name_keys).collect();
                keys.into_iter()
                    .filter(|key| key.contains(char::is_alphabetic))
                    .for_each(|key| add(&mut names, key, row));
            }
            names
        };
        self.names.get_or_init(by_name).get(&person_key(name)).cloned().unwrap_or_default()
    }

    /// Whether the person in `row` has the `name` that the download gives beside `number`. `None` if the row has no
    /// name.
    pub fn bears(&self, row: usize, sort: IdKind, name: &str, number: &str) -> Option<bool> {
        let person = &self.people[row];
        // Under blind marking, Moodle calls everyone "Participant".
        let is_blind = |id: &Id| !is_number(&id.text) && title_key(&id.text) == title_key(&format!("{name}{number}"));
        if sort == IdKind::Moodle && person.ids.iter().any(is_blind) {
            return Some(true);
        }
        let (own, given) = (person.name.as_deref()?, person_key(name));
        // Some Moodle sites put a user name beside the name.
        let within =
            |key: String| key.contains(' ') && key.split(' ').all(|word| given.split(' ').any(|other| other == word));
        Some(
            name_keys(own).any(|key| key == given)
                || sort == IdKind::Moodle && self.has(sort) && within(person_key(own)),
        )
    }

    /// The team columns that contain the largest number of `names`. The result is empty if that number is below
    /// `at_least`.
    pub fn team_columns(&self, names: &[&str], at_least: usize) -> Vec<usize> {
        let keys: Vec<String> = names.iter().map(|name| moodle::team_key(name)).collect();
        let held = |column| keys.iter().filter(|&key| self.moodle_teams.contains_key(&(column, key.clone()))).count();
        let counts: Vec<usize> = (0..self.people.first().map_or(0, |person| person.teams.len())).map(held).collect();
        let most = counts.iter().copied().max().unwrap_or(0).max(at_least).max(1);
        (0..counts.len()).filter(|&column| counts[column] == most).collect()
    }

    /// The members of one of Moodle's teams, if all `columns` agree on them.
    pub fn moodle_team(&self, columns: &[usize], name: &str) -> Found {
        let members = |&column: &usize| self.moodle_teams.get(&(column, moodle::team_key(name))).cloned();
        let all: BTreeSet<Vec<usize>> = columns.iter().map(members).map(Option::unwrap_or_default).collect();
        match all.first().filter(|rows| all.len() == 1 && !rows.is_empty()) {
            Some(rows) => self.one_team(columns[0], rows),
            None => Found::Doubt(all.into_iter().flatten().collect()),
        }
    }

    /// The members of the group with this name, whatever its letter case and punctuation.
    pub fn team(&self, name: &str) -> Option<Found> {
        self.teams.get(&title_key(name)).map(|rows| self.one_team(0, rows))
    }

    /// The team in `rows`, or a doubt if the rows spell its name differently. `A/B` and `AB` may be two teams that look
    /// the same in a file name.
    fn one_team(&self, column: usize, rows: &[usize]) -> Found {
        let name = &self.people[rows[0]].teams[column];
        match rows.iter().all(|&row| self.people[row].teams[column] == *name) {
            true => Found::Team(name.clone(), rows.into()),
            false => Found::Doubt(rows.into()),
        }
    }
}
