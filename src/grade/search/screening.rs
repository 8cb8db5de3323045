//! Runs all further inputs of a program in one process.
//!
//! Starting the program for each input would take longer than all the grading did. A
//! [trial](crate::grade::mutation::job) replaces a real run only if it shows no difference, so a counterexample is
//! always confirmed by a real run. The reference's snapshots come from trials too, and are confirmed in the same way.

use super::inferred::{self, Spread};
use crate::build::Build;
use crate::grade::cases::StandIns;
use crate::grade::mutation::job::{Job, JobTrial, Script, Trial};
use crate::grade::mutation::sites;
use crate::grade::mutation::switched::{self, Switching};
use crate::grade::{Grader, Runner, end_of_input};
use crate::languages::syntax::Unit;
use crate::model::assignment::Case;
use crate::model::transcript::{Ending, Input, Transcript, Turn};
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
    cases.retain(|(case, _)| can_be_tried(case));
    let Some(&(first, _)) = cases.first() else { return Ok(StandIns::new()) };
    let scripts = cases.iter().map(|(_, expected)| Script::of(&expected.turns)).collect();
    let trials = run(grader, files, build, &sites::parse(&build.sources), first, scripts)?;
    let stand_in =
        |((case, expected), trial): (&(&Case, &Transcript), _)| Some((case.name.clone(), transcript(trial, expected)?));
    Ok(cases.iter().zip(&trials).filter_map(stand_in).collect())
}

/// Transcripts from trials of the reference, by the name of their case. `runner` has the assignment with the `new` cases.
///
/// The same process also tries the cases of `grader`. There are no transcripts unless those trials match their snapshots.
pub fn of_reference(grader: &Grader, runner: &Runner, new: &[&Case]) -> Result<StandIns> {
    let is_typed = |case: &&Case| can_be_tried(case) && !case.is_batch() && case.restart().is_none();
    let known: Vec<&Case> = grader.cases.iter().map(|(case, _)| case).filter(is_typed).collect();
    let cases: Vec<&Case> = known.iter().copied().chain(new.iter().copied().filter(is_typed)).collect();
    let files = inferred::reference_files(grader)?.filter(|_| !known.is_empty() && cases.len() > known.len());
    let Some(files) = files else { return Ok(StandIns::new()) };
    let build = inferred::reference_build(grader, &files)?;
    // The search for the inputs has built a copy from these units already.
    let units = Spread::of(&build.sources).units;
    let both = |case: &&Case| [false, true].map(|ends| Script::of(&typed(case, ends)));
    let trials = run(grader, &files, &build, &units, cases[known.len()], cases.iter().flat_map(both).collect())?;
    let recorded = |(case, trials): (&&Case, &[Trial])| {
        let may_end = end_of_input::is_open(&runner.assignment, case) && trials[1].ending == Ending::Exited(0);
        let ends = trials[0].ending == Ending::Waiting && case.settings.end_input.unwrap_or(may_end);
        let trial = &trials[usize::from(ends)];
        Some((case.name.clone(), transcript(trial, &Transcript::new(typed(case, ends), trial.ending))?))
    };
    let mut all: StandIns = cases.iter().zip(trials.chunks_exact(2)).filter_map(recorded).collect();
    let matches_snapshot = |case: &&Case| {
        let snapshot = grader.snapshots.get(&case.name).and_then(|snapshots| snapshots.first());
        all.remove(&case.name)
            .zip(snapshot)
            .is_some_and(|(tried, it)| (&tried.turns, tried.ending) == (&it.turns, it.ending))
    };
    Ok(if known.iter().all(matches_snapshot) { all } else { StandIns::new() })
}

/// The trials of one process share its folder and its arguments.
fn can_be_tried(case: &Case) -> bool {
    !case.calls && case.files.is_empty() && case.written.is_empty() && case.settings.args.is_none() && !case.open_end
}

/// The turns of a case, with no output. If `ends` is true, the last one is the end of input.
fn typed(case: &Case, ends: bool) -> Vec<Turn> {
    let inputs = case.script.iter().cloned().map(Input::Line).chain(ends.then_some(Input::End));
    [None]
        .into_iter()
        .chain(inputs.map(Some))
        .zip(0..)
        .map(|(input, step)| Turn { input, step, ..Turn::default() })
        .collect()
}

/// A trial of each script with the settings of `case`, or none if the program draws random numbers.
fn run(
    runner: &Runner,
    files: &Files,
    build: &Build,
    units: &[Unit],
    case: &Case,
    scripts: Vec<Script>,
) -> Result<Vec<Trial>> {
    if build.program.as_ref().is_ok_and(|program| program.draws) {
        return Ok(Vec::new());
    }
    // A second build of a compiled program would cost more than its real runs do.
    let program = match build.language.is_some_and(|language| language.has_sanitizers()) {
        true => runner.builder.with_trial_library(build),
        false => switched::build(runner, files, units, &[], Switching::ByTrials)?.map(|copy| copy.program),
    };
    let Some(program) = program else { return Ok(Vec::new()) };
    let most_steps = switched::of(units).map_or(0, |switches| switches.steps_of_a_trace());
    let trial = |script| JobTrial { script, switches: [0, 0], most_steps, most_output: MOST_OUTPUT };
    let job = Job { trials: (0..scripts.len()).map(trial).collect(), scripts, traces: false };
    job.run(runner, &program, units, case)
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

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use super::*;
    use crate::support::files::{self, File};

    const IN_C: &str = "#include <stdio.h>\nint total = 100;\n\
        int main(void) { int n; printf(\"? \"); scanf(\"%d\", &n); printf(\"%d\", total += 12 / n); }\n";
    const IN_CPP: &str = "#include <iostream>\n#include <vector>\nstd::vector<int> totals(1, 100);\n\
        int main() { int n; std::cout << \"? \"; std::cin >> n; std::cout << (totals[0] += 12 / n); }\n";

    #[test]
    fn each_trial_of_a_compiled_program_starts_afresh() {
        let folder = tempfile::tempdir().unwrap();
        let rubric = "format = 2\nname = 'lab'\nitem = [{ id = 'a', title = 'A', points = 1, cases = ['one'] }]\n";
        let lab = [("assignment.toml", rubric), ("cases/one.in", "1\n")];
        files::write(&lab.map(|(name, text)| (name.to_owned(), File::new(text))).into(), folder.path()).unwrap();
        let runner = Runner::new(crate::load::assignment(folder.path()).unwrap()).unwrap();
        for (name, code) in [("main.c", IN_C), ("main.cpp", IN_CPP)] {
            let files = Files::from([(name.to_owned(), File::new(code))]);
            let scripts = ["2\n", "", "3\n"].map(|text| Script { text: text.into(), ends: false });
            let (build, case) = (runner.build(&files).unwrap(), &runner.assignment.cases["one"]);
            let trials = run(&runner, &files, &build, &[], case, scripts.into()).unwrap();
            let shown: Vec<_> = trials.iter().map(|it| (str::from_utf8(&it.output).unwrap(), it.ending)).collect();
            let expected = [("? 106", Ending::Exited(0)), ("? ", Ending::Waiting), ("? 104", Ending::Exited(0))];
            assert_eq!(shown, expected, "{name}");
        }
    }
}
