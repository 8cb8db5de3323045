//! An assignment: the rubric, the cases, the reference.

mod build;
mod builtin;
mod case;
mod dialogue;
mod file;
mod frame;
mod leniency;
mod limits;
mod name;
mod probe;
mod referee;
mod rubric;
mod rule;
mod samples;
mod validate;

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Deref;
use std::path::{Component, Path, PathBuf};

pub use self::{build::*, dialogue::*, limits::*, probe::*, referee::*, rule::*};
pub use builtin::builtin_names;
pub use case::{Case, RunSettings, lay_over, parse_script, splice};
pub use file::{Alternative, Answer, AssignmentFile, Reference};
pub use frame::{FrameRule, GridShape};
pub use leniency::{Lenience, Leniency, Wildcard};
pub use name::{Name, Pattern};
pub use rubric::{Aspect, Criterion, CriterionId, Item, Take};
pub use samples::Sample;

use crate::error::{Error, Result, nearest};
use crate::points::Points;
use crate::results::{RubricCriterion, RubricItem};
use crate::saved;

/// The version of `assignment.toml` and `samples.toml`.
pub const FORMAT: u32 = 1;
/// The file that makes a folder an assignment.
pub const FILE_NAME: &str = "assignment.toml";

/// A checked assignment, with its cases read. It dereferences to its file's settings.
#[derive(Debug, Clone)]
pub struct Assignment {
    /// The folder that holds `assignment.toml`.
    pub root: PathBuf,
    /// What the user called it: a path, or a built-in name.
    pub called: String,
    /// It is a read-only copy of an assignment in the binary.
    pub builtin: bool,
    /// Every script in `cases/`, whether or not the rubric uses it.
    pub cases: BTreeMap<String, Case>,
    pub file: AssignmentFile,
    text: String,
}

impl Deref for Assignment {
    type Target = AssignmentFile;
    fn deref(&self) -> &AssignmentFile {
        &self.file
    }
}

impl Assignment {
    /// Reads and checks the assignment in a folder, or the built-in one of that name.
    pub fn load(called: &Path) -> Result<Self> {
        let assignment = Self::read(called)?;
        validate::check(&assignment).map(|()| assignment)
    }

    /// Like [`Assignment::load`], while its cases are being written: one that has no script yet has an empty one.
    pub fn load_draft(called: &Path) -> Result<Self> {
        let mut draft = Self::read(called)?;
        let in_items = draft.items.iter().flat_map(|item| &item.cases);
        let in_criteria = draft.criteria().flat_map(|(_, criterion)| &criterion.cases);
        let in_alternatives = draft.alternatives.iter().flat_map(|alternative| alternative.cases.iter().flatten());
        let named = in_items.chain(in_criteria).chain(in_alternatives).map(Name::to_string);
        let mut unwritten: Vec<String> = named.chain(draft.case_settings.keys().cloned()).collect();
        unwritten.retain(|name| !draft.cases.contains_key(name));
        let shared = draft.shared_files()?;
        for name in unwritten {
            draft.cases.insert(name.clone(), draft.case_with(&name, Vec::new(), &shared)?);
        }
        validate::check(&draft).map(|()| draft)
    }

    /// Reads an assignment without checking it.
    fn read(called: &Path) -> Result<Self> {
        let (root, builtin) = locate(called)?;
        let path = root.join(FILE_NAME);
        let text = saved::read(&path)?;
        let mut file: AssignmentFile = saved::parse_toml(&path, &text, FORMAT)?;
        file.items.iter_mut().for_each(Item::complete);
        let called = called.display().to_string();
        let unread = Self { root, called, builtin, cases: Default::default(), file, text };
        Ok(Self { cases: case::read_all(&unread)?, ..unread })
    }

    /// The text of `assignment.toml`.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// A mistake in `assignment.toml`, at the line of `name`.
    pub fn error_at(&self, name: &Name, message: impl std::fmt::Display) -> Error {
        Error::at(&self.root.join(FILE_NAME), &self.text, name.offset(), message)
    }

    /// A command, with each word that names a file of the assignment made a whole path.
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

    pub fn max_score(&self) -> Points {
        self.items.iter().map(|item| item.points).sum()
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

    /// The criteria that a link of the criterion `from` names: `criterion` of the same item, `item.criterion`, or `item`.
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

    /// The cases that some criterion looks at, by name, and the hidden ones last.
    pub fn graded_cases(&self) -> Vec<&Case> {
        let used: BTreeSet<&str> =
            self.criteria().flat_map(|(_, criterion)| &criterion.cases).map(Name::as_str).collect();
        let mut cases: Vec<&Case> = used.into_iter().filter_map(|name| self.cases.get(name)).collect();
        cases.sort_by_key(|case| case.hidden);
        cases
    }

    /// Whether a case belongs to a hidden item.
    pub fn is_hidden(&self, case: &str) -> bool {
        self.criteria()
            .any(|(id, criterion)| self.items[id.item].hidden && criterion.cases.iter().any(|name| name == case))
    }

    /// The leniency of a criterion: its own, else its item's, else the assignment's, else spacing.
    pub fn leniency_of(&self, id: CriterionId) -> Leniency<'_> {
        let (item, criterion) = (&self.items[id.item], self.criterion(id));
        let chosen = criterion.leniency.as_deref().or(item.leniency.as_deref()).or(self.leniency.as_deref());
        let wildcards = if criterion.wildcards.is_empty() { &item.wildcards } else { &criterion.wildcards };
        Leniency {
            tolerance: criterion.tolerance.or(item.tolerance),
            wildcards,
            ..Leniency::of(chosen.unwrap_or(&[Lenience::Spacing]))
        }
    }

    /// The rubric as results store it.
    pub fn rubric(&self) -> Vec<RubricItem> {
        let criterion = |criterion: &Criterion| RubricCriterion {
            id: criterion.id.to_string(),
            title: criterion.title.clone(),
            points: criterion.points,
            cases: criterion.cases.iter().map(Name::to_string).collect(),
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

/// The folder of an assignment, and whether it is built in. A folder of the user's goes first.
fn locate(called: &Path) -> Result<(PathBuf, bool)> {
    if called.join(FILE_NAME).is_file() {
        return Ok((called.to_owned(), false));
    }
    if called.is_file() && called.ends_with(FILE_NAME) {
        let folder = called.parent().filter(|folder| !folder.as_os_str().is_empty());
        return Ok((folder.unwrap_or(Path::new(".")).to_owned(), false));
    }
    let name = called.to_string_lossy();
    if let Some(root) = builtin::unpack(&name.to_lowercase())? {
        return Ok((root, true));
    }
    if called.is_file() {
        return Err(Error::input(format!("{name} is not an assignment: it is a file, not a folder"))
            .help("name the assignment first, and the submission after it"));
    }
    let help = match nearest(&name, builtin_names()) {
        Some(builtin) => format!("did you mean the built-in assignment `{builtin}`?"),
        None => format!(
            "name a folder that holds {FILE_NAME} (`framegrade init DIR` starts one), or a built-in assignment: {}",
            builtin_names().join(", ")
        ),
    };
    let cause = if called.is_dir() { format!("it holds no {FILE_NAME}") } else { "there is no such folder".into() };
    Err(Error::input(format!("{name} is not an assignment: {cause}")).help(help))
}
