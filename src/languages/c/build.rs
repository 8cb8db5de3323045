//! C and C++: repairs the sources, plans which are linked, and then compiles them or runs `make`.

use super::assume;
use super::compile::{Compiler, Failure};
use super::make::make;
use super::plan::Plan;
use super::repair::Sources;
use crate::build::{Language, Made, Purpose, Tried, Work, names, ready};
use crate::support::error::Result;
use crate::support::files::{File, Files};

/// The most rounds of assumptions. More than one is needed since one error can hide another: a compile error hides any
/// link error.
const MOST_ROUNDS: usize = 3;
const UNDEFINED: &str = "undefined reference";

pub fn build(work: &mut Work, language: Language) -> Tried<Made> {
    if !work.merged.driver.is_empty() || work.purpose == Purpose::Trials {
        return build_directly(work, language);
    }
    if work.merged.files.keys().any(|name| names::is_makefile(name)) && work.builder.toolchain.find("make")?.is_none() {
        work.note("`make` is not installed, so the sources were compiled directly.".into());
        // `make` is missing. If the direct build fails too, blame the machine, since the Makefile might have worked.
        return build_directly(work, language)?.map(Ok).map_err(|_| crate::build::toolchain::not_installed("make"));
    }
    match make(work, Some(language))? {
        Some(Ok(made)) => Ok(Ok(made)),
        Some(Err(why)) => {
            let reason = crate::support::escape::shorten(why.lines().next().unwrap_or(""), 120).into_owned();
            let built = build_directly(work, language)?;
            if built.is_ok() {
                work.note(format!("The Makefile did not work ({reason}), so the sources were compiled directly."));
            }
            Ok(built)
        }
        None => build_directly(work, language),
    }
}

fn build_directly(work: &mut Work, language: Language) -> Tried<Made> {
    let sources = Sources::new(work.merged, work.settings, language);
    let plan = match Plan::new(work, &sources) {
        Ok(plan) => plan,
        Err(why) => return Ok(Err(why)),
    };
    let mut compiler = Compiler::new(work, language)?;
    let (mut units, mut built) = (&plan.likely, compiler.link(&sources, &plan.likely)?);
    for (other, mends) in [(&plan.fewest, ""), (&plan.most, UNDEFINED)] {
        let Err(failure) = &built else { break };
        if other != &plan.likely && !failure.stopped && failure.why.contains(mends) {
            let again = compiler.link(&sources, other)?;
            // A "multiple definition" error can hide the real mistake. So prefer the error of the build without the
            // duplicate.
            let is_clearer = |next: &Failure| {
                failure.why.contains("multiple definition") && mends.is_empty() && !next.why.contains(UNDEFINED)
            };
            if again.as_ref().err().is_none_or(is_clearer) {
                (units, built) = (other, again);
            }
        }
    }
    if let Some(failure) = built.as_ref().err().filter(|failure| !failure.stopped) {
        built =
            with_assumptions(work, &mut compiler, language, &sources, units, failure.output.clone())?.map_or(built, Ok);
    }
    sources.record(work, units);
    let left_out: Vec<&str> =
        plan.others.iter().copied().filter(|name| !work.outcome.sources.iter().any(|used| used == name)).collect();
    if !left_out.is_empty() && !work.merged.is_for_calls {
        work.note(format!("Left out of the build: {}.", names::list(left_out)));
    }
    let is_for_trials = work.purpose == Purpose::Trials;
    Ok(built.map_err(|failure| if is_for_trials { failure.output } else { failure.why }).map(|(program, output)| {
        work.keep_warnings(&output);
        compiler.started(ready::binary(program))
    }))
}

/// Builds a program that failed with `output` as the student's own compiler may have.
fn with_assumptions(
    work: &mut Work,
    compiler: &mut Compiler,
    language: Language,
    sources: &Sources,
    units: &[&str],
    mut output: String,
) -> Result<Option<(File, String)>> {
    let mut made = Vec::new();
    for _ in 0..MOST_ROUNDS {
        let mut new = assume::called_for(&output, language, &compiler.flags, sources);
        new.retain(|assumption| !made.contains(assumption));
        if new.is_empty() {
            break;
        }
        compiler.flags.extend(new.iter().flat_map(|assumption| assumption.flags.clone()));
        made.extend(new);
        match compiler.link(sources, units)? {
            Ok(built) => {
                made.into_iter().for_each(|assumption| work.note(assumption.note));
                return Ok(Some(built));
            }
            Err(failure) => output = failure.output,
        }
    }
    Ok(None)
}

/// Puts the repaired sources among the `files` for a build command.
pub fn repair_for_command(work: &mut Work, language: Language, files: &mut Files) {
    let sources = Sources::new(work.merged, work.settings, language);
    sources.record(work, &sources.units);
    files.extend(sources.files());
}
