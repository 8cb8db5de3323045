"""The solution of a lab on functions and a first class."""


def half(number: int) -> float:
    return number / 2


def ends(numbers: list[int]) -> list[int]:
    return [numbers[0], numbers[-1]]


class Stack:
    def __init__(self) -> None:
        self.items: list[int] = []

    def push(self, item: int) -> None:
        self.items.append(item)

    def pop(self) -> int:
        return self.items.pop()
