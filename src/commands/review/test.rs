//! Runs a program against the snapshots. It writes nothing.

use std::path::PathBuf;

use super::{Change, Diff, Recording, group, name_of, play_references, play_with, proposal, same, unused};
use crate::build::Program;
use crate::frames::Cutter;
use crate::grade::Runner;
use crate::load;
use crate::model::assignment::Assignment;
use crate::support::error::{Error, Result};

/// How a snapshot compares with a new run.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum SnapshotState {
    Same,
    Changed,
    Missing,
    /// The file cannot be read, for this reason.
    Damaged(String),
    /// A `.snap.new` waits for review.
    Pending,
}

impl SnapshotState {
    pub fn word(&self) -> &'static str {
        match self {
            Self::Same => "same",
            Self::Changed => "changed",
            Self::Missing => "missing",
            Self::Damaged(_) => "damaged",
            Self::Pending => "pending",
        }
    }
}

/// The result for one snapshot.
#[derive(Debug, Clone)]
pub struct SnapshotResult {
    pub name: String,
    pub path: PathBuf,
    pub state: SnapshotState,
    /// Empty unless the run differs from an accepted snapshot.
    pub diff: Diff,
}

/// The results for all snapshots of one assignment.
#[derive(Debug, Clone)]
pub struct TestReport {
    pub name: String,
    pub called: String,
    pub builtin: bool,
    pub snapshots: Vec<SnapshotResult>,
    pub changes: Vec<Change>,
    /// A sentence on each snapshot that no case uses.
    pub unused: Vec<String>,
}

impl TestReport {
    pub fn passed(&self) -> bool {
        self.snapshots.iter().all(|checked| checked.state == SnapshotState::Same)
    }

    pub(super) fn names(&self) -> Vec<&str> {
        self.snapshots.iter().map(|checked| checked.name.as_str()).collect()
    }
}

/// Runs the reference and the alternatives against their snapshots.
pub fn test(assignment: Assignment) -> Result<TestReport> {
    let run = |runner: Runner| compare_with_snapshots(&runner.assignment, play_references(&runner)?);
    // An error may quote a compiler, which quotes the source under test.
    Runner::new(assignment).and_then(run).map_err(|error| {
        let text = crate::report::github::escape_ci_commands(&error.to_string());
        if error.exit_code() == 2 { Error::input(text) } else { Error::grader(text) }
    })
}

/// Runs any program against the reference's snapshots.
pub fn test_program(runner: &Runner, program: &Program) -> Result<TestReport> {
    let cases: Vec<_> = runner.assignment.cases.values().collect();
    compare_with_snapshots(&runner.assignment, play_with(runner, program, None, &cases)?)
}

fn compare_with_snapshots(assignment: &Assignment, recordings: Vec<Recording>) -> Result<TestReport> {
    if recordings.is_empty() {
        return Err(Error::input(format!("{} has no cases, so there is nothing to test", assignment.called))
            .help("write cases/NAME.in, with one typed line a line"));
    }
    let cutter = Cutter::new(assignment, []);
    let check = |Recording { path, transcript, .. }: Recording| {
        let (name, mut diff) = (name_of(&path), Diff::default());
        let pending = !assignment.builtin && proposal(&path).exists();
        let state = match path.exists().then(|| load::snapshots::read(&path)) {
            None => SnapshotState::Missing,
            Some(Err(error)) => SnapshotState::Damaged(error.to_string()),
            Some(Ok(stored)) if same(&stored, &transcript) => SnapshotState::Same,
            Some(Ok(stored)) => {
                diff = Diff::new(&cutter, &name, Some(&stored), &transcript);
                SnapshotState::Changed
            }
        };
        SnapshotResult { name, path, state: if pending { SnapshotState::Pending } else { state }, diff }
    };
    let snapshots: Vec<SnapshotResult> = recordings.into_iter().map(check).collect();
    Ok(TestReport {
        name: assignment.name.to_string(),
        called: assignment.called.clone(),
        builtin: assignment.builtin,
        changes: group(snapshots.iter().map(|checked| &checked.diff)),
        unused: unused(assignment)?,
        snapshots,
    })
}
