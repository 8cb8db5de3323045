//! Decides the criteria that a course's own suite or a linter checks. What did not run did not pass.

mod junit;
mod sarif;

use std::collections::BTreeMap;

use self::junit::Test;
use super::Runner;
use crate::build::{Reported, failure_in_words, outside_files};
use crate::model::assignment::{Assignment, Check, CriterionId, LintRunner, Name, OutsideCheck, fits};
use crate::model::results::Finding;
use crate::support::error::{Error, Result, suggest};
use crate::support::escape::{self, quote};
use crate::support::files::{Files, Key};

/// The findings of a criterion, or why it cannot be checked.
type Found = Result<Vec<Finding>, String>;

/// The suites and linters of one submission, each run once.
pub struct Outside<'a> {
    runner: &'a Runner,
    files: &'a Files,
    suites: BTreeMap<&'a str, Ran>,
    linters: BTreeMap<&'a str, Result<Vec<sarif::Remark>, String>>,
}

/// A suite's run on a submission.
struct Ran {
    reported: Reported,
    tests: Vec<Test>,
    /// Its tests with the model solution, which says what tests there are.
    of_model: Option<Vec<Test>>,
}

impl<'a> Outside<'a> {
    pub fn new(runner: &'a Runner, files: &'a Files) -> Self {
        Self { runner, files, suites: BTreeMap::new(), linters: BTreeMap::new() }
    }

    /// A finding for each test of the criterion that did not pass.
    pub fn suite(&mut self, id: CriterionId, check: &'a OutsideCheck) -> Result<Found> {
        if !self.suites.contains_key(&*check.tool) {
            self.suites.insert(&check.tool, run_suite(self.runner, &check.tool, self.files)?);
        }
        let (assignment, Ran { reported, tests, of_model }) = (&self.runner.assignment, &self.suites[&*check.tool]);
        let secret =
            if assignment.items[id.item].hidden { Vec::new() } else { hidden_patterns(assignment, &check.tool) };
        let is_mine = |test: &&Test| {
            check.patterns.iter().any(|pattern| test.is_named(pattern))
                && !secret.iter().any(|pattern| test.is_named(pattern))
        };
        // What a run prints may quote any of its tests.
        let why_not_run =
            || why_not_run(reported, tests, of_model.as_deref()).filter(|_| secret.is_empty()).unwrap_or_default();
        let known = of_model.as_ref().unwrap_or(tests);
        if let Some(idle) =
            check.patterns.iter().find(|pattern| !known.iter().filter(is_mine).any(|test| test.is_named(pattern)))
        {
            return match of_model {
                None => Ok(Err(format!("The suite `{}` reported no test `{idle}`.{}", check.tool, why_not_run()))),
                Some(all) => Err(assignment
                    .error_at(idle, format!("the suite `{}` has no test `{idle}` that this item may show", check.tool))
                    .help(suggest(idle, all.iter().map(|test| test.name.as_str())))),
            };
        }
        let failure = |wanted: &Test| {
            let runs: Vec<&Test> =
                tests.iter().filter(|test| (&test.class, &test.name) == (&wanted.class, &wanted.name)).collect();
            let name = quote(wanted.name.trim_end_matches("()"));
            match runs.iter().find_map(|test| test.failure.as_ref()) {
                Some(why) => Some(format!("{name} failed: {why}")),
                None if !runs.is_empty() => None,
                None if tests.iter().all(|test| test.failure.is_some()) => {
                    Some(format!("The tests could not be run.{}", why_not_run()))
                }
                None => Some(format!(
                    "{name} did not run to its end: it crashed, ran out of time, or could not be loaded.{}",
                    why_not_run()
                )),
            }
        };
        let mut messages: Vec<String> = known.iter().filter(is_mine).filter_map(failure).collect();
        messages.dedup();
        if !reported.hidden.is_empty() && (!messages.is_empty() || !reported.has_own_code) {
            return Ok(Err(format!(
                "{} could not be tested, since the suite `{}` has a file of the same name",
                escape::first_few(&reported.hidden, 3),
                check.tool
            )));
        }
        Ok(Ok(messages.into_iter().map(|message| Finding { message, ..Finding::default() }).collect()))
    }

    /// The linter's findings under the criterion's rules, if there are more than it allows.
    pub fn lint(&mut self, check: &'a OutsideCheck, sources: &Files) -> Result<Found> {
        if !self.linters.contains_key(&*check.tool) {
            let assignment = &self.runner.assignment;
            let linter = &assignment.linters[&*check.tool];
            let reported = self.runner.builder.run_linter(assignment, linter, self.files, sources)?;
            let said = escape::shorten(reported.output.trim(), 400);
            if reported.lacks_tool {
                return Err(Error::grader(format!("the linter `{}` cannot be run: {said}", check.tool))
                    .help("install it, then run again"));
            }
            let remarks = reported.reports.last().and_then(|report| match linter.runner {
                Some(LintRunner::ClangTidy) => Some(sarif::read_lines(report, sources)),
                Some(LintRunner::Checkstyle) if report.trim_end().ends_with("Audit done.") => {
                    Some(sarif::read_lines(report, sources))
                }
                _ => sarif::read(report, sources),
            });
            self.linters.insert(
                &check.tool,
                remarks.ok_or_else(|| format!("The linter `{}` wrote no report ({said})", check.tool)),
            );
        }
        let counts = |(rule, _): &&sarif::Remark| check.patterns.iter().any(|pattern| fits(pattern, rule));
        let found = self.linters[&*check.tool]
            .as_ref()
            .map(|remarks| remarks.iter().filter(counts).map(|(_, finding)| finding.clone()));
        Ok(found
            .map(Vec::from_iter)
            .map(|all| if all.len() > check.allowed { all } else { Vec::new() })
            .map_err(String::clone))
    }
}

fn run_suite(runner: &Runner, name: &Name, files: &Files) -> Result<Ran> {
    let (assignment, model) = (&runner.assignment, runner.model()?);
    let run = |files: &Files| -> Result<_> {
        let reported = runner.builder.run_suite(
            assignment,
            &assignment.suites[&**name],
            files,
            model.as_ref().unwrap_or(&Files::new()),
        )?;
        let tests: Vec<Test> = reported.reports.iter().filter_map(|report| junit::read(report)).flatten().collect();
        Ok((reported, tests))
    };
    let of_model = model.as_ref().map(run).transpose()?;
    if let Some((reported, tests)) =
        of_model.as_ref().filter(|(_, tests)| tests.iter().all(|test| test.failure.is_some()))
    {
        // The message goes to students too, unless `grade` meets it first.
        let why = why_not_run(reported, tests, None).filter(|_| reported.lacks_tool || model.as_ref() == Some(files));
        let message =
            format!("no test of the suite `{name}` passes with the model solution.{}", why.unwrap_or_default());
        return Err(match reported.lacks_tool {
            true => Error::grader(message),
            false => assignment.error_at(name, message).help("mend the suite, the solution or the suite's `files`"),
        });
    }
    let (reported, tests) = run(files)?;
    Ok(Ran { reported, tests, of_model: of_model.map(|(_, tests)| tests) })
}

/// Why tests are missing from a run, on lines of its own: an error that the model solution does not meet, or the output.
fn why_not_run(reported: &Reported, tests: &[Test], of_model: Option<&[Test]>) -> Option<String> {
    let is_new = |test: &&Test| of_model.is_none_or(|all| all.iter().all(|known| known.name != test.name));
    let error = tests.iter().filter(is_new).find_map(|test| test.failure.clone());
    let stopped = || reported.stopped.as_ref().map(|ending| format!("The run {ending}."));
    let said = || (!reported.output.trim().is_empty()).then(|| failure_in_words(&reported.output, None));
    error.or_else(stopped).or_else(said).map(|why| format!("\n{why}"))
}

/// The tests of a suite that hidden items name.
pub fn hidden_patterns<'a>(assignment: &'a Assignment, suite: &str) -> Vec<&'a Name> {
    let hidden = assignment.criteria().filter(|(id, _)| assignment.items[id.item].hidden);
    let of_suite = hidden.filter_map(|(_, criterion)| match &criterion.check {
        Check::Suite(check) if check.tool == *suite => Some(&check.patterns),
        _ => None,
    });
    of_suite.flatten().collect()
}

/// Covers the files of all the suites and linters.
pub fn key(assignment: &Assignment) -> Result<String> {
    let mut named =
        assignment.suites.values().map(|it| &it.files).chain(assignment.linters.values().map(|it| &it.files));
    named.try_fold(String::new(), |all, paths| {
        Ok(all + &Key::default().files(&outside_files(assignment, paths)?).finish())
    })
}
