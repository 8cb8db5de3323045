//! Fills in the sheet that the instructor downloaded from the LMS, and leaves the rest of it byte for byte.

use super::grade_column::Sheet;
use super::spreadsheet::{self, COMMENT_MARK};
use super::{EXCUSED, ExportJob, Format, remark};
use crate::course::intake::identity::Identity;
use crate::course::intake::matching::{HandIn, Rows, match_up};
use crate::course::intake::people::{Columns, DOWNLOAD_ID, Person};
use crate::course::intake::table::{Edits, Table};
use crate::model::points::Points;
use crate::model::results::{Status, Submission};
use crate::support::error::{Error, Result};
use crate::support::escape;

pub(super) const MOODLE_OPTION: &str = "When you upload it, tick \"Allow updating records that have been modified more \
    recently in Moodle than in the spreadsheet\", or Moodle may skip students who have a grade.";

/// Why a class that Canvas keeps anonymous has no sheet.
pub(super) fn anonymous() -> Error {
    Error::input(
        "the download is anonymous: Canvas's sheet does not hold its ids, and takes no grades until they are posted",
    )
    .help("enter the scores of `--to csv` in SpeedGrader; or post the grades, download again, grade, and export")
}

/// The columns that say who each row is about.
pub(super) fn columns(job: &ExportJob, table: &Table) -> Result<Columns> {
    Columns::find(table, job.options.id_column.as_deref()).ok_or_else(|| {
        Error::input(format!("{}: cannot find the column that identifies the students", table.path.display()))
            .help("give the sheet as the LMS wrote it, or name that column with --id-column TITLE")
    })
}

pub(super) fn fill(job: &ExportJob, format: Format, table: &Table, remarks: &mut Vec<String>) -> Result<Vec<u8>> {
    let mut columns = columns(job, table)?;
    if format == Format::Canvas {
        columns.take_for_canvas(table);
    }
    let sheet = Sheet { table, columns: &columns };
    let grade = sheet.grade(job, format)?;
    let comment = sheet.comment(job, grade)?;
    let decimal_mark = if sheet.has_decimal_comma(grade) { "," } else { "." };
    let people = columns.people(table);
    let pairs = pairs(job, table, &people, remarks)?;

    let (mut edits, mut excused, mut changed, mut kept) = (Edits::new(), Vec::new(), Vec::new(), Vec::new());
    for &(person, submission) in &pairs {
        // Only Canvas is documented to accept `EX` in an uploaded sheet.
        if submission.excused && format == Format::Canvas {
            edits.entry(person.row).or_default().insert(grade, EXCUSED.into());
        }
        let (Some(score), row) = (job.score(submission), &table.rows[person.row]) else { continue };
        let before = row.get(grade);
        if ["ex", "excused", "exempt"].contains(&&*before.to_lowercase()) {
            excused.push(submission);
            continue;
        }
        if submission.status == Status::Missing && submission.adjustments.is_empty() && !before.is_empty() {
            kept.push(submission);
            continue;
        }
        changed.extend(number(before).filter(|&before| before != score).map(|_| submission));
        let cells = edits.entry(person.row).or_default();
        cells.insert(grade, score.to_string().replace('.', decimal_mark));
        cells.extend(
            comment
                .map(|column| (column, after_theirs(row.get(column), &spreadsheet::comment(&job.brief(submission))))),
        );
    }

    remarks.extend(remark("Excused in the sheet, and left so", excused));
    remarks.extend(remark("Handed in nothing, but have something in the sheet, which stays", kept));
    remarks.extend(remark("Had another grade in the sheet, now replaced", changed));
    if let Some(most) = sheet.maximum(grade).and_then(number) {
        remarks.extend(out_of_range(job, format, most, &pairs));
    }
    let (title, left) = (escape::line(sheet.titles().get(grade)), escape::count(people.len() - edits.len(), "row"));
    remarks.push(format!(
        "Wrote {} in the column \"{title}\", and left {left} alone.",
        escape::count(edits.len(), "grade")
    ));
    remarks.extend((format == Format::Moodle).then(|| MOODLE_OPTION.into()));
    Ok(table.edited(&edits))
}

/// Each row's submission. Submissions that have no row are named in `remarks`.
fn pairs<'a>(
    job: &'a ExportJob,
    table: &Table,
    people: &'a [Person],
    remarks: &mut Vec<String>,
) -> Result<Vec<(&'a Person, &'a Submission)>> {
    let all = job.everyone;
    let handed: Vec<HandIn> = all.iter().map(|one| (one.id.as_str(), &one.student)).collect();
    let matching = match_up(people, &handed, Rows::Sheet);
    let owners = matching.owners(all.len());
    let chosen: Vec<usize> = (0..all.len()).filter(|&at| job.is_chosen(&all[at])).collect();
    let handed_in = |at: &&usize| all[**at].status != Status::Missing;
    let is_lost = |at: &usize| owners[*at].is_empty();
    if let Some(first) =
        chosen.iter().find(handed_in).map(|&at| &all[at]).filter(|_| chosen.iter().filter(handed_in).all(is_lost))
    {
        if Identity::of(&first.id, &first.student) == Identity::Anonymous {
            return Err(anonymous());
        }
        let message =
            format!("{}: no row matches a submission beyond doubt, such as `{}`", table.path.display(), first.id);
        return Err(Error::input(message).help(
            "check that the sheet is of this course and assignment, or name the column of ids with --id-column TITLE",
        ));
    }
    let those =
        |test: &dyn Fn(&usize) -> bool| chosen.iter().filter(|at| test(at)).map(|&at| &all[at]).collect::<Vec<_>>();
    let unmatched = those(&|at| is_lost(at) && job.score(&all[*at]).is_some());
    remarks.extend(remark("Could not be matched to one row of the sheet, so their grades are not in it", unmatched));
    if chosen.iter().any(|at| matching.doubtful.contains(at)) {
        remarks
            .push(format!("To say whose row is whose, give the sheet or the roster a column titled `{DOWNLOAD_ID}`."));
    }
    let by_name = "Matched by a name that only one row and one submission have";
    remarks.extend(remark(by_name, those(&|at| matching.by_name.contains(at))));
    let mut pairs: Vec<_> =
        chosen.iter().flat_map(|&at| owners[at].iter().map(move |&row| (&people[row], &all[at]))).collect();
    pairs.sort_by_key(|(person, _)| person.row);
    Ok(pairs)
}

fn number(cell: &str) -> Option<Points> {
    Points::exact(cell.replace(',', ".").parse().ok()?)
}

/// Our comment, after whatever the instructor wrote there.
fn after_theirs(cell: &str, ours: &str) -> String {
    let theirs = cell.split(COMMENT_MARK).next().unwrap_or("").trim_end();
    spreadsheet::defused(format!("{theirs} {ours}").trim_start())
}

/// Warns if the sheet's maximum, `most`, is not the rubric's, and names the grades that Moodle would skip as out of
/// range.
fn out_of_range(job: &ExportJob, format: Format, most: Points, pairs: &[(&Person, &Submission)]) -> Vec<String> {
    let ours = job.results.max_score;
    let differs = (most != ours)
        .then(|| format!("The sheet's grade is out of {most} and the rubric's out of {ours}. Scores were not scaled."));
    let skipped = |one: &&Submission| {
        format == Format::Moodle && job.score(one).is_some_and(|score| score > most || score < Points::ZERO)
    };
    let skipped = remark(
        &format!("Moodle will skip these grades, which are not from 0 to {most}"),
        pairs.iter().map(|pair| pair.1).filter(skipped),
    );
    differs.into_iter().chain(skipped).collect()
}
