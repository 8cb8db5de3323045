//! The sample case, inside one process: playing, confining and comparing it.

use std::path::{Path, PathBuf};
use std::time::Duration;

use framegrade::internal::assignment::CriterionId;
use framegrade::internal::build::Program;
use framegrade::internal::files;
use framegrade::internal::grade::Grader;
use framegrade::internal::grade::{Evidence, at_best};
use framegrade::internal::play::Stage;
use framegrade::internal::sandbox::Sandbox;
use framegrade::internal::transcript::{Transcript, Turn};

use crate::Result;
use crate::course::{Course, Piped, grader, own};
use crate::measure::Target::AtMost;
use crate::measure::{Row, medians, shown, timed};

const CASE: &str = "sample";
const ROUNDS: usize = 501;
/// A correct sample that spaces all its output in its own way, so that every frame must be cut and compared.
const OWN_SPACING: &str = "own-spacing";

/// The executable that `g++` makes of `sources`, and the same as a submission.
fn built(course: &Course, sources: &Path) -> Result<(PathBuf, Program)> {
    let executable = course.compiled(sources)?;
    let program = course.vexed.build(&files::read(&executable)?)?.program?;
    Ok((executable, program))
}

fn play(grader: &Grader, stage: &Stage<'_>) -> Result<Transcript> {
    Ok(grader.session(None)?.play(stage, &grader.assignment.cases[CASE])?)
}

/// The sample case, from making its folder to its score, beside a piped run of the same executable.
pub fn sample(course: &Course) -> Result<Vec<Row>> {
    let grader = grader(course.sample_case_alone()?)?;
    let assignment = &grader.assignment;
    let piped = Piped::new(course, &assignment.cases[CASE])?;
    let row = |work: &str, sources: &Path| {
        let (executable, program) = built(course, sources)?;
        let scored = || {
            let transcript = play(&grader, &grader.stage(&program, &[]))?;
            let cases = [(CASE.into(), grader.comparer().compare(assignment, CASE, transcript))].into();
            Ok(at_best(assignment, &Evidence { cases, ..Evidence::default() }))
        };
        let [ours, plain] = medians(ROUNDS, || {
            let ((ours, result), (plain, printed)) = (timed(scored)?, timed(|| piped.run(&executable))?);
            let right = grader.has_full_marks(&result) && printed.contains("Congratulations");
            if right { Ok([ours, plain]) } else { Err(format!("{work}: a correct program lost points").into()) }
        })?;
        Result::Ok(Row::ratio(work, ours, plain, AtMost(3.0)))
    };
    Ok(vec![
        row("The sample case / a piped run: the model solution", &own("fixtures/vexed/model"))?,
        row("The same for a program with its own spacing", &course.submission(course.sample(OWN_SPACING)?)?)?,
    ])
}

/// The sample case with every protection, beside the same with none.
pub fn confinement(course: &Course) -> Result<Vec<Row>> {
    let (grader, unconfined) = (&course.vexed, Sandbox::unconfined());
    let (_, program) = built(course, &own("fixtures/vexed/model"))?;
    let played = |sandbox: &Sandbox| -> Result<Duration> {
        let (time, transcript) = timed(|| play(grader, &Stage { sandbox, ..grader.stage(&program, &[]) }))?;
        if transcript == grader.snapshots()[CASE][0] { Ok(time) } else { Err("the run is not its snapshot".into()) }
    };
    let [with, without] = medians(ROUNDS, || Ok([played(&grader.sandbox)?, played(&unconfined)?]))?;
    Ok(vec![Row {
        work: "The sample case, confined − unconfined".into(),
        measured: format!("{} − {}", shown(with), shown(without)),
        figure: 1e3 * (with.as_secs_f64() - without.as_secs_f64()),
        unit: "ms",
        target: AtMost(3.0),
    }])
}

/// Cutting and comparing long runs that differ in their spacing throughout, and in one cell near the end.
pub fn compare(course: &Course) -> Result<Vec<Row>> {
    let grader = grader(course.sample_case_alone()?)?;
    let (assignment, comparer) = (&grader.assignment, grader.comparer());
    let (_, program) = built(course, &course.submission(course.sample(OWN_SPACING)?)?)?;
    let (expected, actual) = (&grader.snapshots()[CASE][0], play(&grader, &grader.stage(&program, &[]))?);
    let criteria: Vec<CriterionId> = assignment.criteria().map(|(id, _)| id).collect();
    let row = |work: &str, lengthen: fn(&Transcript, usize) -> Transcript| {
        let compared = |times: usize| -> Result<Duration> {
            let (accepted, mut actual) = ([comparer.read(lengthen(expected, times))], lengthen(&actual, times));
            let last = actual.turns.len() - 1;
            let wall = actual.turns[last].output.iter_mut().rev().filter(|byte| **byte == b'.').nth(3);
            *wall.ok_or("the run shows no wall")? = b'&';
            let (time, found) = timed(|| Ok(comparer.compare_with(assignment, CASE, &criteria, &accepted, actual)))?;
            let steps = || found.differences.values().map(|(difference, _)| difference.step);
            if steps().min() == Some(last) { Ok(time) } else { Err(format!("{work}: the cell was missed").into()) }
        };
        let [ten, hundred] = medians(21, || Ok([compared(10)?, compared(100)?]))?;
        Result::Ok(Row::ratio(work, hundred, ten, AtMost(15.0)))
    };
    Ok(vec![
        row("Comparing 100 / 10 times the sample run", more_turns)?,
        row("The same, all printed in one turn", one_turn)?,
    ])
}

fn more_turns(run: &Transcript, times: usize) -> Transcript {
    let moves = run.turns[1..].iter().cycle().take(times * (run.turns.len() - 1));
    let turns = run.turns[..1].iter().chain(moves).enumerate().map(|(step, turn)| Turn { step, ..turn.clone() });
    Transcript::new(turns.collect(), run.ending)
}

fn one_turn(run: &Transcript, times: usize) -> Transcript {
    let output = more_turns(run, times).turns[1..].iter().flat_map(|turn| [&turn.output[..], b"\n"].concat()).collect();
    Transcript::new(vec![run.turns[0].clone(), Turn { output, ..run.turns[1].clone() }], run.ending)
}
