//! JUnit XML: a suite for each submission, a test case for each item.

use quick_junit::{NonSuccessKind, Report, TestCase, TestCaseStatus, TestSuite};

use super::{ExportJob, StudentView};
use crate::model::results::{ItemScore, Status};
use crate::support::error::{Context, Result};
use crate::support::escape;

pub(super) fn report(job: &ExportJob) -> Result<Vec<u8>> {
    let mut report = Report::new(escape::line(&job.results.assignment));
    report.add_test_suites(job.results.submissions.iter().map(|submission| suite(&job.full(submission))));
    report.to_string().map(String::into_bytes).doing("write the XML")
}

fn suite(view: &StudentView) -> TestSuite {
    let result = &view.detail.result;
    let mut suite = TestSuite::new(escape::line(&result.id));
    suite.add_property(("status", result.status.name()));
    if let Some(score) = view.score {
        suite.add_property(("score", score.to_string().as_str()));
        suite.add_property(("max_score", view.results.max_score.to_string().as_str()));
    }
    // A submission without items still needs a test case to carry its status.
    let whole = [ItemScore { id: "submission".into(), score: view.score, max_score: view.results.max_score }];
    for item in if view.items().is_empty() { &whole } else { view.items() } {
        let mut case = TestCase::new(escape::line(&item.id), status(view, item));
        case.set_classname(escape::line(&format!("{}.{}", result.id, view.results.assignment)));
        suite.add_test_case(case);
    }
    let overview = view.overview();
    if !overview.is_empty() {
        suite.set_system_out(overview);
    }
    suite
}

/// A student's mistake is a `failure`, and a fault of the grader an `error`.
fn status(view: &StudentView, item: &ItemScore) -> TestCaseStatus {
    let (mut status, message) = match (view.score.and(item.score), view.detail.result.status) {
        (None, Status::NeedsReview) => (TestCaseStatus::skipped(), view.status().unwrap_or_default()),
        (None, _) => (TestCaseStatus::non_success(NonSuccessKind::Error), super::student_view::NO_SCORE.into()),
        _ if view.awaits_a_person(item) => (TestCaseStatus::skipped(), "A person grades this item.".into()),
        _ if view.passed(item) => return TestCaseStatus::success(),
        (Some(score), _) => {
            let mut failure = TestCaseStatus::non_success(NonSuccessKind::Failure);
            failure.set_description(view.feedback(item));
            (failure, format!("{}: {score} of {}", view.title(item), item.max_score))
        }
    };
    status.set_message(message);
    status
}
