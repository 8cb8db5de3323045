//! Flags a submission for review if the sandbox, and not the program, may be why it lost points.
//!
//! A refused system call leaves no record, so two other kinds of evidence are used. One is an error message that the
//! program printed. The other, for a program that prints none, is a forbidden call or path in its source.

use std::path::Path;
use std::sync::LazyLock;

use regex::Regex;

use super::{Grader, cases};
use crate::build::{Build, scan};
use crate::model::results::{Doubt, Submission};
use crate::model::snapshot;
use crate::sandbox::Sandbox;
use crate::support::error::Result;
use crate::support::escape::{line, quote};

/// The C library's words for the errors with which the sandbox refuses. Every language's runtime passes them on.
const REFUSALS: [&str; 5] = [
    "Permission denied",
    "Operation not permitted",
    "Read-only file system",
    "Function not implemented",
    "Network is unreachable",
];

/// A string that begins with an absolute path of at least two parts.
static PATH: LazyLock<Regex> = LazyLock::new(|| Regex::new(r#"["'](/\w[\w.-]*/\w[\w./-]*)"#).expect("it is valid"));
/// A name that is called, or that stands before `::`.
static CALLED: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"\b(\w+)\s*(?:\(|::)").expect("it is valid"));

/// Makes `result` provisional, with the reason, if it lost points and the sandbox may have refused it something.
pub fn review(grader: &Grader, build: &Build, settled: Option<&toml::Table>, result: &mut Submission) -> Result<()> {
    let printed = printed_refusal(grader, build, settled, result)?;
    let asked = || if result.failed_cases.is_empty() { None } else { refused_request(&grader.sandbox, build) };
    if let Some(evidence) = printed.or_else(asked) {
        let reason = format!(
            "framegrade's confinement may be what stopped this program, so the score is provisional: {evidence}."
        );
        let others = result.take_doubts();
        result.set_doubts([vec![Doubt::unsure(reason)], others].concat());
    }
    Ok(())
}

/// A refusal message in a failed case or test. It is ignored if the same words are in the source or in a snapshot,
/// since they are then part of the exercise.
fn printed_refusal(
    grader: &Grader,
    build: &Build,
    settled: Option<&toml::Table>,
    result: &Submission,
) -> Result<Option<String>> {
    let Ok(program) = &build.program else { return Ok(None) };
    let is_own = |words: &str| {
        build.sources.values().any(|file| file.text().contains(words))
            || grader.snapshots.values().flatten().any(|run| snapshot::encode(run).contains(words))
    };
    let refusal = |text: &str| REFUSALS.into_iter().find(|words| text.contains(words) && !is_own(words));
    let mut found = result.mistakes.iter().flat_map(|mistake| &mistake.findings).find_map(|it| refusal(&it.message));
    if found.is_none() && !result.failed_cases.is_empty() {
        let runs = cases::stored_runs(grader, program, settled)?;
        let failed = grader.cases.iter().filter(|(case, _)| result.failed_cases.contains(&case.name));
        found = failed.filter_map(|(_, key)| runs.get(key)).find_map(|run| refusal(&snapshot::encode(&run)));
    }
    Ok(found.map(|words| format!("it met the error {}", quote(words))))
}

/// The first place in the source that names a function or a path which the sandbox refuses.
fn refused_request(sandbox: &Sandbox, build: &Build) -> Option<String> {
    let refused_calls = sandbox.refused_calls();
    for (name, file) in &build.sources {
        let text = file.text();
        // Comments and strings are blank in `code`, and all else stands where it does in `text`.
        let code = build.language.map_or_else(|| scan::code(&text), |language| language.code(&text));
        let names =
            |pattern: &Regex, text| pattern.captures_iter(text).filter_map(|found| found.get(1)).collect::<Vec<_>>();
        let call = names(&CALLED, &code).into_iter().find(|call| refused_calls.contains(&call.as_str()));
        let path = || names(&PATH, &text).into_iter().find(|path| sandbox.refuses_path(Path::new(path.as_str())));
        if let Some(found) = call.or_else(path) {
            let number = text.as_bytes().iter().take(found.start()).filter(|byte| **byte == b'\n').count() + 1;
            return Some(format!(
                "{}:{number} uses {}, which the sandbox does not allow",
                line(name),
                quote(found.as_str())
            ));
        }
    }
    None
}
