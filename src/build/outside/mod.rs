//! Runs a course's own test suite, or a linter, on a submission. The run is confined, and the course's files override
//! the student's.
//!
//! [`layout`] lays out the files. Each test runner has a folder, and each linter a file in [`linter`].

mod gradescope;
mod journal;
mod junit;
mod junit_xml;
mod layout;
mod linter;
mod native;
mod order;
mod python;
pub mod recognise;
mod report;
mod rewrite;
mod shell;

pub use self::gradescope::ENTRY as GRADESCOPE_ENTRY;
use self::layout::{CourseFiles, Layout};
pub use self::linter::{LintReport, Remark};
use self::order::Order;
pub use self::python::is_library as is_python_library;
pub use self::report::{Outcome, SuiteReport, Test, select};
use super::given::{self, Merged};
use super::{Builder, names};
use crate::model::assignment::{Assignment, Limits, Name, Suite, TestRunner};
use crate::support::error::Result;
use crate::support::files::{self, Files};

/// One run of a suite.
pub struct SuiteRun<'a> {
    pub suite: &'a Suite,
    /// The suite's own files.
    pub files: Files,
    pub submission: Files,
    /// Files that stand in for those which the student lacks.
    pub supplied: Files,
    /// The model solution, or nothing.
    pub model: &'a Files,
    /// The paths that the assignment requires of a submission.
    pub required: &'a [String],
    pub limits: &'a Limits,
    /// If this is set, the runner gets these arguments, and only lists the tests that they select. The JUnit and shell
    /// runners do not support it.
    pub selection: Option<&'a [String]>,
}

impl<'a> SuiteRun<'a> {
    /// The run of an assignment's suite on a submission.
    pub fn of(assignment: &'a Assignment, suite: &'a Suite, submission: &Files, model: &'a Files) -> Result<Self> {
        let (build, files) = (&assignment.build, files_of(assignment, &suite.files)?);
        let unsupplied = crate::model::assignment::BuildSettings { supply: Vec::new(), ..build.clone() };
        let submission = Merged::new(submission, &unsupplied, &assignment.root)?.files;
        let supplied = given::read(&build.supply, &assignment.root)?;
        let (required, limits) = (&build.require, &assignment.limits);
        Ok(Self { suite, files, submission, supplied, model, required, limits, selection: None })
    }

    /// The paths at which the tests look for a student's sources and for the required files.
    pub fn expected_paths(&self) -> Vec<String> {
        let mut paths = CourseFiles::of(self).expected;
        paths.retain(|path| names::is_source(path) || self.required.contains(path));
        paths
    }
}

/// The files that a suite's or a linter's table names, each under its own name.
pub fn files_of(assignment: &Assignment, paths: &[Name]) -> Result<Files> {
    let mut all = Files::new();
    for path in paths.iter().map(|path| assignment.path(path)) {
        let folder =
            path.file_name().filter(|_| path.is_dir()).map_or(String::new(), |name| format!("{}/", name.display()));
        let own = files::read(&path)?.into_iter().filter(|(name, _)| !name.contains("__pycache__"));
        all.extend(own.map(|(name, file)| (format!("{folder}{name}"), file)));
    }
    Ok(all)
}

impl Builder {
    pub fn run_suite(&self, run: &SuiteRun<'_>) -> Result<SuiteReport> {
        let layout = match run.suite.runner {
            // The student's files have a folder of their own, so none of them competes with a file of the autograder.
            Some(TestRunner::Gradescope) => {
                let (submission, supplied) = (run.submission.clone(), run.supplied.clone());
                Layout::new(&SuiteRun { files: Files::new(), submission, supplied, ..*run })
            }
            _ => Layout::new(run),
        };
        let report = match run.suite.runner {
            Some(TestRunner::Pytest) => python::run(self, run, &layout, "pytest")?,
            Some(TestRunner::Unittest) => python::run(self, run, &layout, "unittest")?,
            Some(TestRunner::Junit) => junit::run(self, run, &layout)?,
            Some(TestRunner::Googletest) => native::run(self, run, &layout, "googletest")?,
            Some(TestRunner::Catch2) => native::run(self, run, &layout, "catch2")?,
            Some(TestRunner::Shell) => shell::run(self, run, &layout)?,
            Some(TestRunner::Gradescope) => gradescope::run(self, run, &layout)?,
            None => {
                let order = Order::new(run.suite.command.clone().unwrap_or_default(), layout.files());
                let reported = self.run_order(order.with_args(&run.suite.args).with_limits(run.limits))?;
                let tests = reported.reports.iter().filter_map(|report| junit_xml::read(report)).flatten().collect();
                SuiteReport { tests, ..SuiteReport::default() }.of_run(reported)
            }
        };
        let has_own_code = layout.student.keys().any(|name| names::is_source(name));
        Ok(SuiteReport { hidden: layout.hidden.into_keys().collect(), has_own_code, ..report })
    }
}
