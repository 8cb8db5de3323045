//! Chooses the faults to try, builds them in batches, and orders the cases for each.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::{Mutex, OnceLock};
use std::time::Instant;

use super::cache::{Cached, StatusCache};
use super::grading::{FaultGrader, Outcome};
use super::{Fault, FaultStatus, Faults, Options, Workers};
use crate::build::Program;
use crate::grade::Grader;
use crate::grade::mutation::switched::{self, Switched, Switching};
use crate::grade::mutation::{Change, sites};
use crate::languages::syntax::Unit;
use crate::support::error::Result;
use crate::support::files::{Files, Key};
use crate::support::sync::lock;

/// The most faults in one program.
const LARGEST_BATCH: usize = 300;
/// Fewer faults than this are built one by one.
const SMALLEST_BATCH: usize = 4;

/// A program that holds many faults, and the switch of each by the fault's id.
type Batch = (Program, HashMap<String, usize>);

struct Search<'a> {
    grader: &'a Grader,
    model: &'a Files,
    /// The model solution's sources.
    units: Vec<Unit>,
    fault_grader: FaultGrader<'a>,
}

/// Tries those of `all` that `options` choose. `sources` and `program` come from the build of `model`.
pub(super) fn run(
    grader: &Grader,
    model: &Files,
    sources: &Files,
    program: &Program,
    all: &[Fault],
    options: &Options,
    workers: &Workers,
) -> Result<Faults> {
    let started = Instant::now();
    let mut chosen: Vec<usize> = (0..all.len()).collect();
    chosen.sort_by_cached_key(|&index| Key::default().value(&options.seed).part(&all[index].id).finish());
    chosen.truncate(options.sample.unwrap_or(usize::MAX));
    let cache = StatusCache::new(grader, model)?;
    let (mut statuses, mut pending) = (BTreeMap::new(), Vec::new());
    for (place, &index) in chosen.iter().enumerate() {
        match cache.get(&all[index]) {
            Cached::Status(status) => drop(statuses.insert(index, status)),
            Cached::CaughtBefore(case) => pending.push((place, Some(case))),
            Cached::Nothing => pending.push((place, None)),
        }
    }
    let (resumed, statuses) = (statuses.len(), Mutex::new(statuses));
    if let Some(&(first, _)) = pending.first() {
        let search = Search {
            grader,
            model,
            units: sites::parse(sources),
            fault_grader: FaultGrader::new(grader, model, program)?,
        };
        // Batches are cut from all chosen faults and not only the pending ones, so a resumed audit finds their builds
        // in the cache.
        let batches: Vec<(&[usize], OnceLock<_>)> =
            chosen.chunks(LARGEST_BATCH).map(|part| (part, OnceLock::new())).collect();
        workers.map("faults", &pending, |(place, caught_before)| {
            if *place != first && options.time.is_some_and(|time| started.elapsed() >= time) {
                return Ok(());
            }
            let (index, (part, batch)) = (chosen[*place], &batches[place / LARGEST_BATCH]);
            let batch = batch.get_or_init(|| search.combine(part.iter().map(|&index| &all[index]).collect()));
            let batch = batch.as_ref().map_err(Clone::clone)?.as_ref();
            let combined = batch.and_then(|(program, numbers)| Some((program, *numbers.get(&all[index].id)?)));
            let likely: Vec<String> =
                caught_before.iter().cloned().chain(likeliest_cases(index, &lock(&statuses))).collect();
            let Outcome { status, unstable } = search.fault_grader.outcome(&all[index], combined, &likely)?;
            if !unstable {
                cache.put(&all[index], &status)?;
            }
            lock(&statuses).insert(index, status);
            Ok(())
        })?;
    }
    let tried = lock(&statuses).iter().map(|(&index, status)| (all[index].clone(), status.clone())).collect();
    Ok(Faults { total: all.len(), chosen: chosen.len(), resumed, tried, ..Faults::default() })
}

/// The cases most likely to catch the fault at `index`. Nearby faults tend to be caught by the same case, so those
/// cases come first.
fn likeliest_cases(index: usize, statuses: &BTreeMap<usize, FaultStatus>) -> Vec<String> {
    let catcher = |(other, status): (&usize, &FaultStatus)| match status {
        FaultStatus::Caught(Some(case)) => Some((other.abs_diff(index), case.clone())),
        _ => None,
    };
    let mut catchers: Vec<(usize, String)> = statuses.iter().filter_map(catcher).collect();
    catchers.sort();
    let mut seen = HashSet::new();
    catchers.into_iter().map(|(_, case)| case).filter(|case| seen.insert(case.clone())).collect()
}

impl Search<'_> {
    /// One program with as many of `faults` as build together. It is used only if it earns full marks with every switch
    /// off.
    fn combine(&self, faults: Vec<&Fault>) -> Result<Option<Batch>> {
        if faults.len() < SMALLEST_BATCH {
            return Ok(None);
        }
        let changes: Vec<Change> = faults.iter().map(|fault| fault.change.clone()).collect();
        let built = switched::build(self.grader, self.model, &self.units, &changes, Switching::ByEnvironment)?;
        let Some(Switched { program, switches, .. }) = built else { return Ok(None) };
        let numbers = switches.into_iter().map(|switch| (faults[switch - 1].id.clone(), switch)).collect();
        Ok(self.fault_grader.play(&program, Some(0), &[])?.status.survived().then_some((program, numbers)))
    }
}
