//! Items and their criteria.

use schemars::JsonSchema;
use serde::Deserialize;

use super::{Lenience, Meaning, Name, Pattern, SourceRule, Wildcard};
use crate::model::points::Points;

/// A line of the rubric.
#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Item {
    /// Its name in results and exports.
    pub id: Name,
    /// What students read.
    pub title: String,
    pub points: Points,
    /// Without criteria, each of these cases is one, with an equal share of the points.
    #[serde(default)]
    pub cases: Vec<Name>,
    /// Keeps the cases' input and output from students.
    #[serde(default)]
    pub hidden: bool,
    /// A person grades it; it has no cases.
    #[serde(default)]
    pub by_hand: bool,
    /// What costs nothing in this item.
    pub leniency: Option<Vec<Lenience>>,
    /// How far a number may be from the reference's.
    pub tolerance: Option<f64>,
    /// Phrases in which `[..]` stands for any text.
    #[serde(default)]
    pub wildcards: Vec<Wildcard>,
    /// Shown with a mistake that has no nearer hint.
    pub hint: Option<String>,
    /// Their points add up to the item's.
    #[serde(default, rename = "criterion")]
    pub criteria: Vec<Criterion>,
}

impl Item {
    /// Fills in what the file leaves unsaid: the criteria of an item with none, and their cases and aspects.
    pub fn complete(&mut self) {
        if self.criteria.is_empty() {
            let of_case = |(case, points): (&Name, Points)| Criterion {
                id: case.clone(),
                title: format!("Case `{case}`"),
                points,
                cases: vec![case.clone()],
                ..Criterion::default()
            };
            self.criteria = self.cases.iter().zip(self.points.split(self.cases.len())).map(of_case).collect();
        }
        for criterion in &mut self.criteria {
            if criterion.aspect == Aspect::Turns {
                criterion.aspect = match (&criterion.rule, &criterion.check, &criterion.file) {
                    (Some(_), _, _) => Aspect::Source,
                    (_, Some(_), _) => Aspect::Verdict,
                    (_, _, Some(_)) => Aspect::File,
                    _ if criterion.meaning.is_some() => Aspect::Meaning,
                    _ if !criterion.frames.is_empty() => Aspect::Text,
                    _ => Aspect::Turns,
                };
            }
            if criterion.cases.is_empty() && criterion.aspect.has_cases() {
                criterion.cases.clone_from(&self.cases);
            }
        }
    }
}

/// One thing that the spec demands. A mistake costs its points once, however many cases show it.
#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Criterion {
    /// Its name within the item.
    pub id: Name,
    /// What students read.
    pub title: String,
    /// With 0, a mistake is only mentioned.
    pub points: Points,
    /// All must pass. By default, the item's.
    #[serde(default)]
    pub cases: Vec<Name>,
    /// What it looks at.
    #[serde(default)]
    pub aspect: Aspect,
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
    /// The referee's verdict that decides.
    pub check: Option<String>,
    /// The rule that the source must keep.
    pub rule: Option<SourceRule>,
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
    #[serde(default)]
    pub needs: Vec<Name>,
    /// Criteria whose mistake shows here too. If both fail, this one keeps its points, provided its `needs` are met.
    #[serde(default)]
    pub excused_by: Vec<Name>,
    /// Like `excused_by`, but only where there was nothing to look at, such as no number in a reworded prompt.
    #[serde(default)]
    pub shown_by: Vec<Name>,
    /// Shown with the mistake, unless the case has a hint.
    pub hint: Option<String>,
}

impl Criterion {
    /// Whether it looks at step `step` of a run whose last step is `last`.
    pub fn looks_at(&self, step: usize, last: usize) -> bool {
        let from_end = step as i64 - last as i64 - 1;
        self.steps.as_ref().is_none_or(|steps| steps.contains(&(step as i64)) || steps.contains(&from_end))
    }

    /// All its links to other criteria.
    pub fn links(&self) -> impl Iterator<Item = &Name> {
        self.needs.iter().chain(&self.excused_by).chain(&self.shown_by)
    }
}

/// Where a criterion stands in the rubric.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct CriterionId {
    pub item: usize,
    pub index: usize,
}

/// What a criterion looks at.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Aspect {
    /// All the text of each turn, and how the run ended.
    #[default]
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
    /// How the run ended. The exit code counts only where leniency is `exact`.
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

impl Aspect {
    /// Whether it needs the program to run.
    pub fn has_cases(self) -> bool {
        !matches!(self, Self::Source | Self::Warnings)
    }

    pub fn is_of_grid(self) -> bool {
        matches!(self, Self::Layout | Self::Cells | Self::Settled | Self::Steps)
    }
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
