//! Runs a program against the snapshots. It writes nothing.

use std::path::PathBuf;

use super::{Change, Diff, Recording, group, name_of, play_references, play_with, proposal, same, show, unused};
use crate::build::Program;
use crate::frames::Cutter;
use crate::grade::Runner;
use crate::load;
use crate::model::assignment::Assignment;
use crate::support::error::{Error, Result};

/// How a snapshot stands to a new run.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum State {
    Same,
    Changed,
    Missing,
    /// The file cannot be read, for this reason.
    Damaged(String),
    /// A `.snap.new` waits for review.
    Pending,
}

impl State {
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

/// One snapshot, tested.
#[derive(Debug, Clone)]
pub struct Checked {
    pub name: String,
    pub path: PathBuf,
    pub state: State,
    /// Empty unless the run differs from an accepted snapshot.
    pub diff: Diff,
}

/// One assignment, tested.
#[derive(Debug, Clone)]
pub struct Tested {
    pub name: String,
    pub called: String,
    pub builtin: bool,
    pub snapshots: Vec<Checked>,
    pub changes: Vec<Change>,
    /// A sentence on each snapshot that no case uses.
    pub unused: Vec<String>,
}

impl Tested {
    pub fn passed(&self) -> bool {
        self.snapshots.iter().all(|checked| checked.state == State::Same)
    }

    pub(super) fn names(&self) -> Vec<&str> {
        self.snapshots.iter().map(|checked| checked.name.as_str()).collect()
    }
}

/// Runs the reference and the alternatives against their snapshots.
pub fn test(assignment: Assignment) -> Result<Tested> {
    let run = |runner: Runner| judge(&runner.assignment, play_references(&runner)?);
    // An error may quote a compiler, which quotes the source under test.
    Runner::new(assignment).and_then(run).map_err(|error| {
        let text = show::defused(&error.to_string());
        if error.exit_code() == 2 { Error::input(text) } else { Error::grader(text) }
    })
}

/// Runs any program against the reference's snapshots.
pub fn test_program(runner: &Runner, program: &Program) -> Result<Tested> {
    let cases: Vec<_> = runner.assignment.cases.values().collect();
    judge(&runner.assignment, play_with(runner, program, None, &cases)?)
}

fn judge(assignment: &Assignment, recordings: Vec<Recording>) -> Result<Tested> {
    if recordings.is_empty() {
        return Err(Error::input(format!("{} has no cases, so there is nothing to test", assignment.called))
            .help("write cases/NAME.in, with one typed line a line"));
    }
    let cutter = Cutter::new(assignment, []);
    let check = |Recording { path, transcript, .. }: Recording| {
        let (name, mut diff) = (name_of(&path), Diff::default());
        let pending = !assignment.builtin && proposal(&path).exists();
        let state = match path.exists().then(|| load::snapshots::read(&path)) {
            None => State::Missing,
            Some(Err(error)) => State::Damaged(error.to_string()),
            Some(Ok(stored)) if same(&stored, &transcript) => State::Same,
            Some(Ok(stored)) => {
                diff = Diff::new(&cutter, &name, Some(&stored), &transcript);
                State::Changed
            }
        };
        Checked { name, path, state: if pending { State::Pending } else { state }, diff }
    };
    let snapshots: Vec<Checked> = recordings.into_iter().map(check).collect();
    Ok(Tested {
        name: assignment.name.to_string(),
        called: assignment.called.clone(),
        builtin: assignment.builtin,
        changes: group(snapshots.iter().map(|checked| &checked.diff)),
        unused: unused(assignment)?,
        snapshots,
    })
}
