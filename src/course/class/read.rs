//! Reads what an earlier run stored. The files of earlier releases are migrated here, so no caller knows of them.

use std::fs;
use std::path::{Path, PathBuf};

use serde::de::DeserializeOwned;

use super::transaction::ReadLock;
use crate::model::results::file_name;
use crate::model::results::{Automatic, Detail, FORMAT, Results, Submission, migrate};
use crate::support::error::{Context, Error, Result};

/// The output folder that `path` names: the folder itself, or the `results.json` in it.
pub(crate) fn folder_of(path: &Path) -> &Path {
    if path.is_file() { path.parent().filter(|folder| folder.is_dir()).unwrap_or(Path::new(".")) } else { path }
}

/// The results in the output folder `dir`. The path of `results.json` itself is accepted too.
pub fn read_results(dir: &Path) -> Result<Results> {
    let _reading = ReadLock::on(dir)?;
    let path = if dir.is_file() { dir.to_owned() } else { dir.join("results.json") };
    if !path.exists() {
        return Err(Error::input(format!("{} holds no results.json", dir.display()))
            .help("name the folder that `framegrade grade` was given as --out"));
    }
    let mut results = read_stored(&path)?;
    migrate::results(&mut results);
    Ok(results)
}

/// All that the output folder `dir` stores about the submission `id`.
pub fn read_detail(dir: &Path, id: &str) -> Result<Detail> {
    read_detail_file(&detail_path(dir, id)?)
}

pub(super) fn read_detail_file(path: &Path) -> Result<Detail> {
    let mut detail = read_stored(path)?;
    migrate::detail(&mut detail);
    Ok(detail)
}

/// The result of the submission `id` as its details give it, and what that was before the policy. This is faster
/// than [`read_detail`], since it keeps no runs and no sources.
pub(super) fn read_scores(dir: &Path, id: &str) -> Result<(Submission, Automatic)> {
    #[derive(serde::Deserialize)]
    struct Scores {
        result: Submission,
        automatic: Option<Box<Automatic>>,
    }
    let Scores { mut result, mut automatic } = read_stored(&detail_path(dir, id)?)?;
    migrate::scores(&mut result, &mut automatic);
    Ok((result.clone(), Automatic::of(result, automatic)))
}

fn detail_path(dir: &Path, id: &str) -> Result<PathBuf> {
    let path = folder_of(dir).join("details").join(format!("{}.json", file_name(id)));
    if !path.exists() {
        return Err(Error::input(format!("{}, the details of `{id}`, is missing", path.display()))
            .help("run `framegrade grade` again to write it"));
    }
    Ok(path)
}

/// A JSON file that starts with its format's version.
pub(super) fn read_stored<T: DeserializeOwned>(path: &Path) -> Result<T> {
    #[derive(serde::Deserialize)]
    struct Versioned {
        format: u32,
    }
    let bytes = fs::read(path).reading(path)?;
    let json = bytes.strip_prefix(b"\xef\xbb\xbf").unwrap_or(&bytes);
    let damaged = |cause: serde_json::Error| {
        Error::input(format!("{} is damaged, or framegrade did not write it: {cause}", path.display()))
            .help("move it away, then run `framegrade grade` again")
    };
    let Versioned { format } = serde_json::from_slice(json).map_err(damaged)?;
    if format > FORMAT {
        let message = format!("{} is format {format}, and this framegrade reads format {FORMAT}", path.display());
        return Err(Error::input(message).help("upgrade framegrade: a newer one wrote the file"));
    }
    serde_json::from_slice(json).map_err(damaged)
}
