//! Handles uninitialised memory in C and C++ programs.
//!
//! The compiler is told to zero local variables, so that a result does not depend on what happened to lie on the stack.
//! That must neither slow a correct program down ([`with_cheap_clearing`]) nor hide a mistake ([`find`]). Both build a
//! copy of the source in which [`fill`] has marked some [`sites`].

use std::ops::Range;

use super::score::{self, Dependence, Evidence};
use super::{Grader, Runner, cases};
use crate::build::{Build, Program};
use crate::languages::c::unset::sites::{self, Kind, Site};
use crate::languages::c::unset::{advice, fill};
use crate::languages::syntax::Unit;
use crate::model::assignment::{BuildSettings, Case};
use crate::model::results::{Finding, Submission};
use crate::model::transcript::{Ending, Transcript};
use crate::support::error::Result;
use crate::support::files::Files;

/// The bytes that unset memory is filled with. The first gives a large positive number of any type, which exposes an
/// unset maximum. The second gives a large negative one, which exposes an unset minimum.
const BYTES: [u8; 2] = [0x7f, 0xfe];
/// The byte for an unset `bool`. Unoptimised code negates a `bool` by flipping its lowest bit, so `!found` is true with
/// zeros and with both of [`BYTES`]. Only this byte makes it false.
const TRUE: u8 = 1;
/// The most variables that are named.
const MOST_NAMED: usize = 3;
/// The most sites that are filled. `fill.h` reads their numbers in five digits.
const MOST_SITES: usize = 10_000;

fn parse(build: &Build) -> Vec<Unit> {
    let Some(language) = build.language.filter(|language| language.has_sanitizers()) else { return Vec::new() };
    build.sources.iter().filter_map(|(name, file)| Unit::new(name, file.text(), language).ok()).collect()
}

/// Remarks on variables that are read before they are set, whether the output depends on that or not.
pub fn advice(build: &Build) -> Vec<Finding> {
    advice::find(&super::mutation::sites::parse(&build.sources), &build.warnings)
}

/// The settings for a copy. A warning about our own code must not fail its build.
fn for_copy(settings: &BuildSettings) -> BuildSettings {
    let mut settings = settings.clone();
    settings.flags.retain(|flag| !flag.starts_with("-Werror") && flag != "-pedantic-errors");
    settings
}

/// The files and settings of a program that behaves as `build` does, but does not clear a large array at each of a
/// million calls. `None` if it has no such array.
pub fn with_cheap_clearing(files: &Files, settings: &BuildSettings, build: &Build) -> Option<(Files, BuildSettings)> {
    let units = if build.program.is_ok() { parse(build) } else { Vec::new() };
    let sites = sites::find(&units, true);
    let slow: Vec<&Site> = sites.iter().filter(|site| site.is_slow_to_clear).collect();
    (!slow.is_empty()).then(|| (fill::with_limited_clearing(files, &slow), for_copy(settings)))
}

/// The unset memory on which a case that the program passed depends. `result` is its score so far.
pub fn find(
    grader: &Grader,
    files: &Files,
    build: &Build,
    settled: Option<&toml::Table>,
    result: &Submission,
) -> Result<Vec<Dependence>> {
    let passed: Vec<_> = grader.cases.iter().filter(|(case, _)| !result.failed_cases.contains(&case.name)).collect();
    let Ok(program) = &build.program else { return Ok(Vec::new()) };
    let units =
        if passed.is_empty() || grader.assignment.unset_memory == Some(0.0) { Vec::new() } else { parse(build) };
    let all = sites::find(&units, passed.iter().all(|(case, _)| types_only_numbers(case)));
    let Some((mut copy, sites)) = build_copy(grader, files, &all)? else { return Ok(Vec::new()) };
    copy.steering.clone_from(&program.steering);
    let copy = Copy { grader, settled, program: copy, sites };
    let runs = cases::stored_runs(grader, program, settled)?;
    let has_bool = units.iter().any(|unit| unit.text.contains("bool") || unit.text.contains("_Bool"));
    let bytes: Vec<u8> = BYTES.into_iter().chain(has_bool.then_some(TRUE)).collect();
    for &byte in &bytes {
        let filled = copy.filled(byte, 0..copy.sites.len());
        let (session, mut filled_runs) = (grader.session(settled)?, cases::stored_runs(grader, &filled, settled)?);
        for (case, key) in &passed {
            let Some(usual) = runs.get(key) else { continue };
            let run = match filled_runs.get(key) {
                Some(run) => run,
                None => {
                    let run = session.play(&grader.stage(&filled, &[]), case)?;
                    filled_runs.put(key, &run)?;
                    run
                }
            };
            let blamed = if is_alike(&usual, &run) { Vec::new() } else { copy.blame(case, &usual, byte)? };
            if !blamed.is_empty() {
                let others: Vec<u8> = bytes.iter().copied().filter(|other| *other != byte).collect();
                return blamed.into_iter().map(|site| copy.dependence(site, &others, result)).collect();
            }
        }
        filled_runs.save()?;
    }
    Ok(Vec::new())
}

fn types_only_numbers(case: &Case) -> bool {
    let mut words = case.script.iter().flat_map(|line| line.split_whitespace()).peekable();
    words.peek().is_some() && words.all(|word| word.parse::<f64>().is_ok())
}

/// The copy whose sites can be filled, and those sites in the order of their numbers. `None` if nothing needs a look.
fn build_copy<'a>(runner: &Runner, files: &Files, all: &'a [Site<'a>]) -> Result<Option<(Program, Vec<&'a Site<'a>>)>> {
    let (assignment, every) = (&runner.assignment, all.iter().take(MOST_SITES).collect::<Vec<_>>());
    // Not every class can be wrapped or allocated in our way, as when its constructor is private.
    let is_plain = |site: &&Site| matches!(site.kind, Kind::Local(_) | Kind::Malloc);
    let plain: Vec<&Site> = every.iter().copied().filter(is_plain).collect();
    let fewer = (plain.len() < every.len()).then_some(plain);
    for sites in [every].into_iter().chain(fewer).filter(|sites| sites.iter().any(|site| site.first_use.is_some())) {
        let copy = fill::with_chosen_bytes(files, &sites);
        if let Ok(program) = runner.builder.build(&copy, &for_copy(&assignment.build), &assignment.root)?.program {
            return Ok(Some((program, sites)));
        }
    }
    Ok(None)
}

/// Whether two runs print the same, leave the same text files, and end in the same way but for the exit code.
/// A binary file does not count, since a correct program writes the padding of a struct along with it.
fn is_alike(usual: &Transcript, other: &Transcript) -> bool {
    let printed = |run: &Transcript| run.turns.iter().flat_map(|turn| &turn.output).copied().collect::<Vec<u8>>();
    let returned = |run: &Transcript| run.turns.iter().filter_map(|turn| turn.result.clone()).collect::<Vec<_>>();
    let has_exited = |run: &Transcript| matches!(run.ending, Ending::Exited(_));
    let mut texts = usual.files.iter().filter(|(_, bytes)| !bytes.contains(&0));
    (usual.ending == other.ending || has_exited(usual) && has_exited(other))
        && printed(usual) == printed(other)
        && returned(usual) == returned(other)
        && texts.all(|(name, bytes)| other.files.get(name) == Some(bytes))
}

/// A built copy of the program whose sites can be filled.
struct Copy<'a> {
    grader: &'a Grader,
    settled: Option<&'a toml::Table>,
    program: Program,
    sites: Vec<&'a Site<'a>>,
}

impl Copy<'_> {
    /// The program with `byte` at these sites, and zeros at the others. The environment variable has a fixed length, so
    /// that no stack address moves.
    fn filled(&self, byte: u8, sites: Range<usize>) -> Program {
        let choice = format!("{byte:05}{:05}{:05}", sites.start + 1, sites.end + 1);
        self.program.with_variable("FRAMEGRADE_FILL", &choice)
    }

    /// The sites at which `byte` changes the run of `case`. There are none unless the copy runs as `usual` with zeros,
    /// both before and after the search, so a program whose runs differ for another reason is not blamed.
    fn blame(&self, case: &Case, usual: &Transcript, byte: u8) -> Result<Vec<usize>> {
        let session = self.grader.session(self.settled)?;
        let differs = |sites: Range<usize>| -> Result<bool> {
            Ok(!is_alike(usual, &session.play(&self.grader.stage(&self.filled(byte, sites), &[]), case)?))
        };
        let (mut blamed, mut rest) = (Vec::new(), 0..self.sites.len());
        if differs(0..0)? {
            return Ok(blamed);
        }
        while blamed.len() < MOST_NAMED && !rest.is_empty() && differs(rest.clone())? {
            let mut suspects = rest.clone();
            while suspects.len() > 1 {
                let middle = suspects.start.midpoint(suspects.end);
                suspects = if differs(rest.start..middle)? { suspects.start..middle } else { middle..suspects.end };
            }
            if differs(suspects.clone())? && !differs(0..0)? {
                blamed.push(suspects.start);
            }
            rest.start = suspects.end;
        }
        Ok(blamed)
    }

    /// Describes the dependence on `site`. To see whether it has already cost points, the failed cases are played with
    /// `other_bytes`, the fillings that did no harm there.
    fn dependence(&self, site: usize, other_bytes: &[u8], result: &Submission) -> Result<Dependence> {
        let mut has_cost_points = false;
        for &byte in other_bytes {
            if result.failed_cases.is_empty() || has_cost_points {
                break;
            }
            let (cases, _) = cases::play_all(self.grader, &self.filled(byte, site..site + 1), self.settled)?;
            let filled = score::at_best(&self.grader.assignment, &Evidence { cases, ..Evidence::default() });
            has_cost_points = result.failed_cases.iter().any(|case| !filled.failed_cases.contains(case));
        }
        Ok(Dependence { findings: findings(self.sites[site]), has_cost_points })
    }
}

fn findings(site: &Site) -> Vec<Finding> {
    const WHY: &str = "Here that is 0; on another computer it can be anything, and the output changes with it.";
    let name = site.node.text();
    let declared = site.node.finding(match &site.kind {
        Kind::Local(variable) if variable.dimensions.is_empty() => {
            format!("`{name}` is uninitialised: it is read before it is given a value. {WHY}")
        }
        Kind::Local(_) => format!("`{name}` is uninitialised: an element is read before it is given a value. {WHY}"),
        Kind::Object { .. } => {
            format!("A member of `{name}` is uninitialised: it is read before it is given a value. {WHY}")
        }
        Kind::Malloc | Kind::New => {
            format!("The memory from this line is uninitialised: part of it is read before it is given a value. {WHY}")
        }
    });
    // The first use of an array or an object seldom is the one that reads what was not set.
    let is_single = matches!(&site.kind, Kind::Local(variable) if variable.dimensions.is_empty());
    let used = site.first_use.filter(|used| is_single && used.line() != site.node.line());
    [declared].into_iter().chain(used.map(|used| used.finding(format!("`{name}` is first used here.")))).collect()
}
