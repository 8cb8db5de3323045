//! The top level of `assignment.toml`.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{
    BuildSettings, Dialogue, FrameRule, Item, Lenience, Limits, Name, Pattern, ProbeSettings, RefereeSettings,
    RunSettings, TWIN, Wildcard,
};

/// A framegrade assignment. Paths start at the folder of this file.
#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(title = "assignment.toml")]
pub struct AssignmentFile {
    /// The version of this file's format. The current one is 2.
    #[serde(rename = "format")]
    _format: u32,
    /// A short name, used in results and exports.
    pub name: Name,
    /// The title in reports. By default, the name.
    pub title: Option<String>,
    /// The folder of the snapshots. By default, `snapshots`.
    pub snapshots: Option<String>,
    /// What a criterion looks at, unless it says so itself.
    #[serde(default)]
    pub aspect: DefaultAspect,
    /// Whether each result of a case earns its share. With `false`, a case is all or nothing. By default, true.
    pub partial: Option<bool>,
    /// Whether a program that asks in its own way is followed. With `false`, every program gets the script as it
    /// stands. By default, true; in format 1, false.
    pub follow: Option<bool>,
    /// What costs nothing, unless an item or a criterion says otherwise. By default, spacing.
    pub leniency: Option<Vec<Lenience>>,
    /// The share of the points that all differences of wording together cost, once. By default, 0.1.
    pub wording: Option<f64>,
    /// `false` makes prompts free, whatever `wording` is. That is the default with a `[dialogue]`.
    pub prompts: Option<bool>,
    /// Phrases that are wording, whatever stands for their `[..]`.
    #[serde(default)]
    pub wording_lines: Vec<Wildcard>,
    /// Phrases in which what stands for `[..]` is a value, to the letter.
    #[serde(default)]
    pub value_lines: Vec<Wildcard>,
    /// The share of its points that a C or C++ program loses, once, if its output depends on memory that it never set.
    /// By default, 0.1; in format 1, 0.
    pub unset_memory: Option<f64>,
    /// The program whose transcripts are the snapshots. A students' copy has none.
    pub reference: Option<Reference>,
    /// Other right answers, each recorded from a program.
    #[serde(default, rename = "alternative")]
    pub alternatives: Vec<Alternative>,
    /// How submissions are built.
    #[serde(default)]
    pub build: BuildSettings,
    /// How every case is run.
    #[serde(default)]
    pub run: RunSettings,
    /// What one case does differently, by its name.
    #[serde(default, rename = "case")]
    pub case_settings: BTreeMap<String, RunSettings>,
    /// What one run may use.
    #[serde(default)]
    pub limits: Limits,
    /// How output is cut into frames.
    #[serde(default, rename = "frame")]
    pub frames: Vec<FrameRule>,
    /// Answers to questions that the script does not expect.
    #[serde(default, rename = "answer")]
    pub answers: Vec<Answer>,
    /// How a program whose dialogue is free may ask for things. Scripts then say what they mean to do.
    pub dialogue: Option<Dialogue>,
    /// A program that chooses the input and gives verdicts.
    pub referee: Option<RefereeSettings>,
    /// What valid input looks like, for `framegrade probe`.
    #[serde(default)]
    pub probe: ProbeSettings,
    /// The course's own test suites, by name.
    #[serde(default, rename = "suite")]
    pub suites: BTreeMap<String, super::Suite>,
    /// Linters, by name.
    #[serde(default, rename = "linter")]
    pub linters: BTreeMap<String, super::Linter>,
    /// Lines and repairs for a program that loses points.
    #[serde(default)]
    pub feedback: super::FeedbackSettings,
    /// The rubric.
    #[serde(default, rename = "item")]
    pub items: Vec<Item>,
}

/// The aspects that can be a whole assignment's default.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum DefaultAspect {
    /// Values are compared apart from wording.
    #[default]
    Values,
    /// The whole text counts.
    Turns,
}

/// The reference: give `source` or `command`.
#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Reference {
    /// A file or folder, built like a submission.
    pub source: Option<Name>,
    /// A ready program and its arguments, looked for beside `framegrade` and then on `PATH`.
    pub command: Option<Vec<String>>,
    /// The model solution, a file or folder that must earn full marks. By default, the reference.
    pub model: Option<Name>,
}

/// Another right answer. Its snapshots are `<case>@<name>.snap`.
#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Alternative {
    /// The name in its snapshots' file names.
    pub name: Name,
    /// A file or folder to build and run in place of the reference.
    pub source: Option<Name>,
    /// A ready program to run in place of the reference.
    pub command: Option<Vec<String>>,
    /// Arguments to add.
    #[serde(default)]
    pub args: Vec<String>,
    /// The cases in which it is accepted. By default, all.
    pub cases: Option<Vec<Name>>,
}

impl Alternative {
    /// Whether it is accepted in this case.
    pub fn covers(&self, case: &str) -> bool {
        self.cases
            .as_ref()
            .is_none_or(|cases| cases.iter().any(|name| name == case.trim_end_matches(TWIN) || name == case))
    }
}

/// A rule that answers a question of the program's own, after which the script goes on.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Answer {
    /// The rule's name in transcripts.
    pub name: String,
    /// Matches the question: the last line before the program waits.
    pub when: Pattern,
    /// Matches lines that are no such question after all.
    pub unless: Option<Pattern>,
    /// What to type. If the program asks again, the next one is tried. An empty one is Enter.
    #[serde(rename = "type")]
    pub replies: Vec<String>,
}

impl Answer {
    /// Whether `line` is the question that this rule answers.
    pub fn fits(&self, line: &str) -> bool {
        self.when.is_match(line) && !self.unless.as_ref().is_some_and(|unless| unless.is_match(line))
    }
}
