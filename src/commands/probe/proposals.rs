//! Proposes a few new cases that expose as many programs as possible. The programs are those of a class that have full
//! marks, or the faults that survive an audit.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};

use rayon::prelude::*;

use super::{Budget, Counterexample, search};
use crate::build::Program;
use crate::commands::audit;
use crate::course::intake;
use crate::grade::Grader;
use crate::grade::search::Tester;
use crate::support::error::Result;
use crate::support::files::Files;

/// A new case, and the programs that it exposes. The counterexample shows how the first of them differs.
#[derive(Debug, Clone)]
pub struct Proposal {
    pub counterexample: Counterexample,
    pub exposes: Vec<String>,
}

/// A greedy set cover: each proposal exposes the most programs among those that no earlier one exposes.
#[derive(Debug, Clone, Default)]
pub struct Proposals {
    pub proposals: Vec<Proposal>,
    /// The programs in which nothing was found.
    pub without_difference: Vec<String>,
    /// How many games were played on all the programs together.
    pub games: usize,
}

/// A callback that gets how many programs have been searched, and how many there are.
pub type Progress<'a> = &'a (dyn Fn(usize, usize) + Sync);

/// Searches each program of a class that now has full marks, each within the budget.
pub fn for_class(grader: &Grader, class: &Path, budget: Budget, progress: Progress<'_>) -> Result<Proposals> {
    let names = grader.assignment.build.expected_names();
    let full_marks = |entry: &intake::Entry| match entry.open(&names)?.files {
        Ok(files) if grader.has_full_marks(&audit::graded(grader, &files)?.result) => {
            built(grader, entry.id.clone(), &files)
        }
        _ => Ok(None),
    };
    let programs = intake::class(class)?.entries.par_iter().map(full_marks).collect::<Result<Vec<_>>>()?;
    propose(grader, &programs.into_iter().flatten().collect::<Vec<_>>(), budget, progress)
}

/// Searches each fault that survives an audit, each within the budget.
pub fn for_survivors(grader: &Grader, budget: Budget, progress: Progress<'_>) -> Result<Proposals> {
    let options = audit::Options { seed: 1, ..audit::Options::default() };
    let survivors = audit::survivors(grader, &options, &|_, done, all| progress(done, all))?;
    let build = |survivor: &audit::Survivor| {
        let fault = &survivor.fault;
        built(grader, format!("{} ({}:{})", fault.id, fault.change.file, fault.line), &survivor.files)
    };
    let programs = survivors.par_iter().map(build).collect::<Result<Vec<_>>>()?;
    propose(grader, &programs.into_iter().flatten().collect::<Vec<_>>(), budget, progress)
}

fn built(grader: &Grader, name: String, files: &Files) -> Result<Option<(String, Program)>> {
    Ok(grader.build(files)?.program.ok().map(|program| (name, program)))
}

fn propose(
    grader: &Grader,
    programs: &[(String, Program)],
    budget: Budget,
    progress: Progress<'_>,
) -> Result<Proposals> {
    let (tester, done) = (Tester::new(grader)?, Mutex::new(0));
    let games = AtomicUsize::new(0);
    progress(0, programs.len());
    let search_one = |(index, (_, program)): (usize, &(String, Program))| {
        let found = search(&tester, program, Budget { seed: budget.seed.wrapping_add(index as u64), ..budget })?;
        if let Ok(mut done) = done.lock() {
            *done += 1;
            progress(*done, programs.len());
        }
        games.fetch_add(found.games, Ordering::Relaxed);
        Ok(found.counterexample)
    };
    let mut counterexamples: Vec<Counterexample> =
        programs.par_iter().enumerate().map(search_one).filter_map(Result::transpose).collect::<Result<_>>()?;
    let mut seen = BTreeSet::new();
    counterexamples.retain(|counterexample| seen.insert(counterexample.input.case.key()));
    // For each program, which counterexamples expose it.
    let try_all = |(_, program): &(String, Program)| {
        let mut under_test = tester.prepare(program)?;
        counterexamples
            .iter()
            .map(|counterexample| Ok(tester.differs(&mut under_test, &counterexample.input)?.is_some()))
            .collect::<Result<Vec<bool>>>()
    };
    let exposed: Vec<Vec<bool>> = programs.par_iter().map(try_all).collect::<Result<_>>()?;
    let (mut left, mut proposed): (Vec<usize>, _) =
        ((0..programs.len()).collect(), Proposals { games: games.into_inner(), ..Proposals::default() });
    loop {
        let count = |at: usize| left.iter().filter(|program| exposed[**program][at]).count();
        let best = (0..counterexamples.len())
            .min_by_key(|&at| (std::cmp::Reverse(count(at)), counterexamples[at].input.case.script.len()));
        let Some(best) = best.filter(|&best| count(best) > 0) else { break };
        let exposes: Vec<usize> = left.extract_if(.., |program| exposed[*program][best]).collect();
        let shown = tester.differs(&mut tester.prepare(&programs[exposes[0]].1)?, &counterexamples[best].input)?;
        let counterexample = Counterexample {
            input: counterexamples[best].input.clone(),
            compared: shown.unwrap_or_else(|| counterexamples[best].compared.clone()),
        };
        proposed.proposals.push(Proposal {
            counterexample,
            exposes: exposes.iter().map(|program| programs[*program].0.clone()).collect(),
        });
    }
    proposed.without_difference = left.iter().map(|program| programs[*program].0.clone()).collect();
    Ok(proposed)
}
