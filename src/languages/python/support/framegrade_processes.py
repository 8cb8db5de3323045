"""Lets `multiprocessing` work without sockets, and without /dev/shm where a program may not write there."""

from __future__ import annotations

import _thread
import os
import time

from sitecustomize import standard

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

RECURSIVE = 0


def has_shared_memory() -> bool:
    try:
        os.close(os.open("/dev/shm", os.O_TMPFILE | os.O_RDWR, 0o600))
    except OSError:
        return False
    return True


def adapt(module: Any) -> None:
    if module.__name__ == "multiprocessing.context":
        # A fork server, the default since Python 3.14, listens on a socket.
        module._concrete_contexts["forkserver"] = module._concrete_contexts["spawn"]
        module._default_context._default_context = module._concrete_contexts["fork"]
    elif hasattr(os, "eventfd") and not has_shared_memory():
        if module.__name__ == "multiprocessing.heap":
            module.Arena._dir_candidates = []
        else:
            module.SemLock = SemLock


class SemLock:
    """`_multiprocessing.SemLock` on an event counter, which needs no name in the file system."""

    SEM_VALUE_MAX = 2**31 - 1
    name = None

    def __init__(self, kind: int, value: int, maxvalue: int, *_: object) -> None:
        self.kind, self.maxvalue = kind, maxvalue
        self.counter = os.eventfd(value, os.EFD_SEMAPHORE | os.EFD_NONBLOCK | os.EFD_CLOEXEC)
        self.held, self.owner = 0, 0

    def __del__(self) -> None:
        os.close(self.counter)

    @property
    def handle(self) -> object:
        from multiprocessing import context, reduction

        return reduction.DupFd(self.counter) if context.get_spawning_popen() else self.counter

    @classmethod
    def _rebuild(cls, handle: Any, kind: int, maxvalue: int, _: object) -> SemLock:
        rebuilt = cls(kind, 0, maxvalue)
        os.dup2(handle.detach(), rebuilt.counter)
        return rebuilt

    def acquire(self, block: bool = True, timeout: float | None = None) -> bool:
        deadline = None if timeout is None else time.monotonic() + timeout
        while not (self.kind == RECURSIVE and self._is_mine()):
            try:
                os.eventfd_read(self.counter)
                break
            except BlockingIOError:
                left = None if deadline is None else deadline - time.monotonic()
                if not block or (left is not None and left <= 0):
                    return False
                standard("select").select([self.counter], [], [], left)
        self.held, self.owner = self.held + 1, _thread.get_ident()
        return True

    def release(self) -> None:
        if self.kind != RECURSIVE and self._get_value() >= self.maxvalue:
            raise ValueError("semaphore or lock released too many times")
        self.held -= 1
        if self.kind != RECURSIVE or self.held == 0:
            os.eventfd_write(self.counter, 1)

    def __enter__(self) -> bool:
        return self.acquire()

    def __exit__(self, *_: object) -> None:
        self.release()

    def _count(self) -> int:
        return self.held

    def _is_mine(self) -> bool:
        return self.held > 0 and self.owner == _thread.get_ident()

    def _get_value(self) -> int:
        with open(f"/proc/self/fdinfo/{self.counter}", encoding="ascii") as about:
            return int(about.read().split("eventfd-count:")[1].split()[0], 16)

    def _is_zero(self) -> bool:
        return self._get_value() == 0

    def _after_fork(self) -> None:
        self.held = 0
