"""Reports each request for a random value, and takes its answer from framegrade.

`src/build/draws.rs` describes the two files. Each function first draws as usual, so the generator moves on as it would
without this module.
"""

from __future__ import annotations

import os

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence
    from typing import Any

MOST_DRAWS = 200
MOST_OPTIONS = 12
#: A longer list is shuffled as usual.
MOST_SHUFFLED = 520


class Hook:
    folder = ""
    #: It is 0 while one of Python's own functions runs, since these call each other.
    draws_left = MOST_DRAWS


def take_answer(request: str) -> str | None:
    try:
        file = os.open(Hook.folder + "/.framegrade-answers", os.O_RDWR)
    except OSError:
        Hook.draws_left = 0
        return None
    try:
        at = 0
        for line in os.read(file, 1 << 20).split(b"\n"):
            start, _, answer = line[1:].decode(errors="replace").partition("\t")
            if line[:1] in (b"1", b"+") and request.startswith(start):
                if line[:1] == b"1":
                    os.pwrite(file, b"-", at)
                return answer
            at += len(line) + 1
        return None
    finally:
        os.close(file)


def start_again() -> None:
    """Makes all answers usable again, for the next trial in the same process."""
    Hook.draws_left = MOST_DRAWS
    if os.path.exists(path := Hook.folder + "/.framegrade-answers"):
        with open(path, "r+b") as file:
            lines = [b"1" + line[1:] if line[:1] == b"-" else line for line in file]
            file.seek(0)
            file.writelines(lines)


def log(*fields: str) -> None:
    if Hook.draws_left > 0:
        Hook.draws_left -= 1
        file = os.open(Hook.folder + "/.framegrade-draws", os.O_WRONLY | os.O_CREAT | os.O_APPEND, 0o666)
        os.write(file, ("\t".join(fields) + "\n").encode(errors="replace"))
        os.close(file)


def number(request: str, usual: Any) -> Any:
    try:
        value = type(usual)(take_answer(request) or usual)
    except ValueError:
        value = usual
    log(request, repr(value))
    return value


def name(items: Sequence[Any], index: int) -> str:
    item = items[index]
    text = str(item) if type(item) in (str, int, float, bool) else ""
    return text if text.isprintable() and 0 < len(text) < 200 and text[0] not in "#$" else f"#{index}"


def find(items: Sequence[Any], answer: str) -> int | None:
    if answer[:1] == "#" and answer[1:].isdecimal():
        return int(answer[1:]) if int(answer[1:]) < len(items) else None
    return next((index for index in range(min(len(items), 10**6)) if name(items, index) == answer), None)


def can_stand_in(items: Sequence[Any], answer: str) -> bool:
    """Whether a text that the list lacks can pass for one of its items, as another word of a word list can."""
    return type(items[0]) is str and answer[:1] not in ("", "#")


def log_list(request: str, items: Sequence[Any], indices: Sequence[int], stand_in: str | None) -> None:
    options = [name(items, index) for index in range(min(len(items), MOST_OPTIONS))]
    if stand_in is None:
        log(request, name(items, indices[0]), " ".join(map(str, indices)), *options)
    else:
        log(request, stand_in, "", *options)


def is_number_range(items: Sequence[Any]) -> bool:
    if isinstance(items, range):
        return items.step == 1
    return all(type(item) is int and item == items[0] + index for index, item in enumerate(items))


def pick(items: Sequence[Any], usual: int) -> Any:
    """Steers the choice of an item. A list such as [1, 2, 3] counts as a range of numbers."""
    if Hook.draws_left <= 0:
        return items[usual]
    if is_number_range(items):
        return number(f"int {items[0]} {len(items)} ", items[usual])
    request = f"item 0 {len(items)} "
    answer = take_answer(request) or f"#{usual}"
    index = find(items, answer)
    if index is None and can_stand_in(items, answer):
        log_list(request, items, [], answer)
        return answer
    index = usual if index is None else index
    log_list(request, items, [index], None)
    return items[index]


def reorder(items: Sequence[Any], order: list[int]) -> list[Any]:
    """Steers a shuffle, whose usual result is `order`."""
    request = f"order 0 {len(items)} "
    answers = (take_answer(request) or "").split("\t")
    places = range(len(items))
    if answers[0] == "$":
        answers, places = answers[1:], places[::-1]
    stand_ins = {}
    for place, answer in zip(places, answers):
        index = find(items, answer)
        if index is not None:
            other = order.index(index)
            order[place], order[other] = order[other], order[place]
        elif can_stand_in(items, answer):
            stand_ins[place] = answer
    log_list(request, items, order, stand_ins.get(0))
    return [stand_ins.get(place, items[index]) for place, index in enumerate(order)]


def quietly(function: Callable[..., Any], *given: Any, **named: Any) -> Any:
    left, Hook.draws_left = Hook.draws_left, 0
    try:
        return function(*given, **named)
    finally:
        Hook.draws_left = left


def steer(random: Any, folder: str) -> None:
    """Wraps the methods of every generator, and the module's functions."""
    Hook.folder = folder
    generator = random.Random
    real = {key: getattr(generator, key) for key in ("random", "randrange", "choice", "choices", "sample", "shuffle")}
    real_random = real["random"]

    def is_steered(items: object) -> bool:
        return Hook.draws_left > 0 and type(items) in (list, tuple, str, range)

    def fraction(self: Any) -> Any:
        return number("real 0 0 ", real_random(self)) if Hook.draws_left > 0 else real_random(self)

    def randrange(self: Any, start: Any, stop: Any = None, step: Any = 1) -> Any:
        if Hook.draws_left <= 0:
            return real["randrange"](self, start, stop, step)
        usual = quietly(real["randrange"], self, start, stop, step)
        low, high = (0, int(start)) if stop is None else (int(start), int(stop))
        if step == 1:
            return number(f"int {low} {high - low} ", usual)
        numbers = range(low, high, int(step))
        return pick(numbers, numbers.index(usual))

    def choice(self: Any, seq: Any) -> Any:
        if not is_steered(seq):
            return real["choice"](self, seq)
        return pick(seq, quietly(real["choice"], self, range(len(seq))))

    def choices(self: Any, population: Any, *given: Any, **named: Any) -> Any:
        if not is_steered(population):
            return real["choices"](self, population, *given, **named)
        usual = quietly(real["choices"], self, range(len(population)), *given, **named)
        return [pick(population, index) for index in usual]

    def sample(self: Any, population: Any, k: Any, **named: Any) -> Any:
        if not is_steered(population):
            return real["sample"](self, population, k, **named)
        return [pick(population, index) for index in quietly(real["sample"], self, range(len(population)), k, **named)]

    def shuffle(self: Any, x: Any, *given: Any) -> None:
        if not (is_steered(x) and type(x) is list and 1 < len(x) <= MOST_SHUFFLED):
            quietly(real["shuffle"], self, x, *given)
            return
        order = list(range(len(x)))
        quietly(real["shuffle"], self, order, *given)
        x[:] = reorder(x, order)

    for key, method in zip(real, (fraction, randrange, choice, choices, sample, shuffle)):
        setattr(generator, key, method)
        setattr(random, key, getattr(random._inst, key))
