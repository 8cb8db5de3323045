//! Tells which files of a folder belong to its suite.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use regex::Regex;

use crate::build::outside::recognise::{
    holds_tests, is_in_test_folder, is_named_as_test, is_test_code, python_imports,
};
use crate::build::{Language, names};
use crate::commands::import::folder::mentions;
use crate::commands::import::{Folder, Source, gradescope};
use crate::model::assignment::TestRunner;
use crate::support::error::Result;
use crate::support::files::{File, Files};

const OF_FRAMEWORK: [&str; 5] =
    ["conftest.py", "pytest.ini", "catch.hpp", "catch_amalgamated.hpp", "catch_amalgamated.cpp"];
const SHARED_SETTINGS: [&str; 3] = ["pyproject.toml", "setup.cfg", "tox.ini"];
/// A test that names such a file checks what the student wrote in it.
const DOCUMENTS: [&str; 6] = ["md", "pdf", "ipynb", "html", "sql", "rst"];

/// A path that starts in one of these does not make all that is in it data.
const CODE_FOLDERS: [&str; 4] = ["src", "main", "java", "app"];

pub fn files_of_tests(folder: &Folder) -> Result<Vec<String>> {
    Ok(holders(&folder.sources()?).into_keys().collect())
}

/// Whether a build file or an autograder's script says that unit tests decide the grade.
pub fn is_graded_by_tests(folder: &Folder) -> Result<bool> {
    let signs = ["pom.xml", "build.gradle", "build.gradle.kts", "run_autograder"];
    Ok(signs.iter().any(|it| folder.called(it).next().is_some()) && !files_of_tests(folder)?.is_empty())
}

/// Whether the tests or their helpers name the folder of each of these files, and so read them as their data.
pub fn is_data_of_tests(folder: &Folder, paths: &[&str]) -> Result<bool> {
    let sources = folder.sources()?;
    let of_tests = sources.iter().filter(|(name, file)| is_test_code(name, file));
    let texts: String = of_tests.map(|(_, file)| file.text()).collect();
    let named: BTreeSet<&str> = quoted(&texts).flat_map(|path| path.split('/')).collect();
    let is_named = |path: &&str| names::folder(path).split_terminator('/').any(|part| named.contains(part));
    Ok(!paths.is_empty() && !holders(&sources).is_empty() && paths.iter().all(is_named))
}

/// The files that define tests. A module that they import is no such file, even if it has a function `test_prime`.
pub fn holders(sources: &Files) -> Files {
    let mut holders = sources.clone();
    holders.retain(|name, file| holds_tests(name, file) && !format!("/{name}").contains("/src/main/"));
    let is_marked = |name: &str| is_named_as_test(name) || is_in_test_folder(name);
    let is_of_solution =
        |name: &str| names::folder(name).split('/').any(|it| it.to_lowercase().starts_with("solution"));
    if !holders.keys().all(|name| is_of_solution(name)) {
        holders.retain(|name, _| !is_of_solution(name));
    }
    let imported: Vec<String> = holders.iter().flat_map(|(name, file)| python_imports(name, file)).collect();
    let has_marked = holders.keys().any(|name| is_marked(name));
    holders.retain(|name, file| {
        let is_imported = imported.iter().any(|path| names::ends_with(name, path));
        let may_be_program = has_marked && name.ends_with(".py") && !file.text().contains("TestCase");
        is_marked(name) || !is_imported && !may_be_program
    });
    holders
}

/// Whether a source is named as a solution, as `solutions/lab.py` and `lab_answer.py` are. Students may be `expected`
/// to work in a folder of such a name.
pub fn is_of_a_solution(name: &str, expected: &[String]) -> bool {
    static WORD: LazyLock<Regex> = LazyLock::new(|| {
        let words = "solutions?|solns?|answers?|reference";
        Regex::new(&format!(
            r"(?i)^.*?(?:^|[/_ -])(?:{words})(?:[_ -][^/]*)?/|^.*(?:[^/](?:solution|soln)|[_-](?:{words}|sol))\."
        ))
        .expect("it is valid")
    });
    let named = WORD.find(name).filter(|_| names::is_source(name));
    named.is_some_and(|named| !expected.iter().any(|path| path.starts_with(named.as_str())))
}

pub fn runner_of(name: &str, file: &File) -> Option<TestRunner> {
    let text = file.text();
    match Language::of(name)? {
        Language::Python => Some(TestRunner::Unittest),
        Language::Java => Some(TestRunner::Junit),
        _ if ["doctest", "CppUTest", "unity"].iter().any(|other| text.contains(other)) => None,
        Language::Cpp if mentions(&text, "TEST_CASE") || mentions(&text, "SCENARIO") || text.contains("catch.hpp") => {
            Some(TestRunner::Catch2)
        }
        Language::Cpp if ["gtest", "gmock", "EXPECT_"].iter().any(|sign| text.contains(sign)) => {
            Some(TestRunner::Googletest)
        }
        _ => None,
    }
}

pub fn needs_pytest(file: &File) -> bool {
    let text = file.text();
    let is_plain_test =
        |line: &str| line.starts_with("def test") || line.starts_with("class Test") && !line.contains('(');
    text.contains("import pytest")
        || !text.contains("unittest") && !text.contains("TestCase") && !text.contains("self.assert")
        || text.lines().any(is_plain_test)
}

pub fn starts_gradescope(file: &File) -> bool {
    let text = file.text();
    text.contains("JSONTestRunner") && !text.contains("def test")
        || text.contains("JUnitCore") && !text.contains("@Test")
}

/// The outermost folder of a path that is named as one of tests: `src/test/` of `src/test/java/a/ATest.java`.
pub fn test_folder_of(name: &str) -> Option<&str> {
    name.match_indices('/').map(|(at, _)| &name[..=at]).find(|folder| is_in_test_folder(folder))
}

/// The tests, with their helpers, their settings and their data.
pub fn suite_files(source: &Source, sources: &Files, holders: &Files) -> Result<Files> {
    let folder = &source.folder;
    let test_folders: BTreeSet<&str> = holders.keys().filter_map(|name| test_folder_of(name)).collect();
    let texts: String = holders.values().map(File::text).collect();
    let is_helper = |name: &str, file: &File| {
        let text = file.text();
        let has_own_main = Language::of(name).is_some_and(|it| it != Language::Python && it.has_entry(&text));
        let is_of_solution = source.solution.iter().flat_map(Files::keys).any(|own| names::same_base(own, name));
        let is_in_test_folder = test_folders.iter().any(|folder| name.starts_with(folder));
        let is_used = mentions(&texts, names::stem(name)) && !is_of_solution && !name.contains("src/main/");
        let starts_tests = text.contains("CATCH_CONFIG_MAIN") || text.contains("RUN_ALL_TESTS");
        starts_tests
            || is_in_test_folder && (!has_own_main || name.ends_with(".java"))
            || is_named_as_test(name) && is_used && !has_own_main
    };
    let is_needed = |name: &&String| {
        let base = names::base(name);
        match sources.get(*name) {
            _ if OF_FRAMEWORK.contains(&base) => !names::is_litter(name),
            Some(file) => holders.contains_key(*name) || is_helper(name, file) && !starts_gradescope(file),
            None if names::is_source(name) || names::is_litter(name) => false,
            None if base.ends_with(".jar") => {
                !base.contains("wrapper")
                    && !name.starts_with("build/")
                    && holders.keys().any(|it| it.ends_with(".java"))
            }
            None if SHARED_SETTINGS.contains(&name.as_str()) => {
                folder.text(name).is_ok_and(|text| text.contains("pytest"))
            }
            None => test_folders.iter().any(|folder| name.starts_with(folder)),
        }
    };
    let mut files = folder.files(folder.names.iter().filter(is_needed))?;
    let data = data_of(source, files.iter().filter(|(name, _)| !name.contains("catch")).map(|(_, file)| file), &files)?;
    files.extend(data);
    for (_, file) in files.iter_mut().filter(|(name, _)| Language::of(name).is_some()) {
        *file = File::new(gradescope::FOLDERS.iter().fold(file.text(), |text, folder| text.replace(folder, ".")));
    }
    Ok(files)
}

/// The short string literals of some code.
pub fn quoted(code: &str) -> impl Iterator<Item = &str> {
    static LITERAL: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r#"["']([\w./ -]{1,200})["']"#).expect("it is valid"));
    LITERAL.captures_iter(code).filter_map(|found| Some(found.get(1)?.as_str()))
}

/// The data files that some of `readers` name, or whose folder they name, and that are not `taken`.
pub fn data_of<'a>(source: &Source, readers: impl Iterator<Item = &'a File>, taken: &Files) -> Result<Files> {
    let texts: String = readers.filter(|file| file.bytes.len() < 1 << 20).map(File::text).collect();
    let paths = quoted(&texts).filter(|text| !text.contains(' '));
    let in_paths: BTreeSet<&str> =
        paths.flat_map(|path| path.split('/')).filter(|part| !CODE_FOLDERS.contains(part)).collect();
    let is_data = |name: &&String| {
        // Naming any folder on a file's path is enough: "labels", "gt/" and "../labels/gt" all name `labels/gt/1.txt`.
        let is_folder_named = names::folder(name).split_terminator('/').any(|folder| in_paths.contains(folder));
        let is_file_named = names::base(name).contains('.') && mentions(&texts, names::base(name));
        let is_other = names::is_source(name) || names::is_litter(name) || names::has_extension(name, &DOCUMENTS);
        !is_other && !taken.contains_key(*name) && (is_file_named || is_folder_named)
    };
    source.folder.files(source.folder.names.iter().filter(is_data))
}
