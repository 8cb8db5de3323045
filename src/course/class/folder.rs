//! The output folder. Every file is replaced in one step, and `results.json` last.
//!
//! `.framegrade/` holds the lock and a record for each student. A record is emptied before that student's files are
//! written and filled in after, so files that a killed run left at odds are never taken as done.

use std::collections::HashSet;
use std::fs::{self, File, TryLockError};

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::{Progress, read_detail, read_results};
use crate::model::results::file_name;
use crate::model::results::{Detail, Results, Submission};
use crate::report::html;
use crate::support::error::{Context, Error, Result};
use crate::support::files::Key;
use crate::support::saved;

const STATE: &str = ".framegrade";
const RECORDS: &str = ".framegrade/students";
const CLASS_MARK: &str = ".framegrade/class";
/// A student's files: the folder and the extension.
const PARTS: [(&str, &str); 3] = [("details", "json"), ("feedback", "html"), ("staff", "html")];
const ELSEWHERE: &str = "give --out another folder";

/// Starts every key of stored work. It changes with framegrade's source, not only with its version.
pub(super) const PROGRAM: &str = concat!(env!("CARGO_PKG_VERSION"), "+", env!("FRAMEGRADE_CONTENT_KEY"));

/// What a folder is for.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Holds {
    Class,
    One,
}

/// An output folder that this run alone may write.
pub(super) struct Folder {
    root: PathBuf,
    lock: File,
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

/// Whether `grade` or `merge` has.
pub(super) fn holds_a_class(dir: &Path) -> bool {
    dir.join(CLASS_MARK).exists()
}

/// The results that `dir` holds, if they are this assignment's.
pub(super) fn earlier(dir: &Path, assignment: &str) -> Result<Option<Results>> {
    let path = dir.join("results.json");
    if !path.exists() {
        let foreign = !is_output(dir) && dir.join("index.html").exists();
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
    /// Takes `dir`, waiting for any other run to finish with it, and reads the results that it holds.
    pub fn open(
        dir: &Path,
        assignment: &str,
        holds: Holds,
        tell: &dyn Fn(Progress),
    ) -> Result<(Self, Option<Results>)> {
        if dir.is_file() {
            return Err(Error::input(format!("{} is a file, not a folder", dir.display())).help(ELSEWHERE));
        }
        if !is_output(dir) {
            // Nothing is put into a folder that will be refused.
            earlier(dir, assignment)?;
        }
        fs::create_dir_all(dir.join(RECORDS)).writing(dir)?;
        let lock = File::create(dir.join(STATE).join("lock")).writing(dir)?;
        // A cluster's file system may have no locks at all; each file is still replaced whole.
        if let Err(TryLockError::WouldBlock) = lock.try_lock() {
            tell(Progress::Waiting);
            lock.lock().writing(dir)?;
        }
        let earlier = earlier(dir, assignment)?;
        let mark = dir.join(CLASS_MARK);
        match holds {
            Holds::Class => fs::write(&mark, "").writing(&mark)?,
            Holds::One if mark.exists() || earlier.as_ref().is_some_and(|results| results.submissions.len() > 1) => {
                return Err(Error::input(format!("{} holds the results of a class", dir.display())).help(ELSEWHERE));
            }
            Holds::One => {}
        }
        Ok((Self { root: dir.into(), lock }, earlier))
    }

    fn parts(&self, name: &str) -> [PathBuf; 3] {
        PARTS.map(|(folder, extension)| self.root.join(folder).join(format!("{name}.{extension}")))
    }

    fn record(&self, name: &str) -> PathBuf {
        self.root.join(RECORDS).join(name)
    }

    /// The result of `id`, if all its files were made from these very `inputs`.
    pub fn done(&self, id: &str, inputs: &str) -> Option<Submission> {
        let name = file_name(id);
        let record: Record<Submission> = serde_json::from_slice(&fs::read(self.record(&name)).ok()?).ok()?;
        let whole =
            self.parts(&name).iter().map(|path| fs::read(path).ok().map(sum)).eq(record.sums.into_iter().map(Some));
        (record.inputs == inputs && whole).then_some(record.result)
    }

    /// Writes one student's files. Without `inputs`, the next run makes them again.
    pub fn put(&self, course: &Results, detail: &Detail, inputs: Option<&str>) -> Result<()> {
        let name = file_name(&detail.result.id);
        let json = serde_json::to_string(detail).doing("store a result")? + "\n";
        let contents = [json, html::feedback(course, detail)?, html::staff(course, detail)?];
        let record = self.record(&name);
        fs::write(&record, "").writing(&record)?;
        self.parts(&name).iter().zip(&contents).try_for_each(|(path, content)| update(path, content))?;
        let Some(inputs) = inputs else { return Ok(()) };
        let sums = contents.iter().map(sum).collect();
        let done = Record { inputs: inputs.into(), sums, result: &detail.result };
        fs::write(&record, serde_json::to_vec(&done).doing("store a result")?).writing(&record)
    }

    /// Writes the instructor's page and `results.json`, then removes the files of students who are gone.
    pub fn finish(&self, results: &Results, earlier: Option<&Results>) -> Result<()> {
        let json = serde_json::to_string_pretty(results).doing("store the results")? + "\n";
        let (index, record) = (self.root.join("index.html"), self.root.join(STATE).join("index"));
        let inputs = Key::default().part(PROGRAM).part(&json);
        let stamp = || inputs.clone().value(&fs::read(&index).ok().map(sum)).finish();
        if fs::read_to_string(&record).ok() != Some(stamp()) {
            fs::write(&record, "").writing(&record)?;
            update(&index, &html::index(results, &|id| read_detail(&self.root, id).ok(), None)?)?;
            fs::write(&record, stamp()).writing(&record)?;
        }
        update(&self.root.join("results.json"), &json)?;
        self.sweep(results, earlier)
    }

    /// Removes only what framegrade wrote: other files may share these folders.
    fn sweep(&self, results: &Results, earlier: Option<&Results>) -> Result<()> {
        let current: HashSet<String> = results.submissions.iter().map(|s| file_name(&s.id)).collect();
        let listed = earlier.into_iter().flat_map(|earlier| &earlier.submissions).map(|s| file_name(&s.id));
        for name in names_in(&self.root.join(RECORDS)).chain(listed).filter(|name| !current.contains(name)) {
            for path in self.parts(&name).into_iter().chain([self.record(&name)]).filter(|path| path.exists()) {
                fs::remove_file(&path).writing(&path)?;
            }
        }
        for folder in PARTS.map(|(folder, _)| self.root.join(folder)).iter().chain([&self.root]) {
            for draft in names_in(folder).filter(|name| name.starts_with(".draft-")) {
                let _ = fs::remove_file(folder.join(draft));
            }
        }
        Ok(())
    }
}

impl Drop for Folder {
    /// Closing the file would not do, since a process that was just started may share it.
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

/// Writes `content`, unless the file holds it already.
fn update(path: &Path, content: &str) -> Result<()> {
    let same = fs::read(path).is_ok_and(|old| old == content.as_bytes());
    if same { Ok(()) } else { saved::write(path, content) }
}
