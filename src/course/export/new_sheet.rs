//! Writes a new sheet for an LMS, when the instructor gave none to fill in. No roster confirms its ids, so a student
//! gets a row only if their id is of the kind that this LMS uses.

use super::sheet::{MOODLE_OPTION, anonymous};
use super::spreadsheet::{comment, table, text_cell};
use super::{EXCUSED, ExportJob, Format, remark};
use crate::course::intake::identity::{IdKind, Identity};
use crate::model::results::Submission;
use crate::support::error::{Error, Result};
use crate::support::escape;

/// The id by which the LMS of `format` knows who handed this in.
fn id_for(format: Format, submission: &Submission, teams: bool, foreign_roster: bool) -> Option<&str> {
    let (id, student) = (&submission.id, &submission.student);
    match (format, Identity::of(id, student)) {
        _ if !student.members.is_empty() && format == Format::Moodle => None,
        (_, Identity::Plain) if foreign_roster && student.id.is_some() => None,
        (_, Identity::Plain) | (Format::Canvas, Identity::Lms(IdKind::Canvas, _)) => Some(id),
        (Format::Moodle, Identity::Lms(IdKind::Moodle, _)) if !teams || student.id.as_ref() == Some(id) => Some(id),
        (Format::Canvas | Format::Moodle, _) => None,
        (_, Identity::Course | Identity::User) => Some(id),
        (Format::Brightspace, Identity::Lms(IdKind::Brightspace, _)) => student.id.as_deref().filter(|own| own != id),
        _ => None,
    }
}

/// Writes the sheet, with a row for each settled score.
pub(super) fn write(job: &ExportJob, format: Format, remarks: &mut Vec<String>) -> Result<Vec<u8>> {
    let results = job.results;
    let (title, most) = (&*text_cell(results.title()), &*results.max_score.to_string());
    let owned = |cells: &[&str]| cells.iter().map(|&cell| cell.to_owned()).collect::<Vec<String>>();
    let add_sheet = &format!("download the sheet from the LMS, and {}", job.options.how_to_give_sheet());
    let mut rows = match format {
        Format::Canvas => vec![owned(&["Student", "ID", "Section", title]), owned(&["Points Possible", "", "", most])],
        Format::Moodle => vec![owned(&[
            "Identifier",
            "Full name",
            "Grade",
            "Maximum Grade",
            "Last modified (grade)",
            "Feedback comments",
        ])],
        Format::Brightspace => vec![owned(&["Username", &format!("{title} Points Grade"), "End-of-Line Indicator"])],
        Format::Schoology => vec![owned(&["Unique User ID", title])],
        Format::Sakai => {
            return Err(
                Error::input("Sakai takes only its own sheet").help("add --sheet with the download's grades.csv")
            );
        }
        _ => vec![owned(&["Username", title])],
    };
    let identities = || job.everyone.iter().map(|one| (Identity::of(&one.id, &one.student), &one.id));
    let teams = identities().any(|(identity, id)| identity.is_moodle_team(id));
    // A student who handed in nothing has only the roster's id. If the roster's ids differ from the download's, the LMS
    // would not know that id.
    let differs =
        |one: &Submission| one.student.id.as_ref().is_some_and(|id| *id != one.id) || !one.student.members.is_empty();
    let foreign_roster =
        identities().any(|(identity, _)| identity != Identity::Plain) && job.everyone.iter().any(differs);
    let (titles, mut unknown) = (rows.len(), Vec::new());
    let grade = |one: &Submission| match job.score(one) {
        None if one.excused && format == Format::Canvas => Some(EXCUSED.to_owned()),
        score => score.map(|score| score.to_string()),
    };
    for (submission, score) in results.submissions.iter().filter_map(|one| Some((one, grade(one)?))) {
        let Some(id) = id_for(format, submission, teams, foreign_roster) else {
            unknown.push(submission);
            continue;
        };
        let cell = text_cell(id);
        let name = text_cell(submission.student.name.as_ref().unwrap_or(&submission.id));
        rows.push(match format {
            Format::Canvas => owned(&[&name, &cell, "", &score]),
            Format::Moodle => {
                let identifier = format!("Participant {}", escape::line(id));
                owned(&[&identifier, &name, &score, most, "", &comment(&job.brief(submission))])
            }
            Format::Brightspace => owned(&[&cell, &score, "#"]),
            _ => owned(&[&cell, &score]),
        });
    }
    if let Some(first) = unknown.first().filter(|_| rows.len() == titles) {
        let whose =
            if teams { "a team's number, not a participant's" } else { "not an id that this LMS's sheet takes" };
        return Err(match Identity::of(&first.id, &first.student) {
            Identity::Anonymous => anonymous(),
            _ => Error::input(format!("`{}` is {whose}", first.id)).help(add_sheet),
        });
    }
    remarks.extend(remark(
        &format!("Have no id that this LMS knows, so their grades are not in it; {add_sheet}"),
        unknown,
    ));
    remarks.push(format!(
        "This is a new sheet, and its ids were not checked. To fill in the LMS's own, {}.",
        job.options.how_to_give_sheet()
    ));
    if format == Format::Moodle {
        remarks.push("If teams handed in, do not upload it: Moodle would take their numbers for participants'.".into());
        remarks.push(MOODLE_OPTION.into());
    }
    table(rows)
}
