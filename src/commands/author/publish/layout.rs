//! Lays out the students' copy: as a folder of its own, or as a part of their repository, with a workflow that checks.

use std::path::Path;

use super::update::Contents;
use crate::model::assignment::{Assignment, LintRunner, TestRunner};
use crate::report::github::markdown;
use crate::support::error::{Error, Result};
use crate::support::files::{File, Files};
use crate::support::saved;

/// The folder for our files in a student's repository. Intake leaves out hidden folders, so it is never graded as their
/// work.
pub const HOME: &str = ".framegrade";
pub const WORKFLOW: &str = ".github/workflows/classroom.yml";
/// Where the assignment lies in a repository.
pub const ASSIGNMENT: &str = ".framegrade/assignment";
/// The file that tells pip where the wheel is. With it, the workflow need not contain any text that the user gave.
const REQUIREMENTS: &str = ".framegrade/requirements.txt";
const README: &str = "README.md";

/// The copy as a folder of its own.
pub fn folder(assignment: &Assignment, copy: Files) -> Contents {
    let readme = readme(include_str!("template/README-folder.md"), assignment);
    let editable = if copy.contains_key(README) { Files::new() } else { Files::from([(README.into(), readme)]) };
    Contents { ours: copy, editable }
}

/// The copy within a repository. `wheel` is what [`wheel`] gives.
pub fn repository(assignment: &Assignment, copy: Files, wheel: Files) -> Contents {
    let mut editable =
        Files::from([(README.into(), readme(include_str!("template/README-repository.md"), assignment))]);
    editable.extend(copy.iter().filter_map(|(name, file)| Some((name.strip_prefix("starter/")?.into(), file.clone()))));
    editable.insert(WORKFLOW.into(), workflow(assignment));
    let ours = copy.into_iter().map(|(name, file)| (format!("{ASSIGNMENT}/{name}"), file)).chain(wheel).collect();
    Contents { ours, editable }
}

/// Whether a file of a repository is one of those that [`wheel`] gives.
pub fn is_of_wheel(name: &str) -> bool {
    name == REQUIREMENTS || Path::new(name).parent() == Some(Path::new(HOME)) && name.ends_with(".whl")
}

/// The files from which pip installs framegrade. `given` is the wheel's address, or its path on this machine.
pub fn wheel(given: &str) -> Result<Files> {
    let refusal = |why: &str, help: &str| Error::input(format!("the wheel `{given}` {why}")).help(help);
    let address = given.split_once("://");
    let path = address.map_or(given, |(_, rest)| rest.split(['?', '#']).next().unwrap_or(rest));
    let name = path.rsplit('/').next().unwrap_or(path);
    let is_plain = name.chars().all(|c| c.is_ascii_alphanumeric() || "._-+%".contains(c));
    if !name.starts_with("framegrade-") || !name.ends_with(".whl") || !is_plain {
        let help = "give the file under the name that it was built with, framegrade-VERSION-….whl, or its address";
        return Err(refusal("is not named as pip needs it", help));
    }
    if !name.contains("linux") || !name.contains("x86_64") {
        return Err(refusal("is not for GitHub's machines", "give the wheel for Linux on x86_64"));
    }
    let requirements = |line: &str| (REQUIREMENTS.into(), File::new(format!("{line}\n")));
    match address {
        None => {
            let file = File::new(saved::read_bytes(Path::new(given))?);
            Ok(Files::from([requirements(&format!("./{HOME}/{name}")), (format!("{HOME}/{name}"), file)]))
        }
        Some(("https", rest)) if rest.split('/').next().is_some_and(|host| host.contains('@')) => {
            Err(Error::input("the wheel's address holds a user name or a password, which students would see")
                .help("give a public address, or the wheel's file"))
        }
        Some(("https", _)) if given.chars().all(|c| c.is_ascii_graphic()) => Ok(Files::from([requirements(given)])),
        Some(_) => Err(refusal("has no address that pip can trust", "give one with https:// and no blanks")),
    }
}

fn readme(template: &str, assignment: &Assignment) -> File {
    let has_hidden = assignment.items.iter().any(|item| item.hidden);
    let hidden = if has_hidden { "Some tests are hidden. They are not run here, and are graded later.\n" } else { "" };
    File::new(template.replace("{hidden}", hidden).replace("{title}", &markdown(assignment.title())))
}

/// The workflow, with the packages that the assignment's runners and linters need.
fn workflow(assignment: &Assignment) -> File {
    let of_suites = assignment.suites.values().filter_map(|suite| match suite.runner? {
        TestRunner::Pytest => Some(("PIP_PACKAGES", "pytest")),
        TestRunner::Junit => Some(("APT_PACKAGES", "junit5")),
        TestRunner::Googletest => Some(("APT_PACKAGES", "libgtest-dev")),
        TestRunner::Catch2 => Some(("APT_PACKAGES", "catch2")),
        TestRunner::Unittest | TestRunner::Shell | TestRunner::Gradescope => None,
    });
    let of_linters = assignment.linters.values().filter_map(|linter| linter.runner).map(|runner| match runner {
        LintRunner::Ruff => ("PIP_PACKAGES", "ruff"),
        LintRunner::ClangTidy => ("APT_PACKAGES", "clang-tidy"),
        LintRunner::Checkstyle => ("APT_PACKAGES", "checkstyle"),
    });
    let needed: std::collections::BTreeSet<(&str, &str)> = of_suites.chain(of_linters).collect();
    let fill = |text: String, variable: &str| {
        let packages: Vec<&str> = needed.iter().filter(|(key, _)| *key == variable).map(|(_, name)| *name).collect();
        text.replace(&format!("{variable}: \"\""), &format!("{variable}: \"{}\"", packages.join(" ")))
    };
    File::new(["PIP_PACKAGES", "APT_PACKAGES"].into_iter().fold(include_str!("template/classroom.yml").into(), fill))
}
