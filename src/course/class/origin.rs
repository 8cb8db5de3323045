//! Records what an output folder was graded from, so that a later run uses the same policy and roster.

use std::fs;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use serde::{Deserialize, Serialize};

use super::Request;
use super::read::read_stored;
use super::transaction::ReadLock;
use crate::course::policy;
use crate::grade::Grader;
use crate::load;
use crate::model::answers::KeptAnswers;
use crate::model::results::{Answers, FORMAT, Results};
use crate::support::error::{Error, Result};

pub(super) const FILE: &str = ".framegrade/origin.json";
/// Holds the key of the policy that the results follow. The desk writes it too.
pub(super) const APPLIED: &str = ".framegrade/applied";

/// The inputs of a folder's last run. Paths are absolute.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Origin {
    format: u32,
    /// Where the folder itself was.
    out: PathBuf,
    /// A folder, or the name of a built-in assignment.
    pub assignment: PathBuf,
    pub class: PathBuf,
    /// `None` if the policy is the `policy.toml` in the output folder.
    pub policy: Option<PathBuf>,
    pub(super) roster: Option<PathBuf>,
    shard: Option<(usize, usize)>,
    pub unconfined: bool,
    /// Whether the run left out the search for causes, repairs and counterexamples.
    #[serde(default)]
    pub scores_only: bool,
    /// The policy's [`policy::Policy::runs_key`].
    pub runs_key: String,
    /// See [`super::outdated::assignment_files_key`]. Version 0.1.0 did not store it.
    #[serde(default)]
    pub(super) assignment_files_key: Option<String>,
    /// See [`super::outdated::class_stamp`].
    #[serde(default)]
    pub(super) class_stamp: Option<String>,
}

/// `path` as an absolute path without `..`. If its last component is a symbolic link, that link is not resolved.
fn whole(path: &Path) -> PathBuf {
    let path = std::path::absolute(path).unwrap_or_else(|_| path.into());
    let within = || Some(path.parent()?.canonicalize().ok()?.join(path.file_name()?));
    within().or_else(|| path.canonicalize().ok()).unwrap_or(path)
}

impl Origin {
    pub(super) fn of(grader: &Grader, request: &Request, runs_key: String, assignment_files_key: String) -> Self {
        let (assignment, out) = (&grader.assignment, whole(&request.out));
        Self {
            format: FORMAT,
            assignment: if assignment.builtin { assignment.called.as_str().into() } else { whole(&assignment.root) },
            class: whole(&request.class),
            policy: request.policy.as_deref().map(whole).filter(|path| *path != out.join(policy::FILE_NAME)),
            roster: request.roster.as_deref().map(whole),
            shard: request.shard,
            unconfined: request.unconfined,
            scores_only: !grader.diagnoses,
            runs_key,
            assignment_files_key: Some(assignment_files_key),
            class_stamp: None,
            out,
        }
    }

    /// Reads the origin that is stored in `dir`, if there is one.
    ///
    /// If the folder has been moved, each input is first looked for at the same relative path from the new location. So
    /// a class that was moved together with its results is still found.
    pub fn read(dir: &Path) -> Result<Option<Self>> {
        let _reading = ReadLock::on(dir)?;
        if !dir.join(FILE).exists() {
            return Ok(None);
        }
        let mut origin: Self = read_stored(&dir.join(FILE))?;
        let before = std::mem::replace(&mut origin.out, whole(dir));
        let paths = [&mut origin.assignment, &mut origin.class].into_iter();
        for path in paths.chain(&mut origin.policy).chain(&mut origin.roster) {
            let moved = |(old, new): (&Path, &Path)| Some(new.join(path.strip_prefix(old).ok()?));
            let moved = before.ancestors().zip(origin.out.ancestors()).find_map(moved);
            *path = moved.filter(|moved| moved.exists()).unwrap_or(path.clone());
        }
        // A policy that was moved into the folder is found there.
        origin.policy.take_if(|path| !path.exists() && dir.join(policy::FILE_NAME).exists());
        Ok(Some(origin))
    }

    /// Like [`Self::read`], but it is an error if `dir` remembers nothing.
    pub fn require(dir: &Path) -> Result<Self> {
        super::read_results(dir)?;
        Self::read(dir)?.ok_or_else(|| {
            Error::input(format!("{} does not say what it was graded from", dir.display())).help(format!(
                "run `framegrade grade ASSIGNMENT CLASS --out {}` once, with its --policy and --roster if it had any",
                crate::support::escape::shell(&dir.display().to_string())
            ))
        })
    }

    /// Changes each time that a run commits to `dir`.
    pub(super) fn version(dir: &Path) -> Option<(SystemTime, u64)> {
        let about = fs::metadata(dir.join(FILE)).ok()?;
        Some((about.modified().ok()?, about.ino()))
    }

    /// The origin to store in the merged folder `out`. It is derived from the origin of the shard in the folder
    /// `shard`.
    pub(super) fn merged(shard: &Path, out: &Path) -> Result<Option<Self>> {
        let Some(origin) = Self::read(shard)? else { return Ok(None) };
        let used = whole(&policy_of(shard)?);
        let has_own = policy::key_on_disk(&out.join(policy::FILE_NAME))?.is_some();
        let has_any = [&used, &used.with_file_name(policy::SHEET_NAME)].iter().any(|path| path.exists());
        Ok(Some(Self { out: whole(out), policy: (has_any && !has_own).then_some(used), shard: None, ..origin }))
    }

    /// Whether every question in `results` was graded with its current answer. An answer in `policy` takes precedence
    /// over one that is kept with the assignment. If the assignment's folder is gone, only the policy's answers are
    /// compared.
    pub(super) fn follows_answers(origin: Option<&Self>, policy: Answers, results: &Results) -> Result<bool> {
        let root = origin.map(|origin| &origin.assignment).filter(|root| root.is_absolute());
        let is_gone = origin.is_none() || root.is_some_and(|root| !root.is_dir());
        let mut answers = root.map(|root| KeptAnswers::read(root)).transpose()?.unwrap_or_default().answers();
        answers.extend(policy);
        let of_repairs =
            results.submissions.iter().flat_map(|result| &result.repair).flat_map(|repair| &repair.questions);
        let mut raised = results.submissions.iter().flat_map(|result| &result.questions).chain(of_repairs);
        Ok(raised.all(|question| question.follows(&answers) || is_gone && !answers.contains_key(&question.id)))
    }

    /// A grader like that of the run.
    pub fn grader(&self) -> Result<Grader> {
        Ok(Grader::new(load::assignment(&self.assignment)?)?.scores_only(self.scores_only))
    }

    /// A request that repeats this run, with `dir` as the output folder.
    pub fn request(&self, dir: &Path) -> Request {
        let (class, shard, unconfined) = (self.class.clone(), self.shard, self.unconfined);
        Request { class, out: dir.into(), shard, unconfined, ..Request::default() }
    }
}

/// The policy of the output folder `dir`, whether or not it exists.
pub fn policy_of(dir: &Path) -> Result<PathBuf> {
    Ok(Origin::read(dir)?.and_then(|origin| origin.policy).unwrap_or_else(|| dir.join(policy::FILE_NAME)))
}

/// The key of the policy that the results in `dir` follow, if that is known.
pub(super) fn applied_policy(dir: &Path) -> Option<String> {
    fs::read_to_string(dir.join(APPLIED)).ok().filter(|key| !key.is_empty())
}

/// Fills in the policy and the roster from the last run, where `request` names none. Also returns a note for the user
/// on each one that was filled in.
pub(super) fn recall(request: &Request) -> Result<(Request, Vec<String>)> {
    let (mut request, mut notes) = (request.clone(), Vec::new());
    let origin = if request.forget { None } else { Origin::read(&request.out)? };
    let Some(Origin { policy, roster, .. }) = origin else { return Ok((request, notes)) };
    for (what, named, remembered) in [("policy", &mut request.policy, policy), ("roster", &mut request.roster, roster)]
    {
        let Some(path) = remembered.filter(|_| named.is_none()) else { continue };
        if !path.exists() {
            let (out, path) = (request.out.display(), path.display());
            return Err(Error::input(format!("{out} was graded with the {what} {path}, which is gone"))
                .help(format!("say where it is now with --{what}, or do without it with --forget")));
        }
        notes.push(format!("The {what} is {}, as in the last run.", path.display()));
        *named = Some(path);
    }
    Ok((request, notes))
}
