//! Stores what an exercise's programs print, so that the judge's own tests can grade them without starting a process.

use std::collections::BTreeMap;
use std::fs;

use super::exercise::Exercise;
use crate::course::intake;
use crate::grade::Grader;
use crate::model::load::corpus::{RUNS_FILE, StoredRuns};
use crate::model::snapshot;
use crate::support::error::{Context, Result};
use crate::support::saved;

/// Plays every sample that builds, and writes the runs into the exercise's folder.
pub fn store(exercise: &Exercise, grader: &Grader) -> Result<()> {
    let assignment = &grader.assignment;
    let mut stored = StoredRuns {
        key: StoredRuns::key_of(&exercise.folder)?,
        assignment: assignment.text.clone(),
        ..StoredRuns::default()
    };
    for case in assignment.graded_cases() {
        let recorded = crate::load::snapshots::read(&assignment.snapshot_path(&case.name, None))?;
        stored.reference.insert(case.name.clone(), snapshot::encode(&recorded));
    }
    for entry in fs::read_dir(exercise.samples()).reading(&exercise.samples())? {
        let path = entry.reading(&exercise.samples())?.path();
        let Ok(files) = intake::submission(&path, &[])?.files else { continue };
        let Ok(program) = grader.build(&files)?.program else { continue };
        let (session, mut runs) = (grader.session(None)?, BTreeMap::new());
        for case in assignment.graded_cases() {
            runs.insert(case.name.clone(), snapshot::encode(&session.play(&grader.stage(&program, &[]), case)?));
        }
        stored.samples.insert(intake::id_of(&path), runs);
    }
    saved::write(&exercise.folder.join(RUNS_FILE), serde_json::to_string(&stored).doing("store the runs")? + "\n")
}
