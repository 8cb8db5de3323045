//! Grades one entry of a class and applies the policy. An error or a panic affects only that entry.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;

use super::folder::PROGRAM;
use crate::course::intake::{Entry, Opened};
use crate::course::misnamed::Renames;
use crate::course::starter_files::StarterFiles;
use crate::grade::Effort;
use crate::grade::Grader;
use crate::support::error::{Error, Result};
use crate::support::files::{Files, Key};

use crate::course::policy::{Patched, Policy};
use crate::grade::score;
use crate::model::results::{Detail, RubricItem, Status};

/// The cache's name for results before any policy.
const AUTOMATIC: &str = "result";
/// The cache's name for results that include source lines and repairs.
const DIAGNOSED: &str = "diagnosis";
/// The cache's name for the outcome of a search for a counterexample.
const SEARCHED: &str = "counterexample";

/// Grades the entries of one class.
pub(super) struct EntryGrader<'a> {
    pub grader: &'a Grader,
    pub given: &'a StarterFiles,
    pub policy: &'a Policy,
    pub rubric: &'a [RubricItem],
    /// The output folder.
    pub out: &'a Path,
    /// Whether to search for source lines, repairs and counterexamples now. This is false until all scores are written.
    pub diagnoses: bool,
}

/// The cache keys of an entry, which can be computed without building it.
pub(super) struct EntryKeys {
    pub files: String,
    /// A key of everything that the entry's automatic result and notes depend on. `None` if that cannot be known.
    pub all: Option<String>,
}

/// An entry that has been read, and patched if the policy says so.
struct PreparedEntry {
    files: Result<Files, String>,
    /// The files as they were handed in, before any patch or renaming.
    handed: Files,
    renames: Renames,
    notes: Vec<String>,
    patched: Patched,
    files_key: String,
    /// The key of the entry's automatic result in the cache.
    automatic: Option<String>,
}

impl EntryGrader<'_> {
    pub fn attempt_keys(&self, entry: &Entry) -> EntryKeys {
        guarded(|| self.prepare(entry))
            .map_or(EntryKeys { files: String::new(), all: None }, |prepared| prepared.keys(entry))
    }

    /// Whether the entry has no cached result, and so will have to be built.
    pub fn needs_building(&self, entry: &Entry) -> bool {
        let Ok(PreparedEntry { files: Ok(_), automatic, .. }) = guarded(|| self.prepare(entry)) else { return false };
        automatic.is_none_or(|key| self.cached(AUTOMATIC, &key).is_err())
    }

    /// Builds the entry ahead of its grading, which will report whatever goes wrong.
    pub fn build(&self, entry: &Entry) {
        let _ = guarded(|| self.prepare(entry)?.files.ok().map(|files| self.grader.build(&files)).transpose());
    }

    /// One attempt's result before the policy, and the keys of what was graded.
    pub fn grade_attempt(&self, entry: &Entry) -> (Detail, Patched, EntryKeys) {
        let mut keys = EntryKeys { files: String::new(), all: None };
        let graded = guarded(|| {
            let prepared = self.prepare(entry)?;
            keys.files.clone_from(&prepared.files_key);
            let (mut detail, lasting) = self.automatic(&entry.id, &prepared);
            let lasting = lasting && self.diagnose(&entry.id, &prepared, &mut detail);
            let lasting = lasting && self.find_counterexample(&entry.id, &prepared, &mut detail);
            keys.all = prepared.keys(entry).all.filter(|_| lasting);
            prepared.renames.charge(&mut detail.result);
            self.given.keep(&prepared.handed, &mut detail);
            detail.result.notes.splice(..0, prepared.notes);
            Ok((detail, prepared.patched))
        });
        let (mut detail, patched) =
            graded.unwrap_or_else(|error| (self.unplayed(Status::GraderError, error.to_string()), Patched::No));
        let result = &mut detail.result;
        (result.id, result.student, result.files_key) = (entry.id.clone(), entry.student.clone(), keys.files.clone());
        (detail, patched, keys)
    }

    fn prepare(&self, entry: &Entry) -> Result<PreparedEntry> {
        let opened = entry.open(&self.grader.assignment.build.expected_names())?;
        let files_key = opened.files_key();
        let Opened { files, notes } = opened;
        let (handed, mut renames) = (files.clone().unwrap_or_default(), Renames::default());
        let (files, patched) = match files {
            Ok(files) => {
                let (mut files, patched) = self.policy.patch(&entry.id, files);
                renames = Renames::make(&mut files, &self.grader.assignment, self.policy.misnamed_cost());
                (Ok(files), patched)
            }
            Err(reason) => (Err(reason), Patched::No),
        };
        let key = Key::default().part(PROGRAM).value(&self.policy.dialect(&entry.id));
        let automatic = match &files {
            Ok(files) => self.grader.key_for(files).ok().map(|grading| key.part(grading).files(files).finish()),
            Err(reason) => Some(key.part(reason).finish()),
        };
        Ok(PreparedEntry { files, handed, renames, notes, patched, files_key, automatic })
    }

    /// The result before any policy, and whether another run would give the same.
    fn automatic(&self, id: &str, prepared: &PreparedEntry) -> (Detail, bool) {
        let files = match &prepared.files {
            Ok(files) => files,
            Err(reason) => return (self.unplayed(Status::BuildFailed, reason.clone()), true),
        };
        let free_key = match prepared.automatic.as_ref().map(|key| self.cached(AUTOMATIC, key)) {
            Some(Ok(detail)) => return (detail, true),
            missing => missing.and_then(Result::err),
        };
        let detail = self.grader.grade_with(files, self.policy.dialect(id));
        let lasting = detail.result.status != Status::GraderError && !detail.unstable;
        if let (true, Some(key)) = (lasting, free_key) {
            self.store(AUTOMATIC, &key, &detail);
        }
        (detail, lasting)
    }

    /// Adds source lines and a repair to `detail`. They come from the cache, or from a search if `self.diagnoses` is
    /// set. Returns false if the search has yet to be done.
    fn diagnose(&self, id: &str, prepared: &PreparedEntry, detail: &mut Detail) -> bool {
        // A repair that counts is part of the score. So it is searched for at once, even with `--scores-only`.
        let is_scored = self.policy.counts_repair(id, &detail.result);
        let is_wanted = (self.grader.diagnoses || is_scored) && self.grader.would_diagnose(detail);
        let (Ok(files), Some(key), true) = (&prepared.files, &prepared.automatic, is_wanted) else {
            return true;
        };
        let effort = if is_scored { Effort::ForScore } else { Effort::ForFeedback };
        let free_key = match self.cached(DIAGNOSED, &Key::default().part(key).value(&is_scored).finish()) {
            Ok(stored) => {
                *detail = stored;
                return true;
            }
            Err(free_key) => free_key,
        };
        let is_due = self.diagnoses || is_scored;
        let found = is_due && guarded(|| self.grader.diagnose(files, self.policy.dialect(id), effort, detail)).is_ok();
        if found {
            self.store(DIAGNOSED, &free_key, detail);
        }
        found
    }

    /// Adds a counterexample to a result with full marks. It comes from the cache, or from a search if `self.diagnoses`
    /// is set. Returns false if the search has yet to be done.
    fn find_counterexample(&self, id: &str, prepared: &PreparedEntry, detail: &mut Detail) -> bool {
        let grader = self.grader;
        let is_wanted = grader.diagnoses && grader.would_search(detail);
        let (Ok(files), Some(key), true) = (&prepared.files, &prepared.automatic, is_wanted) else { return true };
        let key = Key::default().part(key).value(&(grader.further_key(), &grader.answers)).finish();
        let stored = grader.cache.get(SEARCHED, &key).and_then(|json| serde_json::from_slice(&json).ok());
        let search = || {
            let found = guarded(|| grader.counterexample(files, self.policy.dialect(id))).ok()?;
            // A failure to store is ignored. The next run then repeats the search.
            let _ = grader.cache.put(SEARCHED, &key, &serde_json::to_vec(&found).ok()?);
            Some(found)
        };
        let found = stored.or_else(|| self.diagnoses.then(search).flatten());
        found.map(|found| detail.result.counterexample = found).is_some()
    }

    /// Returns the cached result for `key` under the current answers. If there is none, `Err` holds the key under which
    /// to store a new result.
    ///
    /// `key` does not include the answers, so that a new answer regrades only the students who raise its question. If
    /// the stored result was graded with different answers to its questions, the current answers to those questions are
    /// hashed into a new key, and the lookup is repeated.
    fn cached(&self, kind: &str, key: &str) -> Result<Detail, String> {
        let (answers, mut key) = (&self.grader.answers, key.to_owned());
        loop {
            let stored =
                self.grader.cache.get(kind, &key).and_then(|json| serde_json::from_slice::<Detail>(&json).ok());
            let Some(detail) = stored else { return Err(key) };
            let raised = || detail.result.questions.iter().chain(&detail.repair_questions);
            if raised().all(|question| question.follows(answers)) {
                return Ok(detail);
            }
            let today: Vec<_> = raised().map(|question| (&question.id, answers.get(&question.id))).collect();
            key = Key::default().part(&key).value(&today).finish();
        }
    }

    fn store(&self, kind: &str, key: &str, detail: &Detail) {
        // A failure to store is ignored. The next run then grades the entry again.
        if let Ok(json) = serde_json::to_vec(detail) {
            let _ = self.grader.cache.put(kind, key, &json);
        }
    }

    fn unplayed(&self, status: Status, reason: String) -> Detail {
        score::unplayed(&self.grader.assignment, status, reason)
    }
}

impl PreparedEntry {
    fn keys(&self, entry: &Entry) -> EntryKeys {
        let rest = (&entry.id, &entry.student, &self.notes, &self.files_key, &self.renames);
        let all = self.automatic.as_ref().map(|automatic| Key::default().part(automatic).value(&rest).finish());
        EntryKeys { files: self.files_key.clone(), all }
    }
}

/// Runs `work`, and turns a panic in it into a fault of the grader.
pub(super) fn guarded<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|panic| {
        let text = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
        Err(Error::grader(format!("framegrade has a bug: {}", text.unwrap_or("it panicked"))))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_is_a_fault_of_the_grader() {
        let error = guarded::<()>(|| panic!("index {} out of range", 3)).unwrap_err();
        assert_eq!((error.exit_code(), error.to_string().as_str()), (3, "framegrade has a bug: index 3 out of range"));
    }
}
