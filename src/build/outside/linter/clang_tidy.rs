//! Runs clang-tidy. It writes no SARIF, so its own lines are the report.

use std::collections::BTreeSet;

use super::{LintReport, LintRun, read_lines};
use crate::build::{Language, names};
use crate::support::error::Result;
use crate::support::escape;

/// Matches the comments and directives that hide a line, or a whole file, from clang-tidy.
const SWITCHES: &str = r#"NOLINT|__clang(?:_analyzer)?__|\bsystem_header|diagnostic\s+ignored|(?:clang|gsl)::suppress|#[ \t]*[0-9]+[ \t]+".*"[ \t12]*3"#;
/// The prefix of the rules that are the compiler's own warnings.
const WARNINGS: &str = "clang-diagnostic-";

pub(super) fn run(mut run: LintRun<'_>) -> Result<LintReport> {
    run.disarm(SWITCHES);
    let asked = run.args() + &run.settings.values().map(|file| file.text()).collect::<String>();
    let config = run.config().map_or(String::new(), |name| format!("--config-file={name}"));
    let headers = if run.args().contains("header-filter") { "" } else { "'--header-filter=.*'" };
    let tidy = format!("clang-tidy --quiet {config} {headers} {}", run.args());
    let folders: BTreeSet<&str> = run.all_sources.keys().map(|name| names::folder(name)).collect();
    let mut flags: Vec<String> = folders.iter().map(|folder| escape::shell(&format!("-I./{folder}"))).collect();
    // An older clang-tidy assumes C++14, and could not read a program that the compiler has built.
    let has = |language| run.sources.keys().any(|name| !names::is_header(name) && Language::of(name) == Some(language));
    let is_cpp = has(Language::Cpp) && !has(Language::C);
    flags.extend(is_cpp.then(|| "-std=gnu++17".into()));
    let bears_on_code = |flag: &&String| {
        flag.starts_with("-D") || flag.starts_with("-U") || flag.starts_with("-std=") && flag.contains("++") == is_cpp
    };
    flags.extend(run.build_flags.iter().filter(bears_on_code).map(|flag| escape::shell(flag)));
    flags.extend((!asked.contains(WARNINGS)).then(|| "-w".into()));
    // It exits with 1 if a finding counts as an error, and with more if it crashes.
    let command = format!(
        "{tidy}--list-checks >$out/rules || exit\n{tidy}\"$@\" -- {} >.framegrade/said\n[ $? -gt 1 ] || mv .framegrade/said $out/report",
        flags.join(" ")
    );
    let has_unit = run.sources.keys().any(|name| !names::is_header(name));
    let mut reported = run.run(&command, |name| !has_unit || !names::is_header(name))?;
    let report = reported.written.get("report").cloned();
    let unread = report.iter().flat_map(|it| it.lines()).find(|line| line.ends_with("[clang-diagnostic-error]"));
    if let Some(line) = unread {
        reported.output = line.into();
    }
    let mut remarks = report.as_ref().filter(|_| unread.is_none()).map(|report| read_lines(report, run.sources));
    for remark in remarks.iter_mut().flatten() {
        // If several checks give the same finding, clang-tidy joins their names with commas.
        remark.rules = remark.rules[0].split(',').map(String::from).collect();
    }
    let listed = reported.written.get("rules").map_or("", String::as_str).lines().filter(|it| it.starts_with(' '));
    // `--list-checks` leaves out the compiler's warnings. If those are asked for, the list of rules is incomplete, and
    // cannot show that a name in the rubric is misspelt.
    let enabled = (!asked.contains(WARNINGS)).then(|| listed.map(|line| line.trim().into()).collect());
    Ok(LintReport::new(&reported, remarks, enabled))
}
