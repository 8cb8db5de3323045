//! Which row of a roster or gradebook each submission belongs to. Whatever could be a coincidence is left in doubt.

mod index;

use std::collections::{BTreeMap, BTreeSet};

use super::identity::{Identity, Sort};
use super::lms::canvas;
use super::people::Person;
use crate::model::results::Student;
use index::Index;

/// A submission's id, and what else is known of who handed it in.
pub(crate) type Handed<'a> = (&'a str, &'a Student);

/// What the rows are.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Rows {
    /// An LMS's gradebook: a name will do only if it is all that the download gives.
    Sheet,
    /// The whole class: a name that only one student has will do where no id does.
    Roster,
}

/// Submissions and people are given by their indexes.
#[derive(Debug, Default)]
pub(crate) struct Matching {
    /// Each person's submission.
    pub of_person: Vec<Option<usize>>,
    /// Submissions that could be several people's, or that another one could be meant by.
    pub doubtful: BTreeSet<usize>,
    /// People without a submission, who may have handed in all the same.
    pub maybe: BTreeSet<usize>,
    /// Submissions of a group, each with its name in the table.
    pub teams: BTreeMap<usize, String>,
    /// Submissions that were matched by a name alone.
    pub by_name: BTreeSet<usize>,
}

/// The weakest first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Evidence {
    Name,
    Roster,
    Id,
    Given,
}

/// The rows that something points to.
enum Found {
    /// One of them is meant.
    Person(Evidence, Vec<usize>),
    /// All are meant: the members of the group with this name.
    Team(String, Vec<usize>),
    /// One may be meant, or none.
    Doubt(Vec<usize>),
}

fn person(evidence: Evidence, rows: Vec<usize>) -> Option<Found> {
    (!rows.is_empty()).then_some(Found::Person(evidence, rows))
}

/// Matches a class to a table. Neither's order matters.
pub(crate) fn match_up(people: &[Person], handed: &[Handed], rows: Rows) -> Matching {
    let index = Index::new(people);
    let class = Class::new(&index, handed);
    let by_id: Vec<Option<Found>> = (0..handed.len()).map(|at| class.by_own_id(at)).collect();
    // In a table that knows the class's ids, a namesake under another id is probably someone else.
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

    /// For each of `count` submissions, the people whose it is.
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

/// A class as a whole says which column its ids are in; one id by itself could be in any.
struct Class<'a> {
    index: &'a Index<'a>,
    handed: &'a [Handed<'a>],
    identities: Vec<Identity<'a>>,
    /// The columns that hold the numbers among the submissions' ids, and among the roster's.
    own_columns: Vec<usize>,
    roster_columns: Vec<usize>,
    /// Of the LMS's numbers that are in the table, how many stand beside the name that came with them, or another.
    confirmed: usize,
    contradicted: usize,
    /// Too many of them are in it for a coincidence.
    mostly_found: bool,
    /// Some ids are an LMS's, so a plain one was added from the roster.
    from_lms: bool,
    /// If Moodle's teams handed in, the columns that may name them.
    team_columns: Vec<usize>,
    looks_like_teams: bool,
}

impl<'a> Class<'a> {
    fn new(index: &'a Index<'a>, handed: &'a [Handed<'a>]) -> Self {
        let identities: Vec<Identity> = handed.iter().map(|(id, student)| Identity::of(id, student)).collect();
        let each = || handed.iter().map(|(id, _)| *id).zip(identities.iter().copied());
        let own =
            each().filter(|(_, identity)| matches!(identity, Identity::Plain | Identity::Course | Identity::User));
        let own_columns = index.columns_of(own.map(|(id, identity)| (id, identity == Identity::Plain)));
        let students = handed.iter().flat_map(|(_, student)| student.members.iter().chain([*student]));
        let roster_columns = index.columns_of(students.filter_map(|student| Some((student.id.as_deref()?, true))));
        let (mut confirmed, mut contradicted, mut teams) = (0, 0, Vec::new());
        for (id, identity) in each() {
            let Identity::Lms(sort, name) = identity else { continue };
            match index.numbered(sort, id).first().and_then(|&row| index.bears(row, sort, name, id)) {
                Some(true) => confirmed += 1,
                Some(false) => contradicted += 1,
                None => {}
            }
            teams.extend((sort == Sort::Moodle).then_some(name));
        }
        let is_found = |(id, identity): &(&str, Identity)| matches!(identity, Identity::Lms(sort, _) if !index.numbered(*sort, id).is_empty());
        let numbers = each().filter(|(_, identity)| matches!(identity, Identity::Lms(..))).count();
        let mostly_found = each().filter(is_found).count() * 2 > numbers.min(index.count());
        let from_lms = identities.iter().any(|identity| *identity != Identity::Plain);
        let team_columns = index.team_columns(&teams, confirmed);
        let looks_like_teams = each().any(|(id, identity)| identity.is_moodle_team(id));
        Self {
            index,
            handed,
            identities,
            own_columns,
            roster_columns,
            confirmed,
            contradicted,
            mostly_found,
            from_lms,
            team_columns,
            looks_like_teams,
        }
    }

    /// Whether people may have handed in whom the download does not name, as Canvas names one member of a group.
    fn hides_people(&self) -> bool {
        let is =
            |sort| self.identities.iter().any(|identity| matches!(identity, Identity::Lms(own, _) if *own == sort));
        let groups = match self.index.has_teams() {
            true => false,
            false => is(Sort::Canvas) && self.contradicted > self.confirmed,
        };
        groups
            || self.looks_like_teams && self.team_columns.is_empty()
            || self.identities.contains(&Identity::Anonymous)
    }

    fn by_own_id(&self, at: usize) -> Option<Found> {
        let (id, student) = self.handed[at];
        if let Some(given) = person(Evidence::Given, self.index.given(id)) {
            return Some(given);
        }
        match self.identities[at] {
            Identity::Anonymous => None,
            Identity::Plain if self.from_lms && student.id.is_some() => None,
            Identity::Lms(Sort::Moodle, name) if !self.team_columns.is_empty() => {
                Some(self.index.moodle_team(&self.team_columns, name))
            }
            Identity::User if self.index.has(Sort::User) => person(Evidence::Id, self.index.user(id)),
            Identity::Lms(sort, name) => self.by_number(sort, name, self.handed[at]),
            identity => {
                let team =
                    (identity == Identity::Plain).then(|| self.index.team(student.name.as_deref().unwrap_or(id)));
                team.flatten().or_else(|| self.index.course_id(id, &self.own_columns, Evidence::Id))
            }
        }
    }

    fn by_number(&self, sort: Sort, name: &str, (id, student): Handed) -> Option<Found> {
        let index = self.index;
        let rows = index.numbered(sort, id);
        let &row = rows.first()?;
        let named = index.bears(row, sort, name, id);
        let sure = match (index.has(sort), sort, named) {
            (true, _, Some(true)) => true,
            (_, Sort::Canvas, None | Some(false)) if self.has_rival(id, name, student) => false,
            (true, Sort::Canvas, _) => true,
            (_, Sort::Moodle, _) if self.looks_like_teams && self.confirmed == 0 => false,
            (own_column, _, None) => (own_column || self.mostly_found) && (sort == Sort::Canvas || !index.has_teams()),
            (true, _, Some(false)) => self.confirmed > self.contradicted,
            // In a column that may hold anything, one agreement of a name and a number says little about the next.
            (false, _, Some(agrees)) => {
                agrees && index.named(name).len() < 2
                    || self.mostly_found && self.confirmed > 3 * (self.contradicted + 1)
            }
        };
        if !sure {
            // In a column of another sort, the number was a mere coincidence.
            return index.has(sort).then_some(Found::Doubt(rows));
        }
        match index.team(name).filter(|_| sort == Sort::Canvas && named != Some(true)) {
            Some(Found::Team(name, members)) if members.contains(&row) => Some(Found::Team(name, members)),
            _ => person(Evidence::Id, rows),
        }
    }

    /// Whether another reading of a Canvas name is as likely to be right: `team_1_4107_88213_a.c` may be user 1's.
    fn has_rival(&self, id: &str, name: &str, student: &Student) -> bool {
        let is_likely = |rival: canvas::Name| {
            let (rows, other) = (self.index.numbered(Sort::Canvas, rival.user), rival.student.unwrap_or(""));
            rows.iter()
                .any(|&row| other.len() > name.len() || self.index.bears(row, Sort::Canvas, other, "") == Some(true))
        };
        student.came_as.iter().all(|came_as| canvas::readings(came_as).filter(|rival| rival.user != id).any(is_likely))
    }

    /// By the address, or by the id that a roster gave.
    fn by_roster(&self, student: &Student) -> Option<Found> {
        let by_id = || match self.index.course_id(student.id.as_deref()?, &self.roster_columns, Evidence::Roster)? {
            Found::Person(evidence, mut rows) => {
                let name = student.name.as_deref();
                rows.retain(|&row| name.and_then(|name| self.index.bears(row, Sort::Course, name, "")) != Some(false));
                person(evidence, rows)
            }
            _ => None,
        };
        student.email.as_ref().and_then(|email| person(Evidence::Roster, self.index.addressed(email))).or_else(by_id)
    }

    fn by_name(&self, student: &Student, rows: Rows) -> Option<Found> {
        person(Evidence::Name, self.index.named(student.name.as_deref().filter(|_| rows == Rows::Roster)?))
    }

    fn by_downloads_name(&self, at: usize, rows: Rows, knows_ids: bool) -> Option<Found> {
        let (id, student) = self.handed[at];
        let found = match self.identities[at] {
            Identity::Anonymous => None,
            Identity::Lms(sort, _) if rows == Rows::Sheet && sort != Sort::Brightspace => None,
            Identity::Lms(_, name) => {
                let by_download = || name.split('_').find_map(|part| person(Evidence::Name, self.index.named(part)));
                self.by_name(student, rows).or_else(by_download)
            }
            Identity::Plain if self.from_lms && student.id.is_some() => self.by_name(student, rows),
            _ => match person(Evidence::Name, self.index.named(id)) {
                None => self.by_name(student, rows),
                named_by_name => return named_by_name,
            },
        };
        match found? {
            Found::Person(_, rows) if knows_ids => Some(Found::Doubt(rows)),
            found => Some(found),
        }
    }
}
