//! Joins the output folders of shards into one folder, as if a single run had graded the whole class.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use rayon::prelude::*;

use super::folder::{Folder, FolderUse, PROGRAM};
use super::origin::applied_policy;
use super::{Origin, Outcome, Progress, ReadLock, read_detail, read_results};
use crate::course::intake::Entry;
use crate::course::policy;
use crate::model::results::{Results, Shard, Submission};
use crate::support::error::{Error, Result};
use crate::support::files::Key;

const REGRADE: &str = "grade every shard with the same assignment, class, roster, policy and framegrade";

/// Three keys with dashes between them: of the class, of the policy, and of framegrade's version.
pub(super) fn class_key(entries: &[Entry], results: &Results, policy_key: &str) -> String {
    let who = entries.iter().fold(Key::default(), |key, entry| key.part(&entry.id).value(&entry.student));
    format!("{}-{policy_key}-{PROGRAM}", who.value(&results.missing).finish())
}

struct Part<'a> {
    dir: &'a Path,
    shard: Shard,
    results: Results,
    _reading: ReadLock,
}

/// Writes to `out` what one run over the whole class would have. Nothing is written unless the shards fit together.
pub fn merge(dirs: &[PathBuf], out: &Path, tell: &(dyn Fn(Progress) + Sync)) -> Result<Outcome> {
    let mut parts: Vec<Part> = dirs.iter().map(|dir| Part::read(dir, out)).collect::<Result<_>>()?;
    parts.sort_by_key(|part| part.shard.index);
    let first = parts.first().ok_or_else(|| Error::input("there is no shard to merge").help("name their folders"))?;
    parts.iter().try_for_each(|part| part.check_against(first))?;
    check_answers(&parts)?;
    check_each_once(&parts)?;
    first.check_policy_in(out)?;
    let mut students: Vec<(&Part, &Submission)> =
        parts.iter().flat_map(|part| part.results.submissions.iter().map(move |s| (part, s))).collect();
    students.sort_by_key(|(_, submission)| &submission.id);
    students.par_iter().try_for_each(|(part, submission)| part.check_finished(submission))?;

    let mut results = Results { shard: None, submissions: Vec::new(), ..first.results.clone() };
    results.protections.retain(|name| parts.iter().all(|part| part.results.protections.contains(name)));
    let (folder, earlier) = Folder::open(out, &results.assignment, FolderUse::Class, tell)?;
    tell(Progress::Started(students.len()));
    students.par_iter().try_for_each(|(part, submission)| {
        folder.put(&results, &read_detail(part.dir, &submission.id)?, None).map(|()| tell(Progress::OneDone))
    })?;
    results.submissions = students.into_iter().map(|(_, submission)| submission.clone()).collect();
    super::attempts::correct_ignored(&mut results);
    folder.put_origin(Origin::merged(first.dir, out)?.as_ref())?;
    folder.put_policy_key(applied_policy(first.dir).as_deref().or(first.key(1)).unwrap_or(""))?;
    folder.commit(&results, earlier.as_ref())?;
    let idle = |at: usize| parts.iter().all(|part| part.shard.idle_rulings.get(at).is_some_and(Option::is_some));
    let idle = first.shard.idle_rulings.iter().enumerate().filter(|(at, _)| idle(*at)).flat_map(|(_, said)| said);
    let warnings: BTreeSet<&String> = parts.iter().flat_map(|part| &part.shard.warnings).chain(idle).collect();
    let warnings = warnings.into_iter().cloned().collect();
    let outcome = Outcome { results, earlier, warnings, recalled: Vec::new(), undiagnosed: 0 };
    tell(Progress::Scored(&outcome));
    Ok(outcome)
}

impl<'a> Part<'a> {
    fn read(dir: &'a Path, out: &Path) -> Result<Self> {
        let _reading = ReadLock::on(dir)?;
        let results = read_results(dir)?;
        if fs::canonicalize(dir).ok() == fs::canonicalize(out).ok() {
            let message = format!("{} is both a shard and the output folder", dir.display());
            return Err(Error::input(message).help("give --out a folder of its own"));
        }
        let shard = results.shard.clone().ok_or_else(|| {
            Error::input(format!("{} holds a whole class, not a shard", dir.display()))
                .help("name only folders that `grade --shard I/N` wrote")
        })?;
        Ok(Self { dir, shard, results, _reading })
    }

    /// One of the parts of [`class_key`].
    fn key(&self, part: usize) -> Option<&str> {
        self.shard.class_key.splitn(3, '-').nth(part)
    }

    fn check_against(&self, first: &Self) -> Result<()> {
        let (ours, theirs) = (&self.results, &first.results);
        let differences = [
            (ours.assignment != theirs.assignment, "are of different assignments"),
            (self.shard.count != first.shard.count, "cut the class into different numbers of shards"),
            (self.key(2) != first.key(2), "were graded by different versions of framegrade"),
            (ours.assignment_key != theirs.assignment_key, "were graded with different versions of the assignment"),
            (self.key(0) != first.key(0), "are of different classes"),
            (self.key(1) != first.key(1), "were graded under different policies"),
            (ours.rubric != theirs.rubric, "have different rubrics"),
        ];
        let Some((_, how)) = differences.iter().find(|(differs, _)| *differs) else { return Ok(()) };
        Err(Error::input(format!("{} and {} {how}", first.dir.display(), self.dir.display())).help(REGRADE))
    }

    /// Fails if `out` holds a policy that the shards were not graded under. The merged results would seem to follow it.
    fn check_policy_in(&self, out: &Path) -> Result<()> {
        let path = out.join(policy::FILE_NAME);
        if policy::key_on_disk(&path)?.is_some_and(|key| self.key(1) != Some(&key)) {
            return Err(Error::input(format!("the shards were not graded under the policy in {}", out.display()))
                .help(format!("grade each shard with --policy {}", path.display())));
        }
        Ok(())
    }

    fn check_finished(&self, submission: &Submission) -> Result<()> {
        if read_detail(self.dir, &submission.id)?.result != *submission {
            return Err(Error::input(format!("the last run on {} did not finish", self.dir.display()))
                .help("grade that shard again; it resumes where it stopped"));
        }
        Ok(())
    }
}

/// Fails if any two shards graded one question with different answers. The first shard need not raise it at all.
fn check_answers(parts: &[Part]) -> Result<()> {
    let mut answers = BTreeMap::new();
    for part in parts {
        for question in part.results.submissions.iter().flat_map(|result| &result.questions) {
            let (same, other) = *answers.entry(&question.id).or_insert((question.same, part.dir));
            if same != question.same {
                let (other, own) = (other.display(), part.dir.display());
                let message =
                    format!("{other} and {own} were graded with different answers in the assignment's folder");
                return Err(Error::input(message).help(REGRADE));
            }
        }
    }
    Ok(())
}

/// Fails if a shard is missing or repeated. `parts` must be sorted by index, and must not be empty.
fn check_each_once(parts: &[Part]) -> Result<()> {
    let count = parts[0].shard.count;
    if let Some([a, b]) = parts.windows(2).find(|pair| pair[0].shard.index == pair[1].shard.index) {
        let message =
            format!("shard {}/{count} is repeated: {} and {}", a.shard.index, a.dir.display(), b.dir.display());
        return Err(Error::input(message).help("name each shard once"));
    }
    let missing = (1..=count).filter(|index| parts.binary_search_by_key(index, |part| part.shard.index).is_err());
    let missing: Vec<String> = missing.take(20).map(|index| format!("{index}/{count}")).collect();
    if !missing.is_empty() {
        return Err(Error::input(format!("missing shards: {}", missing.join(", ")))
            .help("grade each with --shard, and name every shard's folder"));
    }
    Ok(())
}
