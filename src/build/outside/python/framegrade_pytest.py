"""Runs tests with pytest."""

from __future__ import annotations

import os
import sys
import unittest
from collections.abc import Generator
from typing import Any

import framegrade_gradescope as gradescope
import framegrade_journal as journal
import pytest
from framegrade_imports import Imports, Leniency, StandIn, absent_in
from framegrade_unittest import ALWAYS, skip_always

FIXED = ["-q", "--tb=short", "--rootdir=.", "-p", "no:cacheprovider", "--continue-on-collection-errors", "--maxfail=0"]
# Marks with which plugins give a test its points.
WEIGHTS = ("weight", "points", "score", "max_score")


def name_of(item: pytest.Item) -> tuple[str, str]:
    """`tests/test_lab.py::TestAdd::test_small[1]` gives `tests.test_lab.TestAdd` and `test_small[1]`."""
    path, bracket, parameters = item.nodeid.partition("[")
    file, *inner = path.split("::")
    *classes, name = inner or [file]
    return ".".join([journal.dotted(file), *classes]), journal.one_line(name + bracket + parameters)


def reason_of(report: Any) -> str:
    crash = getattr(report.longrepr, "reprcrash", None)
    lines = str(report.longrepr).splitlines() or [""]
    raised = [line[1:].strip() for line in lines if line.startswith("E ")]
    return str(crash.message) if crash else (raised or lines)[-1]


class Plugin:
    """Writes the journal."""

    def __init__(self, imports: Imports) -> None:
        self.imports = imports
        self.is_whole = True

    @pytest.hookimpl(hookwrapper=True)
    def pytest_make_collect_report(self, collector: pytest.Collector) -> Generator[None, Any, None]:
        is_file = isinstance(collector, pytest.Module)
        if is_file and not journal.LISTS_ONLY:
            journal.start_loading(self.imports, journal.relative(collector.path))
        if is_file:
            # Two folders may each have a `test_lab.py`.
            sys.modules.pop(collector.path.stem, None)
        outcome = yield
        if outcome.excinfo or outcome.get_result().failed:
            why = journal.describe(outcome.excinfo[1]) if outcome.excinfo else reason_of(outcome.get_result())
            file = journal.relative(collector.path)
            is_own = file.endswith(".py") and not journal.LISTS_ONLY
            journal.write("unloaded", file if is_own else "", "", why)
            self.is_whole = False

    @pytest.hookimpl(trylast=True)
    def pytest_collection_modifyitems(self, items: list[pytest.Item]) -> None:
        journal.end_loading(self.imports)
        ended = journal.ended_tests()
        items[:] = [item for item in items if self.is_whole and name_of(item) not in ended]
        for item in items:
            journal.write("listed", *name_of(item))
            gradescope.describe(getattr(item, "obj", None), *name_of(item))
            for mark in item.iter_markers():
                if mark.name in WEIGHTS and mark.args:
                    journal.write("weight", *name_of(item), mark.args[0])
        if journal.LISTS_ONLY:
            items.clear()

    @pytest.hookimpl(hookwrapper=True)
    def pytest_runtest_protocol(self, item: pytest.Item) -> Generator[None, Any, None]:
        journal.write("started", *name_of(item))
        yield
        journal.write("ended", *name_of(item))

    @pytest.hookimpl(hookwrapper=True)
    def pytest_runtest_setup(self) -> Generator[None, Any, None]:
        yield from self.timed()

    @pytest.hookimpl(hookwrapper=True)
    def pytest_runtest_call(self) -> Generator[None, Any, None]:
        yield from self.timed()

    def timed(self) -> Generator[None, Any, None]:
        journal.start_timer()
        StandIn.is_testing = True
        yield
        StandIn.is_testing = False
        journal.stop_timer()

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_runtest_makereport(self, item: pytest.Item, call: Any) -> Generator[None, Any, None]:
        report = (yield).get_result()
        test = getattr(item, "obj", None)
        if report.skipped:
            journal.write(kind_of_skip(item, report), *name_of(item))
        elif why := absent_in(test) or report.failed and failure_of(report, call):
            journal.write("failed", *name_of(item), gradescope.shown(test, why))
        elif report.when == "call":
            journal.write("passed", *name_of(item))


def failure_of(report: Any, call: Any) -> str:
    if call.excinfo and not isinstance(call.excinfo.value, (Exception, pytest.fail.Exception)):
        return journal.describe(call.excinfo.value)
    return reason_of(report) or "no reason was given"


def kind_of_skip(item: pytest.Item, report: Any) -> str:
    """Only the test's own marks excuse it. A skip that the student's code asks for does not."""
    if hasattr(report, "wasxfail"):
        expects_failure = getattr(getattr(item, "obj", None), "__unittest_expecting_failure__", False)
        return "expected-failure" if item.get_closest_marker("xfail") or expects_failure else "skipped"
    return "disabled" if item.get_closest_marker("skip") or ALWAYS in str(report.longrepr) else "skipped"


def run(arguments: list[str], imports: Imports) -> None:
    vars(unittest)["skip"] = skip_always
    files = [] if journal.LISTS_ONLY else os.environ["FRAMEGRADE_TESTS"].splitlines()
    left = [file for file in files if imports.leniency_of(file) != Leniency.GIVEN_UP]
    if files and not left:
        journal.write("finished")
        return
    # The course's settings may ask for a plugin that is not installed.
    plainly = ["-o", "addopts="] if imports.leniency_of("") else []
    plugin = Plugin(imports)
    code = pytest.main([*FIXED, *plainly, *arguments, *left], [plugin])
    if code == pytest.ExitCode.USAGE_ERROR and plugin.is_whole:
        journal.write("unloaded", "", "", "pytest could not load its settings, or find what its arguments name")
    elif plugin.is_whole and code not in (pytest.ExitCode.INTERRUPTED, pytest.ExitCode.INTERNAL_ERROR):
        journal.write("finished")
