//! Grades one hand-in that belongs to no class.

use std::path::Path;

use super::intake::{self, Opened};
use crate::grade::{Grader, score};
use crate::model::results::{Detail, Status};
use crate::support::error::Result;

/// Grades the submission at a path: a folder, a source file, an archive or an executable.
pub fn grade_path(grader: &Grader, path: &Path) -> Result<Detail> {
    let opened = intake::submission(path, &grader.assignment.build.expected_names())?;
    let mut detail = grade_opened(grader, opened, None);
    detail.result.id = intake::id_of(path);
    Ok(detail)
}

/// Grades what intake found. Files that could not be opened are a failed build.
pub fn grade_opened(grader: &Grader, opened: Opened, settled: Option<&toml::Table>) -> Detail {
    let mut detail = match &opened.files {
        Ok(files) => grader.grade_with(files, settled),
        Err(reason) => score::unplayed(&grader.assignment, Status::BuildFailed, reason.clone()),
    };
    detail.result.notes.splice(0..0, opened.notes);
    detail
}
