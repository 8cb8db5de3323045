//! Tests the rubric itself: which faults of the model solution keep full marks, and whether the assignment is sound.

mod advice;
mod cache;
mod faults;
mod grading;
mod marks;
mod search;
mod stability;
mod text;

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use rayon::iter::{ParallelBridge, ParallelIterator};

pub use self::faults::Fault;
pub use self::grading::FaultStatus;
pub(crate) use self::grading::graded;
use self::marks::Marks;
pub use self::stability::Instability;
use crate::grade::Grader;
use crate::load;
use crate::model::results::Submission;
use crate::support::error::{Context, Result};
use crate::support::files::{self, Files};

/// How much of an audit is done.
#[derive(Debug, Clone, Default)]
pub struct Options {
    /// Try only this many faults.
    pub sample: Option<usize>,
    /// Chooses the sample, and the order in which faults are tried.
    pub seed: u64,
    /// Start no further fault after this long.
    pub time: Option<Duration>,
    /// How many programs run at once; 0 is one for each core.
    pub jobs: usize,
}

/// A callback that gets the name of the stage, how many of its items are done, and how many there are.
pub type Progress<'a> = &'a (dyn Fn(&'static str, usize, usize) + Sync);

/// What an audit found.
#[derive(Debug, Default)]
pub struct Report {
    /// If the reference is unstable in any case, nothing else is checked.
    pub unstable: Vec<Instability>,
    /// Each sample's name, and how its result differs from `samples.toml`, if it does.
    pub samples: Vec<(String, Option<String>)>,
    /// `None` if the model solution has no source in which faults can be made.
    pub faults: Option<Faults>,
    /// Sentences of advice, which do not fail the audit.
    pub advice: Vec<String>,
}

/// What became of the model solution's faults.
#[derive(Debug, Default)]
pub struct Faults {
    /// How many the model solution has.
    pub total: usize,
    /// How many were to be tried.
    pub chosen: usize,
    /// How many of `tried` an earlier audit had tried.
    pub resumed: usize,
    /// In the order of the source.
    pub tried: Vec<(Fault, FaultStatus)>,
    pub marks: Marks,
    /// The ids in `audit.toml` that belong to no fault.
    pub unknown: Vec<String>,
}

impl Faults {
    /// The faults that kept full marks and are not marked as harmless.
    pub fn survivors(&self) -> impl Iterator<Item = &(Fault, FaultStatus)> {
        let is_harmless = |fault: &Fault| self.marks.get(&fault.id).is_some_and(|mark| mark.is_harmless);
        self.tried.iter().filter(move |(fault, status)| status.survived() && !is_harmless(fault))
    }

    /// The survivors that are not marked as known holes either.
    pub fn unexplained(&self) -> impl Iterator<Item = &(Fault, FaultStatus)> {
        self.survivors().filter(|(fault, _)| !self.marks.contains_key(&fault.id))
    }
}

impl Report {
    /// Whether the reference is stable, the samples score as written, and no fault that was tried survived unmarked.
    pub fn passed(&self) -> bool {
        self.unstable.is_empty()
            && self.samples.iter().all(|(_, surprise)| surprise.is_none())
            && self.faults.iter().flat_map(Faults::unexplained).next().is_none()
    }
}

/// A fault that keeps full marks, as a submission.
#[derive(Debug, Clone)]
pub struct Survivor {
    pub fault: Fault,
    pub files: Files,
}

/// Audits the grader's assignment.
pub fn run(grader: &Grader, options: &Options, progress: Progress) -> Result<Report> {
    let workers = Workers::new(options, progress)?;
    let (samples, marks) = (load::samples::read(&grader.assignment)?, marks::read(&grader.assignment.root)?);
    let unstable = stability::check(grader, &workers)?;
    if !unstable.is_empty() {
        return Ok(Report { unstable, ..Report::default() });
    }
    grader.check_model()?;
    let results: Vec<Submission> =
        workers.map("samples", &samples, |sample| Ok(graded(grader, &sample.files()?)?.result))?;
    let faults = try_faults(grader, options, marks, &workers)?;
    let mut advice = advice::unearned_points(grader, &workers)?;
    advice.extend(advice::redundant_cases(&grader.assignment, faults.as_ref(), &results));
    let samples =
        samples.iter().zip(&results).map(|(sample, result)| (sample.name.to_string(), sample.surprise(result)));
    Ok(Report { unstable, samples: samples.collect(), faults, advice })
}

/// The faults that keep full marks and are not marked as harmless. Those that an audit has tried are not run again.
pub fn survivors(grader: &Grader, options: &Options, progress: Progress) -> Result<Vec<Survivor>> {
    grader.check_model()?;
    let faults = try_faults(grader, options, marks::read(&grader.assignment.root)?, &Workers::new(options, progress)?)?;
    let model = grader.model()?.unwrap_or_default();
    let surviving = faults.iter().flat_map(Faults::survivors);
    Ok(surviving.map(|(fault, _)| Survivor { fault: fault.clone(), files: fault.apply(&model) }).collect())
}

fn try_faults(grader: &Grader, options: &Options, marks: Marks, workers: &Workers) -> Result<Option<Faults>> {
    let Some(model) = grader.model()? else { return Ok(None) };
    let starter = grader.assignment.root.join("starter");
    let starter = if starter.is_dir() { files::read(&starter)? } else { Files::new() };
    let build = grader.build(&model)?;
    let all = faults::faults(&build.sources, &starter)?;
    let (Ok(program), false) = (&build.program, all.is_empty()) else { return Ok(None) };
    let ids: BTreeSet<&String> = all.iter().map(|fault| &fault.id).collect();
    let unknown = marks.keys().filter(|id| !ids.contains(id)).cloned().collect();
    Ok(Some(Faults { marks, unknown, ..search::run(grader, &model, &build.sources, program, &all, options, workers)? }))
}

/// The thread pool of an audit, which reports its progress.
struct Workers<'a> {
    pool: rayon::ThreadPool,
    progress: Progress<'a>,
}

impl<'a> Workers<'a> {
    fn new(options: &Options, progress: Progress<'a>) -> Result<Self> {
        Ok(Self {
            pool: rayon::ThreadPoolBuilder::new().num_threads(options.jobs).build().doing("start threads")?,
            progress,
        })
    }

    /// Runs `work` on each of `items` in parallel, starting them in order. Stops at the first error.
    fn map<T: Sync, R: Send>(
        &self,
        what: &'static str,
        items: &[T],
        work: impl Fn(&T) -> Result<R> + Sync,
    ) -> Result<Vec<R>> {
        let done = std::sync::atomic::AtomicUsize::new(0);
        (self.progress)(what, 0, items.len());
        let one = |(index, item)| {
            let result = work(item)?;
            (self.progress)(what, done.fetch_add(1, std::sync::atomic::Ordering::Relaxed) + 1, items.len());
            Ok((index, result))
        };
        let results: BTreeMap<usize, R> =
            self.pool.install(|| items.iter().enumerate().par_bridge().map(one).collect::<Result<_>>())?;
        Ok(results.into_values().collect())
    }
}
