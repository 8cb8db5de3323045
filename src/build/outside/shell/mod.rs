//! Runs tests that are shell commands, as GitHub Classroom does: one after another, in one folder.
//!
//! The expected outputs never enter that folder. What each command printed is compared here.

use std::sync::LazyLock;

use regex::Regex;

use super::layout::Layout;
use super::order::Order;
use super::{Outcome, SuiteReport, SuiteRun, Test};
use crate::build::job::OURS;
use crate::build::{Builder, elf, names};
use crate::model::assignment::{Limits, ShellTest};
use crate::support::error::Result;
use crate::support::escape::{quote, shorten};
use crate::support::files::File;

const SCRIPTS: [(&str, &str); 1] = [("run.sh", include_str!("run.sh"))];
/// CPU seconds that each process gets on top of the assignment's limit, for an interpreter to start and load libraries.
const START_SECONDS: f64 = 7.0;
/// Matches a command that may compile. It gets a compiler's time limit in place of `START_SECONDS`.
static MAY_COMPILE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"\b(?:c?make|gcc|cc|clang|javac|rustc|cargo|sh|bash)\b|[gc]\+\+").expect("it is valid")
});
/// What a shell exits with when it finds no such command.
const NOT_FOUND: i32 = 127;
/// The exit codes of a command that reached its CPU limit, and of one that `timeout` ended.
const OUT_OF_TIME: [i32; 2] = [128 + libc::SIGXCPU, 124];

pub(super) fn run(builder: &Builder, run: &SuiteRun<'_>, layout: &Layout) -> Result<SuiteReport> {
    let mut files = layout.files();
    // A program that the student built earlier must not pass for one that does not build now.
    files.retain(|name, file| layout.suite.contains_key(name) || !elf::is_machine_code(&file.bytes));
    let mut scripts = String::new();
    for (name, file) in &mut files {
        if let Some(script) = as_script(name, file) {
            *file = script;
            scripts += &if layout.suite.contains_key(name) { file.text() } else { String::new() };
        }
    }
    for (number, test) in run.suite.tests.iter().enumerate() {
        let may_compile = MAY_COMPILE.is_match(&format!("{}\n{}", test.setup, test.run));
        let more = if may_compile { Limits::for_build().cpu_seconds } else { START_SECONDS };
        let seconds = (run.limits.cpu_seconds + more).ceil().to_string();
        for (kind, text) in [("setup", &test.setup), ("run", &test.run), ("in", &test.input), ("seconds", &seconds)] {
            files.insert(format!("{OURS}/{number}.{kind}"), File::new(text));
        }
        scripts += &format!("\n{}\n{}", test.setup, test.run);
    }
    let order = Order::new(format!("sh {OURS}/run.sh"), files)
        .with_ours(&SCRIPTS)
        .with_limits(run.limits)
        .with_tools_of(&scripts)
        .with_list("NUMBERS", (0..run.suite.tests.len()).map(|number| number.to_string()));
    let reported = builder.run_order(order)?;
    let mut report = SuiteReport { stopped: reported.stopped.clone(), ..SuiteReport::default() };
    for (number, test) in run.suite.tests.iter().enumerate() {
        let written = |kind: &str| reported.written.get(&format!("{number}.{kind}")).map_or("", String::as_str);
        let (code, printed, errors) = (written("code").trim().parse().ok(), written("out"), written("err"));
        let absent = absent_tool(errors).filter(|tool| code == Some(NOT_FOUND) && scripts.contains(tool));
        report.missing.extend(absent.map(String::from));
        let outcome = match code {
            None => Outcome::Unfinished("the suite was stopped".into()),
            Some(0) => mismatch(test, printed).map_or(Outcome::Passed, Outcome::Failed),
            Some(code) if OUT_OF_TIME.contains(&code) => Outcome::Unfinished("it ran out of time".into()),
            Some(code) => {
                let said = if errors.trim().is_empty() { printed } else { errors };
                Outcome::Failed(format!("the command exited with the code {code}. {}", last_lines(said)))
            }
        };
        report.tests.push(Test { outcome, ..Test::named("", &test.name) });
    }
    report.lacks = report.missing.first().map(|tool| format!("`{tool}` is not installed"));
    Ok(report)
}

/// A script or a Makefile as it can be run: with Unix line ends, and a script executable. `None` for other files.
pub(super) fn as_script(name: &str, file: &File) -> Option<File> {
    let is_script = file.bytes.starts_with(b"#!") || names::has_extension(name, &["sh"]);
    (is_script || names::is_makefile(name)).then(|| File { executable: is_script, ..File::new(file.text()) })
}

/// The tool that a message such as `bash: line 1: npm: command not found` names.
fn absent_tool(errors: &str) -> Option<&str> {
    let line = errors.lines().find_map(|line| line.strip_suffix(": command not found"))?;
    line.rsplit(' ').next()
}

fn mismatch(test: &ShellTest, printed: &str) -> Option<String> {
    let printed = printed.replace("\r\n", "\n");
    let printed = printed.trim();
    let wanted = match (&test.equals, &test.includes, &test.matches) {
        (Some(text), _, _) if printed != text.trim() => format!("be {}", quote(text.trim())),
        (_, Some(text), _) if !printed.contains(text.trim()) => format!("hold {}", quote(text.trim())),
        (_, _, Some(pattern)) if !pattern.is_match(printed) => {
            format!("match {}", quote(pattern.as_str().trim_start_matches("(?-i)")))
        }
        _ => return None,
    };
    Some(format!("the output should {wanted}, and it is {}", quote(printed)))
}

fn last_lines(text: &str) -> String {
    let lines: Vec<&str> = text.lines().map(str::trim).filter(|line| !line.is_empty()).collect();
    shorten(&lines[lines.len().saturating_sub(3)..].join(" "), 300).into()
}
