//! A Gradescope autograder: the zip, and what it does there.

mod container;
mod contents;
mod metadata;
mod platform;
mod portable;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

pub use container::{MEMORY_MB, within_memory};
pub use platform::grade_in;

use crate::course::export::packing;
use crate::grade::Grader;
use crate::languages::Language;
use crate::model::assignment::Assignment;
use crate::support::error::{Error, Result};
use crate::support::escape::shell;
use crate::support::files::{self, File, Files};

const SETUP: &str = include_str!("../../../platforms/gradescope/setup.sh");
const RUN: &str = include_str!("../../../platforms/gradescope/run_autograder");
/// framegrade's name in the zip's `bin/`. The sandbox hides any folder that holds a file named `framegrade`, even from
/// a reference or a referee, and those need the loader that lies in `bin/`.
const GRADER: &str = "grader";

/// How the autograder grades.
#[derive(Debug, Clone)]
pub struct Options {
    /// A policy, of which the parts that name no student are used.
    pub policy: Option<PathBuf>,
    /// The time limit that is set in Gradescope.
    pub minutes: u32,
    /// The container's memory that is set in Gradescope.
    pub memory_mb: u64,
    /// Report a `needs-review` score, marked as provisional.
    pub include_provisional: bool,
    /// If only the portable back end works there, grade anyway and rely on the container for confinement.
    pub container_confines: bool,
}

/// Fails unless the model solution earns full marks on this machine.
pub fn check_model(assignment: &Assignment) -> Result<()> {
    Grader::new(assignment.clone())?.check_model()
}

/// Writes the zip to `out`, with the binary `framegrade` in it. Returns what the instructor should know.
pub fn write(assignment: &Assignment, framegrade: &Path, out: &Path, options: &Options) -> Result<Vec<String>> {
    let mut remarks = Vec::new();
    let policy =
        options.policy.as_deref().map(|path| platform::shared_policy(path, assignment, &mut remarks)).transpose()?;
    let (folder, mut all) = contents::assignment(assignment, out)?;
    check_model(&within_memory(assignment.clone(), options.memory_mb)).map_err(|error| {
        match check_model(assignment) {
            Ok(()) => error.help("choose a larger container in Gradescope, and give its memory as --memory MB"),
            Err(error) => error,
        }
    })?;

    let commands = contents::commands(assignment);
    let ours = commands.iter().filter_map(|name| Some((name.as_str(), installed_with_framegrade(name, framegrade)?)));
    portable::add(GRADER, framegrade, &mut all)?;
    for (name, path) in ours.filter(|(name, _)| *name != GRADER) {
        portable::add(name, &path, &mut all)?;
    }
    let tools = tools(assignment, &commands);
    let script = |text: &str| File { executable: true, ..File::new(text) };
    all.extend([("setup.sh".into(), script(SETUP)), ("run_autograder".into(), script(RUN))]);
    all.insert("settings.sh".into(), File::new(settings(&folder, &tools, options)));
    all.extend(policy.map(|text| (crate::course::policy::FILE_NAME.into(), File::new(text))));
    packing::zip(out, |zip| all.iter().try_for_each(|(name, file)| zip.add(name, &file.bytes, file.executable)))?;

    let needed: Vec<&str> = tools.iter().map(|(command, _)| *command).collect();
    remarks.push(format!(
        "Wrote {}. It holds your solution and its output: upload it under Configure Autograder only.",
        out.display()
    ));
    remarks.extend(container::remarks(assignment, options));
    if !needed.is_empty() {
        remarks.push(format!("It needs {}; setup.sh installs what the base image lacks.", needed.join(" and ")));
    }
    Ok(remarks)
}

/// A program that was installed with framegrade, and that the platform therefore lacks.
fn installed_with_framegrade(name: &str, framegrade: &Path) -> Option<PathBuf> {
    let beside = framegrade.with_file_name(name);
    match name {
        "refgame" if !beside.is_file() => crate::build::on_path(name),
        _ if name != "refgame" && (name.contains('/') || beside.starts_with("/usr/bin")) => None,
        _ => beside.is_file().then_some(beside),
    }
}

/// The commands that the platform must have, each with its Ubuntu package.
fn tools(assignment: &Assignment, commands: &BTreeSet<String>) -> BTreeSet<(&'static str, &'static str)> {
    let written = assignment.reference.iter().flat_map(|reference| [&reference.model, &reference.source]).flatten();
    let files: Files =
        written.filter_map(|path| files::read(&assignment.root.join(path.as_str())).ok()).flatten().collect();
    let languages = files.keys().filter_map(|name| Language::of(name)).chain(Language::set_in(&assignment.build));
    let is_called =
        |language: &Language| language.about().is_interpreted && commands.contains(language.about().compilers[0]);
    let tool = |language: Language| (language.about().compilers[0], language.about().packages[0]);
    languages.chain(Language::all().filter(is_called)).map(tool).collect()
}

/// The variables that the two scripts read.
fn settings(folder: &str, tools: &BTreeSet<(&str, &str)>, options: &Options) -> String {
    let tools: Vec<String> = tools.iter().map(|(command, package)| format!("{command}={package}")).collect();
    let seconds = container::seconds(options.minutes);
    let provisional = if options.include_provisional { " --include-provisional" } else { "" };
    let confines = if options.container_confines { " --container-confines" } else { "" };
    let flags = format!("--memory {}{provisional}{confines}", options.memory_mb);
    format!("assignment={}\ntools=({})\nseconds={seconds}\noptions=({flags})\n", shell(folder), tools.join(" "))
}

/// The running binary, for the command line to put in the zip.
pub fn this_program() -> Result<PathBuf> {
    std::env::current_exe().map_err(|cause| Error::grader(format!("cannot find the running framegrade: {cause}")))
}
