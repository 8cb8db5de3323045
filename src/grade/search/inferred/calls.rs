//! Writes `.calls` cases for a file of functions.
//!
//! A compiled language needs a build for each set of calls. So all the calls are made up at once, and the solution and
//! each mutant make them in one run.

use std::collections::{BTreeMap, BTreeSet};

use fastrand::Rng;
use rayon::prelude::*;

use super::choose::{Goal, Purpose, greedy_cover};
use super::mutants::{self, Mutants};
use super::signature::{Call, Signature};
use super::{Findings, Inferred, base_case};
use crate::build::Program;
use crate::grade::Runner;
use crate::grade::mutation::sites;
use crate::grade::search::with_cases;
use crate::languages::syntax::{Function, Node, Unit};
use crate::model::assignment::{Case, MOST_CALLS, callee};
use crate::model::results::Finding;
use crate::model::transcript::CallResult;
use crate::play::Stage;
use crate::support::error::Result;
use crate::support::files::Files;

/// How many calls of a function are tried, how many are kept, and how many stand in one case.
const TRIED: usize = 70;
const KEPT: usize = 12;
const IN_A_CASE: usize = 4;
/// How many calls decide whether a function takes some types.
const SAMPLES: usize = 3;

/// What a call gave and printed.
type Outcome = (CallResult, Vec<u8>);

/// Whether the assignment's cases are all calls or, if it has none, its reference only defines functions.
pub fn applies(runner: &Runner, files: &Files) -> bool {
    let cases = runner.assignment.graded_cases();
    if !cases.is_empty() {
        return cases.iter().all(|case| case.calls);
    }
    let units = sites::parse(files);
    let nodes = || units.iter().flat_map(Unit::nodes);
    // A call that is a statement outside any function does something, unless it only runs where the file is not imported.
    let is_run_at_once = |node: Node| {
        let is_guard = |outer: Node| {
            outer
                .field("condition")
                .is_some_and(|test| ["__name__", "require.main"].iter().any(|it| test.text().contains(it)))
        };
        node.is(node.kinds().calls)
            && node.parent_is(&["expression_statement"])
            && !node.ancestors().any(|outer| outer.is_function() || outer.is(node.kinds().classes) || is_guard(outer))
    };
    let is_main = |node: Node| Function::at(node).is_some_and(|function| function.is_main());
    let reads = |node: Node| node.syntax().read_at(node).is_some() || ["stdin", "argv"].contains(&node.text());
    nodes().any(Node::is_function) && !nodes().any(|node| is_main(node) || is_run_at_once(node) || reads(node))
}

pub fn cases(runner: &Runner, files: &Files) -> Result<Findings> {
    let search = Search::run(runner, files)?;
    let mutants = Mutants::build(&search.runner, files, &search.units, &mutants::changes(&search.units))?;
    let numbers: Vec<usize> = mutants.numbers().collect();
    let run = |number: &usize| outcomes(&search.runner, mutants.get(*number), &search.case);
    let mutated: Vec<Vec<Outcome>> = numbers.par_iter().map(run).collect::<Result<_>>()?;
    let mut calls = search.calls.clone();
    for (at, call) in calls.iter_mut().enumerate() {
        let killed = numbers.iter().zip(&mutated).filter(|(_, outcomes)| outcomes.get(at) != search.outcomes.get(at));
        call.goals.extend(killed.map(|(number, _)| Goal::Kill(*number)));
    }
    let (mut findings, mut covered) = (search.findings(), search.known_goals(&calls));
    for signature in &search.signatures {
        let own: Vec<&Call> = search.usable(&calls).filter(|call| callee(&call.line) == signature.name).collect();
        let mut chosen: Vec<&Call> = Vec::new();
        // An unusual call is kept only for a mutant that no other call kills.
        for (kills, takes_unusual) in [(true, false), (true, true), (false, false)] {
            let some: Vec<&Call> =
                own.iter().copied().filter(|it| takes_unusual || it.purpose != Purpose::Unusual).collect();
            let is_wanted = |goal: &&Goal| matches!(goal, Goal::Kill(_)) == kills && !covered.contains(*goal);
            let gains =
                some.iter().map(|call| (call.goals.iter().filter(is_wanted).cloned().collect(), call.line.len()));
            chosen.extend(greedy_cover(gains.collect(), KEPT - chosen.len(), |_| true).into_iter().map(|at| some[at]));
            covered.extend(chosen.iter().flat_map(|call| call.goals.clone()));
        }
        chosen.sort_by_key(|call| call.purpose);
        for some in chosen.chunk_by(|a, b| a.purpose == b.purpose).flat_map(|calls| calls.chunks(IN_A_CASE)) {
            findings.cases.push(search.case_of(some));
        }
    }
    findings.killed = covered.iter().filter(|goal| matches!(goal, Goal::Kill(_))).count();
    Ok(Findings { mutants: numbers.len(), ..findings })
}

pub fn further_inputs(runner: &Runner, files: &Files, most: usize) -> Result<Findings> {
    let search = Search::run(runner, files)?;
    let covered = search.known_goals(&search.calls);
    let calls: Vec<&Call> = search.usable(&search.calls).filter(|call| call.purpose != Purpose::Unusual).collect();
    let gains = calls.iter().map(|call| (&call.goals - &covered, call.line.len())).collect();
    let mut chosen = greedy_cover(gains, most, |_| true);
    let others: Vec<usize> = (0..calls.len()).filter(|at| !chosen.contains(at)).collect();
    chosen.extend(others.iter().step_by(others.len().div_ceil(most).max(1)).take(most - chosen.len()));
    Ok(Findings { cases: chosen.into_iter().map(|at| search.case_of(&[calls[at]])).collect(), ..search.findings() })
}

/// The calls that were made up for one solution, and what they gave.
struct Search {
    /// A runner for a copy of the assignment to which `case` was added.
    runner: Runner,
    units: Vec<Unit>,
    signatures: Vec<Signature>,
    /// The functions for which no arguments were found.
    unreached: Vec<Finding>,
    /// The first `known` are those of the assignment's cases.
    calls: Vec<Call>,
    known: usize,
    /// `case` holds all the calls. `base` has the files and settings of the assignment's cases, and no calls.
    case: Case,
    base: Case,
    outcomes: Vec<Outcome>,
}

impl Search {
    fn run(runner: &Runner, files: &Files) -> Result<Self> {
        let (units, cases) = (sites::parse(files), runner.assignment.graded_cases());
        let base = Case { calls: true, ..base_case(runner, &cases)? };
        let examples: Vec<&String> = cases.iter().flat_map(|case| &case.script).collect();
        let mut rng = Rng::with_seed(1);
        let is_asked_for = |function: &Function| {
            let is_called = |line: &&String| callee(line).rsplit('.').next() == Some(function.name);
            if cases.is_empty() { !function.name.starts_with('_') } else { examples.iter().any(is_called) }
        };
        let nodes = units.iter().flat_map(Unit::nodes).filter(|node| node.inside(node.kinds().functions).is_none());
        let functions: Vec<Function> =
            nodes.filter_map(Function::at).filter(|it| it.body.is_some() && is_asked_for(it)).collect();

        // Where no types are declared, calls of each combination of types show which one a function takes.
        let guesses: Vec<Vec<Signature>> =
            functions.iter().map(|function| Signature::guesses(&units, function, &examples)).collect();
        let doubtful = guesses.iter().filter(|guesses| guesses.len() > 1).flatten();
        let samples = doubtful.flat_map(|guess| std::iter::repeat_n(guess, SAMPLES)).map(|it| it.draw(&mut rng, true));
        let samples: Vec<String> = samples.map(|call| call.line).take(MOST_CALLS).collect();
        let sampled = if samples.is_empty() { Vec::new() } else { make(runner, &base, samples)?.2 };
        let mut successes = sampled.chunks(SAMPLES).map(|some| some.iter().filter(|it| is_result(it)).count());
        let (mut signatures, mut unreached) = (Vec::new(), Vec::new());
        for (function, mut guesses) in functions.iter().zip(guesses) {
            if guesses.len() > 1 {
                let counts: Vec<usize> = successes.by_ref().take(guesses.len()).collect();
                let best = (0..counts.len()).rev().max_by_key(|at| counts[*at]).filter(|at| counts[*at] > 0);
                guesses = best.map(|at| guesses.swap_remove(at)).into_iter().collect();
            }
            match guesses.pop() {
                Some(signature) => signatures.push(signature),
                None => unreached.push(function.node.finding(function.node.text().lines().next().unwrap_or("").trim())),
            }
        }

        let is_one_call = |line: &&&String| signatures.iter().any(|it| it.name == callee(line));
        let mut calls: Vec<Call> = examples.iter().filter(is_one_call).map(|line| Call::known(line)).collect();
        let known = calls.len();
        let each = TRIED.min(MOST_CALLS.saturating_sub(known) / signatures.len().max(1));
        for signature in signatures.iter().flat_map(|signature| std::iter::repeat_n(signature, each)) {
            let call = signature.draw(&mut rng, false);
            if calls.iter().all(|other| other.line != call.line) {
                calls.push(call);
            }
        }
        let lines = calls.iter().map(|call| &call.line).chain(calls.iter().flat_map(|call| &call.without_tie));
        let (runner, case, outcomes) = make(runner, &base, lines.take(MOST_CALLS).cloned().collect())?;
        let mut broken_ties = outcomes.get(calls.len()..).unwrap_or_default().chunks_exact(2);
        let mut counts: BTreeMap<String, usize> = BTreeMap::new();
        for (call, (result, _)) in calls.iter_mut().zip(&outcomes) {
            // The index of the largest of `[7, 7]` depends on which counts as the larger, and a spec may not say.
            let has_open_tie = !call.without_tie.is_empty() && broken_ties.next().is_none_or(|pair| pair[0] != pair[1]);
            if has_open_tie || matches!(result, CallResult::Threw { .. }) {
                call.purpose = Purpose::Unusual;
            }
            // A function with few results, such as true and false, should show each.
            let (name, result) = (callee(&call.line).to_owned(), result.to_string());
            let is_new = counts.insert(format!("{name} {result}"), 0).is_none();
            let count = counts.entry(name.clone()).or_default();
            *count += usize::from(is_new);
            call.goals.extend((*count <= 4).then(|| Goal::Variety(format!("{name} {result}"))));
        }
        Ok(Self { runner, units, signatures, unreached, calls, known, case, base, outcomes })
    }

    /// The new ones of `calls` that gave a result, or threw an exception that the solution raises itself.
    fn usable<'c>(&self, calls: &'c [Call]) -> impl Iterator<Item = &'c Call> {
        let is_usable = |(call, outcome): &(&Call, &Outcome)| match &outcome.0 {
            CallResult::Threw { what, .. } => {
                let kind = what.split([' ', ':']).next().unwrap_or(what);
                self.signatures.iter().any(|it| it.name == callee(&call.line) && it.raises(kind))
            }
            _ => is_result(outcome),
        };
        calls.iter().zip(&self.outcomes).skip(self.known).filter(is_usable).map(|(call, _)| call)
    }

    fn known_goals(&self, calls: &[Call]) -> BTreeSet<Goal> {
        calls[..self.known].iter().flat_map(|call| call.goals.clone()).collect()
    }

    fn case_of(&self, calls: &[&Call]) -> Inferred {
        let (function, purpose) = (callee(&calls[0].line), calls[0].purpose);
        let function = function.rsplit('.').next().unwrap_or(function).replace('_', "-");
        let name = if purpose == Purpose::Boundary { format!("{function}-boundaries") } else { function };
        let script = calls.iter().map(|call| call.line.clone()).collect();
        Inferred { case: Case { name, script, ..self.base.clone() }, purpose }
    }

    fn findings(&self) -> Findings {
        let (like, unreached) = (self.base.name.clone(), self.unreached.clone());
        Findings { like, unreached, tried: self.calls.len(), ..Findings::default() }
    }
}

/// Whether a call gave something that a right program must give too.
fn is_result((result, printed): &Outcome) -> bool {
    match result {
        CallResult::Returned(value) if ["None", "undefined"].contains(&value.as_str()) => !printed.is_empty(),
        CallResult::Returned(value) => {
            let is_undefined = ["nan", "NaN", "undefined"].iter().any(|word| value.contains(word));
            let may_overflow = super::admit::numbers(value).any(super::admit::may_overflow);
            !result.is_opaque() && !is_undefined && !may_overflow && value.len() < 200
        }
        CallResult::Done => !printed.is_empty(),
        CallResult::Threw { .. } | CallResult::Failed(_) => false,
    }
}

/// Builds the reference for these calls, and makes them.
fn make(runner: &Runner, base: &Case, script: Vec<String>) -> Result<(Runner, Case, Vec<Outcome>)> {
    let case = Case { script, ..base.clone() };
    let runner = Runner::new(with_cases(runner.assignment.clone(), std::slice::from_ref(&case)))?;
    let outcomes = outcomes(&runner, Some(&runner.reference(None)?), &case)?;
    Ok((runner, case, outcomes))
}

fn outcomes(runner: &Runner, program: Option<&Program>, case: &Case) -> Result<Vec<Outcome>> {
    let Some(program) = program else { return Ok(Vec::new()) };
    let limits = &mutants::short_limits(&runner.assignment.limits);
    let run = runner.session(None)?.play(&Stage { limits, ..runner.stage(program, &[]) }, case)?;
    let outcome = |turn: crate::model::transcript::Turn| {
        let mut result = turn.result?;
        result.place_mut().into_iter().for_each(|place| *place = None);
        Some((result, turn.output))
    };
    Ok(run.turns.into_iter().filter_map(outcome).collect())
}
