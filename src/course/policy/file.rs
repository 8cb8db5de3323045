//! `policy.toml` as it is written.

use serde::Deserialize;
use toml::Spanned;
use unicode_normalization::UnicodeNormalization;

use super::amount::Amount;
use super::findings::Findings;
use super::time::WrittenTime;
use crate::model::answers::AnswerEntry;
use crate::model::points::Points;

/// The name under which an output folder's own policy is found.
pub(crate) const FILE_NAME: &str = "policy.toml";
/// The sheet of overrides beside it.
pub(crate) const SHEET_NAME: &str = "overrides.csv";
/// The version of `policy.toml`.
pub(super) const FORMAT: u32 = 1;

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct PolicyFile {
    /// `format` is optional, so that lines pasted into a new file load as format 1.
    #[serde(default, rename = "format")]
    _format: u32,
    pub course: Option<Spanned<String>>,
    pub time_zone: Option<Spanned<String>>,
    pub attempt: Option<AttemptRule>,
    pub missing: Option<MissingScore>,
    #[serde(default)]
    pub counts: Vec<CountsEntry>,
    #[serde(default)]
    pub added: Vec<AddedEntry>,
    #[serde(default)]
    pub release: Vec<Spanned<String>>,
    #[serde(default)]
    pub sheets: Vec<Spanned<String>>,
    pub late: Option<LateEntry>,
    #[serde(default)]
    pub extension: Vec<ExtensionEntry>,
    #[serde(default)]
    pub handed_in: Vec<HandedInEntry>,
    #[serde(default, rename = "override")]
    pub overrides: Vec<OverrideEntry>,
    #[serde(default)]
    pub reviewed: Vec<ReviewedEntry>,
    #[serde(default)]
    pub above_maximum: Vec<AboveMaximumEntry>,
    #[serde(default)]
    pub patch: Vec<PatchEntry>,
    #[serde(default)]
    pub repair: Vec<Spanned<RepairEntry>>,
    #[serde(default)]
    pub bank: Vec<BankEntry>,
    #[serde(default)]
    pub comment: Vec<CommentEntry>,
    #[serde(default)]
    pub ruling: Vec<Spanned<RulingEntry>>,
    #[serde(default)]
    pub dialect: Vec<Spanned<toml::Table>>,
    #[serde(default)]
    pub answer: Vec<Spanned<AnswerEntry>>,
}

/// A student's id. Many are numbers, and people leave the quotes off those.
#[derive(Deserialize)]
#[serde(untagged, expecting = "a student's id goes in quotes")]
pub(super) enum Id {
    Text(String),
    Number(u64),
}

impl Id {
    /// With accents composed, as in a class's ids.
    pub fn text(&self) -> String {
        match self {
            Self::Text(text) => text.nfc().collect(),
            Self::Number(number) => number.to_string(),
        }
    }
}

/// The `[late]` table. A key that a policy leaves out is taken from the course file.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct LateEntry {
    pub deadline: Option<Spanned<WrittenTime>>,
    pub grace_minutes: Option<u32>,
    pub penalty: Option<Amount>,
    pub per: Option<Period>,
    pub at_most: Option<Amount>,
    pub percent_of: Option<Base>,
}

/// How often the late penalty is taken.
#[derive(Debug, Clone, Copy, Default, PartialEq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(super) enum Period {
    #[default]
    Day,
    Hour,
    Submission,
}

/// What a late penalty's percentage is taken of.
#[derive(Debug, Clone, Copy, Default, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(super) enum Base {
    #[default]
    Maximum,
    Score,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct ExtensionEntry {
    pub student: Spanned<Id>,
    pub until: Option<Spanned<WrittenTime>>,
    #[serde(default)]
    pub comment: String,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct HandedInEntry {
    pub student: Spanned<Id>,
    pub at: Spanned<WrittenTime>,
    pub instead_of: Option<String>,
    pub files: Option<String>,
    #[serde(default, rename = "comment")]
    _comment: String,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct OverrideEntry {
    pub student: Spanned<Id>,
    pub item: Option<Spanned<String>>,
    pub score: Option<Spanned<WrittenScore>>,
    pub add: Option<Points>,
    #[serde(default)]
    pub comment: String,
    pub files: Option<String>,
}

/// A score as it is written: points, or `EX`.
#[derive(Clone, Copy, Deserialize)]
#[serde(try_from = "toml::Value")]
pub(super) enum WrittenScore {
    Points(Points),
    Excused,
}

impl WrittenScore {
    /// Whether `text` is a way in which gradebooks write that a student is excused.
    pub fn means_excused(text: &str) -> bool {
        ["ex", "excused", "exempt"].contains(&text.trim().to_lowercase().as_str())
    }
}

impl TryFrom<toml::Value> for WrittenScore {
    type Error = String;
    fn try_from(value: toml::Value) -> Result<Self, Self::Error> {
        match value.as_str() {
            Some(text) if Self::means_excused(text) => Ok(Self::Excused),
            Some(_) => Err("write a number without quotes, or \"EX\" to excuse the student".into()),
            None => value.try_into().map(Self::Points).map_err(|cause| cause.message().into()),
        }
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct AboveMaximumEntry {
    pub student: Spanned<Id>,
    pub item: Option<Spanned<String>>,
    pub extra_credit: Option<Points>,
    #[serde(default)]
    pub cut: bool,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct ReviewedEntry {
    pub student: Spanned<Id>,
    pub saw: Option<Findings>,
    #[serde(default)]
    pub comment: String,
    pub files: Option<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct PatchEntry {
    pub student: Spanned<Id>,
    pub file: Spanned<String>,
    #[serde(default)]
    pub penalty: Amount,
    #[serde(default)]
    pub comment: String,
    pub files: Option<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct RulingEntry {
    /// If no student is named, the ruling applies to the whole class.
    pub student: Option<Spanned<Id>>,
    pub criterion: Option<Spanned<String>>,
    pub mistake: Option<String>,
    #[serde(default)]
    pub accept: bool,
    pub cap: Option<Points>,
    #[serde(default)]
    pub comment: String,
}

/// Which of a student's attempts counts.
#[derive(Debug, Clone, Copy, Default, PartialEq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(super) enum AttemptRule {
    #[default]
    Last,
    /// The attempt with the highest score after penalties. In a tie, the later one counts.
    Best,
    /// The last attempt that was on time. If none was, the last attempt.
    LastOnTime,
}

/// A `[[counts]]` as it is written.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct CountsEntry {
    pub student: Spanned<Id>,
    pub attempt: Spanned<usize>,
    pub of: Option<usize>,
    #[serde(default)]
    pub comment: String,
}

/// What someone scores who handed in nothing.
#[derive(Debug, Clone, Copy, Default, PartialEq, Deserialize)]
#[serde(try_from = "toml::Value")]
pub(crate) enum MissingScore {
    #[default]
    Blank,
    Zero,
}

impl TryFrom<toml::Value> for MissingScore {
    type Error = &'static str;
    fn try_from(value: toml::Value) -> Result<Self, Self::Error> {
        match (value.as_str(), value.as_integer()) {
            (Some("blank" | ""), _) => Ok(Self::Blank),
            (Some("zero" | "0"), _) | (_, Some(0)) => Ok(Self::Zero),
            _ => Err("write \"blank\" or \"zero\""),
        }
    }
}

/// An `[[added]]` as it is written.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct AddedEntry {
    pub student: Spanned<Id>,
    pub path: Spanned<String>,
    pub at: Option<Spanned<WrittenTime>>,
    #[serde(default)]
    pub comment: String,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct RepairEntry {
    /// If no student is named, the entry applies to all programs that do not build.
    pub student: Option<Spanned<Id>>,
    #[serde(default)]
    pub penalty: Amount,
    #[serde(default)]
    pub comment: String,
    pub files: Option<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct BankEntry {
    pub id: Spanned<String>,
    pub text: String,
    pub item: Option<Spanned<String>>,
    #[serde(default)]
    pub points: Points,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct CommentEntry {
    pub student: Spanned<Id>,
    pub bank: Option<Spanned<String>>,
    pub text: Option<String>,
    pub item: Option<Spanned<String>>,
    pub points: Option<Points>,
    pub file: Option<String>,
    pub line: Option<usize>,
    pub code: Option<String>,
    pub files: Option<String>,
}
