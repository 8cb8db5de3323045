//! The `[suite.NAME]` and `[linter.NAME]` tables: a course's own tests, and tools that judge style.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Name, Pattern};

/// A test suite of yours. Give either `runner` or `command`.
#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Suite {
    /// The framework that runs the tests.
    pub runner: Option<TestRunner>,
    /// A shell command that runs the tests. It must write JUnit XML to `report.xml`, or to `.xml` files in the folder
    /// `reports`.
    pub command: Option<String>,
    /// The suite's files and folders. Each is put beside the submission, under its own name.
    #[serde(default)]
    pub files: Vec<Name>,
    /// The paths at which the tests look for the student's files. The default is the paths of the model solution.
    #[serde(default)]
    pub expects: Vec<String>,
    /// The tests of the runner `shell`. They run in this order, in one folder.
    #[serde(default, rename = "test")]
    pub tests: Vec<ShellTest>,
    /// More arguments for the runner. With `googletest` and `catch2`, they go to the compiler.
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

/// A test that is a bash command. It passes if the command exits with 0 and prints what is asked. Blank space at both
/// ends of the output is ignored.
#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ShellTest {
    /// The name by which an item's `tests` selects this test.
    pub name: String,
    /// A command that must succeed first, such as a build.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub setup: String,
    /// The command to test.
    pub run: String,
    /// The standard input of `run`.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub input: String,
    /// The output must be this text.
    pub equals: Option<String>,
    /// The output must contain this text.
    pub includes: Option<String>,
    /// The output must match this.
    pub matches: Option<Pattern>,
}

/// Another output that passes.
#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Accepted {
    /// The output is this text, apart from blank space at both ends.
    Trimmed(String),
    /// The output ends with this text.
    Ending(String),
    /// The output ends with these words, in any letter case and with any punctuation.
    LastWords(String),
    /// The output has exactly these numbers, with any text between them. A decimal may be off by 0.0001 of its value.
    Numbers(String),
    /// As `numbers`, but only the last numbers of the output count.
    LastNumbers(String),
    /// The output matches this.
    Matches(Pattern),
}

/// A linter. Give either `runner` or `command`.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Linter {
    /// The linter to run.
    pub runner: Option<LintRunner>,
    /// A shell command that gets the student's sources as `"$@"`. It must write SARIF to `report.sarif`.
    pub command: Option<String>,
    /// The linter's files, starting with its configuration, such as `ruff.toml`. A student's own configuration is never
    /// read.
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
