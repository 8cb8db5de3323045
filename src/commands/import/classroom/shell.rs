//! Makes a suite of the tests that are commands of the course's own, such as `make test` or `./check.sh`.

use std::collections::BTreeSet;

use super::command::without_installing;
use crate::build::outside::recognise::{is_in_test_folder, is_named_as_test};
use crate::build::outside::{Outcome, Test};
use crate::build::{Language, elf, names};
use crate::commands::import::folder::mentions;
use crate::commands::import::suites::{self, Plan};
use crate::commands::import::{Course, Folder, Source, libraries};
use crate::model::assignment::{ShellTest, Suite, TestRunner};
use crate::support::error::Result;
use crate::support::escape::quote;
use crate::support::files::{self, File, Files};

pub const NAME: &str = "commands";
/// These need the network, a repository's history or a service, and a confined command has none.
const UNUSABLE: [&str; 14] = [
    "git",
    "gh",
    "docker",
    "npm",
    "npx",
    "yarn",
    "mvn",
    "mvnw",
    "gradle",
    "gradlew",
    "sbt",
    "dotnet",
    "composer",
    "FetchContent_Declare",
];
/// A script with one of these in its name is the course's, and not the student's.
const OF_GRADING: [&str; 8] = ["grader", "grading", "autograd", "check", "verif", "evalua", "valida", "judge"];

/// Beside source code, students write files of these kinds.
const OF_STUDENTS: [&str; 6] = ["md", "sql", "html", "css", "js", "ipynb"];
/// The most bytes of a file that no command names, and that is given to students all the same.
const LARGEST_GIVEN: usize = 2 << 20;
/// What a command says when it wants the network, or a folder outside its own.
const NEEDS_MORE: [&str; 5] =
    ["name resolution", "Could not resolve host", "Network is unreachable", "Read-only file system", "with pip"];

fn words_of(script: &str) -> impl Iterator<Item = &str> {
    let code = script.lines().filter(|line| !line.trim_start().starts_with('#') || line.contains("#include"));
    code.flat_map(|line| line.split(|c: char| c.is_whitespace() || "\"'`;&|<>()=,:".contains(c)))
        .filter(|it| !it.is_empty())
}

fn is_script(name: &str, file: &File) -> bool {
    let has_interpreter = file.bytes.starts_with(b"#!") && !names::is_source(name);
    has_interpreter
        || names::has_extension(name, &["sh", "bats"])
        || names::is_makefile(name)
        || name.ends_with("CMakeLists.txt")
}

/// Whether a file is a test, a grader or a framework, by its path.
fn is_of_course(name: &str) -> bool {
    let stem = names::stem(name).to_lowercase();
    // `Evaluator.java` grades, and `EvaluatePostfix.cpp` is an exercise.
    let is_compiled = Language::of(name).is_some_and(|language| language != Language::Python);
    let starts_it =
        |word: &&str| stem.strip_prefix(word).is_some_and(|rest| !is_compiled || rest.len() <= "tion".len());
    let is_grading = OF_GRADING.iter().any(starts_it) || stem == "grade" && !names::is_source(name);
    let is_of_framework = stem == "catch" || stem == "catch_amalgamated" || stem == "doctest" || stem == "conftest";
    is_named_as_test(name) || is_in_test_folder(name) || name.starts_with(".github/") || is_grading || is_of_framework
}

/// The files of the folder that a script uses, also through other scripts and tests.
fn used_by(folder: &Folder, script: &str) -> Result<Files> {
    let (mut used, mut unread) = (Files::new(), vec![script.to_owned()]);
    while let Some(text) = unread.pop() {
        let words: BTreeSet<&str> = words_of(&text).map(|word| word.trim_start_matches("./")).collect();
        let is_used = |name: &&String| {
            let is_by_tool = names::is_makefile(name) && words.contains("make")
                || name.ends_with("CMakeLists.txt") && words.contains("cmake")
                || is_named_as_test(name)
                    && name.ends_with(".py")
                    && (words.contains("pytest") || words.contains("unittest"));
            let is_named = words.iter().any(|word| {
                let is_class = name.ends_with(".java") && word.rsplit('.').next() == Some(names::stem(name));
                let is_module = is_of_course(name) && names::is_source(name) && *word == names::stem(name);
                let is_below = name.strip_prefix(word.trim_end_matches('/')).is_some_and(|rest| rest.starts_with('/'));
                let fits = word.contains('*') && word.len() > 2 && crate::model::assignment::fits(word, name);
                names::base(word) == names::base(name)
                    || is_class
                    || is_module
                    || fits
                    || is_below && !names::is_source(name)
            });
            let is_beside =
                suites::test_folder_of(name).is_some_and(|it| used.keys().any(|other| other.starts_with(it)));
            !used.contains_key(*name)
                && !names::is_litter(name.trim_start_matches(".github/"))
                && (is_by_tool || is_named || is_beside)
        };
        let new = folder.files(folder.names.iter().filter(is_used))?;
        let is_read = |(name, file): &(&String, &File)| {
            is_script(name, file) || is_of_course(name) && names::is_source(name) && file.bytes.len() < 100_000
        };
        unread.extend(new.iter().filter(is_read).map(|(_, file)| file.text()));
        used.extend(new);
    }
    used.retain(|_, file| !elf::is_machine_code(&file.bytes));
    Ok(used)
}

/// The names of the files to which a script sends output, also through other scripts: `out.txt` of `./lab > out.txt`.
pub fn files_written(folder: &Folder, script: &str) -> Result<Vec<String>> {
    let used = used_by(folder, script)?;
    let scripts = used.iter().filter(|(name, file)| is_script(name, file)).map(|(_, file)| file.text());
    let all = scripts.chain([script.into()]).collect::<Vec<_>>().join("\n");
    let targets = all.split('>').skip(1).filter_map(|rest| words_of(rest).next()).map(names::base);
    Ok(targets.filter(|name| name.contains('.') && name.contains(char::is_alphabetic)).map(String::from).collect())
}

/// Why a test's commands cannot be run here, if they cannot.
pub fn obstacle(source: &Source, test: &ShellTest) -> Result<Option<String>> {
    let (folder, script) = (&source.folder, format!("{}\n{}", test.setup, test.run));
    let used = used_by(folder, &script)?;
    let scripts = used.iter().filter(|(name, file)| is_script(name, file) && !names::is_makefile(name));
    let all: String =
        scripts.map(|(_, file)| without_installing(&file.text()) + "\n").chain([script.clone()]).collect();
    if let Some(tool) = words_of(&all).map(names::base).find(|word| UNUSABLE.contains(word)) {
        return Ok(Some(format!("it needs {}, which framegrade does not run", quote(tool))));
    }
    let known = || folder.names.iter().chain(source.solution.iter().flat_map(Files::keys));
    if words_of(&script).any(|word| word == "make")
        && !words_of(&script).any(|word| word == "cmake")
        && !known().any(|it| names::is_makefile(it))
    {
        return Ok(Some("it runs `make`, and the folder has no Makefile".into()));
    }
    if words_of(&script).any(|word| word == "pytest") && !known().any(|name| is_named_as_test(name)) {
        return Ok(Some("it runs `pytest`, and the folder has no tests".into()));
    }
    let is_absent = |word: &&str| {
        let is_code = names::is_source(word) || names::has_extension(word, &["sh"]);
        is_code && is_of_course(word) && !word.contains(['*', '$']) && !known().any(|name| names::same_base(name, word))
    };
    Ok(words_of(&script).find(is_absent).map(|name| format!("it needs {name}, which is not in the folder")))
}

/// Splits the files that the commands use into the course's and the student's, in that order. Installing commands are
/// removed from the course's scripts.
fn share_out(source: &Source, script: &str) -> Result<(Files, Files)> {
    let (mut used, sources) = (used_by(&source.folder, script)?, source.folder.sources()?);
    let is_students = |name: &str| {
        let is_solved = source.solution.iter().flat_map(Files::keys).any(|own| names::same_base(own, name));
        let is_input = names::is_makefile(name) || mentions(script, &format!("< {name}"));
        let is_work = names::is_source(name) || names::has_extension(name, &OF_STUDENTS);
        !is_of_course(name) && (is_work || is_solved && !is_input)
    };
    // The student's program may itself call the course's grader, as `python lab.py --score` does.
    let programs = used.iter().filter(|(name, _)| is_students(name) && names::is_source(name));
    let texts: String = programs.map(|(_, file)| file.text()).collect();
    let is_called = |name: &&String| is_of_course(name) && mentions(&texts, &format!("from {}", names::stem(name)));
    for grader in sources.keys().filter(is_called) {
        used.extend(used_by(&source.folder, grader)?);
    }
    let (mut own, mut files): (Files, Files) = used.into_iter().partition(|(name, _)| is_students(name));
    for (_, file) in files.iter_mut().filter(|(name, file)| is_script(name, file) && !names::is_makefile(name)) {
        *file = File::new(without_installing(&file.text()));
    }
    // The libraries that the repository keeps a copy of, such as `extern/catch2/catch.hpp`.
    let is_of_library =
        |name: &&String| names::is_source(name) && !sources.contains_key(*name) && !names::is_litter(name);
    files.extend(source.folder.files(source.folder.names.iter().filter(is_of_library))?);
    own.retain(|name, _| !files.contains_key(name));
    own.extend(sources.into_iter().filter(|(name, _)| !files.contains_key(name)));
    Ok((files, own))
}

/// The course's checkers that come as executables, such as `ProjectChecker`. One that the commands build is no such
/// file.
fn ready_checkers(folder: &Folder, script: &str, files: &Files) -> Result<Files> {
    let builds: String = files.values().map(File::text).chain([script.into()]).collect();
    let is_checker = |name: &&String| {
        let base = names::base(name);
        OF_GRADING.iter().any(|word| base.to_lowercase().contains(word)) && !mentions(&builds, &format!("-o {base}"))
    };
    let mut checkers = folder.files(folder.names.iter().filter(is_checker))?;
    checkers.retain(|name, file| elf::is_machine_code(&file.bytes) && !names::has_extension(name, &["o"]));
    checkers.values_mut().for_each(|file| file.executable = true);
    Ok(checkers)
}

/// The repository's remaining files, except code, documents and build products. They are given to every student, since
/// a command may rely on any file, or even on a folder's existence.
fn surroundings(folder: &Folder, taken: &Files) -> Result<Files> {
    let mut rest = Files::new();
    for name in folder.names.iter().filter(|name| !name.starts_with('.') && !taken.contains_key(*name)) {
        if names::is_source(name) || names::has_extension(name, &OF_STUDENTS) || name.contains("CMakeFiles/") {
            continue;
        }
        let file = folder.file(name)?;
        let is_made = elf::is_machine_code(&file.bytes) || names::has_extension(name, &["class", "o", "gch", "pyc"]);
        if !is_made && file.bytes.len() <= LARGEST_GIVEN && !names::has_extension(name, &["pdf", "png", "jpg", "gif"]) {
            rest.insert(name.clone(), file);
        } else if is_made && names::depth(name) == 1 {
            rest.insert(format!("{}.keep", names::folder(name)), File::new(""));
        }
    }
    Ok(rest)
}

fn plan(source: &Source, tests: &[ShellTest]) -> Result<(Plan, Files)> {
    let script: String = tests.iter().map(|test| format!("{}\n{}\n", test.setup, test.run)).collect();
    let (mut files, own) = share_out(source, &script)?;
    files.extend(ready_checkers(&source.folder, &script, &files)?);
    let is_named_source = |word: &String| {
        Language::of(word).is_some() && !word.contains(['*', '$']) && !files.keys().any(|it| names::same_base(it, word))
    };
    let named: BTreeSet<String> = words_of(&script).filter_map(files::normal).filter(is_named_source).collect();
    let place = |word: &String| {
        own.keys().find(|name| names::ends_with(name, word)).filter(|_| !own.contains_key(word)).unwrap_or(word).clone()
    };
    let mut expects: Vec<String> = named.iter().map(place).collect();
    let others = match &source.solution {
        // A solution in one file may have any name.
        Some(solution) if solution.len() == 1 && expects.len() == 1 => Vec::new(),
        Some(solution) => suites::paths_of(solution, &own, &files),
        None => own.keys().filter(|name| names::is_source(name)).cloned().collect(),
    };
    expects.extend(others.into_iter().filter(|path| !named.iter().any(|name| names::same_base(name, path))));
    let mut given = surroundings(&source.folder, &files)?;
    given.extend(suites::data_of(source, own.values(), &files)?);
    if let Some(solution) = &source.solution {
        let is_solved = |name: &str| solution.keys().chain(&expects).any(|it| names::same_base(it, name));
        given.extend(own.clone().into_iter().filter(|(name, _)| names::is_source(name) && !is_solved(name)));
    }
    let suite = Suite { runner: Some(TestRunner::Shell), expects, tests: tests.into(), ..Suite::default() };
    Ok((Plan { suite, files, given }, own))
}

/// Why no program could pass a test, if the way in which it failed shows that.
fn hindrance(source: &Source, failure: &str, absent_tools: &[String]) -> Option<String> {
    let tool = absent_tools.iter().find(|tool| failure.contains(&format!("{tool}: command not found")));
    if let Some(lacking) = tool.map(String::as_str).or(libraries::lacking(&source.folder, failure)) {
        return Some(format!("{} is not installed", quote(lacking)));
    }
    let target = failure.split_once("No rule to make target '").and_then(|(_, rest)| rest.split_once("'."));
    if let Some((target, _)) = target.filter(|(target, _)| !target.contains('.')) {
        return Some(format!("the Makefile has no target {}", quote(target)));
    }
    NEEDS_MORE.iter().any(|sign| failure.contains(sign)).then(|| format!("it cannot run confined: {failure}"))
}

/// The names of the tests that pass when nothing is handed in.
pub fn passed_without_work(source: &Source, tests: &[ShellTest]) -> Result<Vec<String>> {
    let report = plan(source, tests)?.0.run_with(source, &Files::new(), &Files::new(), None)?;
    Ok(report.tests.into_iter().filter(|test| test.has_passed()).map(|test| test.name).collect())
}

/// Adds the suite of these tests to `course`. Returns the names of those that cannot be run here, each with the reason.
pub fn add(source: &Source, tests: &[ShellTest], course: &mut Course) -> Result<Vec<(String, String)>> {
    let (mut plan, own) = plan(source, tests)?;
    let report = plan.run(source, source.solution.as_ref().unwrap_or(&own), None)?;
    let mut unrunnable = Vec::new();
    for test in &report.tests {
        let Outcome::Failed(why) = &test.outcome else { continue };
        unrunnable.extend(hindrance(source, why, &report.missing).map(|why| (test.name.clone(), why)));
    }
    plan.suite.tests.retain(|test| unrunnable.iter().all(|(name, _)| *name != test.name));
    if !plan.suite.tests.is_empty() {
        // If no command ever passed, the import may be wrong. The suite may lack a file, or a student's file may have
        // been taken for the course's.
        let is_ever_passed = |test: &Test| {
            test.has_passed() && course.items.iter().any(|item| item.id == test.name && item.points > Some(0.0))
        };
        if source.solution.is_none() && !report.tests.iter().any(is_ever_passed) {
            course.faults.push("no program has passed any of the commands here; give `--solution`".into());
        }
        plan.add_to(course, NAME, NAME);
    }
    Ok(unrunnable)
}
