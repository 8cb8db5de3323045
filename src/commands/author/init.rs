//! Starts an assignment around a solution, or copies one. No file that exists is ever overwritten.

use std::path::{Path, PathBuf};

use serde::Deserialize;
use toml::{Spanned, Value};
use walkdir::WalkDir;

use crate::course::intake;
use crate::languages::Language;
use crate::model::assignment::{Assignment, AssignmentFile, FILE_NAME};
use crate::support::error::{Context, Error, Result};
use crate::support::files::{self, File, Files};

const TEMPLATE: &str = include_str!("template/assignment.toml");
const EXAMPLE: &str = include_str!("template/double.py");
const SOLUTION: &str = "solution";
const SCHEMA: &str = "assignment.schema.json";
/// Folders whose programs are not the instructor's solution.
const OTHER_FOLDERS: [&str; 9] =
    ["cases", "class", "driver", "files", "patches", "samples", "snapshots", "starter", "submissions"];

/// The JSON Schema of `assignment.toml`.
pub fn schema() -> String {
    let mut schema = schemars::schema_for!(AssignmentFile).to_value();
    schema["$defs"]["Language"]["enum"] = Language::all().map(|language| language.name().0).collect();
    format!("{schema:#}\n")
}

/// Writes an assignment in `dir`, without snapshots. Returns the paths that it wrote.
pub fn start(dir: &Path, solution: Option<&Path>) -> Result<Vec<PathBuf>> {
    refuse_existing(dir, [FILE_NAME])?;
    let mut new = Files::new();
    let source = match solution {
        Some(path) => Some(named_solution(dir, path, &mut new)?),
        None => found_solution(dir, &mut new)?,
    };
    let scripts = children(&dir.join("cases"))?;
    let mut cases: Vec<&str> =
        scripts.iter().filter_map(|name| name.strip_suffix(".in").or(name.strip_suffix(".calls"))).collect();
    if cases.is_empty() {
        let first = if source.is_some() {
            &[(crate::commands::generate::FIRST_CASE, "")][..]
        } else {
            &[("small", "4\n\n"), ("negative", "-3\n\n"), ("large", "150\n\n")]
        };
        new.extend(first.iter().map(|(name, script)| (format!("cases/{name}.in"), File::new(script))));
        cases.extend(first.iter().map(|(name, _)| name));
    }
    if source.is_none() {
        new.insert(format!("{SOLUTION}/double.py"), File::new(EXAMPLE));
    }
    let values = [
        ("cases = CASES", Value::from(cases)),
        ("source = SOURCE", source.as_deref().unwrap_or(SOLUTION).into()),
        ("name = NAME", name_of(dir).into()),
    ];
    let filled = values.iter().fold(TEMPLATE.to_owned(), |text, (blank, value)| {
        text.replacen(blank, &format!("{}{value}", blank.trim_end_matches(char::is_uppercase)), 1)
    });
    finish(dir, new, filled)
}

/// The name of the assignment in `dir`.
pub fn name_of(dir: &Path) -> String {
    let whole = dir.canonicalize().unwrap_or_else(|_| dir.to_owned());
    whole.file_name().map_or("assignment".into(), |name| name.to_string_lossy().into_owned())
}

/// Writes the `new` files, `assignment.toml` with this `text`, and its schema. Returns what it wrote.
pub fn finish(dir: &Path, mut new: Files, text: String) -> Result<Vec<PathBuf>> {
    new.insert(FILE_NAME.into(), File::new(text));
    if !dir.join(SCHEMA).exists() {
        new.insert(SCHEMA.into(), File::new(schema()));
    }
    write_new(dir, &new)?;
    Ok(new.keys().map(|name| dir.join(name)).collect())
}

/// Returns the value of `[reference] source` for the solution at `path`. A solution outside `dir` is copied into `new`.
pub fn named_solution(dir: &Path, path: &Path, new: &mut Files) -> Result<String> {
    let whole = path.canonicalize().reading(path)?;
    let inside = dir.canonicalize().ok().and_then(|dir| Some(whole.strip_prefix(dir).ok()?.to_owned()));
    match inside.filter(|inside| !inside.as_os_str().is_empty()) {
        Some(inside) => Ok(inside.to_string_lossy().into_owned()),
        None => copy_solution(dir, path, new),
    }
}

/// Looks for a solution in `dir`, and returns the value of `[reference] source` for it.
fn found_solution(dir: &Path, new: &mut Files) -> Result<Option<String>> {
    let mut names = children(dir)?;
    names.retain(|name| !OTHER_FOLDERS.contains(&name.as_str()));
    let has_source = |name: &&String| {
        let mut below = WalkDir::new(dir.join(name)).max_depth(4).into_iter().flatten();
        below.any(|entry| Language::of(&entry.file_name().to_string_lossy()).is_some())
    };
    let is_project_file =
        |name: &String| [".h", ".hpp", "makefile", "cargo.toml"].iter().any(|end| name.to_lowercase().ends_with(end));
    if names.iter().any(|name| name == SOLUTION) && !children(&dir.join(SOLUTION))?.is_empty() {
        return Ok(Some(SOLUTION.into()));
    }
    let with_source: Vec<&String> = names.iter().filter(has_source).collect();
    match with_source[..] {
        [] => Ok(None),
        [only] if !names.iter().any(is_project_file) => Ok(Some(only.clone())),
        [_, _, ..] if with_source.iter().all(|name| dir.join(name).is_dir()) && !names.iter().any(is_project_file) => {
            Err(Error::input(format!("{} holds several programs", dir.display()))
                .help(format!("name yours, as in `--solution {}`", dir.join(with_source[0]).display())))
        }
        _ => copy_solution(dir, dir, new).map(Some),
    }
}

fn copy_solution(dir: &Path, from: &Path, new: &mut Files) -> Result<String> {
    refuse_existing(dir, [SOLUTION])?;
    let found = intake::submission(from, &[])?.files.map_err(|why| {
        Error::input(format!("cannot take {} for a solution: {why}", from.display())).help("name its file or folder")
    })?;
    let is_other = |name: &str| name.split_once('/').is_some_and(|(top, _)| OTHER_FOLDERS.contains(&top));
    let own = found.into_iter().filter(|(name, _)| from != dir || !is_other(name));
    new.extend(own.map(|(name, file)| (format!("{SOLUTION}/{name}"), file)));
    Ok(SOLUTION.into())
}

/// The names in a folder that do not start with a dot, in order; none if there is no such folder.
fn children(folder: &Path) -> Result<Vec<String>> {
    if !folder.is_dir() {
        return Ok(Vec::new());
    }
    let mut names = Vec::new();
    for entry in std::fs::read_dir(folder).reading(folder)? {
        names.push(entry.reading(folder)?.file_name().to_string_lossy().into_owned());
    }
    names.sort();
    names.retain(|name| !name.starts_with('.'));
    Ok(names)
}

/// Copies an assignment to `dir`, with its snapshots beside it. Returns the number of files.
pub fn copy(assignment: &Assignment, dir: &Path) -> Result<usize> {
    #[derive(Deserialize)]
    struct SnapshotsKey {
        snapshots: Option<Spanned<String>>,
    }
    refuse_existing(dir, [FILE_NAME])?;
    let mut new = files::read(&assignment.root)?;
    let mut text = assignment.text.to_owned();
    if let Ok(SnapshotsKey { snapshots: Some(folder) }) = toml::from_str(&text) {
        text.replace_range(folder.span(), "\"snapshots\"");
        let snapshots = files::read(&assignment.snapshots_folder())?;
        new.extend(snapshots.into_iter().map(|(name, file)| (format!("snapshots/{name}"), file)));
    }
    new.retain(|name, _| !name.ends_with(".snap.new") && !name.starts_with(".git/"));
    new.insert(FILE_NAME.into(), File::new(text));
    write_new(dir, &new)?;
    Ok(new.len())
}

pub fn refuse_existing<'a>(dir: &Path, names: impl IntoIterator<Item = &'a str>) -> Result<()> {
    let in_the_way = names.into_iter().map(|name| dir.join(name)).find(|path| path.symlink_metadata().is_ok());
    match in_the_way.or_else(|| (dir.exists() && !dir.is_dir()).then(|| dir.to_owned())) {
        None => Ok(()),
        Some(path) => Err(Error::input(format!("{} exists already, and nothing was written", path.display()))
            .help("name another folder, or move that away")),
    }
}

fn write_new(dir: &Path, new: &Files) -> Result<()> {
    refuse_existing(dir, new.keys().map(String::as_str))?;
    std::fs::create_dir_all(dir).writing(dir)?;
    files::write(new, dir)
}
