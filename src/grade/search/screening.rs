//! Runs all further inputs in one process, for a program whose runtime is slow to start.
//!
//! Starting a JVM or Node for each input would take longer than all the grading did. A
//! [trial](crate::grade::mutation::job) replaces a real run only if it shows no difference, so a counterexample is
//! always confirmed by a real run.

use crate::build::Build;
use crate::grade::Grader;
use crate::grade::cases::StandIns;
use crate::grade::mutation::job::{Job, JobTrial, Script, Trial};
use crate::grade::mutation::sites;
use crate::grade::mutation::switched::{self, Switching};
use crate::model::assignment::Case;
use crate::model::transcript::{Transcript, Turn};
use crate::support::error::Result;
use crate::support::files::Files;

/// If a trial prints more bytes than this, a real run is used instead.
const MOST_OUTPUT: usize = 10_000;

/// Transcripts from trials of the `named` cases, by name. A case has none if only a real run can show what it does.
pub fn stand_ins(
    grader: &Grader,
    files: &Files,
    build: &Build,
    named: impl Iterator<Item = String>,
) -> Result<StandIns> {
    let with_snapshot = |name| Some((grader.assignment.cases.get(&name)?, grader.snapshots.get(&name)?.first()?));
    let mut cases: Vec<(&Case, &Transcript)> = named.filter_map(with_snapshot).collect();
    // The trials of one process share its folder and its arguments.
    cases.retain(|(case, _)| !case.calls && case.files.is_empty() && case.written.is_empty());
    cases.retain(|(case, _)| case.settings.args.is_none() && !case.open_end);
    // A compiled program's runs cost less than a second build.
    let is_slow_to_start = build.language.is_some_and(|language| !language.has_sanitizers());
    let draws = build.program.as_ref().is_ok_and(|program| program.draws);
    let Some(&(first, _)) = cases.first().filter(|_| is_slow_to_start && !draws) else { return Ok(StandIns::new()) };

    let units = sites::parse(&build.sources);
    let Some(copy) = switched::build(grader, files, &units, &[], Switching::ByTrials)? else {
        return Ok(StandIns::new());
    };
    let most_steps = switched::of(&units).map_or(0, |switches| switches.steps_of_a_trace());
    let trial = |script| JobTrial { script, switches: [0, 0], most_steps, most_output: MOST_OUTPUT };
    let scripts = cases.iter().map(|(_, expected)| Script::of(&expected.turns)).collect();
    let job = Job { scripts, trials: (0..cases.len()).map(trial).collect(), traces: false };
    let trials = job.run(grader, &copy.program, &units, first)?;
    let stand_in =
        |((case, expected), trial): (&(&Case, &Transcript), _)| Some((case.name.clone(), transcript(trial, expected)?));
    Ok(cases.iter().zip(&trials).filter_map(stand_in).collect())
}

/// The transcript of a trial, if it read just what the reference did, and ended in the same way.
fn transcript(trial: &Trial, expected: &Transcript) -> Option<Transcript> {
    let is_alike = trial.ending == expected.ending && trial.reads.len() + 1 == expected.turns.len();
    let bounds: Vec<usize> = [&[0], &trial.reads[..], &[trial.output.len()]].concat();
    let turn = |(turn, bounds): (&Turn, &[usize])| {
        let output = trial.output.get(bounds[0]..bounds[1])?.into();
        Some(Turn { input: turn.input.clone(), step: turn.step, output, ..Turn::default() })
    };
    let turns = expected.turns.iter().zip(bounds.windows(2)).map(turn).collect::<Option<_>>()?;
    is_alike.then(|| Transcript::new(turns, trial.ending))
}
