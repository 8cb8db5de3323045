//! The files of a corpus: exercises whose sample programs are labelled. CONTRIBUTING.md describes the layout.

pub mod labels;

use std::collections::BTreeMap;
use std::fmt;
use std::path::Path;

use serde::{Deserialize, Serialize};

use self::labels::FULL_MARKS;
use crate::points::Points;
use crate::results::{Status, Submission};
use crate::support::error::Result;
use crate::support::files::{self, Key};

/// The file of an exercise that holds its [`StoredRuns`].
pub const RUNS_FILE: &str = "runs.json";

/// What an exercise's programs printed. Each run is stored as the body of a snapshot, under the name of its case.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct StoredRuns {
    /// The value of [`StoredRuns::key_of`] at the time when the runs were recorded.
    pub key: String,
    /// The text of `assignment.toml`, which an exercise need not have.
    pub assignment: String,
    pub reference: BTreeMap<String, String>,
    /// By the sample's name. One that does not build is left out.
    pub samples: BTreeMap<String, BTreeMap<String, String>>,
}

impl StoredRuns {
    /// A hash that changes whenever one of the exercise's programs or cases does.
    pub fn key_of(exercise: &Path) -> Result<String> {
        let mut all = files::read(exercise)?;
        all.retain(|name, _| ![RUNS_FILE, labels::FILE_NAME].contains(&name.as_str()));
        Ok(all.iter().fold(Key::default(), |key, (name, file)| key.part(name).part(&file.bytes)).finish()[..16]
            .to_owned())
    }
}

/// The part of a sample's result that labels and figures look at.
#[derive(Debug, Clone)]
pub struct Verdict {
    pub status: Status,
    /// A percentage of the exercise's points.
    pub score: Points,
    pub failed_cases: Vec<String>,
    /// The summary of each mistake.
    pub mistakes: Vec<String>,
}

impl Verdict {
    pub fn of(result: &Submission, max_score: Points) -> Self {
        Self {
            status: result.status,
            score: FULL_MARKS.share(result.score.unwrap_or_default().hundredths(), max_score.hundredths()),
            failed_cases: result.failed_cases.clone(),
            mistakes: result.mistakes.iter().map(|mistake| mistake.summary.clone()).collect(),
        }
    }
}

/// For example, `graded 75 (fails c2)`.
impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.status.name(), self.score)?;
        if self.failed_cases.is_empty() { Ok(()) } else { write!(f, " (fails {})", self.failed_cases.join(" ")) }
    }
}
