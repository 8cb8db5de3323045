"""Finds the student's modules for the tests, and stands in for what the tests import and cannot get.

`from lab import add, sub` fails as a whole if `sub` is missing. The file is then loaded again with a stand-in for
`sub`, and only the tests that use it fail.
"""

from __future__ import annotations

import builtins
import enum
import inspect
import os
import sys
import types
from typing import Any

import framegrade_journal as journal

SUITE = set(map(os.path.abspath, os.environ["FRAMEGRADE_SUITE"].splitlines()))
STUDENT = os.environ["FRAMEGRADE_STUDENT"].splitlines()
# Modules of the student's that have the name of one of the suite's, and so were renamed.
RENAMED = os.environ["FRAMEGRADE_RENAMED"].splitlines()
OPERATORS = "eq ne lt le gt ge bool len iter contains getitem setitem add radd sub rsub mul rmul truediv or ror float int"


class Leniency(enum.IntEnum):
    """How a file of tests is loaded. Each failure to load it leads to the next."""

    NONE = 0
    WHAT_FAILS = 1
    ALL_STUDENT_CODE = 2
    GIVEN_UP = 3


class Absent(BaseException):
    """A test used a stand-in. Not an `Exception`, so that a test which expects one does not pass."""


class StandIn:
    """Allows anything while tests are loaded, and nothing while one runs."""

    is_testing = False

    def __init__(self, why: str) -> None:
        self.framegrade_why = why

    def use(self, result: Any) -> Any:
        if StandIn.is_testing:
            raise Absent(self.framegrade_why)
        return result

    def __call__(self, *_: Any, **__: Any) -> Any:
        return self.use(self)

    def __getattr__(self, name: str) -> Any:
        # Runners look at every object of a module for marks of their own.
        if name.startswith(("_", "pytest")):
            raise AttributeError(name)
        return self.use(self)

    def __mro_entries__(self, _: Any) -> tuple[type, ...]:
        return (type("Missing", (), {"__init__": lambda *_, **__: self.use(None)}),)


def add_operator(name: str) -> None:
    def operate(self: StandIn, *_: Any) -> Any:
        plain = {"eq": False, "ne": True, "bool": True, "len": 1, "iter": iter([self]), "float": 0.0, "int": 0}
        return self.use(plain.get(name, self))

    setattr(StandIn, f"__{name}__", operate)


for operator in OPERATORS.split():
    add_operator(operator)


def absent_in(function: Any) -> str | None:
    """Why a test cannot pass, if it names a stand-in. Without this, `assert sub is not None` would."""
    function = inspect.unwrap(getattr(function, "__func__", function))
    known = getattr(function, "__globals__", {})
    codes = [function.__code__] if isinstance(function, types.FunctionType) else []
    for code in codes:
        codes.extend(inner for inner in code.co_consts if isinstance(inner, types.CodeType))
        for name in code.co_names:
            is_unbound = name not in known and not hasattr(builtins, name)
            value = known.get("framegrade_star") if is_unbound else known.get(name)
            if isinstance(value, StandIn):
                return value.framegrade_why
    return None


class Imports:
    """Takes the place of `import`."""

    def __init__(self) -> None:
        self.leniency: dict[str, Leniency] = {}
        # Why each file could not be loaded at first.
        self.reasons: dict[str, str] = {}
        # The file of tests that is being loaded.
        self.file: str | None = None
        self.usual = builtins.__import__
        self.failed: dict[str, StandIn] = {}

    def loosen(self, file: str, why: str) -> Leniency:
        self.reasons.setdefault(file, why)
        self.leniency[file] = Leniency(min(self.leniency_of(file) + 1, Leniency.GIVEN_UP))
        return self.leniency[file]

    def leniency_of(self, file: str | None) -> Leniency:
        return Leniency.NONE if file is None else self.leniency.get(file, Leniency.NONE)

    def install(self) -> None:
        sys.path.insert(0, journal.HERE)
        sys.path.extend(map(os.path.abspath, os.environ["FRAMEGRADE_IMPORT_ROOTS"].splitlines()))
        if RENAMED or self.leniency:
            builtins.__import__ = self.load

    def load(self, name: str, globals: Any = None, locals: Any = None, fromlist: Any = (), level: int = 0) -> Any:
        importer = os.path.abspath((globals or {}).get("__file__") or "/")
        if importer not in SUITE and importer.startswith(journal.HERE + os.sep) and name in RENAMED and level == 0:
            name = f"_own_{name}"
        leniency = self.leniency_of(self.file) if importer in SUITE else Leniency.NONE
        if leniency == Leniency.NONE:
            return self.usual(name, globals, locals, fromlist, level)
        if leniency == Leniency.ALL_STUDENT_CODE and any(map(is_students, [name, *(fromlist or ())])):
            module: Any = StandIn(self.reasons[self.file or ""])
        else:
            module = self.failed[name] if name in self.failed else self.attempt(name, globals, fromlist, level)
        if not fromlist:
            return module
        if "*" in fromlist:
            return types.SimpleNamespace(framegrade_star=module) if isinstance(module, StandIn) else module
        return types.SimpleNamespace(**{wanted: part_of(module, name, wanted) for wanted in fromlist})

    def attempt(self, name: str, globals: Any, fromlist: Any, level: int) -> Any:
        try:
            return self.usual(name, globals, None, fromlist, level)
        except BaseException as error:  # noqa: BLE001
            journal.start_timer()
            stand_in = StandIn(f"`{name}` could not be loaded: {journal.describe(error)}")
            if isinstance(error, ModuleNotFoundError) and f"{name}.".startswith(f"{error.name}."):
                journal.write("missing", "", name)
            # With a list, it may be only one module of a package that fails.
            if not fromlist:
                self.failed[name] = stand_in
            return stand_in


def is_students(module: str) -> bool:
    ends = (f"/{module.replace('.', '/')}.py", f"/{module.replace('.', '/')}/__init__.py")
    return any(f"/{file}".endswith(ends) for file in STUDENT)


def part_of(module: Any, name: str, wanted: str) -> Any:
    if isinstance(module, StandIn):
        return module
    return getattr(module, wanted, StandIn(f"`{name}` has no `{wanted}`"))
