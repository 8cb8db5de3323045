"""Runs before a student's program: skips its pauses, and pins its clock and random numbers.

It imports only what is built in, small or already loaded, so that the program starts no later.
"""

from __future__ import annotations

import _random
import _signal  # type: ignore[import-not-found]
import _thread
import os
import sys
import time

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from importlib.machinery import ModuleSpec
    from types import ModuleType, TracebackType
    from typing import Any

SEED = int(os.environ.get("FRAMEGRADE_SEED", "0"))
FOLDER = os.getcwd()
# Draws and flushing are to be those with which framegrade 0.1.0 recorded its snapshots.
FORMER = "FRAMEGRADE_FORMER" in os.environ
# A program that has paused this often may be looking for input in between.
MANY = 1000
real_sleep = time.sleep
real_system = os.system
entropy = _random.Random(SEED)
seeds = iter(range(SEED << 30, SEED + 1 << 30))


class Clock:
    """Stands still but for pauses, and for a tick at each look, so that a busy wait ends."""

    skipped = 0
    looks = 0
    pauses = 0
    is_child = "FRAMEGRADE_STARTED" in os.environ

    @classmethod
    def elapsed(cls) -> int:
        cls.looks += 1
        return cls.skipped + min(cls.looks, 1000) * 1000 + max(cls.looks - 1000, 0) * 1_000_000


def is_alone() -> bool:
    """Whether there is no thread, parent, alarm or child that a pause may be waiting for."""
    if _thread._count() > 0 or Clock.is_child or _signal.getitimer(_signal.ITIMER_REAL)[0]:
        return False
    try:
        os.waitid(os.P_ALL, 0, os.WEXITED | os.WNOHANG | os.WNOWAIT)
    except ChildProcessError:
        return True
    except AttributeError:
        return "subprocess" not in sys.modules and "multiprocessing" not in sys.modules
    return False


def sleep(seconds: float) -> None:
    Clock.pauses += 1
    if seconds < 0 or not is_alone():
        real_sleep(seconds)
    elif Clock.pauses > MANY:
        import select

        if not select.select([0], [], [], 0)[0]:
            real_sleep(0.001)
    Clock.skipped += int(seconds * 1e9)


def pin(name: str, start: int) -> None:
    def nanoseconds() -> int:
        return start + Clock.elapsed()

    setattr(time, name + "_ns", nanoseconds)
    setattr(time, name, lambda: nanoseconds() / 1e9)


def skip_ahead(name: str) -> None:
    """Timeouts go by this clock, so it keeps running."""
    real: Callable[[], float] = getattr(time, name)
    setattr(time, name, lambda: real() + Clock.skipped / 1e9)


def pin_calendar() -> None:
    """Gives the pinned time to the functions that would ask the system for it."""

    def defaulting(name: str, before: int, now: Callable[[], object]) -> None:
        real = getattr(time, name)

        def with_now(*given: object) -> object:
            is_left_out = len(given) == before or given[before:] == (None,)
            return real(*given[:before], now()) if is_left_out else real(*given)

        setattr(time, name, with_now)

    for name in ("localtime", "gmtime", "ctime"):
        defaulting(name, 0, time.time)
    defaulting("asctime", 0, time.localtime)
    defaulting("strftime", 1, time.localtime)


def pin_datetime(module: Any) -> None:
    """Changes the built-in classes in place, so that they stay what they are."""
    import gc

    date, datetime = (gc.get_referents(vars(kind))[0] for kind in (module.date, module.datetime))
    date["today"] = classmethod(lambda cls: cls.fromtimestamp(time.time()))
    datetime["now"] = classmethod(lambda cls, tz=None: cls.fromtimestamp(time.time(), tz))
    datetime["utcnow"] = classmethod(lambda cls: cls.fromtimestamp(time.time()))


def urandom(size: int) -> bytes:
    return entropy.getrandbits(8 * size + 1).to_bytes(size + 1, "little")[:size]


def pin_random(random: Any) -> None:
    """Unseeded generators take the next pinned seed, and draw `randint(1, n)` as `int(random() * n) + 1`."""
    real_seed = random.Random.seed

    def seed(self: Any, a: object = None, version: int = 2) -> None:
        real_seed(self, next(seeds) if a is None else a, version)
        vars(self).pop("_randbelow", None)
        if a is None and not FORMER:
            exact = self._randbelow
            self._randbelow = lambda n: int(self.random() * n) if n < 1 << 48 else exact(n)

    random.Random.seed = seed
    random.seed, random._urandom = random._inst.seed, urandom
    random.seed()


def find_locale(locale: Any) -> None:
    """A locale such as en_US.UTF-8 is on the student's machine, and may not be on this one."""
    real = locale._setlocale

    def setlocale(category: int, name: str | None = None) -> object:
        try:
            return real(category, name)
        except locale.Error:
            if "_" not in (name or ""):
                raise
            return real(category, os.environ.get("LANG", "C"))

    locale._setlocale = setlocale


def know_user(pwd: Any) -> None:
    entry = pwd.struct_passwd(("student", "x", os.getuid(), os.getgid(), "student", FOLDER, "/bin/sh"))
    pwd.getpwuid = lambda _: entry


def flush_before_reading() -> None:
    """Shows an unfinished line before a read of `sys.stdin`, as `input` does."""
    import io

    class Keyboard(io.FileIO):
        def readinto(self, buffer: Any) -> Any:
            sys.stdout.flush()
            return super().readinto(buffer)

        def readall(self) -> bytes:
            sys.stdout.flush()
            return super().readall()

    keyboard = Keyboard(0, closefd=False)
    keyboard.name = "<stdin>"
    sys.stdin = io.TextIOWrapper(io.BufferedReader(keyboard), "utf-8", "surrogateescape", "\n")


def share(module: ModuleType) -> None:
    __import__("framegrade_processes").adapt(module)


class AfterImport:
    """Changes some modules as soon as they are imported."""

    def __init__(self, changes: dict[str, Callable[[Any], None]]) -> None:
        self.changes = changes
        for name in [name for name in changes if name in sys.modules]:
            changes.pop(name)(sys.modules[name])

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        if name not in self.changes:
            return None
        others = (finder.find_spec(name, path, target) for finder in sys.meta_path if finder is not self)
        spec = next(filter(None, others), None)
        # The student may have a file of that name.
        if spec is None or spec.loader is None or (spec.origin or "").startswith(FOLDER):
            return spec
        change, real = self.changes.pop(name), spec.loader

        class Loader:
            def __getattr__(self, attribute: str) -> object:
                return getattr(real, attribute)

            def exec_module(self, module: ModuleType) -> None:
                real.exec_module(module)
                change(module)

        setattr(spec, "loader", Loader())  # noqa: B010
        return spec


def system(command: str) -> int:
    word = command.strip().lower() if isinstance(command, str) else None
    if word in ("cls", "clear"):
        print("\x1b[H\x1b[2J", end="", flush=True)
    elif word not in ("pause", ""):
        return real_system(command)
    return 0


def report(kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
    """Prints a traceback without the folder's path, which differs from run to run."""
    import traceback

    sys.stdout.flush()
    text = "".join(traceback.format_exception(kind, error, trace))
    sys.stderr.write(text.replace(FOLDER + "/", ""))


pin("time", (1_700_000_000 + SEED % 400_000_000) * 10**9)
pin("perf_counter", 10**9)
pin("process_time", 0)
skip_ahead("monotonic")
pin_calendar()
sys.meta_path.insert(
    0,
    AfterImport(
        {
            "random": pin_random,
            "_datetime": pin_datetime,
            "locale": find_locale,
            "pwd": know_user,
            "multiprocessing.context": share,
            "multiprocessing.heap": share,
            "_multiprocessing": share,
        }
    ),
)
os.environ["FRAMEGRADE_STARTED"] = "1"
os.register_at_fork(after_in_child=lambda: setattr(Clock, "is_child", True))
# Each thread would otherwise reserve as deep a stack as the first one has.
_thread.stack_size(16 << 20)
for module, attribute, value in (
    (time, "sleep", sleep),
    (os, "system", system),
    (os, "urandom", urandom),
    (os, "getlogin", lambda: "student"),
    (sys, "excepthook", report),
):
    setattr(module, attribute, value)
if "FRAMEGRADE_FLUSH" in os.environ and os.isatty(1) and not FORMER:
    flush_before_reading()
if "FRAMEGRADE_TURNS" in os.environ:
    __import__("framegrade_announce")
sys.path.append(FOLDER)
