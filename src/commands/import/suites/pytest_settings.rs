//! Reads what a course's settings for pytest say about which files hold tests.

use regex::Regex;

use crate::build::names;
use crate::commands::import::Folder;
use crate::model::assignment::fits;
use crate::support::files::Files;

const FILES: [&str; 5] = ["pytest.ini", "pyproject.toml", "tox.ini", "setup.cfg", "conftest.py"];

fn text(folder: &Folder) -> String {
    let texts = FILES.iter().filter(|name| folder.names.contains(**name)).map(|name| (name, folder.text(name)));
    let texts = texts.filter_map(|(name, text)| text.ok().filter(|it| it.contains("pytest") || name.ends_with(".py")));
    texts.collect::<Vec<_>>().join("\n")
}

/// Whether the settings choose among the tests, so that only pytest can tell which of them count.
pub fn choose_tests(folder: &Folder) -> bool {
    let keys = r"(?m)^\s*(?:testpaths|norecursedirs|python_(?:files|classes|functions)|collect_ignore)|--ignore|--deselect|^\s*addopts.*\W-[km]\b";
    Regex::new(keys).expect("it is valid").is_match(&text(folder))
}

/// Those of `sources` in which the settings tell pytest to look for tests with unusual names.
pub fn files_of_tests(folder: &Folder, sources: &Files) -> Files {
    let text = text(folder);
    let key = Regex::new(r"(?m)^\s*python_files\s*=(.*(?:\n[ \t]+[^=\n]*$)*)").expect("it is valid");
    let patterns = match key.captures(&text).and_then(|found| found.get(1)) {
        Some(value) => value.as_str(),
        None if text.contains("python_functions") || text.contains("python_classes") => "test_*.py *_test.py",
        None => "",
    };
    let patterns: Vec<&str> = patterns.split(|c: char| c.is_whitespace() || "[]\"',".contains(c)).collect();
    // Ignore a pattern such as `*.py`, since it would match the student's code too.
    let is_of_tests = |pattern: &&&str| !pattern.trim_end_matches(".py").trim_matches('*').is_empty();
    let is_named = |name: &str| patterns.iter().filter(is_of_tests).any(|pattern| fits(pattern, names::base(name)));
    sources.iter().filter(|(name, _)| is_named(name)).map(|(name, file)| (name.clone(), file.clone())).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn settings_name_further_files_of_tests() {
        let root = tempfile::tempdir().unwrap();
        let settings =
            "[tool.pytest.ini_options]\npython_files = [\n  \"check_*.py\",\n  \"*.py\"]\nother = \"lab.py\"\n";
        for (name, text) in [("pyproject.toml", settings), ("check_a.py", ""), ("lab.py", "")] {
            std::fs::write(root.path().join(name), text).unwrap();
        }
        let folder = Folder::read(root.path()).unwrap();
        assert!(choose_tests(&folder));
        assert_eq!(Vec::from_iter(files_of_tests(&folder, &folder.sources().unwrap()).keys()), ["check_a.py"]);
    }
}
