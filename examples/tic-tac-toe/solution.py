"""Tic-tac-toe for two players."""

LINES = [(0, 1, 2), (3, 4, 5), (6, 7, 8), (0, 3, 6), (1, 4, 7), (2, 5, 8), (0, 4, 8), (2, 4, 6)]


def show(cells: list[str]) -> None:
    print("\n---+---+---\n".join(" " + " | ".join(cells[at : at + 3]) for at in (0, 3, 6)))


def ask(cells: list[str], mark: str) -> int:
    while True:
        row = int(input(f"Player {mark}, which row (1-3)? "))
        column = int(input("Which column (1-3)? "))
        if not (1 <= row <= 3 and 1 <= column <= 3):
            print("That is off the board.")
        elif cells[3 * row + column - 4] != " ":
            print("That square is taken.")
        else:
            return 3 * row + column - 4


def play() -> str:
    cells = [" "] * 9
    show(cells)
    for mark in "XOXOXOXOX":
        cells[ask(cells, mark)] = mark
        show(cells)
        if any(all(cells[at] == mark for at in line) for line in LINES):
            return f"Player {mark} wins!"
    return "It is a draw."


print(play())
