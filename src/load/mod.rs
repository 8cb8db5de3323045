//! Finds an assignment, has `model` read it, and makes the checks that need to know a language.

mod builtin;
pub mod query;

use std::path::{Path, PathBuf};

pub use builtin::builtin_names;

use crate::build::functions_in;
use crate::languages::Language;
use crate::model::assignment::{Assignment, Check, FILE_NAME, Name, SourceRule, callee};
use crate::model::load::{self, Location};
pub use crate::model::load::{cases, check_build, samples, snapshots};
use crate::support::error::{Error, Result, nearest};
use crate::support::escape::quote;
use crate::support::files;

/// Reads and checks the assignment in a folder, or the built-in one of that name.
pub fn assignment(called: &Path) -> Result<Assignment> {
    with_languages(load::assignment(location(called)?)?)
}

/// Like [`assignment`], while its cases are being written: one that has no script yet has an empty one.
pub fn draft(called: &Path) -> Result<Assignment> {
    with_languages(load::draft(location(called)?)?)
}

/// Says what is wrong with a rule about the source, and how to fix it.
pub fn check_rule(rule: &SourceRule) -> Result<(), String> {
    load::check_rule(rule)?;
    match rule {
        SourceRule::All { of } => of.iter().try_for_each(check_rule),
        // Without the grammars the assignment still opens, for its snapshots. Grading then names the missing feature.
        SourceRule::Query { language, query, .. } if cfg!(feature = "languages") => {
            query::compile(language, query).map(drop)
        }
        SourceRule::Language { is } => query::readable(is).map(drop),
        _ => Ok(()),
    }
}

fn with_languages(assignment: Assignment) -> Result<Assignment> {
    if let Some(name) = assignment.build.language.as_ref().filter(|name| Language::named(name).is_none()) {
        let known: Vec<String> = Language::all().map(|language| language.name().0).collect();
        let place = Name::found_in(&assignment.text, &name.0);
        return Err(assignment.error_at(&place, format!("framegrade knows no language {}", quote(&name.0))).help(
            format!(
                "write one of {}; for another language, leave `language` out and give `command` or `run`",
                known.join(", ")
            ),
        ));
    }
    for (_, criterion) in assignment.criteria() {
        if let Check::Source(rule) = &criterion.check {
            check_rule(rule).map_err(|cause| {
                let message = format!("the criterion `{}` has a bad rule: {cause}", criterion.id);
                assignment.error_at(&criterion.id, message).help("correct the rule")
            })?;
        }
    }
    let own = own_functions(&assignment)?;
    Ok(assignment.with(|contents| {
        if let Some(calls) = &mut contents.file.build.calls {
            calls.own = own;
        }
    }))
}

/// The functions that the cases call by a bare name, and that the reference defines.
fn own_functions(assignment: &Assignment) -> Result<Vec<String>> {
    let lines: Vec<&String> =
        assignment.cases.values().filter(|case| case.calls).flat_map(|case| &case.script).collect();
    let source = assignment.reference.as_ref().and_then(|reference| reference.source.as_ref());
    let Some(source) = source.filter(|_| !lines.is_empty()) else { return Ok(Vec::new()) };
    let files = files::read(&assignment.path(source))?;
    let defined = files.iter().flat_map(|(name, file)| functions_in(name, &file.text()));
    Ok(defined.filter(|name| lines.iter().any(|line| callee(line) == name)).collect())
}

fn location(called: &Path) -> Result<Location> {
    let (root, builtin) = locate(called)?;
    Ok(Location { root, called: called.display().to_string(), builtin })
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
