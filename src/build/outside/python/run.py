"""Runs a suite with pytest or unittest, and writes report.xml. A test that computes for too long fails alone."""

from __future__ import annotations

import builtins
import importlib
import os
import signal
import sys
import unittest
from typing import Any
from xml.etree import ElementTree

SECONDS = float(os.environ["FRAMEGRADE_SECONDS"])
NOT_INSTALLED = 127


class OutOfTime(BaseException):
    """Not an `Exception`, so that little catches it."""


def stop(*_: object) -> None:
    raise OutOfTime(f"it kept computing for {SECONDS:g} s, as in a loop that never ends")


def set_timer(seconds: float) -> None:
    signal.setitimer(signal.ITIMER_VIRTUAL, seconds, seconds and 0.5)


class Timer:
    """A plugin for pytest."""

    def pytest_collectstart(self) -> None:
        set_timer(SECONDS)

    def pytest_collection_finish(self) -> None:
        set_timer(0)

    def pytest_runtest_setup(self) -> None:
        set_timer(SECONDS)

    def pytest_runtest_teardown(self) -> None:
        set_timer(0)


class Report(unittest.TestResult):
    """Keeps the results of unittest as JUnit XML."""

    def __init__(self) -> None:
        super().__init__()
        self.root = ElementTree.Element("testsuite")

    def add(self, name: str, kind: str = "", message: str = "") -> None:
        holder, _, last = name.rpartition(".")
        case = ElementTree.SubElement(self.root, "testcase", classname=holder, name=last)
        if kind:
            ElementTree.SubElement(case, kind, message="".join(c if c.isprintable() else " " for c in message))

    def startTest(self, test: unittest.TestCase) -> None:
        set_timer(SECONDS)

    def stopTest(self, test: unittest.TestCase) -> None:
        set_timer(0)

    def addSuccess(self, test: unittest.TestCase) -> None:
        self.add(test.id())

    def addExpectedFailure(self, test: unittest.TestCase, err: object) -> None:
        self.add(test.id())

    def addSkip(self, test: unittest.TestCase, reason: str) -> None:
        self.add(test.id(), "skipped", reason)

    def addError(self, test: unittest.TestCase, err: tuple[object, BaseException | None, object]) -> None:
        self.add(test.id(), "failure", f"{type(err[1]).__name__}: {err[1]}".split("\n")[0])

    def addFailure(self, test: unittest.TestCase, err: tuple[object, BaseException | None, object]) -> None:
        self.addError(test, err)

    def addSubTest(
        self, test: unittest.TestCase, subtest: object, err: tuple[object, BaseException | None, object] | None
    ) -> None:
        if err:
            self.addError(test, err)


def find_student_modules() -> None:
    """Puts the student's folders on the path. Where a module of theirs has the name of one of the suite's, it was
    renamed, and their own code gets it under its old name."""
    sys.path.insert(0, os.getcwd())
    sys.path.extend(map(os.path.abspath, os.environ["FRAMEGRADE_IMPORT_ROOTS"].splitlines()))
    renamed = os.environ["FRAMEGRADE_RENAMED"].splitlines()
    of_suite = set(map(os.path.abspath, os.environ["FRAMEGRADE_SUITE"].splitlines()))
    here, usual = os.getcwd() + os.sep, builtins.__import__

    def redirect(name: str, globals: Any = None, locals: Any = None, fromlist: Any = (), level: int = 0) -> Any:
        importer = (globals or {}).get("__file__") or ""
        if name in renamed and level == 0 and importer.startswith(here) and importer not in of_suite:
            name = f"_own_{name}"
        return usual(name, globals, locals, fromlist, level)

    if renamed:
        builtins.__import__ = redirect


def run_unittest(files: list[str]) -> None:
    report = Report()
    sys.path[:0] = [os.path.abspath(os.path.dirname(file)) for file in files]
    for name in [os.path.basename(file)[: -len(".py")] for file in files]:
        try:
            set_timer(SECONDS)
            tests = unittest.defaultTestLoader.loadTestsFromModule(importlib.import_module(name))
        except BaseException as error:  # noqa: BLE001
            report.add(name, "error", f"{type(error).__name__}: {error}")
        else:
            tests.run(report)
    set_timer(0)
    ElementTree.ElementTree(report.root).write("report.xml", encoding="utf-8")


def run(runner: str, arguments: list[str]) -> None:
    signal.signal(signal.SIGVTALRM, stop)
    files = os.environ["FRAMEGRADE_TESTS"].splitlines()
    if runner == "unittest":
        find_student_modules()
        run_unittest(files)
        return
    try:
        # Before the submission's folder is on the path, so that none of its files can pass for pytest.
        pytest = importlib.import_module("pytest")
    except ImportError:
        print(f"pytest is not installed: run `{sys.executable} -m pip install pytest`")
        sys.exit(NOT_INSTALLED)
    find_student_modules()
    fixed = ["-q", "--tb=short", "--rootdir=.", "-p", "no:cacheprovider", "--continue-on-collection-errors"]
    pytest.main([*fixed, "--junitxml=report.xml", *arguments, *files], [Timer()])


run(sys.argv[1], sys.argv[2:])
