//! What an assignment's folder holds, and all that can be read straight from it.

use std::collections::BTreeMap;
use std::ops::Deref;
use std::path::{Component, Path, PathBuf};

use super::{
    Alternative, AssignmentFile, Case, Check, Criterion, CriterionId, DefaultAspect, FILE_NAME, Item, Lenience,
    Leniency, Name,
};
use crate::points::Points;
use crate::results::{RubricCriterion, RubricItem};
use crate::support::error::Error;
use crate::support::files::Files;

/// The parts of an [`Assignment`](super::Assignment), which loading fills in one by one. Nothing here is derived from
/// another part, so the parts can be changed freely. This type dereferences to the settings of `assignment.toml`.
#[derive(Debug, Clone)]
pub struct Contents {
    /// The folder that holds `assignment.toml`.
    pub root: PathBuf,
    /// How the user named the assignment: by a path, or by a built-in name.
    pub called: String,
    /// The folder is a read-only copy of an assignment that is built into the binary.
    pub builtin: bool,
    /// Every script in `cases/`, whether or not the rubric uses it.
    pub cases: BTreeMap<String, Case>,
    /// The files that every case gets: those of `files/` and of `[run]`.
    pub shared_files: Files,
    pub file: AssignmentFile,
    /// The text of `assignment.toml`.
    pub text: String,
    /// The string literals of the reference and its alternatives; `None` if there is no source.
    pub reference_strings: Option<Vec<String>>,
}

impl Deref for Contents {
    type Target = AssignmentFile;
    fn deref(&self) -> &AssignmentFile {
        &self.file
    }
}

impl Contents {
    /// A mistake in `assignment.toml`, at the line of `name`.
    pub fn error_at(&self, name: &Name, message: impl std::fmt::Display) -> Error {
        Error::at(&self.root.join(FILE_NAME), &self.text, name.offset(), message)
    }

    /// The path that `name` gives.
    pub fn path(&self, name: &Name) -> PathBuf {
        self.root.join(name.as_str())
    }

    /// `command`, with an absolute path in place of each argument that names a file of the assignment.
    pub fn command(&self, command: &[String]) -> Vec<String> {
        let whole = |word: &String| {
            let path = std::path::absolute(self.root.join(word)).ok().filter(|path| path.is_file());
            path.map_or_else(|| word.clone(), |path| path.to_string_lossy().into_owned())
        };
        command.iter().map(whole).collect()
    }

    pub fn title(&self) -> &str {
        self.file.title.as_deref().unwrap_or(&self.name)
    }

    /// Whether a case's lines are typed as they stand, and not read by a dialogue's player or a referee.
    pub fn is_scripted(&self) -> bool {
        self.dialogue.is_none() && self.referee.is_none()
    }

    /// Whether a criterion that names no aspect looks at values. A referee has none to compare.
    pub fn compares_values_by_default(&self) -> bool {
        self.aspect == DefaultAspect::Values && self.referee.is_none()
    }

    /// Whether any criterion looks at values.
    pub fn compares_values(&self) -> bool {
        self.criteria().any(|(_, criterion)| matches!(criterion.check, Check::Values))
    }

    /// Whether each result of a case earns its share in this item.
    pub fn is_partial(&self, item: usize) -> bool {
        self.items[item].partial.or(self.partial).unwrap_or(self.aspect == DefaultAspect::Values)
    }

    pub fn max_score(&self) -> Points {
        self.items.iter().map(|item| item.points).sum()
    }

    /// What all differences of wording together cost, of the points that the values have earned.
    pub fn wording_cost(&self, earned: Points) -> Points {
        earned.share((self.wording.unwrap_or(0.1) * 1e6).round() as i64, 1_000_000)
    }

    /// The share of the `earned` points that a program loses if its output depends on uninitialised memory.
    pub fn unset_cost(&self, earned: Points) -> Points {
        earned.share((self.unset_memory.unwrap_or(0.1) * 1e6).round() as i64, 1_000_000)
    }

    pub fn snapshots_folder(&self) -> PathBuf {
        // `..` is resolved where that is safe, so that messages name the folder plainly.
        let mut folder = self.root.clone();
        for part in Path::new(self.snapshots.as_deref().unwrap_or("snapshots")).components() {
            if part == Component::ParentDir && folder.file_name().is_some() && !folder.is_symlink() {
                folder.pop();
            } else {
                folder.push(part);
            }
        }
        folder
    }

    /// Where the snapshot of a case lies: the reference's, or that of an alternative.
    pub fn snapshot_path(&self, case: &str, alternative: Option<&Alternative>) -> PathBuf {
        self.snapshots_folder().join(match alternative {
            Some(alternative) => format!("{case}@{}.snap", alternative.name),
            None => format!("{case}.snap"),
        })
    }

    /// Whose snapshots a case has: the reference's (`None`), then those of its alternatives.
    pub fn recorded_from<'a>(&'a self, case: &'a str) -> impl Iterator<Item = Option<&'a Alternative>> {
        std::iter::once(None).chain(self.alternatives.iter().filter(|alternative| alternative.covers(case)).map(Some))
    }

    /// Every criterion, in the rubric's order.
    pub fn criteria(&self) -> impl Iterator<Item = (CriterionId, &Criterion)> {
        self.items.iter().enumerate().flat_map(|(item, of)| {
            of.criteria.iter().enumerate().map(move |(index, criterion)| (CriterionId { item, index }, criterion))
        })
    }

    pub fn criterion(&self, id: CriterionId) -> &Criterion {
        &self.items[id.item].criteria[id.index]
    }

    /// The criteria that a link of the criterion `from` names: `criterion` of the same item, `item.criterion`, or
    /// `item`.
    pub fn linked(&self, from: CriterionId, link: &str) -> Vec<CriterionId> {
        let in_item = |item: usize, id: &str| {
            let index = self.items[item].criteria.iter().position(|criterion| criterion.id == *id)?;
            Some(vec![CriterionId { item, index }])
        };
        let item_named = |id: &str| self.items.iter().position(|item| item.id == *id);
        let whole = |item: usize| {
            (0..self.items[item].criteria.len())
                .map(|index| CriterionId { item, index })
                .filter(|id| *id != from)
                .collect()
        };
        in_item(from.item, link)
            .or_else(|| item_named(link).map(whole))
            .or_else(|| link.split_once('.').and_then(|(item, id)| in_item(item_named(item)?, id)))
            .unwrap_or_default()
    }

    /// The cases of a criterion that students do not see.
    pub fn hidden_cases(&self, id: CriterionId) -> &[Name] {
        let criterion = self.criterion(id);
        if self.items[id.item].hidden { &criterion.cases } else { &criterion.hidden_cases }
    }

    /// The leniency of a criterion: its own, else its item's, else the assignment's, else its check's.
    pub fn leniency_of(&self, id: CriterionId) -> Leniency<'_> {
        let (item, criterion) = (&self.items[id.item], self.criterion(id));
        let chosen = criterion.leniency.as_deref().or(item.leniency.as_deref()).or(self.leniency.as_deref());
        // The judge of values decides for itself where spacing counts, as in an ASCII figure. Its default leniency must
        // therefore leave the spacing untouched.
        let usual = if matches!(criterion.check, Check::Values) { Lenience::LineEnds } else { Lenience::Spacing };
        let wildcards = if criterion.wildcards.is_empty() { &item.wildcards } else { &criterion.wildcards };
        let of_text = match chosen {
            // `leniency = ["exit-code"]` says nothing about the text, so the text keeps its default leniency.
            None | Some([Lenience::ExitCode]) => Leniency::of(&[usual]),
            Some(chosen) => Leniency::of(chosen),
        };
        let exit_code = chosen.is_some_and(|chosen| chosen.contains(&Lenience::ExitCode));
        Leniency { tolerance: criterion.tolerance.or(item.tolerance), wildcards, exit_code, ..of_text }
    }

    /// The rubric as results store it.
    pub fn rubric(&self) -> Vec<RubricItem> {
        let criterion = |criterion: &Criterion| RubricCriterion {
            id: criterion.id.to_string(),
            title: criterion.title.clone(),
            points: criterion.points,
            cases: criterion.cases.iter().map(Name::to_string).collect(),
            hidden_cases: criterion.hidden_cases.iter().map(Name::to_string).collect(),
        };
        let item = |item: &Item| RubricItem {
            id: item.id.to_string(),
            title: item.title.clone(),
            points: item.points,
            hidden: item.hidden,
            by_hand: item.by_hand,
            criteria: item.criteria.iter().map(criterion).collect(),
        };
        self.items.iter().map(item).collect()
    }
}
