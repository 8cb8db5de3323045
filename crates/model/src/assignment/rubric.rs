//! Items and their criteria.

use schemars::JsonSchema;
use serde::Deserialize;

use super::{Check, Lenience, Name, Shared, Wildcard, WrittenCriterion};
use crate::points::Points;

/// One line of the rubric.
#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Item {
    /// The item's name in results and exports.
    pub id: Name,
    /// The title that students read.
    pub title: String,
    /// The item's points, with at most two decimals.
    pub points: Points,
    /// The cases that decide the item. If it has no criteria, they share its points equally. Otherwise they are the
    /// default for its criteria.
    #[serde(default)]
    pub cases: Vec<Name>,
    /// For an item without criteria, a file that the program must write in each case. It is compared in place of the
    /// output.
    pub file: Option<Name>,
    /// The suite that holds the tests of this item and of its criteria.
    pub suite: Option<Name>,
    /// For an item without criteria, names of the suite's tests. They share its points equally. `*` stands for any
    /// text.
    #[serde(default)]
    pub tests: Vec<Name>,
    /// Students see the item's score, but not the input or output of its cases.
    #[serde(default)]
    pub hidden: bool,
    /// A person grades this item. It has no cases.
    #[serde(default)]
    pub by_hand: bool,
    /// Whether a case that is partly right earns part of its points. The default is the `partial` at the top of the
    /// file.
    pub partial: Option<bool>,
    /// The kinds of difference that cost nothing in this item.
    pub leniency: Option<Vec<Lenience>>,
    /// How far a number may be from the reference's.
    pub tolerance: Option<f64>,
    /// Phrases in which `[..]` stands for any text.
    #[serde(default)]
    pub wildcards: Vec<Wildcard>,
    /// A hint that students see beside a mistake, unless the criterion or the case has its own.
    pub hint: Option<String>,
    /// Default keys for each of the item's criteria.
    #[serde(default)]
    pub each: Shared,
    /// The separate things that the item demands. Their points must add up to the item's.
    #[serde(default, rename = "criterion")]
    pub written: Vec<WrittenCriterion>,
    #[serde(skip)]
    pub criteria: Vec<Criterion>,
}

/// One thing that the spec demands. Loading builds it from a [`WrittenCriterion`].
#[derive(Debug, Clone)]
pub struct Criterion {
    pub id: Name,
    pub title: String,
    pub points: Points,
    /// All of the criterion's cases, including the hidden ones.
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
