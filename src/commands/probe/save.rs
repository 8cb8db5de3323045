//! Saves a counterexample as a new case, with its files and snapshots.

use std::path::PathBuf;

use super::Counterexample;
use crate::commands::generate::own_files;
use crate::commands::review;
use crate::grade::Grader;
use crate::model::assignment::{Assignment, Case, RunSettings};
use crate::model::snapshot;
use crate::support::error::{Context, Error, Result};
use crate::support::files;
use crate::support::saved;

/// The path for the script of a new case `name`, or an error if that name cannot be used. Call this before searching,
/// so that a bad name does not waste the search.
pub fn new_script(assignment: &Assignment, name: &str) -> Result<PathBuf> {
    review::writable(assignment)?;
    let script = assignment.root.join("cases").join(format!("{name}.in"));
    let is_plain = !name.is_empty() && name.chars().all(|c| c.is_alphanumeric() || c == '-' || c == '_');
    if !is_plain || script.exists() || script.with_extension("files").exists() {
        return Err(Error::input(format!("`{name}` cannot be the name of a new case"))
            .help("choose a new name of letters, digits and dashes"));
    }
    Ok(script)
}

/// Writes the case `name`. Returns what is left for the instructor to do, since the rubric is never changed here.
pub fn save(grader: &Grader, counterexample: &Counterexample, name: &str) -> Result<String> {
    let assignment = &grader.assignment;
    let script = new_script(assignment, name)?;
    let case = Case { name: name.to_owned(), ..counterexample.input.case.clone() };
    let mut recorded = Vec::new();
    for alternative in assignment.recorded_from(name) {
        let program = grader.reference(alternative)?;
        let transcript =
            grader.session(None)?.play(&grader.stage(&program, alternative.map_or(&[], |other| &other.args)), &case)?;
        recorded.push((assignment.snapshot_path(name, alternative), snapshot::file_text(name, &transcript)));
    }
    files::write(&own_files(&case, &assignment.shared_files), &script.with_extension("files"))?;
    recorded.iter().try_for_each(|(path, text)| saved::write(path, text))?;
    saved::write(&script, case.script_text())?;
    let mut left = format!(
        "Wrote {} and its snapshot. Add \"{name}\" to the `cases` of the item or criterion that it tests.\n",
        script.display()
    );
    let settings = |settings: &RunSettings| toml::to_string(settings).doing("write a case's settings");
    if settings(&case.settings)? != settings(&assignment.run)? {
        left += &format!("It needs these lines in assignment.toml:\n[case.{name}]\n{}", settings(&case.settings)?);
    }
    for other in assignment.alternatives.iter().filter(|other| !other.covers(name)) {
        left += &format!(
            "If the alternative `{}` differs in it, add it to that one's `cases` too, and record.\n",
            other.name
        );
    }
    Ok(left)
}
