//! Finds a suite of unit tests, and asks its runner what the tests are.

use std::collections::BTreeSet;

use toml::Table;

use super::folder::mentions;
use super::{Course, Folder, Item, Source, embedded, gradescope, libraries, weights};
use crate::build::outside::recognise::{holds_tests, is_in_test_folder, is_named_as_test, python_imports};
use crate::build::outside::{Outcome, SuiteReport, SuiteRun, Test, select};
use crate::build::{Language, names};
use crate::model::assignment::{Limits, Suite, TestRunner};
use crate::support::error::{Error, Result};
use crate::support::escape::{first_few, quote};
use crate::support::files::{File, Files};

pub const NAME: &str = "unit";
const OF_FRAMEWORK: [&str; 5] =
    ["conftest.py", "pytest.ini", "catch.hpp", "catch_amalgamated.hpp", "catch_amalgamated.cpp"];
const SHARED_SETTINGS: [&str; 3] = ["pyproject.toml", "setup.cfg", "tox.ini"];
/// A test that names such a file checks what the student wrote in it.
const DOCUMENTS: [&str; 6] = ["md", "pdf", "ipynb", "html", "sql", "rst"];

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
        course.give(&self.given);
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
    let holders = holders(&sources);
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
    if runner == TestRunner::Unittest && (wanted == Some(TestRunner::Pytest) || holders.values().any(needs_pytest)) {
        runner = TestRunner::Pytest;
    }
    let mut files = suite_files(source, &sources, &holders)?;
    let handed_in = gradescope::script(&source.folder)?.handed_in;
    files.retain(|name, _| !handed_in.contains(name));
    let suite = Suite { runner: Some(runner), ..Suite::default() };
    let split = split_embedded(source, &suite, &holders, &mut files)?;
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
            .help("install it, or put its jar among the tests, then run again"));
    }
    let foreign = foreign.into_iter().map(|(name, _)| name.clone()).collect();
    Ok(Some(Found { plan, code, report, foreign, split }))
}

/// Where a Python file holds both the student's code and its tests, puts only the tests in `files`. Such a file is
/// known by its tests needing nothing else. Returns the names of these files.
fn split_embedded(source: &Source, suite: &Suite, holders: &Files, files: &mut Files) -> Result<Vec<String>> {
    let may_be_program = |(name, file): &(&String, &File)| {
        let runs_another =
            ["subprocess", "os.system", "runpy", "importlib", "exec("].iter().any(|it| file.text().contains(it));
        name.ends_with(".py") && !is_named_as_test(name) && !is_in_test_folder(name) && !runs_another
    };
    let mut split = Vec::new();
    for (name, file) in holders.iter().filter(may_be_program) {
        let alone =
            Plan { suite: suite.clone(), files: Files::from([(name.clone(), file.clone())]), given: Files::new() };
        let missing = alone.run_with(source, &Files::new(), &Files::new(), None)?.missing;
        let is_library =
            |module: &String| libraries::lacking(&source.folder, &format!("No module named {module}")).is_some();
        if let Some(tests) = embedded::tests_of(name, file).filter(|_| missing.iter().all(is_library)) {
            files.remove(name);
            files.insert(embedded::path_of_tests(name), tests);
            split.push(name.clone());
        }
    }
    Ok(split)
}

pub fn files_of_tests(folder: &Folder) -> Result<Vec<String>> {
    Ok(holders(&folder.sources()?).into_keys().collect())
}

/// Whether a build file or an autograder's script says that unit tests decide the grade.
pub fn is_graded_by_tests(folder: &Folder) -> Result<bool> {
    let signs = ["pom.xml", "build.gradle", "build.gradle.kts", "run_autograder"];
    Ok(signs.iter().any(|it| folder.called(it).next().is_some()) && !files_of_tests(folder)?.is_empty())
}

/// The files that define tests. A module that they import is no such file, even if it has a function `test_prime`.
fn holders(sources: &Files) -> Files {
    let mut holders = sources.clone();
    holders.retain(|name, file| holds_tests(name, file) && !format!("/{name}").contains("/src/main/"));
    let is_marked = |name: &str| is_named_as_test(name) || is_in_test_folder(name);
    let imported: Vec<String> = holders.iter().flat_map(|(name, file)| python_imports(name, file)).collect();
    let has_marked = holders.keys().any(|name| is_marked(name));
    holders.retain(|name, file| {
        let is_imported = imported.iter().any(|path| names::ends_with(name, path));
        let may_be_program = has_marked && name.ends_with(".py") && !file.text().contains("TestCase");
        is_marked(name) || !is_imported && !may_be_program
    });
    holders
}

fn runner_of(name: &str, file: &File) -> Option<TestRunner> {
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

fn needs_pytest(file: &File) -> bool {
    let text = file.text();
    let is_plain_test =
        |line: &str| line.starts_with("def test") || line.starts_with("class Test") && !line.contains('(');
    text.contains("import pytest")
        || !text.contains("unittest") && !text.contains("TestCase") && !text.contains("self.assert")
        || text.lines().any(is_plain_test)
}

fn starts_gradescope(file: &File) -> bool {
    let text = file.text();
    text.contains("JSONTestRunner") && !text.contains("def test")
        || text.contains("JUnitCore") && !text.contains("@Test")
}

/// The outermost folder of a path that is named as one of tests: `src/test/` of `src/test/java/a/ATest.java`.
pub fn test_folder_of(name: &str) -> Option<&str> {
    name.match_indices('/').map(|(at, _)| &name[..=at]).find(|folder| is_in_test_folder(folder))
}

/// The tests, with their helpers, their settings and their data.
fn suite_files(source: &Source, sources: &Files, holders: &Files) -> Result<Files> {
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

/// The data files that some of `readers` name, or whose folder they name, and that are not `taken`.
pub fn data_of<'a>(source: &Source, readers: impl Iterator<Item = &'a File>, taken: &Files) -> Result<Files> {
    let texts: String = readers.filter(|file| file.bytes.len() < 1 << 20).map(File::text).collect();
    let is_data = |name: &&String| {
        let folder = names::base(names::folder(name).trim_end_matches('/'));
        let is_quoted =
            |start: &str| ["\"", "'", "/"].iter().any(|end| texts.contains(&format!("{start}{folder}{end}")));
        let is_folder_named = !folder.is_empty() && ["\"", "'", "./"].into_iter().any(is_quoted);
        let is_file_named = names::base(name).contains('.') && mentions(&texts, names::base(name));
        let is_other = names::is_source(name) || names::is_litter(name) || names::has_extension(name, &DOCUMENTS);
        !is_other && !taken.contains_key(*name) && (is_file_named || is_folder_named)
    };
    source.folder.files(source.folder.names.iter().filter(is_data))
}

fn passes(report: &SuiteReport) -> usize {
    report.tests.iter().filter(|test| test.outcome == Outcome::Passed).count()
}

fn has_failure(report: &SuiteReport) -> bool {
    let fails = |test: &Test| matches!(test.outcome, Outcome::Failed(_) | Outcome::Unfinished(_) | Outcome::NotRun);
    report.tests.is_empty() || !report.broken.is_empty() || report.tests.iter().any(fails)
}

/// The paths of the Python modules that the tests import and that were not found.
fn missing_paths(report: &SuiteReport) -> Vec<String> {
    report.missing.iter().map(|module| format!("{}.py", module.replace('.', "/"))).collect()
}

/// Each of the solution's sources, at the path of the folder's own file of that name if there is one.
pub fn paths_of(solution: &Files, others: &Files, suite: &Files) -> Vec<String> {
    let is_own = |name: &&String| names::is_source(name) && !suite.keys().any(|test| names::ends_with(test, name));
    let path = |name: &String| {
        let namesakes = others.keys().filter(|other| names::same_base(other, name));
        let likeliest =
            namesakes.min_by_key(|it| (!names::ends_with(it, name), it.contains("solution"), names::depth(it)));
        likeliest.filter(|_| !others.contains_key(name)).unwrap_or(name).clone()
    };
    solution.keys().filter(is_own).filter(|name| !name.ends_with(".java")).map(path).collect()
}

/// Finds out what the solution's files are to be called, and which of the folder's `others` it needs beside it.
fn try_solution(source: &Source, plan: Plan, solution: &Files, others: &Files) -> Result<(Plan, Files, SuiteReport)> {
    let mut best = (plan.run(source, solution, None)?, plan);
    let mut consider = |change: &dyn Fn(&mut Plan, &SuiteReport)| -> Result<()> {
        let mut plan = best.1.clone();
        change(&mut plan, &best.0);
        let is_new =
            (&plan.suite.expects, &plan.files, &plan.given) != (&best.1.suite.expects, &best.1.files, &best.1.given);
        if is_new && has_failure(&best.0) {
            let report = plan.run(source, solution, None)?;
            if passes(&report) > passes(&best.0) {
                best = (report, plan);
            }
        }
        Ok(())
    };
    let own_texts: String =
        solution.iter().filter(|(name, _)| names::is_source(name)).map(|(_, it)| it.text()).collect();
    let add_others = |plan: &mut Plan| {
        let is_solved = |name: &str| solution.keys().chain(&plan.suite.expects).any(|own| names::same_base(own, name));
        for (name, file) in others.iter().filter(|(name, _)| !is_solved(name)) {
            // What only the tests use is a helper of theirs. What the solution uses too, a student may have changed.
            let is_beside_tests = plan.files.keys().any(|test| names::distance(test, name) == 0);
            let is_used = plan.files.values().any(|test| mentions(&test.text(), names::stem(name)));
            let is_helper = is_beside_tests && is_used && !mentions(&own_texts, names::stem(name));
            if is_helper { &mut plan.files } else { &mut plan.given }.insert(name.clone(), file.clone());
        }
    };
    consider(&|plan, _| plan.suite.expects = paths_of(solution, others, &plan.files))?;
    // A solution in one file may have any name.
    let is_one_file = solution.keys().filter(|name| names::is_source(name)).count() == 1;
    for with_others in [false, true].into_iter().filter(|_| is_one_file) {
        consider(&|plan, report| {
            let missing = missing_paths(report);
            let is_wanted = |name: &&String| match missing.is_empty() {
                true => {
                    !name.ends_with(".java") && plan.files.values().any(|it| mentions(&it.text(), names::base(name)))
                }
                false => missing.iter().any(|path| names::ends_with(name, path)),
            };
            let absent = missing.iter().find(|path| !others.keys().any(|name| names::ends_with(name, path)));
            let is_alike = |name: &&String| solution.keys().any(|own| names::is_header(own) == names::is_header(name));
            let Some(path) = absent.or(others.keys().filter(is_alike).find(is_wanted)) else { return };
            if !solution.keys().any(|own| plan.files.values().any(|it| mentions(&it.text(), names::stem(own)))) {
                plan.suite.expects = vec![path.clone()];
            }
            if with_others {
                add_others(plan);
            }
        })?;
    }
    consider(&|plan, _| {
        if plan.suite.expects.is_empty() {
            plan.suite.expects = paths_of(solution, others, &plan.files);
        }
        add_others(plan);
    })?;
    Ok((best.1, solution.clone(), best.0))
}

/// Without a solution, the folder's own code serves to list the tests. It may be a starter, or be absent.
fn try_own_code(source: &Source, mut plan: Plan, own: Files) -> Result<(Plan, Files, SuiteReport)> {
    let report = plan.run(source, &own, None)?;
    let texts: String = plan.files.values().map(File::text).collect();
    let is_tested = |name: &&String| {
        !name.ends_with(".java") && !name.ends_with("__init__.py") && mentions(&texts, names::stem(name))
    };
    let mut tested: Vec<&String> = own.keys().filter(is_tested).collect();
    // Of a starter and a solution with one name, the tests look at the nearer.
    tested.sort_by_key(|name| (names::doubt(name) == 2 || name.contains("solution"), names::depth(name)));
    let mut seen = BTreeSet::new();
    tested.retain(|name| seen.insert(names::base(name)) || !name.contains("solution") && names::doubt(name) < 2);
    for path in missing_paths(&report).into_iter().chain(tested.into_iter().cloned()) {
        plan.suite.expects.extend((!plan.suite.expects.contains(&path)).then_some(path));
    }
    // Code that passes nothing gives nothing away, and may hold what every student needs.
    if passes(&report) == 0 {
        plan.given.extend(own.clone());
    }
    Ok((plan, own, report))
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

    /// The tests that `runner` selects with these arguments.
    pub fn selected(&self, source: &Source, runner: TestRunner, arguments: &[String]) -> Result<Vec<&Test>> {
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
        let mut tests = self.tests(source);
        tests.retain(|test| listed.iter().any(|it| (&it.class, &it.listed) == (&test.class, &test.listed)));
        Ok(tests)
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
        course.leave_out(&self.foreign, "its tests are for another runner");
        for (file, why) in &self.report.broken {
            course.faults.push(format!("the tests of `{file}` cannot be loaded: {why}"));
        }
        if source.solution.is_none() {
            let missing = missing_paths(&self.report);
            course.notes.extend((!missing.is_empty()).then(|| {
                format!(
                    "the tests import {}, which students must write unless it is a library to install",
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
        super::unread::refuse_or_name(&source.folder, &mut course)?;
        let why = found.report.why_incomplete().map_or(String::new(), |why| format!("\n{why}"));
        return Err(Error::input(format!("{runner} finds no test to run in {}{why}", source.folder.root.display()))
            .help("see that the tests are switched on, and give `--solution` if they cannot be built without one"));
    }
    found.add_to(source, &mut course, NAME);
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
