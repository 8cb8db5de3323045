//! All that Vexed prints. The spec fixes this text, down to the spaces at the ends of lines.

use super::board::{Board, COLUMNS, Refusal};
use super::levels::par;

pub const DIRECTIONS: &str = "Welcome to Vexed!  \n\
    The objective is to place identical pieces next to each other, so that they vanish,   \n\
    clearing the board completely within the indicated number of moves. On each move      \n\
    enter the row, column, and direction (L or R) to move, in either upper or lower       \n\
    case. You may also enter 'x' to exit the program, or 'r' to reset the current level.  ";
pub const GOODBYE: &str = "Thanks for playing.  Goodbye!";

const SYMBOLS: &[u8; 10] = b" &@+%^#=*.";
const DIGITS: &[u8; 10] = b"0123456789";
const RULE: &str = "-----------------------";
const COLUMN_LABELS: &str = "0 1 2 3 4 5 6 7 8 9  ";

/// The spec shows both headings.
#[derive(Clone, Copy, clap::ValueEnum)]
pub enum Heading {
    /// "Board 0 par 4"
    Short,
    /// "Board 0 with par 4 is:"
    Long,
}

/// The spec's early steps towards the board's final look.
#[derive(Clone, Copy, clap::ValueEnum)]
pub enum Dump {
    /// The digits alone
    Numeric,
    /// The digits in a border
    Bordered,
    /// Symbols, with row letters and column numbers
    Labelled,
}

pub fn refusal(refusal: Refusal) -> &'static str {
    match refusal {
        Refusal::OutOfBounds => "Move value is out of bounds.  Please retry.",
        Refusal::BadDirection => "Invalid move direction.  Please retry.",
        Refusal::NotAPiece => "Attempting to move an invalid character.  Please retry.",
        Refusal::Occupied => "Attempting to move into a non-empty space.  Please retry.",
    }
}

/// The board as the game shows it, after an empty line.
pub fn board(board: &Board, level: usize, style: Heading) -> String {
    format!("\n    {}\n{}", heading(level, style), labelled(board, "  "))
}

pub fn dump(board: &Board, level: usize, step: Dump) -> String {
    let body = match step {
        Dump::Numeric => numeric(board),
        Dump::Bordered => {
            let rows: String = rows(board, DIGITS).map(|row| format!("| {row} |\n")).collect();
            format!("{RULE}\n{rows}{RULE}\n")
        }
        Dump::Labelled => labelled(board, ""),
    };
    format!("{}\n{body}", heading(level, Heading::Long))
}

/// The rows as `boards.txt` holds them.
pub fn numeric(board: &Board) -> String {
    rows(board, DIGITS).map(|row| row + "\n").collect()
}

fn heading(level: usize, style: Heading) -> String {
    match style {
        Heading::Short => format!("Board {level} par {}", par(level)),
        Heading::Long => format!("Board {level} with par {} is:", par(level)),
    }
}

fn labelled(board: &Board, indent: &str) -> String {
    let rows: String = ('A'..)
        .zip(rows(board, SYMBOLS))
        .map(|(letter, row)| format!("{indent}{letter} | {row} | {letter}\n"))
        .collect();
    format!("{indent}    {COLUMN_LABELS}\n{indent}  {RULE}\n{rows}{indent}  {RULE}\n{indent}    {COLUMN_LABELS}\n")
}

fn rows(board: &Board, symbols: &[u8; 10]) -> impl Iterator<Item = String> {
    board.0.chunks(COLUMNS).map(|row| {
        let spaced = row.iter().flat_map(|&value| [' ', char::from(symbols[usize::from(value)])]);
        spaced.skip(1).collect()
    })
}
