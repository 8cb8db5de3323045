//! One run over a class. It finds the new and changed submissions, grades them on all cores, and stores the results.

use std::collections::{HashMap, VecDeque};
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, OnceLock};

use rayon::prelude::*;

use super::folder::{self, Folder, FolderUse, PROGRAM};
use super::student::{EntryGrader, EntryKeys, guarded};
use super::{Origin, Outcome, Progress, Request, comments, empty_results, merge, origin, outdated};
use crate::course::intake::{self, Entry};
use crate::course::policy::{self, ClassContext, Policy, PolicyFiles};
use crate::course::starter_files::StarterFiles;
use crate::grade::Grader;
use crate::model::results::{Ignored, Missing, Results, Shard, Status, Submission};
use crate::support::error::{Context, Error, Result};
use crate::support::files::Key;
use crate::support::sync::lock;

/// Who is in a class, according to the download, the roster and the policy's `[[added]]` work.
pub(super) struct ListedClass {
    pub entries: Vec<Entry>,
    pub missing: Vec<Missing>,
    ignored: Vec<Ignored>,
    /// About submissions that do not match the roster.
    warnings: Vec<String>,
    policy_path: PathBuf,
}

/// Lists the class of `request`. No submission is read yet.
pub(super) fn list_class(request: &Request) -> Result<ListedClass> {
    let policy_path = policy_path(request)?;
    let mut class = intake::class_without(&request.class, &own_files(request, &policy_path)?)?;
    let (missing, warnings) =
        policy::enrol(&policy_path, request.draft.as_deref(), request.roster.as_deref(), &mut class)?;
    Ok(ListedClass { entries: class.entries, missing, ignored: class.ignored, warnings, policy_path })
}

/// Grades a class.
///
/// The scores are committed and reported as soon as all are known. The run then unlocks the output folder, so that
/// others such as the desk can use it. Meanwhile it looks for the source lines of mistakes and for repairs, and it
/// commits those at the end.
///
/// Each student's files are staged as soon as that student is graded, so a run that was stopped can resume. The
/// policy's answers are added to `grader.answers`.
pub fn grade(grader: &mut Grader, request: &Request, tell: &(dyn Fn(Progress) + Sync)) -> Result<Outcome> {
    let mut results = empty_results(grader);
    let assignment_files_key = outdated::assignment_files_key(&grader.assignment)?;
    let open = || Folder::open(&request.out, &grader.assignment.name, FolderUse::Class, tell);
    // Another run that holds the folder may change its stored policy or roster, so take the lock before reading them. A
    // new folder is created later, once the request is known to be valid.
    let opened = (!request.preview && folder::holds_a_class(&request.out)).then(open).transpose()?;
    let (request, recalled) = origin::recall(request)?;
    let request = &request;
    // The stamp comes first, so that work which arrives while the class is read changes it.
    let class_stamp =
        outdated::class_stamp(&request.class, request.roster.as_deref(), &PolicyFiles::read(&policy_path(request)?)?);
    let class = list_class(request)?;
    let policy_path = class.policy_path;
    (results.missing, results.ignored) = (class.missing, class.ignored);
    check_confinement(grader, request)?;

    let (folder, earlier) = if request.preview {
        (None, folder::earlier(&request.out, &results.assignment)?)
    } else {
        let (folder, earlier) = opened.map_or_else(open, Ok)?;
        (Some(folder), earlier)
    };
    if request.shard.is_some() && earlier.as_ref().is_some_and(|earlier| earlier.shard.is_none()) {
        return Err(Error::input(format!(
            "{} holds a whole class, which a shard would replace",
            request.out.display()
        ))
        .help("give each shard a folder of its own, then join them with `framegrade merge`"));
    }
    let mut policy = load_policy(grader, &policy_path, request.draft.as_deref(), &results, &class.entries)?;
    grader.answers = policy.answers_over(std::mem::take(&mut grader.answers));
    let grader = &*grader;
    policy.check_attempts(&class.entries)?;
    policy.pin_missing(&results.missing);
    policy.apply_to_class(&mut results);
    let now = jiff::Timestamp::now();
    policy.release(&mut results.rubric, now);
    let entries = request.own_part(&class.entries);
    let mut origin = Origin::of(grader, request, policy.runs_key(now), assignment_files_key);
    origin.class_stamp = class_stamp;
    let policy_key = policy.own_key.clone();
    let commit = |folder: &Folder, results: &Results, earlier: Option<&Results>| {
        folder.put_origin(Some(&origin))?;
        folder.put_policy_key(&policy_key)?;
        folder.commit(results, earlier)
    };
    if folder.is_some() {
        let mut commented =
            earlier.iter().flat_map(|earlier| &earlier.submissions).filter(|one| policy.has_line_comments(&one.id));
        commented.try_for_each(|result| comments::keep_sources(&request.out, result))?;
    }

    let given = StarterFiles::of(&grader.assignment);
    let run = ClassRun { grader, given, course: results.clone(), entries, out: &request.out, tell };
    let pool = rayon::ThreadPoolBuilder::new()
        .num_threads(request.jobs.unwrap_or_else(|| grader.sandbox.busy_jobs()))
        .build()
        .doing("start threads")?;
    let students = class.entries.iter().map(|entry| (entry.id.as_str(), &entry.student));
    let mut warnings =
        Vec::from_iter(students_copy(grader).into_iter().chain(class.warnings).chain(policy.warnings(students)));
    let mut scored = pool.install(|| run.score(folder.as_ref(), earlier.as_ref(), &mut policy, &mut warnings))?;
    results.submissions = std::mem::take(&mut scored.submissions);
    // A shard is of no use until it is merged, so it commits only when all is done.
    if let Some(folder) = folder.as_ref().filter(|_| request.shard.is_some()) {
        tell(Progress::Diagnosing(scored.undiagnosed.len()));
        pool.install(|| run.add_diagnoses(folder, &policy, &scored, &mut results.submissions, tell))?;
        scored.undiagnosed.clear();
    }
    warnings.extend(policy.unread_warnings(&request.out, &results.rubric));
    warnings.extend(earlier.as_ref().and_then(|earlier| lost_decisions(earlier, &policy_path, request)));
    let idle_rulings = policy.unused_rulings(&results.submissions);
    if let Some((index, count)) = request.shard {
        let class_key = merge::class_key(&class.entries, &results, &policy.key);
        results.shard = Some(Shard { index, count, class_key, warnings: warnings.clone(), idle_rulings });
    } else {
        warnings.extend(idle_rulings.into_iter().flatten());
        super::attempts::correct_ignored(&mut results);
    }
    if let Some(folder) = &folder {
        commit(folder, &results, earlier.as_ref())?;
    }
    let version = || (Origin::version(&request.out), origin::applied_policy(&request.out));
    let goes_on = !scored.undiagnosed.is_empty() && !request.preview && !request.stops_at_scores;
    let (committed, _mark) = (version(), goes_on.then(|| folder::mark_diagnosing(&request.out)));
    if folder.is_some() {
        folder::note_undiagnosed(&request.out, !scored.undiagnosed.is_empty());
    }
    drop(folder);
    let mut outcome = Outcome { results, earlier, warnings, recalled, undiagnosed: scored.undiagnosed.len() };
    tell(Progress::Scored(&outcome));

    if goes_on {
        pool.install(|| run.diagnose(&policy, &scored));
        let (folder, stored) = Folder::open(&request.out, &grader.assignment.name, FolderUse::Class, tell)?;
        if version() == committed {
            pool.install(|| run.add_diagnoses(&folder, &policy, &scored, &mut outcome.results.submissions, &|_| ()))?;
            commit(&folder, &outcome.results, stored.as_ref())?;
            folder::note_undiagnosed(&request.out, false);
        } else {
            // The desk or another run has written to the folder in the meantime. Grade again with the settings of that
            // run. The diagnoses are in the cache by now, so they are not searched for again.
            drop(folder);
            let origin = Origin::require(&request.out)?;
            let request = Request { jobs: request.jobs, ..origin.request(&request.out) };
            outcome.results = grade(&mut origin.grader()?, &request, &|_| ())?.results;
        }
        outcome.undiagnosed = 0;
    }
    if let Err(error) = grader.cache.trim() {
        tell(Progress::Warning(&error.to_string()));
    }
    Ok(outcome)
}

/// A warning if the `earlier` results had a policy, and this run has none at all.
fn lost_decisions(earlier: &Results, policy_path: &Path, request: &Request) -> Option<String> {
    let had = earlier.submissions.iter().any(|submission| !submission.adjustments.is_empty());
    let has = policy_path.exists() || policy_path.with_file_name(policy::SHEET_NAME).exists();
    (had && !has && !request.forget).then(|| {
        "the last run had a policy and this one has none, so its decisions are gone; name it with --policy".into()
    })
}

/// A warning if the assignment is the copy that `publish` makes, and lacks the cases of a hidden item.
fn students_copy(grader: &Grader) -> Option<String> {
    let assignment = &grader.assignment;
    let lacks_cases = assignment.reference.is_none() && assignment.items.iter().any(|item| item.hidden && item.by_hand);
    lacks_cases.then(|| {
        format!("{} is the students' copy, which cannot grade its hidden items; use your own", assignment.called)
    })
}

fn policy_path(request: &Request) -> Result<PathBuf> {
    let Some(named) = &request.policy else { return Ok(request.out.join(policy::FILE_NAME)) };
    if !fs::metadata(named).reading(named)?.is_file() {
        return Err(Error::input(format!("{} is not a file", named.display())).help("give --policy the TOML file"));
    }
    let used = [named.clone(), named.with_file_name(policy::SHEET_NAME)];
    for (used, own) in used.iter().zip([policy::FILE_NAME, policy::SHEET_NAME].map(|name| request.out.join(name))) {
        if own.exists() && fs::read(&own).ok() != fs::read(used).ok() {
            return Err(Error::input(format!(
                "with --policy {}, {} would not be used",
                named.display(),
                own.display()
            ))
            .help(format!("move what it says to {}, or use it alone: give --forget and no --policy", used.display())));
        }
    }
    Ok(named.clone())
}

/// The instructor's files and framegrade's own. These are not submissions, even if they lie in the class's folder.
fn own_files(request: &Request, policy_path: &Path) -> Result<Vec<PathBuf>> {
    let class = fs::canonicalize(&request.class).reading(&request.class)?;
    let out = fs::canonicalize(&request.out).ok();
    if out.as_ref() == Some(&class) {
        return Err(Error::input("the class and the output folder are the same").help("give --out a folder of its own"));
    }
    let mut own: Vec<PathBuf> = policy::files(policy_path)?.into_iter().chain(request.roster.clone()).collect();
    own.extend(out);
    own = own.iter().filter_map(|path| fs::canonicalize(path).ok()).collect();
    let children = fs::read_dir(&class).into_iter().flatten().flatten().map(|child| child.path());
    let wanted =
        std::path::absolute(&request.out).ok().and_then(|out| out.ancestors().find_map(|a| a.canonicalize().ok()));
    let wholly_own: Vec<PathBuf> = children.filter(|child| holds_only(child, &own, wanted.as_deref())).collect();
    Ok([own, wholly_own].concat())
}

/// Whether `folder` holds only `own` files and output folders, and so is no submission. An empty folder counts only if
/// it is the `wanted` output folder.
fn holds_only(folder: &Path, own: &[PathBuf], wanted: Option<&Path>) -> bool {
    let is_own = |path: &Path| own.iter().any(|own| own == path) || folder::holds_a_class(path);
    let mut children = fs::read_dir(folder).into_iter().flatten().flatten().map(|child| child.path()).peekable();
    is_own(folder) || (children.peek().is_some() || wanted == Some(folder)) && children.all(|child| is_own(&child))
}

fn check_confinement(grader: &Grader, request: &Request) -> Result<()> {
    let assignment = &grader.assignment;
    let secrets = [&assignment.root, &assignment.snapshots_folder(), &request.class, &request.out, grader.cache.path()];
    let exposed = if request.unconfined { Vec::new() } else { grader.sandbox.exposed(&secrets) };
    let Some(exposed) = exposed.first() else { return Ok(()) };
    Err(Error::grader(format!("on this machine, the students' programs could read {}", exposed.display()))
        .help("`framegrade doctor` says why and what to change; if you trust these programs, add --unsafe-unconfined"))
}

fn load_policy(
    grader: &Grader,
    path: &Path,
    draft: Option<&str>,
    results: &Results,
    entries: &[Entry],
) -> Result<Policy> {
    let check_dialect = |table: &toml::Table| grader.session(Some(table)).map(drop);
    let course =
        ClassContext::of(results, entries.iter().map(|entry| (entry.id.as_str(), &entry.student)), &check_dialect);
    Policy::load(path, draft, &course)
}

struct ClassRun<'a> {
    grader: &'a Grader,
    given: StarterFiles,
    /// The class's results, with their list of submissions emptied.
    course: Results,
    entries: Vec<&'a Entry>,
    out: &'a Path,
    tell: &'a (dyn Fn(Progress) + Sync),
}

/// A class whose scores are known.
struct Scored {
    submissions: Vec<Submission>,
    /// For each entry, a key of everything except its own files that can change its result or its pages.
    settings: Vec<Key>,
    /// The entries whose lines and repairs are yet to be looked for.
    undiagnosed: Vec<usize>,
}

/// The key of all that an entry's result and pages are made from, if that can be known.
fn inputs(settings: &Key, keys: &EntryKeys) -> Option<String> {
    keys.all.as_ref().map(|all| settings.clone().part(all).finish())
}

/// Orders the entries to be diagnosed. Each is given as whether it has full marks, and its index.
///
/// The first entry with full marks generates the inputs for the counterexample search, and the others with full marks
/// must wait for those. So one such entry goes first. The entries that lost points come next, and keep the other cores
/// busy.
fn in_order_of_work(mut entries: Vec<(bool, usize)>) -> Vec<usize> {
    entries.sort_unstable();
    let moved = usize::from(entries.last().is_some_and(|(has_full_marks, _)| *has_full_marks));
    entries.rotate_right(moved);
    entries.into_iter().map(|(_, at)| at).collect()
}

impl ClassRun<'_> {
    fn entry_grader<'a>(&'a self, policy: &'a Policy, diagnoses: bool) -> EntryGrader<'a> {
        let Self { grader, given, course, out, .. } = self;
        EntryGrader { grader, given, policy, rubric: &course.rubric, out, diagnoses }
    }

    /// Scores every entry, and stages its files in `folder`. In a preview, `folder` is `None`.
    fn score(
        &self,
        folder: Option<&Folder>,
        earlier: Option<&Results>,
        policy: &mut Policy,
        warnings: &mut Vec<String>,
    ) -> Result<Scored> {
        let entries = &self.entries;
        let keys: Vec<EntryKeys> =
            entries.par_iter().map(|entry| self.entry_grader(policy, false).keys(entry)).collect();
        let settings = self.settings(earlier, &keys, policy);
        let entry_grader = self.entry_grader(policy, false);
        let done = |(at, entry): (usize, &&Entry)| folder?.done(&entry.id, &inputs(&settings[at], &keys[at])?);
        let mut results: Vec<Option<Submission>> = entries.par_iter().enumerate().map(done).collect();

        let todo: Vec<usize> = (0..entries.len()).filter(|&at| results[at].is_none()).collect();
        (self.tell)(Progress::Started(todo.len()));
        let new: Vec<&Entry> = todo
            .par_iter()
            .map(|&at| entry_grader.likely_attempt(entries[at]))
            .filter(|entry| entry_grader.needs_building(entry))
            .collect();
        let (queue, ahead, verdict) = (Mutex::new(VecDeque::from(todo)), Mutex::new(new), OnceLock::new());
        let undiagnosed = Mutex::new(Vec::new());
        let grade = |at: usize| {
            let (detail, keys) = entry_grader.grade_entry(entries[at]);
            // An entry has no key while its lines and repairs are still to be found. Its status cannot show that, since
            // the policy may have changed it.
            let is_sound = !detail.unstable && detail.result.status != Status::GraderError;
            lock(&undiagnosed)
                .extend((keys.all.is_none() && is_sound).then(|| (self.grader.would_search(&detail), at)));
            folder
                .map(|folder| folder.put(&self.course, &detail, inputs(&settings[at], &keys).as_deref()))
                .transpose()?;
            (self.tell)(Progress::OneDone);
            Ok((at, detail.result))
        };
        let has_work = !lock(&queue).is_empty();
        let check = || -> Result<Option<String>> {
            if has_work {
                self.grader.builder.require(&self.grader.assignment.build)?;
                self.grader.check_model()?;
                self.grader.comparer().remember();
            }
            let forgotten = folder.and_then(|_| policy.remember().err());
            Ok(forgotten.map(|error| {
                format!("overrides without `files` may not be flagged when a submission changes: {error}")
            }))
        };
        let generous = Mutex::new(None);
        // No submission runs before the model solution has passed. While thread 0 checks that, the other threads build
        // submissions from the end of the queue.
        let graded = rayon::broadcast(|thread| {
            if thread.index() == 0 {
                let _ = verdict.set(guarded(check));
            }
            while let Some(entry) = verdict.get().is_none().then(|| lock(&ahead).pop()).flatten() {
                entry_grader.build(entry);
            }
            verdict.wait().clone()?;
            if thread.index() == 0 && has_work {
                // A fault of the grader is ignored here. The students' programs will meet it too, and their results
                // report it.
                *lock(&generous) = guarded(|| self.grader.check_empty_program()).unwrap_or_default();
            }
            std::iter::from_fn(|| lock(&queue).pop_front())
                .map(grade)
                .collect::<Result<Vec<_>>>()
                .inspect_err(|_| lock(&queue).clear())
        });
        for (at, result) in graded.into_iter().collect::<Result<Vec<_>>>()?.into_iter().flatten() {
            results[at] = Some(result);
        }
        warnings.extend(verdict.into_inner().transpose()?.flatten());
        warnings.extend(lock(&generous).take());
        let undiagnosed = in_order_of_work(std::mem::take(&mut *lock(&undiagnosed)));
        Ok(Scored { submissions: results.into_iter().flatten().collect(), settings, undiagnosed })
    }

    /// Looks for the source lines of mistakes and for repairs. The findings go only into the cache, so the output
    /// folder need not be locked.
    fn diagnose(&self, policy: &Policy, scored: &Scored) {
        (self.tell)(Progress::Diagnosing(scored.undiagnosed.len()));
        let entry_grader = self.entry_grader(policy, true);
        scored.undiagnosed.iter().par_bridge().for_each(|&at| {
            entry_grader.grade_entry(self.entries[at]);
            (self.tell)(Progress::OneDone);
        });
    }

    /// Adds source lines and repairs to `submissions`, and stages their files. Any that are not in the cache are
    /// searched for now.
    fn add_diagnoses(
        &self,
        folder: &Folder,
        policy: &Policy,
        scored: &Scored,
        submissions: &mut [Submission],
        tell: &(dyn Fn(Progress) + Sync),
    ) -> Result<()> {
        let entry_grader = self.entry_grader(policy, true);
        let diagnosed = scored.undiagnosed.par_iter().with_max_len(1).map(|&at| {
            let (detail, keys) = entry_grader.grade_entry(self.entries[at]);
            folder.put(&self.course, &detail, inputs(&scored.settings[at], &keys).as_deref())?;
            tell(Progress::OneDone);
            Ok((at, detail.result))
        });
        diagnosed.collect::<Result<Vec<_>>>()?.into_iter().for_each(|(at, result)| submissions[at] = result);
        Ok(())
    }

    /// See [`Scored::settings`].
    fn settings(&self, earlier: Option<&Results>, keys: &[EntryKeys], policy: &mut Policy) -> Vec<Key> {
        let earlier = earlier.into_iter().flat_map(|earlier| &earlier.submissions);
        let earlier: HashMap<&str, &String> = earlier.map(|s| (s.id.as_str(), &s.files_key)).collect();
        let Results { assignment, title, rubric, .. } = &self.course;
        let common = Key::default()
            .part(PROGRAM)
            .value(&(assignment, title, rubric, self.given.key(), self.grader.diagnoses, &self.grader.answers))
            .value(&self.grader.further_key())
            .finish();
        let each = self.entries.iter().zip(keys).map(|(entry, keys)| {
            // Tie a new decision to the files of the earlier results, since those are what its author saw.
            let seen = earlier.get(entry.id.as_str()).copied().filter(|key| !key.is_empty()).unwrap_or(&keys.files);
            Key::default().part(&common).part(policy.pin(&entry.id, seen))
        });
        each.collect()
    }
}
