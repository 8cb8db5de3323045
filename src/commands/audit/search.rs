//! Goes through the faults: which are tried, in which program, and against which cases first.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::{Mutex, OnceLock};
use std::time::Instant;

use super::memory::{Memory, Recalled};
use super::trial::{Outcome, Trial};
use super::{Crew, Fate, Fault, Faults, Options};
use crate::build::Program;
use crate::grade::Grader;
use crate::grade::mutation::switched::{self, Switched, Switching};
use crate::grade::mutation::{Change, sites};
use crate::grade::source::tree::Unit;
use crate::support::error::Result;
use crate::support::files::{Files, Key};
use crate::support::sync::lock;

/// The most faults in one program.
const BATCH: usize = 300;
/// Fewer faults than this are built one by one.
const FEWEST: usize = 4;

/// A program, and the number of each fault in it by the fault's id.
type Batch = (Program, HashMap<String, usize>);

struct Search<'a> {
    grader: &'a Grader,
    model: &'a Files,
    /// The model solution's sources.
    units: Vec<Unit>,
    trial: Trial<'a>,
}

/// Tries those of `all` that `options` choose. `sources` and `program` come from the build of `model`.
pub(super) fn run(
    grader: &Grader,
    model: &Files,
    sources: &Files,
    program: &Program,
    all: &[Fault],
    options: &Options,
    crew: &Crew,
) -> Result<Faults> {
    let started = Instant::now();
    let mut chosen: Vec<usize> = (0..all.len()).collect();
    chosen.sort_by_cached_key(|&index| Key::default().value(&options.seed).part(&all[index].id).finish());
    chosen.truncate(options.sample.unwrap_or(usize::MAX));
    let memory = Memory::new(grader, model)?;
    let (mut fates, mut pending) = (BTreeMap::new(), Vec::new());
    for (place, &index) in chosen.iter().enumerate() {
        match memory.recall(&all[index]) {
            Recalled::Fate(fate) => drop(fates.insert(index, fate)),
            Recalled::Catcher(case) => pending.push((place, Some(case))),
            Recalled::Nothing => pending.push((place, None)),
        }
    }
    let (resumed, fates) = (fates.len(), Mutex::new(fates));
    if let Some(&(first, _)) = pending.first() {
        let search = Search { grader, model, units: sites::parse(sources), trial: Trial::new(grader, model, program)? };
        // Batches do not depend on what is pending, so a resumed audit finds them built.
        let batches: Vec<(&[usize], OnceLock<_>)> = chosen.chunks(BATCH).map(|part| (part, OnceLock::new())).collect();
        crew.map("faults", &pending, |(place, last_catcher)| {
            if *place != first && options.time.is_some_and(|time| started.elapsed() >= time) {
                return Ok(());
            }
            let (index, (part, batch)) = (chosen[*place], &batches[place / BATCH]);
            let batch = batch.get_or_init(|| search.combine(part.iter().map(|&index| &all[index]).collect()));
            let batch = batch.as_ref().map_err(Clone::clone)?.as_ref();
            let combined = batch.and_then(|(program, numbers)| Some((program, *numbers.get(&all[index].id)?)));
            let likely: Vec<String> = last_catcher.iter().cloned().chain(catchers_near(index, &lock(&fates))).collect();
            let Outcome { fate, unstable } = search.trial.outcome(&all[index], combined, &likely)?;
            if !unstable {
                memory.keep(&all[index], &fate)?;
            }
            lock(&fates).insert(index, fate);
            Ok(())
        })?;
    }
    let tried = lock(&fates).iter().map(|(&index, fate)| (all[index].clone(), fate.clone())).collect();
    Ok(Faults { total: all.len(), chosen: chosen.len(), resumed, tried, ..Faults::default() })
}

/// The cases that have caught a fault, first those whose fault stands nearest to the one at `index`.
fn catchers_near(index: usize, fates: &BTreeMap<usize, Fate>) -> Vec<String> {
    let catcher = |(other, fate): (&usize, &Fate)| match fate {
        Fate::Caught(Some(case)) => Some((other.abs_diff(index), case.clone())),
        _ => None,
    };
    let mut catchers: Vec<(usize, String)> = fates.iter().filter_map(catcher).collect();
    catchers.sort();
    let mut seen = HashSet::new();
    catchers.into_iter().map(|(_, case)| case).filter(|case| seen.insert(case.clone())).collect()
}

impl Search<'_> {
    /// One program with as many of `faults` as build together, if it has full marks while none is chosen.
    fn combine(&self, faults: Vec<&Fault>) -> Result<Option<Batch>> {
        if faults.len() < FEWEST {
            return Ok(None);
        }
        let changes: Vec<Change> = faults.iter().map(|fault| fault.change.clone()).collect();
        let built = switched::build(self.grader, self.model, &self.units, &changes, Switching::ByEnvironment)?;
        let Some(Switched { program, switches, .. }) = built else { return Ok(None) };
        let numbers = switches.into_iter().map(|switch| (faults[switch - 1].id.clone(), switch)).collect();
        Ok(self.trial.play(&program, Some(0), &[])?.fate.survived().then_some((program, numbers)))
    }
}
