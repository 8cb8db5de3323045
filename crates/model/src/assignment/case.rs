//! A case: its script, its files, and how it is run.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Name, Pattern, Switch};
use crate::support::files::{File, Files, Key};

/// How cases are run. `[run]` applies to all cases, and `[case.NAME]` to one.
#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct RunSettings {
    /// The program's command-line arguments.
    pub args: Option<Vec<String>>,
    /// Environment variables to set.
    #[serde(default)]
    pub env: BTreeMap<String, String>,
    /// More files or folders to put in the working folder, beside those of `files/`. In a case, `files = []` takes all
    /// shared files away.
    #[serde(default, skip_serializing)]
    pub files: Option<Vec<Name>>,
    /// Files to leave out of the working folder, although `files/` or the submission has them.
    #[serde(default)]
    pub without: Vec<Name>,
    /// The line of a case that starts the program again, with the files that it has written. The default is `===
    /// restart`. With `false`, no line does.
    pub restart: Option<Switch<String>>,
    /// Give the program all its input and then end of input, and compare all its output. Prompts, standard error and
    /// the exit code are ignored.
    pub batch: Option<bool>,
    /// In a `batch` case, compare the whole output under `leniency`, and do not tell wording from values.
    #[serde(skip_serializing)]
    pub strict: Option<bool>,
    /// In a `batch` case, the output passes if it contains this text.
    #[serde(skip_serializing)]
    pub includes: Option<String>,
    /// In a `batch` case, the output passes if it matches this.
    #[serde(skip_serializing)]
    pub matches: Option<Pattern>,
    /// In a `strict` case, other outputs that pass too.
    #[serde(default, skip_serializing)]
    pub accepts: Vec<super::Accepted>,
    /// In a `batch` case, a number may be off by this share of the expected number.
    #[serde(skip_serializing)]
    pub relative_tolerance: Option<f64>,
    /// Connect the program to pipes instead of a terminal.
    pub pipes: Option<bool>,
    /// Keep standard error apart from the output.
    pub errors_apart: Option<bool>,
    /// Whether to send end of input (Ctrl-D) after the last line. By default it is sent only in a case that is compared
    /// by values, and only if the reference had finished by then.
    pub end_input: Option<bool>,
    /// Sets the program's clock and random numbers. The default is 1.
    pub seed: Option<u64>,
    /// A hint that students see beside a mistake in this case.
    #[serde(skip_serializing)]
    pub hint: Option<String>,
}

impl RunSettings {
    /// Merges a case's own settings with the `shared` ones of `[run]`, which fill in whatever the case does not set.
    pub fn over(self, shared: &Self) -> Self {
        let batch = self.batch.or(shared.batch);
        let in_batch = batch.filter(|batch| *batch);
        Self {
            without: [&self.without[..], &shared.without].concat(),
            restart: self.restart.or_else(|| shared.restart.clone()),
            batch,
            strict: self.strict.or(shared.strict),
            includes: self.includes.or_else(|| shared.includes.clone()),
            matches: self.matches.or_else(|| shared.matches.clone()),
            accepts: [&self.accepts[..], &shared.accepts].concat(),
            relative_tolerance: self.relative_tolerance.or(shared.relative_tolerance),
            args: self.args.or_else(|| shared.args.clone()),
            env: shared.env.clone().into_iter().chain(self.env).collect(),
            files: self.files,
            pipes: self.pipes.or(shared.pipes),
            errors_apart: self.errors_apart.or(shared.errors_apart).or(in_batch),
            end_input: in_batch.or(self.end_input).or(shared.end_input),
            seed: self.seed.or(shared.seed),
            hint: self.hint.or_else(|| shared.hint.clone()),
        }
    }
}

/// An input script, with the files that it needs.
#[derive(Debug, Clone, Default)]
pub struct Case {
    pub name: String,
    /// The lines of the script. Each line is one step.
    pub script: Vec<String>,
    /// What the reference's first random calls return, from the script's `=== draws` line.
    pub draws: Vec<String>,
    /// The script's lines are calls and statements, not typed input.
    pub calls: bool,
    /// In a `batch` case, no line break follows the last line.
    pub open_end: bool,
    /// The input of a `batch` case that is too long to type. Its script is empty.
    pub long_input: Option<File>,
    /// All that lies in the working folder at the start.
    pub files: Files,
    pub settings: RunSettings,
    /// The files that some criterion expects the program to write.
    pub written: Vec<String>,
    /// Students do not see this case, so its input must not leak into the run of any other case.
    pub hidden: bool,
    /// Whether a program that still waits after the last line gets end of input. `end_input` overrides this.
    pub offers_end: bool,
}

impl Case {
    /// The prefix of a script's optional first line, which fixes the random values, as in `=== draws 3 6`.
    pub const DRAWS: &str = "=== draws";

    /// The script's `=== draws` line, without a line break.
    pub fn draws_line(&self) -> Option<String> {
        let words: Vec<String> = self.draws.iter().map(|word| crate::support::escape::shell(word)).collect();
        (!words.is_empty()).then(|| format!("{} {}", Self::DRAWS, words.join(" ")))
    }

    pub fn seed(&self) -> u64 {
        self.settings.seed.unwrap_or(1)
    }

    pub fn is_batch(&self) -> bool {
        self.settings.batch == Some(true) && !self.calls
    }

    /// The line that starts the program again, if the script has one.
    pub fn restart(&self) -> Option<&str> {
        let restart = self.settings.restart.as_ref()?.on()?;
        self.script.contains(restart).then_some(restart)
    }

    /// The path of its script within the assignment.
    pub fn path(&self) -> String {
        format!("cases/{}.{}", self.name, if self.calls { "calls" } else { "in" })
    }

    /// The script as its file holds it.
    pub fn script_text(&self) -> String {
        let typed = || self.script.join("\n") + if self.open_end || self.script.is_empty() { "" } else { "\n" };
        let draws = self.draws_line().map(|line| line + "\n").unwrap_or_default();
        draws + &self.long_input.as_ref().map_or_else(typed, File::text)
    }

    /// A hash of everything in the case that can change a run.
    pub fn key(&self) -> String {
        // Stored results hold this key. An empty `draws` must add nothing to it, or those results would look stale.
        self.draws
            .iter()
            .fold(Key::default(), Key::part)
            .value(&(&self.script, self.calls, self.open_end))
            .part(self.long_input.as_ref().map_or(&[][..], |input| &input.bytes))
            .files(&self.files)
            .value(&self.settings)
            .value(&(&self.written, self.offers_end))
            .finish()
    }
}
