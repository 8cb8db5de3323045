//! Runs a course's own suite, or a linter, on a submission: confined, and in a folder where the course's files stand.

mod layout;
mod recognise;

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};
use walkdir::WalkDir;

use self::layout::Layout;
use super::given::Merged;
use super::job::{OURS, search_path};
use super::toolchain::{self, Tool};
use super::{Builder, Language, RECIPE, names, own};
use crate::languages::c::with_main_renamed;
use crate::model::assignment::{Assignment, Limits, LintRunner, Linter, Name, Suite, TestRunner};
use crate::model::transcript::Ending;
use crate::sandbox::{Console, Launch};
use crate::support::error::{Context, Result};
use crate::support::escape;
use crate::support::files::{self, File, Files, Key};

const PYTHON: &str = include_str!("python/run.py");
const JUNIT: &str = include_str!("junit/run.sh");
const NATIVE: &str = include_str!("native/run.sh");
/// The most bytes of all the reports of one run.
const MOST_REPORTED: u64 = 32 << 20;
/// Seconds of computing for a whole suite, with its build.
const SUITE_SECONDS: f64 = 300.0;

/// What a suite or a linter left.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Reported {
    pub reports: Vec<String>,
    /// All that it printed.
    pub output: String,
    /// How it ended, as a phrase, if it was stopped.
    pub stopped: Option<String>,
    /// Its exit code says that a tool is not installed.
    pub lacks_tool: bool,
    /// The student's sources that were not tested, since the suite has files of their names.
    #[serde(skip)]
    pub hidden: Vec<String>,
    /// Some source of the student's was there to be tested.
    #[serde(skip)]
    pub has_own_code: bool,
}

/// A shell command, and the folder in which it runs.
struct Order {
    command: String,
    args: Vec<String>,
    env: Vec<(String, String)>,
    files: Files,
}

/// The files that a suite's or a linter's table names, each under its own name.
pub fn files_of(assignment: &Assignment, paths: &[Name]) -> Result<Files> {
    let mut all = Files::new();
    for path in paths.iter().map(|path| assignment.path(path)) {
        let folder =
            path.file_name().filter(|_| path.is_dir()).map_or(String::new(), |name| format!("{}/", name.display()));
        let own = files::read(&path)?.into_iter().filter(|(name, _)| !name.contains("__pycache__"));
        all.extend(own.map(|(name, file)| (format!("{folder}{name}"), file)));
    }
    Ok(all)
}

impl Builder {
    /// Runs a suite. The submission's files get the names that they have in `model`, which the suite was written for.
    pub fn run_suite(
        &self,
        assignment: &Assignment,
        suite: &Suite,
        submission: &Files,
        model: &Files,
    ) -> Result<Reported> {
        let submission = Merged::new(submission, &assignment.build, &assignment.root)?.files;
        let mut layout = Layout::new(
            suite.runner,
            files_of(assignment, &suite.files)?,
            submission,
            model,
            &assignment.build.require,
        );
        let is_python = matches!(suite.runner, Some(TestRunner::Pytest | TestRunner::Unittest));
        let renamed = if is_python { layout.keep_hidden_modules() } else { Vec::new() };
        let Layout { suite: theirs, student: mut own, import_roots, hidden } = layout;
        let has_own_code = own.keys().any(|name| names::is_source(name));
        let (script, word, language) = match suite.runner {
            None => ("", "", None),
            Some(TestRunner::Pytest) => (PYTHON, "pytest", Some(Language::Python)),
            Some(TestRunner::Unittest) => (PYTHON, "unittest", Some(Language::Python)),
            Some(TestRunner::Junit) => (JUNIT, "", Some(Language::Java)),
            Some(TestRunner::Googletest) => (NATIVE, "googletest", Some(Language::Cpp)),
            Some(TestRunner::Catch2) => (NATIVE, "catch2", Some(Language::Cpp)),
        };
        for (number, (name, file)) in own.iter_mut().enumerate().filter(|(_, (name, _))| names::is_source(name)) {
            let is_linked = language == Some(Language::Cpp) && Language::of(name).is_some();
            *file = File::new(if is_linked { with_main_renamed(&file.text(), number) } else { file.text() });
        }
        let lines = |names: Vec<&str>| names.join("\n");
        let is_test =
            |name: &&str| Language::of(name) == language && !["conftest", "__init__"].contains(&names::stem(name));
        let is_unit = |name: &&str| matches!(Language::of(name), Some(Language::C | Language::Cpp));
        let folders: BTreeSet<&str> = theirs.keys().chain(own.keys()).map(|name| names::folder(name)).collect();
        let env = [
            ("TESTS", lines(theirs.keys().map(String::as_str).filter(is_test).collect())),
            ("SOURCES", lines(own.keys().map(String::as_str).filter(is_unit).collect())),
            (
                "FOLDERS",
                lines(folders.into_iter().map(|folder| if folder.is_empty() { "." } else { folder }).collect()),
            ),
            ("SUITE", lines(theirs.keys().map(String::as_str).filter(|name| name.ends_with(".py")).collect())),
            ("RENAMED", renamed.join("\n")),
            ("IMPORT_ROOTS", lines(import_roots.iter().map(String::as_str).collect())),
            ("SECONDS", assignment.limits.cpu_seconds.ceil().to_string()),
            ("WALL_SECONDS", assignment.limits.wall_seconds.ceil().to_string()),
        ];
        let start = match language {
            Some(Language::Python) => "python3 -sBX utf8",
            Some(Language::Java) => ": javac java; sh",
            _ => ": g++ gcc; sh",
        };
        let command = suite.command.clone().unwrap_or_else(|| format!("{start} {OURS}/runner {word} \"$@\""));
        own.extend(theirs.into_iter().chain([(format!("{OURS}/runner"), File::new(script))]));
        let env = env.map(|(name, value)| (format!("FRAMEGRADE_{name}"), value)).into();
        let reported = self.run_order(Order { command, args: suite.args.clone(), env, files: own })?;
        Ok(Reported { hidden: hidden.into_keys().collect(), has_own_code, ..reported })
    }

    /// Runs a linter on `sources`. Of the submission it sees nothing but source code.
    pub fn run_linter(
        &self,
        assignment: &Assignment,
        linter: &Linter,
        submission: &Files,
        sources: &Files,
    ) -> Result<Reported> {
        let mut files = Merged::new(submission, &assignment.build, &assignment.root)?.files;
        files.retain(|name, _| names::is_source(name));
        let settings = files_of(assignment, &linter.files)?;
        let given = settings.keys().next().map(|name| escape::shell(name));
        let args: String = linter.args.iter().map(|arg| escape::shell(arg) + " ").collect();
        let command = match linter.runner {
            None => linter.command.clone().unwrap_or_default(),
            Some(LintRunner::Ruff) => {
                let config = given.map_or("--isolated".into(), |name| format!("--config {name}"));
                format!(
                    "ruff check {config} --no-cache --no-fix --ignore-noqa --output-format sarif -o report.sarif {args}\"$@\""
                )
            }
            Some(LintRunner::Checkstyle) => {
                let config = given.unwrap_or("/google_checks.xml".into());
                let run = |format| format!("checkstyle -c {config} -f {format} -o report.sarif {args}\"$@\"");
                // Older releases write no SARIF.
                format!(": java; {}; [ -s report.sarif ] || {}", run("sarif"), run("plain"))
            }
            // It writes no SARIF, so its own lines are the report.
            Some(LintRunner::ClangTidy) => {
                let config = given.map_or(String::new(), |name| format!("--config-file={name}"));
                format!("clang-tidy --quiet {config} {args}\"$@\" -- -w >said && mv said report.sarif")
            }
        };
        let is_linted = |name: &&String| linter.runner != Some(LintRunner::ClangTidy) || !names::is_header(name);
        let args = sources.keys().filter(is_linted).map(|name| names::argument(name)).collect();
        files.extend(sources.clone().into_iter().chain(settings));
        self.run_order(Order { command, args, env: Vec::new(), files })
    }

    /// The programs that a command names. One that pip installed lies beside Python, whatever shim `PATH` has for it.
    fn tools_of(&self, command: &str) -> Vec<Tool> {
        let mut words: Vec<&str> = command
            .split([' ', ';', '&', '|', '\n', '('])
            .filter(|word| files::is_name(word) && !word.contains('/'))
            .collect();
        words.retain(|word| {
            toolchain::on_path(word).is_some_and(|path| !path.starts_with("/usr/bin") && !path.starts_with("/bin"))
        });
        let known = own::tools_named(command);
        words.retain(|word| !known.iter().any(|name| name == word));
        let python = own::find_all(self, &["python3".into()][..usize::from(!words.is_empty())]);
        let installed = |word: &&str| {
            let beside = python
                .iter()
                .map(|python| python.path.with_file_name(word))
                .find(|path| toolchain::is_executable(path));
            Some(Tool::at(beside.or_else(|| toolchain::on_path(word))?, &[]))
        };
        let others: Vec<Tool> = words.iter().filter_map(installed).collect();
        others
            .into_iter()
            .chain(own::find_all(self, &known).iter().chain(&python).map(|tool| Tool::clone(tool)))
            .collect()
    }

    /// Only a run that left a report, and that no clock on the wall had a part in, is cached.
    fn run_order(&self, Order { command, args, mut env, files }: Order) -> Result<Reported> {
        let tools = self.tools_of(&command);
        let key = Key::default().part(RECIPE).value(&(&command, &args, &env)).files(&files);
        let key = tools
            .iter()
            .fold(key, |key, tool| key.part(&tool.identity).part(self.toolchain.installed(Some(tool))))
            .finish();
        if let Some(known) = self.cache.get("runs", &key).and_then(|bytes| serde_json::from_slice(&bytes).ok()) {
            return Ok(known);
        }
        let scratch = self.sandbox.scratch()?;
        files::write(&files, scratch.path())?;
        env.extend([
            ("PATH".into(), search_path(&tools.iter().collect::<Vec<_>>())),
            ("PYTHONHASHSEED".into(), "1".into()),
        ]);
        let heard = self.sandbox.run(&Launch {
            argv: ["/bin/sh", "-c", &command, "sh"]
                .into_iter()
                .chain(args.iter().map(String::as_str))
                .map(Into::into)
                .collect(),
            env,
            folder: scratch.path().into(),
            readable: tools.into_iter().flat_map(|tool| tool.readable).collect(),
            limits: Limits { cpu_seconds: SUITE_SECONDS, ..Limits::for_build() },
            console: Console::Pipes,
            reserves_address_space: true,
            ..Launch::default()
        })?;
        let as_text =
            |bytes: &[u8]| String::from_utf8_lossy(bytes).replace(&format!("{}/", scratch.path().display()), "");
        let mut reported = Reported {
            output: as_text(&heard.output),
            stopped: heard.ended.filter(|ending| !matches!(ending, Ending::Exited(_))).map(|ending| ending.to_string()),
            lacks_tool: heard.ended == Some(Ending::Exited(127)),
            ..Reported::default()
        };
        let inner =
            WalkDir::new(scratch.path().join("reports")).follow_root_links(false).max_depth(1).sort_by_file_name();
        let inner = inner.into_iter().flatten().map(|entry| format!("reports/{}", entry.file_name().display()));
        let mut room = MOST_REPORTED;
        for name in inner.filter(|name| name.ends_with(".xml")).chain(["report.xml".into(), "report.sarif".into()]) {
            let Some(bytes) = scratch.read(&name, room)?.filter(|_| !files.contains_key(&name)) else { continue };
            room -= bytes.len() as u64;
            reported.reports.push(as_text(&bytes));
        }
        if reported.stopped.is_none()
            && !reported.reports.is_empty()
            && !reported.reports.iter().any(|it| it.contains("timed out"))
        {
            self.cache.put("runs", &key, &serde_json::to_vec(&reported).doing("store a report")?)?;
        }
        Ok(reported)
    }
}
