//! Fills in the sheet that the instructor downloaded from the LMS, and leaves the rest of it byte for byte.

use std::collections::BTreeSet;
use std::path::Path;

use super::grade_column::Sheet;
use super::spreadsheet::{self, COMMENT_MARK};
use super::{Exporting, Format, remark};
use crate::course::intake::people::{Columns, Person, match_up};
use crate::course::intake::table::{Edits, Table};
use crate::model::points::Points;
use crate::model::results::Submission;
use crate::support::error::{Error, Result};
use crate::support::escape;

pub(super) fn fill(exporting: &Exporting, format: Format, path: &Path, remarks: &mut Vec<String>) -> Result<Vec<u8>> {
    let table = Table::read(path)?;
    let columns = Columns::find(&table, exporting.options.id_column.as_deref()).ok_or_else(|| {
        Error::input(format!("{}: cannot find the column that identifies the students", path.display()))
            .help("give the sheet as the LMS wrote it, or name that column with --id-column TITLE")
    })?;
    let sheet = Sheet { table: &table, columns: &columns };
    let grade = sheet.grade(exporting, format)?;
    let comment = sheet.comment(exporting, grade)?;
    let decimal_mark = if sheet.has_decimal_comma(grade) { "," } else { "." };
    let people = columns.people(&table);
    let pairs = pairs(exporting, &table, &people, remarks)?;

    let (mut edits, mut excused, mut changed) = (Edits::new(), Vec::new(), Vec::new());
    for &(person, submission) in &pairs {
        let (Some(score), row) = (exporting.score(submission), &table.rows[person.row]) else { continue };
        let before = row.get(grade);
        if ["ex", "excused", "exempt"].contains(&&*before.to_lowercase()) {
            excused.push(submission);
            continue;
        }
        changed.extend(number(before).filter(|&before| before != score).map(|_| submission));
        let cells = edits.entry(person.row).or_default();
        cells.insert(grade, score.to_string().replace('.', decimal_mark));
        cells.extend(comment.map(|column| {
            (column, after_theirs(row.get(column), &spreadsheet::comment(&exporting.brief(submission))))
        }));
    }

    remarks.extend(remark("Excused in the sheet, and left so", excused));
    remarks.extend(remark("Had another grade in the sheet, now replaced", changed));
    if let Some(most) = sheet.maximum(grade).and_then(number) {
        remarks.extend(out_of_range(exporting, format, most, &pairs));
    }
    let (title, left) = (escape::line(sheet.titles().get(grade)), escape::count(people.len() - edits.len(), "row"));
    remarks.push(format!(
        "Wrote {} in the column \"{title}\", and left {left} alone.",
        escape::count(edits.len(), "grade")
    ));
    Ok(table.edited(&edits))
}

/// Each row's submission. Submissions that have no row are named in `remarks`.
fn pairs<'a>(
    exporting: &'a Exporting,
    table: &Table,
    people: &'a [Person],
    remarks: &mut Vec<String>,
) -> Result<Vec<(&'a Person, &'a Submission)>> {
    let all = &exporting.results.submissions;
    let found = match_up(people, &all.iter().map(|one| (one.id.as_str(), &one.student)).collect::<Vec<_>>());
    let matched: BTreeSet<usize> = found.iter().flatten().copied().collect();
    let unmatched = all.iter().enumerate().filter(|(index, _)| !matched.contains(index)).map(|(_, one)| one);
    if let (true, Some(first)) = (matched.is_empty(), all.first()) {
        return Err(Error::input(format!(
            "{}: no row matches a submission, such as `{}`",
            table.path.display(),
            first.id
        ))
        .help(
            "check that the sheet is of this course and assignment, or name the column of ids with --id-column TITLE",
        ));
    }
    remarks.extend(remark("Could not be matched to one row of the sheet, so their grades are not in it", unmatched));
    Ok(people.iter().zip(found).filter_map(|(person, index)| Some((person, &all[index?]))).collect())
}

fn number(cell: &str) -> Option<Points> {
    Points::exact(cell.replace(',', ".").parse().ok()?)
}

/// Our comment, after whatever the instructor wrote there.
fn after_theirs(cell: &str, ours: &str) -> String {
    let theirs = cell.split(COMMENT_MARK).next().unwrap_or("").trim_end();
    spreadsheet::defused(format!("{theirs} {ours}").trim_start())
}

/// Remarks on a sheet whose grade is out of `most`.
fn out_of_range(exporting: &Exporting, format: Format, most: Points, pairs: &[(&Person, &Submission)]) -> Vec<String> {
    let ours = exporting.results.max_score;
    let differs = (most != ours)
        .then(|| format!("The sheet's grade is out of {most} and the rubric's out of {ours}. Scores were not scaled."));
    let skipped = |one: &&Submission| {
        format == Format::Moodle && exporting.score(one).is_some_and(|score| score > most || score < Points::ZERO)
    };
    let skipped = remark(
        &format!("Moodle will skip these grades, which are not from 0 to {most}"),
        pairs.iter().map(|pair| pair.1).filter(skipped),
    );
    differs.into_iter().chain(skipped).collect()
}
