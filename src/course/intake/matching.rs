//! Matches each submission to a row of a roster or gradebook. A match that could be a coincidence is reported as
//! doubtful.

mod class;
mod index;

use std::collections::{BTreeMap, BTreeSet};

use super::people::Person;
use crate::model::results::Student;
use class::Class;
use index::Index;
pub(crate) use index::name_keys;

/// A submission's id, and what else is known of who handed it in.
pub(crate) type HandIn<'a> = (&'a str, &'a Student);

/// Where the table's rows come from. That decides when a name alone is enough for a match.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Rows {
    /// An LMS's gradebook. A name is enough only if the download gives nothing else.
    Sheet,
    /// The whole class. If no id matches, a name that only one student has is enough.
    Roster,
    /// The students of a term's other labs. Names count as in a roster, but a submission may well match nobody.
    Seen,
}

/// The result of matching. Submissions and people are given by their indexes.
#[derive(Debug, Default)]
pub(crate) struct Matching {
    /// Each person's submission.
    pub of_person: Vec<Option<usize>>,
    /// Submissions that could belong to several people, or that compete with another for one person.
    pub doubtful: BTreeSet<usize>,
    /// People who got no submission, but who may be the author of a doubtful one.
    pub maybe: BTreeSet<usize>,
    /// Submissions of a group, each with its name in the table.
    pub teams: BTreeMap<usize, String>,
    /// Submissions that were matched by a name alone.
    pub by_name: BTreeSet<usize>,
}

/// What a match rests on, from the weakest to the strongest.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Evidence {
    Name,
    Roster,
    Id,
    Given,
}

/// The rows of the table that a submission's id, address or name leads to.
enum Found {
    /// The submission belongs to one of these rows.
    Person(Evidence, Vec<usize>),
    /// The submission belongs to all of these rows, which are the members of the group with this name.
    Team(String, Vec<usize>),
    /// The submission may belong to one of these rows, or to none.
    Doubt(Vec<usize>),
}

fn person(evidence: Evidence, rows: Vec<usize>) -> Option<Found> {
    (!rows.is_empty()).then_some(Found::Person(evidence, rows))
}

/// Matches a class to a table. Neither's order matters.
pub(crate) fn match_up(people: &[Person], handed: &[HandIn], rows: Rows) -> Matching {
    let index = Index::new(people);
    let class = Class::new(&index, handed);
    let by_id: Vec<Option<Found>> = (0..handed.len()).map(|at| class.by_own_id(at)).collect();
    // If the table has the class's ids, a row with the same name but another id is probably a different person.
    let knows_ids = by_id.iter().flatten().any(|found| matches!(found, Found::Person(Evidence::Id, _)));
    let mut matching = Matching { of_person: vec![None; people.len()], ..Matching::default() };
    let mut claims = vec![Vec::new(); people.len()];
    for (at, own) in by_id.into_iter().enumerate() {
        let student = handed[at].1;
        let members = if matches!(own, Some(Found::Team(..))) { &[] } else { &student.members[..] };
        let members =
            members.iter().filter_map(|member| class.by_roster(member).or_else(|| class.by_name(member, rows)));
        let rest = || class.by_roster(student).or_else(|| class.by_downloads_name(at, rows, knows_ids));
        for found in own.or_else(rest).into_iter().chain(members) {
            match found {
                Found::Person(evidence, rows) if rows.len() == 1 => claims[rows[0]].push((evidence, at)),
                Found::Team(name, rows) => {
                    rows.into_iter().for_each(|row| claims[row].push((Evidence::Id, at)));
                    matching.teams.insert(at, name);
                }
                Found::Person(_, rows) | Found::Doubt(rows) => {
                    matching.doubtful.insert(at);
                    matching.maybe.extend(rows);
                }
            }
        }
    }
    for (row, claims) in claims.into_iter().enumerate() {
        matching.award(row, &claims);
    }
    if class.hides_people() {
        matching.maybe.extend(0..people.len());
    } else if rows == Rows::Roster {
        let near = class.near_namesakes(people, &matching);
        matching.maybe.extend(near);
    }
    matching.maybe.retain(|&row| matching.of_person[row].is_none());
    matching
}

impl Matching {
    /// Gives a row to the one submission with the best claim.
    fn award(&mut self, row: usize, claims: &[(Evidence, usize)]) {
        let Some(&(best, winner)) = claims.iter().max() else { return };
        if claims.iter().all(|&(evidence, at)| evidence < best || at == winner) {
            self.of_person[row] = Some(winner);
            self.by_name.extend((best == Evidence::Name).then_some(winner));
        }
        self.maybe.insert(row);
        self.doubtful.extend(claims.iter().map(|claim| claim.1).filter(|&at| Some(at) != self.of_person[row]));
    }

    /// For each of `count` submissions, the rows of the people who handed it in.
    pub fn owners(&self, count: usize) -> Vec<Vec<usize>> {
        let mut owners = vec![Vec::new(); count];
        self.of_person
            .iter()
            .enumerate()
            .filter_map(|(row, at)| Some((row, (*at)?)))
            .for_each(|(row, at)| owners[at].push(row));
        owners
    }
}
