//! Finds what has changed since an output folder was graded: the policy, the assignment, or the students' work.

use std::collections::{BTreeSet, HashMap};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use walkdir::WalkDir;

use super::origin::{self, Origin};
use super::read::folder_of;
use super::run::list_class;
use crate::course::intake::Entry;
use crate::course::policy::{self, CourseFile, PolicyFiles};
use crate::grade::outside;
use crate::load;
use crate::model::answers;
use crate::model::assignment::Assignment;
use crate::model::results::{Missing, Results, RubricItem, Status, Submission};
use crate::support::error::{Error, Result};
use crate::support::escape;
use crate::support::files::{self, Key};

/// [`class_stamp`] gives up on a class with more files than this.
const MOST_STAMPED: usize = 200_000;

/// What an output folder was graded from, as it is today. Each file is read once.
pub(crate) struct Inputs<'a> {
    dir: &'a Path,
    origin: Result<Option<Origin>>,
    /// The path of the policy, and its files.
    policy: Result<(PathBuf, PolicyFiles)>,
}

impl<'a> Inputs<'a> {
    pub fn read(dir: &'a Path) -> Self {
        let dir = folder_of(dir);
        let origin = Origin::read(dir);
        let policy = origin.clone().and_then(|origin| {
            let path = origin.and_then(|origin| origin.policy).unwrap_or_else(|| dir.join(policy::FILE_NAME));
            PolicyFiles::read(&path).map(|files| (path, files))
        });
        Self { dir, origin, policy }
    }

    /// A remark for each input that has changed since `results` were written, or that cannot be read any more.
    ///
    /// With `only`, the work of all other students is not looked at. The course file is left to
    /// [`Self::course_change`].
    pub fn changes(&self, results: &Results, only: Option<&str>) -> Vec<String> {
        let mut found = vec![self.policy_change()];
        match &self.origin {
            Ok(Some(origin)) => {
                // Compare the answers only if the policy is unchanged. Otherwise a changed answer would be reported
                // twice.
                if matches!(found[0], Ok(None)) {
                    found.push(self.kept_answers_change(origin, results));
                }
                let assignment = load::assignment(&origin.assignment);
                found.push(assignment_change(origin, &assignment, results));
                if !self.is_class_untouched(origin) {
                    found.push(class_change(self.dir, origin, &assignment, results, only));
                }
            }
            Ok(None) => {}
            Err(error) => found.push(Err(error.clone())),
        }
        let mut remarks: Vec<String> = found.into_iter().filter_map(|change| remark(self.dir, change)).collect();
        remarks.dedup();
        remarks
    }

    /// The course file that the policy names. [`Self::changes`] reports a policy that cannot be read.
    pub fn course_file(&self) -> Option<&CourseFile> {
        self.policy.as_ref().ok()?.1.course_file.as_ref()
    }

    /// A remark if the course file now gives other deadlines or rules than `results` were graded under.
    pub fn course_change(&self, results: &Results) -> Option<String> {
        let course = self.course_file()?;
        let has_changed = *results.course_key.as_ref()? != course.key_for(&results.assignment);
        remark(self.dir, Ok(has_changed.then(|| course.path().display().to_string())))
    }

    fn policy_change(&self) -> Result<Option<String>> {
        let Some(applied) = origin::applied_policy(self.dir) else { return Ok(None) };
        let (path, files) = self.policy.as_ref().map_err(Error::clone)?;
        Ok((!files.has_key(&applied)).then(|| path.display().to_string()))
    }

    fn kept_answers_change(&self, origin: &Origin, results: &Results) -> Result<Option<String>> {
        let in_policy = self.policy.as_ref().map_err(Error::clone)?.1.plain_answers()?;
        let has_changed = !Origin::follows_answers(Some(origin), in_policy, results)?;
        Ok(has_changed.then(|| origin.assignment.join(answers::FILE_NAME).display().to_string()))
    }

    fn is_class_untouched(&self, origin: &Origin) -> bool {
        let Ok((_, policy)) = &self.policy else { return false };
        origin.class_stamp.is_some()
            && origin.class_stamp == class_stamp(&origin.class, origin.roster.as_deref(), policy)
    }
}

/// A key of the sizes and timestamps of all files of a class, its roster and its added work. If the key is unchanged,
/// no file has been touched, so none needs to be read. `None` if some file's metadata cannot be read.
pub(super) fn class_stamp(class: &Path, roster: Option<&Path>, policy: &PolicyFiles) -> Option<String> {
    // A class's children may be links. A link within a submission is not followed, as in grading.
    let children = WalkDir::new(class).max_depth(1).min_depth(usize::from(class.is_dir())).sort_by_file_name();
    let mut roots: Vec<PathBuf> =
        children.into_iter().map(|child| Some(child.ok()?.into_path())).collect::<Option<_>>()?;
    roots.extend(roster.map(Into::into).into_iter().chain(policy.class_paths()));
    let mut key = Key::default();
    for (count, entry) in roots.iter().flat_map(|root| WalkDir::new(root).sort_by_file_name()).enumerate() {
        let entry = entry.ok().filter(|_| count < MOST_STAMPED)?;
        let about = if entry.depth() == 0 { entry.path().metadata().ok()? } else { entry.metadata().ok()? };
        let times = (about.mtime(), about.mtime_nsec(), about.ctime(), about.ctime_nsec());
        key = key.part(entry.file_name().as_encoded_bytes()).value(&(about.ino(), about.len(), times));
    }
    Some(key.finish())
}

/// The remark for the user about one input. `change` holds the name of the input if it has changed.
fn remark(dir: &Path, change: Result<Option<String>>) -> Option<String> {
    let regrade = format!("`framegrade regrade {}`", escape::shell(&dir.display().to_string()));
    match change {
        Ok(what) => {
            Some(format!("These scores lack what has since changed in {}; run {regrade}.", escape::line(&what?)))
        }
        Err(error) => Some(format!(
            "Cannot tell whether these scores need {regrade}: {}",
            escape::line(error.message().lines().next().unwrap_or(""))
        )),
    }
}

fn assignment_change(origin: &Origin, assignment: &Result<Assignment>, results: &Results) -> Result<Option<String>> {
    let assignment = assignment.as_ref().map_err(Error::clone)?;
    let has_changed = match &origin.assignment_files_key {
        Some(key) => *key != assignment_files_key(assignment)?,
        // An older release stored no such key, so only the rubric can be compared.
        None => {
            let points = |rubric: &[RubricItem]| Vec::from_iter(rubric.iter().map(|it| (it.id.clone(), it.points)));
            points(&assignment.rubric()) != points(&results.rubric)
        }
    };
    Ok(has_changed.then(|| format!("the assignment {}", origin.assignment.display())))
}

/// A key of all the files of an assignment that bear on a score. Comments in `assignment.toml` do not.
///
/// Unlike the key in the results, it needs no sandbox and no compiler, so `export` can work it out on any machine.
pub(super) fn assignment_files_key(assignment: &Assignment) -> Result<String> {
    let (root, build) = (&assignment.root, &assignment.build);
    let mut paths: Vec<PathBuf> = vec![root.join("cases")];
    for case in assignment.cases.keys() {
        paths.extend(assignment.recorded_from(case).map(|from| assignment.snapshot_path(case, from)));
    }
    paths.extend([&build.supply, &build.replace, &build.driver].into_iter().flatten().map(|path| root.join(path)));
    if let Some(referee) = &assignment.referee {
        paths.extend(referee.source.iter().map(|source| assignment.path(source)));
        let words = referee.command.iter().flatten().map(|word| root.join(word));
        paths.extend(words.filter(|path| path.starts_with(root) && path.is_file()));
    }
    let ways = assignment.dialogue.iter().flat_map(|dialogue| &dialogue.goals).flat_map(|goal| &goal.ways);
    paths.extend(ways.flat_map(|way| way.files.values()).map(|name| assignment.path(name)));

    let settings = assignment.text.parse::<toml::Table>().ok();
    let mut key = Key::default().value(&settings).files(&assignment.shared_files).part(outside::key(assignment)?);
    for path in paths.iter().filter(|path| path.exists()) {
        key = key.files(&files::read(path)?);
    }
    Ok(key.finish())
}

fn class_change(
    dir: &Path,
    origin: &Origin,
    assignment: &Result<Assignment>,
    results: &Results,
    only: Option<&str>,
) -> Result<Option<String>> {
    let (request, _) = origin::recall(&origin.request(dir))?;
    let listed = list_class(&request)?;
    let expected_names = assignment.as_ref().map_err(Error::clone)?.build.expected_names();
    let is_wanted = |id: &str| only.is_none_or(|only| only == id);

    let graded = results.submissions.iter().filter(|result| result.status != Status::Missing && is_wanted(&result.id));
    let mut graded: HashMap<&str, &Submission> = graded.map(|result| (result.id.as_str(), result)).collect();
    let entries = request.own_part(&listed.entries).into_iter().filter(|entry| is_wanted(&entry.id));
    let pairs: Vec<(&Entry, Option<&Submission>)> = entries.map(|entry| (entry, graded.remove(&*entry.id))).collect();
    let changed_id = |(entry, result): &(&Entry, Option<&Submission>)| {
        let is_current = result.map_or(Ok(false), |result| is_result_of(result, entry, &expected_names))?;
        Ok((!is_current).then(|| entry.id.clone()))
    };
    let changed: Vec<Option<String>> = pairs.par_iter().map(changed_id).collect::<Result<_>>()?;

    let mut ids: BTreeSet<String> = changed.into_iter().flatten().collect();
    // What is left in `graded` is no longer in the class.
    ids.extend(graded.into_keys().map(String::from));
    let absent = |missing: &[Missing]| BTreeSet::from_iter(missing.iter().map(|student| student.called().to_owned()));
    ids.extend(
        absent(&listed.missing).symmetric_difference(&absent(&results.missing)).filter(|id| is_wanted(id)).cloned(),
    );
    if ids.is_empty() {
        return Ok(None);
    }
    let class = &origin.class;
    Ok(Some(format!("the class {} or its roster ({})", class.display(), escape::first_few(&Vec::from_iter(ids), 10))))
}

/// Whether `entry` still has the attempts, the times and the files that `result` was graded from.
fn is_result_of(result: &Submission, entry: &Entry, expected_names: &[String]) -> Result<bool> {
    let attempts = entry.attempts();
    if attempts.len() != result.attempts.len().max(1) {
        return Ok(false);
    }
    let counted = attempts[result.attempt_index()];
    Ok(counted.student == result.student && counted.open(expected_names)?.files_key() == result.files_key)
}
