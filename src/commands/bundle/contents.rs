//! The files and commands that an assignment needs in order to grade elsewhere.

use std::collections::BTreeSet;
use std::path::{Component, Path, PathBuf};

use toml::Value;
use walkdir::{DirEntry, WalkDir};

use crate::model::assignment::{Assignment, FILE_NAME};
use crate::support::error::{Context, Error, Result};
use crate::support::files::{self, Files};

/// The most that an assignment's files may hold.
const LARGEST: usize = 256 << 20;
/// What an assignment's folder may hold that grading does not need.
const UNNEEDED: [&str; 5] = ["samples", "patches", "samples.toml", "target", "__pycache__"];

/// Every string in `assignment.toml`, as its key, its value, and whether it is the first element of a list.
fn texts(assignment: &Assignment) -> Vec<(String, String, bool)> {
    fn walk(key: &str, value: &Value, first: bool, found: &mut Vec<(String, String, bool)>) {
        match value {
            Value::String(text) => found.push((key.into(), text.clone(), first)),
            Value::Array(all) => all.iter().enumerate().for_each(|(index, value)| walk(key, value, index == 0, found)),
            Value::Table(all) => all.iter().for_each(|(key, value)| walk(key, value, false, found)),
            _ => {}
        }
    }
    let mut found = Vec::new();
    walk("", &Value::Table(toml::from_str(&assignment.text).unwrap_or_default()), false, &mut found);
    found
}

/// The programs that the reference, its alternatives and the referee start.
pub(super) fn commands(assignment: &Assignment) -> BTreeSet<String> {
    texts(assignment)
        .into_iter()
        .filter(|(key, _, first)| key == "command" && *first)
        .map(|(_, name, _)| name)
        .collect()
}

/// The paths that `assignment.toml` names, as it writes them.
fn named_paths(assignment: &Assignment) -> Result<Vec<PathBuf>> {
    const PATH_KEYS: [&str; 7] = ["snapshots", "source", "model", "files", "replace", "supply", "driver"];
    let mut paths = Vec::new();
    for (key, text, _) in texts(assignment) {
        let is_path = PATH_KEYS.contains(&key.as_str());
        if is_path && text.starts_with('/') {
            return Err(Error::input(format!("`{key}` in {FILE_NAME} names {text}, which the platform will not have"))
                .help("give a path from the assignment's folder"));
        }
        let path = assignment.root.join(&text);
        if (is_path && path.exists()) || (key == "command" && !text.starts_with('/') && path.is_file()) {
            paths.push(text.into());
        }
    }
    Ok(paths)
}

/// `path` below `base`, with each `..` resolved, or `None` if it climbs above the top.
fn resolved(base: &Path, path: &Path) -> Option<PathBuf> {
    path.components().try_fold(base.to_owned(), |mut at, step| {
        match step {
            Component::ParentDir => at.pop().then_some(())?,
            Component::Normal(name) => at.push(name),
            _ => {}
        }
        Some(at)
    })
}

/// The path of the assignment's folder in the zip, and all its files there. Enough parent folders are kept for a path
/// such as `../../snapshots` to work as before.
pub(super) fn assignment(assignment: &Assignment, out: &Path) -> Result<(String, Files)> {
    let named = named_paths(assignment)?;
    let real = assignment.root.canonicalize().reading(&assignment.root)?;
    let steps: Vec<_> = real.iter().skip(1).collect();
    let mut tails = (0..=steps.len()).map(|kept| steps[steps.len() - kept..].iter().collect::<PathBuf>());
    let base = tails.find(|base| named.iter().all(|path| resolved(base, path).is_some())).ok_or_else(|| {
        Error::input(format!("a path in {FILE_NAME} leads above the top folder")).help("remove a `..` from it")
    })?;
    let out = out.canonicalize().ok();
    let (mut all, mut size) = (Files::new(), 0);
    for start in named.iter().map(PathBuf::as_path).chain([Path::new(".")]) {
        let from = real.join(start);
        let is_root = start == Path::new(".");
        let needed = |entry: &DirEntry| {
            entry.depth() == 0 || (is_needed(entry, is_root) && Some(entry.path()) != out.as_deref())
        };
        for entry in WalkDir::new(&from).follow_links(true).into_iter().filter_entry(needed) {
            let entry = entry.reading(&from)?;
            let inside = start.join(entry.path().strip_prefix(&from).unwrap_or(Path::new("")));
            let Some(place) = resolved(&base, &inside).filter(|_| entry.file_type().is_file()) else { continue };
            for file in files::read(entry.path())?.into_values() {
                size += file.bytes.len();
                all.insert(format!("assignment/{}", place.display()), file);
            }
            if size > LARGEST {
                return Err(Error::input(format!("{} holds more than {} MB", real.display(), LARGEST >> 20))
                    .help("move what is no part of the assignment out of its folder"));
            }
        }
    }
    Ok((format!("assignment/{}", base.display()), all))
}

/// Whether grading needs this file or folder. Samples, downloads, earlier bundles and results at the top of the
/// assignment's folder are left out.
fn is_needed(entry: &DirEntry, in_root: bool) -> bool {
    let name = entry.file_name().to_string_lossy();
    let clutter = || {
        UNNEEDED.contains(&&*name)
            || name.starts_with('.')
            || name.ends_with(".zip")
            || entry.path().join("results.json").exists()
    };
    !(name == ".git" || name.ends_with(".snap.new") || (in_root && entry.depth() == 1 && clutter()))
}
