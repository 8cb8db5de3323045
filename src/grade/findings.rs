//! What the source and the compiler say about a submission: rules, warnings, memory errors.

use super::Grader;
use super::score::Findings;
use crate::build::{self, Build};
use crate::features;
use crate::grade::source::Parsed;
use crate::model::assignment::{Case, Check, Criterion, Limits};
use crate::model::results::Finding;
use crate::model::transcript::Ending;
use crate::play::Stage;
use crate::support::error::Result;
use crate::support::files::Files;

/// Sanitizers make a program this many times slower and larger at most.
const SANITIZER_COST: u64 = 4;

/// What a sanitizer says when it cannot do its work.
const SANITIZER_FAILED: [&str; 3] =
    ["has encountered a fatal error", "ASan cannot proceed", "ReserveShadowMemoryRange failed"];

pub fn find(grader: &Grader, files: &Files, build: &Build, settled: Option<&toml::Table>) -> Result<Findings> {
    let (mut findings, mut parsed) = (Findings::new(), None);
    let mut outside = super::outside::Outside::new(grader, files);
    let settings = &grader.assignment.build;
    for (id, criterion) in grader.assignment.criteria() {
        let found = match &criterion.check {
            Check::Source(_) | Check::Warnings | Check::Lint(_) if build.sources.is_empty() => {
                Err("No source was handed in, only a ready program".into())
            }
            Check::Source(rule) => {
                features::require_languages("check a rule about the source")?;
                let parsed = parsed.get_or_insert_with(|| Parsed::new(&build.sources));
                parsed.unread().first().map_or_else(|| Ok(parsed.check(rule)), |unread| Err(unread.message.clone()))
            }
            Check::Warnings if settings.run.is_some() && settings.command.is_none() => {
                Err("Nothing was compiled".into())
            }
            Check::Warnings => Ok(build.warnings.clone()),
            Check::Memory => memory_errors(grader, files, build, criterion, settled)?,
            Check::Suite(check) => outside.suite(id, check)?,
            Check::Lint(check) => outside.lint(check, &build.sources)?,
            _ => continue,
        };
        findings.insert(id, found);
    }
    Ok(findings)
}

/// What sanitizers find in the criterion's cases, or why they could not look.
fn memory_errors(
    grader: &Grader,
    files: &Files,
    build: &Build,
    criterion: &Criterion,
    settled: Option<&toml::Table>,
) -> Result<Result<Vec<Finding>, String>> {
    let assignment = &grader.assignment;
    let copy = super::unset::with_cheap_clearing(files, &assignment.build, build);
    let (files, settings) = copy.as_ref().map_or((files, &assignment.build), |(files, settings)| (files, settings));
    let Some(sanitized) = grader.builder.build_sanitized(files, settings, &assignment.root)? else {
        return Ok(if build.language.is_some_and(|language| !language.has_sanitizers()) {
            Ok(Vec::new())
        } else {
            Err("The program cannot be built with sanitizers".into())
        });
    };
    let Ok(mut program) = sanitized.program else {
        return Ok(Err("The program does not build with sanitizers".into()));
    };
    program.steering = build.program.as_ref().ok().and_then(|graded| graded.steering.clone());
    let limits = &Limits {
        cpu_seconds: assignment.limits.cpu_seconds * SANITIZER_COST as f64,
        memory_mb: assignment.limits.memory_mb * SANITIZER_COST,
        ..assignment.limits.clone()
    };
    let (stage, session) = (Stage { limits, ..grader.stage(&program, &[]) }, grader.session(settled)?);
    let (mut found, mut cut_short) = (Vec::<Finding>::new(), false);
    for case in criterion.cases.iter().filter_map(|case| assignment.cases.get(case.as_str())) {
        let mut case: Case = case.clone();
        case.settings.errors_apart = Some(true);
        let run = session.play(&stage, &case)?;
        let errors: Vec<u8> = run.turns.into_iter().flat_map(|turn| turn.errors).collect();
        cut_short |= matches!(run.ending, Ending::Stopped(_))
            || SANITIZER_FAILED.iter().any(|words| String::from_utf8_lossy(&errors).contains(words));
        for finding in build::memory_findings(&errors, &sanitized.sources) {
            if !found.iter().any(|known| (&known.file, known.line) == (&finding.file, finding.line)) {
                found.push(finding);
            }
        }
    }
    Ok(if cut_short && found.is_empty() {
        Err("The program did not run to its end with sanitizers".into())
    } else {
        Ok(found)
    })
}
