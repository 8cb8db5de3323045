//! Tests, records and reviews snapshots.

use std::path::PathBuf;

use crate::error::Result;
use crate::grader::Runner;
use crate::transcript::Transcript;
use crate::{saved, snapshot};

/// A run of the reference or of an alternative, and the snapshot that it belongs in.
pub struct Recording {
    pub case: String,
    pub path: PathBuf,
    pub transcript: Transcript,
}

/// Plays every case with the reference and with each alternative that has it.
pub fn play_references(runner: &Runner) -> Result<Vec<Recording>> {
    let assignment = &runner.assignment;
    let mut recordings = Vec::new();
    for alternative in std::iter::once(None).chain(assignment.alternatives.iter().map(Some)) {
        let program = runner.reference(alternative)?;
        let stage = runner.stage(&program, alternative.map_or(&[], |alternative| &alternative.args));
        let mut session = runner.session(None)?;
        for case in assignment
            .cases
            .values()
            .filter(|case| alternative.is_none_or(|alternative| alternative.covers(&case.name)))
        {
            let path = assignment.snapshot_path(&case.name, alternative);
            recordings.push(Recording { case: case.name.clone(), path, transcript: session.play(&stage, case)? });
        }
    }
    Ok(recordings)
}

/// Writes missing snapshots; a changed one becomes `.snap.new`. Returns the files written.
pub fn record(runner: &Runner) -> Result<Vec<PathBuf>> {
    let mut written = Vec::new();
    for Recording { case, mut path, transcript } in play_references(runner)? {
        if path.exists() {
            if snapshot::read(&path).is_ok_and(|stored| stored == transcript) {
                continue;
            }
            path.set_extension("snap.new");
        }
        saved::write(&path, snapshot::file_text(&case, &transcript))?;
        written.push(path);
    }
    Ok(written)
}
