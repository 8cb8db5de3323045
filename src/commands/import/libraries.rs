//! Finds the libraries that a course's code needs and this machine lacks, so that no student fails for them.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use regex::Regex;

use super::suites::Plan;
use super::{Folder, Source};
use crate::build::names;
use crate::build::outside::is_python_library;
use crate::build::outside::recognise::python_imports;
use crate::model::assignment::{ShellTest, Suite, TestRunner};
use crate::support::error::Result;
use crate::support::escape;
use crate::support::files::Files;

static NO_MODULE: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"No module named '?(\w+)").expect("it is valid"));
/// In a message that starts with a file's name, the error is in the code under test and not in a test.
static NO_PACKAGE: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\.java:\d+: package (\w+\.\S+) does not exist").expect("it is valid"));

const OF_PYTHON_2: [&str; 7] =
    ["cStringIO", "StringIO", "cPickle", "urllib2", "Tkinter", "ConfigParser", "__builtin__"];

/// The library whose absence a test's `failure` shows, if it shows one.
pub fn lacking<'a>(folder: &Folder, failure: &'a str) -> Option<&'a str> {
    if let Some(found) = NO_PACKAGE.captures(failure) {
        let package = found.get(1)?.as_str();
        // A package of the project's own may be one that students are to write.
        let start: String = package.split('.').take(2).map(|part| format!("/{part}")).collect();
        return Some(package)
            .filter(|_| !folder.names.iter().any(|name| format!("/{name}").contains(&format!("{start}/"))));
    }
    let module = NO_MODULE.captures(failure)?.get(1)?.as_str();
    if OF_PYTHON_2.contains(&module) {
        return Some("Python 2");
    }
    Some(module).filter(|module| is_python_library(module) || is_installed_by_course(folder, module))
}

/// The module that a `failure` misses, unless it is in the folder or students are `expected` to write it.
pub fn foreign_module(folder: &Folder, expected: &[&String], failure: &str) -> Option<String> {
    let module = NO_MODULE.captures(failure)?.get(1)?.as_str();
    let is_it = |path: &String| path.trim_end_matches(".py").split('/').any(|part| part == module);
    (!folder.names.iter().chain(expected.iter().copied()).any(is_it)).then(|| module.into())
}

/// The Python libraries that the folder's code imports and that are not installed.
pub fn absent(source: &Source) -> Result<Vec<String>> {
    let sources = source.folder.sources()?;
    let paths = sources.iter().flat_map(|(name, file)| python_imports(name, file));
    let mut modules: BTreeSet<String> = paths.filter_map(|path| Some(path.split(['/', '.']).next()?.into())).collect();
    modules.retain(|module| {
        let is_own = sources.keys().any(|name| name.trim_end_matches(".py").split('/').any(|part| part == module));
        let is_word = module.chars().all(|c| c.is_alphanumeric() || c == '_');
        let is_ours = ["gradescope_utils", "setuptools"].contains(&module.as_str());
        is_word && !is_own && !is_ours && (is_python_library(module) || is_installed_by_course(&source.folder, module))
    });
    if modules.is_empty() {
        return Ok(Vec::new());
    }
    let look_for = |name: String| {
        let run = format!(
            "python3 -sc 'import importlib.util; assert importlib.util.find_spec(\"{name}\"), \"No module named\"'"
        );
        ShellTest { name, run, ..ShellTest::default() }
    };
    let suite = Suite {
        runner: Some(TestRunner::Shell),
        tests: modules.into_iter().map(look_for).collect(),
        ..Suite::default()
    };
    let report = Plan { suite, ..Plan::default() }.run_with(source, &Files::new(), &Files::new(), None)?;
    Ok(report.tests.into_iter().filter(|test| !test.has_passed()).map(|test| test.name).collect())
}

/// The dependencies in a `pom.xml` that no jar in the folder provides, and that the tests may load only as they run,
/// as they do a database's driver.
pub fn absent_for_maven(folder: &Folder) -> Vec<String> {
    const PROVIDED: [&str; 6] = ["junit", "hamcrest", "assertj", "mockito", "opentest4j", "apiguardian"];
    let dependency = Regex::new(r"(?s)<dependency>.*?<artifactId>\s*([\w.-]+)").expect("it is valid");
    let poms: String = folder.called("pom.xml").filter_map(|name| folder.text(name).ok()).collect();
    let has_jar =
        |id: &str| folder.names.iter().any(|name| name.ends_with(".jar") && names::base(name).starts_with(id));
    let ids: BTreeSet<String> = dependency.captures_iter(&poms).map(|found| found[1].to_owned()).collect();
    ids.into_iter().filter(|id| !PROVIDED.iter().any(|own| id.contains(own)) && !has_jar(id)).collect()
}

/// What to do about a library that is absent, with the course's own list of requirements if it has one.
pub fn how_to_install(folder: &Folder) -> String {
    match folder.called("requirements.txt").min_by_key(|name| names::depth(name)) {
        Some(name) => {
            let list = escape::shell(&folder.root.join(name).to_string_lossy());
            format!("Install it, as with `pip install -r {list}`, then run again")
        }
        None if folder.names.iter().any(|name| name.ends_with(".java")) => {
            "Install it, or put its jar among the tests, then run again".into()
        }
        None => "Install it, then run again".into(),
    }
}

/// Whether a list of requirements, or a command of pip, names a package like this module.
fn is_installed_by_course(folder: &Folder, module: &str) -> bool {
    let installs = |name: &String| {
        let base = names::base(name);
        let is_list = base.starts_with("req") || ["Pipfile", "environment.yml"].contains(&base);
        let text = folder.text(name).unwrap_or_default().to_lowercase().replace('-', "_");
        let mut lines = text.lines().filter(|line| is_list || line.contains("pip") && line.contains("install"));
        lines.any(|line| super::folder::mentions(line, &module.to_lowercase()))
    };
    let may_install = |name: &&String| {
        names::has_extension(name, &["txt", "sh", "yml", "yaml"])
            || name.ends_with("autograding.json")
            || name.ends_with("Pipfile")
    };
    folder.names.iter().filter(may_install).any(installs)
}
