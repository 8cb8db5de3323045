//! The grading desk: serves a graded folder to a browser, and writes what is decided there to its policy.
//!
//! The policy's files are the only state. Every request looks at them first, so another tab, another desk and a
//! hand edit are all seen in the same way. The folder's results and pages follow in the background.

mod act;
mod assignment;
mod claims;
mod conflict;
mod describe;
mod download;
mod hand;
mod http;
mod journal;
mod mask;
mod pages;
mod play;
mod queue;
mod request;
mod server;
mod words;

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Condvar, Mutex};
use std::time::Duration;

use serde_json::json;

use self::assignment::FileEdit;
use crate::commands::author;
use crate::course::class::{self, GradedFolder, Origin, Request, ScoredClass, comments};
use crate::course::policy::Findings;
use crate::course::policy::edit::{self, Decision, Draft};
use crate::load;
use crate::model::results::{Comment, Detail, Results};
use crate::support::error::{Context, Error, Result};
use crate::support::files::Key;
use crate::support::sync::lock;

/// How often the policy's files are looked at while no request comes.
const WATCH: Duration = Duration::from_secs(1);

/// A desk that is open.
pub struct Desk {
    dir: PathBuf,
    /// A random secret at the start of every URL path. Only those who were given the address know it.
    token: String,
    view: Mutex<DeskState>,
    /// The scores that were last written to the output folder. It is locked while the folder is written.
    stored: Mutex<Option<Arc<ScoredClass>>>,
    /// The error from the last attempt to write the output folder, if that failed.
    store_error: Mutex<Option<Error>>,
    wake: Condvar,
    plays: play::Plays,
    /// Holds exports until they are fetched, and uploads until they are added.
    downloads: tempfile::TempDir,
    /// Locked while an upload lies in the policy's folder for a request that may not be saved.
    placing: Mutex<()>,
    /// A regrade by the desk stopped at the scores, so source lines and repairs are still to be searched for.
    lacks_feedback: AtomicBool,
    /// Locked during that search for source lines and repairs.
    completing: Mutex<()>,
}

/// The class as it stands at one moment.
#[derive(Clone)]
struct DeskState {
    folder: Arc<GradedFolder>,
    scored: Arc<ScoredClass>,
    decisions: Arc<Vec<Decision>>,
    /// The policy's `runs_key` when the programs were last run.
    ran_with: String,
    /// The error in the policy on disk, if it has one. The other fields then describe the last policy that loaded.
    policy_error: Option<Error>,
    /// A key of the content of the policy's files.
    key: String,
}

/// A key of what `files` hold.
fn content_key(files: &[PathBuf]) -> String {
    files.iter().fold(Key::default(), |key, path| key.part(std::fs::read(path).unwrap_or_default())).finish()
}

fn random_key() -> Result<String> {
    let mut secret = [0; 16];
    getrandom::fill(&mut secret).doing("get random numbers")?;
    Ok(Key::default().part(secret).finish())
}

impl DeskState {
    fn open(dir: &Path) -> Result<Self> {
        let folder = Arc::new(GradedFolder::open(dir)?);
        let (scored, decisions) = Self::read(&folder)?;
        let ran_with = folder.origin.as_ref().map_or(&scored.runs_key, |origin| &origin.runs_key).clone();
        Ok(Self { folder, scored, decisions, ran_with, policy_error: None, key: String::new() })
    }

    fn read(folder: &GradedFolder) -> Result<(Arc<ScoredClass>, Arc<Vec<Decision>>)> {
        let scored = folder.with_policy(None)?;
        // An error is ignored here. If the folder cannot be written, storing the results reports that.
        let _ = scored.policy.remember();
        Ok((scored.into(), edit::decisions(&folder.policy_path)?.into()))
    }

    /// Takes in what has changed on disk.
    fn refresh(&mut self) {
        if !self.folder.is_current() {
            match Self::open(&self.folder.dir) {
                Ok(view) => *self = view,
                Err(policy_error) => {
                    self.policy_error = Some(policy_error);
                    return;
                }
            }
        }
        let key = content_key(&self.scored.policy.files);
        if key != self.key || self.policy_error.is_some() {
            self.key = key;
            self.policy_error = Self::read(&self.folder).map(|read| (self.scored, self.decisions) = read).err();
        }
    }

    /// The policy asks for something that only a new run can give.
    fn needs_run(&self) -> bool {
        self.scored.runs_key != self.ran_with || self.scored.is_incomplete
    }

    /// The index of the student `id` in the results.
    fn find(&self, id: &str) -> Option<usize> {
        self.scored.results.submissions.iter().position(|result| result.id == id)
    }

    /// What a review of the student `id` would settle.
    fn findings(&self, id: &str) -> Option<Findings> {
        Some(self.scored.policy.findings(&self.folder.automatic[self.find(id)?].result))
    }

    /// The decisions on the student `id`.
    fn decisions_on(&self, id: &str) -> impl Iterator<Item = &Decision> {
        self.decisions.iter().filter(move |decision| decision.text("student").as_deref() == Some(id))
    }

    /// A copy of a comment's `decision`, with its file and line moved to where that code is in `detail`. If the code
    /// cannot be found, the copy is marked `unsure`.
    fn with_current_place(&self, decision: &Decision, detail: &Detail) -> Decision {
        let (mut placed, files) = (decision.clone(), decision.text("files"));
        let earlier = files.as_ref().is_some_and(|files| !detail.result.files_key.starts_with(files));
        if let Some(line) = decision.value["line"].as_u64().filter(|_| earlier) {
            let (file, line, code) = (decision.text("file"), Some(line as usize), decision.text("code"));
            let mut comment = [Comment { file, line, code, earlier, files, ..Comment::default() }];
            comments::follow(&self.folder.dir, &mut comment, &detail.sources);
            let [Comment { file, line, unsure, .. }] = comment;
            placed.value["file"] = json!(file);
            placed.value["line"] = json!(line.filter(|_| !unsure));
            placed.value["unsure"] = json!(unsure);
        }
        placed
    }

    /// A key that changes when any student's files do.
    fn files_key(&self) -> String {
        self.folder.automatic.iter().fold(Key::default(), |key, own| key.part(&own.result.files_key)).finish()
    }
}

impl Desk {
    /// Opens the graded folder `dir` on `port`, or on a free one, and gives the address.
    pub fn open(dir: &Path, port: Option<u16>) -> Result<(Arc<Self>, String)> {
        let dir = class::folder_of(dir);
        let desk = Arc::new(Self {
            dir: dir.into(),
            token: random_key()?,
            view: DeskState::open(dir)?.into(),
            stored: Mutex::default(),
            store_error: Mutex::default(),
            wake: Condvar::new(),
            plays: play::Plays::default(),
            downloads: tempfile::tempdir().doing("make a temporary folder")?,
            placing: Mutex::default(),
            lacks_feedback: AtomicBool::new(false),
            completing: Mutex::default(),
        });
        // Opening a draft removes those that a killed desk left behind.
        drop(Draft::open(&desk.policy_path()));
        let address = http::serve(&desk, port)?;
        let writer = Arc::clone(&desk);
        std::thread::Builder::new().spawn(move || writer.keep_stored()).doing("start a thread")?;
        let completer = Arc::clone(&desk);
        std::thread::Builder::new().spawn(move || completer.keep_feedback_complete()).doing("start a thread")?;
        Ok((desk, address))
    }

    /// Writes the last results, and ends the programs that are being played.
    pub fn close(&self) -> Result<()> {
        self.plays.end_all();
        let _ = std::fs::remove_dir_all(self.downloads.path());
        self.store()?;
        self.complete_feedback()
    }

    pub fn policy_path(&self) -> PathBuf {
        self.view().folder.policy_path.clone()
    }

    fn view(&self) -> DeskState {
        let mut view = lock(&self.view);
        view.refresh();
        view.clone()
    }

    fn keep_stored(&self) {
        let idle = Mutex::new(());
        loop {
            let fault = self.store().err();
            *lock(&self.store_error) = fault;
            drop(self.wake.wait_timeout(lock(&idle), WATCH));
        }
    }

    /// Updates the folder's results and pages to match the policy. Nothing is written if the policy has an error or
    /// needs a new run.
    fn store(&self) -> Result<DeskState> {
        let mut stored = lock(&self.stored);
        loop {
            let view = self.view();
            let done = stored.as_ref().is_some_and(|stored| Arc::ptr_eq(stored, &view.scored));
            if done || view.policy_error.is_some() || view.needs_run() {
                return Ok(view);
            }
            if view.folder.store(&view.scored)? {
                *stored = Some(Arc::clone(&view.scored));
                return Ok(view);
            }
        }
    }

    /// Whether lines, repairs and counterexamples are being looked for, or are about to be.
    fn is_being_diagnosed(&self) -> bool {
        let is_completing = self.completing.try_lock().is_err() && class::lacks_diagnoses(&self.dir);
        self.lacks_feedback.load(Ordering::SeqCst) || is_completing || class::is_being_diagnosed(&self.dir)
    }

    fn keep_feedback_complete(&self) {
        loop {
            // An error is ignored, since no score depends on the search and the next run repeats it.
            let _ = self.complete_feedback();
            std::thread::sleep(WATCH);
        }
    }

    /// Adds the lines and repairs that a run of the desk left out, unless another run is at work and will add them.
    fn complete_feedback(&self) -> Result<()> {
        let _only_one = lock(&self.completing);
        if self.lacks_feedback.swap(false, Ordering::SeqCst) && !class::is_being_diagnosed(&self.dir) {
            let origin = Origin::require(&self.dir)?;
            class::grade(&mut origin.grader()?, &origin.request(&self.dir), &|_| ())?;
        }
        Ok(())
    }

    /// Grades the class again, and stops once the scores are written.
    fn regrade(&self) -> Result<Results> {
        let origin = Origin::require(&self.dir)?;
        let request = Request { stops_at_scores: true, ..origin.request(&self.dir) };
        let outcome = class::grade(&mut origin.grader()?, &request, &|_| ())?;
        self.lacks_feedback.fetch_or(outcome.undiagnosed > 0, Ordering::SeqCst);
        Ok(outcome.results)
    }

    /// What a run would give with a `draft` of the policy, and with `edits` made to a copy of the assignment.
    fn preview_run(&self, draft: String, edits: &[FileEdit]) -> Result<Results> {
        let mut origin = Origin::require(&self.dir)?;
        let copy = tempfile::tempdir_in(self.downloads.path()).doing("make a temporary folder")?;
        if !edits.is_empty() {
            author::copy(&load::assignment(&origin.assignment)?, copy.path())?;
            assignment::apply(copy.path(), edits)?;
            origin.assignment = copy.path().into();
        }
        let request = Request { preview: true, draft: Some(draft), ..origin.request(&self.dir) };
        Ok(class::grade(&mut origin.grader()?, &request, &|_| ())?.results)
    }
}
