//! Finds each student in each lab, whose ids need not be the same from one lab to the next.

use std::collections::{BTreeSet, HashSet};

use super::Graded;
use crate::course::intake::Roster;
use crate::course::intake::matching::{HandIn, Rows, match_up};
use crate::course::intake::people::Person;
use crate::model::results::Status;
use crate::model::term::Row;
use crate::support::escape;

/// Where a student is in one lab.
#[derive(Clone, Copy, Default)]
pub(super) struct LabPosition {
    /// The index of their submission in the lab's results.
    pub submission: Option<usize>,
    /// A submission that could not be matched may be theirs.
    pub doubtful: bool,
}

/// People, each with their row and a place in each lab.
#[derive(Default)]
struct List {
    people: Vec<Person>,
    rows: Vec<(Row, Vec<LabPosition>)>,
}

impl List {
    fn push(&mut self, person: Person, id: &str, labs: usize) {
        let row = Row { id: id.into(), name: person.name.clone(), email: person.email.clone(), ..Row::default() };
        self.rows.push((row, vec![LabPosition::default(); labs]));
        self.people.push(person);
    }

    /// Matches the lab's submissions at the indexes `open` to these people. Returns the submissions that matched
    /// nobody, and those of them that are in doubt.
    fn place(&mut self, lab: usize, handed: &[HandIn], open: &[usize], rows: Rows) -> (Vec<usize>, Vec<usize>) {
        if self.people.is_empty() {
            return (open.into(), Vec::new());
        }
        let matching = match_up(&self.people, &open.iter().map(|&at| handed[at]).collect::<Vec<_>>(), rows);
        for (at, (row, places)) in self.rows.iter_mut().enumerate() {
            let submission = matching.of_person[at].map(|found| open[found]);
            places[lab] = LabPosition { submission, doubtful: matching.maybe.contains(&at) };
            if let Some((_, student)) =
                submission.map(|at| handed[at]).filter(|(_, student)| student.members.is_empty())
            {
                row.name = row.name.take().or_else(|| student.name.clone());
                row.email = row.email.take().or_else(|| student.email.clone());
            }
        }
        let placed: HashSet<usize> = matching.of_person.iter().flatten().copied().collect();
        let rest = (0..open.len()).filter(|at| !placed.contains(at));
        let doubtful = matching.doubtful.iter().filter(|at| !placed.contains(at));
        (rest.map(|at| open[at]).collect(), doubtful.map(|&at| open[at]).collect())
    }
}

/// Everyone on the roster, in its order, and then by id everyone else who is in a lab.
pub(super) fn gather(
    labs: &[Graded],
    order: &[usize],
    roster: Roster,
    remarks: &mut Vec<String>,
) -> Vec<(Row, Vec<LabPosition>)> {
    let (mut enrolled, mut others) = (List::default(), List::default());
    remarks.extend(roster.encoding_warning);
    for person in roster.people {
        let id = person.id().or(person.name.as_deref()).unwrap_or("").to_owned();
        enrolled.push(person, &id, labs.len());
    }
    for &lab in order {
        let results = &labs[lab].results;
        let handed: Vec<HandIn> = results.submissions.iter().map(|one| (one.id.as_str(), &one.student)).collect();
        let (mut open, first_doubts) =
            enrolled.place(lab, &handed, &(0..handed.len()).collect::<Vec<_>>(), Rows::Roster);
        // Someone who has left the roster, and had handed in nothing, needs no row.
        open.retain(|&at| enrolled.people.is_empty() || results.submissions[at].status != Status::Missing);
        let (new, more_doubts) = others.place(lab, &handed, &open, Rows::Seen);
        for at in new {
            let (id, student) = handed[at];
            let members = student.members.iter().map(|member| (member.id.as_deref().unwrap_or(id), member));
            for (id, student) in members.chain(student.members.is_empty().then_some((id, student))) {
                others.push(Person::of(id, student), student.id.as_deref().unwrap_or(id), labs.len());
                others.rows.last_mut().into_iter().for_each(|(_, places)| places[lab].submission = Some(at));
            }
        }
        let first_missing = handed.len() - results.missing.len();
        for place in enrolled.rows.iter_mut().chain(&mut others.rows).map(|(_, places)| &mut places[lab]) {
            let missing = place.submission.and_then(|at| results.missing.get(at.checked_sub(first_missing)?));
            place.doubtful |= missing.is_some_and(|student| student.doubtful);
        }
        let doubts: BTreeSet<String> =
            first_doubts.into_iter().chain(more_doubts).map(|at| escape::line(handed[at].0)).collect();
        if !doubts.is_empty() {
            let (name, ids) = (escape::line(&results.assignment), escape::first_few(&Vec::from_iter(doubts), 20));
            remarks.push(format!("{name}: could be several students', and so have rows of their own; grade it with a roster that tells them apart: {ids}"));
        }
    }
    others.rows.sort_by(|a, b| a.0.id.cmp(&b.0.id));
    if !enrolled.rows.is_empty() && !others.rows.is_empty() {
        let ids: Vec<String> = others.rows.iter().map(|(row, _)| escape::line(&row.id)).collect();
        remarks.push(format!("Not found on the roster, and listed last: {}", escape::first_few(&ids, 20)));
    }
    enrolled.rows.into_iter().chain(others.rows).collect()
}
