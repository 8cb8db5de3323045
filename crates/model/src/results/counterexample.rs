//! An input, outside the cases, on which a program with full marks is wrong.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::support::escape;

/// An input on which a submission with full marks differs from the reference. Its score is unchanged, and students
/// are not told.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Counterexample {
    /// The input. Submissions that fail on the same input have equal values here.
    pub input: GeneratedInput,
    /// How this submission differs, in the words of ordinary feedback.
    pub summary: String,
    /// The id of the item that the submission fails on this input.
    pub item: String,
    /// The id of the criterion that it fails within that item.
    pub criterion: String,
}

/// An input that framegrade made up, with all that is needed to save it as a case.
#[derive(Debug, Clone, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
pub struct GeneratedInput {
    /// A name for the case, which says what it tests.
    pub name: String,
    /// The lines to type, or the calls to make.
    pub script: Vec<String>,
    /// The name of an existing case. This input is run with the files and settings of that case.
    pub like: String,
    /// Command-line arguments that replace those of the case `like`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub args: Option<Vec<String>>,
    /// A seed that replaces that of the case `like`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub seed: Option<u64>,
    /// The text of data files, by name. They are added to the files of the case `like`, and replace any of the same
    /// name.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub files: BTreeMap<String, String>,
}

impl GeneratedInput {
    /// The input on one short line, as in "`9 9 0`" or "`3`, `yes` with the arguments `-v`".
    pub fn in_words(&self) -> String {
        const MOST_LINES: usize = 8;
        let quoted = |line: &String| if line.is_empty() { "Enter".into() } else { escape::quote(line) };
        let lines: Vec<String> = self.script.iter().map(quoted).collect();
        let mut parts = Vec::from_iter((!lines.is_empty()).then(|| escape::first_few(&lines, MOST_LINES)));
        let args = self.args.as_ref().filter(|args| !args.is_empty());
        parts.extend(args.map(|args| format!("the arguments {}", escape::quote(&args.join(" ")))));
        parts.extend(self.files.keys().map(|name| format!("a generated {}", escape::line(name))));
        if parts.is_empty() { "no input".into() } else { parts.join(" with ") }
    }
}
