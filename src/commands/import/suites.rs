//! Finds a suite of unit tests, and the names of its tests.

use regex::Regex;
use toml::Table;

use super::{Course, Folder, Item};
use crate::languages::{Language, is_header};
use crate::support::error::Result;
use crate::support::files::File;
use crate::support::saved;

const SUITE: &str = "unit";
/// Each runner, its language, what its files hold, and the pattern whose groups make the name of a test.
const RUNNERS: [(&str, Language, &str, &str); 5] = [
    ("unittest", Language::Python, "TestCase)", r"(?m)^\s+def (test\w*)"),
    ("pytest", Language::Python, "def test", r"(?m)^\s*def (test\w*)"),
    ("junit", Language::Java, "org.junit", r"@(?:Parameterized|Repeated)?Test\b[^;]*?void\s+(\w+)"),
    ("googletest", Language::Cpp, "gtest", r"(?m)^\s*TEST(?:_F|_P)?\s*\(\s*(\w+)\s*,\s*(\w+)"),
    ("catch2", Language::Cpp, "TEST_CASE", r#"(?m)^\s*TEST_CASE\s*\(\s*"([^"]+)""#),
];

/// Adds the folder's suite to `course`. Returns its runner, and its tests' names.
fn add(folder: &Folder, course: &mut Course) -> Result<Option<(&'static str, Vec<String>)>> {
    let sources = folder.names.iter().filter(|name| Language::of(name).is_some());
    let sources: Vec<(&String, String)> = sources.map(|name| Ok((name, folder.text(name)?))).collect::<Result<_>>()?;
    let is_pytest = |text: &str| text.contains("import pytest") || text.contains("\ndef test");
    for (runner, language, sign, pattern) in RUNNERS {
        let pattern = Regex::new(pattern).expect("it is valid");
        let holders = sources.iter().filter(|(name, text)| {
            Language::of(name) == Some(language) && text.contains(sign) && pattern.is_match(text)
        });
        let holders: Vec<_> = holders.collect();
        if holders.is_empty() || runner == "unittest" && sources.iter().any(|(_, text)| is_pytest(text)) {
            continue;
        }
        let name_of = |found: regex::Captures<'_>| {
            found.iter().skip(1).flatten().map(|part| part.as_str()).collect::<Vec<_>>().join(".")
        };
        let mut names: Vec<String> = Vec::new();
        for name in holders.iter().flat_map(|(_, text)| pattern.captures_iter(text)).map(name_of) {
            names.extend((!names.contains(&name)).then_some(name));
        }
        // Any other source may be a solution or a starter, which must not take the place of a student's.
        let is_needed = |name: &&String| {
            let base = name.rsplit('/').next().unwrap_or(name);
            let is_source = Language::of(name).is_some() || is_header(name);
            holders.iter().any(|(holder, _)| holder == name)
                || ["conftest.py", "pytest.ini", "catch.hpp"].contains(&base)
                || base.ends_with(".jar")
                || !is_source && holders.iter().any(|(_, text)| text.contains(base))
        };
        let mut tops = Vec::new();
        for name in folder.names.iter().filter(is_needed) {
            course.files.insert(format!("suite/{name}"), File::new(saved::read_bytes(&folder.root.join(name))?));
            tops.push(format!("suite/{}", name.split('/').next().unwrap_or(name)));
        }
        tops.dedup();
        course.set("suite", SUITE, Table::from_iter([("runner".into(), runner.into()), ("files".into(), tops.into())]));
        return Ok(Some((runner, names)));
    }
    Ok(None)
}

fn keys(tests: Vec<String>) -> Table {
    Table::from_iter([("suite".into(), SUITE.into()), ("tests".into(), tests.into())])
}

pub(super) fn read(folder: &Folder) -> Result<Option<Course>> {
    let mut course = Course::default();
    let Some((runner, tests)) = add(folder, &mut course)? else { return Ok(None) };
    course.kind = format!("a suite for {runner}");
    course.items.push(Item { id: "tests".into(), title: "The tests".into(), settings: keys(tests), ..Item::default() });
    let unused: Vec<&String> =
        folder.names.iter().filter(|name| !course.files.contains_key(&format!("suite/{name}"))).collect();
    course.leave_out(&unused, "no test is in it; if the tests need it, add it to the suite's `files`");
    Ok(Some(course))
}

/// The keys of an item that runs the tests which a command of pytest or unittest chooses.
pub(super) fn of_command(folder: &Folder, command: &str, course: &mut Course) -> Result<Option<Table>> {
    let words = shlex::split(command).unwrap_or_default();
    let Some(at) = words.iter().position(|word| word == "pytest" || word == "unittest") else { return Ok(None) };
    if add(folder, course)?.is_none() {
        return Ok(None);
    }
    let pattern = |pair: &[String]| match (pair[0].as_str(), pair[1].as_str()) {
        ("-k", part) => Some(format!("*{part}*")),
        (_, word) if word.starts_with('-') || word == "discover" || folder.root.join(word).is_dir() => None,
        (_, word) if word.ends_with(".py") => Some(format!("{}.*", word.rsplit('/').next()?.trim_end_matches(".py"))),
        (_, word) => Some(
            word.rsplit([':', '.'])
                .next()
                .filter(|last| last.starts_with("test") && *last != word)
                .map_or(format!("{}.*", word.rsplit([':', '.']).next()?), Into::into),
        ),
    };
    let patterns: Vec<String> = words[at..].windows(2).filter_map(pattern).collect();
    Ok(Some(keys(if patterns.is_empty() { vec!["*".into()] } else { patterns })))
}
