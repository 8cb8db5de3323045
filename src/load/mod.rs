//! Reads and checks an assignment, and gives the model.

mod builtin;
mod calls;
pub mod cases;
mod criteria;
mod dialogue;
mod migrate;
mod outside;
pub mod query;
pub mod samples;
mod settings;
pub mod snapshots;
mod validate;

use std::path::{Path, PathBuf};

pub use builtin::builtin_names;
pub use settings::{check_build, check_rule};

use crate::model::assignment::{Assignment, Contents, FILE_NAME, Name};
use crate::support::error::{Error, Result, nearest};
use crate::support::files::Files;
use crate::support::saved;

/// Reads and checks the assignment in a folder, or the built-in one of that name.
pub fn assignment(called: &Path) -> Result<Assignment> {
    finish(read(called)?)
}

/// Like [`assignment`], while its cases are being written: one that has no script yet has an empty one.
pub fn draft(called: &Path) -> Result<Assignment> {
    let mut draft = read(called)?;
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
fn read(called: &Path) -> Result<Contents> {
    let (root, builtin) = locate(called)?;
    let path = root.join(FILE_NAME);
    let text = saved::read(&path)?;
    let file = migrate::parse(&path, &text)?;
    let called = called.display().to_string();
    let mut contents =
        Contents { root, called, builtin, cases: Default::default(), shared_files: Files::new(), file, text };
    for at in 0..contents.items.len() {
        contents.file.items[at].criteria = criteria::of(&contents, &contents.items[at])?;
    }
    contents.shared_files = cases::shared_files(&contents)?;
    contents.cases = cases::read_all(&contents)?;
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
