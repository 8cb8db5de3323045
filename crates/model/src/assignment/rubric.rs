//! Items and their criteria.

use schemars::JsonSchema;
use serde::Deserialize;

use super::{Check, Lenience, Name, Shared, Wildcard, WrittenCriterion};
use crate::points::Points;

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
    /// Without criteria, the file that the program must write in each case, in place of what it prints.
    pub file: Option<Name>,
    /// The suite that has its tests, and those of its criteria.
    pub suite: Option<Name>,
    /// Without criteria, each of these names or patterns of tests is one, with an equal share of the points.
    #[serde(default)]
    pub tests: Vec<Name>,
    /// Keeps the cases' input and output from students.
    #[serde(default)]
    pub hidden: bool,
    /// A person grades it; it has no cases.
    #[serde(default)]
    pub by_hand: bool,
    /// Whether each result of a case earns its share. By default, as the top of the file says.
    pub partial: Option<bool>,
    /// What costs nothing in this item.
    pub leniency: Option<Vec<Lenience>>,
    /// How far a number may be from the reference's.
    pub tolerance: Option<f64>,
    /// Phrases in which `[..]` stands for any text.
    #[serde(default)]
    pub wildcards: Vec<Wildcard>,
    /// Shown with a mistake that has no nearer hint.
    pub hint: Option<String>,
    /// Keys for each of its criteria.
    #[serde(default)]
    pub each: Shared,
    /// Their points add up to the item's.
    #[serde(default, rename = "criterion")]
    pub written: Vec<WrittenCriterion>,
    #[serde(skip)]
    pub criteria: Vec<Criterion>,
}

/// One thing that the spec demands, as loading makes it of a [`WrittenCriterion`].
#[derive(Debug, Clone)]
pub struct Criterion {
    pub id: Name,
    pub title: String,
    pub points: Points,
    /// The hidden ones too.
    pub cases: Vec<Name>,
    pub hidden_cases: Vec<Name>,
    pub check: Check,
    pub steps: Option<Vec<i64>>,
    pub leniency: Option<Vec<Lenience>>,
    pub tolerance: Option<f64>,
    pub wildcards: Vec<Wildcard>,
    pub needs: Vec<Name>,
    pub excused_by: Vec<Name>,
    pub shown_by: Vec<Name>,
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
