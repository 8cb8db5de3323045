//! The line at which a program crashed or looped, and the cause in a beginner's words.

use regex::Regex;

use super::Diagnoser;
use super::trial_case::TrialCase;
use super::trials::Trial;
use crate::build::{self, Build, Language};
use crate::grade::mutation::sites;
use crate::languages::syntax::{Function, Unit, called};
use crate::model::assignment::Limits;
use crate::model::results::Finding;
use crate::model::transcript::{Ending, Transcript};
use crate::play::Stage;
use crate::support::error::Result;
use crate::support::escape;
use crate::support::files::Files;

/// What an exception or a sanitizer `said` means, as a phrase that follows "This line".
fn meaning(language: Option<Language>, said: &str) -> Option<String> {
    look_up(language?.crash_meanings(), said)
}

/// The words of the first pattern that fits what a tool `said`, with the pattern's groups in place of `$1` and so on.
pub fn look_up(meanings: &[(&str, &str)], said: &str) -> Option<String> {
    meanings.iter().find_map(|(pattern, words)| {
        // ASCII classes take far less time to compile.
        let pattern = pattern.replace(r"\d", "[0-9]").replace(r"\w", "[0-9A-Za-z_]");
        let mut meaning = String::new();
        Regex::new(&pattern).expect("a valid pattern").captures(said)?.expand(words, &mut meaning);
        Some(escape::line(&escape::shorten(&meaning, 300)))
    })
}

pub fn of_exception(language: Option<Language>, said: &str) -> String {
    // An exception without a message is reported as `SystemError: `.
    let stops = || format!("stops with {}", escape::quote(said.trim_end().trim_end_matches(':')));
    format!("This line {}.", meaning(language, said).unwrap_or_else(stops))
}

fn printed_last(run: &Transcript) -> String {
    run.turns.last().map(|turn| escape::bytes(&[&turn.output[..], &turn.errors].concat())).unwrap_or_default()
}

/// The innermost of the student's lines that the program's own report of its crash names.
fn reported_place(build: &Build, run: &Transcript) -> Option<Finding> {
    let printed = printed_last(run);
    let crash = build.language?.read_crash(&printed)?;
    crash.places.iter().find_map(|place| {
        let (file, line) = place.rsplit_once(':')?;
        let (file, _) = build.sources.get_key_value(file.trim_start_matches("./"))?;
        let message = of_exception(build.language, crash.said);
        Some(Finding { file: Some(file.clone()), line: Some(line.parse().ok()?), message })
    })
}

/// The line at which the program crashed or looped.
pub fn place(build: &Build, units: &[Unit], trial_case: &TrialCase, trace: Option<&Trial>) -> Option<Finding> {
    let at = |site, message: String| sites::finding(units, site, message);
    match trace {
        Some(trace) if trace.is_too_deep => return endless_recursion(units, trace),
        Some(Trial { exception: Some(said), last_site, .. }) => {
            return at(*last_site, of_exception(build.language, said));
        }
        Some(trace) if matches!((trace.ending, trial_case.real.ending), (Ending::Stopped(_), Ending::Stopped(_))) => {
            return endless_loop(units, trace)
                .or_else(|| at(trace.last_site, "Your program never gets past this line.".into()));
        }
        _ => {}
    }
    let Ending::Crashed(signal) = trial_case.real.ending else { return reported_place(build, &trial_case.real) };
    let words = reason(build, signal, &trial_case.real).unwrap_or("is the last that ran before the crash".into());
    at(trace.filter(|trace| matches!(trace.ending, Ending::Crashed(_)))?.last_site, format!("This line {words}."))
}

/// Why a run died of `signal`, as a phrase that follows "This line", if the signal or the run's last words tell.
fn reason(build: &Build, signal: i32, run: &Transcript) -> Option<String> {
    if signal == libc::SIGFPE {
        return Some("divides by zero".into());
    }
    let last = printed_last(run);
    let said = &last[last.rfind("terminate called").or(last.rfind("Assertion"))?..];
    Some(meaning(build.language, said).unwrap_or("throws an exception that nothing catches".into()))
}

/// The misuse of memory behind a crash that has no other known reason.
pub fn misuse_of_memory(
    diagnoser: &Diagnoser,
    files: &Files,
    build: &Build,
    trial_case: &TrialCase,
    trace: Option<&Trial>,
) -> Result<Option<Finding>> {
    let is_told = trace.is_some_and(|trace| trace.is_too_deep || trace.exception.is_some());
    match trial_case.real.ending {
        Ending::Crashed(signal) if !is_told && reason(build, signal, &trial_case.real).is_none() => {
            with_sanitizers(diagnoser, files, trial_case)
        }
        _ => Ok(None),
    }
}

/// The function that calls itself for ever. Which of its lines lacks the test that would end it is not known.
fn endless_recursion(units: &[Unit], trace: &Trial) -> Option<Finding> {
    let (unit, line) = sites::line_of(units, trace.last_site)?;
    let is_recursive =
        |function: &Function| function.code().filter_map(called).any(|name| name.text() == function.name);
    let mut functions: Vec<Function> = unit.nodes().filter_map(Function::at).filter(is_recursive).collect();
    let holds_line = |function: &Function| function.node.line() <= line && line <= function.node.last_line();
    let function = functions.iter().rposition(holds_line).or((functions.len() == 1).then_some(0));
    let Some(function) = function.map(|at| functions.swap_remove(at)) else {
        return sites::finding(
            units,
            trace.last_site,
            "The calls here go deeper and deeper: the recursion never reaches its end.".into(),
        );
    };
    let message = format!(
        "The function `{}` calls itself for ever. Each call must come nearer to a case in which it stops.",
        function.name
    );
    Some(Finding { line: None, ..function.node.finding(message) })
}

/// Finds the endless loop: the smallest loop around all lines that were still running at the limit, in the outermost
/// call that was.
pub fn endless_loop(units: &[Unit], trace: &Trial) -> Option<Finding> {
    let depth = trace.sites.values().copied().filter(|depth| *depth > 0).min()?;
    let mut running =
        trace.sites.iter().filter(|(_, other)| **other == depth).filter_map(|(site, _)| sites::line_of(units, *site));
    let (unit, first) = running.next()?;
    let last = running.next_back().map_or(first, |(_, line)| line);
    let around = unit.nodes().rev().find(|node| node.is_loop() && node.line() <= first && last <= node.last_line())?;
    Some(around.finding("This loop never ends: look at its condition, and at what should make it false."))
}

/// The first misuse of memory, which often lies well before the crash.
fn with_sanitizers(diagnoser: &Diagnoser, files: &Files, trial_case: &TrialCase) -> Result<Option<Finding>> {
    let (grader, assignment) = (diagnoser.grader, &diagnoser.grader.assignment);
    // A machine without the sanitizers' libraries still names the last line that ran.
    let Ok(Some(build)) = grader.builder.build_sanitized(files, &assignment.build, &assignment.root) else {
        return Ok(None);
    };
    let Ok(program) = &build.program else { return Ok(None) };
    let program = &crate::grade::chance::repeating(program, trial_case.case, &trial_case.real);
    let mut case = trial_case.case.clone();
    case.settings.errors_apart = Some(true);
    let limits = &Limits { memory_mb: assignment.limits.memory_mb.max(512), ..assignment.limits.clone() };
    let run = grader.session(diagnoser.settled)?.play(&Stage { limits, ..grader.stage(program, &[]) }, &case)?;
    let errors: Vec<u8> = run.turns.into_iter().flat_map(|turn| turn.errors).collect();
    let is_harm = |finding: &Finding| {
        finding.line.is_some() && !["memory leak", "overflow:"].iter().any(|it| finding.message.contains(it))
    };
    Ok(build::memory_findings(&errors, &build.sources).into_iter().find(is_harm).map(|finding| {
        let said = finding.message.as_str();
        let plain = said
            .strip_prefix("undefined behaviour: ")
            .map_or(said.split(" (").next().unwrap_or(said), |_| "uses memory that is not its own");
        Finding {
            message: format!("This line {}.", meaning(build.language, said).as_deref().unwrap_or(plain)),
            ..finding.clone()
        }
    }))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_pattern_of_every_language_is_valid() {
        assert!(Language::all().all(|language| meaning(Some(language), "").is_none()));
        let mut of_builds = Language::all().filter_map(|language| language.syntax()).map(|it| it.build_hints());
        let is_valid = |patterns: &[(&str, &str)]| look_up(patterns, "").is_none();
        assert!(of_builds.all(|it| [it.meanings, it.in_the_line, it.warnings].into_iter().all(is_valid)));
    }
}
