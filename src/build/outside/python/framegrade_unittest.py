"""Runs tests with unittest."""

from __future__ import annotations

import importlib
import importlib.util
import os
import sys
import types
import unittest
from collections.abc import Iterator
from typing import Any

import framegrade_gradescope as gradescope
import framegrade_journal as journal
from framegrade_imports import Imports, Leniency, StandIn, absent_in

# Starts the reason of a skip that depends on no condition.
ALWAYS = "always: "


def skip_always(reason: Any) -> Any:
    """Stands for `unittest.skip`, which `skipIf` could not be told from otherwise."""
    skip = unittest.case.skip
    return skip(ALWAYS)(reason) if callable(reason) else skip(f"{ALWAYS}{reason}")


def name_of(test: unittest.TestCase) -> tuple[str, str]:
    holder, name = plain_name_of(test)
    return holder, name + vars(test).get("framegrade_suffix", "")


def plain_name_of(test: unittest.TestCase) -> tuple[str, str]:
    file = getattr(sys.modules.get(type(test).__module__), "__file__", None) or ""
    holder, _, name = test.id().rpartition(".")
    if os.path.abspath(file).startswith(journal.HERE + os.sep):
        return f"{journal.dotted(journal.relative(file))}.{name_of_class(type(test))}", test._testMethodName
    return holder, name


def name_of_class(kind: type) -> str:
    """A class that a function makes has the name under which its module holds it."""
    held = [name for name, value in vars(sys.modules[kind.__module__]).items() if value is kind]
    return kind.__qualname__ if kind.__qualname__ in held or not held else held[0]


def number_namesakes(tests: list[unittest.TestCase]) -> None:
    """Tells apart different tests of one name, as `load_tests` makes with a parameter for each.

    A test that is only loaded twice, since another file imports its class, stays one test.
    """
    usual = {*vars(unittest.TestCase()), "_asyncioTestContext"}
    groups: dict[object, dict[object, list[unittest.TestCase]]] = {}
    for test in tests:
        state = tuple((key, id(value)) for key, value in vars(test).items() if key not in usual)
        namesakes = groups.setdefault((plain_name_of(test), type(test).__module__), {})
        namesakes.setdefault((type(test), state), []).append(test)
    for namesakes in groups.values():
        for number, copies in enumerate(namesakes.values() if len(namesakes) > 1 else []):
            for test in copies:
                vars(test)["framegrade_suffix"] = f"[{number}]"


def method_of(test: object) -> Any:
    return getattr(test, getattr(test, "_testMethodName", ""), None)


class Report(unittest.TestResult):
    """Writes the results to the journal."""

    def __init__(self, tests: list[unittest.TestCase]) -> None:
        super().__init__()
        self.tests = tests
        self.waiting = list(tests)

    def add(self, test: object, kind: str, why: str = "") -> None:
        if isinstance(test, unittest.TestCase):
            journal.write(kind, *name_of(getattr(test, "test_case", test)), gradescope.shown(method_of(test), why))
            return
        # What failed is a fixture, such as `setUpClass (test_lab.TestAdd)`, and the tests below it do not run.
        fixture, _, place = str(test).rstrip(")").partition(" (")
        for other in self.waiting if fixture.startswith("setUp") else []:
            if other.id().startswith(f"{place}."):
                journal.write(kind, *name_of(other), why)
                journal.write("ended", *name_of(other))

    def startTest(self, test: unittest.TestCase) -> None:
        journal.write("started", *name_of(test))
        journal.start_timer()
        if why := absent_in(method_of(test)):
            self.add(test, "failed", why)

    def stopTest(self, test: unittest.TestCase) -> None:
        # The next class's fixture has a time of its own.
        journal.start_timer()
        journal.write("ended", *name_of(test))
        self.waiting = [other for other in self.waiting if other is not test]

    def addSuccess(self, test: unittest.TestCase) -> None:
        self.add(test, "passed")

    def addExpectedFailure(self, test: unittest.TestCase, err: Any) -> None:
        self.add(test, "expected-failure")

    def addUnexpectedSuccess(self, test: unittest.TestCase) -> None:
        self.add(test, "failed", "it was expected to fail")

    def addSkip(self, test: unittest.TestCase, reason: str) -> None:
        self.add(test, "disabled" if reason.startswith(ALWAYS) else "skipped")

    def addError(self, test: unittest.TestCase, err: Any) -> None:
        why = journal.describe(err[1])
        self.add(test, "failed", why)
        # An assertion in `tearDownClass` checks the tests before it. Any other error there only fails to clean up.
        fixture, _, place = str(test).rstrip(")").partition(" (")
        is_tear_down = not isinstance(test, unittest.TestCase) and fixture.startswith("tearDown")
        if is_tear_down and isinstance(err[1], AssertionError):
            for other in self.tests:
                if other.id().startswith(f"{place}."):
                    self.add(other, "failed", why)

    def addFailure(self, test: unittest.TestCase, err: Any) -> None:
        self.addError(test, err)

    def addSubTest(self, test: unittest.TestCase, subtest: object, err: Any) -> None:
        if err:
            self.addError(test, err)


def each_of(tests: Any) -> Iterator[unittest.TestCase]:
    if isinstance(tests, unittest.TestSuite):
        for inner in tests:
            yield from each_of(inner)
    else:
        yield tests


def import_file(file: str) -> types.ModuleType:
    """Imports a file as a part of its package. The modules beside it can also be imported by their bare names."""
    folder = root = os.path.abspath(os.path.dirname(file))
    while root != journal.HERE and os.path.isfile(os.path.join(root, "__init__.py")):
        root = os.path.dirname(root)
    sys.path.insert(0, root)
    sys.path.append(folder)
    if root != folder:
        return importlib.import_module(journal.dotted(os.path.relpath(file, root)))
    spec = importlib.util.spec_from_file_location(journal.dotted(file), os.path.abspath(file))
    assert spec and spec.loader
    module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def load_files(imports: Imports) -> list[unittest.TestCase] | None:
    tests: list[unittest.TestCase] = []
    is_whole = True
    for file in os.environ["FRAMEGRADE_TESTS"].splitlines():
        if imports.leniency_of(file) != Leniency.GIVEN_UP:
            journal.start_loading(imports, file)
            try:
                tests.extend(each_of(unittest.defaultTestLoader.loadTestsFromModule(import_file(file))))
            except BaseException as error:  # noqa: BLE001
                journal.write("unloaded", file, "", journal.describe(error))
                is_whole = False
    return tests if is_whole else None


def select(arguments: list[str]) -> list[unittest.TestCase] | None:
    """The tests that `python -m unittest ARGUMENTS` would run."""
    tests: list[unittest.TestCase] = []

    class Collector:
        def run(self, test: Any) -> unittest.TestResult:
            tests.extend(each_of(test))
            return unittest.TestResult()

    loader = unittest.TestLoader()
    sys.path.extend(os.path.abspath(os.path.dirname(file)) for file in os.environ["FRAMEGRADE_TESTS"].splitlines())
    unittest.main(None, argv=["unittest", *arguments], testRunner=Collector(), testLoader=loader, exit=False)
    for error in loader.errors[:1]:
        journal.write("unloaded", "", "", str(error).strip().splitlines()[-1])
    return None if loader.errors else tests


def run(arguments: list[str], imports: Imports) -> None:
    vars(unittest)["skip"] = skip_always
    loaded = select(arguments) if journal.LISTS_ONLY else load_files(imports)
    journal.end_loading(imports)
    if loaded is None:
        return
    number_namesakes(loaded)
    ended = journal.ended_tests()
    tests = [test for name, test in {name_of(test): test for test in loaded}.items() if name not in ended]
    for test in tests:
        journal.write("listed", *name_of(test))
        gradescope.describe(method_of(test), *name_of(test))
    if not journal.LISTS_ONLY:
        StandIn.is_testing = True
        journal.start_timer()
        unittest.TestSuite(tests).run(Report(tests))
        journal.stop_timer()
    journal.write("finished")
