"""Lights: a press flips a light and its neighbours."""

import os
import sys


def show(lit: list[bool]) -> None:
    print("Board")
    print("    1 2 3")
    for row, label in enumerate("ABC"):
        print(label, "|", " ".join("*" if on else "." for on in lit[3 * row : 3 * row + 3]), "|")
    print(f"Lit: {sum(lit)} ({sum(lit) / 9:.3f})")


def press(lit: list[bool], row: int, column: int) -> None:
    for at in range(9):
        if abs(at // 3 - row) + abs(at % 3 - column) <= 1:
            lit[at] = not lit[at]


def main() -> None
    print(f"Welcome, {os.environ['PLAYER']}.")
    with open("board.txt") as board:
        lit = [symbol == "*" for symbol in "".join(board.read().split())]
    show(lit)
    while any(lit):
        try:
            move = input("Your move: ")
        except EOFError:
            sys.exit("No more input.")
        if len(move) == 2 and move[0] in "abc" and move[1] in "123":
            press(lit, "abc".index(move[0]), int(move[1]) - 1)
            show(lit)
        else:
            print("That is no light." if "--terse" in sys.argv else "There is no such light. Please try again.")
    print("All dark.")
    with open("result.txt", "w") as result:
        result.write("solved\n")


main()
