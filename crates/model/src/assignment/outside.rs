//! The `[suite.NAME]` and `[linter.NAME]` tables: a course's own tests, and tools that judge style.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Name, Pattern};

/// A test suite. Give `runner`, or a `command` that writes JUnit XML.
#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Suite {
    pub runner: Option<TestRunner>,
    /// A shell command. It writes `report.xml`, or any number of `.xml` files in the folder `reports`.
    pub command: Option<String>,
    /// The suite's files and folders. Each is laid beside the submission under its own name.
    #[serde(default)]
    pub files: Vec<Name>,
    /// The paths at which the tests look for the student's files. By default, those of the model solution.
    #[serde(default)]
    pub expects: Vec<String>,
    /// With the runner `shell`, the tests. They run in this order, in one folder.
    #[serde(default, rename = "test")]
    pub tests: Vec<ShellTest>,
    /// More arguments for the runner; with `googletest` and `catch2`, for the compiler.
    #[serde(default)]
    pub args: Vec<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum TestRunner {
    Pytest,
    Unittest,
    Junit,
    Googletest,
    Catch2,
    Shell,
    Gradescope,
}

/// A test that is a command of bash. It passes if that exits with 0 and prints what is asked. Blank space at the ends
/// of the output does not count.
#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ShellTest {
    pub name: String,
    /// A command that must succeed first, such as a build.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub setup: String,
    pub run: String,
    /// The standard input of `run`.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub input: String,
    /// The output must be this text.
    pub equals: Option<String>,
    /// The output must hold this text.
    pub includes: Option<String>,
    /// The output must match this.
    pub matches: Option<Pattern>,
}

/// A way in which an output may be right, as other graders compare it.
#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Accepted {
    /// It is this text, apart from blank space at both ends.
    Trimmed(String),
    /// It ends with this text.
    Ending(String),
    /// It ends with these words, in any letter case and with any punctuation.
    LastWords(String),
    /// Its numbers are these, whatever stands between them. One with a fraction may be off by 0.0001 of itself.
    Numbers(String),
    /// The same of its last numbers.
    LastNumbers(String),
    /// It matches this.
    Matches(Pattern),
}

/// A linter. Give `runner`, or a `command` that writes SARIF.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Linter {
    pub runner: Option<LintRunner>,
    /// A shell command. It gets the student's sources as `"$@"`, and writes `report.sarif`.
    pub command: Option<String>,
    /// Its configuration, such as `ruff.toml`. A student's own is never read.
    #[serde(default)]
    pub files: Vec<Name>,
    /// More arguments for the runner.
    #[serde(default)]
    pub args: Vec<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum LintRunner {
    Ruff,
    ClangTidy,
    Checkstyle,
}

/// A check by a suite or a linter.
#[derive(Debug, Clone)]
pub struct OutsideCheck {
    /// The name of its table.
    pub tool: Name,
    /// The tests that must pass, or the rules whose findings count. `*` stands for any text.
    pub patterns: Vec<Name>,
    /// How many findings of a linter cost nothing.
    pub allowed: usize,
}

/// Whether `text` is `pattern`, in which `*` stands for any text.
pub fn fits(pattern: &str, text: &str) -> bool {
    let Some((first, rest)) = pattern.split_once('*') else { return pattern == text };
    let (middle, last) = rest.rsplit_once('*').unwrap_or(("", rest));
    let within = text.strip_prefix(first).and_then(|text| text.strip_suffix(last));
    within.and_then(|text| middle.split('*').try_fold(text, |text, part| Some(text.split_once(part)?.1))).is_some()
}
