//! Items that a person grades.

use super::ExportJob;
use super::spreadsheet::{table, text_cell};
use crate::course::policy;
use crate::model::results::{AdjustmentKind, DoubtKind, Results, Submission};
use crate::support::error::{Error, Result};
use crate::support::escape::count;

/// A sheet for graders to fill in, which the policy reads back as overrides. It has no automatic scores, since those
/// would become overrides too.
///
/// Students who have all their grades are left out, so that a later sheet cannot contradict an earlier one.
pub(super) fn sheet(job: &ExportJob, remarks: &mut Vec<String>) -> Result<Vec<u8>> {
    let items: Vec<&String> = job.results.rubric.iter().filter(|item| item.by_hand).map(|item| &item.id).collect();
    if items.is_empty() {
        return Err(Error::input(format!("`{}` has no item that is graded by hand", job.results.assignment))
            .help("give such an item `by_hand = true` in assignment.toml, and grade again"));
    }
    let waits = |one: &&Submission| {
        let graded = |id: &&String| {
            one.adjustments.iter().any(|made| made.kind == AdjustmentKind::HandGraded && made.item.as_ref() == Some(id))
        };
        !items.iter().all(graded) || one.has_doubt(&DoubtKind::FilesChanged)
    };
    let titles = ["student", "name"].into_iter().chain(items.iter().map(|id| id.as_str())).chain(["comment", "files"]);
    let row = |one: &Submission| {
        let who = [&one.id, one.student.name.as_deref().unwrap_or("")].map(text_cell);
        // Keep enough of the key to include a letter other than `e`. A spreadsheet would turn `12345e67` into a number.
        let text = one.files_key.find(['a', 'b', 'c', 'd', 'f']).map_or(usize::MAX, |at| at + 1);
        let files = one.files_key.chars().take(text.max(8)).collect();
        who.into_iter().chain(vec![String::new(); items.len() + 1]).chain([files]).collect()
    };
    let rows: Vec<Vec<String>> = job.results.submissions.iter().filter(waits).map(row).collect();
    remarks.push(format!(
        "{} to grade. Fill the sheet in, save it beside the policy as {} or name it in the policy's `sheets`, and grade again.",
        count(rows.len(), "student"),
        policy::SHEET_NAME
    ));
    table([titles.map(text_cell).collect()].into_iter().chain(rows))
}

/// Stops items that are graded by hand from making a score provisional. A platform such as Gradescope grades those
/// itself.
pub(super) fn leave_to_platform(results: &mut Results) {
    for submission in &mut results.submissions {
        if submission.doubts.iter().all(|doubt| matches!(doubt.kind, DoubtKind::NoGrade | DoubtKind::NotBuilt)) {
            submission.retain_doubts(|doubt| doubt.kind != DoubtKind::NoGrade);
        }
    }
}
