//! Runs a suite with pytest or unittest.

use super::journal;
use super::layout::Layout;
use super::order::Order;
use super::recognise::{holds_tests, is_named_as_test};
use super::{SuiteReport, SuiteRun};
use crate::build::{Builder, names};
use crate::support::error::Result;
use crate::support::files::Files;

const SCRIPTS: [(&str, &str); 6] = [
    ("run.py", include_str!("run.py")),
    ("framegrade_journal.py", include_str!("framegrade_journal.py")),
    ("framegrade_imports.py", include_str!("framegrade_imports.py")),
    ("framegrade_gradescope.py", include_str!("framegrade_gradescope.py")),
    ("framegrade_unittest.py", include_str!("framegrade_unittest.py")),
    ("framegrade_pytest.py", include_str!("framegrade_pytest.py")),
];
/// Well-known libraries. If the tests import one that is absent, that is a fault of the machine, since no student is
/// meant to write it.
const LIBRARIES: &str = "PIL bs4 cv2 django fastapi flask freezegun hypothesis httpx jinja2 matplotlib mock nbformat \
    networkx nose numpy openpyxl pandas parameterized pexpect pydantic pygame pytest requests scipy seaborn selenium \
    sklearn sqlalchemy sympy tensorflow timeout_decorator torch yaml";

/// `runner` is `pytest` or `unittest`.
pub(super) fn run(builder: &Builder, run: &SuiteRun<'_>, layout: &Layout, runner: &str) -> Result<SuiteReport> {
    let modules = |files: &Files| files.keys().filter(|name| name.ends_with(".py")).cloned().collect::<Vec<_>>();
    let mut tests = modules(&layout.suite);
    tests.retain(|name| !["conftest", "__init__"].contains(&names::stem(name)));
    tests.retain(|name| is_named_as_test(name) || holds_tests(name, &layout.suite[name]));
    let order = Order::new(format!("python3 -sBX utf8 .framegrade/run.py {runner} \"$@\""), layout.files())
        .with_ours(&SCRIPTS)
        .with_args(run.selection.unwrap_or(&run.suite.args))
        .with_limits(run.limits)
        .with_list("TESTS", tests)
        .with_list("SUITE", modules(&layout.suite))
        .with_list("STUDENT", modules(&layout.student))
        .with_list("RENAMED", &layout.renamed)
        .with_list("IMPORT_ROOTS", &layout.import_roots)
        .with_list("LISTS_ONLY", run.selection.map(|_| "yes"));
    let mut report = journal::read(builder.run_order(order)?);
    let library = report.missing.iter().find(|module| is_library(module)).cloned();
    if let Some(library) = library {
        report.lacks = Some(format!("the tests import `{library}`, which is not installed for the `python3` on PATH"));
    }
    Ok(report)
}

/// Whether a module, such as `matplotlib.pyplot`, belongs to a well-known library.
pub fn is_library(module: &str) -> bool {
    LIBRARIES.split_whitespace().any(|library| module.split('.').next() == Some(library))
}
