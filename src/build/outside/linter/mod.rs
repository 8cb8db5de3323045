//! Runs a linter. It gets only the submission's source files, and the built-in runners ignore comments that switch a
//! rule off, such as `NOLINT`.

mod checkstyle;
mod clang_tidy;
mod ruff;
mod sarif;

use regex::{Captures, Regex};

use super::files_of;
use super::order::{Order, Reported};
use crate::build::given::Merged;
use crate::build::{Builder, names};
use crate::model::assignment::{Assignment, LintRunner, Linter};
use crate::model::results::Finding;
use crate::support::error::Result;
use crate::support::escape::{self, shorten};
use crate::support::files::{File, Files};

/// A finding, and its rule.
#[derive(PartialEq)]
pub struct Remark {
    /// The names that the linter's configuration has for the rule.
    pub rules: Vec<String>,
    pub finding: Finding,
}

impl Remark {
    fn new(rule: &str, text: &str, file: Option<String>, line: Option<usize>) -> Self {
        let text = shorten(text.lines().next().unwrap_or(""), 240);
        let message = if rule.is_empty() { text.into() } else { format!("{text} ({rule})") };
        Self { rules: vec![rule.into()], finding: Finding { file, line, message } }
    }
}

#[derive(Default)]
pub struct LintReport {
    /// `None` if the linter did not read all the sources.
    pub remarks: Option<Vec<Remark>>,
    /// All the names of the rules that are switched on; `None` if the linter does not tell.
    pub enabled: Option<Vec<String>>,
    /// The start of what it printed.
    pub said: String,
    pub lacks_tool: bool,
}

/// One run of a linter.
struct LintRun<'a> {
    builder: &'a Builder,
    linter: &'a Linter,
    /// The files to judge.
    sources: &'a Files,
    /// `sources`, and all the other sources that they may include.
    all_sources: Files,
    /// The linter's `files`.
    settings: Files,
    /// The assignment's arguments for the compiler.
    build_flags: &'a [String],
}

impl LintRun<'_> {
    /// The name of its configuration: the first of its `files` that is no jar.
    fn config_name(&self) -> Option<String> {
        let named = self.linter.files.iter().map(|path| names::base(path)).filter(|it| self.settings.contains_key(*it));
        named.chain(self.settings.keys().map(String::as_str)).find(|name| !name.ends_with(".jar")).map(String::from)
    }

    fn config(&self) -> Option<String> {
        self.config_name().map(|name| escape::shell(&name))
    }

    fn args(&self) -> String {
        self.linter.args.iter().map(|arg| escape::shell(arg) + " ").collect()
    }

    /// Disables the comments that `switches` matches by changing their last letter: `NOLINT` becomes `NOLINx`. No line
    /// or column moves.
    fn disarm(&mut self, switches: &str) {
        let switches = Regex::new(switches).expect("it is valid");
        let spoil = |found: &Captures<'_>| format!("{}x", &found[0][..found[0].len() - 1]);
        self.all_sources.values_mut().for_each(|file| *file = File::new(&*switches.replace_all(&file.text(), spoil)));
    }

    /// Runs `command` on the sources that are `wanted`.
    fn run(&self, command: &str, wanted: impl Fn(&str) -> bool) -> Result<Reported> {
        let args: Vec<String> = self.sources.keys().filter(|name| wanted(name)).map(|it| names::argument(it)).collect();
        let files = self.all_sources.clone().into_iter().chain(self.settings.clone()).collect();
        let command = format!("out=.framegrade/out; mkdir -p $out\n{command}");
        self.builder.run_order(Order::new(command, files).with_args(&args))
    }
}

impl LintReport {
    fn new(reported: &Reported, remarks: Option<Vec<Remark>>, enabled: Option<Vec<String>>) -> Self {
        let said = shorten(reported.output.trim(), 400).into();
        Self { remarks, enabled: enabled.filter(|all| !all.is_empty()), said, lacks_tool: reported.lacks_tool }
    }
}

impl Builder {
    /// Runs a linter on `sources`.
    pub fn run_linter(
        &self,
        assignment: &Assignment,
        linter: &Linter,
        submission: &Files,
        sources: &Files,
    ) -> Result<LintReport> {
        let mut all_sources = Merged::new(submission, &assignment.build, &assignment.root)?.files;
        all_sources.retain(|name, _| names::is_source(name));
        all_sources.extend(sources.clone());
        let (settings, build_flags) = (files_of(assignment, &linter.files)?, &assignment.build.flags);
        let run = LintRun { builder: self, linter, sources, all_sources, settings, build_flags };
        match linter.runner {
            Some(LintRunner::Ruff) => ruff::run(run),
            Some(LintRunner::Checkstyle) => checkstyle::run(run),
            Some(LintRunner::ClangTidy) => clang_tidy::run(run),
            None => {
                let reported = run.run(linter.command.as_deref().unwrap_or_default(), |_| true)?;
                let remarks = reported.reports.last().and_then(|report| sarif::read(report, sources));
                Ok(LintReport::new(&reported, remarks, None))
            }
        }
    }
}

/// The findings in lines such as `a.c:3:5: warning: text [rule]` and `[WARN] A.java:3: text [rule]`.
fn read_lines(report: &str, sources: &Files) -> Vec<Remark> {
    let pattern = r"(?m)^(?:\[[A-Z]+\] )?(.+?):(\d+)(?::\d+)?: (?:warning: |error: )?(.*) \[([^\]]+)\]$";
    let read = |found: Captures<'_>| {
        let rule = found[4].trim_end_matches(",-warnings-as-errors");
        Some(Remark::new(rule, &found[3], Some(source_at(&found[1], sources)?), found[2].parse().ok()))
    };
    Regex::new(pattern).expect("it is valid").captures_iter(report).filter_map(read).collect()
}

/// The source that a linter means by `path`.
fn source_at(path: &str, sources: &Files) -> Option<String> {
    let is_it =
        |name: &&String| path.strip_suffix(*name).is_some_and(|rest| rest.is_empty() || rest.ends_with(['/', ':']));
    sources.keys().filter(is_it).max_by_key(|name| name.len()).cloned()
}
