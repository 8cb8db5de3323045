//! Runs a suite on the solution, or on the folder's own code, to learn what it expects of a submission.

use std::collections::BTreeSet;

use super::Plan;
use super::files::quoted;
use crate::build::names;
use crate::build::outside::{Outcome, SuiteReport, Test};
use crate::commands::import::Source;
use crate::commands::import::folder::mentions;
use crate::support::error::Result;
use crate::support::files::{self, File, Files};

fn passes(report: &SuiteReport) -> usize {
    report.tests.iter().filter(|test| test.outcome == Outcome::Passed).count()
}

pub fn has_failure(report: &SuiteReport) -> bool {
    let fails = |test: &Test| matches!(test.outcome, Outcome::Failed(_) | Outcome::Unfinished(_) | Outcome::NotRun);
    report.tests.is_empty() || !report.broken.is_empty() || report.tests.iter().any(fails)
}

/// The paths of the Python files that the tests import or start, and that neither the suite nor `code` has.
pub fn missing_paths(plan: &Plan, code: &Files, report: &SuiteReport) -> Vec<String> {
    let in_failures = report.tests.iter().filter_map(|test| match &test.outcome {
        Outcome::Failed(why) => why.strip_prefix("ModuleNotFoundError: No module named '")?.split('\'').next(),
        _ => None,
    });
    let modules = report.missing.iter().map(String::as_str).chain(in_failures);
    let mut paths: BTreeSet<String> = modules.map(|module| format!("{}.py", module.replace('.', "/"))).collect();
    let texts: String = plan.files.iter().filter(|(name, _)| name.ends_with(".py")).map(|(_, it)| it.text()).collect();
    let started =
        quoted(&texts).filter_map(|text| text.split(' ').find(|word| word.len() > 3 && word.ends_with(".py")));
    let is_absent = |path: &String| !plan.files.keys().chain(code.keys()).any(|name| names::same_base(name, path));
    paths.extend(started.filter_map(files::normal).filter(is_absent));
    paths.into_iter().collect()
}

/// Each of the solution's sources, at the path of the folder's own file of that name if there is one.
pub fn paths_of(solution: &Files, others: &Files, suite: &Files) -> Vec<String> {
    let is_own = |name: &&String| names::is_source(name) && !suite.keys().any(|test| names::ends_with(test, name));
    let path = |name: &String| {
        let namesakes = others.keys().filter(|other| names::same_base(other, name));
        let likeliest =
            namesakes.min_by_key(|it| (!names::ends_with(it, name), it.contains("solution"), names::depth(it)));
        likeliest.filter(|_| !others.contains_key(name)).unwrap_or(name).clone()
    };
    solution.keys().filter(is_own).filter(|name| !name.ends_with(".java")).map(path).collect()
}

/// Finds out what the solution's files are to be called, and which of the folder's `others` it needs beside it.
pub fn try_solution(
    source: &Source,
    plan: Plan,
    solution: &Files,
    others: &Files,
) -> Result<(Plan, Files, SuiteReport)> {
    let mut best = (plan.run(source, solution, None)?, plan);
    let mut consider = |change: &dyn Fn(&mut Plan, &SuiteReport)| -> Result<()> {
        let mut plan = best.1.clone();
        change(&mut plan, &best.0);
        let is_new =
            (&plan.suite.expects, &plan.files, &plan.given) != (&best.1.suite.expects, &best.1.files, &best.1.given);
        if is_new && has_failure(&best.0) {
            let report = plan.run(source, solution, None)?;
            if passes(&report) > passes(&best.0) {
                best = (report, plan);
            }
        }
        Ok(())
    };
    let own_texts: String =
        solution.iter().filter(|(name, _)| names::is_source(name)).map(|(_, it)| it.text()).collect();
    let add_others = |plan: &mut Plan| {
        let is_solved = |name: &str| solution.keys().chain(&plan.suite.expects).any(|own| names::same_base(own, name));
        for (name, file) in others.iter().filter(|(name, _)| !is_solved(name)) {
            // A file that only the tests use is their helper, and joins the suite. A student may have changed a file
            // that the solution uses too, so that one is only supplied.
            let is_beside_tests = plan.files.keys().any(|test| names::distance(test, name) == 0);
            let is_used = plan.files.values().any(|test| mentions(&test.text(), names::stem(name)));
            let is_helper = is_beside_tests && is_used && !mentions(&own_texts, names::stem(name));
            if is_helper { &mut plan.files } else { &mut plan.given }.insert(name.clone(), file.clone());
        }
    };
    consider(&|plan, _| plan.suite.expects = paths_of(solution, others, &plan.files))?;
    // A solution in one file may have any name.
    let is_one_file = solution.keys().filter(|name| names::is_source(name)).count() == 1;
    for with_others in [false, true].into_iter().filter(|_| is_one_file) {
        consider(&|plan, report| {
            let missing = missing_paths(plan, solution, report);
            let is_wanted = |name: &&String| match missing.is_empty() {
                true => {
                    !name.ends_with(".java") && plan.files.values().any(|it| mentions(&it.text(), names::base(name)))
                }
                false => missing.iter().any(|path| names::ends_with(name, path)),
            };
            let absent = missing.iter().find(|path| !others.keys().any(|name| names::ends_with(name, path)));
            let is_alike = |name: &&String| solution.keys().any(|own| names::is_header(own) == names::is_header(name));
            let Some(path) = absent.or(others.keys().filter(is_alike).find(is_wanted)) else { return };
            if !solution.keys().any(|own| plan.files.values().any(|it| mentions(&it.text(), names::stem(own)))) {
                plan.suite.expects = vec![path.clone()];
            }
            if with_others {
                add_others(plan);
            }
        })?;
    }
    consider(&|plan, _| {
        if plan.suite.expects.is_empty() {
            plan.suite.expects = paths_of(solution, others, &plan.files);
        }
        add_others(plan);
    })?;
    Ok((best.1, solution.clone(), best.0))
}

/// Without a solution, the folder's own code serves to list the tests. It may be a starter, or be absent.
pub fn try_own_code(source: &Source, mut plan: Plan, own: Files) -> Result<(Plan, Files, SuiteReport)> {
    let report = plan.run(source, &own, None)?;
    let texts: String = plan.files.values().map(File::text).collect();
    let is_tested = |name: &&String| {
        !name.ends_with(".java") && !name.ends_with("__init__.py") && mentions(&texts, names::stem(name))
    };
    let mut tested: Vec<&String> = own.keys().filter(is_tested).collect();
    // If a starter and a solution have a file of the same name, assume that the tests use the starter's.
    tested.sort_by_key(|name| (names::doubt(name) == 2 || name.contains("solution"), names::depth(name)));
    let mut seen = BTreeSet::new();
    tested.retain(|name| seen.insert(names::base(name)) || !name.contains("solution") && names::doubt(name) < 2);
    for path in missing_paths(&plan, &own, &report).into_iter().chain(tested.into_iter().cloned()) {
        plan.suite.expects.extend((!plan.suite.expects.contains(&path)).then_some(path));
    }
    // If the folder's code passes no test, it reveals no answer. So it is supplied to students, who may need parts of
    // it.
    if passes(&report) == 0 {
        plan.given.extend(own.clone());
    }
    Ok((plan, own, report))
}
