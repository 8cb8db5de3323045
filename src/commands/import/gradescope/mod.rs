//! Reads what a Gradescope autograder's `run_autograder` does around its tests.
//!
//! If it only copies files and starts unit tests, these become a suite. If it does more, [`own_script`] runs it.

pub mod own_script;

use super::{Folder, suites};
use crate::build::names;
use crate::build::outside::GRADESCOPE_ENTRY;
use crate::support::error::Result;
use crate::support::files;

/// Where Gradescope puts the student's files and the course's. Here they share one folder.
pub const FOLDERS: [&str; 2] = ["/autograder/submission", "/autograder/source"];
/// Commands that only put files in place, or talk.
const HARMLESS: [&str; 10] = ["cp", "mv", "cd", "mkdir", "echo", "ls", "set", "exit", "chmod", "rm"];

#[derive(Default)]
pub struct Script {
    /// The paths, among the course's files, to which it copies the student's.
    pub handed_in: Vec<String>,
    /// Its lines that do anything but that, and start the tests.
    pub other_lines: Vec<String>,
}

pub fn script(folder: &Folder) -> Result<Script> {
    let mut script = Script::default();
    let Some(name) = folder.called(GRADESCOPE_ENTRY).next() else { return Ok(script) };
    let (text, mut has_started) = (folder.text(name)?, false);
    for line in text.lines() {
        let words = shlex::split(line).unwrap_or_else(|| vec![line.into()]);
        let paths: Vec<&String> = words.iter().skip(1).filter(|word| !word.starts_with('-')).collect();
        match (words.first().map(String::as_str), &paths[..]) {
            (Some("cp" | "mv"), [from, to]) if from.contains("submission/") && names::is_source(from) => {
                let within = to.split_once("source").map_or(to.as_str(), |(_, within)| within);
                let path = if names::is_source(to) { within.into() } else { format!("{within}/{}", names::base(from)) };
                let path = files::normal(&format!("{}{path}", names::folder(name)));
                script.handed_in.extend(path.filter(|path| !path.contains(['*', '$'])));
            }
            (Some(tool), _) if tool.starts_with("python") && !has_started => has_started = true,
            (Some(tool), _) if !HARMLESS.contains(&tool) => script.other_lines.push(line.trim().into()),
            _ => {}
        }
    }
    Ok(script)
}

/// The path of the folder's `run_autograder`, unless all that it does is to start unit tests with Gradescope's runner.
pub fn own_script_in(folder: &Folder) -> Result<Option<&String>> {
    let Some(entry) = folder.called(GRADESCOPE_ENTRY).next() else { return Ok(None) };
    let is_standard = folder.sources()?.values().any(suites::starts_gradescope)
        && !suites::files_of_tests(folder)?.is_empty()
        && script(folder)?.other_lines.is_empty();
    Ok((!is_standard).then_some(entry))
}
