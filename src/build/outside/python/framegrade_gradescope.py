"""What tests that were written for Gradescope import, so that they run without its package."""

from __future__ import annotations

import functools
import os
import sys
import types
from collections.abc import Callable
from typing import Any

import framegrade_journal as journal

Decorator = Callable[[Any], Any]


def marker(attribute: str) -> Callable[..., Decorator]:
    """A decorator, such as `@weight(2)`, that only notes its argument."""

    def with_value(value: Any = True, *_: Any) -> Decorator:
        def mark(test: Any) -> Any:
            setattr(test, attribute, value)
            return test

        return mark

    return with_value


def partial_credit(weight: float) -> Decorator:
    """The test passes only if it gives itself its whole weight."""

    def decorate(test: Any) -> Any:
        @functools.wraps(test)
        def run(*arguments: Any, **named: Any) -> None:
            scores = [weight]
            test(*arguments, set_score=scores.append, **named)
            if scores[-1] < weight:
                raise AssertionError(f"it earned {scores[-1]:g} of {weight:g}")

        return marker("__partial__")()(marker("__weight__")(weight)(run))

    return decorate


def leaderboard(*_: Any, **__: Any) -> Decorator:
    def decorate(test: Any) -> Any:
        @functools.wraps(test)
        def run(*arguments: Any, **named: Any) -> None:
            test(*arguments, set_leaderboard_value=lambda _: None, **named)

        return run

    return decorate


def check_submitted_files(paths: list[str], base: str = journal.HERE) -> list[str]:
    return [path for path in paths if not os.path.isfile(os.path.join(base, path))]


def describe(test: Any, holder: str, name: str) -> None:
    """Notes what a test's decorators say of its points."""
    for kind in ("weight", "visibility", "partial"):
        if hasattr(test, f"__{kind}__"):
            journal.write(kind, holder, name, getattr(test, f"__{kind}__"))


def shown(test: Any, why: str) -> str:
    """What a student may read of a failure."""
    message = getattr(test, "__hide_errors__", None)
    return why if message is None else message if isinstance(message, str) else "the reason is not shown"


def install() -> None:
    decorators = {name: marker(f"__{name}__") for name in ("weight", "number", "visibility", "tags", "hide_errors")}
    contents: dict[str, dict[str, Any]] = {
        "gradescope_utils": {},
        "gradescope_utils.autograder_utils": {},
        "gradescope_utils.autograder_utils.decorators": {
            **decorators,
            "partial_credit": partial_credit,
            "leaderboard": leaderboard,
        },
        "gradescope_utils.autograder_utils.files": {
            "check_submitted_files": check_submitted_files,
            "SUBMISSION_BASE": journal.HERE,
        },
        "gradescope_utils.autograder_utils.json_test_runner": {"JSONTestRunner": None},
    }
    for name, content in contents.items():
        module = sys.modules[name] = types.ModuleType(name)
        vars(module).update(content)
        package, _, last = name.rpartition(".")
        if package:
            setattr(sys.modules[package], last, module)
