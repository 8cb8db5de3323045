//! Makes a solution that reads all its input at once look as if it asked for one line after another.
//!
//! Such a solution, as with `readFileSync(0)`, prints nothing until the input ends. So each script is run to its end,
//! and the solution counts as waiting if one more line would change its result.

use super::solution::{MOST_TRIALS, Run, Solution};
use crate::model::assignment::Case;
use crate::model::transcript::Ending;
use crate::support::error::Result;

/// Lines that are likely to change a result, if they are read.
const TELLING_LINES: [&str; 2] = ["1", "998"];
/// How many [`neighbours`] a case has.
const NEIGHBOURS: usize = 2 * TELLING_LINES.len() + 1;
/// A solution that gives no result for this many lines is taken to have failed.
const MOST_LINES_WITHOUT_RESULT: usize = 7;
/// Made-up sites, beyond any real line, for the imagined prompts: one for the first line, one for the second, and one
/// for all later lines.
const SITES: [usize; 3] = [1_000_000, 1_000_001, 1_000_002];

fn has_result(run: &Run) -> bool {
    matches!(run.ending, Ending::Exited(_)) && run.is_readable() && !run.output().trim().is_empty()
}

/// Five variants of a case: two with one more line, two with another last line, and one without its last line.
fn neighbours(case: &Case) -> Vec<Case> {
    let with = |lines: &[String], last: Option<&str>| Case {
        script: lines.iter().cloned().chain(last.map(Into::into)).collect(),
        ..case.clone()
    };
    let shorter = case.script.split_last().map_or(&[][..], |(_, before)| before);
    let varied = [&case.script[..], shorter].map(|lines| TELLING_LINES.map(|last| with(lines, Some(last))));
    varied.into_iter().flatten().chain([with(shorter, None)]).collect()
}

impl Solution<'_> {
    pub fn as_if_by_lines(&self, cases: &[&Case]) -> Result<Vec<Run>> {
        // If one process has room for all the neighbours too, that is cheaper than a second for those that are needed.
        let is_at_once = self.is_quick() && cases.len() * (1 + NEIGHBOURS) <= MOST_TRIALS;
        let early: Vec<Case> = cases.iter().filter(|_| is_at_once).flat_map(|case| neighbours(case)).collect();
        let mut runs = self.trace(&cases.iter().copied().chain(&early).collect::<Vec<_>>())?;
        let mut others = runs.split_off(cases.len());
        let is_compared = |case: &Case, run: &Run| has_result(run) && case.settings.end_input != Some(true);
        if !is_at_once {
            let compared = cases.iter().zip(&runs).filter(|(case, run)| is_compared(case, run));
            let needed: Vec<Case> = compared.flat_map(|(case, _)| neighbours(case)).collect();
            others = self.trace(&needed.iter().collect::<Vec<_>>())?;
        }
        let mut others = others.chunks(NEIGHBOURS);
        let by_lines = |(case, mut run): (&&Case, Run)| {
            let (mut lines, output) = (case.script.len(), run.output());
            let is_same = |others: &[Run]| others.iter().all(|other| other.output() == output);
            let own = (is_at_once || is_compared(case, &run)).then(|| others.next()).flatten();
            let waits = match own.filter(|_| is_compared(case, &run)) {
                Some(others) => {
                    let (longer, changed) = others.split_at(TELLING_LINES.len());
                    lines -= usize::from(lines > 0 && is_same(longer) && is_same(changed));
                    !is_same(longer)
                }
                None => case.settings.end_input != Some(true) && lines < MOST_LINES_WITHOUT_RESULT,
            };
            if !has_result(&run) {
                (run.ending, run.features) = (Ending::Crashed(0), Default::default());
            }
            run.outputs = vec![String::new(); lines + 1];
            run.read_sites = (0..=lines).map(|line| SITES[line.min(SITES.len() - 1)]).collect();
            if waits {
                run.ending = Ending::Waiting;
            } else {
                run.outputs[lines] = output;
            }
            run
        };
        Ok(cases.iter().zip(runs).map(by_lines).collect())
    }
}
