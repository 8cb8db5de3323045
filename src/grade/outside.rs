//! Decides the criteria that a course's own suite or a linter checks. A test that did not run does not count as passed.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, PoisonError};

use super::score::{self, Evidence};
use super::{Runner, findings};
use crate::build::outside::recognise::{holds_tests, is_in_test_folder, is_named_as_test};
use crate::build::outside::{self, LintReport, Outcome, Remark, SuiteReport, SuiteRun, Test, select};
use crate::build::{Build, names};
use crate::model::assignment::{Assignment, Check, CriterionId, Name, OutsideCheck, fits};
use crate::model::results::{Detail, Finding};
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
    linters: BTreeMap<&'a str, LintReport>,
}

/// The tests of each suite that has been run on the model solution. They are the same for a whole class.
#[derive(Default)]
pub(super) struct ModelTests(Mutex<BTreeMap<String, Arc<[Test]>>>);

/// A suite's run on a submission.
struct Ran {
    report: SuiteReport,
    /// The suite's tests: those that run with the model solution, or without one, those that this run lists.
    known: Arc<[Test]>,
    has_model: bool,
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
        let (assignment, ran) = (&self.runner.assignment, &self.suites[&*check.tool]);
        let secret =
            if assignment.items[id.item].hidden { Vec::new() } else { hidden_patterns(assignment, &check.tool) };
        let secret_tests: Vec<&Test> = secret.iter().flat_map(|pattern| select(pattern, &ran.known)).collect();
        // Hide the run's output if the suite has hidden tests, since the output may quote them.
        let why = ran.report.why_incomplete().filter(|_| secret.is_empty());
        let why = why.map_or(String::new(), |why| format!("\n{why}"));
        let mut messages = Vec::new();
        for pattern in &check.patterns {
            let mut wanted = ran.named(pattern);
            wanted.retain(|test| !secret_tests.contains(test));
            if wanted.is_empty() && ran.has_model {
                let message = format!("the suite `{}` has no test `{pattern}` that this item may show", check.tool);
                let help = suggest(pattern, ran.known.iter().map(|test| test.name.as_str()));
                return Err(assignment.error_at(pattern, message).help(help));
            }
            // Without a model solution, nothing says which tests a file that did not load would have had.
            let may_be_more = !ran.has_model && pattern.contains('*') && !ran.report.broken.is_empty();
            let failures: Vec<String> = wanted.iter().filter_map(|test| ran.failure(test, &why)).collect();
            if wanted.is_empty() || may_be_more && failures.is_empty() {
                return Ok(Err(format!("The suite `{}` reported no test `{pattern}`.{why}", check.tool)));
            }
            messages.extend(failures);
        }
        messages.dedup();
        if !ran.report.hidden.is_empty() && (!messages.is_empty() || !ran.report.has_own_code) {
            return Ok(Err(format!(
                "{} could not be tested, since the suite `{}` has a file of the same name",
                escape::first_few(&ran.report.hidden, 3),
                check.tool
            )));
        }
        Ok(Ok(messages.into_iter().map(|message| Finding { message, ..Finding::default() }).collect()))
    }

    /// The linter's findings under the criterion's rules, if there are more than it allows.
    pub fn lint(&mut self, check: &'a OutsideCheck, sources: &Files) -> Result<Found> {
        let assignment = &self.runner.assignment;
        if !self.linters.contains_key(&*check.tool) {
            let linter = &assignment.linters[&*check.tool];
            self.linters.insert(&check.tool, self.runner.builder.run_linter(assignment, linter, self.files, sources)?);
        }
        let LintReport { remarks, enabled, said, lacks_tool } = &self.linters[&*check.tool];
        if *lacks_tool {
            return Err(Error::grader(format!("the linter `{}` cannot be run: {said}", check.tool))
                .help("install it, then run again"));
        }
        let is_among = |pattern: &Name, rules: &[String]| rules.iter().any(|rule| fits(pattern, rule));
        if let Some(enabled) = enabled
            && let Some(idle) = check.patterns.iter().find(|pattern| !is_among(pattern, enabled))
        {
            let message =
                format!("the linter `{}` has no rule `{idle}` switched on, so it would find nothing", check.tool);
            return Err(assignment.error_at(idle, message).help(suggest(idle, enabled.iter().map(String::as_str))));
        }
        let Some(remarks) = remarks else {
            return Ok(Err(format!("The linter `{}` wrote no report ({said})", check.tool)));
        };
        let counts = |remark: &&Remark| check.patterns.iter().any(|pattern| is_among(pattern, &remark.rules));
        let found: Vec<Finding> = remarks.iter().filter(counts).map(|remark| remark.finding.clone()).collect();
        Ok(Ok(if found.len() > check.allowed { found } else { Vec::new() }))
    }
}

impl Ran {
    /// The known tests that a pattern names. A test that fails before it has its parameters stands for all of them.
    fn named(&self, pattern: &str) -> Vec<&Test> {
        let mut named = select(pattern, &self.known);
        if named.is_empty() && !self.has_model {
            let function = pattern.split(['[', '(']).next().unwrap_or(pattern);
            let function =
                function.trim_end_matches(|c: char| c.is_ascii_digit()).strip_suffix('/').unwrap_or(function);
            named = select(function.rsplit('/').next().unwrap_or(function), &self.known);
            named.retain(|test| !test.has_passed());
        }
        named
    }

    /// Why one of the known tests did not pass in this run. `why` says why the run may be incomplete.
    fn failure(&self, wanted: &Test, why: &str) -> Option<String> {
        let is_same = |a: &Test, b: &Test| (&a.class, &a.name) == (&b.class, &b.name);
        let tests = || self.report.tests.iter();
        let own: Vec<&Test> = tests().filter(|test| is_same(test, wanted)).collect();
        // A test may fail outside its sections, or before it has its parameters, and is then reported by another name.
        let stands_for_it = |test: &&Test| {
            let is_of_function = own.is_empty() && test.function() == wanted.function();
            let is_related = wanted.class.ends_with(&test.class) && (test.listed == wanted.listed || is_of_function);
            is_related && !self.known.iter().any(|known| is_same(known, test))
        };
        let is_as_wanted = |test: &Test| {
            test.outcome == Outcome::Passed || test.has_passed() && wanted.outcome == Outcome::ExpectedFailure
        };
        let failed = own.iter().copied().chain(tests().filter(stands_for_it)).find(|test| !is_as_wanted(test));
        let name = quote(wanted.name.trim_end_matches("()"));
        Some(match failed.map(|test| &test.outcome) {
            None if !own.is_empty() => return None,
            Some(Outcome::Failed(reason)) => format!("{name} failed: {reason}"),
            Some(Outcome::Unfinished(reason)) => format!("{name} did not run to its end: {reason}"),
            Some(Outcome::ExpectedFailure) => format!("{name} failed"),
            Some(Outcome::Skipped | Outcome::Disabled) => format!("{name} failed: it was skipped"),
            _ if !tests().any(Test::has_passed) => format!("The tests could not be run.{why}"),
            _ => format!("{name} did not run to its end: it crashed, ran out of time, or could not be loaded.{why}"),
        })
    }
}

fn run_suite(runner: &Runner, name: &Name, files: &Files) -> Result<Ran> {
    let (assignment, model) = (&runner.assignment, runner.model()?);
    let run = |files: &Files| {
        let (suite, none) = (&assignment.suites[&**name], Files::new());
        runner.builder.run_suite(&SuiteRun::of(assignment, suite, files, model.as_ref().unwrap_or(&none))?)
    };
    let Some(model) = &model else {
        let report = runnable(name, run(files)?)?;
        let known = report.tests.iter().filter(|test| test.outcome != Outcome::Disabled).cloned().collect();
        return Ok(Ran { report, known, has_model: false });
    };
    let remembered = || runner.model_tests.0.lock().unwrap_or_else(PoisonError::into_inner);
    let known = remembered().get(&**name).cloned();
    let known = match known {
        Some(known) => known,
        None => {
            let of_model = runnable(name, run(model)?)?;
            check_model(assignment, name, &of_model, model == files)?;
            let counts = |test: &&Test| !matches!(test.outcome, Outcome::Disabled | Outcome::Skipped);
            let known: Arc<[Test]> = of_model.tests.iter().filter(counts).cloned().collect();
            // A run that a busy machine cut short may have missed some tests.
            if of_model.stopped.is_none() {
                remembered().insert(name.to_string(), Arc::clone(&known));
            }
            known
        }
    };
    Ok(Ran { report: run(files)?, known, has_model: true })
}

/// The report, unless it shows that this machine lacks something that the suite needs.
fn runnable(name: &Name, report: SuiteReport) -> Result<SuiteReport> {
    match &report.lacks {
        None => Ok(report),
        Some(lacks) => {
            Err(Error::grader(format!("the suite `{name}` cannot be run: {lacks}")).help("install it, then run again"))
        }
    }
}

/// Fails if the suite does not work with the model solution. `may_say_why` is false where a student would read it.
fn check_model(assignment: &Assignment, name: &Name, of_model: &SuiteReport, may_say_why: bool) -> Result<()> {
    if of_model.tests.iter().any(Test::has_passed) && of_model.broken.is_empty() {
        return Ok(());
    }
    let first = of_model.tests.iter().find_map(|test| match &test.outcome {
        Outcome::Failed(why) | Outcome::Unfinished(why) => Some(why.clone()),
        _ => None,
    });
    let why = first.filter(|_| of_model.broken.is_empty()).or_else(|| of_model.why_incomplete());
    let why = why.filter(|_| may_say_why).map_or(String::new(), |why| format!("\n{why}"));
    let message = match of_model.broken.first() {
        Some((file, _)) => format!("`{file}` of the suite `{name}` does not load with the model solution.{why}"),
        None => format!("no test of the suite `{name}` passes with the model solution.{why}"),
    };
    Err(assignment.error_at(name, message).help("fix the suite, the solution or the suite's `files`"))
}

/// A submission without its files of tests, where suites alone grade it. They are no part of the program, and only a
/// test runner could build them.
pub(super) fn without_copied_tests(assignment: &Assignment, files: &Files) -> Files {
    let mut own = files.clone();
    let has_runner = assignment.suites.values().any(|suite| suite.runner.is_some());
    if has_runner && assignment.cases.is_empty() && assignment.build.command.is_none() {
        own.retain(|name, file| {
            let is_marked = is_named_as_test(name) || is_in_test_folder(name);
            let is_required = assignment.build.require.iter().any(|required| names::same_base(required, name));
            !is_marked || is_required || !holds_tests(name, file)
        });
    }
    own
}

/// Grades a submission that does not build as one program, if there are no cases and some of its tests pass all the
/// same. Suites build what they need, so a mistake in one file need not cost the tests of another.
pub(super) fn grade_unbuilt(grader: &super::Grader, files: &Files, build: &Build) -> Result<Option<Detail>> {
    let assignment = &grader.assignment;
    if assignment.suites.is_empty() || !assignment.cases.is_empty() {
        return Ok(None);
    }
    let mut outside = Outside::new(grader, files);
    for (id, criterion) in assignment.criteria() {
        if let Check::Suite(check) = &criterion.check
            && outside.suite(id, check)?.is_ok_and(|failures| failures.is_empty())
        {
            let evidence = Evidence { findings: findings::find(grader, files, build, None)?, ..Evidence::default() };
            return score::score(assignment, &evidence).map(Some);
        }
    }
    Ok(None)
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

/// A cache key for the files of all the suites and linters.
pub fn key(assignment: &Assignment) -> Result<String> {
    let mut named =
        assignment.suites.values().map(|it| &it.files).chain(assignment.linters.values().map(|it| &it.files));
    named.try_fold(String::new(), |all, paths| {
        Ok(all + &Key::default().files(&outside::files_of(assignment, paths)?).finish())
    })
}
