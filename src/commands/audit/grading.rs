//! Grades one fault, and stops at the first case that costs points.

use std::collections::BTreeMap;
use std::path::Path;
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};

use super::Fault;
use crate::build::Program;
use crate::grade::Grader;
use crate::grade::mutation::switched::SWITCH_VARIABLE;
use crate::grade::score::{self, Evidence};
use crate::model::assignment::{Case, Limits};
use crate::model::results::{Detail, Status};
use crate::model::transcript::{Ending, Limit, Transcript};
use crate::play::Stage;
use crate::support::error::{Error, Result};
use crate::support::files::{self, Files, Key};

/// A fault that takes this many times the model solution's CPU time or output is assumed to loop for ever.
const LIMIT_FACTOR: u32 = 10;
const LEAST_SECONDS: f64 = 0.2;
const LEAST_OUTPUT_KB: u64 = 64;

/// What became of a fault.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub enum FaultStatus {
    /// The fault lost points. This names the case that caught it, or is `None` if a check of the source or the build
    /// did.
    Caught(Option<String>),
    /// The fault kept full marks. This names the first case in which its output differs from the model solution's, if
    /// there is one.
    Survived(Option<String>),
    DoesNotBuild,
    /// It builds to the very same program.
    SameProgram,
}

impl FaultStatus {
    pub fn survived(&self) -> bool {
        matches!(self, Self::Survived(_))
    }
}

/// What one try of a fault showed.
pub(super) struct Outcome {
    pub status: FaultStatus,
    /// A wall-clock timeout decided it, so it must not be cached.
    pub unstable: bool,
}

impl From<FaultStatus> for Outcome {
    fn from(status: FaultStatus) -> Self {
        Self { status, unstable: false }
    }
}

/// Grades faults, under limits that come from the model solution's own runs.
pub(super) struct FaultGrader<'a> {
    grader: &'a Grader,
    model: &'a Files,
    /// The graded cases, shortest first, each with the key of the model solution's output.
    cases: Vec<(&'a Case, String)>,
    limits: Limits,
    built: String,
}

impl<'a> FaultGrader<'a> {
    pub fn new(grader: &'a Grader, model: &'a Files, program: &Program) -> Result<Self> {
        let (stage, session) = (grader.stage(program, &[]), grader.session(None)?);
        let (mut cases, mut slowest, mut longest) = (Vec::new(), Duration::ZERO, 0);
        for case in grader.assignment.graded_cases() {
            let started = Instant::now();
            let transcript = session.play(&stage, case)?;
            slowest = slowest.max(started.elapsed());
            longest =
                longest.max(transcript.turns.iter().map(|turn| (turn.output.len() + turn.errors.len()) as u64).sum());
            cases.push((transcript.turns.len(), case, output_key(&transcript)));
        }
        cases.sort_by_key(|(turns, _, _)| *turns);
        let full = &grader.assignment.limits;
        let limits = Limits {
            cpu_seconds: (slowest * LIMIT_FACTOR).as_secs_f64().max(LEAST_SECONDS).min(full.cpu_seconds),
            output_kb: ((longest * u64::from(LIMIT_FACTOR)) >> 10).max(LEAST_OUTPUT_KB).min(full.output_kb),
            ..full.clone()
        };
        let cases = cases.into_iter().map(|(_, case, output)| (case, output)).collect();
        Ok(Self { grader, model, cases, limits, built: built_key(grader, program)? })
    }

    /// Grades one fault, playing the `likely` cases first. `combined` is a program that contains many faults, with the
    /// switch number of this one.
    pub fn outcome(&self, fault: &Fault, combined: Option<(&Program, usize)>, likely: &[String]) -> Result<Outcome> {
        let in_batch = match combined.map(|(program, number)| self.play(program, Some(number), likely)).transpose()? {
            Some(caught) if !caught.status.survived() => return Ok(caught),
            other => other,
        };
        // A fault that is not caught in a batch is built alone before it counts as a survivor.
        let files = fault.apply(self.model);
        let Ok(program) = self.grader.build(&files)?.program else { return Ok(FaultStatus::DoesNotBuild.into()) };
        if built_key(self.grader, &program)? == self.built {
            return Ok(FaultStatus::SameProgram.into());
        }
        let played = in_batch.map_or_else(|| self.play(&program, None, likely), Ok)?;
        let looks_beyond_runs = || self.grader.assignment.criteria().any(|(_, criterion)| !criterion.check.is_played());
        if !played.status.survived() || combined.is_none() && !looks_beyond_runs() {
            return Ok(played);
        }
        let Detail { result, unstable, .. } = graded(self.grader, &files)?;
        if self.grader.has_full_marks(&result) {
            return Ok(played);
        }
        Ok(Outcome { status: FaultStatus::Caught(result.failed_cases.into_iter().next()), unstable })
    }

    /// Plays cases until one costs points. `number` chooses a fault of a combined program.
    pub fn play(&self, program: &Program, number: Option<usize>, likely: &[String]) -> Result<Outcome> {
        let stage = Stage { limits: &self.limits, ..self.grader.stage(program, &[]) };
        let session = self.grader.session(None)?;
        let mut order: Vec<&(&Case, String)> = self.cases.iter().collect();
        order.sort_by_cached_key(|(case, _)| likely.iter().position(|name| *name == case.name).unwrap_or(usize::MAX));
        let mut differs = None;
        for (case, model_output) in order {
            let mut case = Case::clone(case);
            case.settings.env.extend(number.map(|number| (SWITCH_VARIABLE.to_owned(), number.to_string())));
            let transcript = session.play(&stage, &case)?;
            if differs.is_none() && output_key(&transcript) != *model_output {
                differs = Some(case.name.clone());
            }
            let unstable = transcript.ending == Ending::Stopped(Limit::Wall);
            if costs_points(self.grader, &case.name, transcript) {
                return Ok(Outcome { status: FaultStatus::Caught(Some(case.name)), unstable });
            }
        }
        Ok(FaultStatus::Survived(differs).into())
    }
}

/// Whether one run is enough to miss full marks.
pub(super) fn costs_points(grader: &Grader, case: &str, transcript: Transcript) -> bool {
    let compared = grader.comparer().compare(&grader.assignment, case, transcript);
    let evidence = Evidence { cases: BTreeMap::from([(case.to_owned(), compared)]), ..Evidence::default() };
    !grader.has_full_marks(&score::at_best(&grader.assignment, &evidence))
}

/// Grades a submission in full. A fault of the grader ends the audit, since it shows nothing about the rubric.
pub(crate) fn graded(grader: &Grader, files: &Files) -> Result<Detail> {
    let detail = grader.grade(files);
    match detail.result.status {
        Status::GraderError => Err(Error::grader(detail.result.reason.unwrap_or_default())),
        _ => Ok(detail),
    }
}

fn output_key(transcript: &Transcript) -> String {
    transcript.turns.iter().fold(Key::default(), |key, turn| key.part(&turn.output).part(&turn.errors)).finish()
}

/// A key of everything that a build produced: the files that the program runs from the cache, and those copied into its
/// folder.
fn built_key(grader: &Grader, program: &Program) -> Result<String> {
    let readable = program.launch(Path::new(""), 0).readable;
    let mut made = readable.iter().filter(|path| path.starts_with(grader.cache.path()));
    made.try_fold(Key::default().files(program.data_files()), |key, path| Ok(key.files(&files::read(path)?)))
        .map(|key| key.finish())
}
