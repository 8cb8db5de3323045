"""Runs each trial of a job on a copy of a program that has probes, with its standard streams in memory.

src/grade/mutation/job.rs describes the job and the report.
"""

from __future__ import annotations

import builtins
import io
import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from types import FrameType, TracebackType
    from typing import Any, NoReturn

FOLDER = os.getcwd() + "/"


class Stop(BaseException):
    """Ends a trial. A program that catches it gets it again at its next probe."""


def is_own(frame: FrameType) -> bool:
    return frame.f_code.co_filename.startswith(FOLDER) and frame.f_globals is not globals()


def own_frames(frame: FrameType | None) -> list[FrameType]:
    """The program's own frames from `frame` outward."""
    frames = []
    while frame:
        if is_own(frame):
            frames.append(frame)
        frame = frame.f_back
    return frames


def site_of(frame: FrameType, line: int) -> str:
    return f"{frame.f_code.co_filename[len(FOLDER) :]}:{line}"


def bad_index(trace: TracebackType) -> str:
    """The index that failed and the length that it missed, where they can be had again without a call."""
    import ast

    frame = trace.tb_frame
    try:
        line, _, start, end = list(frame.f_code.co_positions())[trace.tb_lasti // 2]
        with open(frame.f_code.co_filename, "rb") as source:
            text = source.read().splitlines()[(line or 0) - 1][start:end].decode()
        node = ast.parse(text, mode="eval").body
        if not isinstance(node, ast.Subscript) or "(" in text.replace("len(", ""):
            return ""
        whole, index = (eval(ast.unparse(part), frame.f_globals, frame.f_locals) for part in (node.value, node.slice))
        return f" (index {index} of a {type(whole).__name__.replace('str', 'string')} of {len(whole)})"
    except Exception:  # noqa: BLE001
        return ""


class Trial:
    def __init__(self, script: bytes, ends: bool, traces: bool, steps: int, room: int) -> None:
        self.script, self.ends, self.traces = io.BytesIO(script), ends, traces
        self.most_steps, self.room = steps, room
        self.steps = self.deadline = self.site = 0
        self.stopped, self.reads_anew = "", True
        self.output = bytearray()
        self.reads: list[int] = []
        self.records: list[str] = []
        self.depths: dict[int, int] = {}

    def stop(self, why: str) -> NoReturn:
        self.stopped = self.stopped or why
        self.most_steps = self.traces = False
        raise Stop

    def pass_limit(self) -> None:
        """A trace goes on for as long again, to see which lines still run."""
        if not self.traces or 0 < self.deadline < self.steps:
            self.stop("loop")
        self.deadline = self.deadline or 2 * self.steps + 1000
        self.most_steps = 0

    def at(self, site: int) -> None:
        self.steps += 1
        if self.steps > self.most_steps:
            self.pass_limit()
        if self.traces and not self.depths.get(site):
            self.depths[site] = len(own_frames(sys._getframe())) if self.deadline else 0
        self.site = site

    def write(self, text: bytes) -> None:
        if self.stopped or len(self.output) + len(text) > self.room:
            self.pass_limit()
        if self.deadline:
            return
        for frame in own_frames(sys._getframe())[:1] if self.traces else ():
            self.records.append(f"P {len(self.output)} {site_of(frame, frame.f_lineno)}")
        self.output += text

    def read(self, room: int) -> bytes:
        """Hands over a line at a time, as a terminal does."""
        line = self.script.readline(room)
        if self.stopped or not (line or self.ends):
            self.stop("wait")
        if self.reads_anew:
            self.reads.append(len(self.output))
            if self.traces:
                self.records.append(f"W {self.site}")
        self.reads_anew = line.endswith(b"\n")
        return line

    def note(self, error: BaseException) -> None:
        """Records the program's own innermost line for `error`, and what it says."""
        message, trace = f"{type(error).__name__}: {error}", error.__traceback__
        while trace:
            if is_own(trace.tb_frame):
                self.records.append("S " + site_of(trace.tb_frame, trace.tb_lineno))
                if self.traces and isinstance(error, IndexError) and not trace.tb_next:
                    message += bad_index(trace)
            trace = trace.tb_next
        self.records.append("E " + message.encode("utf-8", "replace").hex())


class Stream(io.RawIOBase):
    def __init__(self, trial: Trial, kept: bool) -> None:
        self.trial, self.kept = trial, kept

    def readable(self) -> bool:
        return True

    def writable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        line = self.trial.read(len(buffer))
        buffer[: len(line)] = line
        return len(line)

    def write(self, text: Any) -> int:
        if self.kept:
            self.trial.write(bytes(text))
        return len(text)


def caller(path: str, source: str) -> Callable[[Trial], None]:
    """Loads the program once, as the driver of `.calls` cases does. Each trial then makes the calls of its script."""
    driver: dict[str, Any] = {"__name__": "calls"}
    exec(compile(source.rpartition("\nrun(")[0], os.path.basename(path), "exec"), driver)  # noqa: S102
    for name, value in (("__stop__", driver["Stop"]), ("fg_at", lambda _: None), ("fg_on", ())):
        setattr(builtins, name, value)
    driver["signal"].signal(driver["signal"].SIGVTALRM, driver["lose_patience"])
    sys.meta_path.insert(0, driver["Finder"])
    modules = [driver["load"](file) for file in sys.argv[1:]]
    names = vars(modules[0])
    loaded = {name: it for module in reversed(modules) for name, it in vars(module).items()}

    def make_calls(trial: Trial) -> None:
        names.update(loaded)
        for line in trial.script.getvalue().decode().splitlines():
            trial.read(-1)
            result = driver["call"](line, names, modules[0])
            if trial.stopped:
                return
            trial.records.append(f"V {trial.site} {result.encode('utf-8', 'replace').hex()}")

    return make_calls


def starter(path: str, source: str) -> Callable[[Trial], None]:
    code = compile(source, path, "exec", dont_inherit=True)

    def start(_: Trial) -> None:
        main = sys.modules["__main__"] = type(sys)("__main__")
        main.__file__ = path
        exec(code, vars(main))  # noqa: S102

    return start


def run(trial: Trial, program: Callable[[Trial], None], merges_errors: bool) -> str:
    """Runs the program afresh, and returns the report."""
    known = set(sys.modules)
    sys.stdin = io.TextIOWrapper(io.BufferedReader(Stream(trial, False)), "utf-8")
    streams: list[Any] = [Stream(trial, True), Stream(trial, merges_errors)]
    sys.stdout, sys.stderr = (io.TextIOWrapper(raw, "utf-8", "replace", write_through=True) for raw in streams)
    setattr(builtins, "fg_at", trial.at)  # noqa: B010
    status = 0
    try:
        program(trial)
    except SystemExit as end:
        status = end.code if isinstance(end.code, int) else int(end.code is not None)
        if isinstance(end.code, str) and merges_errors and not trial.stopped:
            trial.output += end.code.encode("utf-8", "replace") + b"\n"
    except BaseException as error:  # noqa: BLE001
        if not trial.stopped:
            trial.note(error)
            trial.stopped, status = "deep" if isinstance(error, RecursionError) else "threw", 1
    for name in set(sys.modules) - known:
        if (getattr(sys.modules[name], "__file__", None) or "").startswith(FOLDER):
            del sys.modules[name]
    lines = [f"S {trial.site}", *trial.records, *(f"C {depth} {site}" for site, depth in trial.depths.items())]
    reads = "".join(f" {at}" for at in trial.reads)
    return "\n".join([*lines, f"R {trial.stopped or 'exit'} {status} {trial.steps} x{trial.output.hex()}{reads}\n"])


def compile_modules_once() -> None:
    loader: Any = sys.modules["_frozen_importlib_external"].SourceFileLoader
    real = loader.get_code
    codes: dict[str, object] = {}

    def get_code(self: Any, name: str) -> object:
        if self.path not in codes:
            codes[self.path] = real(self, name)
        return codes[self.path]

    loader.get_code = get_code


def run_trials() -> None:
    sys.modules["framegrade_trials"] = sys.modules["__main__"]
    del sys.argv[0]
    path = os.path.abspath(sys.argv[0])
    has_calls = sys.argv[0] == ".framegrade/calls.py"
    sys.path[0] = os.path.dirname(os.path.abspath(sys.argv[1 if has_calls else 0]))
    compile_modules_once()
    with open(path, encoding="utf-8") as source, open(".framegrade-job", "rb") as file:
        program = (caller if has_calls else starter)(path, source.read())
        job = io.BytesIO(file.read())
    merges_errors, draws, count = map(int, job.readline().split())
    scripts = []
    for _ in range(count):
        ends, length = map(int, job.readline().split())
        scripts.append((job.read(length), bool(ends)))
    random = __import__("random") if draws else None
    state = random and random.getstate()
    steering = sys.modules.get("framegrade_draws")
    with open(".framegrade-report", "w", encoding="utf-8") as report:
        for line in job:
            which, traces, steps, room, *edits = map(int, line.split())
            setattr(builtins, "fg_on", set(edits))  # noqa: B010
            if random:
                random.setstate(state)
                if steering:
                    steering.start_again()
            report.write(run(Trial(*scripts[which], bool(traces), steps, room), program, bool(merges_errors)))
            report.flush()
    os._exit(0)


run_trials()
