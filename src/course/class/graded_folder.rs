//! A graded folder held in memory, so that a changed policy gives the new scores with nothing run.

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use rayon::prelude::*;

use super::folder::{Folder, FolderUse};
use super::read::read_scores;
use super::{Origin, ReadLock, comments, policy_of, read_detail, read_results};
use crate::course::policy::{self, ClassContext, Policy};
use crate::model::results::{Answers, Automatic, Detail, Results, Submission};
use crate::support::error::{Error, Result};

/// What the last run on a folder found, before any policy.
pub(crate) struct GradedFolder {
    pub dir: PathBuf,
    pub policy_path: PathBuf,
    pub origin: Option<Origin>,
    /// The stored results, with their list of submissions emptied.
    heading: Results,
    /// In the order of the results.
    pub automatic: Vec<Automatic>,
    /// The ids of students whose details disagree with `results.json`. Version 0.1.0 could leave such files when it was
    /// killed.
    torn: BTreeSet<String>,
    /// The folder's [`Origin::version`] at the time it was read.
    run: Option<(SystemTime, u64)>,
}

/// A class under one policy.
pub(crate) struct ScoredClass {
    pub results: Results,
    pub policy: Policy,
    pub warnings: Vec<String>,
    pub runs_key: String,
    /// Some scores need a new run, because an answer has changed or another attempt must be graded. Those students keep
    /// their old scores until then.
    pub is_incomplete: bool,
}

impl GradedFolder {
    pub fn open(dir: &Path) -> Result<Self> {
        let _reading = ReadLock::on(dir)?;
        let mut heading = read_results(dir)?;
        if heading.shard.is_some() {
            return Err(Error::input(format!("{} holds only one shard of a class", dir.display()))
                .help("join the shards with `framegrade merge`, and name that folder"));
        }
        let listed = std::mem::take(&mut heading.submissions);
        let (origin, policy_path) = (Origin::read(dir)?, policy_of(dir)?);
        let names_one = origin.as_ref().is_some_and(|origin| origin.policy.is_some());
        let had_one = names_one || listed.iter().any(|result| result.score != result.automatic_score);
        if had_one && !policy_path.exists() && !policy_path.with_file_name(policy::SHEET_NAME).exists() {
            return Err(Error::input(format!("{} was graded with a policy that cannot be found", dir.display()))
                .help("put the policy back, or grade once more: with --policy, or without it to drop its decisions"));
        }
        let scores: Vec<(Submission, Automatic)> =
            listed.par_iter().map(|listed| read_scores(dir, &listed.id)).collect::<Result<_>>()?;
        let (in_details, automatic): (Vec<Submission>, Vec<Automatic>) = scores.into_iter().unzip();
        let torn = in_details.iter().zip(listed).filter(|(own, listed)| *own != listed).map(|(_, s)| s.id).collect();
        Ok(Self { dir: dir.into(), policy_path, origin, heading, automatic, torn, run: Origin::version(dir) })
    }

    /// Whether no run has committed to the folder since this was read.
    pub fn is_current(&self) -> bool {
        self.run == Origin::version(&self.dir)
    }

    /// Scores the class under its policy, or under `draft` as the policy's text. The result equals that of `grade`,
    /// provided that `runs_key` has not changed and `is_incomplete` is false.
    pub fn with_policy(&self, draft: Option<&str>) -> Result<ScoredClass> {
        let students = || self.automatic.iter().map(|own| &own.result);
        // Dialects are not checked here. A new one changes `runs_key`, and the run that follows checks it.
        let course =
            ClassContext::of(&self.heading, students().map(|own| (own.id.as_str(), &own.student)), &|_| Ok(()));
        let mut policy = Policy::load(&self.policy_path, draft, &course)?;
        students().for_each(|result| drop(policy.pin(&result.id, &result.files_key)));
        policy.pin_missing(&self.heading.missing);
        let rubric = &self.heading.rubric;
        let score = |automatic: &Automatic| {
            let mut result = policy.apply(automatic, rubric);
            if result.comments.iter().any(|comment| comment.earlier) {
                comments::follow(&self.dir, &mut result.comments, &read_detail(&self.dir, &result.id)?.sources);
            }
            Ok(result)
        };
        let submissions = self.automatic.iter().map(score).collect::<Result<_>>()?;
        let mut results = Results { submissions, ..self.heading.clone() };
        policy.apply_to_class(&mut results);
        let mut warnings = policy.warnings(students().map(|own| (own.id.as_str(), &own.student)));
        warnings.extend(policy.unused_rulings(&results.submissions).into_iter().flatten());
        let answers = policy.answers_over(Answers::new());
        let is_incomplete = !Origin::follows_answers(self.origin.as_ref(), answers, &results)?
            || self.automatic.iter().any(|automatic| policy.needs_other_attempt(automatic, rubric));
        Ok(ScoredClass { is_incomplete, runs_key: policy.runs_key(jiff::Timestamp::now()), results, policy, warnings })
    }

    /// The details of the submission at `at`, with its result in `scored`.
    pub fn detail(&self, scored: &ScoredClass, at: usize) -> Result<Detail> {
        let result = scored.results.submissions[at].clone();
        let stored = read_detail(&self.dir, &result.id)?;
        Ok(Detail { automatic: self.automatic[at].beside(&result), result, ..stored })
    }

    /// Writes what differs from the folder's files. Returns false, and writes nothing, if a run came between.
    pub fn store(&self, scored: &ScoredClass) -> Result<bool> {
        let results = &scored.results;
        let (folder, earlier) = Folder::open(&self.dir, &results.assignment, FolderUse::Class, &|_| ())?;
        if !self.is_current() {
            return Ok(false);
        }
        let stored: HashMap<&String, &Submission> =
            earlier.iter().flat_map(|earlier| &earlier.submissions).map(|result| (&result.id, result)).collect();
        for (at, result) in results.submissions.iter().enumerate() {
            if stored.get(&result.id) != Some(&result) || self.torn.contains(&result.id) {
                folder.put(results, &self.detail(scored, at)?, None)?;
            }
        }
        folder.put_policy_key(&scored.policy.own_key)?;
        folder.commit(results, earlier.as_ref()).map(|()| true)
    }
}
