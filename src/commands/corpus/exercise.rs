//! Finds the exercises of a corpus, and turns each into an assignment that is ready to grade.

use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::labels::{self, Labels};
use crate::commands::review;
use crate::grade::{Grader, Runner};
use crate::load;
use crate::model::assignment::FILE_NAME;
use crate::support::error::{Context, Error, Result};
use crate::support::{files, saved};

const SAMPLES: &str = "samples";

/// A folder with a solution, cases, samples and their labels.
pub struct Exercise {
    /// Its path within the corpus, such as `choices/leap-year`.
    pub name: String,
    pub labels: Labels,
    pub folder: PathBuf,
}

/// Every exercise in or below `corpus`, sorted by name.
pub fn find(corpus: &Path) -> Result<Vec<Exercise>> {
    let mut exercises = Vec::new();
    let mut walk = WalkDir::new(corpus).follow_links(true).sort_by_file_name().into_iter();
    while let Some(entry) = walk.next() {
        let folder = entry.reading(corpus)?.into_path();
        // Either is enough, so that a folder that lacks the other is reported rather than skipped.
        if folder.join(labels::FILE_NAME).is_file() || folder.join(SAMPLES).is_dir() {
            walk.skip_current_dir();
            exercises.push(Exercise { name: name_of(&folder, corpus)?, labels: Labels::read(&folder)?, folder });
        }
    }
    if exercises.is_empty() {
        return Err(Error::input(format!("{} holds no exercise", corpus.display()))
            .help("an exercise is a folder with a solution, cases/, samples/ and labels.toml"));
    }
    Ok(exercises)
}

fn name_of(folder: &Path, corpus: &Path) -> Result<String> {
    if folder == corpus {
        let whole = folder.canonicalize().reading(folder)?;
        return Ok(whole.file_name().unwrap_or_default().to_string_lossy().into_owned());
    }
    Ok(folder.strip_prefix(corpus).unwrap_or(folder).to_string_lossy().into_owned())
}

impl Exercise {
    pub fn samples(&self) -> PathBuf {
        self.folder.join(SAMPLES)
    }

    /// A grader for the exercise. If it has no snapshots, they are recorded in `scratch`, so the corpus never changes.
    pub fn grader(&self, scratch: &Path) -> Result<Grader> {
        if self.folder.join(FILE_NAME).is_file() {
            let assignment = load::assignment(&self.folder)?;
            if assignment.snapshots_folder().is_dir() {
                return Grader::new(assignment);
            }
        }
        let mut copy = files::read(&self.folder)?;
        copy.retain(|name, _| !Path::new(name).starts_with(SAMPLES));
        files::write(&copy, scratch)?;
        if !copy.contains_key(FILE_NAME) {
            saved::write(&scratch.join(FILE_NAME), self.default_assignment()?)?;
        }
        review::record(&Runner::new(load::assignment(scratch)?)?)?.complete()?;
        Grader::new(load::assignment(scratch)?)
    }

    /// An assignment with no settings, in which every case is an equal share of 100 points.
    fn default_assignment(&self) -> Result<String> {
        let is_solution = |path: &&PathBuf| path.file_stem() == Some(OsStr::new("solution"));
        let solutions: Vec<String> =
            children(&self.folder)?.iter().filter(is_solution).map(|path| text(path.file_name())).collect();
        let [solution] = &solutions[..] else {
            return Err(Error::input(format!("{} must hold exactly one solution", self.folder.display()))
                .help("name it solution.py, solution.c or the like; or write an assignment.toml there"));
        };
        let solution = solution.as_str();
        let is_case = |path: &&PathBuf| path.extension().is_some_and(|end| end == "in" || end == "calls");
        let cases: Vec<String> =
            children(&self.folder.join("cases"))?.iter().filter(is_case).map(|path| text(path.file_stem())).collect();
        let assignment = toml::toml! {
            format = 2
            name = "exercise"
            [reference]
            source = solution
            [[item]]
            id = "works"
            title = "It works"
            points = 100
            cases = cases
        };
        Ok(assignment.to_string())
    }
}

fn children(folder: &Path) -> Result<Vec<PathBuf>> {
    let entries = fs::read_dir(folder).reading(folder)?;
    let mut paths = entries.map(|entry| Ok(entry.reading(folder)?.path())).collect::<Result<Vec<_>>>()?;
    paths.sort();
    Ok(paths)
}

fn text(name: Option<&OsStr>) -> String {
    name.unwrap_or_default().to_string_lossy().into_owned()
}
