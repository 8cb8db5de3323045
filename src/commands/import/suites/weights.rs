//! Carries over the points and visibility that a suite gives its own tests, as Gradescope's `@weight` does.

use std::collections::BTreeSet;

use regex::Regex;
use toml::Table;

use super::Found;
use crate::build::names;
use crate::build::outside::Test;
use crate::commands::import::{Course, Criterion, Item, Source};
use crate::support::error::Result;

/// Adds a visible and a hidden item with the tests' own points. Returns false, and adds none, if they have none.
pub fn add_items(source: &Source, found: &Found, tests: &[&Test], course: &mut Course) -> Result<bool> {
    let has_weights = tests.iter().any(|test| test.weight.is_some_and(|weight| weight > 0.0));
    let is_visible_by_default = is_visible_by_default(source)?;
    if !has_weights {
        name_unread_points(source, found, course);
        if is_visible_by_default && tests.iter().all(|test| test.is_visible != Some(false)) {
            return Ok(false);
        }
    }
    // An imported test earns all of its points or none. Leave out a test in which even the solution earns only partial
    // credit, since perhaps no program can pass it.
    let is_out_of_reach = |test: &&Test| source.solution.is_some() && test.has_partial_credit && !test.has_passed();
    let (out_of_reach, tests): (Vec<&Test>, Vec<&Test>) = tests.iter().copied().partition(is_out_of_reach);
    let out_of_reach: Vec<String> = out_of_reach.into_iter().map(|test| found.name_of(test)).collect();
    course.leave_out(&out_of_reach, "it gives partial credit, and the solution does not earn all of it");
    let names = |keep: &dyn Fn(&Test) -> bool| -> Vec<String> {
        tests.iter().filter(|test| keep(test)).map(|test| found.name_of(test)).collect()
    };
    course.leave_out(
        &names(&|test| test.has_partial_credit),
        "its partial credit; it now earns its whole weight or nothing",
    );
    course
        .leave_out(&names(&|test| test.weight.is_some_and(|it| it < 0.0)), "its negative weight; it now has 0 points");
    let with_points: Vec<Test> = tests
        .iter()
        .map(|test| Test { weight: if has_weights { test.weight } else { Some(1.0) }, ..Test::clone(test) })
        .collect();
    let named: Vec<(String, &Test)> = with_points.iter().map(|test| (found.name_of(test), test)).collect();
    add_weighted(course, super::NAME, &named, is_visible_by_default);
    if has_weights {
        course.kind += ", with its weights";
    }
    Ok(true)
}

/// Adds a visible and a hidden item, with a criterion for each of these tests of `suite`, under the name beside it.
pub fn add_weighted(course: &mut Course, suite: &str, tests: &[(String, &Test)], is_visible_by_default: bool) {
    // Rounding the running total keeps the points adding up to the whole, as with three weights of 10/3.
    let (mut exact, rounded) = (0.0, |total: f64| (total * 100.0).round() / 100.0);
    for (id, title, is_visible) in [("tests", "The tests", true), ("hidden", "Hidden tests", false)] {
        let own = tests.iter().filter(|(_, test)| test.is_visible.unwrap_or(is_visible_by_default) == is_visible);
        let criterion = |(name, test): &(String, &Test)| {
            let before = rounded(exact);
            exact += test.weight.unwrap_or(0.0).max(0.0);
            let points = rounded(exact) - before;
            Criterion::new(name, &format!("Test `{name}`"), points, "tests", vec![name.clone()])
        };
        let mut settings = Table::from_iter([("suite".into(), suite.into())]);
        settings.extend((!is_visible).then(|| ("hidden".into(), true.into())));
        let criteria: Vec<Criterion> = own.map(criterion).collect();
        if !is_visible && !criteria.is_empty() {
            course.notes.push("tests that are shown after the due date or after publishing stay hidden here".into());
        }
        course.items.push(Item { id: id.into(), title: title.into(), settings, criteria, ..Item::default() });
    }
}

/// False where the runner is started as `JSONTestRunner(visibility="hidden")`.
fn is_visible_by_default(source: &Source) -> Result<bool> {
    // The script that starts the tests may give the setting among other arguments, or through a variable.
    let setting = Regex::new(r#"(?im)^[^#\n]*?\b(?:default_)?visibility\s*=\s*["'](\w+)"#).expect("it is valid");
    let hides = |text: String| {
        text.contains("JSONTestRunner") && setting.captures_iter(&text).any(|found| &found[1] != "visible")
    };
    Ok(!source.folder.sources()?.values().any(|file| hides(file.text())))
}

/// Says so if the course seems to give points in a way that the runner did not report.
fn name_unread_points(source: &Source, found: &Found, course: &mut Course) {
    let sign = r"(?im)^\s*@[\w.]*(?:weight|points?|score|graded)\w*\(|\[\s*(?:weight|points?|score)\s*=\s*\d";
    let sign = Regex::new(sign).expect("it is valid");
    let tests = found.plan.files.iter().filter(|(name, file)| !name.contains("catch") && sign.is_match(&file.text()));
    let scripts = ["run_autograder", "autograde-Makefile", "vpl_evaluate.sh"].map(|base| source.folder.called(base));
    let grades = Regex::new(r"(?i)grad(?:e|ing)\b|score|points").expect("it is valid");
    let is_grading = |name: &&String| {
        let may_grade = name.contains(".github/workflows/")
            || names::stem(name).to_lowercase().contains("grade") && !name.ends_with(".md");
        may_grade
            && !found.plan.files.contains_key(*name)
            && source.folder.text(name).is_ok_and(|text| grades.is_match(&text))
    };
    let others = source
        .folder
        .names
        .iter()
        .filter(|name| !names::is_source(name) || names::stem(name).ends_with("grader"))
        .filter(is_grading);
    let names: BTreeSet<&String> =
        tests.map(|(name, _)| name).chain(scripts.into_iter().flatten()).chain(others).collect();
    let names = Vec::from_iter(names);
    course.leave_out(&names, "any points or weights that it gives; each test now has one point");
}
