//! Recognises input for which the spec defines no behaviour, so that `framegrade probe` can avoid it. Such input is
//! called *open*.

use super::board::{Board, COLUMNS, EMPTY, Erase, ROWS, is_piece};

pub const MESSAGE: &str = "The spec leaves this open.";
/// From this level on, the starter has no par.
const LEVELS_WITH_PAR: usize = 60;

/// Whether going to `level` after `moves` moves is open: the spec does not say whether that restarts the count.
pub fn level(level: usize, moves: usize) -> bool {
    moves > 0 || level >= LEVELS_WITH_PAR
}

/// Whether a move that left `board` unsettled is open because it clears a level: after `s`, the score has no meaning.
pub fn win(mut board: Board, erase: Erase, jumped: bool) -> bool {
    board.settle(erase, |_| {});
    jumped && board.is_clear()
}

/// Whether a move is open: it has two faults, or names a cell of the outer wall, which may count as out of bounds.
pub fn step(board: &Board, row: u8, column: i64, direction: u8, moves: usize) -> bool {
    let row = usize::from(row.wrapping_sub(b'a'));
    let (inner_row, inner_column) = ((1..ROWS - 1).contains(&row), (1..COLUMNS as i64 - 1).contains(&column));
    let sideways = matches!(direction, b'l' | b'r');
    if row >= ROWS {
        return !(inner_column && sideways);
    }
    if column == 10 {
        // Read as one digit, this is column 1 with a bad direction, and the `r` that is left over resets the level.
        return !(direction == b'r' && moves == 0 && is_piece(board.0[row * COLUMNS + 1]));
    }
    if !inner_row || !inner_column {
        return true;
    }
    let cell = row * COLUMNS + column as usize;
    let is_free = |cell: usize| board.0[cell] == EMPTY;
    match direction {
        b'l' => !is_piece(board.0[cell]) && !is_free(cell - 1),
        b'r' => !is_piece(board.0[cell]) && !is_free(cell + 1),
        _ => !is_piece(board.0[cell]) || !is_free(cell - 1) || !is_free(cell + 1),
    }
}
