//! A criterion as `assignment.toml` has it: loose keys, of which loading makes a [`Check`](super::Check).

use schemars::JsonSchema;
use serde::Deserialize;

use super::{Lenience, Meaning, Name, Pattern, SourceRule, Wildcard};
use crate::points::Points;

/// One thing that the spec demands. A mistake costs its points once, however many cases show it.
#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "Criterion")]
pub struct WrittenCriterion {
    /// Its name within the item.
    pub id: Name,
    /// What students read.
    pub title: String,
    /// With 0, a mistake is only mentioned.
    pub points: Points,
    /// All must pass. By default, the item's, or else the case that is named as the criterion.
    #[serde(default)]
    pub cases: Vec<Name>,
    /// More cases that must pass, whose input and output are kept from students.
    #[serde(default)]
    pub hidden_cases: Vec<Name>,
    /// What it looks at. By default, the assignment's `aspect`.
    pub aspect: Option<Aspect>,
    /// The frames that it looks at, by name. An aspect of a grid takes the first grid by default.
    #[serde(default)]
    pub frames: Vec<Name>,
    /// The steps of the script that it looks at: 0 is the start, 1 the first line, -1 the last. By default, all.
    pub steps: Option<Vec<i64>>,
    /// Which of those frames count in each step.
    #[serde(default)]
    pub take: Take,
    /// The file that the program must write.
    pub file: Option<Name>,
    /// The referee's verdict that decides. With the aspect `verdict`, by default the criterion's id.
    pub check: Option<String>,
    /// The rule that the source must keep.
    pub rule: Option<SourceRule>,
    /// The suite that decides. By default, the item's.
    pub suite: Option<Name>,
    /// The suite's tests that must pass; `*` stands for any text. By default, all.
    #[serde(default)]
    pub tests: Vec<Name>,
    /// The linter that decides.
    pub linter: Option<Name>,
    /// The linter's rules that count; `*` stands for any text. By default, all.
    #[serde(default)]
    pub rules: Vec<Name>,
    /// How many of the linter's findings cost nothing.
    #[serde(default)]
    pub allowed: usize,
    /// What a free dialogue must get across.
    pub meaning: Option<Meaning>,
    /// Matches a sentence that has the meaning `says` or `announces`.
    pub words: Option<Pattern>,
    /// Matches a sentence that announces nothing, unless `words` matches it too.
    pub unless: Option<Pattern>,
    /// What costs nothing here.
    pub leniency: Option<Vec<Lenience>>,
    /// How far a number may be from the reference's.
    pub tolerance: Option<f64>,
    /// Phrases in which `[..]` stands for any text.
    #[serde(default)]
    pub wildcards: Vec<Wildcard>,
    /// Criteria without which this cannot be checked. If both fail, the points are lost and the report says why.
    pub needs: Option<Vec<Name>>,
    /// Criteria whose mistake shows here too. If both fail, this one keeps its points, provided its `needs` are met.
    #[serde(default)]
    pub excused_by: Vec<Name>,
    /// Like `excused_by`, but only where there was nothing to look at, such as no number in a reworded prompt.
    #[serde(default)]
    pub shown_by: Vec<Name>,
    /// Shown with the mistake, unless the case has a hint.
    pub hint: Option<String>,
}

/// What a criterion looks at.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Aspect {
    /// The values, choices and figures of the whole run. Differences of wording cost once, in all.
    Values,
    /// All the text of each turn, and how the run ended.
    Turns,
    /// The text of the named frames.
    Text,
    /// The same, but a near miss in wording earns half.
    Message,
    /// The numbers in the named frames, whatever the wording.
    Number,
    /// That nothing is printed beside the frames that have a name.
    Extra,
    /// The borders and labels around a grid.
    Layout,
    /// The cells of the first grid of each step.
    Cells,
    /// The cells of the grid that stands when the program waits again.
    Settled,
    /// Every grid on the way there. A grid shown twice counts once.
    Steps,
    /// How the run ended, and whether its exit code says success or failure. With the leniency `exact` the code itself
    /// counts, and with `exit-code` it is free.
    Exit,
    /// Standard error, in cases that keep it apart.
    Errors,
    /// A file that the program wrote.
    File,
    /// What a free dialogue means, whatever its wording.
    Meaning,
    /// A verdict of the referee.
    Verdict,
    /// A rule about the source.
    Source,
    /// That the compiler has no warnings.
    Warnings,
    /// That a build with sanitizers finds no memory error or leak in the cases.
    Memory,
}

/// Which of a step's frames count.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Take {
    /// All of them; one that is repeated counts once.
    #[default]
    All,
    First,
    Last,
}
