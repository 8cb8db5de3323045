//! The sample submissions of an assignment, and the scores written down for them in `samples.toml`.

use std::path::PathBuf;

use serde::Deserialize;

use crate::assignment::{Assignment, Name};
use crate::points::Points;
use crate::results::Submission;
use crate::support::error::{Error, Result, suggest};
use crate::support::files::{self, Files};
use crate::support::patch;
use crate::support::saved;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct SamplesFile {
    #[serde(rename = "format")]
    _format: u32,
    #[serde(default, rename = "sample")]
    samples: Vec<Sample>,
}

/// A program in `samples/<name>`, or made by `patches/<name>.patch` from the sample `base`.
#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Sample {
    pub name: Name,
    pub base: Option<String>,
    /// A description of the sample's style or of its mistake.
    #[serde(default)]
    pub about: String,
    /// The items in which it should lose points.
    pub loses: Option<Vec<Name>>,
    pub score: Option<Points>,
    /// The lowest and the highest score that a person would give it.
    pub range: Option<[Points; 2]>,
    #[serde(skip)]
    root: PathBuf,
    /// The items that a person grades, in which no sample earns or loses anything.
    #[serde(skip)]
    by_hand: Vec<String>,
}

/// The samples that `samples.toml` lists; none if there is no such file.
pub fn read(assignment: &Assignment) -> Result<Vec<Sample>> {
    let path = assignment.root.join("samples.toml");
    if !path.exists() {
        return Ok(Vec::new());
    }
    let text = saved::read(&path)?;
    let SamplesFile { mut samples, .. } = saved::parse_toml(&path, &text, 1)?;
    let ids = || assignment.items.iter().map(|item| item.id.as_str());
    for sample in &mut samples {
        sample.root.clone_from(&assignment.root);
        sample.by_hand = assignment.items.iter().filter(|item| item.by_hand).map(|item| item.id.to_string()).collect();
        if let Some(item) = sample.loses.iter().flatten().find(|item| ids().all(|id| **item != *id)) {
            return Err(
                Error::at(&path, &text, item.offset(), format!("there is no item `{item}`")).help(suggest(item, ids()))
            );
        }
    }
    Ok(samples)
}

impl Sample {
    pub fn files(&self) -> Result<Files> {
        let whole = |name: &str| files::read(&self.root.join("samples").join(name));
        let Some(base) = &self.base else { return whole(&self.name) };
        let path = self.root.join("patches").join(format!("{}.patch", self.name));
        patch::apply(&saved::read(&path)?, &whole(base)?).map_err(|cause| {
            Error::input(format!("{} does not fit the sample `{base}`: {cause}", path.display()))
                .help("make it again with `diff -u a/FILE b/FILE`")
        })
    }

    /// How `result` departs from what is written down for this sample, if it does.
    pub fn surprise(&self, result: &Submission) -> Option<String> {
        let Some(score) = result.score else {
            return Some(format!("it got no score: {}", result.reason.as_deref().unwrap_or("")));
        };
        let lost: Vec<&str> = result
            .items
            .iter()
            .filter(|item| item.score != Some(item.max_score) && !self.by_hand.contains(&item.id))
            .map(|item| item.id.as_str())
            .collect();
        if let Some(loses) = &self.loses
            && (loses.len() != lost.len() || !loses.iter().all(|item| lost.contains(&item.as_str())))
        {
            let loses: Vec<&str> = loses.iter().map(Name::as_str).collect();
            return Some(format!("it loses points in [{}], not in [{}]", lost.join(", "), loses.join(", ")));
        }
        if let Some([lowest, highest]) = self.range.filter(|[lowest, highest]| score < *lowest || score > *highest) {
            return Some(format!("it scores {score}, not from {lowest} to {highest}"));
        }
        self.score.filter(|written| *written != score).map(|written| format!("it scores {score}, not {written}"))
    }
}
