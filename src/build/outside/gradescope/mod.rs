//! Runs a course's Gradescope autograder as Gradescope does, and reads its `results.json`.
//!
//! A confined command has no `/autograder`. That folder is made in the working folder, and the autograder's files are
//! changed to name it there.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use regex::Regex;
use serde_json::Value;

use super::layout::Layout;
use super::order::Order;
use super::{Outcome, SuiteReport, SuiteRun, Test, python, shell};
use crate::build::job::OURS;
use crate::build::{Builder, elf, names, toolchain};
use crate::support::error::Result;
use crate::support::escape::shorten;
use crate::support::files::{File, Files};

/// The file that Gradescope starts.
pub const ENTRY: &str = "run_autograder";
/// These install something or set up users. A confined autograder can do neither, so they succeed and do nothing.
const IDLE_COMMANDS: [&str; 8] = ["apt", "apt-get", "pip", "pip3", "adduser", "useradd", "chown", "chgrp"];
/// The content of `submission_metadata.json`. It is the same for every student. Its date is before the due date, so
/// that the autograder takes no points off for lateness.
const METADATA: &str = r#"{"id": 1, "created_at": "2001-01-01T00:00:00.000000-00:00", "submission_method": "upload",
"users": [{"email": "student@example.edu", "id": 1, "name": "Student", "sid": "1"}], "previous_submissions": [],
"assignment": {"id": 1, "course_id": 1, "title": "Assignment", "total_points": "100.0", "group_submission": false,
"release_date": "2000-01-01T00:00:00.000000-00:00", "due_date": "2099-01-01T00:00:00.000000-00:00", "late_due_date": null}}"#;
/// Scores that differ by less are the same.
const ROUNDING: f64 = 0.005;
const LONGEST_MESSAGE: usize = 600;

/// `/autograder` where it starts a path: in `cd /autograder` and `-I/autograder/source`, not in `$HERE/autograder.py`.
static ROOT: LazyLock<regex::bytes::Regex> = LazyLock::new(|| {
    regex::bytes::Regex::new(r#"(?m-u)(^|[^\w.)}/~]|\s-[A-Za-z])/autograder([^\w.-]|$)"#).expect("it is valid")
});
static ABSENT_MODULE: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"No module named '(\w+)").expect("it is valid"));
static ABSENT_TOOL: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"env: ['‘](\w+)['’]: No such file| ([\w+.-]+): (?:command )?not found").expect("it is valid")
});

pub(super) fn run(builder: &Builder, run: &SuiteRun<'_>, layout: &Layout) -> Result<SuiteReport> {
    let handed_in = layout.files().into_iter().filter(|(_, file)| !elf::is_machine_code(&file.bytes));
    let mut files: Files = handed_in.map(|(name, file)| (format!("{OURS}/submission/{name}"), file)).collect();
    let (mut with_root, mut code) = (Vec::new(), String::from("python3\n"));
    for (name, file) in &run.files {
        let mut file = shell::as_script(name, file).unwrap_or_else(|| file.clone());
        file.executable |= name == ENTRY || elf::is_machine_code(&file.bytes);
        let is_text = !file.bytes.contains(&0);
        if is_text && (file.executable || names::is_makefile(name) || name.ends_with(".py")) {
            code += &file.text().replace(['"', '\''], " ");
        }
        let names_root = is_text && ROOT.is_match(&file.bytes);
        if names_root {
            file.bytes = ROOT.replace_all(&file.bytes, b"${1}@FRAMEGRADE_ROOT@${2}").into();
        }
        let at_top = (name == ENTRY).then(|| format!("autograder/{ENTRY}"));
        for path in at_top.into_iter().chain([format!("autograder/source/{name}")]) {
            with_root.extend(names_root.then(|| path.clone()));
            files.insert(path, file.clone());
        }
    }
    files.insert("autograder/submission_metadata.json".into(), File::new(METADATA));
    let idle = IDLE_COMMANDS.map(|name| (name, "#!/bin/sh\n"));
    let stand_ins = idle.into_iter().chain([("sudo", include_str!("sudo.sh")), ("git", include_str!("git.sh"))]);
    files.extend(
        stand_ins.map(|(name, text)| (format!("{OURS}/bin/{name}"), File { executable: true, ..File::new(text) })),
    );
    let order = Order::new(format!("sh {OURS}/run.sh"), files)
        .with_ours(&[("run.sh", include_str!("run.sh"))])
        .with_limits(run.limits)
        .with_tools_of(&code)
        .with_list("WITH_ROOT", with_root);
    let reported = builder.run_order(order)?;
    let results = reported.written.get("results.json").and_then(|text| serde_json::from_str(text).ok());
    let mut report = results.as_ref().map(read).unwrap_or_default();

    let failures = report.tests.iter().filter_map(|test| match &test.outcome {
        Outcome::Failed(why) => Some(why.as_str()),
        _ => None,
    });
    let said = failures.chain([&*report.output, &reported.output]).collect::<Vec<_>>().join("\n");
    if report.tests.is_empty() || !report.tests.iter().all(Test::has_passed) {
        report.lacks = absent(&said, &code).map(|name| format!("`{name}` is not installed"));
        report.missing = ABSENT_MODULE.captures_iter(&said).map(|found| found[1].into()).collect();
    }
    // On Gradescope, only staff see what an autograder prints. So that output is used only if there are no results,
    // when nothing else says what went wrong.
    let output = if results.is_some() { report.output } else { reported.output };
    Ok(SuiteReport { output, stopped: reported.stopped, ..report })
}

/// A tool or a library that the autograder's `code` names, and that its messages show to be absent.
fn absent<'a>(said: &'a str, code: &str) -> Option<&'a str> {
    let named = |pattern: &'static Regex| {
        pattern.captures_iter(said).filter_map(|found| Some(found.get(1).or(found.get(2))?.as_str()))
    };
    let libraries = named(&ABSENT_MODULE).filter(|module| *module == "gradescope_utils" || python::is_library(module));
    // A name such as `main.cpp` or `./lab` is that of a file which the student should have made.
    let is_tool = |name: &&str| !name.contains('.') && !code.contains(&format!("./{name}"));
    let tools = named(&ABSENT_TOOL).filter(is_tool).filter(|tool| toolchain::on_path(tool).is_none());
    libraries
        .chain(tools)
        .find(|name| code.split(|c: char| !c.is_alphanumeric() && !"_+-".contains(c)).any(|word| word == *name))
}

/// The tests of a `results.json`. One passes if it has its `max_score`.
fn read(results: &Value) -> SuiteReport {
    let number =
        |value: &Value| value.as_f64().or_else(|| value.as_str()?.parse().ok()).filter(|it: &f64| it.is_finite());
    let text = |value: &Value| value.as_str().unwrap_or("").trim().to_owned();
    let (mut tests, mut counts, mut of_tests) = (Vec::new(), BTreeMap::<String, usize>::new(), 0.0);
    for entry in results["tests"].as_array().into_iter().flatten() {
        let name = text(&entry["name"]).split_whitespace().collect::<Vec<_>>().join(" ");
        // Replace `*` with a character that looks like it, since a rubric would read it as a wildcard.
        let name = if name.is_empty() { "Test".into() } else { name.replace('*', "∗") };
        let count = *counts.entry(name.clone()).and_modify(|count| *count += 1).or_insert(1);
        let name = if count == 1 { name } else { format!("{name} #{count}") };
        let (score, most) = (number(&entry["score"]).unwrap_or(0.0), number(&entry["max_score"]).unwrap_or(0.0));
        let has_failed = score < most - ROUNDING || most == 0.0 && entry["status"] == "failed";
        let why = format!("it earned {score} of {most}. {}", shorten(&text(&entry["output"]), LONGEST_MESSAGE));
        let visibility = entry["visibility"].as_str().or(results["visibility"].as_str());
        of_tests += score.clamp(0.0, most.max(0.0));
        tests.push(Test {
            outcome: if has_failed { Outcome::Failed(why.trim_end().into()) } else { Outcome::Passed },
            weight: Some(most),
            is_visible: Some(visibility.is_none_or(|it| it == "visible")),
            has_partial_credit: has_failed && score > 0.0,
            ..Test::named("", &name)
        });
    }
    let summed = || results["tests"].as_array().into_iter().flatten().filter_map(|it| number(&it["score"])).sum();
    let total = number(&results["score"]).unwrap_or_else(summed);
    let other_total = ((total - of_tests).abs() > ROUNDING * (1 + tests.len()) as f64).then_some(total);
    SuiteReport { tests, other_total, output: text(&results["output"]), ..SuiteReport::default() }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_path_that_starts_with_the_folder_is_moved() {
        for text in
            ["cd /autograder", "'/autograder/results'", "g++ -I/autograder/source", "/autograder/x", "a:/autograder/b"]
        {
            assert!(ROOT.is_match(text.as_bytes()), "{text}");
        }
        for text in ["./autograder", "$HERE/autograder/x", "${A}/autograder", "'/autograder.py'", "/autograders"] {
            assert!(!ROOT.is_match(text.as_bytes()), "{text}");
        }
    }
}
