//! Finds a suite of unit tests, and asks its runner what the tests are.

mod code;
mod embedded;
mod files;
mod pytest_settings;
mod selection;
mod weights;

use std::collections::BTreeSet;

use toml::Table;

pub use self::code::paths_of;
use self::code::{has_failure, missing_paths, try_own_code, try_solution};
pub use self::files::{
    data_of, files_of_tests, is_data_of_tests, is_graded_by_tests, starts_gradescope, test_folder_of,
};
use self::files::{holders, is_of_a_solution, needs_pytest, runner_of, suite_files};
pub use self::weights::add_weighted;
use super::{Course, Item, Source, gradescope, libraries};
use crate::build::outside::{Outcome, SuiteReport, SuiteRun, Test, select};
use crate::build::{Language, names};
use crate::model::assignment::{Limits, Suite, TestRunner};
use crate::support::error::{Error, Result};
use crate::support::escape::{first_few, quote};
use crate::support::files::{File, Files};

pub const NAME: &str = "unit";
/// A suite, and how the course's files are shared out.
#[derive(Clone, Default)]
pub struct Plan {
    pub suite: Suite,
    /// The suite's own files.
    pub files: Files,
    /// Files for a student who has none of that name.
    pub given: Files,
}

impl Plan {
    pub fn run(&self, source: &Source, submission: &Files, selection: Option<&[String]>) -> Result<SuiteReport> {
        self.run_with(source, source.solution.as_ref().unwrap_or(&Files::new()), submission, selection)
    }

    pub fn run_with(
        &self,
        source: &Source,
        model: &Files,
        submission: &Files,
        selection: Option<&[String]>,
    ) -> Result<SuiteReport> {
        source.builder.run_suite(&SuiteRun {
            suite: &self.suite,
            files: self.files.clone(),
            submission: submission.clone(),
            supplied: self.given.clone(),
            model,
            required: &[],
            limits: &Limits::default(),
            selection,
        })
    }

    /// Adds the suite's table to `course`, and its files under the folder `home`.
    pub fn add_to(&self, course: &mut Course, name: &str, home: &str) {
        course.files.extend(self.files.iter().map(|(path, file)| (format!("{home}/{path}"), file.clone())));
        let tops: BTreeSet<&str> = self.files.keys().map(|path| path.split('/').next().unwrap_or(path)).collect();
        let files = tops.into_iter().map(|top| format!("{home}/{top}").as_str().into()).collect();
        let mut table = Table::try_from(Suite { files, ..self.suite.clone() }).unwrap_or_default();
        table.retain(|_, value| value.as_array().is_none_or(|values| !values.is_empty()));
        course.set("suite", name, table);
        let mut given = self.given.clone();
        let is_answer = |name: &String, _: &mut File| is_of_a_solution(name, &self.suite.expects);
        let answers: Files = given.extract_if(.., is_answer).collect();
        course.leave_out(&Vec::from_iter(answers.keys()), "it seems to be a solution, so students are not given it");
        course.give(&given);
    }
}

/// A suite that has been run.
pub struct Found {
    pub plan: Plan,
    /// The code that it was run on: the solution, or else the folder's own.
    code: Files,
    pub report: SuiteReport,
    /// Files of tests in another language.
    foreign: Vec<String>,
    /// The student's files from which the tests were taken out.
    split: Vec<String>,
}

/// Finds the suite of the project in the folder `within`, which is empty or ends with a slash. `wanted` is the runner
/// that a command names.
pub fn find(source: &Source, within: &str, wanted: Option<TestRunner>) -> Result<Option<Found>> {
    let mut sources = source.folder.sources()?;
    sources.retain(|name, _| name.starts_with(within));
    let mut holders = holders(&sources);
    holders.extend(pytest_settings::files_of_tests(&source.folder, &sources));
    let runs_it = |runner| move |(name, file): &(&String, &File)| runner_of(name, file) == Some(runner);
    let runners = [TestRunner::Catch2, TestRunner::Googletest, TestRunner::Junit, TestRunner::Unittest];
    let family = wanted.map(|runner| if runner == TestRunner::Pytest { TestRunner::Unittest } else { runner });
    let most_used = || runners.into_iter().max_by_key(|runner| holders.iter().filter(runs_it(*runner)).count());
    let Some(mut runner) = family.or_else(most_used) else { return Ok(None) };
    let (own, foreign): (Vec<_>, Vec<_>) = holders.iter().partition(runs_it(runner));
    let holders: Files = own.into_iter().map(|(name, file)| (name.clone(), file.clone())).collect();
    if holders.is_empty() {
        return Ok(None);
    }
    let is_for_pytest = wanted == Some(TestRunner::Pytest)
        || holders.values().any(needs_pytest)
        || wanted.is_none()
            && pytest_settings::choose_tests(&source.folder)
            && !sources.values().any(starts_gradescope);
    if runner == TestRunner::Unittest && is_for_pytest {
        runner = TestRunner::Pytest;
    }
    let mut files = suite_files(source, &sources, &holders)?;
    let handed_in = gradescope::script(&source.folder)?.handed_in;
    files.retain(|name, _| !handed_in.contains(name));
    let suite = Suite { runner: Some(runner), ..Suite::default() };
    let split = embedded::split(source, &suite, &holders, &mut files)?;
    let family = |name: &str| {
        if names::is_header(name) { Some(Language::Cpp) } else { Language::of(name) }
            .map(|it| if it == Language::C { Language::Cpp } else { it })
    };
    let mut others = sources;
    others.retain(|name, file| {
        let is_tested = holders.keys().any(|holder| family(holder) == family(name));
        is_tested && !files.contains_key(name) && !starts_gradescope(file) && !foreign.iter().any(|(it, _)| *it == name)
    });
    let given = data_of(source, others.values().chain(source.solution.iter().flat_map(Files::values)), &files)?;
    // Several projects of one repository may have classes of one name.
    let of_project = others.keys().filter(|name| !within.is_empty() && name.ends_with(".java"));
    let expects = handed_in.iter().chain(&split).chain(of_project).cloned().collect();
    let plan = Plan { suite: Suite { expects, ..suite }, files, given };
    let (plan, code, report) = match &source.solution {
        Some(solution) => try_solution(source, plan, solution, &others)?,
        None => try_own_code(source, plan, others)?,
    };
    let failures = report.tests.iter().filter_map(|test| match &test.outcome {
        Outcome::Failed(why) => Some(why),
        _ => None,
    });
    let reasons = failures.chain(report.broken.iter().map(|(_, why)| why)).cloned();
    let reasons: Vec<String> = reasons.chain(report.missing.iter().map(|it| format!("No module named {it}"))).collect();
    let library = reasons.iter().find_map(|why| libraries::lacking(&source.folder, why));
    if let Some(lacks) =
        report.lacks.clone().or(library.map(|name| format!("they need {name}, which is not installed")))
    {
        return Err(Error::input(format!("the tests in {} cannot be run here: {lacks}", source.folder.root.display()))
            .help(libraries::how_to_install(&source.folder)));
    }
    let foreign = foreign.into_iter().map(|(name, _)| name.clone()).collect();
    Ok(Some(Found { plan, code, report, foreign, split }))
}

impl Found {
    fn counts(&self, test: &Test, has_solution: bool) -> bool {
        match test.outcome {
            Outcome::Disabled | Outcome::ExpectedFailure => false,
            Outcome::Skipped => !has_solution,
            _ => true,
        }
    }

    /// The tests that earn points, one for each entry of the runner's listing.
    pub fn tests(&self, source: &Source) -> Vec<&Test> {
        let mut seen = BTreeSet::new();
        let counted = self.report.tests.iter().filter(|test| self.counts(test, source.solution.is_some()));
        counted.filter(|test| seen.insert((&test.class, &test.listed))).collect()
    }

    /// The tests that `runner` selects with these arguments. `None` if one of them is not in the suite's own run, as
    /// where an argument overrides a filter of pytest's settings.
    pub fn selected(&self, source: &Source, runner: TestRunner, arguments: &[String]) -> Result<Option<Vec<&Test>>> {
        let plan = Plan { suite: Suite { runner: Some(runner), ..self.plan.suite.clone() }, ..self.plan.clone() };
        let moved = |argument: &String| {
            let to_tests = |name: &String| {
                let module = |path: &str| path.trim_end_matches(".py").replace('/', ".");
                let tests = embedded::path_of_tests(name);
                let as_module =
                    argument.strip_prefix(&module(name)).filter(|rest| rest.is_empty() || rest.starts_with('.'));
                (argument.strip_prefix(name).map(|rest| format!("{tests}{rest}")))
                    .or(as_module.map(|rest| module(&tests) + rest))
            };
            self.split.iter().find_map(to_tests).unwrap_or_else(|| argument.clone())
        };
        let listed = plan.run(source, &self.code, Some(&arguments.iter().map(moved).collect::<Vec<_>>()))?.tests;
        let is_among =
            |test: &Test, all: &[Test]| all.iter().any(|it| (&it.class, &it.listed) == (&test.class, &test.listed));
        let mut tests = self.tests(source);
        tests.retain(|test| is_among(test, &listed));
        // A file that does not load has no tests in the suite's run, and is reported as such.
        let is_whole = !self.report.broken.is_empty() || listed.iter().all(|test| is_among(test, &self.report.tests));
        Ok(is_whole.then_some(tests))
    }

    /// The shortest pattern that names this test and no other.
    pub fn name_of(&self, test: &Test) -> String {
        let class = test.class.replace('$', ".");
        let starts = class.rmatch_indices('.').map(|(at, _)| at + 1).chain([0]).filter(|_| !class.is_empty());
        let prefixes = starts.map(|start| format!("{}.", &class[start..]));
        // GoogleTest's names mean little without their suite's.
        let is_bare = self.plan.suite.runner != Some(TestRunner::Googletest);
        let plain = test.listed.strip_suffix("()").filter(|_| !class.is_empty()).unwrap_or(&test.listed);
        let all: Vec<String> = (is_bare.then(String::new).into_iter().chain(prefixes))
            .flat_map(|prefix| [format!("{prefix}{plain}"), format!("{prefix}{}", test.listed)])
            .collect();
        let is_unique = |pattern: &&String| {
            let named = select(pattern, &self.report.tests);
            !named.is_empty() && named.iter().all(|it| (&it.class, &it.listed) == (&test.class, &test.listed))
        };
        all.iter().find(is_unique).or(all.last()).cloned().unwrap_or_default()
    }

    /// Adds the suite to `course`, and says what of it does not count.
    pub fn add_to(&self, source: &Source, course: &mut Course, name: &str) {
        self.plan.add_to(course, name, &name.replace(NAME, "suite"));
        course.notes.extend((!self.split.is_empty()).then(|| {
            format!(
                "the tests within {} were copied to the suite, so that a student cannot change them",
                first_few(&self.split, 8)
            )
        }));
        let idle = self.report.tests.iter().filter(|test| !self.counts(test, source.solution.is_some()));
        let idle: Vec<String> = idle.map(|test| self.name_of(test)).collect();
        course.leave_out(&idle, "the suite skips it, or expects it to fail");
        if self.plan.suite.runner == Some(TestRunner::Junit) {
            selection::name_build_filters(&source.folder, course);
        }
        course.leave_out(&self.foreign, "its tests are for another runner");
        for (file, why) in &self.report.broken {
            course.faults.push(format!("the tests of `{file}` cannot be loaded: {why}"));
        }
        if source.solution.is_none() {
            let missing = missing_paths(&self.plan, &self.code, &self.report);
            course.notes.extend((!missing.is_empty()).then(|| {
                format!(
                    "the tests need {}, which students must write unless it is a library to install",
                    first_few(&missing, 8)
                )
            }));
        }
    }
}

/// A folder of unit tests, with nothing that says how to run them.
pub(super) fn read(source: &Source) -> Result<Option<Course>> {
    let Some(found) = find(source, "", None)? else { return Ok(None) };
    let runner =
        toml::Value::try_from(found.plan.suite.runner).map_or(String::new(), |it| it.as_str().unwrap_or("").into());
    let mut course = Course { kind: format!("a suite for {runner}"), is_repository: true, ..Course::default() };
    let tests = found.tests(source);
    if tests.is_empty() {
        super::unread::refuse_or_name(source, &mut course)?;
        let why = found.report.why_incomplete().map_or(String::new(), |why| format!("\n{why}"));
        return Err(Error::input(format!("{runner} finds no test to run in {}{why}", source.folder.root.display()))
            .help("see that the tests are switched on, and give `--solution` if they cannot be built without one"));
    }
    found.add_to(source, &mut course, NAME);
    let tests = selection::counted(source, &found, tests, &mut course)?;
    let other_lines = gradescope::script(&source.folder)?.other_lines;
    let other_lines: Vec<String> = other_lines.iter().map(|line| quote(line)).collect();
    course.leave_out(&other_lines, "these lines of run_autograder are not run");
    if !other_lines.is_empty() && source.solution.is_none() && has_failure(&found.report) {
        course.faults.push(
            "the tests may need what run_autograder does; give `--solution` to see whether they can be passed".into(),
        );
    }
    if !weights::add_items(source, &found, &tests, &mut course)? {
        let names = tests.iter().map(|test| found.name_of(test)).collect();
        course.items.push(Item {
            id: "tests".into(),
            title: "The tests".into(),
            settings: keys(NAME, names),
            ..Item::default()
        });
    }
    let is_unused = |name: &&String| !found.plan.files.contains_key(*name) && !found.plan.given.contains_key(*name);
    let unused: Vec<&String> = source.folder.names.iter().filter(is_unused).collect();
    course.leave_out(&unused, "no test is in it; if the tests need it, add it to the suite's `files`");
    Ok(Some(course))
}

/// The keys of an item that shares its points among these tests.
pub fn keys(suite: &str, tests: Vec<String>) -> Table {
    Table::from_iter([("suite".into(), suite.into()), ("tests".into(), tests.into())])
}
