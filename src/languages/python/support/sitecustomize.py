"""Runs before a student's program: skips its pauses, and pins its clock and random numbers.

Nothing else about the program may change. So the standard streams stay the objects that Python made, and this file
imports only what is built in or already loaded: a student may have a `select.py` or a `token.py`.
"""

from __future__ import annotations

import _random
import _signal  # type: ignore[import-not-found]
import _thread
import io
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
# A program that has paused this often may be looking for input in between.
MANY = 1000
# In nanoseconds. A program that times its work in milliseconds and divides by the result must not get 0.
TICK = 1_100_000
START = (1_700_000_000 + SEED % 400_000_000) * 10**9
LIBRARY = list(sys.path)
real_sleep = time.sleep
real_system = os.system
entropy = _random.Random(SEED)
seeds = iter(range(SEED << 30, SEED + 1 << 30))


class Builtin:
    """Stands in for a built-in function. Like one, it does not become a method when a class keeps it."""

    def __init__(self, module: str, name: str, function: Callable[..., object]) -> None:
        self.__module__, self.__name__, self.__qualname__, self.function = module, name, name, function

    def __call__(self, /, *given: object, **named: object) -> object:
        return self.function(*given, **named)

    def __reduce__(self) -> str:
        return self.__name__

    def __repr__(self) -> str:
        return f"<built-in function {self.__name__}>"


def replace(module: ModuleType, name: str, function: Callable[..., object]) -> None:
    setattr(module, name, Builtin(module.__name__, name, function))


def standard(name: str, loaded: dict[str, Any] = {}) -> Any:  # noqa: B006
    """A module of Python's library that imports no other. A student's module of that name is left as it is."""
    if name not in loaded:
        machinery = sys.modules["_frozen_importlib"]
        finder = sys.modules["_frozen_importlib_external"].PathFinder
        spec = machinery.BuiltinImporter.find_spec(name) or finder.find_spec(name, LIBRARY)
        loaded[name] = machinery.module_from_spec(spec)
        spec.loader.exec_module(loaded[name])
    return loaded[name]


class Clock:
    """Stands still but for pauses, and for a tick at each look, so that a busy wait ends. All is in nanoseconds."""

    elapsed = 0
    #: The processor's time, which leaves pauses out.
    worked = 0
    #: Whether it has paused since the last look. The next then takes next to no time, so a pause measures its length.
    has_paused = True
    #: The length of the pauses that were not really made.
    skipped = 0
    pauses = 0
    is_child = "FRAMEGRADE_STARTED" in os.environ

    @classmethod
    def look(cls) -> int:
        step = 1000 if cls.has_paused else TICK
        cls.elapsed, cls.has_paused = cls.elapsed + step, False
        return cls.elapsed

    @classmethod
    def work(cls) -> int:
        cls.worked += TICK
        return cls.worked

    @classmethod
    def pause(cls, began: int, seconds: float) -> None:
        """Pauses overlap where threads or tasks make them at the same time."""
        cls.elapsed = max(cls.elapsed, began + int(seconds * 10**9))
        cls.has_paused = cls.has_paused or seconds * 10**9 >= TICK


def now() -> float:
    return (START + Clock.look()) / 1e9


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


def can_skip(seconds: object) -> bool:
    """What is no length of time is left to Python's own functions, which raise the error for it."""
    return isinstance(seconds, (int, float)) and 0 <= seconds < 1e9 and is_alone()


def skip(seconds: float) -> None:
    """Moves on the clock that timeouts go by, in place of a pause."""
    Clock.pauses += 1
    Clock.skipped += int(seconds * 10**9)
    if Clock.pauses > MANY and not standard("select").select([0], [], [], 0)[0]:
        real_sleep(0.001)


def sleep(seconds: float) -> None:
    began = Clock.elapsed
    if can_skip(seconds):
        skip(seconds)
    else:
        real_sleep(seconds)
    Clock.pause(began, seconds)


def skip_timeouts(threading: Any) -> None:
    """Events, queues, semaphores, barriers and futures all wait on a condition, which only a thread could notify."""
    real = threading.Condition.wait

    def wait(self: object, timeout: float | None = None) -> object:
        began = Clock.elapsed
        if timeout is None or timeout <= 0:
            return real(self, timeout)
        is_skipped = can_skip(timeout)
        is_notified = real(self, 0 if is_skipped else timeout)
        if not is_notified:
            if is_skipped:
                skip(timeout)
            Clock.pause(began, timeout)
        return is_notified

    threading.Condition.wait = wait
    # Where a `.pth` file has imported the module before this file ran, it holds the real clock.
    threading._time = time.monotonic


def skip_empty_selects(module: Any) -> None:
    real = module.select

    def select(*given: Any) -> object:
        if len(given) == 4 and given[3] and all(files in ([], ()) for files in given[:3]):
            sleep(given[3])
            return [], [], []
        return real(*given)

    replace(module, "select", select)


def skip_to_next_timer(events: Any) -> None:
    """An event loop that watches no file but its own wake-up socket can only be waiting for its next timer."""
    real_init = events.BaseSelectorEventLoop.__init__

    def init(self: Any, selector: Any = None) -> None:
        real_init(self, selector)
        watched, real = self._selector.get_map(), self._selector.select

        def select(timeout: float | None = None) -> object:
            if not (timeout and len(watched) == 1 and can_skip(timeout)):
                return real(timeout)
            ready = real(0)
            if not ready:
                skip(timeout)
            return ready

        self._selector.select = select

    events.BaseSelectorEventLoop.__init__ = init


def pin_clock(name: str, nanoseconds: Callable[..., int]) -> None:
    if hasattr(time, name):
        replace(time, name + "_ns", nanoseconds)
        replace(time, name, lambda *given: nanoseconds(*given) / 1e9)


def pin_clocks() -> None:
    real_monotonic = time.monotonic_ns
    pin_clock("time", lambda: START + Clock.look())
    pin_clock("perf_counter", lambda: 10**9 + Clock.look())
    pin_clock("process_time", Clock.work)
    pin_clock("thread_time", Clock.work)
    # Timeouts go by this clock, so it keeps running.
    pin_clock("monotonic", lambda: real_monotonic() + Clock.skipped)
    # Some builds for macOS lack it.
    if not hasattr(time, "clock_gettime_ns"):
        return
    real_clock = time.clock_gettime_ns
    by_number = {
        time.CLOCK_REALTIME: time.time_ns,
        time.CLOCK_MONOTONIC: time.monotonic_ns,
        time.CLOCK_PROCESS_CPUTIME_ID: Clock.work,
        time.CLOCK_THREAD_CPUTIME_ID: Clock.work,
    }
    pin_clock("clock_gettime", lambda which: by_number[which]() if which in by_number else real_clock(which))


def count_pauses_of_tasks(tasks: Any) -> None:
    """The pinned clock shows the length that was asked for. How long the event loop waits differs from run to run."""
    real = tasks.sleep

    async def sleep(delay: float, *given: object, **named: object) -> object:
        began = Clock.elapsed
        result = await real(delay, *given, **named)
        Clock.pause(began, delay)
        return result

    tasks.sleep = sleep


def pin_calendar() -> None:
    """Gives the pinned time to the functions that would ask the system for it."""

    def defaulting(name: str, before: int, default: Callable[[], object]) -> None:
        real = getattr(time, name)

        def with_now(*given: object) -> object:
            is_left_out = len(given) == before or given[before:] == (None,)
            return real(*given[:before], default()) if is_left_out else real(*given)

        replace(time, name, with_now)

    for name in ("localtime", "gmtime", "ctime"):
        defaulting(name, 0, now)
    defaulting("asctime", 0, time.localtime)
    defaulting("strftime", 1, time.localtime)


def pin_datetime(module: Any) -> None:
    """Changes the built-in classes in place, so that they stay what they are."""
    import gc

    utc = module.timezone.utc
    date, datetime = (gc.get_referents(vars(kind))[0] for kind in (module.date, module.datetime))
    date["today"] = classmethod(lambda cls: cls.fromtimestamp(now()))
    datetime["now"] = classmethod(lambda cls, tz=None: cls.fromtimestamp(now(), tz))
    datetime["utcnow"] = classmethod(lambda cls: cls.fromtimestamp(now(), utc).replace(tzinfo=None))


def urandom(size: int) -> bytes:
    return entropy.getrandbits(8 * size + 1).to_bytes(size + 1, "little")[:size]


def pin_random(random: Any) -> None:
    """Unseeded generators take the next pinned seed, and draw `randint(1, n)` as `int(random() * n) + 1`."""
    real_seed = random.Random.seed

    def seed(self: Any, a: object = None, version: int = 2) -> None:
        real_seed(self, next(seeds) if a is None else a, version)
        vars(self).pop("_randbelow", None)
        if a is None:
            exact = self._randbelow
            self._randbelow = lambda n: int(self.random() * n) if n < 1 << 48 else exact(n)

    random.Random.seed = seed
    random.seed, random._urandom = random._inst.seed, urandom
    random.seed()
    # Where a `.pth` file has imported the module, a fork server gets here before any case's files are laid.
    if "FRAMEGRADE_STARTED" not in os.environ or os.path.exists(FOLDER + "/.framegrade-answers"):
        __import__("framegrade_draws").steer(random, FOLDER)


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


def flush_output() -> None:
    """Shows an unfinished line, as `input` does. The program may have closed or replaced the stream."""
    try:
        sys.stdout.flush()
    except (AttributeError, OSError, RuntimeError, ValueError):
        pass


def before_reading(action: Callable[[], None]) -> None:
    """Calls `action` before each read of standard input, through whatever the program has wrapped around its file."""
    keyboard: Any = sys.stdin.buffer.raw  # type: ignore[union-attr]
    real = keyboard.readinto

    def readinto(buffer: Any) -> object:
        action()
        return real(buffer)

    keyboard.readinto = readinto
    keyboard.readall = lambda: io.RawIOBase.readall(keyboard)
    keyboard.read = lambda size=-1: io.RawIOBase.read(keyboard, -1 if size is None else size)


def announce_reads(path: str) -> None:
    """Where the kernel cannot be asked what a program waits for, writes `w` to a file while it waits, and then `r`."""
    turns, real_input = os.open(path, os.O_WRONLY), input

    def wait() -> None:
        select = standard("select").select
        if os.get_blocking(0) and not select([0], [], [], 0)[0]:
            os.pwrite(turns, b"w", 0)
            select([0], [], [])
            os.pwrite(turns, b"r", 0)

    def ask(prompt: object = "", /) -> str:
        """On a terminal, Python's `input` would read behind the back of `sys.stdin`, and ask on standard error."""
        try:
            is_terminal = (sys.stdin.fileno(), sys.stdout.fileno()) == (0, 1) and os.isatty(0) and os.isatty(1)
        except (AttributeError, OSError, ValueError):
            is_terminal = False
        if not is_terminal:
            return real_input(prompt)
        flush_output()
        os.write(2, str(prompt).encode(sys.stdout.encoding, sys.stdout.errors or "strict"))
        line = sys.stdin.readline()
        if not line:
            raise EOFError
        return line[:-1] if line.endswith("\n") else line

    before_reading(wait)
    replace(sys.modules["builtins"], "input", ask)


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
        changes, real = self.changes, spec.loader

        class Loader:
            def __getattr__(self, attribute: str) -> object:
                return getattr(real, attribute)

            def exec_module(self, module: ModuleType) -> None:
                real.exec_module(module)
                changes.pop(name, id)(module)

        setattr(spec, "loader", Loader())  # noqa: B010
        return spec


def dated(command: Any, is_for_shell: bool) -> Any:
    """The commands that a program starts keep the real clock, so `date` is told the time. Only Linux's has `-d`."""
    words = [command] if isinstance(command, str) else command
    if sys.platform != "linux" or not (isinstance(words, (list, tuple)) and words and isinstance(words[0], str)):
        return command
    moment = f"@{(START + Clock.elapsed) // 10**9}"
    if is_for_shell and isinstance(command, str) and "date" in command:
        return f'date() {{ command date -d {moment} "$@"; }}; {command}'
    if not is_for_shell and words[0] in ("date", "/bin/date", "/usr/bin/date"):
        return [words[0], "-d", moment, *words[1:]]
    return command


def pin_date_command(subprocess: Any) -> None:
    """`os.popen` comes here too. The program still sees its own command in `args` and in errors."""
    real = subprocess.Popen._execute_child
    shell = real.__code__.co_varnames.index("shell") - 2
    subprocess.Popen._execute_child = lambda self, command, *rest: real(self, dated(command, rest[shell]), *rest)


def system(command: str) -> int:
    word = command.strip().lower() if isinstance(command, str) else None
    if word in ("cls", "clear"):
        print("\x1b[H\x1b[2J", end="", flush=True)
    elif word and word.startswith("sleep ") and word[6:].replace(".", "", 1).isdecimal():
        sleep(float(word[6:]))
    elif word not in ("pause", ""):
        return real_system(dated(command, is_for_shell=True))
    return 0


def report(kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
    """Prints a traceback without the folder's path, which differs from run to run."""
    flush_output()
    errors, sys.stderr = sys.stderr, io.StringIO()
    try:
        shown = without_our_frames(trace)
        sys.__excepthook__(kind, error.with_traceback(shown), shown)
    finally:
        written, sys.stderr = sys.stderr, errors
    errors.write(written.getvalue().replace(FOLDER + "/", ""))


def without_our_frames(trace: TracebackType | None) -> TracebackType | None:
    first, last = None, None
    while trace:
        if trace.tb_frame.f_globals.get("__name__") not in (__name__, "framegrade_draws"):
            if last:
                last.tb_next = trace
            first, last = first or trace, trace
        trace = trace.tb_next
    if last:
        last.tb_next = None
    return first


pin_clocks()
pin_calendar()
sys.meta_path.insert(
    0,
    AfterImport(
        {
            "random": pin_random,
            "_datetime": pin_datetime,
            "asyncio.tasks": count_pauses_of_tasks,
            "asyncio.selector_events": skip_to_next_timer,
            "threading": skip_timeouts,
            "queue": lambda queue: setattr(queue, "time", time.monotonic),
            "select": skip_empty_selects,
            "subprocess": pin_date_command,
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
replace(time, "sleep", sleep)
replace(os, "system", system)
replace(os, "urandom", urandom)
replace(os, "getlogin", lambda: "student")
sys.excepthook = report
# The later one acts first, so output is shown before a wait is announced.
if "FRAMEGRADE_TURNS" in os.environ:
    announce_reads(os.environ["FRAMEGRADE_TURNS"])
if "FRAMEGRADE_FLUSH" in os.environ and os.isatty(1):
    before_reading(flush_output)
sys.path.append(FOLDER)
