//! The grading desk: serves a graded folder to a browser, and writes what is decided there to its policy.
//!
//! The policy's files are the only state. Every request looks at them first, so another tab, another desk and a
//! hand edit are all seen in the same way. The folder's results and pages follow in the background.

mod act;
mod describe;
mod download;
mod hand;
mod http;
mod journal;
mod pages;
mod play;
mod queue;
mod request;

use std::path::{Path, PathBuf};
use std::sync::{Arc, Condvar, Mutex};
use std::time::Duration;

use crate::course::class::{self, GradedFolder, Origin, Outcome, Request, ScoredClass};
use crate::course::policy::edit::{self, Decision};
use crate::support::error::{Context, Error, Result};
use crate::support::files::Key;
use crate::support::sync::lock;

/// How often the policy's files are looked at while no request comes.
const WATCH: Duration = Duration::from_secs(1);

/// A desk that is open.
pub struct Desk {
    dir: PathBuf,
    /// Starts every path, and is known only to those who were given the address.
    token: String,
    view: Mutex<DeskState>,
    /// What the folder's files say. It is locked while they are written.
    stored: Mutex<Option<Arc<ScoredClass>>>,
    /// Why they could not be written.
    store_error: Mutex<Option<Error>>,
    wake: Condvar,
    plays: play::Plays,
    downloads: tempfile::TempDir,
}

/// The class as it stands at one moment.
#[derive(Clone)]
struct DeskState {
    folder: Arc<GradedFolder>,
    scored: Arc<ScoredClass>,
    decisions: Arc<Vec<Decision>>,
    /// The policy's `runs_key` when the programs were last run.
    ran_with: String,
    /// What is wrong with the policy on disk. The rest is then from before that.
    policy_error: Option<Error>,
    /// Of the content of the policy's files.
    key: String,
}

/// A key of what `files` hold.
fn content_key(files: &[PathBuf]) -> String {
    files.iter().fold(Key::default(), |key, path| key.part(std::fs::read(path).unwrap_or_default())).finish()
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
        // A folder that cannot be written says so when the results are stored.
        let _ = scored.policy.remember();
        Ok((scored.into(), edit::decisions(&folder.policy_path)?.into()))
    }

    /// Takes in what has changed on disk.
    fn refresh(&mut self) {
        if !self.folder.is_current() {
            match Self::open(&self.folder.dir) {
                Ok(view) => *self = view,
                Err(policy_error) => return self.policy_error = Some(policy_error),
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

    /// Where `id` stands in the results.
    fn find(&self, id: &str) -> Option<usize> {
        self.scored.results.submissions.iter().position(|result| result.id == id)
    }

    /// Changes when anyone's files do.
    fn files_key(&self) -> String {
        self.folder.automatic.iter().fold(Key::default(), |key, own| key.part(&own.result.files_key)).finish()
    }
}

impl Desk {
    /// Opens the graded folder `dir` on `port`, or on a free one, and gives the address.
    pub fn open(dir: &Path, port: Option<u16>) -> Result<(Arc<Self>, String)> {
        let dir = class::folder_of(dir);
        let mut secret = [0; 16];
        getrandom::fill(&mut secret).doing("get random numbers")?;
        let desk = Arc::new(Self {
            dir: dir.into(),
            token: Key::default().part(secret).finish(),
            view: DeskState::open(dir)?.into(),
            stored: Mutex::default(),
            store_error: Mutex::default(),
            wake: Condvar::new(),
            plays: play::Plays::default(),
            downloads: tempfile::tempdir().doing("make a temporary folder")?,
        });
        let address = http::serve(&desk, port)?;
        let writer = Arc::clone(&desk);
        std::thread::Builder::new().spawn(move || writer.keep_stored()).doing("start a thread")?;
        Ok((desk, address))
    }

    /// Writes the last results, and ends the programs that are being played.
    pub fn close(&self) -> Result<()> {
        self.plays.end_all();
        let _ = std::fs::remove_dir_all(self.downloads.path());
        self.store().map(drop)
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

    /// Brings the folder's results and pages up to the policy, unless that has a mistake or needs a run.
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

    /// Grades the class again; with a `draft` of the policy, as a preview.
    fn regrade(&self, draft: Option<String>) -> Result<Outcome> {
        let origin = Origin::require(&self.dir)?;
        let mut grader = origin.grader()?;
        class::grade(&mut grader, &Request { preview: draft.is_some(), draft, ..origin.request(&self.dir) }, &|_| ())
    }
}
