//! Changes that the desk makes to the assignment's own files. Like those of the policy, they are previewed and undone.

use std::fs;
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::DeskState;
use crate::commands::generate;
use crate::course::class::{self, Origin};
use crate::model::answers;
use crate::model::results::GeneratedInput;
use crate::support::error::{Context, Error, Result};
use crate::support::files::{self, File};
use crate::support::saved;

/// Writes, replaces or removes one file of the assignment.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct FileEdit {
    /// The file's path, relative to the assignment's folder.
    name: String,
    old: Option<String>,
    new: Option<String>,
}

/// The text of a file, or `None` if there is none.
fn text_of(path: &Path) -> Result<Option<String>> {
    path.exists().then(|| fs::read_to_string(path).reading(path)).transpose()
}

impl FileEdit {
    fn new(root: &Path, name: &str, text: String) -> Result<Option<Self>> {
        let (old, new) = (text_of(&root.join(name))?, Some(text));
        Ok((old != new).then(|| Self { name: name.into(), old, new }))
    }

    /// The edit that copies the policy's answers into the assignment's folder, if one is needed.
    pub fn keeping_answers(view: &DeskState) -> Result<Vec<Self>> {
        let kept = class::answers_to_keep(&view.folder.dir)?;
        Ok(Self::new(&kept.root, answers::FILE_NAME, kept.text)?.into_iter().filter(|_| kept.count > 0).collect())
    }

    /// Turns the `input` of a counterexample into a case. Returns the case's name, and the edits that add it to the
    /// assignment.
    pub fn adding_case(view: &DeskState, input: &GeneratedInput) -> Result<(String, Vec<Self>)> {
        let mut found = view.scored.results.submissions.iter().flat_map(|result| &result.counterexample);
        let counterexample = found.find(|counterexample| counterexample.input == *input).ok_or_else(|| {
            Error::input("no program with full marks fails on this input any more").help("reload the page")
        })?;
        let grader = Origin::require(&view.folder.dir)?.grader()?;
        let new = generate::counterexample_case(&grader, counterexample)?;
        let edit = |(name, file): (String, File)| {
            Self::new(&grader.assignment.root, &name, String::from_utf8(file.bytes.to_vec()).doing("add the case")?)
        };
        Ok((new.name, new.files.into_iter().map(edit).filter_map(Result::transpose).collect::<Result<_>>()?))
    }

    pub fn reversed(self) -> Self {
        Self { name: self.name, old: self.new, new: self.old }
    }
}

/// Makes `edits` in the assignment's folder `root`: all of them, or none if a file is no longer what they expect.
pub(super) fn apply(root: &Path, edits: &[FileEdit]) -> Result<()> {
    for FileEdit { name, old, .. } in edits {
        if !files::is_name(name) || text_of(&root.join(name))? != *old {
            return Err(Error::input(format!("the assignment's {name} has been changed since")).help("edit it by hand"));
        }
    }
    // Add new files first, then change files, and remove files last. The assignment then still loads if the desk is
    // killed in between.
    let mut edits: Vec<&FileEdit> = edits.iter().collect();
    edits.sort_by_key(|edit| (edit.old.is_some(), edit.new.is_none()));
    for FileEdit { name, new, .. } in edits {
        let path = root.join(name);
        match new {
            Some(text) => saved::write(&path, text)?,
            None => {
                fs::remove_file(&path).writing(&path)?;
                // A case's own folder of files goes with its last file.
                let _ = path.ancestors().skip(1).take_while(|folder| *folder != root).try_for_each(fs::remove_dir);
            }
        }
    }
    Ok(())
}
