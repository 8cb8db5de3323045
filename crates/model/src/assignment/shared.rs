//! The keys that an item gives to each of its criteria.

use schemars::JsonSchema;
use serde::Deserialize;

use super::{Aspect, Meaning, Name, Pattern, WrittenCriterion};

/// Default keys for an item's criteria. A criterion's own key overrides each.
#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Shared {
    /// The default `aspect`, for criteria that do not say what they check in any other way.
    pub aspect: Option<Aspect>,
    /// The default `meaning`, for the same criteria.
    pub meaning: Option<Meaning>,
    /// The default `steps`.
    pub steps: Option<Vec<i64>>,
    /// The default `words`.
    pub words: Option<Pattern>,
    /// The default `unless`.
    pub unless: Option<Pattern>,
    /// The default `needs`. It does not apply to the criterion that it names. A criterion can opt out with `needs =
    /// []`.
    #[serde(default)]
    pub needs: Vec<Name>,
}

impl Shared {
    pub fn under(&self, own: WrittenCriterion) -> WrittenCriterion {
        let by_key = own.rule.is_some() || own.check.is_some() || own.file.is_some() || own.meaning.is_some();
        let is_silent = own.aspect.is_none() && own.frames.is_empty() && !by_key;
        let needs = || self.needs.iter().filter(|needed| **needed != *own.id).cloned().collect();
        WrittenCriterion {
            aspect: own.aspect.or(self.aspect.filter(|_| is_silent)),
            meaning: own.meaning.or(self.meaning.filter(|_| is_silent)),
            steps: own.steps.or_else(|| self.steps.clone()),
            words: own.words.or_else(|| self.words.clone()),
            unless: own.unless.or_else(|| self.unless.clone()),
            needs: own.needs.or_else(|| Some(needs())),
            ..own
        }
    }
}
