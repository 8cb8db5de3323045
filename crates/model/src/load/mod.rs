//! Reads and checks an assignment's folder. Checks that need a language's grammar are made by the main crate's `load`.

mod calls;
pub mod cases;
pub mod corpus;
mod criteria;
mod dialogue;
mod migrate;
mod outside;
pub mod samples;
mod settings;
pub mod snapshots;
pub mod strings;
mod validate;

use std::path::{Path, PathBuf};

pub use settings::{check_build, check_rule};

use crate::assignment::{Assignment, Contents, FILE_NAME, Name};
use crate::support::error::Result;
use crate::support::files::Files;
use crate::support::saved;

/// Where an assignment lies, and what the user called it.
pub struct Location {
    pub root: PathBuf,
    pub called: String,
    /// The folder is a read-only copy of an assignment that is built into the binary.
    pub builtin: bool,
}

impl Location {
    /// A folder of the user's.
    pub fn folder(root: &Path) -> Self {
        Self { root: root.to_owned(), called: root.display().to_string(), builtin: false }
    }
}

/// Reads and checks an assignment.
pub fn assignment(location: Location) -> Result<Assignment> {
    finish(read(location)?)
}

/// Like [`assignment`], with `text` in place of the folder's `assignment.toml`.
pub fn with_text(location: Location, text: String) -> Result<Assignment> {
    finish(parse(location, text)?)
}

/// Like [`assignment`], for an assignment whose cases are still being written. A case with no script gets an empty one.
pub fn draft(location: Location) -> Result<Assignment> {
    let mut draft = read(location)?;
    let in_items = draft.items.iter().flat_map(|item| &item.cases);
    let in_criteria = draft.criteria().flat_map(|(_, criterion)| &criterion.cases);
    let in_alternatives = draft.alternatives.iter().flat_map(|alternative| alternative.cases.iter().flatten());
    let named = in_items.chain(in_criteria).chain(in_alternatives).map(Name::to_string);
    let mut unwritten: Vec<String> = named.chain(draft.case_settings.keys().cloned()).collect();
    unwritten.retain(|name| !draft.cases.contains_key(name));
    for name in unwritten {
        draft.cases.insert(name.clone(), cases::without_script(&draft, &name)?);
    }
    finish(draft)
}

/// Reads an assignment's folder without checking it.
fn read(location: Location) -> Result<Contents> {
    let text = saved::read(&location.root.join(FILE_NAME))?;
    parse(location, text)
}

fn parse(Location { root, called, builtin }: Location, text: String) -> Result<Contents> {
    let file = migrate::parse(&root.join(FILE_NAME), &text)?;
    let mut contents = Contents {
        root,
        called,
        builtin,
        cases: Default::default(),
        shared_files: Files::new(),
        file,
        text,
        reference_strings: None,
    };
    for at in 0..contents.items.len() {
        contents.file.items[at].criteria = criteria::of(&contents, &contents.items[at])?;
    }
    contents.shared_files = cases::shared_files(&contents)?;
    contents.cases = cases::read_all(&contents)?;
    contents.reference_strings = strings::of_reference(&contents)?;
    calls::settle_criteria(&mut contents)?;
    Ok(contents)
}

fn finish(contents: Contents) -> Result<Assignment> {
    let assignment = Assignment::new(contents);
    let calls = calls::to_build(&assignment)?;
    let assignment = assignment.with(|contents| contents.file.build.calls = calls);
    outside::check_tables(&assignment)?;
    validate::check(&assignment)?;
    Ok(assignment)
}

/// The path that `name` gives, which must exist.
fn existing(assignment: &Contents, name: &Name) -> Result<PathBuf> {
    let path = assignment.path(name);
    if path.exists() {
        return Ok(path);
    }
    Err(assignment
        .error_at(name, format!("there is no file or folder {}", path.display()))
        .help("paths start at the folder of assignment.toml; correct this one, or add the file"))
}
