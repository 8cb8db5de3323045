//! The mutants that generated cases should kill. If there is no trial runner, this module also builds them as programs.

use std::collections::BTreeMap;

use fastrand::Rng;
use rayon::prelude::*;

use crate::build::Program;
use crate::grade::Runner;
use crate::grade::mutation::switched::{self, SWITCH_VARIABLE, Switching};
use crate::grade::mutation::{Change, faults, repairs};
use crate::languages::syntax::{Node, Unit};
use crate::model::assignment::Limits;
use crate::support::error::Result;
use crate::support::files::{File, Files};

/// The most mutants in a copy that runs trials, and the most that are played like cases.
const MOST_CHANGES: usize = 300;
const MOST_PLAYED: usize = 24;

/// Small changes of a solution, the most telling first: `<` against `<=`, then the other faults of an audit, and then
/// the edits that repair beginners' programs, since each of those also makes a beginner's mistake in a right program.
pub fn changes(units: &[Unit]) -> Vec<Change> {
    let is_tested = |node: &Node| !faults::is_left_alone(*node) && !node.ancestors().any(faults::is_left_alone);
    // Python's switches are expressions, in which `pass` cannot stand.
    let switchable = |node: Node| {
        let nothing = node.syntax().mutants().removal(node, true).filter(|_| !node.syntax().style().has_braces);
        let mut faults = faults::at(node);
        for (fault, nothing) in faults.iter_mut().filter(|fault| fault.what == "statement").zip(nothing) {
            fault.with = nothing.into();
        }
        faults
    };
    let mut changes: Vec<Change> = units.iter().flat_map(Unit::nodes).filter(is_tested).flat_map(switchable).collect();
    Rng::with_seed(1).shuffle(&mut changes);
    changes.sort_by_key(|change| (!change.with.starts_with(['<', '>']), change.what != "operator"));
    let mut mistakes = repairs::all(units, |_, _| {});
    let is_same = |a: &Change, b: &Change| (&a.file, &a.bytes, &a.with) == (&b.file, &b.bytes, &b.with);
    mistakes.retain(|mistake| changes.iter().all(|fault| !is_same(fault, mistake)));
    mistakes.sort_by_key(|mistake| mistake.rarity);
    changes.into_iter().chain(mistakes).take(MOST_CHANGES).collect()
}

/// Limits under which a mutant that never ends costs little.
pub fn short_limits(usual: &Limits) -> Limits {
    Limits { cpu_seconds: usual.cpu_seconds.min(0.5), output_kb: usual.output_kb.min(32), ..usual.clone() }
}

/// Mutants as programs, by their numbers, which count from 1.
pub struct Mutants(BTreeMap<usize, Program>);

impl Mutants {
    /// Builds the first few of `changes`: in one compile if the language has switches, or else one by one.
    pub fn build(runner: &Runner, files: &Files, units: &[Unit], changes: &[Change]) -> Result<Self> {
        let changes = &changes[..changes.len().min(MOST_PLAYED)];
        if let Some(copy) = switched::build(runner, files, units, changes, Switching::ByEnvironment)? {
            let switched_on =
                |&number: &usize| (number, copy.program.with_variable(SWITCH_VARIABLE, &number.to_string()));
            return Ok(Self(copy.switches.iter().map(switched_on).collect()));
        }
        let build = |(index, change): (usize, &Change)| {
            let Some(unit) = units.iter().find(|unit| unit.name == change.file) else { return Ok(None) };
            let mut files = files.clone();
            files.insert(unit.name.clone(), File::new(change.apply_within(&unit.text, 0..unit.text.len())));
            Ok(runner.build(&files)?.program.ok().map(|program| (index + 1, program)))
        };
        changes.par_iter().enumerate().map(build).filter_map(Result::transpose).collect::<Result<_>>().map(Self)
    }

    pub fn numbers(&self) -> impl Iterator<Item = usize> {
        self.0.keys().copied()
    }

    pub fn get(&self, number: usize) -> Option<&Program> {
        self.0.get(&number)
    }
}
