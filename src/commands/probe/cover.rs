//! Proposes the few new cases that expose the most of some programs: a class's full marks, or an audit's survivors.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Mutex;

use rayon::prelude::*;

use super::trial::Trials;
use super::{Budget, Find, search};
use crate::build::Program;
use crate::commands::audit;
use crate::course::intake;
use crate::grade::Grader;
use crate::support::error::Result;
use crate::support::files::Files;

/// A new case, and the programs that it exposes. `find` shows how the first of them differs.
#[derive(Debug, Clone)]
pub struct Proposal {
    pub find: Find,
    pub exposes: Vec<String>,
}

/// The proposals, each exposing the most programs that those before it do not.
#[derive(Debug, Clone, Default)]
pub struct Cover {
    pub proposals: Vec<Proposal>,
    /// The programs in which nothing was found.
    pub sound: Vec<String>,
}

/// Is told how many programs have been searched, and how many there are.
type Progress<'a> = &'a (dyn Fn(usize, usize) + Sync);

/// Searches each program of a class that now has full marks, each within the budget.
pub fn for_class(grader: &Grader, class: &Path, budget: Budget, progress: Progress<'_>) -> Result<Cover> {
    let names = grader.assignment.build.expected_names();
    let full_marks = |entry: &intake::Entry| match entry.open(&names)?.files {
        Ok(files) if grader.has_full_marks(&audit::graded(grader, &files)?.result) => {
            built(grader, entry.id.clone(), &files)
        }
        _ => Ok(None),
    };
    let programs = intake::class(class)?.entries.par_iter().map(full_marks).collect::<Result<Vec<_>>>()?;
    cover(grader, &programs.into_iter().flatten().collect::<Vec<_>>(), budget, progress)
}

/// Searches each fault that survives an audit, each within the budget.
pub fn for_survivors(grader: &Grader, budget: Budget, progress: Progress<'_>) -> Result<Cover> {
    let options = audit::Options { seed: 1, ..audit::Options::default() };
    let survivors = audit::survivors(grader, &options, &|_, done, all| progress(done, all))?;
    let build = |survivor: &audit::Survivor| {
        let fault = &survivor.fault;
        built(grader, format!("{} ({}:{})", fault.id, fault.change.file, fault.line), &survivor.files)
    };
    let programs = survivors.par_iter().map(build).collect::<Result<Vec<_>>>()?;
    cover(grader, &programs.into_iter().flatten().collect::<Vec<_>>(), budget, progress)
}

fn built(grader: &Grader, name: String, files: &Files) -> Result<Option<(String, Program)>> {
    Ok(grader.build(files)?.program.ok().map(|program| (name, program)))
}

fn cover(grader: &Grader, programs: &[(String, Program)], budget: Budget, progress: Progress<'_>) -> Result<Cover> {
    let (trials, done) = (Trials::new(grader)?, Mutex::new(0));
    progress(0, programs.len());
    let search_one = |(index, (_, program)): (usize, &(String, Program))| {
        let found = search(&trials, program, Budget { seed: budget.seed.wrapping_add(index as u64), ..budget })?;
        if let Ok(mut done) = done.lock() {
            *done += 1;
            progress(*done, programs.len());
        }
        Ok(found.find)
    };
    let mut finds: Vec<Find> =
        programs.par_iter().enumerate().map(search_one).filter_map(Result::transpose).collect::<Result<_>>()?;
    let mut seen = BTreeSet::new();
    finds.retain(|find| seen.insert(find.attempt.case.key()));
    // For each program, the finds that expose it.
    let try_all = |(_, program): &(String, Program)| {
        let mut subject = trials.subject(program)?;
        finds
            .iter()
            .map(|find| Ok(trials.differs(&mut subject, &find.attempt)?.is_some()))
            .collect::<Result<Vec<bool>>>()
    };
    let exposed: Vec<Vec<bool>> = programs.par_iter().map(try_all).collect::<Result<_>>()?;
    let (mut left, mut cover): (Vec<usize>, _) = ((0..programs.len()).collect(), Cover::default());
    loop {
        let count = |at: usize| left.iter().filter(|program| exposed[**program][at]).count();
        let best =
            (0..finds.len()).min_by_key(|&at| (std::cmp::Reverse(count(at)), finds[at].attempt.case.script.len()));
        let Some(best) = best.filter(|&best| count(best) > 0) else { break };
        let exposes: Vec<usize> = left.extract_if(.., |program| exposed[*program][best]).collect();
        let shown = trials.differs(&mut trials.subject(&programs[exposes[0]].1)?, &finds[best].attempt)?;
        let find = Find {
            attempt: finds[best].attempt.clone(),
            compared: shown.unwrap_or_else(|| finds[best].compared.clone()),
        };
        cover
            .proposals
            .push(Proposal { find, exposes: exposes.iter().map(|program| programs[*program].0.clone()).collect() });
    }
    cover.sound = left.iter().map(|program| programs[*program].0.clone()).collect();
    Ok(cover)
}
