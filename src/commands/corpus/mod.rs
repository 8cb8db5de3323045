//! Grades a corpus: a folder of exercises whose sample programs are labelled right or wrong.
//!
//! It shows how fair the judge is, and whose score a change to it moves. CONTRIBUTING.md describes the layout.

mod exercise;
mod fairness;
mod report;
mod runs;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

pub use report::Report;

use crate::course::class::{self, Request};
use crate::model::load::corpus::Verdict;
use crate::model::load::corpus::labels::{self, FULL_MARKS, Label};
use crate::model::points::Points;
use crate::model::results::Results;
use crate::sandbox::Sandbox;
use crate::support::error::{Context, Error, Result};
use crate::support::sync::lock;
use exercise::Exercise;

pub struct Options {
    /// If there are any, only exercises whose names contain one of these texts are graded.
    pub only: Vec<String>,
    /// Each exercise's results are written to the folder of its name in here.
    pub out: Option<PathBuf>,
    /// The `out` of an earlier run.
    pub earlier: Option<PathBuf>,
    /// Nothing is graded. What the programs print is stored in each exercise's folder.
    pub store_runs: bool,
    /// How many programs run at once.
    pub jobs: Option<usize>,
}

struct GradedSample {
    name: String,
    label: Label,
    verdict: Verdict,
}

#[derive(Default)]
struct GradedExercise {
    name: String,
    samples: Vec<GradedSample>,
    /// The percentage of a program that loses the share for wording and nothing else: 90 by default.
    score_with_other_wording: Points,
    /// How many different questions its samples raise.
    questions: usize,
    /// The verdicts of the earlier run, by sample.
    earlier: BTreeMap<String, Verdict>,
}

/// Grades every exercise in or below `corpus`. `progress` is told the number of exercises whenever one is done.
pub fn run(corpus: &Path, options: &Options, progress: &(dyn Fn(usize) + Sync)) -> Result<Report> {
    let mut exercises = exercise::find(corpus)?;
    let is_chosen = |exercise: &Exercise| options.only.iter().any(|text| exercise.name.contains(text));
    exercises.retain(|exercise| options.only.is_empty() || is_chosen(exercise));
    if exercises.is_empty() {
        return Err(Error::input(format!("no exercise in {} matches --only", corpus.display()))
            .help("give it a part of an exercise's path within that folder"));
    }
    if let Some(earlier) = &options.earlier
        && !exercises.iter().any(|exercise| has_results(&earlier.join(&exercise.name)))
    {
        return Err(Error::input(format!("{} holds no results for these exercises", earlier.display()))
            .help("name the folder that `framegrade corpus` was given as --out, for the same corpus"));
    }

    // Most exercises have only a few samples, so the jobs are spread over exercises first.
    let jobs = match options.jobs {
        Some(jobs) => jobs,
        None => Sandbox::detect()?.busy_jobs(),
    };
    let at_once = jobs.min(exercises.len());
    let next = Mutex::new(exercises.iter());
    let take = || lock(&next).next();
    let work = || -> Result<Vec<GradedExercise>> {
        let grade_one = |exercise: &Exercise| {
            let graded = grade(exercise, options, jobs / at_once);
            progress(exercises.len());
            graded.map_err(|error| error.within(&format!("the exercise `{}`", exercise.name)))
        };
        std::iter::from_fn(take).map(grade_one).collect()
    };
    let pool = rayon::ThreadPoolBuilder::new().num_threads(at_once).build().doing("start threads")?;
    let mut graded = Vec::new();
    for of_thread in pool.broadcast(|_| work()) {
        graded.extend(of_thread?);
    }
    graded.sort_by(|a, b| a.name.cmp(&b.name));
    Ok(Report { exercises: graded, has_earlier: options.earlier.is_some() })
}

fn has_results(folder: &Path) -> bool {
    folder.join("results.json").is_file()
}

/// Grades the samples of one exercise as a class, just as `framegrade grade --scores-only` would.
fn grade(exercise: &Exercise, options: &Options, jobs: usize) -> Result<GradedExercise> {
    // These are read first, since `--out` may name the same folder.
    let earlier = match options.earlier.as_ref().map(|earlier| earlier.join(&exercise.name)) {
        Some(folder) if has_results(&folder) => verdicts(&class::read_results(&folder)?),
        _ => BTreeMap::new(),
    };
    let scratch = tempfile::tempdir().doing("make a temporary folder")?;
    let mut grader = exercise.grader(&scratch.path().join("assignment"))?.scores_only(true);
    if options.store_runs {
        return runs::store(exercise, &grader)
            .map(|()| GradedExercise { name: exercise.name.clone(), ..Default::default() });
    }
    let request = Request {
        class: exercise.samples(),
        out: options.out.as_ref().map_or_else(|| scratch.path().join("out"), |out| out.join(&exercise.name)),
        preview: options.out.is_none(),
        forget: true,
        jobs: Some(jobs),
        ..Request::default()
    };
    let results = class::grade(&mut grader, &request, &|_| ())?.results;
    if let Some(failed) = results.submissions.iter().find(|result| result.score.is_none()) {
        let reason = failed.reason.as_deref().unwrap_or_default();
        return Err(Error::grader(format!("the grader failed on the sample `{}`: {reason}", failed.id)));
    }

    exercise.labels.check_all_used(&results.submissions.iter().map(|result| &*result.id).collect::<Vec<_>>())?;
    let with_label = |(name, verdict): (String, Verdict)| {
        Ok(GradedSample { label: exercise.labels.of(&name)?.clone(), name, verdict })
    };
    Ok(GradedExercise {
        name: exercise.name.clone(),
        samples: verdicts(&results).into_iter().map(with_label).collect::<Result<_>>()?,
        score_with_other_wording: FULL_MARKS - grader.assignment.wording_cost(FULL_MARKS),
        questions: crate::report::questions::open(&results.submissions).len(),
        earlier,
    })
}

fn verdicts(results: &Results) -> BTreeMap<String, Verdict> {
    results.submissions.iter().map(|result| (result.id.clone(), Verdict::of(result, results.max_score))).collect()
}
