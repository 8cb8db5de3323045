//! The `[probe]` table of `assignment.toml`: a short description of valid input.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Deserialize;

use super::{Name, Pattern};

/// A description of valid input. Without it, `probe` varies the lines of the cases.
#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct ProbeSettings {
    /// The criteria that must hold at every step of any input, each as `ITEM.CRITERION`. The default is all criteria
    /// that have no `steps`.
    pub criteria: Vec<Name>,
    /// More arguments for the reference while inputs are being tried.
    pub args: Vec<String>,
    /// Matches what the reference prints after a line that the spec says nothing about. Such a line is never used.
    pub open: Option<Pattern>,
    /// Matches what the reference prints after a line that changes nothing. Most such lines are dropped.
    pub refused: Option<Pattern>,
    /// What each `{name}` in a line or a file stands for: a list of texts, or a range such as `{ from = 1, to = 8 }`.
    pub values: BTreeMap<String, Values>,
    /// The kinds of line that may be typed.
    #[serde(rename = "line")]
    pub lines: Vec<ProbeLine>,
    /// The data files that may be generated.
    #[serde(rename = "file")]
    pub files: Vec<ProbeFile>,
}

/// A list of words, or a range of whole numbers.
#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(untagged, expecting = "a list such as [\"l\", \"r\"], or a range such as { from = 1, to = 8 }")]
pub enum Values {
    Words(Vec<String>),
    Range { from: i32, to: i32 },
}

impl Values {
    pub fn count(&self) -> usize {
        match self {
            Self::Words(words) => words.len(),
            Self::Range { from, to } => usize::try_from(i64::from(*to) - i64::from(*from) + 1).unwrap_or(0),
        }
    }

    /// The value at `index`, which is below [`Values::count`].
    pub fn get(&self, index: usize) -> String {
        match self {
            Self::Words(words) => words[index].clone(),
            Self::Range { from, .. } => (i64::from(*from) + index as i64).to_string(),
        }
    }
}

/// One kind of line.
#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ProbeLine {
    /// The line, with `{name}` for a value.
    pub text: Name,
    /// How often this kind of line is chosen, relative to the others. The default is 1.
    pub weight: Option<u16>,
    /// Matches the prompts at which it may be typed. The default is any prompt.
    pub after: Option<Pattern>,
    /// Nothing is typed after this line.
    #[serde(default)]
    pub last: bool,
}

/// A generated data file. Give either `text` or `command`.
#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ProbeFile {
    /// The file's name. `NAME@N` replaces lines of the file NAME, from line N on.
    pub name: Name,
    /// The file's content, with `{name}` for a value.
    pub text: Option<Name>,
    /// A program that prints the file's content. It gets a seed as its last argument.
    pub command: Option<Vec<String>>,
}
