//! Grades one hand-in that belongs to no class.

use std::path::Path;

use super::intake::{self, Opened};
use super::misnamed::Renames;
use super::starter_files::StarterFiles;
use crate::grade::Effort;
use crate::grade::{Grader, score};
use crate::model::points::Points;
use crate::model::results::{Detail, Status};
use crate::support::error::Result;

/// Grades the submission at a path: a folder, a source file, an archive or an executable.
pub fn grade_path(grader: &Grader, path: &Path) -> Result<Detail> {
    let opened = intake::submission(path, &grader.assignment.build.expected_names())?;
    let mut detail = grade_opened(grader, opened, None);
    detail.result.id = intake::id_of(path);
    Ok(detail)
}

/// The path, from the folder `top`, of the file that was graded as `name` when `submission` was handed in.
///
/// Intake may have stepped into a folder or fixed a name, so `main.py` may be `src/Main.py`.
#[cfg(feature = "cli")]
pub fn path_of(
    submission: &Path,
    result: &crate::model::results::Submission,
    name: &str,
    top: &Path,
) -> Option<String> {
    let renamed = result.misnamed.iter().find(|one| one.taken && one.wanted == name);
    let name = renamed.map_or(name, |one| &one.file);
    let is_work = |entry: &walkdir::DirEntry| {
        entry.depth() == 0 || !intake::is_by_product(&entry.file_name().to_string_lossy(), entry.file_type().is_dir())
    };
    let entries = walkdir::WalkDir::new(submission).into_iter().filter_entry(is_work).flatten();
    let found = entries.filter(|entry| entry.path().ends_with(name)).min_by_key(walkdir::DirEntry::depth)?;
    let whole = found.path().canonicalize().ok()?;
    Some(whole.strip_prefix(top.canonicalize().ok()?).ok()?.to_str()?.into())
}

/// Grades what intake found. Files that could not be opened are a failed build.
///
/// `ruled` is what a ruling lets a misnamed file cost.
pub fn grade_opened(grader: &Grader, opened: Opened, ruled: Option<Points>) -> Detail {
    let mut detail = match &opened.files {
        Ok(handed) => {
            let mut files = handed.clone();
            let renames = Renames::make(&mut files, &grader.assignment, ruled);
            let mut detail = grader.grade_with(&files, None);
            if grader.diagnoses {
                // A failed diagnosis is ignored, since the score does not depend on it.
                let _ = grader.diagnose(&files, None, Effort::ForFeedback, &mut detail);
            }
            renames.charge(&mut detail.result);
            StarterFiles::of(&grader.assignment).keep(handed, &mut detail);
            detail
        }
        Err(reason) => score::unplayed(&grader.assignment, Status::BuildFailed, reason.clone()),
    };
    detail.result.notes.splice(0..0, opened.notes);
    detail
}
