//! An exercise's `labels.toml`: whether each sample is right or wrong, and the result that it should get.

use std::collections::BTreeMap;
use std::fmt;
use std::path::{Path, PathBuf};

use serde::Deserialize;
use toml::Spanned;

use super::Verdict;
use crate::points::Points;
use crate::results::Status;
use crate::support::error::{Error, Result, suggest};
use crate::support::escape::count;
use crate::support::saved;

pub const FILE_NAME: &str = "labels.toml";
/// Scores in labels and verdicts are percentages of the exercise's points.
pub const FULL_MARKS: Points = Points::from_hundredths(100 * 100);

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct LabelsFile {
    #[serde(rename = "format")]
    _format: u32,
    samples: BTreeMap<String, Spanned<Label>>,
}

/// The labels of one exercise, by the sample's name.
pub struct Labels {
    path: PathBuf,
    text: String,
    samples: BTreeMap<String, Spanned<Label>>,
}

/// What is known about one sample. `is` and `ta_score` go into the fairness figures; the other keys are checked.
#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Label {
    pub is: Correctness,
    /// What a careful teaching assistant would give it.
    pub ta_score: Option<Points>,
    score: Option<ScoreRange>,
    /// `graded` by default, if there is a `score`.
    status: Option<Status>,
    /// The status `needs-review` is accepted too, with any provisional score.
    #[serde(default)]
    may_ask: bool,
    /// How many mistakes its feedback lists.
    mistakes: Option<usize>,
    /// Text that the summary of its first mistake contains.
    says: Option<String>,
    /// Marks the sample as a known failure, and says why it does not get the labelled result.
    pub known_failure: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Correctness {
    /// It does all that the exercise asks, perhaps in its own words.
    Right,
    Wrong,
}

#[derive(Debug, Clone, Copy, Deserialize)]
#[serde(untagged, expecting = "a score is a percentage such as 90, or a range such as [35, 89]")]
enum ScoreRange {
    Exactly(Points),
    Between([Points; 2]),
}

impl ScoreRange {
    fn bounds(self) -> [Points; 2] {
        match self {
            Self::Exactly(score) => [score, score],
            Self::Between(bounds) => bounds,
        }
    }
}

impl fmt::Display for ScoreRange {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Exactly(score) => write!(f, "{score}"),
            Self::Between([least, most]) => write!(f, "{least} to {most}"),
        }
    }
}

impl Labels {
    /// Reads and checks the labels of the exercise in `folder`.
    pub fn read(folder: &Path) -> Result<Self> {
        let path = folder.join(FILE_NAME);
        let text = saved::read(&path)?;
        let LabelsFile { samples, .. } = saved::parse_toml(&path, &text, 1)?;
        for label in samples.values() {
            if let Some((message, help)) = label.get_ref().contradiction() {
                return Err(Error::at(&path, &text, label.span().start, message).help(help));
            }
        }
        Ok(Self { path, text, samples })
    }

    /// Fails if a label is for none of these samples, since nothing would ever check it.
    pub fn check_all_used(&self, samples: &[&str]) -> Result<()> {
        let Some((name, label)) = self.samples.iter().find(|(name, _)| !samples.contains(&name.as_str())) else {
            return Ok(());
        };
        Err(Error::at(&self.path, &self.text, label.span().start, format!("there is no sample `{name}`"))
            .help(suggest(name, samples.iter().copied())))
    }

    pub fn of(&self, sample: &str) -> Result<&Label> {
        self.samples.get(sample).map(Spanned::get_ref).ok_or_else(|| {
            Error::input(format!("{} has no label for the sample `{sample}`", self.path.display()))
                .help(format!("add `{sample:?} = {{ is = \"right\" }}` under [samples], or the same with \"wrong\""))
        })
    }
}

impl Label {
    /// Why this label cannot be used, with the next step.
    fn contradiction(&self) -> Option<(&'static str, &'static str)> {
        let bounds = self.score.map(ScoreRange::bounds);
        let mut percentages = bounds.into_iter().flatten().chain(self.ta_score);
        if percentages.any(|score| score < Points::ZERO || score > FULL_MARKS) {
            return Some(("a score must be from 0 to 100", "write it as a percentage of the exercise's points"));
        }
        if bounds.is_some_and(|[least, most]| least > most) {
            return Some(("this range of scores is empty", "write the lower score first, as in [35, 89]"));
        }
        if self.known_failure.is_some() && !self.is_checked() {
            return Some(("a known failure must say what it should get", "add its `score` or `status`"));
        }
        None
    }

    /// Whether it asks for a particular result, rather than only saying that the sample is right or wrong.
    pub fn is_checked(&self) -> bool {
        self.score.is_some() || self.status.is_some() || self.mistakes.is_some() || self.says.is_some()
    }

    /// How the verdict differs from what this label asks for, if it does.
    pub fn mismatch(&self, verdict: &Verdict) -> Option<String> {
        if self.may_ask && verdict.status == Status::NeedsReview {
            return None;
        }
        let status = self.status.or(self.score.map(|_| Status::Graded));
        if let Some(status) = status.filter(|status| *status != verdict.status) {
            return Some(format!("its status is {}, not {}", verdict.status.name(), status.name()));
        }
        if let Some(range) = self.score {
            let [least, most] = range.bounds();
            if !(least..=most).contains(&verdict.score) {
                return Some(format!("it scores {}, not {range}", verdict.score));
            }
            // Other wording scores 90, but so does failing one case of ten. A right program must fail no case.
            if self.is == Correctness::Right && verdict.status == Status::Graded && !verdict.failed_cases.is_empty() {
                return Some(format!("it is right, but fails {}", count(verdict.failed_cases.len(), "case")));
            }
        }
        if let Some(wanted) = self.mistakes.filter(|wanted| *wanted != verdict.mistakes.len()) {
            return Some(format!("its feedback lists {}, not {wanted}", count(verdict.mistakes.len(), "mistake")));
        }
        let text = self.says.as_ref()?;
        let is_said = verdict.mistakes.first().is_some_and(|summary| summary.contains(text));
        (!is_said).then(|| format!("its first mistake does not say `{text}`"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn mismatch(keys: &str, status: Status, score: i64, failed_cases: &[&str]) -> Option<String> {
        let verdict = Verdict {
            status,
            score: Points::from_hundredths(score * 100),
            failed_cases: failed_cases.iter().map(|&case| case.into()).collect(),
            mistakes: vec!["It raised NameError.".into()],
        };
        toml::from_str::<Label>(&keys.replace(';', "\n")).unwrap().mismatch(&verdict)
    }

    #[test]
    fn every_key_of_a_label_can_fail() {
        let graded = |keys, score| mismatch(keys, Status::Graded, score, &[]);
        assert_eq!(graded("is = 'wrong'; score = [35, 89]; mistakes = 1; says = 'NameError'", 35), None);
        assert_eq!(graded("is = 'wrong'; score = [35, 89]", 90).unwrap(), "it scores 90, not 35 to 89");
        assert_eq!(graded("is = 'wrong'; score = 0; may_ask = true", 1).unwrap(), "it scores 1, not 0");
        assert_eq!(graded("is = 'wrong'; mistakes = 2", 0).unwrap(), "its feedback lists 1 mistake, not 2");
        assert_eq!(graded("is = 'wrong'; says = 'Key'", 0).unwrap(), "its first mistake does not say `Key`");
        assert_eq!(
            graded("is = 'right'; status = 'needs-review'", 90).unwrap(),
            "its status is graded, not needs-review"
        );
        let failing = mismatch("is = 'right'; score = 90", Status::Graded, 90, &["c1"]);
        assert_eq!(failing.unwrap(), "it is right, but fails 1 case");
    }

    #[test]
    fn a_provisional_score_passes_only_where_a_question_is_allowed() {
        let asked = |keys| mismatch(keys, Status::NeedsReview, 50, &["c1"]);
        assert_eq!(asked("is = 'wrong'; score = 50").unwrap(), "its status is needs-review, not graded");
        assert_eq!(asked("is = 'right'; score = [90, 100]; may_ask = true"), None);
    }
}
