//! Those who are not in the download: what they score, and work of theirs that came another way.

use std::path::{Path, PathBuf};

use serde::Deserialize;
use toml::Spanned;

use super::file::Id;
use super::sources::{Source, Sources};
use super::time::Moment;
use super::{Patched, Policy};
use crate::course::intake::{self, Class};
use crate::model::points::Points;
use crate::model::results::{ItemScore, Missing, Results, RubricItem};
use crate::support::error::Result;
use crate::support::files::Key;

/// What someone scores who handed in nothing.
#[derive(Debug, Clone, Copy, Default, PartialEq, Deserialize)]
#[serde(try_from = "toml::Value")]
pub(crate) enum Absent {
    #[default]
    Blank,
    Zero,
}

impl TryFrom<toml::Value> for Absent {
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
    path: Spanned<String>,
    pub at: Option<Spanned<Moment>>,
    #[serde(default, rename = "comment")]
    _comment: String,
}

impl Sources {
    pub fn added_path(&self, entry: &AddedEntry) -> PathBuf {
        self.toml.path.with_file_name(entry.path.get_ref().replace('\\', "/"))
    }

    /// Changes with who is in the class.
    pub fn class_key(&self) -> String {
        let added: Vec<_> =
            self.file.added.iter().map(|one| (one.student.get_ref().text(), one.path.get_ref())).collect();
        Key::default().value(&(added, self.shared.as_ref().map(|shared| &shared.roster))).finish()
    }
}

/// Completes `class` with what the roster says, and with the work that the policy at `path` adds.
///
/// The roster is `named`, or else the course's. Returns who handed in nothing, and what the instructor should know.
pub(crate) fn enrol(
    path: &Path,
    draft: Option<&str>,
    named: Option<&Path>,
    class: &mut Class,
) -> Result<(Vec<Missing>, Vec<String>)> {
    let sources = draft
        .map_or_else(|| Sources::read(path), |text| Sources::of(Source { path: path.into(), text: text.into() }))?;
    let shared = sources.shared.as_ref().and_then(|shared| shared.roster.as_deref());
    let roster = named.or(shared).map(intake::roster).transpose()?.unwrap_or_default();
    let (mut missing, warnings) = roster.meet(class);
    class.adopt_strays(&roster, &mut missing);
    for entry in &sources.file.added {
        let (id, work) = (entry.student.get_ref().text(), sources.added_path(entry));
        if !work.exists() {
            return Err((sources.toml.at(&entry.path).error(format!("there is no file or folder {}", work.display())))
                .help("give its path from the folder that holds the policy"));
        }
        if !class.add(&id, &work, &roster, &mut missing)? {
            return Err((sources.toml.at(&entry.student).error(format!("no one student has the id `{id}`")))
                .help("name the class list with --roster, and use the id or the address that `grade` prints"));
        }
    }
    Ok((missing, warnings))
}

/// Stands for the key of the files of someone who has none.
fn nothing() -> String {
    Key::default().part("nothing").finish()
}

impl Policy {
    /// Ties new decisions on those who are `missing` to that, so that work which comes later puts them in doubt.
    pub fn pin_missing(&mut self, missing: &[Missing]) {
        missing.iter().for_each(|student| drop(self.pin(student.called(), &nothing())));
    }

    /// Does all that concerns no submission: the scores of those who have none, and what the term needs to know.
    pub fn apply_to_class(&self, results: &mut Results) {
        (results.deadline, results.course_key) =
            (self.late.as_ref().map(|late| late.deadline), self.course_key.clone());
        let rubric: Vec<RubricItem> =
            results.rubric.iter().map(|item| RubricItem { by_hand: false, ..item.clone() }).collect();
        let zero =
            |item: &RubricItem| ItemScore { id: item.id.clone(), score: Some(Points::ZERO), max_score: item.points };
        for student in &mut results.missing {
            let mut row = student.row();
            (row.score, row.items, row.adjustments, row.files_key) = (None, Vec::new(), Vec::new(), nothing());
            let overridden = self.students.get(&row.id).is_some_and(|own| !own.overrides.is_empty());
            if overridden || self.missing == Absent::Zero && !student.doubtful {
                (row.score, row.items) = (Some(Points::ZERO), rubric.iter().map(zero).collect());
                self.apply(&mut row, &Patched::No, &rubric);
            }
            (student.score, student.items, student.adjustments) = (row.score, row.items, row.adjustments);
        }
    }
}
