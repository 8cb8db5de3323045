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
    /// The version of this file's format. Write 2. Files of format 1 still load.
    #[serde(rename = "format")]
    _format: u32,
    /// A short name for the assignment, such as `lab3`. Results and exports use it.
    pub name: Name,
    /// The title that reports show. The default is the name.
    pub title: Option<String>,
    /// The folder that holds the snapshots. The default is `snapshots`.
    pub snapshots: Option<String>,
    /// What criteria compare, unless they give an `aspect` of their own. The default is `values`, and `turns` in format
    /// 1.
    #[serde(default)]
    pub aspect: DefaultAspect,
    /// Whether a case that is partly right earns part of its points. The default is `true`, unless `aspect` is `turns`.
    pub partial: Option<bool>,
    /// Whether to adapt the input to a program that asks in another order or with other keys. With `false`, every
    /// program gets each case as it is written. The default is `true`, and `false` in format 1.
    pub follow: Option<bool>,
    /// The kinds of difference that cost nothing. An item or a criterion may give its own list. The default is
    /// `["spacing"]`.
    pub leniency: Option<Vec<Lenience>>,
    /// The share of the points that a program loses, once, if its wording differs from the reference's. The default is
    /// 0.1.
    pub wording: Option<f64>,
    /// Whether prompts count as wording. With `false`, any prompt is accepted at no cost. The default is `true`, and
    /// `false` with a `[dialogue]`.
    pub prompts: Option<bool>,
    /// Phrases in which the text at `[..]` may be anything, such as `"Took [..] ms"`.
    #[serde(default)]
    pub wording_lines: Vec<Wildcard>,
    /// Phrases in which the text at `[..]` must be the reference's to the letter, such as `"Unit: [..]"`.
    #[serde(default)]
    pub value_lines: Vec<Wildcard>,
    /// The share of the points that a C or C++ program loses, once, if its output depends on memory that it never set.
    /// The default is 0.1, and 0 in format 1.
    pub unset_memory: Option<f64>,
    /// Your solution, whose runs are recorded as the snapshots. A students' copy has none.
    pub reference: Option<Reference>,
    /// Other right solutions, for a spec that allows more than one output.
    #[serde(default, rename = "alternative")]
    pub alternatives: Vec<Alternative>,
    /// How submissions are built.
    #[serde(default)]
    pub build: BuildSettings,
    /// How every case is run.
    #[serde(default)]
    pub run: RunSettings,
    /// Settings for one case, by its name. They override those of `[run]`.
    #[serde(default, rename = "case")]
    pub case_settings: BTreeMap<String, RunSettings>,
    /// The time, memory and other resources that one case may use.
    #[serde(default)]
    pub limits: Limits,
    /// Names for pieces of the output, such as a board, so that a criterion can look at one piece.
    #[serde(default, rename = "frame")]
    pub frames: Vec<FrameRule>,
    /// What to type at prompts that some programs add, and that the cases do not expect.
    #[serde(default, rename = "reply")]
    pub reply_rules: Vec<ReplyRule>,
    /// The former name of `reply`. It still works.
    #[serde(default, rename = "answer")]
    #[schemars(extend("deprecated" = true))]
    pub(crate) replies_under_former_name: Vec<ReplyRule>,
    /// The inputs that every program must ask for, where the spec leaves prompts and keys open. Cases then name these
    /// inputs, as in `move 1 3`.
    pub dialogue: Option<Dialogue>,
    /// A program of yours that chooses the input and judges the output.
    pub referee: Option<RefereeSettings>,
    /// A description of valid input, for `probe`, `record --generate` and the search for counterexamples.
    #[serde(default)]
    pub probe: ProbeSettings,
    /// Your own test suites, by name.
    #[serde(default, rename = "suite")]
    pub suites: BTreeMap<String, super::Suite>,
    /// Linters that check the students' source, by name.
    #[serde(default, rename = "linter")]
    pub linters: BTreeMap<String, super::Linter>,
    /// How much feedback says about the cause of a mistake.
    #[serde(default)]
    pub feedback: super::FeedbackSettings,
    /// The items of the rubric.
    #[serde(default, rename = "item")]
    pub items: Vec<Item>,
}

/// The aspects that can be a whole assignment's default.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum DefaultAspect {
    /// Compare the values, and charge for other wording only once.
    #[default]
    Values,
    /// Compare the whole text of each turn.
    Turns,
}

/// Your solution. Give either `source` or `command`.
#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Reference {
    /// A file or folder, which is built like a submission.
    pub source: Option<Name>,
    /// A program that needs no build, with its arguments. It is looked for beside `framegrade`, and then on `PATH`.
    pub command: Option<Vec<String>>,
    /// A file or folder that must earn full marks as a submission. Give it if the reference is a command, or is not in
    /// the students' language. The default is the reference.
    pub model: Option<Name>,
}

/// Another right solution. Its snapshots are named `CASE@NAME.snap`. A criterion passes if the program matches the
/// reference or any alternative.
#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Alternative {
    /// The name in its snapshots' file names.
    pub name: Name,
    /// A file or folder to build and run in place of the reference.
    pub source: Option<Name>,
    /// A program that needs no build, to run in place of the reference.
    pub command: Option<Vec<String>>,
    /// More arguments for the program. Without `source` or `command`, the reference gets them.
    #[serde(default)]
    pub args: Vec<String>,
    /// The cases in which it is accepted. The default is all cases.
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

/// A reply rule, which says what to type at a prompt that the case does not expect. The case then goes on.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ReplyRule {
    /// A name for the rule, which transcripts show.
    pub name: String,
    /// Matches the prompt, which is the last line that the program prints before it waits.
    pub when: Pattern,
    /// The rule does not apply to a prompt that matches this.
    pub unless: Option<Pattern>,
    /// What to type. If the program asks again, the next text of the list is tried. An empty text is Enter.
    #[serde(rename = "type")]
    pub replies: Vec<String>,
}

impl ReplyRule {
    /// Whether this rule applies to the prompt `line`.
    pub fn fits(&self, line: &str) -> bool {
        self.when.is_match(line) && !self.unless.as_ref().is_some_and(|unless| unless.is_match(line))
    }
}
