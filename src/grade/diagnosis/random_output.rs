//! Tells a student whose output depends on random numbers.

use super::Diagnoser;
use super::trial_case::TrialCase;
use crate::build::Program;
use crate::grade::chance;
use crate::model::results::Detail;
use crate::model::transcript::Ending;
use crate::support::error::Result;

/// Says so if a failed case depends on random numbers that cannot be steered, which a right program may draw in another way.
pub fn note_random_output(
    diagnoser: &Diagnoser,
    program: &Program,
    trial_cases: &[TrialCase],
    detail: &mut Detail,
) -> Result<()> {
    let grader = diagnoser.grader;
    let compares = program.draws && grader.assignment.is_scripted() && !chance::is_steered(grader, program);
    let is_plain =
        |first: &&TrialCase| compares && !first.case.hidden && !matches!(first.real.ending, Ending::Stopped(_));
    if let Some(first) = trial_cases.first().filter(is_plain)
        && grader.session(diagnoser.settled)?.depends_on_chance(&grader.stage(program, &[]), first.case)?
    {
        let note = "Your output depends on random numbers. They are the same in every run here, so it matches only if you \
                    draw them in the way and the order that the assignment describes. If you do, ask the course staff.";
        detail.result.notes.push(note.into());
    }
    Ok(())
}
