//! Lets a test say that this machine lacks what it needs.

use std::io::Write;

/// Returns `is_there`. If that is false, the test cannot check all that it is meant to, and must not seem to have.
///
/// So this reports a skip, even though the test harness holds back what passing tests print. In CI it fails the test.
///
/// # Panics
///
/// If `is_there` is false and the variable `CI` is set.
#[track_caller]
pub fn can_run(is_there: bool, needed: &str) -> bool {
    if !is_there {
        let test = std::thread::current().name().unwrap_or("a test").to_owned();
        let is_ci = std::env::var_os("CI").is_some_and(|value| !value.is_empty() && value != "false");
        assert!(!is_ci, "{test} needs {needed}, and in CI no test may be skipped");
        let _ = writeln!(std::io::stderr(), "SKIPPED: {test} needs {needed}");
    }
    is_there
}
