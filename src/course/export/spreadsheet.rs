//! Writes new CSV tables, and escapes cells so that a spreadsheet never runs one as a formula.

use std::collections::BTreeSet;

use super::{EXCUSED, ExportJob, StudentView};
use crate::model::points::Points;
use crate::model::results::AdjustmentKind;
use crate::model::results::{Student, Submission};
use crate::support::error::{Context, Result};
use crate::support::escape;

/// What our part of a comment starts with, so that the next export replaces that part alone.
pub(super) const COMMENT_MARK: &str = "Autograder: ";

/// `text` as a cell that a spreadsheet takes for text.
pub(super) fn text_cell(text: &str) -> String {
    defused(&escape::line(text))
}

/// `text` with an apostrophe in front if a spreadsheet would compute it.
pub(super) fn defused(text: &str) -> String {
    let computed = text.trim_start().starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']);
    format!("{}{text}", if computed { "'" } else { "" })
}

/// The comment for a sheet. Moodle and Blackboard show it as HTML.
pub(super) fn comment(view: &StudentView) -> String {
    COMMENT_MARK.to_owned() + &view.comment().replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}

/// `rows` as CSV.
pub(super) fn table(rows: impl IntoIterator<Item = Vec<String>>) -> Result<Vec<u8>> {
    // A spreadsheet may also split cells at semicolons. Quote any row that has one, so that the text after it cannot
    // become a formula.
    let mut quoting = csv::WriterBuilder::new();
    let mut bytes = Vec::new();
    for row in rows {
        let risky = row.iter().any(|cell| cell.contains(';'));
        quoting.quote_style(if risky { csv::QuoteStyle::NonNumeric } else { csv::QuoteStyle::Necessary });
        let mut writer = quoting.from_writer(&mut bytes);
        writer.write_record(&row).doing("write the table")?;
        writer.flush().doing("write the table")?;
    }
    Ok(bytes)
}

pub(super) fn number(points: Option<Points>) -> String {
    points.map(|points| points.to_string()).unwrap_or_default()
}

/// A row for each student. One without a settled score has its status and no number.
///
/// The items, `late_penalty` and `adjustments` add up to the score.
pub(super) fn csv(job: &ExportJob) -> Result<Vec<u8>> {
    const TITLES: [&str; 6] = ["id", "name", "email", "status", "score", "max_score"];
    const LAST: [&str; 4] = ["late_penalty", "adjustments", "handed_in", "roster_id"];
    let all = &job.results.submissions;
    let mut seen = BTreeSet::new();
    let items: Vec<&String> =
        all.iter().flat_map(|one| &one.items).map(|item| &item.id).filter(|id| seen.insert(*id)).collect();
    let item_title = |id: &&String| if TITLES.contains(&id.as_str()) { format!("{id} (item)") } else { text_cell(id) };
    let last =
        LAST.map(|title| if items.iter().any(|id| *id == title) { format!("{title} (total)") } else { title.into() });
    let titles = TITLES.into_iter().map(Into::into).chain(items.iter().map(item_title)).chain(last).collect();
    let row = |submission: &Submission, student: &Student| {
        let score = job.score(submission);
        let status = if submission.excused { "excused" } else { submission.status.name() };
        let texts = [Some(&*submission.id), student.name.as_deref(), student.email.as_deref(), Some(status)];
        let earned = |id: &&String| score.and(submission.items.iter().find(|item| item.id == **id)?.score);
        let late: Points =
            submission.adjustments.iter().filter(|one| one.kind == AdjustmentKind::Late).map(|one| one.change).sum();
        let others = score.map(|score| score - late - items.iter().filter_map(earned).sum());
        let total = if submission.excused { EXCUSED.into() } else { number(score) };
        let numbers = [Some(job.results.max_score)].into_iter().chain(items.iter().map(earned));
        let numbers = numbers.chain([score.and(Some(late)), others]).map(number);
        let when = submission.handed_in.map(|time| time.to_string()).or(submission.student.when());
        let text = |text: Option<&str>| text_cell(text.unwrap_or(""));
        texts
            .into_iter()
            .map(text)
            .chain([total])
            .chain(numbers)
            .chain([when.as_deref(), student.id.as_deref()].map(text))
            .collect()
    };
    let rows = all.iter().flat_map(|one| {
        let people = one.student.members.iter().chain(one.student.members.is_empty().then_some(&one.student));
        people.map(move |student| (one, student))
    });
    table([titles].into_iter().chain(rows.map(|(one, student)| row(one, student))))
}
