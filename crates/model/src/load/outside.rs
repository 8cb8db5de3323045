//! Checks the `[suite.NAME]` and `[linter.NAME]` tables, and makes the checks that use them.

use super::existing;
use crate::assignment::{Check, Contents, Item, Name, OutsideCheck, Suite, TestRunner, WrittenCriterion};
use crate::support::error::{Result, suggest};
use crate::support::files;

pub(super) fn check_tables(assignment: &Contents) -> Result<()> {
    let suites =
        assignment.suites.iter().map(|(name, it)| ("suite", name, it.runner.is_some(), &it.command, &it.files));
    let linters =
        assignment.linters.iter().map(|(name, it)| ("linter", name, it.runner.is_some(), &it.command, &it.files));
    for (kind, name, has_runner, command, files) in suites.chain(linters) {
        if has_runner == command.as_ref().is_some_and(|command| !command.trim().is_empty()) {
            let table = Name::found_in(&assignment.text, &format!("{kind}.{name}"));
            let example = if kind == "suite" { "pytest" } else { "ruff" };
            return Err(assignment
                .error_at(&table, format!("the {kind} `{name}` needs either `runner` or `command`"))
                .help(format!("write one of them, such as `runner = \"{example}\"`")));
        }
        files.iter().try_for_each(|path| existing(assignment, path).map(drop))?;
    }
    assignment.suites.iter().try_for_each(|(name, suite)| check_suite(assignment, name, suite))
}

fn check_suite(assignment: &Contents, name: &str, suite: &Suite) -> Result<()> {
    let fault = |at: &str, lack: &str, help: &str| {
        Err(assignment.error_at(&Name::found_in(&assignment.text, at), format!("the suite `{name}` {lack}")).help(help))
    };
    let (table, is_shell) = (format!("suite.{name}"), suite.runner == Some(TestRunner::Shell));
    if is_shell == suite.tests.is_empty() {
        let help = format!("`runner = \"shell\"` goes with [[suite.{name}.test]] tables; write both or neither");
        return fault(&table, if is_shell { "has no tests" } else { "has tests that its runner does not run" }, &help);
    }
    if suite.runner.is_some() && !is_shell && suite.files.is_empty() {
        return fault(&table, "has no `files`", "name the files or folders of its tests");
    }
    let is_entry = |path: &Name| path.rsplit('/').next() == Some("run_autograder");
    if suite.runner == Some(TestRunner::Gradescope) && !suite.files.iter().any(is_entry) {
        return fault(&table, "has no `run_autograder`", "name it in `files`, with all else of the autograder's zip");
    }
    if let Some(path) = suite.expects.iter().find(|path| !files::is_name(path)) {
        return fault(path, &format!("expects {path}, which is outside the submission"), "write a path within it");
    }
    let mut names = std::collections::BTreeSet::new();
    if let Some(test) = suite.tests.iter().find(|test| !names.insert(&test.name)) {
        return fault(&test.name, &format!("has two tests called `{}`", test.name), "rename one");
    }
    Ok(())
}

/// The criteria of an item that names a suite and has none of its own: one for each of its `tests`.
pub(super) fn of_item(item: &Item) -> Option<Vec<WrittenCriterion>> {
    let suite = item.suite.as_ref().filter(|_| item.written.is_empty() && item.cases.is_empty())?;
    let tests = if item.tests.is_empty() { vec![suite.renamed("*")] } else { item.tests.clone() };
    let of_test = |(test, points): (&Name, _)| WrittenCriterion {
        id: test.renamed(&test.replace('/', ".")),
        title: if *test == *"*" { format!("The suite `{suite}`") } else { format!("Test `{test}`") },
        points,
        tests: vec![test.clone()],
        ..WrittenCriterion::default()
    };
    Some(tests.iter().zip(item.points.split(tests.len())).map(of_test).collect())
}

/// The check of a criterion that a suite or a linter decides.
pub(super) fn check(assignment: &Contents, item: &Item, written: &WrittenCriterion) -> Result<Option<Check>> {
    let fault = |lack: &str, help: &str| {
        Err(assignment.error_at(&written.id, format!("the criterion `{}` {lack}", written.id)).help(help))
    };
    let of = |kind: &str, tool: &Name, known: Vec<&String>, patterns: &[Name]| {
        if !known.iter().any(|name| *tool == ***name) {
            let help = if known.is_empty() {
                format!("add a [{kind}.{tool}] table")
            } else {
                suggest(tool, known.into_iter().map(String::as_str))
            };
            return Err(assignment.error_at(tool, format!("there is no {kind} `{tool}`")).help(help));
        }
        let patterns = if patterns.is_empty() { vec![tool.renamed("*")] } else { patterns.to_vec() };
        Ok(OutsideCheck { tool: tool.clone(), patterns, allowed: written.allowed })
    };
    let suite = written.suite.as_ref().or(item.suite.as_ref().filter(|_| !written.tests.is_empty()));
    match (suite, &written.linter) {
        _ if !item.tests.is_empty() && of_item(item).is_none() => {
            fault("stands beside its item's `tests`", "give such an item a `suite`, and neither cases nor criteria")
        }
        (None, _) if !written.tests.is_empty() => fault("names tests, but no suite", "add `suite = \"NAME\"`"),
        (_, None) if !written.rules.is_empty() || written.allowed > 0 => {
            fault("names no linter", "add `linter = \"NAME\"`")
        }
        (None, None) => Ok(None),
        (Some(_), Some(_)) => fault("has both a suite and a linter", "give each a criterion of its own"),
        _ if !written.cases.is_empty() => fault("has cases, which a suite or linter does not use", "remove `cases`"),
        (Some(suite), None) => {
            Ok(Some(Check::Suite(of("suite", suite, assignment.suites.keys().collect(), &written.tests)?)))
        }
        (None, Some(linter)) => {
            Ok(Some(Check::Lint(of("linter", linter, assignment.linters.keys().collect(), &written.rules)?)))
        }
    }
}
