//! What course staff wrote about one submission.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::points::Points;

/// A remark by course staff, on a line or on the work as a whole.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Comment {
    pub text: String,
    /// Added to the item, or to the total if it names none.
    pub points: Points,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub item: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub file: Option<String>,
    /// From 1.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub line: Option<usize>,
    /// That line as it was, without the blanks around it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub code: Option<String>,
    /// It was written for files that have since been replaced.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub earlier: bool,
}

impl Comment {
    /// Where its line stands in `sources`. After a resubmission that is the nearest line with the same code, if any.
    pub fn line_in(&self, sources: &BTreeMap<String, String>) -> Option<usize> {
        let (text, line) = (sources.get(self.file.as_ref()?)?, self.line?);
        let is_it = |&(number, code): &(usize, &str)| match self.earlier {
            true => self.code.as_deref() == Some(code.trim()),
            false => number == line,
        };
        (1..).zip(text.lines()).filter(is_it).map(|(number, _)| number).min_by_key(|number| number.abs_diff(line))
    }
}
