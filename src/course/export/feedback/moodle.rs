//! Keeps a team's feedback from reaching the wrong student in Moodle.
//!
//! Older versions of Moodle read every number in a feedback zip as a participant's number, even if teams handed in. The
//! page of team 7 would then reach participant 7, who may be in another team.

use std::collections::BTreeSet;

use crate::course::export::{ExportJob, remark, sheet};
use crate::course::intake::identity::{IdKind, Identity};
use crate::course::intake::matching::{HandIn, Rows, match_up};
use crate::course::intake::people::Person;
use crate::course::intake::table::Table;
use crate::model::results::Submission;
use crate::support::error::{Error, Result};

/// The ids of the submissions whose pages must not be named for Moodle.
pub(super) fn could_reach_someone_else<'a>(job: &'a ExportJob, remarks: &mut Vec<String>) -> Result<BTreeSet<&'a str>> {
    let identity = |one: &'a Submission| Identity::of(&one.id, &one.student);
    let from_moodle: Vec<&Submission> =
        job.everyone.iter().filter(|one| matches!(identity(one), Identity::Lms(IdKind::Moodle, _))).collect();
    let is_team = |one: &&'a Submission| identity(one).is_moodle_team(&one.id) || !one.student.members.is_empty();
    let add_sheet = format!("download Moodle's grading worksheet, and {}", job.options.how_to_give_sheet());
    let (held, why) = match &job.options.sheet {
        Some(_) if from_moodle.is_empty() => {
            return Err(Error::input("only Moodle's feedback needs a sheet, and this class did not come from Moodle")
                .help("export the feedback without the sheet"));
        }
        Some(path) => (
            numbers_of_others(job, &Table::read(path)?)?,
            "Their number is another participant's too, so Moodle will skip their page; attach it by hand".into(),
        ),
        None if from_moodle.iter().any(is_team) => {
            (from_moodle, format!("Teams' pages could reach the wrong students, so Moodle will skip them; {add_sheet}"))
        }
        None => {
            // If a roster has matched a submission to one person, the class did not hand in as teams, and no warning is
            // needed.
            if from_moodle.iter().all(|one| one.student.id.is_none()) && !from_moodle.is_empty() {
                remarks.push(format!("If teams handed in, do not upload this zip; {add_sheet}."));
            }
            return Ok(BTreeSet::new());
        }
    };
    let exported = held.iter().copied().filter(|one| job.is_chosen(one) && job.score(one).is_some());
    remarks.extend(remark(&why, exported));
    Ok(held.into_iter().map(|one| one.id.as_str()).collect())
}

/// The submissions whose number belongs, in Moodle's worksheet, to a participant who did not hand them in.
fn numbers_of_others<'a>(job: &'a ExportJob, table: &Table) -> Result<Vec<&'a Submission>> {
    let people = sheet::columns(job, table)?.people(table);
    let number = |person: &Person| person.ids.iter().find(|id| id.sort == IdKind::Moodle).map(|id| id.text.clone());
    let numbers: Vec<Option<String>> = people.iter().map(number).collect();
    let handed: Vec<HandIn> = job.everyone.iter().map(|one| (one.id.as_str(), &one.student)).collect();
    let owned = match_up(&people, &handed, Rows::Sheet).of_person;
    if !numbers.iter().zip(&owned).any(|(number, work)| number.is_some() && work.is_some()) {
        return Err(Error::input(format!("{}: no participant in it matches a submission", table.path.display()))
            .help("give the offline grading worksheet of this assignment, with all its participants"));
    }
    let is_of_another = |(at, one): &(usize, &Submission)| {
        numbers.iter().zip(&owned).any(|(number, work)| number.as_ref() == Some(&one.id) && *work != Some(*at))
    };
    Ok(job.everyone.iter().enumerate().filter(is_of_another).map(|(_, one)| one).collect())
}
