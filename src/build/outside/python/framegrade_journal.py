"""Writes what happens in a run of Python tests, an event a line, and times each test. See journal.rs."""

from __future__ import annotations

import os
import signal
from types import FrameType
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from framegrade_imports import Imports

SECONDS = float(os.environ["FRAMEGRADE_SECONDS"])
# The tests are only listed, and the arguments select among them.
LISTS_ONLY = bool(os.environ.get("FRAMEGRADE_LISTS_ONLY"))
HERE = os.getcwd()
PATH = os.path.join(HERE, ".framegrade", "out", "journal")
os.makedirs(os.path.dirname(PATH), exist_ok=True)
DESCRIPTOR = os.open(PATH, os.O_WRONLY | os.O_APPEND | os.O_CREAT, 0o644)


class OutOfTime(BaseException):
    """Not an `Exception`, so that little catches it."""


def write(kind: str, holder: str = "", name: str = "", detail: object = "") -> None:
    line = "\t".join(map(one_line, (kind, holder, name, str(detail)[:2000])))
    os.write(DESCRIPTOR, f"{line}\n".encode())


def one_line(text: str) -> str:
    return "".join(character if character.isprintable() else " " for character in text)


def events() -> list[list[str]]:
    with open(PATH, encoding="utf-8", errors="replace") as lines:
        return [fields for line in lines if len(fields := line.rstrip("\n").split("\t")) == 4]


def ended_tests() -> set[tuple[str, str]]:
    return {(holder, name) for kind, holder, name, _ in events() if kind == "ended"}


def size() -> int:
    return os.fstat(DESCRIPTOR).st_size


def relative(path: object) -> str:
    return os.path.relpath(str(path), HERE)


def dotted(file: str) -> str:
    """`tests/test_lab.py` gives `tests.test_lab`."""
    return os.path.splitext(file)[0].replace("/", ".")


def describe(error: BaseException | None) -> str:
    if isinstance(error, SystemExit):
        return f"it called exit({'' if error.code is None else repr(error.code)})"
    is_ours = type(error).__module__.startswith("framegrade_")
    return (str(error) if is_ours else f"{type(error).__name__}: {error}").split("\n")[0]


def is_loading_library(frame: FrameType | None) -> bool:
    while frame:
        if frame.f_code.co_name == "<module>" and "site-packages" in frame.f_code.co_filename.replace("dist-", "site-"):
            return True
        frame = frame.f_back
    return False


def stop(number: int, frame: FrameType | None) -> None:
    if number == signal.SIGVTALRM and is_loading_library(frame):
        # A large library takes seconds to load, which is no fault of the student's.
        start_timer()
        return
    if number == signal.SIGUSR1:
        raise OutOfTime("it timed out")
    raise OutOfTime(f"it kept computing for {SECONDS:g} s, as in a loop that never ends")


def start_timer() -> None:
    signal.signal(signal.SIGVTALRM, stop)
    signal.signal(signal.SIGUSR1, stop)
    signal.setitimer(signal.ITIMER_VIRTUAL, SECONDS, 0.5)


def stop_timer() -> None:
    signal.setitimer(signal.ITIMER_VIRTUAL, 0)


def start_loading(imports: Imports, file: str) -> None:
    """`file` is empty for what is loaded before any file of tests, such as `conftest.py`."""
    imports.file = file
    write("loading", file)
    if file:
        start_timer()


def end_loading(imports: Imports) -> None:
    stop_timer()
    imports.file = None
    write("ended")
