"""Runs before a student's program: skips its pauses, and pins its clock and random numbers.

It imports only what is built in or already loaded, so that the program starts no later.
"""

from __future__ import annotations

import _random
import _thread
import os
import sys
import time

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from types import TracebackType

SEED = int(os.environ.get("FRAMEGRADE_SEED", "0"))
FOLDER = os.getcwd()
real_sleep = time.sleep
real_system = os.system
RealRandom = _random.Random
seeds = iter(range(SEED << 30, SEED + 1 << 30))


class Clock:
    """Stands still but for pauses, and for a tick at each look, so that a busy wait ends."""

    skipped = 0
    looks = 0

    @classmethod
    def elapsed(cls) -> int:
        cls.looks += 1
        return cls.skipped + min(cls.looks, 1000) * 1000 + max(cls.looks - 1000, 0) * 1_000_000


def sleep(seconds: float) -> None:
    # Another thread may be what the program is waiting for.
    if seconds < 0 or _thread._count() > 0:
        real_sleep(seconds)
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


def pinned(given: object) -> object:
    """A seed as given, or in place of fresh entropy the next pinned one."""
    return next(seeds) if given is None else given


class Random(RealRandom):
    """Becomes the base of `random.Random` when that is imported."""

    def seed(self, n: object = None, /) -> None:
        super().seed(pinned(n))


def pin_random() -> None:
    random = sys.modules.get("random")
    if random is None:
        setattr(_random, "Random", Random)  # noqa: B010
        return
    # An installed package has imported it already.
    real_seed = random.Random.seed

    def seed(self: object, a: object = None, version: int = 2) -> None:
        real_seed(self, pinned(a), version)

    random.Random.seed = seed
    setattr(random, "seed", random._inst.seed)  # noqa: B010
    random.seed()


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
skip_ahead("monotonic")
pin_random()
for module, attribute, value in (
    (time, "sleep", sleep),
    (os, "system", system),
    (sys, "excepthook", report),
):
    setattr(module, attribute, value)
sys.path.append(FOLDER)
