//! Runs ruff.

use std::collections::BTreeMap;

use regex::Regex;

use super::{LintReport, LintRun, Remark, sarif};
use crate::support::error::Result;

/// `--ignore-noqa` leaves some other comments in force, such as `# isort: skip_file` and `# ruff: disable[F401]`.
const SWITCHES: &str = r"#\s*(?:ruff|isort)\s*:";

pub(super) fn run(mut run: LintRun<'_>) -> Result<LintReport> {
    run.disarm(SWITCHES);
    let config = run.config().map_or("--isolated".into(), |name| format!("--config {name}"));
    let check = format!("ruff check {config} --no-cache {}", run.args());
    let command = format!(
        "{check}--show-settings \"$@\" >$out/settings && {check}--no-fix --ignore-noqa --output-format sarif -o report.sarif \"$@\""
    );
    let mut reported = run.run(&command, |_| true)?;
    let settings = reported.written.get("settings").map_or("", String::as_str);
    let listed = settings.split_once("linter.rules.enabled = [").and_then(|(_, rest)| rest.split(']').next());
    let rule = Regex::new(r"([a-z0-9-]+) \((\w+)\)").expect("it is valid");
    let enabled: BTreeMap<&str, Vec<String>> = (rule.captures_iter(listed.unwrap_or("")).map(|found| found.extract()))
        .map(|(_, [name, code])| (code, selectors(code, name)))
        .collect();
    let mut remarks = reported.reports.last().and_then(|report| sarif::read(report, run.sources));
    // ruff applies few of its rules to a file that it cannot parse, so such a file counts as unread. Syntax that is
    // merely too new for the target version of Python does not stop the rules.
    let is_unread =
        |remark: &&Remark| remark.rules[0] == "invalid-syntax" && !remark.finding.message.contains("Python 3.");
    if let Some(unread) = remarks.iter().flatten().find(is_unread) {
        reported.output = format!("{}: {}", unread.finding.file.as_deref().unwrap_or(""), unread.finding.message);
        remarks = None;
    }
    for remark in remarks.iter_mut().flatten() {
        let own = enabled.values().find(|names| names.contains(&remark.rules[0]));
        remark.rules.extend(own.cloned().unwrap_or_default());
    }
    Ok(LintReport::new(&reported, remarks, Some(enabled.into_values().flatten().collect())))
}

/// What selects a rule in ruff's configuration: `F401`, `F40`, `F4`, `F`, `ALL`, and its name.
fn selectors(code: &str, name: &str) -> Vec<String> {
    let letters = code.find(|c: char| c.is_ascii_digit()).unwrap_or(code.len());
    let prefixes = (letters..=code.len()).map(|end| &code[..end]);
    prefixes.chain([name, "ALL"]).chain(code.starts_with("PL").then_some("PL")).map(String::from).collect()
}
