//! Grades a class into an output folder, and joins the folders of shards.

mod attempts;
pub(crate) mod comments;
mod folder;
mod graded_folder;
mod keep_answers;
mod merge;
mod origin;
mod outdated;
mod read;
mod run;
mod student;
mod transaction;

use std::path::{Path, PathBuf};

pub(crate) use folder::{is_being_diagnosed, lacks_diagnoses};
pub(crate) use graded_folder::{GradedFolder, ScoredClass};
pub(crate) use keep_answers::answers_to_keep;
pub use keep_answers::keep_answers;
pub use merge::merge;
pub use origin::{Origin, policy_of};
pub(crate) use outdated::Inputs;
pub(crate) use read::folder_of;
pub use read::{read_detail, read_results};
pub use run::grade;
pub(crate) use transaction::ReadLock;

use crate::course::intake::Entry;
use crate::course::policy::{Patched, Policy};
use crate::grade::Grader;
use crate::model::results::{Automatic, Detail, FORMAT, Results, Submission};
use crate::support::error::{Error, Result};
use folder::{Folder, FolderUse};

/// What to grade, and how.
#[derive(Debug, Clone, Default)]
pub struct Request {
    pub class: PathBuf,
    pub out: PathBuf,
    /// The policy file. By default, the last run's policy is used, or else `policy.toml` in `out` if that exists.
    pub policy: Option<PathBuf>,
    /// The roster. By default, the last run's roster is used.
    pub roster: Option<PathBuf>,
    /// Do not reuse the last run's policy and roster.
    pub forget: bool,
    /// In a preview, text to use in place of the policy file's.
    pub draft: Option<String>,
    /// How many submissions are graded at once. By default, the sandbox chooses from the number of cores.
    pub jobs: Option<usize>,
    /// The shard's number, counted from 1, and the number of shards.
    pub shard: Option<(usize, usize)>,
    /// Write nothing.
    pub preview: bool,
    /// Stop once the scores are written, and leave lines and repairs to a later run.
    pub stops_at_scores: bool,
    /// Go on even if programs could read the answers.
    pub unconfined: bool,
}

impl Request {
    /// Those of a class's `entries` that belong to this request's shard, or all of them.
    fn own_part<'a>(&self, entries: &'a [Entry]) -> Vec<&'a Entry> {
        let (index, count) = self.shard.unwrap_or((1, 1));
        entries.iter().skip(index - 1).step_by(count).collect()
    }
}

/// What a run reports while it works.
#[derive(Debug, Clone, Copy)]
pub enum Progress<'a> {
    /// Another run holds the output folder.
    Waiting,
    /// Grading starts, for this many new or changed submissions.
    Started(usize),
    /// The scores are final, and written unless this is a preview. Every run that succeeds reports this once.
    Scored(&'a Outcome),
    /// The search for lines and repairs starts, for this many submissions.
    Diagnosing(usize),
    OneDone,
    /// Something went wrong after the scores were reported, and changes none of them.
    Warning(&'a str),
}

/// What a run found.
#[derive(Debug)]
pub struct Outcome {
    pub results: Results,
    /// What the output folder held before.
    pub earlier: Option<Results>,
    pub warnings: Vec<String>,
    /// A sentence for each setting that was reused from the last run, such as the roster.
    pub recalled: Vec<String>,
    /// How many submissions have yet to be searched for lines and repairs.
    pub undiagnosed: usize,
}

/// Fails, as a fault of the grader, if any of `submissions` has no score.
pub fn all_scored(submissions: &[Submission]) -> Result<()> {
    match submissions.iter().filter(|submission| submission.score.is_none() && !submission.excused).count() {
        0 => Ok(()),
        n => Err(Error::grader(format!("the grader failed on {}", crate::support::escape::count(n, "submission")))
            .help("fix the cause above and run again; what was graded is kept")),
    }
}

/// Writes one submission's result to `dir`, laid out like a class's. It refuses a folder that holds a class.
pub fn write_one(grader: &Grader, detail: &Detail, dir: &Path) -> Result<()> {
    let mut results = empty_results(grader);
    let (folder, earlier) = Folder::open(dir, &results.assignment, FolderUse::One, &|_| ())?;
    let mut detail = Detail { format: FORMAT, ..detail.clone() };
    // A students' copy of an assignment marks its hidden items as graded by hand. Leave those items out, or they would
    // turn a student's own check into `needs-review`.
    let mut open = results.rubric.clone();
    open.retain(|item| !item.hidden || grader.assignment.reference.is_some());
    let automatic = Automatic::new(detail.result, Patched::No);
    detail.result = Policy::default().apply(&automatic, &open);
    detail.automatic = automatic.beside(&detail.result);
    folder.put(&results, &detail, None)?;
    results.submissions.push(detail.result);
    folder.commit(&results, earlier.as_ref())
}

/// Results without submissions.
fn empty_results(grader: &Grader) -> Results {
    let assignment = &grader.assignment;
    Results {
        format: FORMAT,
        assignment: assignment.name.to_string(),
        title: assignment.title().into(),
        assignment_key: grader.key().into(),
        max_score: assignment.max_score(),
        rubric: assignment.rubric(),
        protections: grader.sandbox.protections(),
        ..Results::default()
    }
}
