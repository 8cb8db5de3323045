//! Finds signs that a repository asks students to write its tests.
//!
//! An imported suite always runs the course's copy of a test, so it cannot grade those that a student writes.

use std::sync::LazyLock;

use regex::Regex;

use super::{Course, Folder, suites};
use crate::build::names;
use crate::build::outside::recognise::{is_in_test_folder, is_named_as_test};
use crate::support::error::Result;
use crate::support::escape::{quote, shorten};

/// Matches a request such as "Write three unit tests". Only certain words may stand between the verb and "tests", so
/// "Write code that passes the tests" does not match.
static REQUEST: LazyLock<Regex> = LazyLock::new(|| {
    let between = r"the|your|own|some|an?|at|least|\d+|one|two|three|four|five|few|more|additional|extra|further|new|missing|remaining|following|unit|junit|pytest|set|of";
    let tests = r"(?:unit.?)?tests\b|(?:unit.?)?test(?: (?:cases?|suite|for|here|that)\b|\s*$)";
    Regex::new(&format!(r"(?i)\b(?:write|add|create|implement|complete) (?:(?:{between}) )*(?:{tests})"))
        .expect("it is valid")
});
/// What holds the place of a test that is yet to be written: a comment, or the body that Eclipse gives a new test.
static PLACEHOLDER: LazyLock<Regex> = LazyLock::new(|| {
    let comment = r"(?i:^\s*(?:#|//|/?\*).*\byour (?:own )?(?:tests?|test cases?|code) (?:go |goes )?here\b)";
    Regex::new(&format!(r#"{comment}|^\s*fail\("Not yet implemented"\)"#)).expect("it is valid")
});
static NO_DEMAND: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(
        r"(?i)\b(?:not|no|never|may|can|could|free|optional\w*|encouraged?|recommend\w*|welcome|if|how|we)\b|n't",
    )
    .expect("it is valid")
});
static BESIDE_OURS: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(?i)\b(?:own|more|additional|extra|further|new)\b").expect("it is valid"));

/// A sentence that asks for tests.
struct Request {
    /// Its place and its words.
    quoted: String,
    is_in_test: bool,
    /// It asks for tests beside those that are there.
    is_for_more: bool,
}

fn asks_for_tests(sentence: &str) -> bool {
    REQUEST.is_match(sentence) && !NO_DEMAND.is_match(sentence)
}

fn requests_in(name: &str, text: &str) -> Vec<Request> {
    let is_in_test = names::is_source(name);
    let mut requests = Vec::new();
    for (line, number) in text.lines().zip(1..) {
        let is_comment = ["#", "//", "/*", "*"].iter().any(|mark| line.trim_start().starts_with(mark));
        // Any other comment may only describe a test, as "Create a test case" does.
        let is_addressed = !is_in_test || line.contains("TODO") || is_comment && line.to_lowercase().contains("your");
        let asks = |sentence: &&str| {
            is_in_test && PLACEHOLDER.is_match(sentence) || is_addressed && asks_for_tests(&sentence.replace('*', ""))
        };
        requests.extend(line.split(". ").find(asks).map(|sentence| Request {
            quoted: format!("{name}:{number} says {}", quote(&shorten(sentence.trim(), 80))),
            is_in_test,
            is_for_more: BESIDE_OURS.is_match(sentence),
        }));
    }
    requests
}

/// Looks for a request that students write tests, and reports it in `course`.
///
/// A request inside a test file is a fault, so the assignment is not ready to grade. A request in a README is weaker
/// evidence, so it is only listed as left out. Its fault is returned instead, for use if the folder's code already
/// passes every test.
pub fn look_for(folder: &Folder, course: &mut Course) -> Result<Option<String>> {
    // In a file that holds both the student's code and its tests, a placeholder is for the code.
    let is_taken = |name: &String| {
        let mut of_suites = course.files.keys().filter(|path| !path.starts_with("given/"));
        (is_named_as_test(name) || is_in_test_folder(name)) && of_suites.any(|path| names::ends_with(path, name))
    };
    let tests: Vec<String> = suites::files_of_tests(folder)?.into_iter().filter(is_taken).collect();
    let is_readme = |name: &&String| names::depth(name) == 0 && name.to_lowercase().starts_with("readme");
    let readmes = folder.names.iter().filter(is_readme).filter(|_| !tests.is_empty());
    let texts = tests.iter().chain(readmes).filter_map(|name| Some((name, folder.text(name).ok()?)));
    let requests = texts.flat_map(|(name, text)| requests_in(name, &text));
    let Some(request) = requests.min_by_key(|it| (it.is_for_more, !it.is_in_test)) else { return Ok(None) };
    if request.is_in_test && !request.is_for_more {
        course.faults.push(fault(&request.quoted));
        return Ok(None);
    }
    course.left_out.push(format!("any tests that students write: {}, and only the folder's are run", request.quoted));
    Ok((!request.is_for_more).then(|| fault(&request.quoted)))
}

fn fault(request: &str) -> String {
    format!(
        "students seem to write the tests, and theirs are never run: {request}. If the tests are yours and complete, remove that line"
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_demand_for_tests_is_a_request() {
        let asks = |name: &str, text: &str| !requests_in(name, text).is_empty();
        for text in ["Write **unit tests** for `calc.py`.", "2. You must add at least 3 test cases"] {
            assert!(asks("README.md", text), "{text}");
        }
        for text in
            ["Write code that passes the tests.", "Don't add tests.", "You may write tests", "Create a test file"]
        {
            assert!(!asks("README.md", text), "{text}");
        }
        for text in ["# TODO: write a test for sub", "// Your tests go here", "fail(\"Not yet implemented\");"] {
            assert!(asks("test_a.py", text), "{text}");
        }
        for text in [
            "# Create a test suite",
            "# TODO: use a fixture",
            "self.fail(\"Not yet implemented\")",
            "assert 'YOUR CODE HERE' not in text",
        ] {
            assert!(!asks("test_a.py", text), "{text}");
        }
    }
}
