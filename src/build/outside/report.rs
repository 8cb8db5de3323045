//! The results of running a suite, and the matching of a rubric's patterns against the names of its tests.

use super::order::Reported;
use crate::build::failure_in_words;
use crate::model::assignment::fits;

#[derive(Debug, Clone, Default, PartialEq)]
pub enum Outcome {
    /// The runner listed the test, but reported no result for it.
    #[default]
    NotRun,
    Passed,
    Failed(String),
    /// It crashed, exited or ran out of time.
    Unfinished(String),
    /// It was skipped on some condition, which the student's code may bring about.
    Skipped,
    /// Its author switched it off.
    Disabled,
    /// It failed, as its author says it should.
    ExpectedFailure,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Test {
    /// Its class or file, with dots between the parts.
    pub class: String,
    pub name: String,
    /// The name in the runner's listing. It differs from `name` for a section of a Catch2 test.
    pub listed: String,
    pub outcome: Outcome,
    /// Its points and whether students see it, where a decorator or an annotation says.
    pub weight: Option<f64>,
    pub is_visible: Option<bool>,
    pub has_partial_credit: bool,
}

impl Test {
    pub fn named(class: &str, name: &str) -> Self {
        Self { class: class.into(), name: name.into(), listed: name.into(), ..Self::default() }
    }

    /// Takes a further result of the test, such as that of its clean-up. The first failure stands.
    pub fn record(&mut self, outcome: Outcome) {
        if matches!(self.outcome, Outcome::NotRun | Outcome::Passed) {
            self.outcome = outcome;
        }
    }

    pub fn has_passed(&self) -> bool {
        matches!(self.outcome, Outcome::Passed | Outcome::ExpectedFailure)
    }

    /// Its name without parameters: `half` of `half(int)[2]`, `half[7]` and `half/0`.
    pub fn function(&self) -> &str {
        self.name.split(['[', '(', '/']).next().unwrap_or("")
    }

    /// Whether `pattern` matches one of `names`, perhaps with the end of the test's class in front, as in
    /// `TestLeap.test_a`.
    fn is_one_of<'a>(&self, mut names: impl Iterator<Item = &'a str>, pattern: &str) -> bool {
        let class = self.class.replace('$', ".");
        // A typed test of GoogleTest has a class such as `Stack/0`.
        let untyped = class.trim_end_matches(|c: char| c.is_ascii_digit()).strip_suffix('/');
        let dotted = pattern.replace(".py::", ".").replace("::", ".").replace('$', ".");
        let (path, parameters) = dotted.split_at(dotted.find(['[', '(']).unwrap_or(dotted.len()));
        let patterns = [pattern.to_owned(), dotted.clone(), path.replace('/', ".") + parameters];
        names.any(|name| {
            let is_after = |class: &str| {
                let starts = [0].into_iter().chain(class.match_indices(['.', '/']).map(|(at, _)| at + 1));
                let mut wholes = starts.map(|start| format!("{}.{name}", &class[start..]));
                wholes.any(|whole| patterns.iter().any(|pattern| fits(pattern, &whole)))
            };
            fits(pattern, name) || !class.is_empty() && is_after(&class) || untyped.is_some_and(is_after)
        })
    }

    /// Whether a pattern names it, with or without its parameters.
    pub fn is_named(&self, pattern: &str) -> bool {
        let beginnings = self.name.match_indices(['[', '(', '/']).map(|(at, _)| &self.name[..at]);
        self.is_one_of(beginnings.chain([self.name.as_str(), self.listed.as_str()]), pattern)
    }
}

/// The tests that a pattern selects. An exact name selects only that test, so `push` does not also select `push/pop`.
pub fn select<'a>(pattern: &str, tests: &'a [Test]) -> Vec<&'a Test> {
    let named: Vec<&Test> = tests.iter().filter(|test| test.is_named(pattern)).collect();
    let is_exact = |test: &&Test| test.is_one_of([test.listed.as_str()].into_iter(), pattern);
    let exact: Vec<&Test> = named.iter().copied().filter(is_exact).collect();
    if exact.is_empty() || pattern.contains('*') { named } else { exact }
}

#[derive(Debug, Default)]
pub struct SuiteReport {
    pub tests: Vec<Test>,
    /// The files of tests that could not be loaded, each with the reason.
    pub broken: Vec<(String, String)>,
    /// The modules that the tests import, or the programs that they start, and that were not found.
    pub missing: Vec<String>,
    /// The first error of the compiler, if the tests did not compile as they are.
    pub build_error: Option<String>,
    /// All that the run printed.
    pub output: String,
    /// How it ended, as a phrase, if it was stopped.
    pub stopped: Option<String>,
    /// The total that a Gradescope autograder gave, if that is not the sum of its tests' points.
    pub other_total: Option<f64>,
    /// What this machine lacks to run the suite.
    pub lacks: Option<String>,
    /// The student's sources that were not tested, since the suite has files of their names.
    pub hidden: Vec<String>,
    /// Some source of the student's was there to be tested.
    pub has_own_code: bool,
}

impl SuiteReport {
    /// Adds how the run ended.
    pub(super) fn of_run(self, reported: Reported) -> Self {
        let lacks = reported.lacks_tool.then(|| reported.output.trim().to_owned());
        Self { lacks, output: reported.output, stopped: reported.stopped, ..self }
    }

    /// Adds a likely `reason` to each crash.
    pub(super) fn explain_crashes(&mut self, reason: Option<&str>) {
        for test in &mut self.tests {
            if let (Outcome::Unfinished(why), Some(reason)) = (&mut test.outcome, reason) {
                *why = format!("{why}, and {reason}");
            }
        }
    }

    /// Why tests are missing from the run.
    pub fn why_incomplete(&self) -> Option<String> {
        let stopped = || self.stopped.as_ref().map(|ending| format!("The run {ending}."));
        let said = || (!self.output.trim().is_empty()).then(|| failure_in_words(&self.output, None));
        let broken = self.broken.first().map(|(_, why)| why.clone());
        self.lacks.clone().or(broken).or_else(|| self.build_error.clone()).or_else(stopped).or_else(said)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pattern_names_a_test_as_its_runner_or_its_source_does() {
        let named = [
            (
                "tests.test_lab",
                "test_half[7]",
                "test_half test_half[7] test_h* test_lab.* tests/test_lab.py::test_half *",
            ),
            ("a.LabTest$Negative", "both(int)[2]", "both LabTest.* Negative.both LabTest$Negative.both(int)[2]"),
            ("Small/Add", "Zero/0", "Add.Zero Small/Add.Zero/0 Zero Add.*"),
            ("Stack/1", "Pops", "Stack.Pops Stack/1.Pops"),
            ("", "Lab::add[]/one", "Lab::add[] Lab::add[]/one"),
        ];
        for (class, name, patterns) in named {
            let test = Test::named(class, name);
            patterns.split(' ').for_each(|pattern| assert!(test.is_named(pattern), "{pattern}"));
            assert!(["half", "test_half[8]", "Zero/1", "Test.*"].iter().all(|other| !test.is_named(other)), "{name}");
        }
        let tests = [Test::named("", "push"), Test::named("", "push/pop")];
        assert_eq!(select("push", &tests), [&tests[0]]);
    }
}
