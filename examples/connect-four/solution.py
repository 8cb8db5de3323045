"""Connect Four for two players."""

ROWS, COLUMNS = 6, 7
Board = dict[tuple[int, int], str]


def show(board: Board) -> None:
    for row in reversed(range(ROWS)):
        print(" ".join(board.get((row, column), ".") for column in range(COLUMNS)))
    print("1 2 3 4 5 6 7")


def ask(board: Board, mark: str) -> tuple[int, int]:
    while True:
        column = int(input(f"Player {mark}, which column (1-7)? ")) - 1
        if not 0 <= column < COLUMNS:
            print("There is no such column.")
        elif (ROWS - 1, column) in board:
            print("That column is full.")
        else:
            return sum((row, column) in board for row in range(ROWS)), column


def has_four(board: Board, mark: str) -> bool:
    ways = [(0, 1), (1, 0), (1, 1), (1, -1)]
    lines = ([(row + n * up, column + n * right) for n in range(4)] for row, column in board for up, right in ways)
    return any(all(board.get(cell) == mark for cell in line) for line in lines)


def play() -> str:
    board: Board = {}
    show(board)
    for mark in "XO" * (ROWS * COLUMNS // 2):
        board[ask(board, mark)] = mark
        show(board)
        if has_four(board, mark):
            return f"Player {mark} wins!"
    return "It is a draw."


print(play())
