//! Looks up a submission's id, address or name in the table. The rest of the class is used as evidence of whether a
//! match can be trusted.

use std::collections::BTreeSet;

use super::index::Index;
use super::{Evidence, Found, HandIn, Matching, Rows, person};
use crate::course::intake::identity::{IdKind, Identity};
use crate::course::intake::lms::{canvas, sakai};
use crate::course::intake::names::person_key;
use crate::course::intake::people::Person;
use crate::model::results::Student;

/// A class that is being matched to a table. One id could be in any column by chance, but all the ids together show
/// which column holds them.
pub(super) struct Class<'a> {
    index: &'a Index<'a>,
    handed: &'a [HandIn<'a>],
    identities: Vec<Identity<'a>>,
    /// The columns that hold the submissions' numeric ids. The next field is the same for the ids that a roster gave.
    own_columns: Vec<usize>,
    roster_columns: Vec<usize>,
    /// How many of the LMS's numbers are in a row with the same name as in the download. `contradicted` counts those
    /// that are in a row with a different name.
    confirmed: usize,
    contradicted: usize,
    /// So many of the LMS's numbers are in the table that it cannot be a coincidence.
    mostly_found: bool,
    /// Some ids come from an LMS. A plain id in such a class therefore belongs to work that was added under a roster
    /// id.
    from_lms: bool,
    /// If Moodle's teams handed in, the columns that may name them.
    team_columns: Vec<usize>,
    looks_like_teams: bool,
}

impl<'a> Class<'a> {
    pub fn new(index: &'a Index<'a>, handed: &'a [HandIn<'a>]) -> Self {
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
            teams.extend((sort == IdKind::Moodle).then_some(name));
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

    /// Whether some who handed in may not be named in the download. Canvas names only one member of a group, for
    /// example.
    pub fn hides_people(&self) -> bool {
        let is =
            |sort| self.identities.iter().any(|identity| matches!(identity, Identity::Lms(own, _) if *own == sort));
        let groups = match self.index.has_teams() {
            true => false,
            false => is(IdKind::Canvas) && self.contradicted > self.confirmed,
        };
        groups
            || self.looks_like_teams && self.team_columns.is_empty()
            || self.identities.contains(&Identity::Anonymous)
            || self.handed.iter().any(|(id, _)| sakai::is_anonymous(id))
    }

    /// The unmatched people who may be the author of an unmatched submission, since they share part of its name. "Bob
    /// One" may be "Robert One".
    pub fn near_namesakes(&self, people: &[Person], matching: &Matching) -> Vec<usize> {
        let placed: BTreeSet<usize> = matching.of_person.iter().flatten().chain(&matching.doubtful).copied().collect();
        let lost_name = |(at, identity): (usize, &Identity)| match identity {
            Identity::Lms(sort, name) if !self.index.has(*sort) && !placed.contains(&at) => Some(person_key(name)),
            _ => None,
        };
        let lost: Vec<String> = self.identities.iter().enumerate().filter_map(lost_name).collect();
        let is_near = |name: &String| {
            person_key(name).split(' ').any(|word| word.len() > 2 && lost.iter().any(|lost| lost.contains(word)))
        };
        // If most submissions are unmatched, as under blind marking, any unmatched person may be an author.
        let could_be = |person: &Person| lost.len() > placed.len() || person.name.as_ref().is_some_and(is_near);
        (0..people.len()).filter(|&row| matching.of_person[row].is_none() && could_be(&people[row])).collect()
    }

    pub fn by_own_id(&self, at: usize) -> Option<Found> {
        let (id, student) = self.handed[at];
        if let Some(given) = person(Evidence::Given, self.index.given(id)) {
            return Some(given);
        }
        match self.identities[at] {
            Identity::Anonymous => None,
            Identity::Plain if self.from_lms && student.id.is_some() => None,
            Identity::Lms(IdKind::Moodle, name) if !self.team_columns.is_empty() => {
                Some(self.index.moodle_team(&self.team_columns, name))
            }
            Identity::User if self.index.has(IdKind::User) => person(Evidence::Id, self.index.user(id)),
            Identity::Lms(sort, name) => self.by_number(sort, name, self.handed[at]),
            identity => {
                let team =
                    (identity == Identity::Plain).then(|| self.index.team(student.name.as_deref().unwrap_or(id)));
                team.flatten().or_else(|| self.index.course_id(id, &self.own_columns, Evidence::Id))
            }
        }
    }

    fn by_number(&self, sort: IdKind, name: &str, (id, student): HandIn) -> Option<Found> {
        let index = self.index;
        let rows = index.numbered(sort, id);
        let &row = rows.first()?;
        let named = index.bears(row, sort, name, id);
        let sure = match (index.has(sort), sort, named) {
            (true, _, Some(true)) => true,
            (_, IdKind::Canvas, None | Some(false)) if self.has_rival(id, name, student) => false,
            (true, IdKind::Canvas, _) => true,
            (_, IdKind::Moodle, _) if self.looks_like_teams && self.confirmed == 0 => false,
            (own_column, _, None) => {
                (own_column || self.mostly_found) && (sort == IdKind::Canvas || !index.has_teams())
            }
            (true, _, Some(false)) => self.confirmed > self.contradicted,
            // The table has no column for this LMS's numbers. So trust the number only with a unique name that agrees,
            // or if the numbers and names agree for most of the class.
            (false, _, Some(agrees)) => {
                agrees && index.named(name).len() < 2
                    || self.mostly_found && self.confirmed > 3 * (self.contradicted + 1)
            }
        };
        if !sure {
            // If the table has no column for this LMS, the equal number is a coincidence and is ignored. If it has one,
            // the match is doubtful and a person must check it.
            return index.has(sort).then_some(Found::Doubt(rows));
        }
        match index.team(name).filter(|_| sort == IdKind::Canvas && named != Some(true)) {
            Some(Found::Team(name, members)) if members.contains(&row) => Some(Found::Team(name, members)),
            _ => person(Evidence::Id, rows),
        }
    }

    /// Whether another reading of a Canvas name is as likely to be right: `team_1_4107_88213_a.c` may be user 1's.
    fn has_rival(&self, id: &str, name: &str, student: &Student) -> bool {
        let is_likely = |rival: canvas::Name| {
            let (rows, other) = (self.index.numbered(IdKind::Canvas, rival.user), rival.student.unwrap_or(""));
            rows.iter()
                .any(|&row| other.len() > name.len() || self.index.bears(row, IdKind::Canvas, other, "") == Some(true))
        };
        student.came_as.iter().all(|came_as| canvas::readings(came_as).filter(|rival| rival.user != id).any(is_likely))
    }

    /// Finds a student by their email address, or else by the id that a roster gave them.
    pub fn by_roster(&self, student: &Student) -> Option<Found> {
        let by_id = || match self.index.course_id(student.id.as_deref()?, &self.roster_columns, Evidence::Roster)? {
            Found::Person(evidence, mut rows) => {
                let name = student.name.as_deref();
                rows.retain(|&row| {
                    name.and_then(|name| self.index.bears(row, IdKind::Course, name, "")) != Some(false)
                });
                person(evidence, rows)
            }
            _ => None,
        };
        student.email.as_ref().and_then(|email| person(Evidence::Roster, self.index.addressed(email))).or_else(by_id)
    }

    pub fn by_name(&self, student: &Student, rows: Rows) -> Option<Found> {
        person(Evidence::Name, self.index.named(student.name.as_deref().filter(|_| rows != Rows::Sheet)?))
    }

    pub fn by_downloads_name(&self, at: usize, rows: Rows, knows_ids: bool) -> Option<Found> {
        let (id, student) = self.handed[at];
        let found = match self.identities[at] {
            Identity::Anonymous => None,
            Identity::Lms(sort, _) if rows == Rows::Sheet && sort != IdKind::Brightspace => None,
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
