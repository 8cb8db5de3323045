"""Where the kernel cannot be asked what a program waits for, says so in the file that FRAMEGRADE_TURNS names."""

from __future__ import annotations

import builtins
import io
import os
import select
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from _typeshed import WriteableBuffer

TURNS = os.open(os.environ["FRAMEGRADE_TURNS"], os.O_WRONLY)
# Another hook may have had it flush before each read.
FLUSHES = sys.stdin is not sys.__stdin__
real_input = input
real_select = select.select


class Input(io.FileIO):
    """Writes `w` when it is about to read and finds no input, and `r` before it takes any."""

    def readinto(self, to: WriteableBuffer, /) -> int:
        if FLUSHES:
            sys.stdout.flush()
        if os.get_blocking(0) and not real_select([self], [], [], 0)[0]:
            os.pwrite(TURNS, b"w", 0)
            real_select([self], [], [])
            os.pwrite(TURNS, b"r", 0)
        return super().readinto(to) or 0

    def readall(self) -> bytes:
        return io.RawIOBase.readall(self)

    def read(self, size: int | None = -1, /) -> bytes:
        return io.RawIOBase.read(self, -1 if size is None else size) or b""


def ask(prompt: object = "", /) -> str:
    """On a terminal, Python prints a prompt to standard error."""
    print(prompt, end="", file=sys.stderr, flush=True)
    return real_input()


# On a copy of the descriptor, since `input` would read the terminal behind the back of a stream that has number 0.
raw = Input(os.dup(0))
raw.name = "<stdin>"
stream = io.TextIOWrapper(io.BufferedReader(raw), sys.stdin.encoding, sys.stdin.errors, "\n")
for name in ("stdin", "__stdin__"):
    setattr(sys, name, stream)
if os.isatty(0) and not os.isatty(2):
    setattr(builtins, "input", ask)  # noqa: B010
