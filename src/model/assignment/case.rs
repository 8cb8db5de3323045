//! A case: its script, its files, and how it is run.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Name;
use crate::support::files::{Files, Key};

/// How cases are run: all of them under `[run]`, one under `[case.NAME]`.
#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct RunSettings {
    /// The program's arguments.
    pub args: Option<Vec<String>>,
    /// Environment variables to set.
    #[serde(default)]
    pub env: BTreeMap<String, String>,
    /// Files and folders whose files are laid in the working folder, beside those of `files/`.
    #[serde(default, skip_serializing)]
    pub files: Vec<Name>,
    /// Connect the program to pipes instead of a terminal.
    pub pipes: Option<bool>,
    /// Keep standard error apart from the output.
    pub errors_apart: Option<bool>,
    /// Send end of input (Ctrl-D) after the script's last line. By default, only where `values` finds that it helps.
    pub end_input: Option<bool>,
    /// Pins the program's clock and random numbers.
    pub seed: Option<u64>,
    /// Shown with a mistake in the case.
    #[serde(skip_serializing)]
    pub hint: Option<String>,
}

impl RunSettings {
    /// These settings, and `shared` where they are silent.
    pub fn over(self, shared: &Self) -> Self {
        Self {
            args: self.args.or_else(|| shared.args.clone()),
            env: shared.env.clone().into_iter().chain(self.env).collect(),
            files: self.files,
            pipes: self.pipes.or(shared.pipes),
            errors_apart: self.errors_apart.or(shared.errors_apart),
            end_input: self.end_input.or(shared.end_input),
            seed: self.seed.or(shared.seed),
            hint: self.hint.or_else(|| shared.hint.clone()),
        }
    }
}

/// An input script, with the files that it needs.
#[derive(Debug, Clone, Default)]
pub struct Case {
    pub name: String,
    /// A step a line.
    pub script: Vec<String>,
    /// All that lies in the working folder at the start.
    pub files: Files,
    pub settings: RunSettings,
    /// The files that some criterion expects the program to write.
    pub written: Vec<String>,
    /// It belongs to a hidden item, so no run of another case may learn of its input.
    pub hidden: bool,
    /// Unless the settings decide, a program that still waits after the script gets end of input.
    pub offers_end: bool,
}

impl Case {
    pub fn seed(&self) -> u64 {
        self.settings.seed.unwrap_or(1)
    }

    /// The script as its `.in` file holds it.
    pub fn script_text(&self) -> String {
        self.script.iter().map(|line| format!("{line}\n")).collect()
    }

    /// Covers all of the case that can change a run.
    pub fn key(&self) -> String {
        Key::default()
            .value(&self.script)
            .files(&self.files)
            .value(&self.settings)
            .value(&(&self.written, self.offers_end))
            .finish()
    }
}
