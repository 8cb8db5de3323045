//! The output folder: its files, and the lock that lets one run at a time write them.
//!
//! Nothing that a run writes is seen until [`Folder::commit`]. `.framegrade/students/` holds a record for each student,
//! which says what their files were made from, so that the next run can leave them as they are.

use std::collections::HashSet;
use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::origin::{self, Origin};
use super::read::read_detail_file;
use super::transaction::{RESULTS, ReadLock, Transaction, kill_point};
use super::{Progress, read_results};
use crate::model::results::file_name;
use crate::model::results::{Detail, Results, Submission};
use crate::report::html;
use crate::support::error::{Context, Error, Result};
use crate::support::files::Key;

const STATE: &str = ".framegrade";
const RECORDS: &str = ".framegrade/students";
const CLASS_MARK: &str = ".framegrade/class";
/// The folder and the extension of each file that one student has in the output folder.
const PARTS: [(&str, &str); 3] = [("details", "json"), ("feedback", "html"), ("staff", "html")];
const INDEX: &str = "index.html";
/// Holds a key of the results and of `index.html`, so that the index is rendered again only if either has changed.
const INDEX_RECORD: &str = ".framegrade/index";
/// A run locks this file while it looks for the source lines of mistakes and for repairs. It does not hold the output
/// folder's own lock during that search.
const DIAGNOSING: &str = ".framegrade/diagnosing";
/// This file exists while the search for source lines, repairs and counterexamples is unfinished. It stays behind if
/// the run is stopped.
const UNDIAGNOSED: &str = ".framegrade/undiagnosed";
const ELSEWHERE: &str = "give --out another folder";

/// Starts every key of stored work. It changes with framegrade's source, not only with its version.
pub(super) const PROGRAM: &str = concat!(env!("CARGO_PKG_VERSION"), "+", env!("FRAMEGRADE_CONTENT_KEY"));

/// What a folder is for.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum FolderUse {
    Class,
    One,
}

/// An output folder that this run alone may write.
pub(super) struct Folder {
    root: PathBuf,
    lock: File,
    transaction: Transaction,
}

/// Says that a student's files are complete, and from which inputs.
#[derive(Serialize, Deserialize)]
struct Record<S> {
    inputs: String,
    sums: Vec<String>,
    result: S,
}

/// Whether framegrade has written to `dir`.
fn is_output(dir: &Path) -> bool {
    dir.join(RECORDS).is_dir()
}

/// Whether `grade` or `merge` has written to `dir`, as opposed to `check --out`.
pub(super) fn holds_a_class(dir: &Path) -> bool {
    dir.join(CLASS_MARK).exists()
}

/// Tells [`is_being_diagnosed`] that a run is at work on `dir`, until the file is dropped.
pub(super) fn mark_diagnosing(dir: &Path) -> Option<File> {
    let file = File::options().read(true).append(true).create(true).open(dir.join(DIAGNOSING));
    file.ok().filter(|file| file.try_lock().is_ok())
}

/// Whether a run has written the scores to `dir`, and is still looking for lines and repairs.
pub(crate) fn is_being_diagnosed(dir: &Path) -> bool {
    File::open(dir.join(DIAGNOSING)).is_ok_and(|file| matches!(file.try_lock_shared(), Err(TryLockError::WouldBlock)))
}

/// Records whether the results in `dir` lack diagnoses, for [`lacks_diagnoses`] to read. No score depends on this, so
/// errors are ignored.
pub(super) fn note_undiagnosed(dir: &Path, lacks: bool) {
    let _ = if lacks { fs::write(dir.join(UNDIAGNOSED), "") } else { fs::remove_file(dir.join(UNDIAGNOSED)) };
}

/// Whether the search for lines, repairs and counterexamples in `dir` has yet to be finished.
pub(crate) fn lacks_diagnoses(dir: &Path) -> bool {
    dir.join(UNDIAGNOSED).exists()
}

/// The results that `dir` holds, if they are this assignment's.
pub(super) fn earlier(dir: &Path, assignment: &str) -> Result<Option<Results>> {
    let _reading = ReadLock::on(dir)?;
    let path = dir.join(RESULTS);
    if !path.exists() {
        let foreign = !is_output(dir) && dir.join(INDEX).exists();
        let message = format!("{} holds an index.html that framegrade did not write", dir.display());
        return if foreign { Err(Error::input(message).help(ELSEWHERE)) } else { Ok(None) };
    }
    let torn = || fs::read(&path).is_ok_and(|bytes| serde_json::from_slice::<serde::de::IgnoredAny>(&bytes).is_err());
    match read_results(dir) {
        Ok(results) if results.assignment == assignment => Ok(Some(results)),
        Ok(other) => {
            let message = format!("{} holds the results of `{}`, not `{assignment}`", dir.display(), other.assignment);
            Err(Error::input(message).help(ELSEWHERE))
        }
        Err(_) if is_output(dir) && torn() => Ok(None),
        Err(error) => Err(error),
    }
}

impl Folder {
    /// Locks `dir` and reads the results that it holds. If another run has the lock, this waits for it.
    pub fn open(
        dir: &Path,
        assignment: &str,
        holds: FolderUse,
        tell: &dyn Fn(Progress),
    ) -> Result<(Self, Option<Results>)> {
        if dir.is_file() {
            return Err(Error::input(format!("{} is a file, not a folder", dir.display())).help(ELSEWHERE));
        }
        if !is_output(dir) {
            // Refuse another assignment's folder before creating the lock file in it.
            earlier(dir, assignment)?;
        }
        fs::create_dir_all(dir.join(RECORDS)).writing(dir)?;
        let lock = File::create(dir.join(STATE).join("lock")).writing(dir)?;
        // A cluster's file system may have no locks at all; each file is still replaced whole.
        if let Err(TryLockError::WouldBlock) = lock.try_lock() {
            tell(Progress::Waiting);
            lock.lock().writing(dir)?;
        }
        let transaction = Transaction::begin(dir)?;
        let earlier = earlier(dir, assignment)?;
        let mark = dir.join(CLASS_MARK);
        match holds {
            FolderUse::Class => fs::write(&mark, "").writing(&mark)?,
            FolderUse::One
                if mark.exists() || earlier.as_ref().is_some_and(|results| results.submissions.len() > 1) =>
            {
                return Err(Error::input(format!("{} holds the results of a class", dir.display())).help(ELSEWHERE));
            }
            FolderUse::One => {}
        }
        Ok((Self { root: dir.into(), lock, transaction }, earlier))
    }

    /// The stored result of `id`, if all of that student's files were made from the same `inputs`. The files may have
    /// been committed by the last run, or only staged by a run that was killed.
    pub fn done(&self, id: &str, inputs: &str) -> Option<Submission> {
        let name = file_name(id);
        let (parts, record_name) = (parts(&name), record(&name));
        let committed = |name: &str| fs::read(self.root.join(name)).ok();
        let parse = |json: Vec<u8>| {
            let record: Record<Submission> = serde_json::from_slice(&json).ok()?;
            (record.inputs == inputs && record.sums.len() == parts.len()).then_some(record)
        };
        let mut left_over = Vec::new();
        let record = committed(&record_name).and_then(parse).or_else(|| {
            left_over.push(&record_name);
            self.transaction.left_over(&record_name).and_then(parse)
        })?;
        for (part, wanted) in parts.iter().zip(&record.sums) {
            if committed(part).map(sum).as_ref() != Some(wanted) {
                self.transaction.left_over(part).filter(|content| sum(content) == *wanted)?;
                left_over.push(part);
            }
        }
        left_over.into_iter().for_each(|name| self.transaction.keep_staged(name));
        Some(record.result)
    }

    /// Stages one student's files. Without `inputs`, the next run makes them again.
    pub fn put(&self, course: &Results, detail: &Detail, inputs: Option<&str>) -> Result<()> {
        let name = file_name(&detail.result.id);
        let json = serde_json::to_string(detail).doing("store a result")? + "\n";
        let contents = [json, html::feedback(course, detail)?, html::staff(course, detail)?];
        parts(&name).iter().zip(&contents).try_for_each(|(part, content)| self.transaction.update(part, content))?;
        let done = inputs.map(|inputs| Record {
            inputs: inputs.into(),
            sums: contents.iter().map(sum).collect(),
            result: &detail.result,
        });
        let done = done.map(|done| serde_json::to_vec(&done)).transpose().doing("store a result")?;
        self.transaction.update(&record(&name), done.unwrap_or_default())?;
        kill_point();
        Ok(())
    }

    /// Stages the record of what the folder is graded from. With `None`, an earlier run's record is removed.
    pub fn put_origin(&self, origin: Option<&Origin>) -> Result<()> {
        // JSON cannot hold a path that is not UTF-8. Then no origin is stored, and the next run warns if it has lost
        // the policy's decisions.
        match origin.and_then(|origin| serde_json::to_vec_pretty(origin).ok()) {
            // Replace the file even if its content is the same, since an open desk detects a new run by its time and
            // inode.
            Some(json) => self.transaction.replace(origin::FILE, json)?,
            None => self.transaction.remove(origin::FILE),
        }
        Ok(())
    }

    /// Stages the key of the policy that the results follow.
    pub fn put_policy_key(&self, key: &str) -> Result<()> {
        self.transaction.update(origin::APPLIED, key)
    }

    /// Commits all that is staged, together with `results`, the instructor's page, and the removal of students who are
    /// gone.
    pub fn commit(&self, results: &Results, earlier: Option<&Results>) -> Result<()> {
        let json = serde_json::to_string_pretty(results).doing("store the results")? + "\n";
        let transaction = &self.transaction;
        let inputs = Key::default().part(PROGRAM).part(&json);
        let stamp = || inputs.clone().value(&fs::read(transaction.path(INDEX)).ok().map(sum)).finish();
        if fs::read_to_string(transaction.path(INDEX_RECORD)).ok() != Some(stamp()) {
            let detail = |id: &str| read_detail_file(&transaction.path(&parts(&file_name(id))[0])).ok();
            transaction.update(INDEX, html::index(results, &detail, None)?)?;
            transaction.update(INDEX_RECORD, stamp())?;
        }
        transaction.update(RESULTS, &json)?;
        self.remove_stale_files(results, earlier);
        transaction.commit()
    }

    /// Removes only what framegrade wrote: other files may share these folders.
    fn remove_stale_files(&self, results: &Results, earlier: Option<&Results>) {
        let current: HashSet<String> = results.submissions.iter().map(|s| file_name(&s.id)).collect();
        let listed = earlier.into_iter().flat_map(|earlier| &earlier.submissions).map(|s| file_name(&s.id));
        for name in names_in(&self.root.join(RECORDS)).chain(listed).filter(|name| !current.contains(name)) {
            parts(&name).iter().chain([&record(&name)]).for_each(|file| self.transaction.remove(file));
        }
        for folder in PARTS.map(|(folder, _)| self.root.join(folder)).iter().chain([&self.root.join(STATE)]) {
            for draft in names_in(folder).filter(|name| name.starts_with(".draft-")) {
                let _ = fs::remove_file(folder.join(draft));
            }
        }
    }
}

/// The details and the two pages of the student whose files are called `name`, as paths from the output folder.
fn parts(name: &str) -> [String; 3] {
    PARTS.map(|(folder, extension)| format!("{folder}/{name}.{extension}"))
}

fn record(name: &str) -> String {
    format!("{RECORDS}/{name}")
}

impl Drop for Folder {
    /// Unlocks explicitly. A child process that has just been forked may still hold the file open, which would keep the
    /// lock.
    fn drop(&mut self) {
        let _ = self.lock.unlock();
    }
}

fn sum(content: impl AsRef<[u8]>) -> String {
    Key::default().part(content).finish()
}

fn names_in(folder: &Path) -> impl Iterator<Item = String> + use<> {
    fs::read_dir(folder).into_iter().flatten().flatten().filter_map(|entry| entry.file_name().into_string().ok())
}
