//! Tells a course's tests from the code that they test.

use std::sync::LazyLock;

use regex::Regex;

use crate::build::{Language, names};
use crate::support::files::{self, File};

/// A regular expression for the macros that define a test in GoogleTest and Catch2.
pub(super) const TEST_MACROS: &str = "TEST(?:_F|_P)?|TYPED_TEST(?:_P)?|(?:TEMPLATE_)?TEST_CASE(?:_METHOD)?|SCENARIO";

/// What only a file of tests holds, in Python, Java, and C or C++.
static SIGNS: LazyLock<[Regex; 3]> = LazyLock::new(|| {
    [
        r"(?m)^\s*(?:async\s+)?def test|^class \w+\(.*TestCase",
        r"(?m)(?:^|;)\s*import\s+(?:static\s+)?(?:org\.)?junit\.|@org\.junit\.",
        &format!(r"(?m)^\s*(?:{TEST_MACROS})\s*\("),
    ]
    .map(|sign| Regex::new(sign).expect("it is valid"))
});
static TEST_WORD: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?:^|[^A-Za-z])(?i:(?:unit_?)?test(?:s|er|ing)?)(?:$|[^a-z])|[a-z]Tests?(?:$|[^a-z])|^conftest$")
        .expect("it is valid")
});
static IMPORT: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?m)^\s*(?:from\s+(\.*)([\w.]*)\s+)?import\s+(\([^)]*\)|[^\n#;]+)").expect("it is valid")
});

/// Whether a source file defines tests, or uses a test framework.
pub fn holds_tests(name: &str, file: &File) -> bool {
    let [python, java, native] = &*SIGNS;
    match Language::of(name) {
        Some(Language::Python) => python.is_match(&file.text()),
        Some(Language::Java) => java.is_match(&file.text()),
        Some(Language::C | Language::Cpp) => native.is_match(&file.text()),
        _ => false,
    }
}

/// True of `test_lab.py` and `LabTest.java`, but not of `contest.py`.
pub fn is_named_as_test(name: &str) -> bool {
    TEST_WORD.is_match(names::stem(name))
}

/// True of `tests/helpers.py` and `src/test/java/Data.java`.
pub fn is_in_test_folder(name: &str) -> bool {
    names::folder(name).split('/').any(|folder| TEST_WORD.is_match(folder))
}

/// Whether a file is a test or a helper of tests, by its place or its content.
pub fn is_test_code(name: &str, file: &File) -> bool {
    is_in_test_folder(name) || holds_tests(name, file)
}

/// The paths at which the modules that a Python file imports could lie. `from shop import calc` gives `shop.py`,
/// `shop/__init__.py`, `shop/calc.py` and `shop/calc/__init__.py`.
pub fn python_imports(name: &str, file: &File) -> Vec<String> {
    if Language::of(name) != Some(Language::Python) {
        return Vec::new();
    }
    let mut modules = Vec::new();
    for found in IMPORT.captures_iter(&file.text()) {
        let part = |group| found.get(group).map_or("", |part| part.as_str());
        let start = match part(1).len() {
            0 => String::new(),
            dots => format!("{}{}", names::folder(name), "../".repeat(dots - 1)),
        };
        let from = format!("{start}{}", part(2).replace('.', "/"));
        let imported = part(3).trim_matches(['(', ')']).split(',').filter_map(|it| it.split_whitespace().next());
        modules.extend(imported.filter(|it| *it != "*").map(|it| format!("{from}/{}", it.replace('.', "/"))));
        modules.push(from);
    }
    let modules = modules.iter().filter_map(|module| files::normal(module)).filter(|module| !module.is_empty());
    modules.flat_map(|module| [format!("{module}.py"), format!("{module}/__init__.py")]).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_test_is_named_by_a_whole_word() {
        for name in ["test_lab.py", "lab_test.cpp", "LabTest.java", "TestLab.java", "tests.py", "test2.py"] {
            assert!(is_named_as_test(name), "{name}");
        }
        for name in ["contest.py", "latest.cpp", "Testament.java", "tests/lab.py"] {
            assert!(!is_named_as_test(name), "{name}");
        }
    }

    #[test]
    fn imports_give_paths() {
        let text = File::new("import os, lab as l\nfrom shop.calc import (add,\n sub)\nfrom .. import cart\n");
        let paths = python_imports("shop/tests/test_calc.py", &text);
        for path in ["lab.py", "shop/calc.py", "shop/calc/sub.py", "shop/cart.py", "shop/__init__.py"] {
            assert!(paths.iter().any(|found| found == path), "{path}");
        }
    }
}
