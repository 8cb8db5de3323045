//! Adds generated cases to an assignment: all of them for a new one, those that it lacks, or one counterexample.
//!
//! [`crate::grade::search`] finds the input. This module names the cases, writes their files and edits the rubric.

mod files;
mod rubric;
mod text;

use std::collections::BTreeSet;
use std::path::Path;
use std::time::Duration;

pub use self::files::own_files;
use self::rubric::Rubric;
use crate::commands::probe::{self, Budget};
use crate::commands::review::{self, Recorded};
use crate::grade::search::inferred::{self, Findings, Inferred, Purpose};
use crate::grade::search::{self, case_of};
use crate::grade::{Grader, Runner};
use crate::load;
use crate::model::assignment::{Assignment, Case, FILE_NAME};
use crate::model::results::Counterexample;
use crate::support::error::{Context, Error, Result};
use crate::support::files::{File, Files};
use crate::support::saved;

/// The name of the placeholder case that `init` writes before it has generated real ones.
pub const FIRST_CASE: &str = "start";
/// How many games are played on each fault that survives, where `[probe]` describes the input.
const GAMES_FOR_A_FAULT: usize = 300;

/// A case that is ready to be written.
#[derive(Debug)]
pub struct NewCase {
    pub name: String,
    /// By their paths from the assignment's folder: its script, its files, its snapshots and the new `assignment.toml`.
    pub files: Files,
}

/// What was generated.
#[derive(Debug, Default)]
pub struct Generated {
    /// Its cases have the names under which they were saved.
    pub findings: Findings,
    pub recorded: Recorded,
}

/// Replaces the first case of the assignment that `init` has started in `dir` by generated ones, with a rubric.
/// If no input is found, that case stays.
pub fn first_cases(dir: &Path) -> Result<Generated> {
    let started = load::assignment(dir)?;
    let assignment = started.clone().with(|contents| {
        contents.cases.clear();
        contents.file.items.clear();
    });
    let runner = Runner::new(assignment)?;
    let Some(reference) = inferred::reference_files(&runner)? else { return Ok(Generated::default()) };
    let mut findings = inferred::cases(&runner, &reference)?;
    // How a case is played depends on the rubric, so its snapshot is recorded only once that is written.
    files::keep_fit(&runner.assignment, &mut findings.cases)?;
    if !findings.cases.is_empty() {
        let mut rubric = Rubric::of(&started)?;
        rubric.replace_items(&findings)?;
        findings.cases.iter().try_for_each(|it| rubric.add_settings(&it.case))?;
        let first = dir.join(started.cases[FIRST_CASE].path());
        std::fs::remove_file(&first).writing(&first)?;
        write(dir, &files::of(&runner.assignment, &findings.cases, Vec::new(), &rubric))?;
    }
    let mut recorded = review::record(&Runner::new(load::assignment(dir)?)?)?;
    recorded.written.retain(|_| findings.cases.is_empty());
    Ok(Generated { findings, recorded })
}

/// Adds the cases that the assignment in `dir` lacks to its items, whose points stay as they are.
pub fn lacking_cases(dir: &Path, progress: probe::Progress<'_>) -> Result<Generated> {
    let runner = Runner::new(load::assignment(dir)?)?;
    let recorded = review::record(&runner)?;
    recorded.complete()?;
    if !recorded.proposed.is_empty() {
        return Err(Error::input("the reference no longer matches its snapshots, so no case was generated").help(
            format!("run `framegrade review {}` first", crate::support::escape::shell(&runner.assignment.called)),
        ));
    }
    let assignment = &runner.assignment;
    let source =
        inferred::reference_files(&runner)?.filter(|_| assignment.is_scripted() && !search::is_described(assignment));
    let (mut findings, places) = match source {
        Some(reference) => (inferred::cases(&runner, &reference)?, Vec::new()),
        None => against_survivors(&Grader::new(assignment.clone())?, progress)?,
    };
    let keys: Vec<String> = findings.cases.iter().map(|it| it.case.key()).collect();
    let recordings = files::keep_fit(assignment, &mut findings.cases)?;
    if findings.cases.is_empty() {
        return Ok(Generated { findings, recorded });
    }
    let mut rubric = Rubric::of(assignment)?;
    for Inferred { case, purpose } in &findings.cases {
        let failed = keys.iter().zip(&places).find(|(key, _)| **key == case.key()).map(|(_, place)| *place);
        rubric.add_case(case, failed.or_else(|| rubric.place_for(case, *purpose, &findings.like)))?;
    }
    rubric.add_to_alternatives(&recordings);
    write(&assignment.root, &files::of(assignment, &findings.cases, recordings, &rubric))?;
    Ok(Generated { findings, recorded: review::record(&Runner::new(load::assignment(dir)?)?)? })
}

/// Finds cases that catch the faults which survive an audit. Also returns, for each case, the criterion that the fault
/// fails in it.
fn against_survivors(
    grader: &Grader,
    progress: probe::Progress<'_>,
) -> Result<(Findings, Vec<crate::model::assignment::CriterionId>)> {
    let budget = Budget { seed: 1, time: Duration::ZERO, games: Some(GAMES_FOR_A_FAULT) };
    let found = probe::for_survivors(grader, budget, progress)?;
    let killed: usize = found.proposals.iter().map(|proposal| proposal.exposes.len()).sum();
    let mutants = killed + found.without_difference.len();
    let (mut cases, mut places) = (Vec::new(), Vec::new());
    for probe::Counterexample { input, compared } in found.proposals.into_iter().map(|it| it.counterexample) {
        let Some(&id) = compared.differences.keys().next() else { continue };
        let name = format!("{}-generated", grader.assignment.criterion(id).id);
        cases.push(Inferred { case: Case { name, ..input.case }, purpose: Purpose::Ordinary });
        places.push(id);
    }
    Ok((Findings { cases, tried: found.games, killed, mutants, ..Findings::default() }, places))
}

/// The files that make a counterexample a case of the criterion that it fails. Nothing is written.
pub fn counterexample_case(grader: &Grader, counterexample: &Counterexample) -> Result<NewCase> {
    // The grader's own copy has settings that were worked out from the snapshots.
    let assignment = &load::assignment(&grader.assignment.root)?;
    review::writable(&grader.assignment)?;
    let mut cases = vec![Inferred { case: case_of(assignment, &counterexample.input)?, purpose: Purpose::Ordinary }];
    let recordings = files::keep_fit(assignment, &mut cases)?;
    let Some(Inferred { case, purpose }) = cases.first() else {
        return Err(Error::input("the reference no longer gets through this input").help("grade the class again"));
    };
    let is_failed =
        |(id, criterion): &(crate::model::assignment::CriterionId, &crate::model::assignment::Criterion)| {
            assignment.items[id.item].id == *counterexample.item && criterion.id == *counterexample.criterion
        };
    let mut rubric = Rubric::of(assignment)?;
    let failed = assignment.criteria().find(is_failed).map(|(id, _)| id);
    rubric.add_case(case, failed.or_else(|| rubric.place_for(case, *purpose, &counterexample.input.like)))?;
    rubric.add_to_alternatives(&recordings);
    Ok(NewCase { name: case.name.clone(), files: files::of(assignment, &cases, recordings, &rubric) })
}

/// Writes `assignment.toml` last, so that it never names a case that is not there.
fn write(dir: &Path, new: &Files) -> Result<()> {
    let mut all: Vec<(&String, &File)> = new.iter().collect();
    all.sort_by_key(|(name, _)| *name == FILE_NAME);
    all.into_iter().try_for_each(|(name, file)| saved::write(&dir.join(name), &file.bytes))
}

/// Gives each case a name that no other case or criterion has. A case with unusual input gets the prefix `unusual-`.
fn name_apart(assignment: &Assignment, cases: &mut [Inferred]) {
    let criteria = assignment.criteria().map(|(_, criterion)| criterion.id.to_string());
    let mut taken: BTreeSet<String> =
        assignment.cases.keys().cloned().chain(criteria).map(|it| it.to_lowercase()).collect();
    for Inferred { case, purpose } in cases {
        let plain: String = case.name.chars().filter(|c| c.is_alphanumeric() || *c == '-').take(50).collect();
        let stem = if *purpose == Purpose::Unusual { format!("unusual-{plain}") } else { plain };
        let mut names = [stem.clone()].into_iter().chain((2..).map(|number| format!("{stem}-{number}")));
        case.name = names.find(|name| !name.is_empty() && taken.insert(name.to_lowercase())).unwrap_or_default();
    }
}
