"""Runs a suite with pytest or unittest, and writes the journal.

The tests run in a child process. When a test ends that process, or a file of tests cannot be loaded, another child
goes on with the tests that are left. So a mistake costs only the tests that meet it.
"""

from __future__ import annotations

import importlib
import importlib.util
import os
import random
import signal
import sys
import traceback

import framegrade_journal as journal
from framegrade_imports import Imports, Leniency

NOT_INSTALLED = 127
IDLE_SECONDS = float(os.environ["FRAMEGRADE_IDLE_SECONDS"])


def wait_for(child: int) -> str:
    """Waits for a child, and says how it ended. One that makes no progress is interrupted, and then killed."""
    size, warnings = -1, 0

    def look(*_: object) -> None:
        nonlocal size, warnings
        warnings = warnings + 1 if journal.size() == size else 0
        size = journal.size()
        if warnings >= 3:
            os.kill(child, signal.SIGUSR1 if warnings == 3 else signal.SIGKILL)

    signal.signal(signal.SIGALRM, look)
    signal.setitimer(signal.ITIMER_REAL, IDLE_SECONDS / 3, IDLE_SECONDS / 3)
    _, status = os.waitpid(child, 0)
    signal.setitimer(signal.ITIMER_REAL, 0)
    if warnings > 3:
        return "it timed out"
    if os.WIFSIGNALED(status):
        return f"it crashed with {signal.Signals(os.WTERMSIG(status)).name}"
    return f"it made the program exit, with the code {os.WEXITSTATUS(status)}"


def attempt(runner: str, arguments: list[str], imports: Imports) -> str:
    """Runs the tests that are left, in a child. Returns how that ended."""
    child = os.fork()
    if child:
        return wait_for(child)
    try:
        signal.signal(signal.SIGALRM, signal.SIG_DFL)
        random.seed(1)
        imports.install()
        journal.start_loading(imports, "")
        sys.modules[f"framegrade_{runner}"].run(arguments, imports)
    except BaseException:  # noqa: BLE001
        traceback.print_exc()
    finally:
        sys.stdout.flush()
        sys.stderr.flush()
        os._exit(0)


def main(runner: str, arguments: list[str]) -> None:
    if runner == "pytest" and importlib.util.find_spec("pytest") is None:
        print(f"pytest is not installed: run `{sys.executable} -m pip install pytest`")
        sys.exit(NOT_INSTALLED)
    # Before the submission's folder is on the path, so that none of its files can pass for the runner.
    importlib.import_module(f"framegrade_{runner}")
    importlib.import_module("framegrade_gradescope").install()
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    imports = Imports()
    while True:
        start = len(journal.events())
        ending = attempt(runner, arguments, imports)
        events = journal.events()[start:]
        kind, holder, name, _ = events[-1] if events else ("finished", "", "", "")
        unloaded = {file: why for kind, file, _, why in events if kind == "unloaded"}
        running = [event for event in events if event[0] in ("started", "loading", "ended")][-1:]
        if kind == "finished":
            return
        if running and running[0][0] == "started":
            _, holder, name, _ = running[0]
            journal.write("stopped", holder, name, ending)
            journal.write("ended", holder, name)
        elif running and running[0][0] == "loading":
            unloaded.setdefault(running[0][1], f"the code could not be run, since {ending} while it was loaded")
        elif not unloaded and not running:
            return
        for file, why in unloaded.items():
            if imports.loosen(file, why) == Leniency.GIVEN_UP:
                journal.write("broken", journal.dotted(file), "", imports.reasons[file])
                if not file:
                    return


main(sys.argv[1], sys.argv[2:])
