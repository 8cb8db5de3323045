//! Tests, records and reviews snapshots.

#[cfg(feature = "cli")]
pub mod ci;
mod diff;
mod last_enter;
mod marks;
mod pending;
mod randomness;
mod record;
pub mod show;
mod test;

use std::fs;
use std::path::{Path, PathBuf};

pub use diff::{Change, Diff, group};
pub use pending::{Decision, Review};
#[cfg(feature = "cli")]
pub use randomness::draws_to_write;
pub use record::{Recorded, record, record_case, record_cases};
pub use test::{SnapshotResult, SnapshotState, TestReport, test, test_program};

use crate::build::Program;
use crate::grade::{Runner, chance};
use crate::model::assignment::{Alternative, Assignment, Case};
use crate::model::transcript::{Transcript, Turn};
use crate::support::error::{Context, Error, Result};
use crate::support::escape::shell;

/// A run of the reference or of an alternative, and the snapshot that it belongs in.
pub struct Recording {
    pub case: String,
    pub path: PathBuf,
    pub transcript: Transcript,
}

/// Plays every case with the reference and with each alternative that has it.
pub fn play_references(runner: &Runner) -> Result<Vec<Recording>> {
    play_chosen(runner, &runner.assignment.cases.values().collect::<Vec<_>>())
}

pub fn play_chosen(runner: &Runner, cases: &[&Case]) -> Result<Vec<Recording>> {
    let mut recordings = Vec::new();
    for alternative in std::iter::once(None).chain(runner.assignment.alternatives.iter().map(Some)) {
        recordings.extend(play_with(runner, &runner.reference(alternative)?, alternative, cases)?);
    }
    Ok(recordings)
}

fn play_with(
    runner: &Runner,
    program: &Program,
    alternative: Option<&Alternative>,
    cases: &[&Case],
) -> Result<Vec<Recording>> {
    let stage = runner.stage(program, alternative.map_or(&[], |alternative| &alternative.args));
    let session = runner.session(None)?;
    let covered = cases.iter().filter(|case| alternative.is_none_or(|alternative| alternative.covers(&case.name)));
    let play = |case: &&Case| {
        let path = runner.assignment.snapshot_path(&case.name, alternative);
        let mut transcript = runner.record(&session, &stage, case)?;
        chance::measure(runner, &session, &stage, case, &mut transcript)?;
        transcript.files.retain(|name, _| case.written.contains(name));
        transcript
            .turns
            .iter_mut()
            .filter_map(|turn| turn.result.as_mut()?.place_mut())
            .for_each(|place| *place = None);
        Ok(Recording { case: case.name.clone(), path, transcript })
    };
    covered.map(play).collect()
}

/// Whether two runs are the same to the byte. If either has inexact turns, output may have moved between turns.
/// The layout is ignored if only one has it, since older snapshots have none and it is derived from the turns.
pub fn same(a: &Transcript, b: &Transcript) -> bool {
    let in_one_turn = |run: &Transcript| {
        let mut run = Transcript { inexact: false, layout: None, ..run.clone() };
        let mut all = Turn::default();
        for turn in &mut run.turns {
            all.output.append(&mut turn.output);
            all.errors.append(&mut turn.errors);
        }
        run.turns.push(all);
        run
    };
    let bare = |run: &Transcript| Transcript { layout: None, ..run.clone() };
    a == b
        || (a.layout.is_some() != b.layout.is_some() && bare(a) == bare(b))
        || ((a.inexact || b.inexact) && in_one_turn(a) == in_one_turn(b))
}

/// The path of the `.snap.new` file that would replace the snapshot at `path`.
fn proposal(path: &Path) -> PathBuf {
    path.with_extension("snap.new")
}

/// The name of a snapshot: its case, with `@` and the alternative if it has one.
fn name_of(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
}

/// Each snapshot that the assignment should have, with its case.
fn expected(assignment: &Assignment) -> impl Iterator<Item = (&str, PathBuf)> {
    assignment.cases.keys().flat_map(move |case| {
        assignment.recorded_from(case).map(move |alternative| (&**case, assignment.snapshot_path(case, alternative)))
    })
}

/// A sentence on each snapshot, accepted or pending, that no case uses.
pub fn unused(assignment: &Assignment) -> Result<Vec<String>> {
    let folder = assignment.snapshots_folder();
    if !folder.is_dir() {
        return Ok(Vec::new());
    }
    let used: std::collections::HashSet<PathBuf> =
        expected(assignment).flat_map(|(_, path)| [proposal(&path), path]).collect();
    let mut notes = Vec::new();
    for entry in fs::read_dir(&folder).reading(&folder)? {
        let path = entry.reading(&folder)?.path();
        if path.to_string_lossy().trim_end_matches(".new").ends_with(".snap") && !used.contains(&path) {
            notes.push(format!("{} is unused: no case has this snapshot; delete it", tidy(&path).display()));
        }
    }
    notes.sort();
    Ok(notes)
}

/// A path as a person would write it: from the working folder if it lies there, and without `..`.
pub fn tidy(path: &Path) -> PathBuf {
    let whole = path.parent().and_then(|folder| folder.canonicalize().ok()).zip(path.file_name());
    let within =
        |(folder, name): (PathBuf, _)| Some(folder.strip_prefix(std::env::current_dir().ok()?).ok()?.join(name));
    whole.and_then(within).unwrap_or_else(|| path.to_owned())
}

/// Fails for a built-in assignment, in which nothing can be written.
pub fn writable(assignment: &Assignment) -> Result<()> {
    if !assignment.builtin {
        return Ok(());
    }
    let name = shell(&assignment.name);
    Err(Error::input(format!("the built-in assignment {name} is read-only"))
        .help(format!("make a copy of your own with `framegrade init my-{name} --from {name}`")))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::transcript::Ending;

    #[test]
    fn output_may_move_only_where_turns_are_inexact() {
        let run = |outputs: [&str; 2], inexact| {
            let turns = outputs.map(|output| Turn { output: output.into(), ..Turn::default() });
            Transcript { inexact, ..Transcript::new(turns.into(), Ending::Waiting) }
        };
        let stored = run(["n? ", "8\n"], false);
        assert!(same(&stored, &run(["", "n? 8\n"], true)));
        assert!(!same(&stored, &run(["", "n? 8\n"], false)));
        assert!(!same(&stored, &run(["", "n?8\n"], true)));
    }
}
