//! The keys that an item gives to each of its criteria.

use schemars::JsonSchema;
use serde::Deserialize;

use super::{Aspect, Meaning, Name, Pattern, WrittenCriterion};

/// Keys of a criterion, for each one of the item that does not give them itself.
#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Shared {
    /// For a criterion that does not say what it looks at in any way, as is `meaning`.
    pub aspect: Option<Aspect>,
    pub meaning: Option<Meaning>,
    pub steps: Option<Vec<i64>>,
    pub words: Option<Pattern>,
    pub unless: Option<Pattern>,
    /// The criterion that is named here does not need itself. `needs = []` frees another.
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
