//! Runs a shell command confined, in a fresh folder, and keeps what it reports.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use walkdir::WalkDir;

use crate::build::job::{OURS, search_path};
use crate::build::toolchain::{self, Tool};
use crate::build::{Builder, RECIPE, own};
use crate::model::assignment::Limits;
use crate::model::transcript::Ending;
use crate::sandbox::{Console, Launch};
use crate::support::error::{Context, Result};
use crate::support::files::{self, File, Files, Key};

/// The most bytes of all the reports of one run.
const MOST_REPORTED: u64 = 32 << 20;
/// Seconds of computing for a whole suite, with its build.
const SUITE_SECONDS: f64 = 300.0;
/// A test may take this many times `wall_seconds` by the clock, since the machine may be busy.
const PATIENCE: f64 = 3.0;

/// A shell command, and the folder in which it runs.
pub struct Order {
    command: String,
    args: Vec<String>,
    env: Vec<(String, String)>,
    files: Files,
    /// Scripts that the command runs. It may use the tools that they name.
    scripts: String,
    limits: Limits,
}

/// The reports and the output of a command that has ended.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Reported {
    /// The reports of a course's own command: `report.xml`, `report.sarif` and those in `reports/`.
    pub reports: Vec<String>,
    /// The files that a script of ours wrote to `.framegrade/out/`, by name.
    pub written: BTreeMap<String, String>,
    /// All that it printed.
    pub output: String,
    /// How it ended, as a phrase, if it was stopped.
    pub stopped: Option<String>,
    /// Its exit code says that a tool is not installed.
    pub lacks_tool: bool,
}

impl Order {
    pub fn new(command: String, files: Files) -> Self {
        let limits = Limits { cpu_seconds: SUITE_SECONDS, ..Limits::for_build() };
        Self { command, args: Vec::new(), env: Vec::new(), files, scripts: String::new(), limits }
    }

    /// Adds files of our own, in `.framegrade/`.
    pub fn with_ours(mut self, files: &[(&str, &str)]) -> Self {
        self.files.extend(files.iter().map(|(name, text)| (format!("{OURS}/{name}"), File::new(text))));
        self
    }

    pub fn with_args(self, args: &[String]) -> Self {
        Self { args: args.into(), ..self }
    }

    pub fn with_tools_of(self, scripts: &str) -> Self {
        Self { scripts: scripts.into(), ..self }
    }

    /// Sets the variable `FRAMEGRADE_{name}` to these values, one a line.
    pub fn with_list(mut self, name: &str, values: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        let lines: Vec<String> = values.into_iter().map(|value| value.as_ref().into()).collect();
        self.env.push((format!("FRAMEGRADE_{name}"), lines.join("\n")));
        self
    }

    /// Passes the time limits of one test to the command, which must enforce them itself.
    pub fn with_limits(mut self, limits: &Limits) -> Self {
        let idle = PATIENCE * limits.wall_seconds.max(limits.cpu_seconds);
        self.limits.wall_seconds += 2.0 * idle;
        let seconds = [("SECONDS", limits.cpu_seconds), ("WALL_SECONDS", limits.wall_seconds), ("IDLE_SECONDS", idle)];
        seconds.into_iter().fold(self, |order, (name, seconds)| order.with_list(name, [seconds.ceil().to_string()]))
    }
}

impl Builder {
    /// The programs that a command names. One that pip installed lies beside Python, whatever shim `PATH` has for it.
    fn tools_of(&self, command: &str) -> Vec<Tool> {
        let mut words: Vec<&str> = command
            .split([' ', ';', '&', '|', '\n', '('])
            .filter(|word| files::is_name(word) && !word.contains('/'))
            .collect();
        words.sort_unstable();
        words.dedup();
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

    /// Runs the command, or takes its result from the cache. A result is cached only if the command left a report and
    /// no wall-clock limit affected it.
    pub(super) fn run_order(
        &self,
        Order { command, args, mut env, files, scripts, limits }: Order,
    ) -> Result<Reported> {
        let tools = self.tools_of(&format!("{command}\n{scripts}"));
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
            ("LC_ALL".into(), "C.UTF-8".into()),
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
            limits,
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
        let names_in = |folder: &str| -> Vec<String> {
            let walk = WalkDir::new(scratch.path().join(folder)).follow_root_links(false).min_depth(1).max_depth(1);
            let entries = walk.sort_by_file_name().into_iter().flatten();
            entries.map(|entry| format!("{folder}{}", entry.file_name().display())).collect()
        };
        let ours = format!("{OURS}/out/");
        let theirs = names_in("reports/").into_iter().filter(|name| name.ends_with(".xml"));
        let mut room = MOST_REPORTED;
        for name in names_in(&ours).into_iter().chain(theirs).chain(["report.xml".into(), "report.sarif".into()]) {
            let Some(bytes) = scratch.read(&name, room)?.filter(|_| !files.contains_key(&name)) else { continue };
            room -= bytes.len() as u64;
            match name.strip_prefix(&ours) {
                Some(name) => drop(reported.written.insert(name.into(), as_text(&bytes))),
                None => reported.reports.push(as_text(&bytes)),
            }
        }
        let all: Vec<&String> = reported.reports.iter().chain(reported.written.values()).collect();
        // Do not cache a timeout, or a report of something missing that may be installed before the next run.
        let may_change = |text: &&String| {
            ["timed out", "No module named", "command not found", "does not exist"].iter().any(|it| text.contains(it))
        };
        if reported.stopped.is_none() && !reported.lacks_tool && !all.is_empty() && !all.iter().any(may_change) {
            self.cache.put("runs", &key, &serde_json::to_vec(&reported).doing("store a report")?)?;
        }
        Ok(reported)
    }
}
