//! The line at which a program crashed or looped, and the cause in a beginner's words.

use std::sync::LazyLock;

use regex::Regex;

use super::Diagnoser;
use super::trial_case::TrialCase;
use super::trials::Trial;
use crate::build;
use crate::grade::mutation::{LOOPS, sites};
use crate::grade::source::tree::Unit;
use crate::model::assignment::Limits;
use crate::model::results::Finding;
use crate::model::transcript::Ending;
use crate::play::Stage;
use crate::support::error::Result;
use crate::support::escape;
use crate::support::files::Files;

/// What exceptions and sanitizers say, and what that means.
const MEANINGS: [(&str, &str); 20] = [
    (r"index (-?\d+) out of bounds for type '[^\[]*\[(\d+)\]", "uses index $1 of an array of $2"),
    (r"StringIndexOutOfBounds.*[Ii]ndex (-?\d+).* length (\d+)", "uses index $1 of a string of $2"),
    (r"ArrayIndexOutOfBounds.*Index (-?\d+) out of bounds for length (\d+)", "uses index $1 of an array of $2"),
    (r"Index (-?\d+) out of bounds for length (\d+)", "uses index $1 of a list of $2"),
    (r"vector::.*__n \(which is (\d+)\) >= this->size\(\) \(which is (\d+)\)", "uses index $1 of a vector of $2"),
    (r"string::.*\(which is (\d+)\) >=? this->size\(\) \(which is (\d+)\)", "uses index $1 of a string of $2"),
    (r"IndexError.*\((index .*)\)", "uses $1"),
    (r"IndexError|IndexOutOfBounds|std::out_of_range", "uses an index that is out of range"),
    (r"ZeroDivisionError|/ by zero|division by zero", "divides by zero"),
    (r"NameError: name '(\w+)'|UnboundLocalError.* '(\w+)'", "uses `$1$2`, which has no value yet"),
    (r"KeyError: (.*)", "looks up $1, which is not in the dictionary"),
    (
        r"ValueError: (invalid literal|could not convert)|NumberFormatException|what\(\): +sto[idlf]",
        "turns text into a number, but the text is not one",
    ),
    (r"ValueError: .* values to unpack", "splits something into more or fewer parts than it has"),
    (r"InputMismatchException", "reads a number where the input has something else"),
    (r"EOFError|NoSuchElementException", "reads on after the end of the input"),
    (r"'NoneType'", "uses None as if it were a value; a function without `return` gives None"),
    (r"NullPointerException|null pointer", "uses a pointer or reference that is null"),
    (r"TypeError", "uses a value of the wrong type"),
    (r"RecursionError", "calls deeper and deeper: the recursion never reaches its end"),
    (r"Assertion", "has an assertion that does not hold"),
];

fn meaning(said: &str) -> Option<String> {
    static PATTERNS: LazyLock<[Regex; MEANINGS.len()]> = LazyLock::new(|| {
        MEANINGS.map(|(pattern, _)| {
            Regex::new(&pattern.replace(r"\d", "[0-9]").replace(r"\w", "[0-9A-Za-z_]")).expect("a valid pattern")
        })
    });
    PATTERNS.iter().zip(MEANINGS).find_map(|(pattern, (_, words))| {
        let mut meaning = String::new();
        pattern.captures(said)?.expand(words, &mut meaning);
        Some(escape::line(&escape::shorten(&meaning, 200)))
    })
}

pub fn of_exception(said: &str) -> String {
    format!("This line {}.", meaning(said).unwrap_or_else(|| format!("stops with {}", escape::quote(said))))
}

pub fn place(
    diagnoser: &Diagnoser,
    files: &Files,
    units: &[Unit],
    trial_case: &TrialCase,
    trace: Option<&Trial>,
) -> Result<Option<Finding>> {
    let at = |site, message: String| sites::finding(units, site, message);
    match trace {
        Some(trace) if trace.is_too_deep => {
            return Ok(at(
                trace.last_site,
                "The calls here go deeper and deeper: the recursion never reaches its end.".into(),
            ));
        }
        Some(Trial { exception: Some(said), last_site, .. }) => {
            return Ok(at(*last_site, of_exception(said)));
        }
        Some(trace) if matches!((trace.ending, trial_case.real.ending), (Ending::Stopped(_), Ending::Stopped(_))) => {
            return Ok(endless_loop(units, trace)
                .or_else(|| at(trace.last_site, "Your program never gets past this line.".into())));
        }
        _ => {}
    }
    let Ending::Crashed(signal) = trial_case.real.ending else { return Ok(None) };
    let last = trial_case
        .real
        .turns
        .last()
        .map(|turn| escape::bytes(&[&turn.output[..], &turn.errors].concat()))
        .unwrap_or_default();
    let said = last.rfind("terminate called").or(last.rfind("Assertion")).map(|at| &last[at..]);
    let words = match (signal, said) {
        (libc::SIGFPE, _) => "divides by zero".into(),
        (_, Some(said)) => meaning(said).unwrap_or("throws an exception that nothing catches".into()),
        _ => match with_sanitizers(diagnoser, files, trial_case)? {
            Some(finding) => return Ok(Some(finding)),
            None => "is the last that ran before the crash".into(),
        },
    };
    let crashed = trace.filter(|trace| matches!(trace.ending, Ending::Crashed(_)));
    Ok(crashed.and_then(|trace| at(trace.last_site, format!("This line {words}."))))
}

/// The smallest loop around all that still runs in the outermost call that does.
pub fn endless_loop(units: &[Unit], trace: &Trial) -> Option<Finding> {
    let depth = trace.sites.values().copied().filter(|depth| *depth > 0).min()?;
    let mut running =
        trace.sites.iter().filter(|(_, other)| **other == depth).filter_map(|(site, _)| sites::line_of(units, *site));
    let (unit, first) = running.next()?;
    let last = running.next_back().map_or(first, |(_, line)| line);
    let around = unit.nodes().rev().find(|node| node.is(&LOOPS) && node.line() <= first && last <= node.last_line())?;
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
        Finding { message: format!("This line {}.", meaning(said).as_deref().unwrap_or(plain)), ..finding.clone() }
    }))
}
