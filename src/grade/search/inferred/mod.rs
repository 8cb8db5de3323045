//! Makes up input for a solution of which nothing is known but its source.
//!
//! | Step | Module | Does |
//! |---|---|---|
//! | Read | [`facts`], [`validation`], [`wording`], [`stated`] | Takes hints from the source and from the prompts. [`branches`] first gives each branch its own line |
//! | Learn | [`learn`] | Runs the solution to find its [`prompts`], and the [`form`] of line that each takes. [`whole_input`] lets it do so where there are no prompts, and [`layout`] notes how the cases type values |
//! | Write | [`writer`], [`values`], [`lists`], [`aim`], [`partitions`] | Writes hundreds of scripts: random ones, boundaries, orders, odd values and rare kinds |
//! | Admit | [`admit`], [`pairs`], [`magnitude`] | Keeps those that a spec is sure to allow, or for which the solution has code, and prefers results that are not nearly zero |
//! | Choose | [`describe`], [`choose`] | Picks the few that reach every line, kill the [`mutants`], and have each kind of input |
//!
//! A file of functions has no prompts, and [`calls`] writes its input. All budgets count runs and not seconds, and all
//! chance is seeded, so a search repeats exactly.

mod admit;
mod aim;
mod branches;
mod calls;
mod choose;
mod describe;
mod facts;
mod form;
mod layout;
mod learn;
mod lists;
mod magnitude;
mod mutants;
mod pairs;
mod partitions;
mod prompts;
mod signature;
mod solution;
mod stated;
mod validation;
mod values;
mod whole_input;
mod wording;
mod writer;

use std::collections::{BTreeMap, BTreeSet};

use self::admit::{Admitted, Allowed};
pub use self::branches::Spread;
pub use self::choose::Purpose;
use self::choose::{Candidate, Cover, Goal};
use self::describe::Describer;
use self::solution::Solution;
pub use self::solution::{reference_build, reference_files};
use self::writer::{Attempt, Script, Writer};
use crate::grade::Runner;
use crate::model::assignment::Case;
use crate::model::results::Finding;
use crate::support::error::Result;
use crate::support::files::Files;

/// A case that an assignment lacks.
#[derive(Debug, Clone)]
pub struct Inferred {
    /// The case's name says what it tests, and need not be unique.
    pub case: Case,
    pub purpose: Purpose,
}

/// What a search for cases found.
#[derive(Debug, Default)]
pub struct Findings {
    pub cases: Vec<Inferred>,
    /// The case whose files and settings they have.
    pub like: String,
    /// How many inputs the solution was run on.
    pub tried: usize,
    /// How many mutants are killed by the new and the existing cases together, and how many mutants there are.
    pub killed: usize,
    pub mutants: usize,
    /// The lines that no case reaches, each with its text.
    pub unreached: Vec<Finding>,
    /// The files that the source names and that the cases do not have.
    pub missing_files: Vec<String>,
    /// The last that the solution printed or did in a run that failed, if no run succeeded.
    pub failure: Option<String>,
    /// The solution reads nothing, so there was nothing to vary.
    pub reads_nothing: bool,
}

/// Finds the cases that the runner's assignment lacks. `files` are those of its reference.
pub fn cases(runner: &Runner, files: &Files) -> Result<Findings> {
    if calls::applies(runner, files) {
        return calls::cases(runner, files);
    }
    let mut search = Search::run(runner, files, true)?;
    search.cover.choose_cases(&search.writer.solution)?;
    let (solution, covered) = (&search.writer.solution, search.cover.covered());
    let unreached = solution.all_features().into_iter().filter(|(it, _)| !covered.contains(&Goal::Reach(*it)));
    let line = |site: usize| solution.source.finding(site);
    let base = &search.writer.base;
    Ok(Findings {
        cases: search.cover.new_cases().map(|it| Inferred { case: it.case.clone(), purpose: it.purpose }).collect(),
        like: base.name.clone(),
        tried: solution.tried(),
        killed: covered.iter().filter(|goal| matches!(goal, Goal::Kill(_))).count(),
        mutants: solution.mutants().len(),
        unreached: unreached.map(|(_, site)| site).collect::<BTreeSet<_>>().into_iter().filter_map(line).collect(),
        missing_files: solution.facts.file_names().filter(|name| !base.files.contains_key(name)).collect(),
        failure: search.failure.clone(),
        reads_nothing: search.writer.prompts.is_empty(),
    })
}

/// Up to `most` inputs that the cases lack and that the spec is sure to allow, the most telling first.
pub fn further_inputs(runner: &Runner, files: &Files, most: usize) -> Result<Findings> {
    if calls::applies(runner, files) {
        return calls::further_inputs(runner, files, most);
    }
    let Search { writer, mut cover, .. } = Search::run(runner, files, false)?;
    cover.extend(most, |goal| !matches!(goal, Goal::Detail(_)));
    cover.extend(most, |_| true);
    cover.fill(most);
    Ok(Findings {
        cases: cover.new_cases().map(|it| Inferred { case: it.case.clone(), purpose: it.purpose }).collect(),
        like: writer.base.name.clone(),
        tried: writer.solution.tried(),
        ..Findings::default()
    })
}

/// The candidates of one solution.
struct Search<'a> {
    writer: Writer<'a>,
    cover: Cover,
    failure: Option<String>,
}

impl<'a> Search<'a> {
    /// If `is_for_cases` is true, the search also builds mutants and keeps unusual input, which an instructor must
    /// review before it counts.
    fn run(runner: &'a Runner, files: &Files, is_for_cases: bool) -> Result<Self> {
        let mut known = runner.assignment.graded_cases();
        known.retain(|case| !case.calls && case.long_input.is_none() && case.restart().is_none());
        let mut writer =
            Writer::new(Solution::new(runner, files, is_for_cases)?, base_case(runner, &known)?, is_for_cases);
        let played = writer.learn_layout(&known.into_iter().cloned().collect::<Vec<_>>())?;
        let runs = writer.solution.run(&played)?;
        let typed: Vec<_> = played.iter().zip(&runs).map(|(case, run)| writer.take_examples(case, run)).collect();
        let mut attempts = writer.learn()?;

        let parse = |((asked, lines), run): (&(Vec<usize>, Vec<String>), &std::sync::Arc<_>)| {
            let script = Script { lines: writer.parse(asked, lines)?, ..Script::default() };
            Some(Attempt { script, run: std::sync::Arc::clone(run), is_complete: true })
        };
        let parsed: Vec<Option<Attempt>> = typed.iter().zip(&runs).map(parse).collect();

        let mut plain: Vec<Attempt> = attempts.iter().filter(|attempt| writer.is_plain(attempt)).cloned().collect();
        writer.find_reversed_pairs(&plain);
        plain.retain(|attempt| !writer.has_reversed_pair(&attempt.script));
        let accepted = parsed.iter().flatten().filter(|attempt| !writer.is_refused(&attempt.run));
        let allowed: Allowed =
            accepted.flat_map(|it| writer.oddities(it)).map(|(_, slot, oddity)| (slot, oddity)).collect();
        let failure = attempts.first().filter(|_| !attempts.iter().any(|it| writer.is_valid(it)));
        let failure = failure.map(|attempt| attempt.run.last_words());
        let mut boundaries = BTreeMap::new();
        let (found, swept) = writer.find_boundaries(&plain)?;
        for boundary in found {
            boundaries.insert(boundary.attempt.script.clone(), boundary.position);
            attempts.push(boundary.attempt);
        }
        // Random numbers now come near the boundaries too.
        let random = writer.fresh_scripts(writer.effort(120, 16));
        let aimed = [writer.orders(&plain), writer.moves(&plain), writer.odd_values(&plain), writer.rare_kinds(&plain)];
        attempts.extend(writer.finish([random, aimed.concat()].concat())?);
        attempts.extend(swept);
        attempts.extend(writer.try_larger_numbers(&plain)?);
        if is_for_cases {
            attempts.extend(writer.try_open_ends(&plain)?);
            attempts.extend(writer.try_small_numbers(&attempts)?);
        }
        let admitted: Vec<Admitted> = writer.admit(attempts, &allowed)?;
        let admitted = writer.drop_small_results(&admitted, &boundaries);

        let describer = Describer::new(&writer, &boundaries, &admitted);
        let mut new: Vec<Candidate> = admitted.iter().map(|admitted| describer.candidate(admitted)).collect();
        new.retain(|candidate| is_for_cases || candidate.purpose != Purpose::Unusual);
        let is_same =
            |a: &Case, b: &Case| (&a.script, &a.settings.args, &a.draws) == (&b.script, &b.settings.args, &b.draws);
        new.retain(|candidate| {
            played.iter().all(|case| !is_same(case, &candidate.case) && !is_same(case, &candidate.played))
        });
        // A line such as `quit` may have been written both as an option and as the end of a loop.
        let mut seen = BTreeSet::new();
        new.retain(|candidate| seen.insert(candidate.played.key()));
        let known = played.into_iter().zip(runs).zip(parsed).map(|((case, run), attempt)| {
            let reached = || run.features.iter().copied().map(Goal::Reach).collect();
            let goals = attempt.map_or_else(reached, |attempt| describer.goals(&attempt));
            Candidate { played: case.clone(), case, run, goals, cost: 0, purpose: Purpose::Ordinary }
        });
        let cover = Cover::new(known.collect(), new);
        Ok(Self { writer, cover, failure })
    }
}

/// The case whose files and settings new cases get: of the `known` ones, the first with the commonest files.
fn base_case(runner: &Runner, known: &[&Case]) -> Result<Case> {
    let count = |case: &&&Case| known.iter().filter(|other| other.files == case.files).count();
    match known.iter().rev().max_by_key(count) {
        Some(case) => Ok(super::without_input(case)),
        None => crate::load::cases::without_script(&runner.assignment, ""),
    }
}
