//! Searches for input on which a program differs from the reference in something that the rubric grades.
//!
//! [`Explorer`] makes up input by playing the reference, and [`Tester`] tries it on the program. An input on which they
//! differ is then shrunk. Nothing here changes a grade.

mod proposals;
mod report;
mod save;

use std::path::Path;
use std::time::{Duration, Instant};

pub use proposals::{Progress, Proposals, for_class, for_survivors};
pub use report::closing_note;
pub use save::{new_script, save};

use crate::build::Program;
use crate::course::intake;
use crate::grade::Grader;
use crate::grade::compare::Compared;
use crate::grade::search::{Explorer, ProbeInput, ProgramUnderTest, Tester};
use crate::model::transcript::{Ending, Limit};
use crate::support::error::{Error, Result};
use crate::support::files::Files;

/// The most shorter scripts that are tried for one counterexample.
const MOST_SHRINKS: usize = 400;

/// How long a search goes on.
#[derive(Debug, Clone, Copy)]
pub struct Budget {
    pub seed: u64,
    pub time: Duration,
    /// Stop after this many games, however long they take; the search then repeats exactly.
    pub games: Option<usize>,
}

/// An input on which a program differs, and how.
#[derive(Debug, Clone)]
pub struct Counterexample {
    pub input: ProbeInput,
    pub compared: Compared,
}

/// What came of a search.
#[derive(Debug, Clone)]
pub struct Search {
    pub counterexample: Option<Counterexample>,
    /// How many inputs were played on the program, not counting those of shrinking.
    pub games: usize,
    pub time: Duration,
}

/// Builds a submission and searches for input on which it differs.
pub fn submission(grader: &Grader, path: &Path, budget: Budget) -> Result<Search> {
    let files = intake::submission(path, &grader.assignment.build.expected_names())?.files;
    let program = files.map_or_else(|why| Ok(Err(why)), |files| grader.build(&files).map(|build| build.program))?;
    let program = program.map_err(|why| {
        Error::input(format!("{} does not build:\n{why}", path.display())).help("fix it, then probe it again")
    })?;
    search(&Tester::new(grader)?, &program, budget)
}

fn search<'a>(tester: &'a Tester<'a>, program: &'a Program, budget: Budget) -> Result<Search> {
    let (mut explorer, mut under_test) = (Explorer::new(tester, budget.seed)?, tester.prepare(program)?);
    let (start, mut games, mut tries) = (Instant::now(), 0, 0);
    while budget
        .games
        .map_or_else(|| start.elapsed() < budget.time, |most| games < most && tries < most.saturating_mul(20))
    {
        tries += 1;
        let Some((input, expected)) = explorer.next()? else { continue };
        games += 1;
        if tester.may_differ(&mut under_test, &input, expected)?
            && let Some(compared) = tester.differs(&mut under_test, &input)?
        {
            let time = start.elapsed();
            if let Some(counterexample) = shrink(tester, &mut under_test, Counterexample { input, compared })? {
                return Ok(Search { counterexample: Some(counterexample), games, time });
            }
        }
    }
    if games == 0 {
        return Err(Error::input("the reference accepted no input that was tried, so nothing was compared")
            .help("allow more time, or check [probe] in assignment.toml"));
    }
    Ok(Search { counterexample: None, games, time: start.elapsed() })
}

/// Removes every line and generated file that the counterexample does not need. Returns `None` if the program differed
/// only because the search cut its CPU time.
fn shrink(
    tester: &Tester<'_>,
    under_test: &mut ProgramUnderTest<'_>,
    mut smallest: Counterexample,
) -> Result<Option<Counterexample>> {
    let first_step = smallest.compared.differences.values().map(|(difference, _)| difference.step).min().unwrap_or(0);
    let mut tries = 0;
    let mut try_without = |smallest: &mut Counterexample, lines: std::ops::Range<usize>| -> Result<bool> {
        let mut script = smallest.input.case.script.clone();
        script.drain(lines);
        let input = smallest.input.with_script(&script);
        tries += 1;
        let differs = if tries <= MOST_SHRINKS { tester.differs(under_test, &input)? } else { None };
        Ok(differs.map(|compared| *smallest = Counterexample { input, compared }).is_some())
    };
    let length = |smallest: &Counterexample| smallest.input.case.script.len();
    let whole = length(&smallest);
    if first_step < whole {
        try_without(&mut smallest, first_step..whole)?;
    }
    loop {
        let before = length(&smallest);
        for size in [before / 2, before / 4, 3, 2, 1].into_iter().filter(|size| *size > 0) {
            let mut start = 0;
            while start + size <= length(&smallest) {
                start += if try_without(&mut smallest, start..start + size)? { 0 } else { size.div_ceil(3) };
            }
        }
        if length(&smallest) == before {
            break;
        }
    }
    if !smallest.input.generated.is_empty() {
        let plain = ProbeInput {
            case: tester.grader.assignment.cases[&smallest.input.case.name].clone(),
            generated: Files::new(),
        };
        let input = plain.with_script(&smallest.input.case.script);
        if let Some(compared) = tester.differs(under_test, &input)? {
            smallest = Counterexample { input, compared };
        }
    }
    let out_of_time = smallest
        .compared
        .view
        .as_ref()
        .is_some_and(|view| view.actual_ending.starts_with(&Ending::Stopped(Limit::Cpu).to_string()));
    if out_of_time && tester.restore_cpu_limit(under_test) {
        return Ok(tester
            .differs(under_test, &smallest.input)?
            .map(|compared| Counterexample { compared, ..smallest }));
    }
    Ok(Some(smallest))
}
