//! The `[probe]` table of `assignment.toml`: a short description of valid input.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Deserialize;

use super::{Name, Pattern};

/// What `framegrade probe` may type, and what it compares. Without lines, it varies those of the cases.
#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct ProbeSettings {
    /// The criteria, as `item.criterion`, whose aspects hold in every step of any input. By default, all without `steps`.
    pub criteria: Vec<Name>,
    /// Arguments that the reference gets while it tries input out.
    pub args: Vec<String>,
    /// Matches what the reference prints for a line on which the spec is silent. Such a line is never used.
    pub open: Option<Pattern>,
    /// Matches what the reference prints for a line that changes nothing. Few such lines are kept.
    pub refused: Option<Pattern>,
    /// What each `{name}` in a line or a file stands for.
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
    /// How often it is chosen beside the others. By default, 1.
    pub weight: Option<u16>,
    /// Matches the prompts at which it may be typed. By default, any.
    pub after: Option<Pattern>,
    /// Nothing is typed after it.
    #[serde(default)]
    pub last: bool,
}

/// A generated data file: give `text` or `command`.
#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ProbeFile {
    /// Its name. `NAME@N` replaces lines of the file NAME, from line N on.
    pub name: Name,
    /// Its content, with `{name}` for a value.
    pub text: Option<Name>,
    /// A program that prints its content, given a seed as one more argument.
    pub command: Option<Vec<String>>,
}
