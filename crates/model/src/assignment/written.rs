//! A criterion as it is written in `assignment.toml`. Loading turns its optional keys into a [`Check`](super::Check).

use schemars::JsonSchema;
use serde::Deserialize;

use super::{Lenience, Meaning, Name, Pattern, SourceRule, Wildcard};
use crate::points::Points;

/// One thing that the spec demands. A mistake costs its points once, however many cases show it.
#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "Criterion")]
pub struct WrittenCriterion {
    /// The criterion's name within its item.
    pub id: Name,
    /// The title that students read.
    pub title: String,
    /// The criterion's points. With 0, a mistake is mentioned and costs nothing.
    pub points: Points,
    /// The cases that must all pass. The default is the item's `cases`, or else the case that is named like the
    /// criterion's `id`.
    #[serde(default)]
    pub cases: Vec<Name>,
    /// More cases that must pass. Students do not see their input or output.
    #[serde(default)]
    pub hidden_cases: Vec<Name>,
    /// What to compare. The default is the `aspect` at the top of the file.
    pub aspect: Option<Aspect>,
    /// The names of the frames to compare. An aspect that compares grids takes the first grid by default.
    #[serde(default)]
    pub frames: Vec<Name>,
    /// The steps of each case to compare. 0 is the start, 1 is the first line, and -1 is the last line. The default is
    /// all steps.
    pub steps: Option<Vec<i64>>,
    /// Which frames to compare if a step has several of the named ones. The default is `all`.
    #[serde(default)]
    pub take: Take,
    /// A file that the program must write.
    pub file: Option<Name>,
    /// The name of the referee's verdict that decides. With the aspect `verdict`, the default is the criterion's `id`.
    pub check: Option<String>,
    /// A rule that the student's source must keep.
    pub rule: Option<SourceRule>,
    /// The suite that decides. The default is the item's.
    pub suite: Option<Name>,
    /// The suite's tests that must all pass. `*` stands for any text. The default is all tests.
    #[serde(default)]
    pub tests: Vec<Name>,
    /// The linter that decides.
    pub linter: Option<Name>,
    /// The linter's rules that count. `*` stands for any text. The default is all rules.
    #[serde(default)]
    pub rules: Vec<Name>,
    /// How many of the linter's findings cost nothing.
    #[serde(default)]
    pub allowed: usize,
    /// With a `[dialogue]`, what the program must do, in whatever words.
    pub meaning: Option<Meaning>,
    /// For the meanings `says` and `announces`, matches a sentence that counts.
    pub words: Option<Pattern>,
    /// For the meaning `announces`, matches a sentence that does not count, unless `words` matches it too.
    pub unless: Option<Pattern>,
    /// The kinds of difference that cost nothing in this criterion.
    pub leniency: Option<Vec<Lenience>>,
    /// How far a number may be from the reference's.
    pub tolerance: Option<f64>,
    /// Phrases in which `[..]` stands for any text.
    #[serde(default)]
    pub wildcards: Vec<Wildcard>,
    /// Criteria that must pass before this one can be checked. If both fail, this one earns nothing, and feedback says
    /// why.
    pub needs: Option<Vec<Name>>,
    /// Criteria whose mistake would show here too. If both fail, this one keeps its points, provided that its `needs`
    /// pass.
    #[serde(default)]
    pub excused_by: Vec<Name>,
    /// Like `excused_by`, but only where the other mistake leaves nothing to compare, such as a reworded prompt without
    /// its number.
    #[serde(default)]
    pub shown_by: Vec<Name>,
    /// A hint that students see beside the mistake, unless the case has its own.
    pub hint: Option<String>,
}

/// What a criterion compares.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Aspect {
    /// The values, choices and figures of the whole run. All differences of wording together cost once.
    Values,
    /// All the text of each turn, and how the run ended.
    Turns,
    /// The text of the named frames.
    Text,
    /// The text of the named frames. A near miss in wording earns half.
    Message,
    /// The numbers in the named frames, in whatever wording.
    Number,
    /// The program prints nothing beside the named frames and the reference's own lines.
    Extra,
    /// The borders and labels around a grid.
    Layout,
    /// The cells of the first grid of each step.
    Cells,
    /// The cells of the last grid before the program waits again.
    Settled,
    /// Every grid that a step prints. A grid that is printed twice in a row counts once.
    Steps,
    /// How the run ended, and whether its exit code says success or failure. With the leniency `exact` the code itself
    /// counts, and with `exit-code` it is ignored.
    Exit,
    /// Standard error, in cases with `errors_apart`.
    Errors,
    /// A file that the program wrote.
    File,
    /// The criterion's `meaning`.
    Meaning,
    /// A verdict of the referee.
    Verdict,
    /// The criterion's `rule` about the source.
    Source,
    /// The compiler gives no warnings.
    Warnings,
    /// A build with sanitizers finds no memory error or leak in the cases.
    Memory,
}

/// Which of a step's frames count.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Take {
    /// All of them. A frame that is repeated counts once.
    #[default]
    All,
    /// The first one.
    First,
    /// The last one.
    Last,
}
