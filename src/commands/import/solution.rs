//! Tries the instructor's solution on the tests that were imported.

use super::write::REFERENCE;
use super::{Course, MOST_NAMED};
use crate::commands::review::{self, Recording};
use crate::grade::Runner;
use crate::grade::compare::{Comparer, Look, Outcome};
use crate::load;
use crate::model::assignment::{Assignment, Check, Criterion, FILE_NAME};
use crate::model::snapshot::{self, Snapshots};
use crate::support::error::Result;
use crate::support::escape::{count, shell};
use crate::support::saved;

/// Runs the solution on the tests. If it matches every expected output, it becomes the reference. Otherwise the
/// expected outputs are kept, and `[reference]` is commented out. Returns the lines that describe the disagreements.
pub fn try_out(assignment: Assignment, course: &mut Course) -> Result<Vec<String>> {
    let runner = Runner::new(assignment)?;
    let assignment = &runner.assignment;
    let open: Vec<_> =
        course.tests.iter().filter(|test| test.expected.is_none()).map(|test| &assignment.cases[&test.name]).collect();
    if !open.is_empty() {
        review::record_cases(&runner, &open)?.complete()?;
    }
    let (mut said, runs) = match review::play_references(&runner) {
        Ok(runs) => (disagreements(assignment, &runs)?, runs),
        Err(error) if error.exit_code() == 2 => (vec![format!("the solution cannot be run: {error}")], Vec::new()),
        Err(error) => return Err(error),
    };
    if said.is_empty() {
        runs.iter().try_for_each(|run| saved::write(&run.path, snapshot::file_text(&run.case, &run.transcript)))?;
        return Ok(said);
    }
    // A few expected outputs may be wrong. If most are, it is likelier that the tests were run in another way.
    if runs.is_empty() || said.len() * 2 > runs.len().max(2) {
        let fault = "the solution fails most of the tests; see whether they need arguments, files or another program";
        course.faults.push(fault.into());
    }
    let more = said.len().saturating_sub(MOST_NAMED);
    said.truncate(MOST_NAMED);
    said.extend((more > 0).then(|| format!("the solution also disagrees with {}", count(more, "other test"))));
    saved::write(&assignment.root.join(FILE_NAME), assignment.text.replacen(REFERENCE.0, REFERENCE.1, 1))?;
    said.push(format!(
            "note: the expected outputs stand. To trust the solution, uncomment [reference], then `framegrade record {0}` and `framegrade review {0}`",
            shell(&assignment.called)
        ));
    Ok(said)
}

fn disagreements(assignment: &Assignment, runs: &[Recording]) -> Result<Vec<String>> {
    let (comparer, mut said) = (Comparer::new(assignment, &Snapshots::new()), Vec::new());
    for (id, criterion) in assignment.criteria() {
        let Some(run) = runs.iter().find(|run| criterion.cases.iter().any(|case| *case == *run.case)) else { continue };
        let check = if matches!(criterion.check, Check::Calls) { Check::Calls } else { Check::Output };
        let (expected, actual) =
            (&comparer.read(load::snapshots::read(&run.path)?), &comparer.read(run.transcript.clone()));
        let (case, criterion) = (assignment.cases.get(&run.case), &Criterion { check, ..criterion.clone() });
        let look = Look { assignment, case, criterion, leniency: assignment.leniency_of(id), expected, actual };
        if let Outcome::Fail(difference) = look.compare() {
            let (case, words) = (&run.case, difference.words);
            said.push(format!("the solution disagrees with the test `{case}`. A student would read: {words}"));
        }
    }
    Ok(said)
}
