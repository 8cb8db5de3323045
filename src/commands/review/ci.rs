//! What a test gives to CI: a Markdown summary, GitHub's annotations, JUnit XML, and a page with the player.

use std::fmt::Write as _;
use std::path::Path;

use quick_junit::{NonSuccessKind, Report, TestCase, TestCaseStatus, TestSuite};

use super::{SnapshotResult, SnapshotState, TestReport, group, show, tidy};
use crate::model::results::CaseView;
use crate::report::github::{MOST_ANNOTATIONS, Place, annotation, fenced, markdown};
use crate::report::html;
use crate::support::error::{Context, Result};
use crate::support::escape::{self, unstyled};
use crate::support::saved;

const CHANGES_OF_CASE: usize = 5;

/// A Markdown summary, in at most `room` bytes.
pub fn summary(all: &[TestReport], room: usize) -> String {
    let mut text = String::from("\n## Snapshots\n\n| Assignment | Result | Snapshots |\n|---|---|---|\n");
    for tested in all {
        let result = if tested.passed() { "passed" } else { "**failed**" };
        let _ = writeln!(text, "| {} | {result} | {} |", markdown(&tested.name), show::tally(tested));
    }
    for tested in all.iter().filter(|tested| !tested.passed() || !tested.unused.is_empty()) {
        let found = fenced(&show::findings(tested), room / all.len());
        let _ = write!(text, "\n### {}\n\n{found}", markdown(&tested.name));
        if !tested.passed() {
            let _ = writeln!(text, "\n{}", markdown(&show::next_step(tested).replace('`', "\"")));
        }
    }
    text
}

/// A workflow command for each distinct change and each other fault, as many as GitHub shows.
pub fn annotations(all: &[TestReport]) -> String {
    let mut errors = Vec::new();
    for tested in all {
        let location = |checked: &SnapshotResult, step| (!tested.builtin).then(|| location(&checked.path, step));
        for change in tested.changes.iter().take(MOST_ANNOTATIONS) {
            let (checked, edit) = (&tested.snapshots[change.snapshots[0]], &change.example);
            let title = format!("{}: changed {}", tested.name, show::title(change));
            let message = format!("Case {}, step {}: {}", checked.name, edit.step, edit.words);
            errors.push(annotation("error", location(checked, edit.step), &title, &message));
        }
        for checked in
            tested.snapshots.iter().filter(|one| !matches!(one.state, SnapshotState::Same | SnapshotState::Changed))
        {
            let title = format!("{}: the snapshot {} is {}", tested.name, checked.name, checked.state.word());
            errors.push(annotation("error", location(checked, 0), &title, &show::next_step(tested)));
        }
    }
    let unused = all.iter().flat_map(|tested| &tested.unused).take(MOST_ANNOTATIONS);
    let warnings = unused.map(|note| annotation("warning", None, "Unused snapshot", note));
    errors.into_iter().take(MOST_ANNOTATIONS).chain(warnings).collect()
}

/// A snapshot's file, and the line at which a step starts in it.
fn location(path: &Path, step: usize) -> Place {
    let (turn, of_step) = (format!("=== turn {step}"), format!(", step {step}"));
    let starts = |line: &str| line == turn || (line.starts_with("=== turn ") && line.ends_with(&of_step));
    let line = saved::read(path).ok().and_then(|text| text.lines().position(starts)).unwrap_or(0);
    (tidy(path).to_string_lossy().into_owned(), line + 1)
}

/// Writes JUnit XML: a suite for each assignment, a test case for each snapshot.
pub fn write_junit(path: &Path, all: &[TestReport]) -> Result<()> {
    let mut report = Report::new("snapshots");
    for tested in all {
        let mut suite = TestSuite::new(escape::line(&tested.name));
        for checked in &tested.snapshots {
            let mut case = TestCase::new(escape::line(&checked.name), status(tested, checked));
            case.set_classname(escape::line(&tested.name));
            suite.add_test_case(case);
        }
        report.add_test_suite(suite);
    }
    saved::write(path, report.to_string().doing("write the XML")?)
}

fn status(tested: &TestReport, checked: &SnapshotResult) -> TestCaseStatus {
    if checked.state == SnapshotState::Same {
        return TestCaseStatus::success();
    }
    let changes = group([&checked.diff]);
    let shown = changes.iter().enumerate().take(CHANGES_OF_CASE);
    let shown: String = shown.map(|(at, one)| show::change(at + 1, changes.len(), one, &[&checked.name])).collect();
    let mut status = TestCaseStatus::non_success(NonSuccessKind::Failure);
    status.set_message(format!("the snapshot is {}", checked.state.word()));
    status.set_description(unstyled(&shown) + &show::next_step(tested));
    status
}

/// Writes a page with all that the log says, and with a player that steps through each changed case.
pub fn write_page(path: &Path, all: &[TestReport]) -> Result<()> {
    let (mut assignments, mut views) = (Vec::new(), Vec::new());
    for tested in all {
        let names = tested.names();
        let changes = tested.changes.iter().map(|change| html::SnapshotChange {
            title: show::title(change),
            example: show::example(change, &names),
            frame: &change.example.frame,
            others: change.snapshots[1..].iter().map(|&at| names[at]).collect(),
        });
        assignments.push(html::TestedAssignment {
            title: format!("{}: {}", tested.name, show::tally(tested)),
            changes: changes.collect(),
            other_findings: show::other_findings(tested),
            next_step: (!tested.passed()).then(|| show::next_step(tested)),
        });
        let changed = tested.snapshots.iter().filter(|checked| !checked.diff.edits.is_empty());
        let named =
            |one: &SnapshotResult| CaseView { case: format!("{}/{}", tested.name, one.name), ..one.diff.view.clone() };
        views.extend(changed.map(named));
    }
    saved::write(path, html::snapshots(&assignments, &views)?)
}
